// Package charset classifies characters, and provides sets of ASCII bytes as bit masks.
package charset

// A Set is a set of ASCII bytes. Sets combine with |.
type Set uint32

// The smallest sets. No byte is in two of them.
const (
	Digit Set = 1 << iota
	hexLower
	nonHexLower
	hexUpper
	nonHexUpper
	Dash
	Underscore
	Dot
	Plus
	Slash
	Equals
	Colon
	Tilde
	Percent
	Blank   // space and tab
	Newline // CR and LF
	Quote
	Backslash
	OpeningBracket // ( [ { <
	ClosingBracket // ) ] } >
	Comma          // , ;
	Symbol         // the other punctuation
)

// The alphabets that names and tokens are written in.
const (
	Lower          = hexLower | nonHexLower
	Upper          = hexUpper | nonHexUpper
	Letter         = Lower | Upper
	Hex            = Digit | hexLower | hexUpper
	Alnum          = Letter | Digit
	Word           = Alnum | Underscore
	UnpaddedBase64 = Alnum | Plus | Slash // base64 before its padding
	Base64         = UnpaddedBase64 | Equals
	Base64URL      = Word | Dash
	Dotted         = Base64URL | Dot
	Token          = Dotted | Base64 | Tilde | Percent
	Graphic        = Token | Colon | Quote | Backslash | OpeningBracket | ClosingBracket | Comma | Symbol
)

var setOfByte = [256]Set{
	'0': Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit, Digit,
	'a': hexLower, hexLower, hexLower, hexLower, hexLower, hexLower,
	'g': nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower,
	'q': nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower, nonHexLower,
	'A': hexUpper, hexUpper, hexUpper, hexUpper, hexUpper, hexUpper,
	'G': nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper,
	'Q': nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper, nonHexUpper,
	'-': Dash, '_': Underscore, '.': Dot, '+': Plus, '/': Slash, '=': Equals, ':': Colon, '~': Tilde, '%': Percent,
	' ': Blank, '\t': Blank, '\r': Newline, '\n': Newline, '"': Quote, '\'': Quote, '`': Quote, '\\': Backslash,
	'(': OpeningBracket, '[': OpeningBracket, '{': OpeningBracket, '<': OpeningBracket, ')': ClosingBracket, ']': ClosingBracket, '}': ClosingBracket, '>': ClosingBracket,
	',': Comma, ';': Comma,
	'!': Symbol, '#': Symbol, '$': Symbol, '&': Symbol, '*': Symbol, '?': Symbol, '@': Symbol, '^': Symbol, '|': Symbol,
}

// Contains reports whether c is in the set.
func (set Set) Contains(c byte) bool { return set&setOfByte[c] != 0 }

// PrefixLength returns the number of leading bytes of text that are in the set.
func (set Set) PrefixLength(text string) int {
	for i := range len(text) {
		if !set.Contains(text[i]) {
			return i
		}
	}
	return len(text)
}

// SuffixLength returns the number of trailing bytes of text that are in the set.
func (set Set) SuffixLength(text string) int {
	i := len(text)
	for i > 0 && set.Contains(text[i-1]) {
		i--
	}
	return len(text) - i
}

// ContainsAll reports whether every byte of text is in the set.
func (set Set) ContainsAll(text string) bool { return set.PrefixLength(text) == len(text) }

// OfByte returns the smallest set that has c, which is empty outside ASCII.
func OfByte(c byte) Set { return setOfByte[c] }

// Of returns the smallest set that has every printable ASCII byte of text.
func Of(text string) (set Set) {
	for i := range len(text) {
		set |= setOfByte[text[i]]
	}
	return set
}
