package guard

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/inventory/pathindex"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// A changeKind is the way in which a call discards a file's content.
type changeKind int

const (
	truncation  changeKind = iota // writes through a symbolic link
	replacement                   // replaces the directory entry
	removal
)

// A fileChange records that a call discards the content of a file that contains secret values.
// The verdict waits for the end of the call, since a later command may write the values back.
type fileChange struct {
	name, path string // as written, and resolved
	rule       *rules.PathRule
	content    []byte   // before the call
	values     []string // the secrets in content
	dialect    shellparse.Dialect

	removed       bool
	racesWithRead bool   // it is truncated while the same pipeline reads it
	editedInline  bool   // an inline program read it before writing it
	isIndirect    bool   // git or an archive replaces it
	newText       string // from a file tool, a patch, git or an archive

	exclusions    []string // the patterns with which `git clean` keeps the file
	commandOffset int      // of that command
}

// fileChanges is the state of the overwrite check for one call.
type fileChanges struct {
	startDir string
	changes  []*fileChange
	visited  map[string]*fileChange // by path; nil for a file with nothing to lose
	copies   map[string]string      // from a destination to the file on disk that it is a copy of
	absent   map[string]int         // paths that the enclosing conditions require to be absent
	probed   map[string]bool        // paths whose existence PowerShell or an inline program has tested

	lostChanges        []*fileChange // those of changes that lose a value
	removedDirectories []string
	isStashed          bool             // git has saved the tracked files
	index              *pathindex.Index // nil until first used
	queryDeadline      time.Time
}

// runIfAbsent runs the body of node, in which writing one of node.Paths creates the file.
func (sh *shell) runIfAbsent(node shellparse.IfAbsent) {
	for _, word := range node.Paths {
		file := sh.resolvePath(sh.expandText(word))
		sh.absent[file]++
		defer func() { sh.absent[file]-- }()
	}
	sh.run(node.Body)
}

// openOutput is createFile for a program that discards the file's content unless it appends.
func (sh *shell) openOutput(name string, appends bool) *stream {
	if _, isDevice := sh.lookupDevice(name); isDevice || appends {
		return sh.createFile(name, appends)
	}
	sh.discardContent(name, truncation)
	output, file := sh.createFile(name, false), sh.resolvePath(name)
	return &stream{write: func(text string) {
		// `cat .env > copy` is a copy too.
		source, _ := sh.taints.FindSecret(text)
		isIntact := source.Encoding != rules.Unlabeled && !source.IsDiscarded && !source.IsPartial
		if isIntact && source.File != "" && source.File != file {
			sh.copies[file] = source.File
		}
		output.write(text)
	}}
}

// selectsFewLines reports whether program prints only the lines that args name, as opposed to all but some.
func selectsFewLines(program string, args []string) bool {
	switch program {
	case "head", "tail":
		count := parseOptions(args, "-n -c --lines --bytes").getValue("-n -c --lines --bytes")
		return !strings.HasPrefix(count, "+") && !strings.HasPrefix(count, "-")
	case "grep", "egrep", "fgrep", "rg":
		o := parseOptions(args, "-e --regexp")
		patterns, _ := o.splitScript("-e --regexp", "")
		pattern := strings.Join(patterns, "|")
		return !o.has("-v --invert-match") && !strings.ContainsAny(pattern, `[.\`) && strings.ContainsFunc(pattern, unicode.IsLetter)
	case "sed", "gsed":
		return parseOptions(args, "-e -f").has("-n") && !strings.ContainsAny(strings.Join(args, " "), "!$[")
	default:
		return false
	}
}

// flagOutputPartial sets IsPartial on the file sources written to stdout, until restore is called.
func (sh *shell) flagOutputPartial() (restore func()) {
	stdout := sh.streams[shellparse.Stdout]
	sh.streams[shellparse.Stdout] = &stream{write: func(text string) {
		sh.write(stdout, sh.taints.UpdateSources(text, func(source *taint.Source) { source.IsPartial = source.File != "" }))
	}}
	isFirstWrite := stdout != nil && !stdout.wasWritten
	return func() {
		if isFirstWrite {
			stdout.lines = sh.streams[shellparse.Stdout].lines
		}
		sh.streams[shellparse.Stdout] = stdout
	}
}

// discardContent records that the call discards the content of name. It returns nil if that loses no secret value.
func (sh *shell) discardContent(name string, kind changeKind) *fileChange {
	file := sh.resolvePath(name)
	isGuardedByTestPath := sh.probed[file] && sh.shadowedTaint != nil && kind != removal
	isKnownAbsent := sh.absent[file] > 0 || isGuardedByTestPath
	if name == "" || !sh.isLocalPath(file) || isKnownAbsent {
		return nil
	}
	delete(sh.copies, file)
	change, visited := sh.visited[file]
	if !visited {
		info, err := os.Lstat(file)
		if err != nil || kind != truncation && info.Mode()&os.ModeSymlink != 0 {
			return nil
		}
		change = sh.loadSecretFile(file)
		sh.visited[file] = change
		if change != nil {
			change.name, change.dialect = name, sh.dialect
			sh.changes = append(sh.changes, change)
			// What is read from here on is no longer the original content.
			sh.getFileState(name).original = sh.taints.UpdateSources(sh.classifyFile(name), func(source *taint.Source) { source.IsDiscarded = true })
		}
	}
	if change != nil {
		change.removed, change.newText = kind == removal, ""
	}
	return change
}

// loadSecretFile returns nil unless file is a secret file whose values are worth protecting.
func (sh *shell) loadSecretFile(file string) *fileChange {
	rule := sh.paths.Classify(file)
	if rule == nil || rule.ID == "shell-history" || sh.isDisposable(file, rule) {
		return nil
	}
	content, _ := filesystem.ReadLimited(file, maxReadBytes)
	sh.stepCount += len(content) / 256
	values := slices.DeleteFunc(sh.findSecretValues(content, rule), sh.IsAuthored)
	if len(values) == 0 {
		return nil
	}
	return &fileChange{path: file, rule: rule, content: content, values: values}
}

// isDisposable reports whether file is a temporary file, a test's key, or a backup of a populated file.
func (sh *shell) isDisposable(file string, rule *rules.PathRule) bool {
	relative, inProject := strings.CutPrefix(file, sh.startDir+"/")
	if inProject && rule.ID != "dotenv" && rules.FixturePaths.Match("/"+relative) {
		return true
	}
	if dir := path.Dir(file); !inProject && (wordset.Set("/tmp /var/tmp /private/tmp").Contains(dir) || dir == path.Clean(sh.env.Get("TMPDIR"))) {
		return true
	}
	for suffix := range rules.BackupSuffixes.All() {
		if original, ok := strings.CutSuffix(file, suffix); ok {
			content, _ := filesystem.ReadLimited(original, maxReadBytes)
			_, isChanged := sh.visited[original]
			return !isChanged && len(sh.findSecretValues(content, rule)) > 0
		}
	}
	return false
}

// findSecretValues returns the values in content that the model cannot read, without placeholders.
func (sh *shell) findSecretValues(content []byte, rule *rules.PathRule) (values []string) {
	text := content
	if rule.Encoding == rules.Pairs {
		parsed := dotenv.Parse(content)
		text = []byte(parsed.Text)
		for _, entry := range parsed.Entries {
			values = append(values, redact.FindVariableSecrets(entry.Name, entry.Value)...)
		}
		values = slices.DeleteFunc(values, func(value string) bool { return !classify.IsRandomToken(value) })
	}
	for _, span := range sh.redactor.Find(text) {
		values = append(values, string(text[span.Start:span.End]))
	}
	// A bare token or a binary key store has no label, so all of it is the value.
	isSingleValue := rule.Encoding == rules.Unlabeled || rule.Encoding == rules.PEM
	if whole := bytes.TrimSpace(content); isSingleValue && len(values) == 0 && len(whole) > 0 {
		values = append(values, string(whole))
	}
	return values
}

// checkConcurrentRead records that name is truncated while stdin still reads it, as in `sort file | tee file`.
func (sh *shell) checkConcurrentRead(name string) {
	stdin, change := sh.streams[shellparse.Stdin], sh.visited[sh.resolvePath(name)]
	isConcurrent := sh.dialect == shellparse.POSIX && stdin != nil && stdin.isConcurrent
	if change != nil && isConcurrent && sh.taints.ContainsSource(stdin.text, change.isOriginal) {
		wasReadEarlier := slices.ContainsFunc(sh.taints.Sources()[:stdin.firstSourceIndex], change.isOriginal)
		change.racesWithRead = change.racesWithRead || !wasReadEarlier
	}
}

// isOriginal reports whether source is the complete content that the file had before the call.
func (c *fileChange) isOriginal(source taint.Source) bool {
	return source.File == c.path && !source.IsDiscarded && !source.IsPartial
}

// checkOverwrites denies the call if it ends with a secret value in no file.
func (sh *shell) checkOverwrites() {
	if sh.verdict.Denied() {
		return
	}
	if sh.lostChanges = slices.DeleteFunc(slices.Clone(sh.changes), sh.keepsValues); len(sh.lostChanges) > 0 {
		sh.deny(sh.describeOverwrite(sh.lostChanges[0]))
	}
}

func (sh *shell) keepsValues(change *fileChange) bool {
	for _, source := range sh.copies {
		if source == change.path {
			return true
		}
	}
	written := sh.getFileState(change.path).written.String()
	isTokenRefresh := change.rule.ID == "token-file" &&
		sh.taints.ContainsSource(written, func(source taint.Source) bool { return source.RuleID == "credential-command" })
	isWrittenBack := change.editedInline || !change.racesWithRead && sh.taints.ContainsSource(written, change.isOriginal)
	keepsContent := !change.removed && (isWrittenBack || isTokenRefresh)
	if keepsContent || sh.switchesVariant(change) {
		return true
	}
	texts := []string{sh.getNewContent(change)}
	for suffix := range rules.TemplateSuffixes.All() {
		for _, template := range []string{change.path + suffix, path.Join(path.Dir(change.path), ".env"+suffix)} {
			content, _ := filesystem.ReadLimited(template, maxReadBytes)
			texts = append(texts, string(content))
		}
	}
	if change.removed {
		texts = append(texts, sh.readSurvivingCopies(change.path)...)
	}
	remaining := strings.Join(texts, "\n")
	return !slices.ContainsFunc(change.values, func(value string) bool {
		sh.stepCount += len(remaining) / 4096
		return !sh.consumeStep() || !strings.Contains(remaining, value)
	})
}

// getNewContent returns what is known of the file's content after the call.
func (sh *shell) getNewContent(change *fileChange) string {
	if change.removed {
		return ""
	}
	text := change.newText + sh.getFileState(change.path).written.String()
	if source, isCopy := sh.copies[change.path]; isCopy {
		content, _ := filesystem.ReadLimited(source, maxReadBytes)
		text = string(content) + "\n" + text
	}
	return text
}

// switchesVariant recognizes `cp .env.staging .env` when .env is an exact copy of another variant, such as .env.dev.
func (sh *shell) switchesVariant(change *fileChange) bool {
	if source, isCopy := sh.copies[change.path]; !isCopy || sh.loadSecretFile(source) == nil {
		return false
	}
	variants, _ := filepath.Glob(change.path + ".*")
	return slices.ContainsFunc(variants, func(variant string) bool {
		content, _ := filesystem.ReadLimited(variant, len(change.content)+1)
		return sh.visited[filepath.ToSlash(variant)] == nil && bytes.Equal(content, change.content)
	})
}
