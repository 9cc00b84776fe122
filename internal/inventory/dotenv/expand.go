package dotenv

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/text/charset"
)

var errRuntimeValue = errors.New("the value is computed at run time")

var defaultOperators = [...]syntax.ParExpOperator{syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull}

// ExpandShellWord returns the value that bash assigns for word when no variable is set, and keeps any
// tilde. It fails if word runs a command, or does more with a variable than to give it a default.
//
// It replaces mvdan.cc/sh/v3/expand, whose initialization slows the start of every hook.
func ExpandShellWord(word *syntax.Word) (string, error) {
	value, err := appendParts(nil, word.Parts, "")
	return string(value), err
}

// appendParts appends the expansion of parts. escapable has the bytes that a backslash escapes, or is
// empty outside double quotes.
func appendParts(out []byte, parts []syntax.WordPart, escapable string) (_ []byte, err error) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			out = appendUnescaped(out, part.Value, escapable)
		case *syntax.SglQuoted:
			if part.Dollar {
				out = appendANSIDecoded(out, part.Value)
			} else {
				out = append(out, part.Value...)
			}
		case *syntax.DblQuoted:
			out, err = appendParts(out, part.Parts, "\"\\$`")
		case *syntax.ExtGlob:
			out = append(out, part.Op.String()+part.Pattern.Value+")"...)
		case *syntax.ParamExp:
			out, err = appendParameter(out, part, escapable)
		default:
			err = errRuntimeValue
		}
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

func appendParameter(out []byte, param *syntax.ParamExp, escapable string) ([]byte, error) {
	switch {
	case param.Param == nil || param.Excl || param.Index != nil || param.Slice != nil || param.Repl != nil,
		param.Exp != nil && !slices.Contains(defaultOperators[:], param.Exp.Op):
		return nil, errRuntimeValue
	case param.Length:
		return append(out, '0'), nil
	case param.Exp == nil || param.Exp.Word == nil:
		return out, nil
	}
	return appendParts(out, param.Exp.Word.Parts, escapable)
}

func appendUnescaped(out []byte, text, escapable string) []byte {
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		out = append(out, text[i])
	}
	return out
}

// appendANSIDecoded appends the value of $'body', which ends at its first NUL.
func appendANSIDecoded(out []byte, body string) []byte {
	for body != "" {
		decoded, length := body[:1], 1
		if body[0] == '\\' && len(body) > 1 {
			decoded, length = decodeANSIEscape(body)
		}
		if decoded == "\x00" {
			break
		}
		out, body = append(out, decoded...), body[length:]
	}
	return out
}

// decodeANSIEscape returns the value and the length of the escape that text starts with.
func decodeANSIEscape(text string) (decoded string, length int) {
	letter, rest := text[1], text[2:]
	if index := strings.IndexByte(`abeEfnrtv\'"?`, letter); index >= 0 {
		return "\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[index : index+1], 2
	}
	switch {
	case '0' <= letter && letter <= '7':
		digits := text[1:min(len(text), 4)]
		digits = strings.TrimSuffix(digits, strings.TrimLeft(digits, "01234567"))
		value, _ := strconv.ParseUint(digits, 8, 16)
		return string([]byte{byte(value)}), 1 + len(digits) //nolint:gosec // bash also drops the ninth bit
	case letter == 'c' && strings.HasPrefix(rest, `\\`):
		return "\x1c", 4
	case letter == 'c' && strings.HasPrefix(rest, "?"):
		return "\x7f", 3
	case letter == 'c' && rest != "":
		return string(rune(rest[0] & 0x1f)), 3
	}
	if index := strings.IndexByte("xuU", letter); index >= 0 {
		digits := rest[:charset.Hex.PrefixLength(rest[:min(len(rest), 2<<index)])]
		if value, err := strconv.ParseUint(digits, 16, 32); err == nil && letter == 'x' {
			return string([]byte{byte(value)}), 2 + len(digits) //nolint:gosec // two digits
		} else if err == nil {
			return string(rune(value)), 2 + len(digits) //nolint:gosec // out of range, it becomes U+FFFD
		}
	}
	return text[:2], 2
}
