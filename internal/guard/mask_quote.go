package guard

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/mask"
	"secrets-guard/shellparse"
)

// escapeUnquotedMasks returns text with the brackets of each unquoted mask escaped. A shell would read them
// as two redirections, which hides the mask from the checks on arguments.
func escapeUnquotedMasks(text string, dialect shellparse.Dialect) string {
	masks := mask.Find(text)
	if len(masks) == 0 {
		return text
	}
	findUnquoted, escape := findUnquotedInPowerShell, "`"
	if dialect == shellparse.POSIX {
		findUnquoted, escape = findUnquotedInPOSIX, `\`
	} else if dialect != shellparse.PowerShell {
		return text
	}
	var out strings.Builder
	offset, unquoted := 0, findUnquoted(text, masks)
	for _, m := range masks {
		if unquoted[m.Start] && !strings.HasSuffix(text[:m.Start], escape) {
			out.WriteString(text[offset:m.Start] + escape + text[m.Start:m.End-1] + escape + ">")
			offset = m.End
		}
	}
	return out.String() + text[offset:]
}

// findUnquotedInPOSIX reports for each offset of text whether it is in the unquoted part of an argument or an assignment.
func findUnquotedInPOSIX(text string, masks []mask.Mask) []bool {
	plain, unquoted := []byte(text), make([]bool, len(text))
	for _, m := range masks {
		plain[m.Start], plain[m.End-1] = '_', '_'
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(string(plain)), "")
	if err != nil {
		return unquoted
	}
	heredocs := map[*syntax.Word]bool{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Redirect:
			heredocs[node.Hdoc] = true
		case *syntax.Word:
			for _, part := range node.Parts {
				if literal, ok := part.(*syntax.Lit); ok && !heredocs[node] {
					for i := literal.Pos().Offset(); i < min(literal.End().Offset(), uint(len(text))); i++ {
						unquoted[i] = true
					}
				}
			}
		}
	}
	return unquoted
}

// findUnquotedInPowerShell reports for each offset of text whether it is outside every string.
func findUnquotedInPowerShell(text string, _ []mask.Mask) []bool {
	unquoted, closing := make([]bool, len(text)), ""
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '`' && !strings.Contains(closing, "'"):
			i++
		case closing != "" && strings.HasPrefix(text[i:], closing):
			i, closing = i+len(closing)-1, ""
		case closing == "" && (c == '"' || c == '\''):
			if closing = string(c); i > 0 && text[i-1] == '@' {
				closing = "\n" + closing + "@"
			}
		default:
			unquoted[i] = closing == ""
		}
	}
	return unquoted
}
