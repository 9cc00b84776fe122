package restore

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/session"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/toolcall"
)

// placeholderFormat is a word that replaces a mask while a command is parsed: a shell reads <MASK> as two redirections.
const placeholderFormat = "SECRETSGUARDMASK%dX"

// A commandMask is a mask in a command.
type commandMask struct {
	placeholder string
	value       value
}

// A replacement replaces command[start:end].
type replacement struct {
	start, end int
	text       string
}

// AdviseReference returns denial, the guard's verdict on a mask in the command of call, with the same command
// as its safe alternative, but with references. It returns denial unchanged if the guard would deny that command
// too, or if it would write a value to a file other than a secret file that git ignores.
func (r *Restorer) AdviseReference(call toolcall.Call, denial guard.Verdict) guard.Verdict {
	if call.Command == "" || call.Arguments != "" {
		return denial
	}
	if denial.MaskTarget != "" {
		if f := r.openFile(filepath.FromSlash(denial.MaskTarget)); f.rule == nil || !f.isIgnored() {
			return denial
		}
	}
	if call.Command = r.referenceValues(call); call.Command == "" || r.guard.Evaluate(call).Denied() {
		return denial
	}
	reason, _, _ := strings.Cut(denial.Reason, ". ")
	denial.Reason, denial.SafeAlternative = reason+". Nothing ran. The same command below refers to the real value.", call.Command
	return denial
}

// referenceValues returns the command of call with a reference to its value in place of each mask: a
// variable that has the value, or else a private file, which it creates. It returns "" if the command
// has no mask, or one whose value is not known.
func (r *Restorer) referenceValues(call toolcall.Call) string {
	var masks []commandMask
	var command strings.Builder
	offset := 0
	for i, m := range mask.Find(call.Command) {
		if m.Tag == "" || !r.key.IsUsable() {
			return ""
		}
		v, count := r.findAnywhere(m, true)
		if count != 1 {
			return ""
		}
		masks = append(masks, commandMask{fmt.Sprintf(placeholderFormat, i), v})
		command.WriteString(call.Command[offset:m.Start] + masks[i].placeholder)
		offset = m.End
	}
	if len(masks) == 0 {
		return ""
	}
	command.WriteString(call.Command[offset:])
	if call.PowerShell {
		return r.referenceInPowerShell(command.String(), masks)
	}
	return r.referenceInPOSIX(command.String(), masks)
}

func (r *Restorer) referenceInPOSIX(command string, masks []commandMask) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return ""
	}
	var replacements []replacement
	for _, m := range masks {
		start := strings.Index(command, m.placeholder)
		position := locateInPOSIX(file, command, start)
		secret, ok := escapeForArgument(m.value, position.before, command[start+len(m.placeholder):], position.isShellCode)
		variable, path := r.findReference(secret, command)
		if !ok || variable == "" && path == "" {
			return ""
		}
		reference := "$" + variable
		if variable == "" {
			quotedPath, _ := syntax.Quote(filepath.ToSlash(path), syntax.LangPOSIX)
			reference = "$(cat " + quotedPath + ")"
		} else if after := command[start+len(m.placeholder):]; position.opening == "" && after != "" && (charset.Word.Contains(after[0]) || strings.IndexByte("[:", after[0]) >= 0) {
			reference = "${" + variable + "}" // zsh reads [ and : as part of the expansion
		}
		replacements = append(replacements, replacement{start, start + len(m.placeholder), position.opening + reference + position.closing})
		replacements = append(replacements, position.unquoting...)
	}
	return applyReplacements(command, replacements)
}

// A position is the quoting context of a mask in a POSIX command.
type position struct {
	opening, closing string        // go around the reference
	before           string        // the text of the argument or here-document before the mask
	isShellCode      bool          // another shell parses that text
	unquoting        []replacement // make a quoted here-document expand the reference and nothing else
}

func locateInPOSIX(file *syntax.File, command string, offset int) position {
	p := position{opening: `"`, closing: `"`}
	contains := func(node syntax.Node) bool {
		return int(node.Pos().Offset()) <= offset && offset < int(node.End().Offset())
	}
	for node := range syntax.Preorder(file) { // inner nodes come later
		switch node := node.(type) {
		case *syntax.Stmt:
			for _, redirect := range node.Redirs {
				if redirect.Hdoc != nil && contains(redirect.Hdoc) {
					call, _ := node.Cmd.(*syntax.CallExpr)
					p = position{before: command[redirect.Hdoc.Pos().Offset():offset], unquoting: unquoteHeredoc(command, redirect)}
					p.before = p.before[strings.LastIndexByte(p.before, '\n')+1:]
					p.isShellCode = call != nil && runsShell(call.Args)
				}
			}
		case *syntax.CallExpr:
			if index := slices.IndexFunc(node.Args, func(word *syntax.Word) bool { return contains(word) }); index >= 0 {
				word := command[node.Args[index].Pos().Offset():offset]
				p = position{opening: `"`, closing: `"`, before: unquoteWordPrefix(word), isShellCode: runsShell(node.Args[:index])}
				p.isShellCode = p.isShellCode && strings.Contains(p.before, " ")
			}
		case *syntax.CmdSubst:
			if contains(node) {
				p = position{opening: `"`, closing: `"`}
			}
		case *syntax.DblQuoted:
			if contains(node) {
				p.opening, p.closing = "", ""
			}
		case *syntax.SglQuoted:
			if contains(node) {
				if p.opening, p.closing = `'"`, `"'`; node.Dollar {
					p.closing = `"$'`
				}
			}
		}
	}
	return p
}

// runsShell reports whether one of words is a program that passes its argument or input to a shell.
func runsShell(words []*syntax.Word) bool {
	return slices.ContainsFunc(words, func(word *syntax.Word) bool {
		return slices.Contains([]string{"sh", "bash", "zsh", "dash", "ssh", "su", "eval", "watch"}, filepath.Base(word.Lit()))
	})
}

// unquoteWordPrefix removes the quotes and escapes from the start of a shell word, whose last quote may be open.
func unquoteWordPrefix(prefix string) string {
	var text []byte
	var quote byte
	for i := 0; i < len(prefix); i++ {
		switch c := prefix[i]; {
		case c == '\\' && i+1 < len(prefix) && (quote == 0 || quote == '"' && strings.IndexByte("\"\\$`", prefix[i+1]) >= 0):
			i++
			text = append(text, prefix[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		default:
			text = append(text, c)
		}
	}
	return string(text)
}

// unquoteHeredoc returns the replacements that turn a quoted here-document into an equivalent unquoted one.
func unquoteHeredoc(command string, redirect *syntax.Redirect) (replacements []replacement) {
	start, end := int(redirect.Word.Pos().Offset()), int(redirect.Word.End().Offset())
	delimiter := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(command[start:end])
	if delimiter == command[start:end] {
		return nil
	}
	replacements = append(replacements, replacement{start, end, delimiter})
	for i := int(redirect.Hdoc.Pos().Offset()); i < int(redirect.Hdoc.End().Offset()); i++ {
		if strings.IndexByte("\\$`", command[i]) >= 0 {
			replacements = append(replacements, replacement{i, i + 1, `\` + command[i:i+1]})
		}
	}
	return replacements
}

// escapeForArgument returns v as the receiver of an argument must get it between before and after:
// escaped for a URL, a nested shell, or a string in JSON or in a program.
func escapeForArgument(v value, before, after string, isShellCode bool) (escaped string, ok bool) {
	secret, quote := v.unescaped, findOpenQuote(before)
	switch {
	case isURLPassword(before, after):
		return encodeURLPassword(secret), true
	case plainChars.ContainsAll(secret):
		return secret, true
	case isShellCode:
		if quote == '\'' && strings.HasSuffix(before, `"`) || quote == '"' && strings.HasSuffix(before, `\"`) {
			secret = escapeForJSON(secret)
		}
		return quoteForShell(secret, quote), true
	case quote == '"':
		return escapeForJSON(secret), true
	}
	return secret, quote == 0 || !strings.ContainsAny(secret, `'\`) // languages differ in how they escape these
}

// findReference returns a variable that has the value secret and that command does not assign, or else
// the path of a private file that contains it. Both are empty if the file cannot be written.
func (r *Restorer) findReference(secret, command string) (variable, path string) {
	for name, content := range r.env.All() {
		if content == secret && charset.Word.ContainsAll(name) && !strings.Contains(command, name+"=") {
			return name, ""
		}
	}
	dir, err := session.CreateDirectory(r.env)
	if err != nil {
		return "", ""
	}
	// A decimal name, unlike a hexadecimal one, does not look like a token to the redactor.
	hash, _ := r.key.Hash(secret)
	path = filepath.Join(dir, fmt.Sprintf("value-%d%s", hash%1e12, session.Extension))
	if filesystem.ReplaceAtomic(path, []byte(secret), 0o600) != nil {
		return "", ""
	}
	return "", path
}

// applyReplacements applies replacements to text. They do not overlap, except for duplicates.
func applyReplacements(text string, replacements []replacement) string {
	slices.SortFunc(replacements, func(a, b replacement) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	offset := 0
	for _, r := range slices.Compact(replacements) {
		out.WriteString(text[offset:r.start] + r.text)
		offset = r.end
	}
	return out.String() + text[offset:]
}
