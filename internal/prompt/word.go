package prompt

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

const maxQuotationLength = 128

// A word is a run of text between spaces, without the punctuation around it.
type word struct {
	text       string
	key        string // text, normalized like the word lists in rules
	quoted     bool
	terminator byte // the punctuation mark or line break that follows, or 0
}

func (w word) in(set wordset.Set) bool { return set.Contains(w.key) }

// endsClause reports whether punctuation or the end of a line follows.
func (w word) endsClause() bool { return w.terminator != 0 }

func (w word) isFunctionWord() bool {
	return slices.ContainsFunc([]wordset.Set{
		rules.FunctionWords, rules.Determiners, rules.Prepositions, rules.Copulas, rules.Directions, rules.Pronouns, rules.Fillers, rules.Conditions,
	}, w.in)
}

// isState reports whether w describes a password: "expired", "wrong".
func (w word) isState() bool {
	key := strings.TrimRight(w.key, "!")
	return rules.States.Contains(key) || rules.StateEndings.Match(key) && strings.Count(key, "-") < 2
}

// splitFields yields the start and end offsets of each run of text between spaces.
func splitFields(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := 0
		for offset, char := range text {
			if !unicode.IsSpace(char) {
				continue
			}
			if start < offset && !yield(start, offset) {
				return
			}
			start = offset + utf8.RuneLen(char)
		}
		if start < len(text) {
			yield(start, len(text))
		}
	}
}

// splitWords yields the words of text. A quotation of up to maxQuotationLength bytes is one word.
func splitWords(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		consumed := 0
		for start, end := range splitFields(text) {
			if start < consumed {
				continue
			}
			content, length := cutQuotation(text[start:min(len(text), start+maxQuotationLength)])
			w := word{text: content, quoted: length > 0}
			if !w.quoted {
				w.text = trimPunctuation(text[start:end])
				length = strings.Index(text[start:end], w.text) + len(w.text)
			}
			w.key, w.terminator, consumed = normalize(w.text), getTerminator(text[start+length:]), start+length
			if !yield(w) {
				return
			}
		}
	}
}

// trimPunctuation removes sentence punctuation from field. It keeps an exclamation mark, which ends many passwords.
func trimPunctuation(field string) string {
	text := strings.TrimRight(strings.TrimLeft(field, `(¿¡"`), `.,:;?…"”`)
	if !strings.Contains(text, "(") {
		text = strings.TrimRight(text, ").,")
	}
	if text == "" {
		return field
	}
	return text
}

func getTerminator(rest string) byte {
	if rest != "" && strings.IndexByte(`.,:;?!)"`, rest[0]) >= 0 {
		return rest[0]
	}
	if n := charset.Blank.PrefixLength(rest); n == len(rest) || charset.Newline.Contains(rest[n]) {
		return '\n'
	}
	return 0
}

// cutQuotation returns the content of the quotation that text starts with, and its length including the quotes.
func cutQuotation(text string) (content string, length int) {
	for _, pair := range [...][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"«", "»"}, {"**", "**"}} {
		if rest, ok := strings.CutPrefix(text, pair[0]); ok {
			if content, _, ok = strings.Cut(rest, pair[1]); ok && content != "" && !strings.ContainsAny(content, "\r\n") {
				return content, len(pair[0]) + len(content) + len(pair[1])
			}
		}
	}
	return "", 0
}

// normalize returns text in lower case and without accents.
func normalize(text string) string {
	if charset.Graphic.ContainsAll(text) {
		return strings.ToLower(text)
	}
	accented, unaccented := []rune("áàâãéêíóôõúüñç’"), "aaaaeeiooouunc'"
	return strings.Map(func(char rune) rune {
		char = unicode.ToLower(char)
		if i := slices.Index(accented, char); i >= 0 {
			return rune(unaccented[i])
		}
		if unicode.Is(unicode.Mn, char) {
			return -1
		}
		return char
	}, text)
}

func lastN[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }

func containsAny(words []word, set wordset.Set) bool {
	return slices.ContainsFunc(words, func(w word) bool { return w.in(set) })
}
