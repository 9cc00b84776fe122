package guard

import (
	"path"
	"slices"
	"strings"

	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A searchSyntax describes the command line of a program like grep.
type searchSyntax struct {
	valueFlags, quietFlags, globFlags wordset.Set
	recursive                         bool               // by default
	dialect                           filterexpr.Dialect // by default
}

var (
	grepSyntax = searchSyntax{
		valueFlags: "-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir --context --after-context --before-context",
		quietFlags: "-c -q -l -L --count --quiet --silent --files-with-matches --files-without-match",
		globFlags:  "--include",
	}
	ripgrepSyntax = searchSyntax{
		valueFlags: `-e -f -m -A -B -C -d -g -G -t -T -r -M -j --regexp --file --max-count --glob --iglob --type --type-not --type-add --replace
			--context --after-context --before-context --max-depth --color --sort --ignore --ignore-file --max-columns`,
		quietFlags: "-c -q -l --count --count-matches --quiet --files --files-with-matches --files-without-match",
		globFlags:  "-g --glob --iglob",
		recursive:  true,
		dialect:    filterexpr.Perl,
	}
)

func (sh *shell) runGrep(program searchSyntax, args []string) {
	o := parseOptions(args, program.valueFlags)
	patterns, files := o.splitScript("-e --regexp", "-f --file --files")
	recursive := o.has("-r -R --recursive") || program.recursive
	prefersStdin := program.recursive && sh.peekStdin() != ""
	if len(files) == 0 && recursive && !prefersStdin {
		files = []string{"."}
	}
	globs := o.getValues(program.globFlags)
	if o.has(program.quietFlags) {
		if sh.readStdin(); len(globs) > 0 {
			sh.lowerCertainty(filesUnlisted)
		}
		sh.print(strings.Join(append(files, globs...), "\n") + "\n")
		return
	}

	text, lines := sh.readSearchInput(files, globs, recursive), lineSource(nil)
	if taint.IsTainted(text) && len(globs) == 0 && len(patterns) > 0 {
		text, lines = sh.applySelection(text, files, parseGrepSelection(o, patterns, program.selectDialect(o)))
	}
	switch {
	case o.has("-v --invert-match -A -B -C --context --after-context --before-context --passthru") || len(patterns) == 0:
		text = sh.taints.FilterLines(text)
	case o.getValue("-r --replace") != "" && len(patterns) == 1:
		text = sh.applyFilter(text, filterexpr.AnalyzeReplacedMatches(patterns[0], o.getValue("-r --replace")))
	case o.getValue("-r --replace") != "":
		text = sh.taints.Transform(text)
	case o.has("-o --only-matching"):
		text = sh.applyFilter(text, filterexpr.AnalyzeMatches(patterns, program.selectDialect(o)))
	case o.has("-z --null-data"): // a record can contain many lines
		text = sh.taints.FilterLines(text)
	default:
		text = sh.selectMatchingLines(text, patterns, program.selectDialect(o))
		if len(files) == 1 && len(patterns) == 1 {
			text = sh.flagLoginURLs(text, sh.resolvePath(files[0]), patterns[0])
		}
	}
	if len(files) > 1 || slices.ContainsFunc(files, secretpath.IsGlob) || o.has("-n -H --line-number --with-filename") {
		text = sh.flagReformatted(text)
	}
	sh.printLines(addLinePrefixes(text+taint.Extract(patterns...), o, len(files) > 1 || recursive && len(files) > 0), lines)
}

// addLinePrefixes puts "file:" and "line:" before each secret line, since cut may keep only those.
func addLinePrefixes(text string, o options, manyFiles bool) string {
	prefix := ""
	if (manyFiles || o.has("-H --with-filename")) && !o.has("-h -I --no-filename") {
		prefix += taint.Unknown + ":"
	}
	if o.has("-n --line-number") {
		prefix += taint.Unknown + ":"
	}
	if prefix == "" || !taint.IsTainted(text) || o.has("-A -B -C") {
		return text
	}
	return prefix + taint.Extract(text) + "\n"
}

// readSearchInput returns the text that a search of files reads. A whole project is untainted unless globs select only
// secret files: with other files among them, the search is a part of the one without globs.
func (sh *shell) readSearchInput(files, globs []string, recursive bool) string {
	if len(files) == 0 {
		return sh.readStdin()
	}
	var text strings.Builder
	for _, name := range files {
		if !recursive {
			text.WriteString(sh.consumeByteBudget(sh.readMatching(name, false)))
			continue
		}
		if len(globs) == 0 || !sh.paths.IsSecretDirectory(sh.resolvePath(name)) {
			text.WriteString(sh.consumeByteBudget(sh.readTree(name)))
		}
		var selected []string
		for _, glob := range globs {
			if strings.HasPrefix(glob, "!") {
				text.WriteString(sh.readTree(name))
				continue
			}
			for _, choice := range expandGlobBraces(glob) {
				selected = append(selected, sh.readMatching(path.Join(name, strings.TrimPrefix(choice, "**/")), false))
			}
		}
		if sh.paths.IsSecretDirectory(sh.resolvePath(name)) || !slices.ContainsFunc(selected, func(content string) bool { return !taint.IsTainted(content) }) {
			text.WriteString(strings.Join(selected, ""))
		}
	}
	return text.String()
}

// expandGlobBraces expands the first {a,b} in a glob.
func expandGlobBraces(glob string) (choices []string) {
	before, rest, _ := strings.Cut(glob, "{")
	inside, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{glob}
	}
	for choice := range strings.SplitSeq(inside, ",") {
		choices = append(choices, before+choice+after)
	}
	return choices
}

// selectDialect returns the syntax of the patterns of a search with the options o.
func (program searchSyntax) selectDialect(o options) filterexpr.Dialect {
	switch {
	case o.has("-P --perl-regexp"):
		return filterexpr.Perl
	case o.has("--extended-regexp") || o.has("-E") && program.dialect == filterexpr.Basic:
		return filterexpr.Extended
	}
	return program.dialect
}

// selectMatchingLines models a plain grep. It removes a secret only if no line that matches patterns can contain it.
func (sh *shell) selectMatchingLines(text string, patterns []string, dialect filterexpr.Dialect) string {
	matchesAll := func(predicate func(string, filterexpr.Dialect) bool) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return !predicate(pattern, dialect) })
	}
	namesPublicFields := func(pattern string, _ filterexpr.Dialect) bool { return filterexpr.NamesOnlyPublicFields(pattern) }
	text = sh.taints.MapSources(text, func(source taint.Source) string {
		selectsNoPair := source.Encoding == rules.Pairs && (matchesAll(filterexpr.MatchesOnlySectionHeaders) || matchesAll(filterexpr.MatchesOnlyEmptyValues))
		if selectsNoPair || source.SecretFields != "" && matchesAll(namesPublicFields) {
			return taint.Unknown
		}
		return sh.taints.Intern(source)
	})
	if len(patterns) == 1 && strings.TrimSpace(text) == taint.Unknown { // what `ls -a | grep '\.env'` prints may be read next
		if sh.paths.ClassifyName(patternToFileName(patterns[0])) != nil {
			sh.lowerCertainty(filesUnlisted)
		}
		return patternToFileName(patterns[0]) + "\n" + taint.Unknown
	}
	return sh.taints.FilterLines(text)
}
