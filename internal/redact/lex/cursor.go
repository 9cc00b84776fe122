// Package lex provides the [Cursor] through which the redactor's matchers read text and report
// spans. The cursor checks bounds, limits how far a matcher reads, recognizes lines, quotes and
// escapes, and records the offset from which a stream must buffer.
package lex

import (
	"slices"
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/redact/prefilter"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/textmap"
	"secrets-guard/internal/text/utf16map"
)

// Matchers read only this far from a hit. That keeps time linear, and bounds what a stream retains.
const (
	MaxLookbehind      = 256
	MaxLookahead       = classify.MaxValueBytes // bytes of a value that decide whether it is secret
	MaxBlockBytes      = 64 << 10               // bytes of a multi-line construct
	MaxKeyTail         = 4 << 10                // bytes of a private key that are masked before its end marker
	StreamContextBytes = 2 * MaxKeyTail         // bytes that a stream retains as context, including colour codes
)

// A Window specifies the part of a text to scan, and whether more input may follow.
type Window struct {
	From, To         int // the range in which hits may start; the rest of the text is context
	PartialLineStart int // the start of a line that is still being written, or the length of the text
	Input            inputState
	Key              KeyState       // where a private key continues
	Utf16            utf16map.State // of the line in which the text starts
}

type inputState uint8

const (
	InputEnded     inputState = iota
	InputStreaming            // a matcher may wait for more lines
	InputIdle                 // more input may follow, but buffered lines must be written or masked now
)

// WholeText returns the window of a complete text.
func WholeText(text []byte) Window { return Window{To: len(text), PartialLineStart: len(text)} }

// A Cursor gives matchers bounded access to one text at a time, and collects their spans.
type Cursor struct {
	ScanText func(c *Cursor, text []byte, window Window) // runs all matchers
	Window
	Text  string
	Spans []Span

	// Results for a stream. Both offsets default to the length of the text.
	RescanOffset int      // where the next scan must start, because a matcher ran out of lines
	PendingKey   KeyState // the private key that ran out of lines, if any
	BufferOffset int      // the first byte that more input could make part of a secret

	HitStart, HitEnd int // the literal that the running matcher was called for
	HitLiteral       int // its index in [Matcher.Literals]

	KeyEnd           int // the last line of a private key so far
	LabelEnd         int // labels that start before this offset have been matched
	EscapedEnd       int // strings that end before this offset have been decoded and scanned
	ConcatenationEnd int // literals that end before this offset have been joined to the previous one
	LiteralProgress
	Hits      []prefilter.Hit
	Strengths strengthCache
	Stripped  textmap.MappedText
	Decoder   utf16map.Decoder

	unescaped textmap.MappedText
	inner     *Cursor // scans unescaped, and concatenated literals
	depth     int     // the number of strings that enclose the text
}

// ByteAt returns the byte at offset, or '\n' outside the text.
func (c *Cursor) ByteAt(offset int) byte {
	if uint(offset) < uint(len(c.Text)) {
		return c.Text[offset]
	}
	return '\n'
}

// Slice returns Text[start:end], with both offsets limited to the length of the text.
func (c *Cursor) Slice(start, end int) string {
	return c.Text[min(start, end, len(c.Text)):min(end, len(c.Text))]
}

// Lookahead returns up to [MaxLookahead] bytes from offset.
func (c *Cursor) Lookahead(offset int) string {
	return c.Text[min(offset, len(c.Text)):min(offset+MaxLookahead, len(c.Text))]
}

// Lookbehind returns up to [MaxLookbehind] bytes before offset.
func (c *Cursor) Lookbehind(offset int) string { return c.Text[max(0, offset-MaxLookbehind):offset] }

// RunAt returns the run of bytes in set at offset, within the lookahead.
func (c *Cursor) RunAt(offset int, set charset.Set) string {
	text := c.Lookahead(offset)
	return text[:set.PrefixLength(text)]
}

// Skip returns the end of the run of bytes in set at offset, within the lookahead.
func (c *Cursor) Skip(offset int, set charset.Set) int {
	return offset + set.PrefixLength(c.Lookahead(offset))
}

// SkipBack returns the start of the run of bytes in set that ends at offset, within the lookbehind.
func (c *Cursor) SkipBack(offset int, set charset.Set) int {
	return offset - set.SuffixLength(c.Lookbehind(offset))
}

func (c *Cursor) SkipBlanks(offset int) int { return c.Skip(offset, charset.Blank) }

// SkipPrefix returns the end of prefix if it occurs at offset, and otherwise offset.
func (c *Cursor) SkipPrefix(offset int, prefix string) int {
	if c.HasPrefix(offset, prefix) {
		return offset + len(prefix)
	}
	return offset
}

func (c *Cursor) HasByteIn(offset int, set charset.Set) bool { return set.Contains(c.ByteAt(offset)) }

func (c *Cursor) HasByteOf(offset int, chars string) bool {
	return strings.IndexByte(chars, c.ByteAt(offset)) >= 0
}

func (c *Cursor) HasPrefix(offset int, prefix string) bool {
	return uint(offset) <= uint(len(c.Text)) && strings.HasPrefix(c.Text[offset:], prefix)
}

func (c *Cursor) HasAnyPrefix(offset int, prefixes ...string) bool {
	char := c.ByteAt(offset)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return prefix[0] == char && c.HasPrefix(offset, prefix) })
}

// HasPrefixFold is [Cursor.HasPrefix], ignoring case.
func (c *Cursor) HasPrefixFold(offset int, prefix string) bool {
	return offset+len(prefix) <= len(c.Text) && strings.EqualFold(c.Text[offset:offset+len(prefix)], prefix)
}

// HasSuffix reports whether suffix ends at offset.
func (c *Cursor) HasSuffix(offset int, suffix string) bool {
	return c.HasPrefix(offset-len(suffix), suffix)
}

// StartsWord reports whether no letter or digit precedes offset, except as the end of an escape such as \n or %20.
func (c *Cursor) StartsWord(offset int) bool {
	if !c.HasByteIn(offset-1, charset.Alnum) || c.ByteAt(offset-2) == '\\' {
		return true
	}
	return c.ByteAt(offset-3) == '%' && c.HasByteIn(offset-2, charset.Digit) || c.HasSuffix(offset-2, `\u00`)
}
