package jsontree

import (
	"encoding/json/jsontext"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Quote returns text as a JSON string with the fewest escapes. Invalid UTF-8 becomes U+FFFD.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(NewBuffer(len(text)+len(text)/8+2), text) // the only error is invalid UTF-8
	return unsafeString(quoted)
}

// escape is [Quote] without the enclosing quotes.
func escape(text string) string {
	quoted := Quote(text)
	return quoted[1 : len(quoted)-1]
}

// unescape decodes the body of a valid JSON string. Unlike jsontext.AppendUnquote it keeps
// invalid UTF-8, so that an [offsetMapper] needs to consider only the escapes.
func unescape(body string) (decoded string, checkpoints []checkpoint) {
	index := strings.IndexByte(body, '\\')
	if index < 0 {
		return body, nil
	}
	text, rawLength, nextCheckpoint := NewBuffer(len(body)), len(body), checkpointInterval
	for ; index >= 0; index = strings.IndexByte(body, '\\') {
		char, length := decodeEscape(body[index:])
		text, body = utf8.AppendRune(append(text, body[:index]...), char), body[index+length:]
		if len(text) >= nextCheckpoint {
			checkpoints, nextCheckpoint = append(checkpoints, checkpoint{rawLength - len(body), len(text)}), len(text)+checkpointInterval
		}
	}
	return unsafeString(append(text, body...)), checkpoints
}

// decodeEscape returns the character and the length of the escape that text starts with.
// A surrogate pair is one escape, and an unpaired surrogate is U+FFFD.
func decodeEscape(text string) (char rune, length int) {
	const unitLength = len(`\u0000`)
	switch c := text[1]; c {
	case 'n':
		return '\n', 2
	case 'b', 'f', 'r', 't':
		return rune("\b\f\r\t"[strings.IndexByte("bfrt", c)]), 2
	case 'u':
		char = parseCodeUnit(text)
	default:
		return rune(c), 2
	}
	if !utf16.IsSurrogate(char) {
		return char, unitLength
	}
	if rest := text[unitLength:]; strings.HasPrefix(rest, `\u`) {
		if char = utf16.DecodeRune(char, parseCodeUnit(rest)); char != utf8.RuneError {
			return char, 2 * unitLength
		}
	}
	return utf8.RuneError, unitLength
}

func parseCodeUnit(text string) rune {
	unit, _ := strconv.ParseUint(text[len(`\u`):len(`\u0000`)], 16, 16) // validated
	return rune(unit)                                                   //nolint:gosec // 16 bits
}

// An offsetMapper converts between offsets in the body of a JSON string and in its
// decoded text. It only moves forward, so the offsets must not decrease.
type offsetMapper struct {
	body         string
	raw, decoded int
	checkpoints  []checkpoint // those not yet passed
}

// A checkpoint is a pair of corresponding offsets, outside any escape, from which an [offsetMapper] can continue.
type checkpoint struct{ raw, decoded int }

// checkpointInterval is the least distance in bytes between the checkpoints of a string.
const checkpointInterval = 16 << 10

// A roundingMode is the direction in which an offset inside an escape is rounded.
type roundingMode int

const (
	roundDown roundingMode = iota
	roundUp
)

func (m *offsetMapper) toRaw(decoded int, rounding roundingMode) int {
	m.advance(len(m.body), decoded, rounding)
	return m.raw
}

func (m *offsetMapper) toDecoded(raw int, rounding roundingMode) int {
	m.advance(raw, len(m.body), rounding)
	return m.decoded
}

// advance moves until it reaches rawLimit or decodedLimit.
func (m *offsetMapper) advance(rawLimit, decodedLimit int, rounding roundingMode) {
	for m.raw < rawLimit && m.decoded < decodedLimit {
		distance := min(rawLimit-m.raw, decodedLimit-m.decoded)
		if distance > checkpointInterval && m.skipToCheckpoint(rawLimit, decodedLimit) {
			continue
		}
		index := strings.IndexByte(m.body[m.raw:m.raw+distance], '\\')
		if index < 0 {
			m.raw, m.decoded = m.raw+distance, m.decoded+distance
			return
		}
		m.raw, m.decoded = m.raw+index, m.decoded+index
		char, length := decodeEscape(m.body[m.raw:])
		raw, decoded := m.raw+length, m.decoded+utf8.RuneLen(char)
		if rounding == roundDown && (raw > rawLimit || decoded > decodedLimit) {
			return
		}
		m.raw, m.decoded = raw, decoded
	}
}

// skipToCheckpoint moves past the next checkpoint if that is within both limits, and reports whether it did.
func (m *offsetMapper) skipToCheckpoint(rawLimit, decodedLimit int) bool {
	if len(m.checkpoints) == 0 || m.checkpoints[0].raw > rawLimit || m.checkpoints[0].decoded > decodedLimit {
		return false
	}
	m.raw, m.decoded, m.checkpoints = max(m.raw, m.checkpoints[0].raw), max(m.decoded, m.checkpoints[0].decoded), m.checkpoints[1:]
	return true
}

func (d *Document) newOffsetMapper(scalar *Scalar) offsetMapper {
	return offsetMapper{body: d.text[scalar.start:scalar.end], checkpoints: d.checkpoints[scalar.start]}
}

// unsafeString returns data as a string without copying. data must not change afterwards.
func unsafeString(data []byte) string {
	return unsafe.String(unsafe.SliceData(data), len(data)) //nolint:gosec // the caller gives up data
}
