package utf16map

import "strings"

// A MaskEncoding describes how a mask is written in UTF-16. The zero value is UTF-8.
type MaskEncoding uint8

const (
	interleavedNULs MaskEncoding = 1 << iota
	leadingNUL                   // the span includes the high byte of its first, big-endian character
	TrailingNUL                  // the span includes the high byte of its last, little-endian character
)

// Join returns the encoding of a span that starts as e does and ends as last does.
func (e MaskEncoding) Join(last MaskEncoding) MaskEncoding { return e&^TrailingNUL | last&^leadingNUL }

// ToInputRange returns the input range and the encoding of d.Text[from:to]. The NULs at its edges
// are excluded, so that the mask of Latin text does not depend on the byte order.
func (d *Decoder) ToInputRange(from, to int) (start, end int, encoding MaskEncoding) {
	start, _, firstOrder := d.locateChar(from)
	_, end, lastOrder := d.locateChar(to - 1)
	if strings.IndexByte(d.Input[start:end], 0) >= 0 || firstOrder != 0 || lastOrder != 0 {
		encoding = interleavedNULs
	}
	if firstOrder == bigEndian && d.Input[start] == 0 {
		start++
	} else if firstOrder == bigEndian {
		encoding |= leadingNUL
	}
	if lastOrder == LittleEndian && d.Input[end-1] == 0 {
		end--
	} else if lastOrder == LittleEndian {
		encoding |= TrailingNUL
	}
	return start, end, encoding
}

// DecodeSpan converts the text of a UTF-16 span to UTF-8, for its length and its control sequences.
// If both its edges are Latin, it is read as little-endian, which changes neither.
func DecodeSpan(secret string, encoding MaskEncoding) []byte {
	order := LittleEndian
	switch {
	case encoding&leadingNUL != 0:
		order = bigEndian
	case encoding&TrailingNUL == 0:
		secret += "\x00"
	}
	d := Decoder{Input: secret}
	if order == LittleEndian {
		d.Input = "\x00" + secret // as after a line break, since the first low byte may be a NUL
	}
	d.decodeUnits(0, len(d.Input), order)
	return d.Text
}

// AppendMask appends the ASCII text mask to out in an encoding.
func AppendMask(out, mask []byte, encoding MaskEncoding) []byte {
	for i, c := range mask {
		if i > 0 || encoding&leadingNUL != 0 {
			out = append(out, 0)
		}
		out = append(out, c)
	}
	if encoding&TrailingNUL != 0 {
		out = append(out, 0)
	}
	return out
}
