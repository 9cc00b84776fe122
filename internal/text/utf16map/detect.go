package utf16map

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/textmap"
)

// detectState returns the state of line, given that of the previous line.
func detectState(line string, previous State) State {
	const minLatinRun = 3 // characters; arguments that NULs separate seldom have as many
	if strings.IndexByte(line, 0) < 0 {
		if previous.Order != 0 && isEightBitText(line, false) {
			return State{}
		}
		return previous
	}
	detected, followsUTF16 := previous.Order != 0, false
	latinRun, littleEndianScore, offset := 0, 0, 0
	for field := range strings.SplitSeq(line, "\x00") {
		isFirst, isLast := offset == 0, offset+len(field) == len(line)
		offset += len(field) + 1
		if len(field) == 1 && (charset.Graphic | charset.Blank).Contains(field[0]) {
			latinRun++
			detected, followsUTF16 = detected || latinRun >= minLatinRun, true
			littleEndianScore += scoreLineEdge(isFirst, isLast)
			continue
		}
		if latinRun = 0; field == "" {
			continue
		}
		// In binary data, these bytes also occur by chance.
		if index, length, order := findBOM(field, followsUTF16); length > 0 && (index == 0 || isEightBitText(field[:index], false)) {
			return State{Order: order, hasBOM: true}
		}
		if followsUTF16 = !isEightBitText(field, !isFirst && !isLast); followsUTF16 {
			detected = detected || isSingleScript(field)
			littleEndianScore += scoreField(field, isFirst, isLast)
		}
	}
	switch {
	case !detected, previous.hasBOM:
		return previous
	case littleEndianScore > 0:
		return State{Order: LittleEndian}
	case littleEndianScore < 0, previous.Order == 0 && line[0] == 0:
		return State{Order: bigEndian}
	case previous.Order == 0:
		return State{Order: LittleEndian}
	}
	return previous
}

// scoreLineEdge returns the evidence for little-endian order of a Latin character with a NUL on one side only.
func scoreLineEdge(isFirst, isLast bool) int {
	const weight = 4
	return weight * (toInt(isFirst) - toInt(isLast))
}

// scoreField returns the evidence for little-endian order of a field of non-Latin characters.
// Between two NULs, its last byte is a Latin character in that order, and its first byte in the other.
func scoreField(field string, isFirst, isLast bool) int {
	switch {
	case (isFirst || isLast) && countBytes(field)%2 == 1: // half the weight, as the NUL may be a low byte
		return scoreLineEdge(isFirst, isLast) / 2
	case isFirst || isLast: // the adjacent NUL belongs to another character
		return -scoreLineEdge(isFirst, isLast) / 2
	case countBytes(field)%2 == 0: // one of the two NULs is a low byte
		return 0
	}
	return scoreLatinByte(field[len(field)-1]) - scoreLatinByte(field[0])
}

// scoreLatinByte rates c as the character next to a word in another script.
func scoreLatinByte(c byte) int {
	return toInt(c == ' ' || c == '"') - 2*toInt(c < ' ' || c >= utf8.RuneSelf)
}

// findBOM returns the index, length and order of a byte order mark in field. length is 0 if there is none.
func findBOM(field string, followsUTF16 bool) (index, length int, order byteOrder) {
	const replacedBOM = ReplacementChar + ReplacementChar
	if len(field) < 2 {
		return 0, 0, 0
	}
	if index = strings.Index(field, "\xff\xfe"); index >= 0 {
		return index, 2, LittleEndian
	}
	if index = strings.Index(field, "\xfe\xff"); index >= 0 {
		return index, 2, bigEndian
	}
	index = strings.Index(field, replacedBOM)
	if followsUTF16 || index < 0 || index > 0 && !isEightBitText(field[:index], false) {
		return 0, 0, 0
	}
	if countBytes(field[index:])%2 == 0 { // the next NUL starts a code unit
		return index, len(replacedBOM), bigEndian
	}
	return index, len(replacedBOM), LittleEndian
}

// isEightBitText reports whether field is ASCII, UTF-8 or Latin-1 and not part of UTF-16 text.
// If isEnclosed by UTF-16, a short field is taken for CJK characters, whose bytes may all be printable.
func isEightBitText(field string, isEnclosed bool) bool {
	const minPrintableRun = 8
	if length := countBytes(field); length == 1 || isEnclosed && length < minPrintableRun || isSingleScript(field) {
		return false
	}
	run, longestRun, isText := 0, 0, true
	for _, char := range field {
		if isPrintable := char != utf8.RuneError && (!unicode.IsControl(char) || char == '\t' || char == textmap.EscapeByte); isPrintable {
			run++
		} else {
			run, isText = 0, false
		}
		longestRun = max(longestRun, run)
	}
	return isText || longestRun >= minPrintableRun
}

// isSingleScript reports whether every second byte of field is the high byte of one alphabet, from Greek to Thai, or of kana.
func isSingleScript(field string) bool {
	const minLength, greek, thai, kana = 6, 0x03, 0x0e, 0x30
	if len(field) < minLength {
		return false
	}
	for first := range 2 {
		high, i := field[first], first
		for i < len(field) && field[i] == high {
			i += 2
		}
		if i >= len(field) && (high >= greek && high <= thai || high == kana && !charset.Hex.ContainsAll(field)) {
			return true
		}
	}
	return false
}

func toInt(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
