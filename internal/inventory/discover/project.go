package discover

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/language"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// Limits on one search.
const (
	maxEntries           = 20_000 // files and directories listed in a project
	maxCandidatesPerFile = 500    // candidates
	maxFileBytes         = 256 << 10
	maxTotalBytes        = 32 << 20
)

var errLargeProject = fmt.Errorf("the project is large, so only the %d files and directories nearest its root were searched", maxEntries)

const (
	translationDirectories wordset.Set = "i18n l10n intl lang locale locales localization localisation messages nls translations"
	// nonSecretProperties are translations and templates.
	nonSecretProperties wordset.Set = "*messages* *strings* *labels* *bundle* *example* *sample* *template*"
)

// listProjectFiles is breadth-first, so that maxEntries excludes the deepest files. It does not follow
// symbolic links.
func listProjectFiles(root string) (files []string, complete bool) {
	if root == "" {
		return nil, true
	}
	for queue := []string{root}; len(queue) > 0; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0]) // an agent cannot list an unreadable directory either
		for _, entry := range entries {
			if len(files)+len(queue) > maxEntries {
				return files, false
			}
			if path := filepath.Join(queue[0], entry.Name()); !entry.IsDir() {
				files = append(files, path)
			} else if rules.MatchExcludedCategory(entry.Name(), true) == nil && entry.Name() != "worktrees" { // worktrees duplicate the project
				queue = append(queue, path)
			}
		}
	}
	return files, true
}

// listProjectSources selects the secret files that can be parsed, and Java properties
// files, which mix secrets with ordinary settings and therefore remain readable.
func listProjectSources(policy secretpath.Policy, files []string) (sources []sourceFile) {
	translated := make(map[string]bool) // by the path of the default language's file
	for _, file := range files {
		if base, ok := cutLocale(file); ok {
			translated[file], translated[base] = true, true
		}
	}
	for _, file := range files {
		name := strings.ToLower(filepath.Base(file))
		isTranslation := translated[file] || translationDirectories.Contains(filepath.Base(filepath.Dir(file)))
		if rule := policy.ClassifyFile(file); rule != nil {
			sources = appendSourceFile(sources, file, rule)
		} else if filepath.Ext(name) == ".properties" && !isTranslation && !nonSecretProperties.Match(name) {
			sources = append(sources, sourceFile{path: file})
		}
	}
	return sources
}

// cutLocale converts login_pt_BR.properties to login.properties.
func cutLocale(file string) (base string, ok bool) {
	stem, ok := strings.CutSuffix(filepath.Base(file), ".properties")
	words := strings.Split(stem, "_")
	for i := max(1, len(words)-2); ok && i < len(words); i++ {
		_, err := language.Parse(strings.Join(words[i:], "-"))
		if err == nil && len(words[i]) == 2 {
			return filepath.Join(filepath.Dir(file), strings.Join(words[:i], "_")+".properties"), true
		}
	}
	return "", false
}

// markCollisions sets SeenIn for each candidate whose value occurs in one of the non-secret files.
func markCollisions(policy secretpath.Policy, candidates []Candidate, files []string) {
	secrets := make([][]byte, len(candidates))
	for i, c := range candidates {
		secrets[i] = []byte(extractSecret(c.value))
	}
	total := 0
	for _, file := range files {
		if total > maxTotalBytes || len(candidates) == 0 {
			return
		}
		text, _ := filesystem.ReadLimited(file, maxFileBytes)
		if total += len(text); bytes.IndexByte(text, 0) >= 0 || filepath.Ext(file) == ".log" {
			continue // a secret in a binary or a log is a leak, and no reason to leave it unmasked
		}
		for i := range candidates {
			if candidates[i].CollisionPath == "" && bytes.Contains(text, secrets[i]) {
				if policy.Classify(file) != nil {
					break
				}
				candidates[i].CollisionPath = file
			}
		}
	}
}
