package syntax

import (
	"secrets-guard/internal/redact/lex"
	"secrets-guard/rules"
)

// Matchers find labelled values. They must be registered last, because [matchLabel] is the least specific.
var Matchers = []lex.Matcher{
	{Match: matchSecureString, Literals: []string{"SecureString "}},
	{Match: matchSecureParameter, Literals: []string{`SecureString",`}},
	{Match: matchHeaderValue, Literals: []string{`Value("`}},
	{Match: matchValueBeforeName, Literals: []string{"- value: ", `"value":`, `'value':`, `"Value":`, ` value="`}},
	{Match: matchExpectedValue, Literals: []string{`Equals("`, `Equal("`, `Equal('`, `al(t, "`}},
	{Match: matchReversedComparison, Literals: []string{`" ==`, `' ==`, `" !=`, `' !=`, `".equals`}},
	{Match: matchInputTag, Literals: []string{"<input", "<INPUT", "<Input"}},
	{Match: matchTextbox, Literals: []string{"textbox "}},
	{Match: matchSessionCookie, Literals: []string{"session=", ".sid="}},
	{Match: matchCookieJar, Literals: []string{"\tTRUE\t", "\tFALSE\t"}},
	{Match: (*lex.Cursor).ScanEscapedString, Literals: lex.EscapedStringLiterals[:]},
	{Match: matchLabel, Literals: rules.LabelStems[:], IgnoreCase: true},
}
