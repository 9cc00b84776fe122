package pathindex

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/rules"
)

// ListArgumentPaths yields each of a command's words that may be a path, as it is written, with its use.
func ListArgumentPaths(words []string) iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		isLoader, flag, dashes := false, "", slices.Index(words, "--")
		for i, word := range words {
			isLoader = isLoader || rules.EnvFileLoaders.Contains(filepath.Base(word)) // it may follow npx
			if strings.HasPrefix(word, "-") {
				if flag, word, _ = strings.Cut(word, "="); word == "" {
					continue
				}
			}
			kind := Operand
			if i == 1 && (words[0] == "source" || words[0] == ".") || rules.EnvFileFlags.Contains(flag) || isLoader && rules.LoaderFileFlags.Contains(flag) {
				kind = LoadedFile
			}
			if kind != LoadedFile || !isLoader || i > dashes { // dotenvx run -f FIRST SECOND -- COMMAND
				flag = ""
			}
			if i > 0 && word != "" && !strings.Contains(word, "\n") && !yield(kind, word) {
				return
			}
		}
	}
}
