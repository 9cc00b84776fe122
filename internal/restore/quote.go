package restore

import (
	"strings"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/percent"
	"secrets-guard/rules"
)

// plainChars have no special meaning inside a value in any format.
const plainChars = charset.Dotted | charset.Base64

// quoteForFile returns the text that gives secret its value in f, between the start of a line, before,
// and the text after. It replaces quoteSize bytes on each side of the mask too.
func quoteForFile(f *file, before, secret, after string) (replacement string, quoteSize int, ok bool) {
	after, _, _ = strings.Cut(after, "\n")
	if isURLPassword(before, after) {
		return encodeURLPassword(secret), 0, true
	}
	if plainChars.ContainsAll(secret) {
		return secret, 0, true
	}
	quote := findOpenQuote(before)
	if quote != 0 && before[len(before)-1] == quote && strings.HasPrefix(after, string(quote)) {
		quoteSize = 1
	}
	operator, rest := strings.TrimRight(before[:len(before)-quoteSize], " \t"), strings.TrimSpace(after[quoteSize:])
	isWholeValue := (quote == 0 || quoteSize == 1) && (strings.HasSuffix(operator, "=") || strings.HasSuffix(operator, ":")) &&
		(rest == "" || rest[0] == '#')

	switch format := f.rule.DetectFormat(f.path); {
	case format == rules.DotenvFormat && isWholeValue:
		replacement, _ = dotenv.Quote(secret)
		return replacement, quoteSize, true
	case format == rules.ShellFormat && isWholeValue:
		return quoteForShell(secret, 0), quoteSize, true
	case format == rules.ShellFormat, format == rules.DotenvFormat:
		return secret, 0, quote == '\'' && !strings.ContainsAny(secret, `'\$`) || quote == '"' && !strings.ContainsAny(secret, "\"\\$`")
	case format == rules.PropertiesFormat:
		return strings.ReplaceAll(secret, `\`, `\\`), 0, true
	case format == rules.YAMLFormat && isWholeValue, format == rules.TOMLFormat && isWholeValue, format == rules.NpmrcFormat && isWholeValue:
		return jsontree.Quote(secret), quoteSize, true
	case format == rules.INIFormat || format == rules.BareValueFormat || format == rules.KeyFormat:
		return secret, 0, true
	case quote == '"':
		return escapeForJSON(secret), 0, format != rules.TextFormat || !strings.Contains(secret, "$") // PHP and HCL interpolate
	}
	return secret, 0, quote == '\'' && !strings.ContainsAny(secret, `'\`)
}

// isURLPassword reports whether a mask between before and after is the password of a URL.
func isURLPassword(before, after string) bool {
	_, user, isURL := strings.CutLast(before, "://")
	return isURL && strings.HasSuffix(user, ":") && !strings.ContainsAny(user, " /@") && strings.HasPrefix(after, "@")
}

// encodeURLPassword percent-encodes secret, unless it is encoded already.
func encodeURLPassword(secret string) string {
	if _, ok := percent.Decode(secret); ok && (charset.Dotted | charset.Percent | charset.Tilde).ContainsAll(secret) {
		return secret
	}
	return percent.Encode(secret)
}

func escapeForJSON(text string) string {
	quoted := jsontree.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// quoteForShell returns text as a POSIX shell reads it inside openQuote, which is 0 outside quotes.
func quoteForShell(text string, openQuote byte) string {
	if openQuote == '"' {
		return strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(text)
	}
	if text = strings.ReplaceAll(text, "'", `'\''`); openQuote == 0 {
		return "'" + text + "'"
	}
	return text
}

// findOpenQuote returns the quote that is open at the end of text, or 0.
func findOpenQuote(text string) (quote byte) {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return quote
}
