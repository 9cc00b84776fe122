package guard

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// dropValues cuts each line of text at its first "=", which removes the taint if every line is a NAME=value pair.
func (sh *shell) dropValues(text string) string {
	return sh.taints.MapSources(truncateFields(text, "=", 1), func(source taint.Source) string {
		if source.Encoding != rules.Pairs {
			return sh.taints.Intern(source)
		}
		if sh.hasOnlyPairs(source) {
			return taint.AnyName
		}
		return sh.taintRemainingValue(source, "some of its lines are not NAME=value, and would be printed whole")
	})
}

// taintRemainingValue returns the taint of a value that a names-only filter fails to remove for the given reason.
func (sh *shell) taintRemainingValue(source taint.Source, reason string) string {
	source.Description += ": " + reason
	source.SafeAlternative = strings.Replace(source.SafeAlternative, "safe-env", "safe-env --names", 1)
	return sh.taints.Intern(source.WithEncoding(rules.Unlabeled))
}

// selectFieldList returns text with only the fields in list, such as 1,3 or 1-2.
func (sh *shell) selectFieldList(text, delimiter, list string) string {
	var fields []int
	for _, item := range strings.FieldsFunc(list, func(char rune) bool { return !isIdentifier(string(char)) }) {
		index, err := strconv.Atoi(item)
		if err != nil || index == 0 {
			return sh.taints.Transform(text)
		}
		fields = append(fields, index)
	}
	if strings.HasPrefix(list, "-") { // a range from the first field
		fields = append(fields, 1)
	}
	return sh.selectFields(text, delimiter, fields)
}

// selectFields returns text with only the fields at the given indexes, which start at 1.
func (sh *shell) selectFields(text, delimiter string, fields []int) string {
	selectsSuffix := slices.Equal(fields, []int{2}) || slices.Equal(fields, []int{filterexpr.LastField})
	if delimiter == "@" && selectsSuffix {
		text = sh.taints.RemovePasswords(text)
	}
	if len(fields) == 0 || delimiter == "" || slices.Contains(fields, filterexpr.LastField) {
		return sh.taints.Transform(text)
	}
	last := slices.Max(fields)
	if last == 1 && delimiter == "=" {
		return sh.dropValues(text)
	}
	return sh.taints.Transform(sh.taints.MapSources(truncateFields(text, delimiter, last), func(source taint.Source) string {
		if delimiter == ":" && last <= source.PublicColumns {
			return taint.Unknown
		}
		return sh.taints.Intern(source)
	}))
}

// truncateFields keeps the first count fields of each line. Delimiters inside tainted values are not visible to it.
func truncateFields(text, delimiter string, count int) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if fields := strings.SplitN(line, delimiter, count+1); len(fields) > count {
			line = strings.Join(fields[:count], delimiter) + "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// hasOnlyPairs reports whether every secret in the local environment or files of source follows an "=" on its line.
func (sh *shell) hasOnlyPairs(source taint.Source) bool {
	if source.IsEnvironment || strings.HasSuffix(source.File, "/environ") {
		for name, value := range sh.env.All() {
			if isMultiLineSecret(name, value) {
				return false
			}
		}
		return true
	}
	return !slices.ContainsFunc(listSourceFiles(source), hasUnpairedSecret)
}

func listSourceFiles(source taint.Source) []string {
	if secretpath.IsGlob(source.File) {
		return secretpath.ExpandGlob(source.File)
	}
	return []string{source.File}
}

func isMultiLineSecret(name, value string) bool {
	return strings.Contains(strings.TrimSpace(value), "\n") && redact.IsSecretVariable(name, value)
}

// hasUnpairedSecret reports whether the dotenv file name may have a secret that follows no "=" on its line.
func hasUnpairedSecret(name string) bool {
	content, err := filesystem.ReadLimited(name, maxReadBytes)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	parsed := dotenv.Parse(content)
	lines := strings.Split(parsed.Text, "\n")
	return slices.ContainsFunc(parsed.Entries, func(e dotenv.Entry) bool {
		return e.LastLine > e.Line && isMultiLineSecret(e.Name, e.Value)
	}) || slices.ContainsFunc(parsed.InvalidLines, func(line int) bool {
		return line > len(lines) || !strings.HasPrefix(lines[line-1], "[") // an INI section's heading
	}) || slices.ContainsFunc(parsed.Comments, func(c dotenv.Comment) bool {
		label, _, _ := strings.Cut(c.Text, "=")
		return !c.Inline && (redact.IsSecretVariable("", label) ||
			slices.ContainsFunc(strings.Fields(label), func(word string) bool { return redact.IsSecretVariable("", word) }))
	})
}
