package format

import (
	"strings"

	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
)

const (
	localPartChars = charset.Dotted | charset.Plus
	domainChars    = charset.Alnum | charset.Dash | charset.Dot
	// fileExtensions follow an @ in the names of images and of systemd units.
	fileExtensions wordset.Set = "png jpg jpeg gif webp svg service socket timer slice"
)

// MatchEmails matches the addresses whose @ is in the window. One byte is too short for a prefilter literal.
func MatchEmails(c *lex.Cursor) {
	for offset := c.From; offset < c.To; offset++ {
		distance := strings.IndexByte(c.Text[offset:c.To], '@')
		if distance < 0 {
			break
		}
		offset += distance
		matchEmail(c, offset)
	}
	if length := (localPartChars | charset.Symbol).SuffixLength(c.Lookbehind(len(c.Text))); c.Input == lex.InputIdle && length > 0 {
		c.MarkIncomplete(len(c.Text) - length)
	}
}

func matchEmail(c *lex.Cursor, atSign int) {
	start := atSign - localPartChars.SuffixLength(c.Lookbehind(atSign))
	if c.ByteAt(start-1) == '\\' { // skip the rest of an escape
		start += max(1, lex.EscapeLength(c.ByteAt(start)))
	}
	start += (localPartChars &^ charset.Word).PrefixLength(c.Slice(start, atSign)) // a diff marker or a bullet
	domain := strings.TrimRight(c.Text[atSign+1:c.Skip(atSign+1, domainChars)], ".-")
	if _, topLevel, found := strings.CutLast(domain, "."); start >= atSign || !found || !isTopLevelDomain(topLevel) {
		return
	}
	prefix := c.Text[start-(charset.Graphic&^charset.Quote&^charset.Comma).SuffixLength(c.Lookbehind(start)) : start]
	if _, address, isInURL := strings.Cut(prefix, "://"); c.Text[start:atSign] != "git" && (!isInURL || strings.Contains(address, "/")) {
		c.AddSpan(start, atSign+1+len(domain), "email-address")
	}
}

func isTopLevelDomain(name string) bool {
	return len(name) >= 2 && charset.Letter.ContainsAll(name) && !fileExtensions.Contains(name)
}
