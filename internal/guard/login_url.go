package guard

import (
	"errors"
	"io/fs"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// isOnlyPasswordSecret reports whether url contains no secret other than the password before its "@".
// The host of such a URL, as in $DATABASE_URL, may be printed once the password is removed.
func isOnlyPasswordSecret(url string) bool {
	userinfo, location, _ := strings.Cut(url, "@")
	user, password, _ := strings.CutLast(userinfo, ":")
	isUnambiguous := strings.Count(userinfo, ":") == 2 && !strings.Contains(password, "/") && !strings.Contains(location, "@")
	return isUnambiguous && !redact.IsSecretVariable("URL", user+"@"+location)
}

// flagLoginURLs sets IsLoginURL on the sources in text if pattern selects only login URLs from file. The search must read
// file directly, because a pipe may have joined its lines.
func (sh *shell) flagLoginURLs(text, file, pattern string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(pattern, "^"), "=")
	isSingleFile := !secretpath.IsGlob(file) && !strings.HasSuffix(file, "/environ")
	if !isIdentifier(name) || !rules.IsLoginURLName(name) || !isSingleFile {
		return text
	}
	return sh.taints.UpdateSources(text, func(source *taint.Source) {
		isFromFile := source.Encoding == rules.Pairs && source.File == file
		source.IsLoginURL = source.IsLoginURL || isFromFile && hasOnlyLoginURLs(file, name)
	})
}

// hasOnlyLoginURLs reports whether the lines of file that contain name have no secret other than a URL's password.
func hasOnlyLoginURLs(file, name string) bool {
	content, err := filesystem.ReadLimited(file, maxReadBytes)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist) // a missing file is classified by name alone
	}
	name = strings.ToUpper(name)
	for line := range strings.Lines(string(content)) {
		label, value, _ := strings.Cut(line, "=")
		value = strings.Trim(value, " \"'\r\n")
		if strings.Contains(strings.ToUpper(line), name) && !isOnlyPasswordSecret(value) && redact.IsSecretVariable(label, value) {
			return false
		}
	}
	return true
}
