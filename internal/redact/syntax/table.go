package syntax

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

var bars = []string{"|", lex.BoxBar, "║", "┃"}

// alignment is the separator of a table whose columns are aligned with two or more blanks.
const alignment = "  "

// skipBar skips the vertical line between two cells at offset, if there is one.
func skipBar(cursor *lex.Cursor, offset int) int {
	for _, bar := range bars {
		if cursor.HasPrefix(offset, bar) {
			return offset + len(bar)
		}
	}
	return offset
}

// matchRow matches the cell after the bar or comma at separator, if l is the header of its row.
func matchRow(cursor *lex.Cursor, l *label, separator int) {
	if !cursor.StartsLine(l.start-len(l.quote)) && (cursor.ByteAt(separator) == ',' || !followsBar(cursor, l.start)) {
		return
	}
	start := cursor.SkipBlanks(max(separator+1, skipBar(cursor, separator)))
	if end := FindUnquotedValueEnd(cursor, start, "|,", lex.MaxLookahead); cursor.HasQuote(start) || endsCell(cursor, end) && !mask.ContainsMask(cursor.Text[start:end]) {
		matchItem(cursor, start, cursor.Text[separator:separator+1], l.strength)
	} else if end+len(lex.BoxBar) >= len(cursor.Text) {
		cursor.MarkIncomplete(start)
	}
}

func followsBar(cursor *lex.Cursor, offset int) bool {
	before := strings.TrimRight(cursor.Lookbehind(cursor.SkipBack(offset, charset.Word|charset.Blank)), " `*")
	return slices.ContainsFunc(bars, func(bar string) bool { return strings.HasSuffix(before, bar) })
}

func endsCell(cursor *lex.Cursor, offset int) bool {
	next := cursor.SkipBlanks(offset)
	hasSeparator := next-offset > 1 || cursor.HasByteOf(offset, "\t,") || skipBar(cursor, next) > next
	return hasSeparator || cursor.EndsLine(offset)
}

// matchAlignedTable matches a table whose columns are separated by blanks.
func matchAlignedTable(cursor *lex.Cursor, l *label, start int) {
	const shortIDLength = 12 // of a container or an image
	start = skipScheme(cursor, cursor.SkipBlanks(cursor.SkipPrefix(start, "REG_SZ ")))
	switch word := cursor.WordAt(start); {
	case cursor.HasQuote(start):
		MatchValue(cursor, start, l.strength, classify.ContextLiteral)
	case !endsCell(cursor, start+len(word)), len(word) == shortIDLength && charset.Hex.ContainsAll(word), l.name == "rootpw", l.name == "bindpw":
		matchSpaceSeparated(cursor, l, start)
	default:
		if _, found := MatchUnquotedValue(cursor, start, "", l.strength, classify.ContextExpression); !found {
			matchColumn(cursor, l, start)
		}
	}
}

// matchColumn matches the cells under l, if l is the header of a column.
func matchColumn(cursor *lex.Cursor, l *label, next int) {
	if l.isFlag() && cursor.EndsLine(next) {
		matchFlagOnNextLine(cursor, l, next)
		return
	}
	if l.strength < rules.Strong || !mayStartHeaderCell(cursor, l.start) {
		return
	}
	header := cursor.LineAt(l.start)
	if header.Content > l.start || header.End-header.Start >= lex.MaxLookbehind+lex.MaxLookahead {
		return
	}
	separator := findHeaderSeparator(cursor.Text[header.Content:header.End])
	if separator == "" {
		return
	}
	index := CountSeparators(cursor.Text[header.Content:l.start], separator)
	width := CountSeparators(cursor.Text[header.Content:header.End], separator)
	for row, ok := cursor.LineAfter(header.End); ok && !row.IsBlank(); row, ok = cursor.LineAfter(row.End) {
		if separator != "," && separator != alignment { // a number in the first cell is not a line number
			row.Content = min(row.Content, cursor.SkipBlanks(row.Start+header.Content-header.Indent-header.Start))
		}
		text := cursor.Text[row.Content:row.End]
		if charset.Of(text)&charset.Alnum == 0 {
			continue // a horizontal rule
		}
		if count := CountSeparators(text, separator); count < width || count > width && separator != alignment {
			cursor.MarkIncomplete(row.Content)
			return
		}
		matchItem(cursor, cursor.SkipBlanks(row.Content+FindCellStart(text, separator, index)), separator[:1], l.strength)
		if findHeaderSeparator(text) != "" && strings.Contains(text, l.name) {
			return // another header, which has its own hit
		}
	}
}

// mayStartHeaderCell is a fast path that rejects a name by the punctuation before it, as in an argument or an assignment.
func mayStartHeaderCell(cursor *lex.Cursor, offset int) bool {
	start := cursor.SkipBack(offset, charset.Letter|charset.Underscore|charset.Dash|charset.Blank|charset.Quote|charset.Comma)
	return !cursor.HasByteOf(start-1, "({[=./*$@#")
}

// findHeaderSeparator returns the separator between the cells of line if they are all names, or "".
func findHeaderSeparator(line string) string {
	const nameChars = charset.Letter | charset.Underscore | charset.Dash | charset.Blank | charset.Quote
	for _, separator := range [...]string{lex.BoxBar, "|", ",", "\t", alignment} {
		if !strings.Contains(line, separator) {
			continue
		}
		for cell := range strings.SplitSeq(line, separator) {
			if isProse := separator == "," && (cell == "" || cell[0] == ' '); isProse || !nameChars.ContainsAll(cell) {
				return ""
			}
		}
		// Two aligned words are more often a declaration than a header.
		if separator != alignment || CountSeparators(line, separator) >= 2 || charset.Of(line)&charset.Lower == 0 {
			return separator
		}
	}
	return ""
}

// CountSeparators returns the number of separators in row. In an aligned table, a run of blanks is one
// separator.
func CountSeparators(row, separator string) (count int) {
	for next := findNextCell(row, separator); next > 0; next = findNextCell(row, separator) {
		row, count = row[next:], count+1
	}
	return count
}

// FindCellStart returns the offset in row of the cell at index.
func FindCellStart(row, separator string, index int) (start int) {
	for range index {
		start += findNextCell(row[start:], separator)
	}
	return start
}

// findNextCell returns the offset of the second cell of row, or 0.
func findNextCell(row, separator string) int {
	quoteEnd := 0
	if strings.HasPrefix(row, `"`) {
		quoteEnd = strings.IndexByte(row[1:], '"') + 1
	}
	offset := strings.Index(row[quoteEnd:], separator)
	if offset < 0 {
		return 0
	}
	if offset += quoteEnd + len(separator); separator == alignment {
		offset += charset.Blank.PrefixLength(row[offset:])
	}
	return offset
}
