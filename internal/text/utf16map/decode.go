// Package utf16map converts the UTF-16 parts of a text to UTF-8, and maps offsets between the two.
//
// UTF-16 can start and end anywhere in a program's output, with or without a byte order
// mark, so it is detected per line from the NUL bytes of its Latin characters. The bytes
// between two NULs are a field: one byte for a Latin character, more for other scripts or
// for adjacent 8-bit text. A host that decodes output as UTF-8 delivers each invalid byte
// as U+FFFD, which therefore counts as one byte here.
package utf16map

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/zerocopy"
)

// ReplacementChar is U+FFFD in UTF-8.
const ReplacementChar = "\uFFFD"

// A byteOrder is the encoding of a range of text. The zero value is 8-bit text.
type byteOrder uint8

const (
	LittleEndian byteOrder = iota + 1
	bigEndian
)

// A State is what a line inherits from the line before it.
type State struct {
	Order  byteOrder
	hasBOM bool // a byte order mark set order, so it is not estimated again
}

// A segment maps consecutive bytes of the decoded text to the input. It is 8-bit
// text, a run of ASCII code units, or a single other character.
type segment struct {
	decoded, start, end int // the offset in the decoded text, and the range in the input
	order               byteOrder
	isSingle            bool
}

type stateChange struct {
	offset int // of the first line that has the state
	state  State
}

// A Decoder copies a text with its UTF-16 converted to UTF-8, and maps offsets between the two.
type Decoder struct {
	Input    string
	Text     []byte
	segments []segment
	states   []stateChange
}

// Decode returns text with its UTF-16 parts converted to UTF-8, as the matchers read it.
// A NUL remains only in binary data, or where 8-bit text follows UTF-16 on one line.
func Decode(text []byte) []byte {
	var d Decoder
	if !d.Decode(zerocopy.String(text), State{}) {
		return text
	}
	return d.Text
}

// Decode converts input and reports whether it contains UTF-16. If state has a byte
// order, input starts inside a line that has that state.
func (d *Decoder) Decode(input string, state State) (found bool) {
	d.Input, d.Text, d.segments, d.states = input, d.Text[:0], d.segments[:0], d.states[:0]
	if strings.IndexByte(input, 0) < 0 {
		return false
	}
	copied := 0
	var end int
	for start := 0; start < len(input); start = end + 1 {
		if end = start + strings.IndexAny(input[start:], "\r\n"); end < start {
			end = len(input)
		}
		if start > 0 || state.Order == 0 {
			state = detectState(input[start:end], state)
		}
		if state != d.GetState(start) {
			d.states = append(d.states, stateChange{start, state})
		}
		if state.Order != 0 || input[start:end] == "\x00" {
			d.copyBytes(copied, start)
			d.decodeLine(start, end, state.Order)
			copied, found = end, true
		}
	}
	if found {
		d.copyBytes(copied, len(input))
	}
	return found
}

// GetState returns the state of the line that contains an input offset.
func (d *Decoder) GetState(offset int) State {
	for _, v := range slices.Backward(d.states) {
		if v.offset <= offset {
			return v.state
		}
	}
	return State{}
}

// decodeLine converts input[start:end], and copies the 8-bit text in it.
func (d *Decoder) decodeLine(start, end int, order byteOrder) {
	pending, followsUTF16 := start, false // input[pending:] is not converted yet
	for offset := start; offset <= end; {
		field, _, beforeNUL := strings.Cut(d.Input[offset:end], "\x00")
		from, to := offset, offset+len(field)
		offset = to + 1
		if index, length, _ := findBOM(field, followsUTF16); length > 0 {
			d.decodeUnits(pending, from, order)
			d.copyBytes(from, from+index)
			pending, followsUTF16 = from+index+length, true
			continue
		}
		// With an even length, a field at the edge of a line may be whole code units.
		startsBigEndianLine := from == start && order == bigEndian && field != "" && !charset.Alnum.Contains(field[0])
		isWholeUnits := len(field)%2 == 0 && (followsUTF16 || startsBigEndianLine)
		isEnclosed := isWholeUnits || beforeNUL && (followsUTF16 || from == start+1)
		if field == "" || !isEightBitText(field, isEnclosed) {
			followsUTF16 = followsUTF16 || field != ""
			continue
		}
		if followsUTF16 && order == bigEndian {
			from++ // the low byte of a Latin character
		}
		d.decodeUnits(pending, from, order)
		if from > start+1 { // a separator, so that two words do not join
			d.appendChar(0, from, from, 0)
		}
		d.copyBytes(from, to)
		pending, followsUTF16 = to, false
	}
	d.decodeUnits(pending, end, order)
}

// isMisaligned reports whether two Latin characters start at the second byte of text.
func isMisaligned(text string, order byteOrder) bool {
	_, size := readByte(text)
	if text = text[size:]; len(text) < 4 {
		return false
	}
	high := toInt(order == LittleEndian)
	return text[high] == 0 && text[high+2] == 0 && text[1-high] != 0 && text[3-high] != 0
}

// decodeUnits converts input[from:to]. A NUL at either end may be the other half of a line break.
func (d *Decoder) decodeUnits(from, to int, order byteOrder) {
	if from < to && d.Input[from] == 0 && order != bigEndian {
		from++
	}
	for from < to {
		if isMisaligned(d.Input[from:to], order) { // a host has dropped a byte, or a code unit contained a line break's byte
			_, size := readByte(d.Input[from:to])
			d.copyByteUnlessNUL(from, from+size)
			from += size
		}
		char, size := readCodeUnit(d.Input[from:to], order)
		if size == 0 {
			d.copyByteUnlessNUL(from, to)
			return
		}
		if utf16.IsSurrogate(char) {
			low, lowSize := readCodeUnit(d.Input[from+size:to], order)
			if char = utf16.DecodeRune(char, low); char != utf8.RuneError {
				size += lowSize
			}
		}
		d.appendChar(char, from, from+size, order)
		from += size
	}
}

// readByte returns the first byte of text and its size. The value is -1 for U+FFFD.
func readByte(text string) (value rune, size int) {
	if text[0] == ReplacementChar[0] && strings.HasPrefix(text, ReplacementChar) {
		return -1, len(ReplacementChar)
	}
	return rune(text[0]), 1
}

// countBytes returns the length of text before a host replaced its invalid bytes.
func countBytes(text string) int {
	if len(text) < len(ReplacementChar) {
		return len(text)
	}
	return len(text) - (len(ReplacementChar)-1)*strings.Count(text, ReplacementChar)
}

// readCodeUnit returns the first code unit of text and its size, which is 0 if the unit is incomplete.
func readCodeUnit(text string, order byteOrder) (unit rune, size int) {
	if text == "" {
		return 0, 0
	}
	low, lowSize := readByte(text)
	if lowSize == len(text) {
		return 0, 0
	}
	high, highSize := readByte(text[lowSize:])
	if order == bigEndian {
		low, high = high, low
	}
	if low < 0 || high < 0 {
		return utf8.RuneError, lowSize + highSize
	}
	return high<<8 | low, lowSize + highSize
}

func (d *Decoder) copyBytes(from, to int) {
	if from < to {
		d.appendSegment(segment{start: from, end: to})
		d.Text = append(d.Text, d.Input[from:to]...)
	}
}

func (d *Decoder) copyByteUnlessNUL(from, to int) {
	if d.Input[from] != 0 {
		d.copyBytes(from, to)
	}
}

func (d *Decoder) appendChar(char rune, from, to int, order byteOrder) {
	d.appendSegment(segment{start: from, end: to, order: order, isSingle: char >= utf8.RuneSelf || to-from != 2})
	d.Text = utf8.AppendRune(d.Text, char)
}

func (d *Decoder) appendSegment(next segment) {
	if n := len(d.segments); n > 0 {
		if last := &d.segments[n-1]; last.end == next.start && last.order == next.order && !last.isSingle && !next.isSingle {
			last.end = next.end
			return
		}
	}
	next.decoded = len(d.Text)
	d.segments = append(d.segments, next)
}

func (s *segment) getStride() int { return 1 + toInt(s.order != 0) }

// locateChar returns the input range and the encoding of the character at a decoded offset.
func (d *Decoder) locateChar(decoded int) (start, end int, order byteOrder) {
	if decoded >= len(d.Text) {
		return len(d.Input), len(d.Input), 0
	}
	s := &d.segments[sort.Search(len(d.segments), func(i int) bool { return d.segments[i].decoded > decoded })-1]
	if s.isSingle {
		return s.start, s.end, s.order
	}
	start = s.start + (decoded-s.decoded)*s.getStride()
	return start, start + s.getStride(), s.order
}

// ToInputOffset returns the input offset of the character at a decoded offset.
func (d *Decoder) ToInputOffset(decoded int) int {
	start, _, _ := d.locateChar(decoded)
	return start
}

// ToDecodedOffset returns the decoded offset of the first character that ends after an input offset.
func (d *Decoder) ToDecodedOffset(offset int) int {
	i := sort.Search(len(d.segments), func(i int) bool { return d.segments[i].end > offset })
	if i == len(d.segments) {
		return len(d.Text)
	}
	s := &d.segments[i]
	if s.isSingle {
		return s.decoded
	}
	return s.decoded + max(0, offset-s.start)/s.getStride()
}
