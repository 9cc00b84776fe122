package format

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// A settingFormat describes a secret setting of one program, whose name is too general to be a label elsewhere.
type settingFormat struct {
	prefix     string
	isLoose    bool   // only the first 8 bytes of prefix must match, which admits other separators
	precededBy string // must occur within the lookbehind
	isPadded   bool   // blanks may follow prefix
	separator  string // follows the blanks
	isUnquoted bool   // quotes are part of the value
	terminator string // ends an unquoted value
	strength   rules.LabelStrength
	context    classify.ValueContext
}

var settingFormats = [...]settingFormat{
	// The gossip key of Consul and Nomad.
	{prefix: `encrypt = `, isLoose: true, strength: rules.Weak, context: classify.ContextLiteral},
	{prefix: `"encrypt": `, isLoose: true, strength: rules.Weak, context: classify.ContextLiteral},
	// Several clouds abbreviate access key and secret key.
	{prefix: " sk: ", precededBy: " ak: ", isPadded: true, strength: rules.Weak, context: classify.ContextEntry},
	{prefix: `"sk":`, precededBy: `"ak":`, isPadded: true, strength: rules.Weak, context: classify.ContextEntry},
	// A wireless network's password, as Windows prints and exports it.
	{prefix: "Key Content ", isPadded: true, separator: ": ", isUnquoted: true, strength: rules.Password, context: classify.ContextSetting},
	{prefix: "<keyMaterial>", isUnquoted: true, terminator: "<", strength: rules.Password, context: classify.ContextSetting},
}

func buildSettingMatchers() []lex.Matcher {
	return []lex.Matcher{
		{Match: matchSetting, Literals: listLiterals(settingFormats[:], func(format *settingFormat) string { return format.prefix })},
		{Match: matchGemServerLogin, Literals: []string{"BUNDLE_"}},
		{Match: matchWalletKeys, Literals: []string{"accounts: ["}},
	}
}

// matchSetting matches the value of a row of settingFormats.
func matchSetting(c *lex.Cursor, offset int) {
	format, start := &settingFormats[c.HitLiteral], c.HitEnd
	if !format.isLoose && !c.HasPrefix(offset, format.prefix) || !strings.Contains(c.Lookbehind(offset), format.precededBy) {
		return
	}
	if format.isPadded {
		start = c.Skip(start, charset.Blank)
	}
	if !format.isUnquoted {
		syntax.MatchValue(c, start, format.strength, format.context)
	} else if c.HasPrefix(start, format.separator) {
		syntax.MatchUnquotedValue(c, start+len(format.separator), format.terminator, format.strength, format.context)
	}
}

// matchGemServerLogin matches Bundler's BUNDLE_GEMS__EXAMPLE__COM: "ann:…".
func matchGemServerLogin(c *lex.Cursor, offset int) {
	if end := c.Skip(offset, charset.Word); strings.Contains(c.Text[offset:end], "__") && syntax.OperatorLength(c, end) == 1 {
		start := c.Skip(end+1, charset.Blank)
		syntax.MatchUserAndPassword(c, start+len(c.QuoteAt(start)))
	}
}

// matchWalletKeys matches the private keys in Hardhat's accounts: ["0x…"]. An address is shorter.
func matchWalletKeys(c *lex.Cursor, _ int) {
	const keyLength = len("0x") + 64
	for quote := c.SkipToNextWord(c.HitEnd); quote < c.HitStart+lex.MaxBlockBytes && charset.Quote.Contains(c.ByteAt(quote)); {
		start, end := quote+1, quote+1+keyLength
		c.MarkIncomplete(start)
		if !c.HasPrefix(start, "0x") || c.Skip(start+len("0x"), charset.Hex) != end {
			return
		}
		if c.AddSpan(start, end, lex.RuleLabel); c.ByteAt(end+1) != ',' {
			return
		}
		quote = c.SkipToNextWord(end + len(`",`))
	}
}
