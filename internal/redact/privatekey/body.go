package privatekey

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
)

// MatchBody matches the base64 at start, and the lines that it is wrapped onto.
func MatchBody(c *lex.Cursor, start int) {
	end := start + charset.Base64.PrefixLength(c.Text[start:])
	for (c.HasPrefix(end, `\n`) || c.HasPrefix(end, `\/`)) && charset.Base64.Contains(c.ByteAt(end+2)) {
		end += 2 + charset.Base64.PrefixLength(c.Text[end+2:])
	}
	c.AddProvisionalSpan(start, end, RuleID)
	// A literal that is too short for a whole key continues in a list, or in statements that append to it.
	isLiteral := end-start < minKeyLength(c.Text[start:end]) && c.HasQuote(c.SkipPrefix(end, `\n`))
	isWrapped := end-start <= maxLineLength && charset.Newline.Contains(c.ByteAt(end))
	if (isWrapped || isLiteral) && c.ByteAt(end-1) != '=' && start >= c.KeyEnd {
		MatchBodyLines(c, end, c.ByteAt(start-1) == '+', true)
	}
}

// minKeyLength returns a lower bound on the length in base64 of the key that starts with body.
func minKeyLength(body string) int {
	if strings.HasPrefix(body, "MC4") { // Ed25519
		return 64
	}
	return 160
}

// MatchBodyLines matches the lines after offset, behind any line prefix, until one is not base64. inBody
// is false if headers may come first. If the text ends inside the body, it sets c.PendingKey.
func MatchBodyLines(c *lex.Cursor, offset int, inDiff, inBody bool) {
	if inBody {
		c.HitStart = offset
	}
	start, previousRescanOffset := c.HitStart, c.RescanOffset
	c.RescanOffset = len(c.Text)
	addBodySpans(c, offset, inDiff, inBody)
	if c.RescanOffset < len(c.Text) && (inBody || c.HitStart > start) {
		c.PendingKey = lex.KeyState{Offset: c.HitStart, InDiff: inDiff}
	}
	c.RescanFrom(previousRescanOffset)
	c.KeyEnd = c.HitStart
}

// addBodySpans moves c.HitStart to the end of each line that it matches, so that [lex.MaxBlockBytes] does not limit a body.
func addBodySpans(c *lex.Cursor, offset int, inDiff, inBody bool) {
	const maxHeaders = 5
	for headerCount := 0; headerCount <= maxHeaders; {
		line, ok := c.LineAfter(offset)
		if !ok {
			return
		}
		offset = line.End
		text, _, hasMarker := strings.Cut(c.Text[line.Start:line.End], "---")
		start, end := findBase64Run(text, line.Content-line.Start)
		if inDiff && strings.HasPrefix(text[start:end], "+") && !strings.HasSuffix(text[:start], "\t") {
			start++
		}
		run := text[start:end]
		start, end = line.Start+start, line.Start+end
		switch {
		case mask.ContainsMask(text):
			return
		case isBodyLine(run, start <= line.Content+1), inBody && isLastBodyLine(c, run, start, line, hasMarker):
			c.AddLineSpan(start, end, RuleID, inBody)
			addFurtherLiterals(c, end, line.Start+len(text))
			inBody, c.HitStart = true, line.End
		case inBody:
			return
		default:
			headerCount++
		}
		if hasMarker {
			return
		}
	}
}

// addFurtherLiterals matches the other string literals of a line of a body, in Text[offset:end].
func addFurtherLiterals(c *lex.Cursor, offset, end int) {
	for ; offset < end; offset++ {
		if !c.HasByteIn(offset, charset.Quote) {
			continue
		}
		run := c.Text[offset+1 : offset+1+charset.Base64.PrefixLength(c.Text[offset+1:end])]
		if len(run) >= 4 && run[len(run)-1] == '=' || len(run) >= 16 && classify.IsRandomToken(run) {
			c.AddLineSpan(offset+1, offset+1+len(run), RuleID, true)
		}
		offset += len(run)
	}
}

// findBase64Run returns the first long random run of base64 in line, or else the last run.
// A run within the first prefixLength bytes, such as a hash in a file name, does not count as random.
func findBase64Run(line string, prefixLength int) (start, end int) {
	for i := 0; i < len(line); i++ {
		if line[i] == '\\' && i+1 < len(line) {
			i += max(1, lex.EscapeLength(line[i+1]))
			continue
		}
		n := charset.Base64.PrefixLength(line[i:])
		if n > 1 || n == 1 && line[i] != '+' {
			if start, end = i, i+n; n >= 40 && end > prefixLength && classify.IsRandomToken(line[start:end]) {
				break
			}
		}
		i += max(n-1, 0)
	}
	return start, end
}

func isBodyLine(run string, startsLine bool) bool {
	if startsLine {
		return len(run) >= minFullLineLength || len(run) >= 16 && classify.IsRandomToken(run)
	}
	return len(run) >= 40 && classify.IsRandomToken(run)
}

// isLastBodyLine reports whether the short run at start ends a body. If it could be a word, the next line decides.
func isLastBodyLine(c *lex.Cursor, run string, start int, line lex.Line, precedesMarker bool) bool {
	end := start + len(run)
	switch {
	case charset.Digit.ContainsAll(run), start < line.Content-1, c.ByteAt(end) == ':', mask.ContainsMask(c.Text[line.Start:line.End]):
		return false
	case precedesMarker:
		return start >= line.Content && c.ByteAt(end) != ' ' && len(run)%4 == 0
	case strings.Contains(c.Text[start:line.End], " ") && !charset.Quote.Contains(c.ByteAt(start-1)):
		return false
	case run[0] == '=', run[len(run)-1] == '=', classify.IsRandomToken(run):
		return true
	}
	next, ok := c.LineAfter(line.End)
	if isUndecided := !ok || next.Start >= c.PartialLineStart; isUndecided && c.Input == lex.InputIdle {
		return len(run)%4 == 0
	} else if isUndecided {
		c.BufferFrom(start)
	}
	return ok && strings.Contains(c.Text[next.Start:next.End], "--END ")
}
