package guard

import (
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// A selection is a filter that prints some of its input's lines.
type selection struct {
	selectLines filterexpr.LineSelector // nil if the filter is not understood
	prefixes    []string                // see [filterexpr.Grep.ListPrefixes]
	ignoresCase bool
	isFirstLine bool
	joinsFiles  bool // it reads all of its files as one text
	isVerbatim  bool // it prints exactly the selected lines, so that a later stage may select from them
}

// A lineSource is text whose lines the guard can examine. It reports whether every line that s selects is public, and
// returns those lines, or nil if they are not known.
type lineSource func(s selection) (isPublic bool, selected lineSource)

// fileCertainty is how far the files on disk represent the files that a later part of the call reads.
type fileCertainty int

const (
	filesUnchanged fileCertainty = iota
	filesEdited                  // by an in-place script
	filesUnknown                 // an unknown program has run
	filesUnlisted                // one name, from a search for files, may represent many files
)

func (a *analysis) lowerCertainty(to fileCertainty) { a.fileCertainty = max(a.fileCertainty, to) }

// printLines prints text, and lets the next stage of a pipeline select from lines, which may be nil.
func (sh *shell) printLines(text string, lines lineSource) {
	stdout := sh.streams[shellparse.Stdout]
	isFirstWrite := stdout != nil && !stdout.wasWritten
	if sh.print(text); isFirstWrite {
		stdout.lines = lines
	}
}

// applySelection returns text, which was read from files or else stdin, as public if s selects only public lines. The
// markers remain, because a write of the text still preserves or drops the file's values.
func (sh *shell) applySelection(text string, files []string, s selection) (string, lineSource) {
	if _, isSecret := sh.taints.FindSecret(text); !isSecret || s.selectLines == nil {
		return text, nil
	}
	sources := []lineSource{sh.getStdinLines()}
	if len(files) > 0 {
		sources = nil
	}
	for _, name := range files {
		matches := []string{name}
		if secretpath.IsGlob(name) && !strings.Contains(name, "**") && sh.isLocalPath(name) && sh.findWrittenTaint(sh.resolvePath(name)) == "" {
			matches = sh.expandGlob(sh.resolvePath(name))
		}
		if len(matches) == 0 || len(matches) > maxSelectableFiles || len(sources)+len(matches) > 1 && s.joinsFiles {
			return text, nil
		}
		for _, match := range matches {
			sources = append(sources, sh.openFileLines(match))
		}
	}
	arePublic, selected := true, lineSource(nil)
	for _, source := range sources {
		if source == nil || !arePublic || !sh.consumeStep() {
			return text, nil
		}
		arePublic, selected = source(s)
	}
	if len(sources) > 1 || !s.isVerbatim {
		selected = nil
	}
	if arePublic {
		text = sh.taints.UpdateSources(text, func(source *taint.Source) { source.IsPublic = true })
	}
	return text, selected
}

func (sh *shell) getStdinLines() lineSource {
	if stdin := sh.streams[shellparse.Stdin]; stdin != nil && !stdin.wasRead {
		return stdin.lines
	}
	return nil
}

// openFileLines returns the lines of the file name, which it reads on first use.
func (sh *shell) openFileLines(name string) lineSource {
	file, certainty := sh.resolvePath(name), sh.fileCertainty
	if _, isDevice := sh.lookupDevice(name); isDevice || !sh.isLocalPath(file) || name == "-" || certainty == filesUnlisted {
		return nil
	}
	state := sh.getFileState(name)
	appended := state.written.String()
	if state.isReplaced || taint.HasMarker(appended) {
		return nil
	}
	return func(s selection) (bool, lineSource) {
		lines, ok := sh.readLines(file, appended)
		if !ok || certainty != filesUnchanged && !s.survivesChange(lines, certainty) {
			return false, nil
		}
		return newLineSource(lines)(s)
	}
}

func newLineSource(lines []line) lineSource {
	return func(s selection) (bool, lineSource) {
		var selected []line
		for i, isSelected := range s.selectLines(listTexts(lines)) {
			if isSelected {
				selected = append(selected, lines[i])
			}
		}
		return !slices.ContainsFunc(selected, func(l line) bool { return l.isSecret }), newLineSource(selected)
	}
}

func listTexts(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}

// survivesChange reports whether s searches only for names that lines already has, so that a change to the file earlier
// in the call is unlikely to add a secret to the selection.
func (s selection) survivesChange(lines []line, certainty fileCertainty) bool {
	return len(s.prefixes) > 0 && !slices.ContainsFunc(s.prefixes, func(prefix string) bool {
		name, isExact := parseNamePrefix(prefix)
		return !isIdentifier(name) || rules.IsSecretName(name) || certainty == filesUnknown && !isExact ||
			!slices.ContainsFunc(lines, func(l line) bool { return strings.Contains(l.text, name) })
	})
}

// parseNamePrefix returns the NAME of prefix, and whether prefix has the form ^NAME=.
func parseNamePrefix(prefix string) (name string, isExact bool) {
	name, isAnchored := strings.CutPrefix(prefix, "^")
	name, _, hasEquals := strings.Cut(name, "=")
	return name, isAnchored && hasEquals
}

// printEnvironment prints the environment as env does.
func (sh *shell) printEnvironment(o options) {
	if o.has("-0 --null") || sh.hasEmptyEnv {
		sh.print(sh.dumpEnvironment())
		return
	}
	snapshot := sh.fork() // the assignments in `A=1 env` are undone before the next stage runs
	snapshot.variables = map[string]string{}
	for scope := sh; scope != nil; scope = scope.parent {
		for name := range scope.variables {
			snapshot.variables[name], _ = sh.lookupAssigned(name)
		}
	}
	sh.printLines(sh.dumpEnvironment(), snapshot.selectVariables)
}

// reorderLines returns the lines of source, which may be nil, in an unknown order.
func reorderLines(source lineSource) lineSource {
	return func(s selection) (bool, lineSource) {
		if source == nil || len(s.prefixes) == 0 {
			return false, nil
		}
		isPublic, selected := source(s)
		return isPublic, reorderLines(selected)
	}
}

// selectVariables is the lineSource of an environment dump. The agent's shell may have more variables than the hook, so
// only a search for whole names is public.
func (sh *shell) selectVariables(s selection) (bool, lineSource) {
	for name, value := range sh.env.All() {
		if slices.Contains(s.selectLines(strings.Split(name+"="+value, "\n")), true) && taint.IsTainted(sh.getVariable(name)) {
			return false, sh.selectVariables
		}
	}
	return len(s.prefixes) > 0 && !slices.ContainsFunc(s.prefixes, func(prefix string) bool {
		name, isExact := parseNamePrefix(prefix)
		if s.ignoresCase {
			name = strings.ToUpper(name)
		}
		_, isSet := sh.env.Lookup(name)
		isWholeName := isExact || isSet && prefix[0] == '^' && !sh.isRemote && !sh.hasSourcedSecrets
		return !isIdentifier(name) || !isWholeName || taint.IsTainted(sh.getVariable(name))
	}), nil
}

// newHeaderLines returns the lineSource of output whose first line is public, as is each line with one of labels.
func newHeaderLines(labels wordset.Set) lineSource {
	return func(s selection) (bool, lineSource) {
		return s.isFirstLine || len(s.prefixes) > 0 && !slices.ContainsFunc(s.prefixes, func(prefix string) bool {
			return !labels.Match(strings.ToLower(strings.Trim(prefix, "^: ")))
		}), nil
	}
}

// parseGrepSelection returns the selection of a search with the options o.
func parseGrepSelection(o options, patterns []string, dialect filterexpr.Dialect) selection {
	const (
		matchingFlags wordset.Set = `-e -E -F -G -P -i -w -x -v -s -a -h --regexp --extended-regexp --fixed-strings --perl-regexp --ignore-case
			--word-regexp --line-regexp --invert-match --no-messages --text --no-filename`
		outputFlags wordset.Set = "-n -N -H -I -o -m -r -R -A -B -C --line-number --with-filename --only-matching --max-count --color --after-context --before-context --context"
	)
	s := selection{isVerbatim: !o.has(outputFlags), ignoresCase: o.has("-i --ignore-case")}
	isUnknownFlag := func(f flag) bool {
		isCluster := len(f.name) > 2 && f.name[1] != '-'
		return !isCluster && !matchingFlags.Contains(f.name) && !outputFlags.Contains(f.name)
	}
	if slices.ContainsFunc(o.flags, isUnknownFlag) || slices.ContainsFunc(patterns, taint.HasMarker) {
		return s
	}
	grepOptions := filterexpr.GrepOptions{
		Dialect: dialect, Fixed: o.has("-F --fixed-strings"), IgnoreCase: s.ignoresCase,
		Words: o.has("-w --word-regexp"), Lines: o.has("-x --line-regexp"), IsInverse: o.has("-v --invert-match"),
	}
	for flags, count := range map[wordset.Set]*int{"-A -C --after-context --context": &grepOptions.After, "-B -C --before-context --context": &grepOptions.Before} {
		for _, value := range o.getValues(flags) {
			number, err := strconv.ParseUint(value, 10, 24)
			if err != nil {
				return s
			}
			*count = max(*count, int(number))
		}
	}
	if grep := filterexpr.ParseGrep(patterns, grepOptions); grep != nil {
		s.selectLines, s.prefixes = grep.SelectLines, grep.ListPrefixes()
	}
	return s
}

// parseEndSelection returns the selection of head or tail.
func parseEndSelection(o options, end rules.End) selection {
	count := "10"
	for _, f := range o.flags {
		switch _, err := strconv.Atoi(f.name); {
		case f.name == "-n" || f.name == "--lines":
			count = f.value
		case err == nil && len(o.flags) == 1, err == nil && len(f.name) > 2: // -20 is also recorded as -2 and -0
			count = f.name[1:]
		case err == nil && len(o.flags[0].name) > 2, len(f.name) > 2 && strings.HasPrefix(f.name, "-n"):
		default:
			return selection{}
		}
	}
	number, err := strconv.Atoi(count)
	if err != nil || end == rules.NoEnd {
		return selection{}
	}
	return selection{isVerbatim: true, isFirstLine: end == rules.Head && count == "1", selectLines: filterexpr.SelectEach(func(lines []string, index int) bool {
		switch {
		case end == rules.Head && count[0] == '-':
			return index < len(lines)+number
		case end == rules.Head:
			return index < number
		case count[0] == '+':
			return index+1 >= number
		}
		return len(lines)-index <= max(number, -number)
	})}
}

// newRangeSelection returns the selection of a file tool that reads the lines in r.
func newRangeSelection(r toolcall.LineRange) selection {
	if r == (toolcall.LineRange{}) || r.First < 0 {
		return selection{}
	}
	return selection{selectLines: filterexpr.SelectEach(func(_ []string, index int) bool { return index+1 >= r.First && (r.Last <= 0 || index < r.Last) })}
}
