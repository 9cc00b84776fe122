package format

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/syntax"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

var sqlMatchers = []lex.Matcher{
	{Match: matchIdentifiedBy, Literals: []string{"identified "}, IgnoreCase: true},
	{Match: matchInsert, Literals: []string{"insert into "}, IgnoreCase: true},
	{Match: matchCopyRows, Literals: []string{"COPY "}},
}

// matchIdentifiedBy matches IDENTIFIED [WITH plugin] BY 'password'. In lower case, which may be prose, a semicolon must follow.
func matchIdentifiedBy(c *lex.Cursor, offset int) {
	if !c.HasPrefixFold(offset, "identified ") {
		return
	}
	if offset = c.HitEnd; c.HasPrefixFold(offset, "with ") {
		offset = c.Skip(c.Skip(offset+len("with "), charset.Word|charset.Quote), charset.Blank)
	}
	if !c.HasPrefixFold(offset, "by ") {
		return
	}
	start := offset + len("by ")
	endsStatement := strings.HasSuffix(c.ReadWord(start, charset.Graphic), ";")
	if wordEnd := c.Skip(start, charset.Lower); wordEnd > start && c.ByteAt(wordEnd) == ' ' && rules.IsProseWord(c.RunAt(wordEnd+1, charset.Lower)) {
		return // a sentence about the clause
	}
	if c.ByteAt(offset) == 'B' {
		syntax.MatchValue(c, start, rules.Password, classify.ContextEntry)
	} else if quote := c.QuoteAt(start); quote == "'" && strings.HasSuffix(peekWord(c, start+1), ";") {
		syntax.MatchQuotedValue(c, start, quote, rules.Password, classify.ContextLiteral)
	} else if quote == "" && endsStatement {
		syntax.MatchUnquotedValue(c, start, "", rules.Password, classify.ContextExpression)
	}
}

// classifyColumns returns the label strength of each name in the column list after the table name
// at tableStart, and the end of the list. strengths is nil if no column is secret.
func classifyColumns(c *lex.Cursor, tableStart int) (strengths []rules.LabelStrength, end int) {
	start := c.Skip(tableStart, charset.Dotted|charset.Quote|charset.Backslash|charset.Blank)
	names, _, isClosed := strings.Cut(c.Lookahead(start), ")")
	if c.ByteAt(start) != '(' || !isClosed || lex.LineLength(names) < len(names) {
		return nil, start
	}
	for name := range strings.SplitSeq(names, ",") {
		strengths = append(strengths, c.Strengths.Classify(strings.Trim(name, "( \\\"`[]")))
	}
	if slices.Max(strengths) < rules.Strong {
		return nil, start
	}
	return strengths, start + len(names) + 1
}

// matchInsert matches the strings that INSERT INTO t (…) VALUES (…), (…) assigns to secret columns.
func matchInsert(c *lex.Cursor, offset int) {
	if !c.HasPrefixFold(offset, "insert into ") {
		return
	}
	strengths, end := classifyColumns(c, c.HitEnd)
	if strengths == nil {
		return
	}
	if offset = c.SkipToNextWord(end); !c.HasPrefixFold(offset, "values") {
		return
	}
	for offset = c.SkipToNextWord(offset + len("values")); c.ByteAt(offset) == '(' && offset < c.HitStart+lex.MaxBlockBytes; offset = c.SkipToNextWord(offset + len("),")) {
		for _, strength := range strengths {
			offset = matchSQLValue(c, c.SkipToNextWord(offset+1), strength)
		}
		if offset = c.SkipToNextWord(offset); !c.HasPrefix(offset, "),") {
			return
		}
	}
}

// matchSQLValue matches the first string in the expression at offset, and returns the end of the expression.
func matchSQLValue(c *lex.Cursor, offset int, strength rules.LabelStrength) (end int) {
	for depth, limit := 0, offset+lex.MaxLookahead; offset < limit; offset++ {
		switch b := c.ByteAt(offset); {
		case charset.Newline.Contains(b), depth == 0 && (b == ',' || b == ')'), b == '"' && c.InString():
			return offset
		case b == '(':
			depth++
		case b == ')':
			depth--
		case b == '\'':
			end, _ = syntax.MatchQuotedValue(c, offset, "'", strength, classify.ContextLiteral)
			offset, strength = end-1, rules.None // crypt('…', gen_salt('bf'))
		}
	}
	return offset
}

// matchCopyRows matches the rows after COPY t (…) FROM stdin, as pg_dump writes them.
func matchCopyRows(c *lex.Cursor, _ int) {
	strengths, end := classifyColumns(c, c.HitEnd)
	if strengths == nil || !c.HasPrefixFold(end, " from stdin") {
		return
	}
	for row, ok := c.LineAfter(end); ok; row, ok = c.LineAfter(row.End) {
		text := c.Text[row.Start:row.End]
		prefixCells := syntax.CountSeparators(text, "\t") + 1 - len(strengths) // a viewer's line number
		if hasAllCells := prefixCells == 0 || prefixCells == 1; !hasAllCells || c.HasPrefix(row.Content, `\.`) || strings.Contains(text, "COPY ") {
			c.MarkIncomplete(row.Start)
			return
		}
		for i, strength := range strengths {
			syntax.MatchUnquotedValue(c, row.Start+syntax.FindCellStart(text, "\t", prefixCells+i), "", strength, classify.ContextEntry)
		}
	}
}
