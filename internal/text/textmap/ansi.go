package textmap

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// EscapeByte starts a terminal control sequence.
const EscapeByte = '\x1b'

// ControlSequenceLength returns the length of the terminal control sequence that text starts with, or 0.
func ControlSequenceLength(text string) int {
	if strings.HasPrefix(text, "\x1b(B") {
		return 3
	}
	if !strings.HasPrefix(text, "\x1b[") {
		return 0
	}
	for i := 2; i < min(len(text), 64); i++ {
		if c := text[i]; c < '0' || c > '?' {
			if charset.Letter.Contains(c) {
				return i + 1
			}
			break
		}
	}
	return 0
}

// ControlSequences returns the control sequences in text, joined.
func ControlSequences(text string) (sequences []byte) {
	for offset := strings.IndexByte(text, EscapeByte); offset >= 0; offset = strings.IndexByte(text, EscapeByte) {
		n := ControlSequenceLength(text[offset:])
		sequences = append(sequences, text[offset:offset+n]...)
		text = text[offset+max(n, 1):]
	}
	return sequences
}

// Strip sets m.Text to text without its control sequences.
func (m *MappedText) Strip(text string) {
	m.Text, m.mappings = m.Text[:0], append(m.mappings[:0], mapping{})
	for offset := 0; offset < len(text); {
		plain, _, _ := strings.Cut(text[offset:], string(EscapeByte))
		m.Text, offset = append(m.Text, plain...), offset+len(plain)
		if n := ControlSequenceLength(text[offset:]); n > 0 {
			offset += n
			m.mappings = append(m.mappings, mapping{len(m.Text), offset})
		} else if offset < len(text) {
			m.Text, offset = append(m.Text, EscapeByte), offset+1
		}
	}
}
