package syntax

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// classifyMember returns the strength of key in a group that is named l: [secrets], "tokens": {…}.
func (l *label) classifyMember(key string) rules.LabelStrength {
	switch {
	case rules.IsIdentifierName(key), l.hasSuffix("keys") && rules.PublicKeyMembers.Contains(key):
		return rules.None
	case strings.Contains(key, ".") && l.hasAnySuffix("oauth", "token", "bearer"):
		return l.strength // one token per host name
	case !l.hasSuffix("s") || l.hasSuffix("pass") && !l.hasSuffix("userpass") || rules.IsAccountKey(strings.ToLower(key)):
		return rules.None
	case l.strength == rules.Weak && !l.hasAnySuffix("secrets", "tokens"):
		return rules.Weak
	}
	return max(l.strength, rules.Strong)
}

// isSectionHeader reports whether l is the plural name in a line such as [app.secrets].
func isSectionHeader(cursor *lex.Cursor, l *label) bool {
	isBracketed := cursor.ByteAt(l.start-1) == '[' && cursor.ByteAt(l.end) == ']' && l.hasSuffix("s")
	return isBracketed && cursor.EndsLine(l.end+1) && cursor.StartsLine(l.start-1)
}

// matchSection matches the entries under an INI or TOML section header.
func matchSection(cursor *lex.Cursor, l *label) {
	const maxMisses = 4 // consecutive lines that are not entries
	for offset, missCount := l.end, 0; missCount < maxMisses; {
		line, ok := cursor.LineAfter(offset)
		if !ok || cursor.ByteAt(line.Content) == '[' {
			return
		}
		offset, missCount = line.End, missCount+1
		key := cursor.RunAt(line.Content, charset.Dotted|charset.Quote)
		if operator := cursor.SkipBlanks(line.Content + len(key)); key != "" && cursor.ByteAt(operator) == '=' {
			missCount = 0
			matchMember(cursor, l, key, cursor.SkipBlanks(operator+1))
		}
	}
}

// matchInlineGroup matches the members of {"a": "…", b: '…'} up to the first that is not a string.
func matchInlineGroup(cursor *lex.Cursor, l *label, offset int) {
	for limit := offset + lex.MaxBlockBytes; offset < limit; offset++ {
		offset = cursor.SkipBlanks(offset)
		quote := cursor.QuoteAt(offset)
		key := cursor.RunAt(offset+len(quote), charset.Dotted)
		colon := offset + len(key) + 2*len(quote)
		value := cursor.SkipBlanks(colon + 1)
		if cursor.ByteAt(colon) != ':' || !cursor.HasQuote(value) {
			return
		}
		if offset, _ = matchMember(cursor, l, key, value); cursor.ByteAt(offset) != ',' {
			return
		}
	}
}

func matchMember(cursor *lex.Cursor, l *label, key string, start int) (end int, found bool) {
	strength := l.classifyMember(key)
	if strength == rules.Password {
		return MatchValue(cursor, start, strength, classify.ContextEntry)
	}
	if isString(cursor, start) {
		return matchItem(cursor, start, "", strength)
	}
	return MatchValue(cursor, start, strength, classify.ContextExpression)
}
