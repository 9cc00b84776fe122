// Package format matches secrets that a format identifies without a label: provider tokens,
// URLs, SQL statements, Kubernetes Secrets, and the arguments of clients and login functions.
package format

import (
	"slices"
	"strings"

	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

// Matchers returns the matchers of all formats.
func Matchers() []lex.Matcher {
	return slices.Concat(buildTokenMatchers(), urlMatchers, urlPathMatchers, loginMatchers, kubernetesMatchers, sqlMatchers, buildSettingMatchers(), commandMatchers, buildClientMatchers())
}

// listLiterals returns getLiteral of each element of rows, so that [lex.Cursor.HitLiteral] is an index of rows.
func listLiterals[Row any](rows []Row, getLiteral func(*Row) string) []string {
	literals := make([]string, len(rows))
	for i := range rows {
		literals[i] = getLiteral(&rows[i])
	}
	return literals
}

// peekWord returns the word at offset. Unlike [lex.Cursor.ReadWord], it does not make a stream buffer it.
func peekWord(c *lex.Cursor, offset int) string {
	return c.Slice(offset, c.SkipWord(offset, charset.Graphic))
}

// containsAny reports whether text contains one of substrings.
func containsAny(text string, substrings ...string) bool {
	return slices.ContainsFunc(substrings, func(substring string) bool { return strings.Contains(text, substring) })
}
