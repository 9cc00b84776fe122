package vault

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/vault/internal/store"
)

var errPattern = errors.New("a command pattern is one program and its arguments, such as 'gh *' or 'npm run deploy'")

// A pattern is a program and its arguments. In an argument, * matches any text; a final argument of *
// alone matches zero or more arguments.
type pattern struct {
	program    string
	args       []string
	isVariadic bool // any further arguments may follow
}

// parsePattern splits text into shell words, and rejects expansions.
func parsePattern(text string) (pattern, error) {
	var words []string
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil || !isLiteral(word) {
			return pattern{}, errPattern
		}
		fields, err := expand.Fields(&expand.Config{}, word)
		if err != nil || len(fields) != 1 {
			return pattern{}, errPattern
		}
		words = append(words, fields[0])
	}
	if len(words) == 0 || strings.Contains(words[0], "*") {
		return pattern{}, errPattern
	}
	if last := len(words) - 1; words[last] == "*" {
		return pattern{program: words[0], args: words[1:last], isVariadic: true}, nil
	}
	return pattern{program: words[0], args: words[1:]}, nil
}

func isLiteral(word *syntax.Word) bool {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return false
		}
	}
	return true
}

func (p pattern) matchesArgs(args []string) bool {
	if p.isVariadic {
		args = args[:min(len(args), len(p.args))]
	}
	return slices.EqualFunc(p.args, args, func(glob, arg string) bool {
		matched, _ := regexp.MatchString(`(?s)^`+strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*")+`$`, arg)
		return matched
	})
}

// subsumesCommand reports whether wide matches every command that narrow matches.
func subsumesCommand(wide, narrow store.Command) bool {
	outer, outerErr := parsePattern(wide.Pattern)
	inner, innerErr := parsePattern(narrow.Pattern)
	hasSamePin := wide.Executable == narrow.Executable && slices.Equal(wide.Env, narrow.Env)
	coversArgs := outer.matchesArgs(inner.args) && (outer.isVariadic || !inner.isVariadic)
	return errors.Join(outerErr, innerErr) == nil && hasSamePin && coversArgs
}

// pinCommand resolves the pattern text in the current environment, unless existing has a pin for its
// program. Symbolic links are not resolved, so that a pin survives an upgrade.
func (b *Broker) pinCommand(text string, existing []store.Command) (store.Command, error) {
	p, err := parsePattern(text)
	if err != nil {
		return store.Command{}, err
	}
	if i := slices.IndexFunc(existing, func(c store.Command) bool { return c.Pattern == text }); i >= 0 {
		return existing[i], nil
	}
	for _, command := range existing {
		if other, err := parsePattern(command.Pattern); err == nil && other.program == p.program {
			command.Pattern = text
			return command, nil
		}
	}
	executable, found := b.lookPath(p.program)
	if !found {
		return store.Command{}, fmt.Errorf("cannot find the program %q; install it, or give its path", p.program)
	}
	return store.Command{Pattern: text, Executable: executable, Env: selectPinnedVariables(b.env)}, nil
}

// lookPath resolves program by the PATH and directory of b, not those of the process.
func (b *Broker) lookPath(program string) (path string, found bool) {
	dirs := filesystem.SplitAbsolutePaths(b.env.Get("PATH"))
	if program = b.env.ExpandHome(program); filepath.IsAbs(program) {
		dirs = []string{""}
	} else if filepath.Base(program) != program {
		dirs = []string{b.dir}
	}
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(path) {
			return path, true
		}
	}
	return "", false
}
