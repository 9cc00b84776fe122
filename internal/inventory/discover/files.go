package discover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory/fileformat"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A sourceFile is a file that may contain secrets.
type sourceFile struct {
	path   string
	format config.Format // empty to derive it from path
	// secretKeys and publicKeys override the classification of an entry by its name and value.
	secretKeys, publicKeys wordset.Set
}

// appendSourceFile appends the file at path, which rule matches, to sources if its format has a parser.
func appendSourceFile(sources []sourceFile, path string, rule *rules.PathRule) []sourceFile {
	if format := rule.DetectFormat(path); format.HasParser() {
		return append(sources, sourceFile{path, config.Format(format), rule.SecretKeys, rule.PublicKeys})
	}
	return sources
}

func listUserSources(env process.Env) (sources []sourceFile) {
	for _, file := range secretpath.ListUserFiles(env) {
		sources = appendSourceFile(sources, file.Path, file.Rule)
	}
	return sources
}

func (f sourceFile) listCandidates() ([]Candidate, error) {
	return f.readCandidates(func(e fileformat.Entry) bool {
		if f.secretKeys.Match(e.Name) {
			return !referencePattern().MatchString(e.Value)
		}
		return !f.publicKeys.Match(e.Name) && isSecret(e.Name, e.Value)
	})
}

// readCandidates may return candidates together with an error for invalid lines.
func (f sourceFile) readCandidates(include func(fileformat.Entry) bool) (found []Candidate, err error) {
	format := cmp.Or(f.format, config.FormatOf(f.path))
	file, err := fileformat.Read(f.path, format)
	if err != nil {
		return nil, err
	}
	seenKeys := make(map[string]bool)
	for _, entry := range file.Entries {
		if seenKeys[entry.Key] || !include(entry) || isSecretKey(entry) {
			continue
		}
		if len(found) == maxCandidatesPerFile {
			return found, fmt.Errorf("%s: only the first %d values are offered", f.path, maxCandidatesPerFile)
		}
		seenKeys[entry.Key] = true
		found = append(found, newCandidate(config.Source{Path: f.path, Key: entry.Key, Format: format}, entry.Value))
	}
	if len(file.InvalidLines) > 0 {
		err = fmt.Errorf("%s: line %d is not valid %s, and was skipped", f.path, slices.Min(file.InvalidLines), format)
	}
	return found, err
}

// isSecretKey reports whether e.Key is itself a secret, and must not be printed or saved. A line of
// base64 parses as a key whose value is its padding.
func isSecretKey(e fileformat.Entry) bool {
	return strings.Trim(e.Value, "=") == "" || len(redact.New(redact.Options{}).Find([]byte(e.Key))) > 0
}
