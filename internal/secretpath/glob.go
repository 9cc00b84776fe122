package secretpath

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/rules"
)

// IsGlob reports whether file contains wildcards.
func IsGlob(file string) bool { return strings.ContainsAny(file, "*?[") }

// ClassifyGlob returns a rule if glob specifically targets secret files, as .env* and ~/.aws/* do. It
// returns nil for a broad glob such as * or *.json.
func (p Policy) ClassifyGlob(glob string) *rules.PathRule {
	for _, replacement := range []string{"", "x"} {
		hasBaseName := replacement != "" || strings.Trim(path.Base(glob), "*") != ""
		if rule := p.ClassifyName(strings.ReplaceAll(glob, "*", replacement)); rule != nil && hasBaseName {
			return rule
		}
	}
	dir, base := path.Split(foldPath(glob))
	isDotted := strings.HasPrefix(base, ".")
	// In other directories only dotenv files are likely, and .* is as broad as *.
	hasManySecrets := p.IsSecretDirectory(dir) || p.canonicalize(dir) == "~" && isDotted
	if !hasManySecrets && (!isDotted || strings.HasPrefix(base, ".*")) {
		return nil
	}
	for _, sample := range rules.ListSampleNames() {
		// As in a shell, only a dot matches the dot that starts a name.
		if matched, _ := path.Match(base, sample); matched && isDotted == (sample[0] == '.') {
			if rule := p.ClassifyName(dir + sample); rule != nil && (hasManySecrets || rule.ID == "dotenv") {
				return rule
			}
		}
	}
	return nil
}

// Limits on expanding a glob, which keep /*/*/*/* from walking the disk.
const (
	maxWildcardDirectories = 1
	maxMatches             = 2000
)

// ExpandGlob returns the existing files that glob matches, within the limits above.
func ExpandGlob(glob string) (files []string) {
	wildcardDirectories := slices.DeleteFunc(strings.Split(path.Dir(glob), "/"), func(segment string) bool { return !IsGlob(segment) })
	if len(wildcardDirectories) > maxWildcardDirectories {
		return nil
	}
	matches, _ := filepath.Glob(glob)
	for _, match := range matches[:min(len(matches), maxMatches)] {
		if strings.HasPrefix(path.Base(glob), ".") || !strings.HasPrefix(filepath.Base(match), ".") {
			files = append(files, match)
		}
	}
	return files
}
