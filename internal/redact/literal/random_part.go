package literal

import (
	"strings"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/text/charset"
	"secrets-guard/rules"
)

// fixedStarts lists the prefixes that show how many leading characters a value shares with public or unrelated values.
var fixedStarts = [...]struct {
	prefix string
	length int
}{
	{"b3BlbnNzaC1rZXktdjE", 83},            // an OpenSSH key, to the end of its type
	{"MII", 16},                            // a key in DER: its length and version
	{"MIG", 48},                            // an elliptic-curve key in PKCS #8
	{"MC4CAQAw", 22},                       // an Ed25519 key
	{"MHcCAQEE", 10},                       // a P-256 key
	{"LS0tLS1CRUdJTi", 44},                 // a PEM marker in base64
	{"sk_live_51", 25}, {"sk_test_51", 25}, // Stripe's account ID, which the publishable key also has
	{"rk_live_51", 25}, {"rk_test_51", 25},
}

// fixedTexts lists what every private key of a type has inside it, and the number of characters from there that are fixed.
var fixedTexts = [...]struct {
	text   string
	length int
}{
	{"BgkqhkiG9w0B", 39},               // the identifier of RSA, and the structure after it
	{"AgMBAAEC", 12}, {"IDAQABAo", 11}, // RSA's public exponent
	{"oAoGCCqGSM49", 12}, {"AwEHoUQDQgAE", 12}, // the identifier of P-256
	{"c3NoLWVkMjU1MT", 14}, {"NzaC1lZDI1NTE5", 14}, {"zc2gtZWQyNTUxO", 14}, // ssh-ed25519
}

// findRandomParts returns the substrings of value that are at least [MinFragmentLength] long and are not
// public: not a provider's prefix, a JWT's header, a URL's scheme or host, the fixed start of a key, or words.
func findRandomParts(value string) (parts []string) {
	if len(value) < MinFragmentLength {
		return nil
	}
	if classify.IsUUID(value) {
		return []string{value}
	}
	text := []byte(value) // public bytes become spaces
	blank := func(start, end int) {
		for i := start; i < min(end, len(text)); i++ {
			text[i] = ' '
		}
	}
	blankStructure(value, blank)
	blankWords(string(text), blank)
	for part := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r <= ' ' || r > '~' }) {
		if len(part) >= MinFragmentLength && (mayBeRandom(part) || len(part) == len(value) && charset.Digit.ContainsAll(part)) {
			parts = append(parts, part)
		}
	}
	return parts
}

// blankStructure calls blank for the ranges of value that its format makes public.
func blankStructure(value string, blank func(start, end int)) {
	const wordChars = charset.Base64URL | charset.Plus | charset.Slash
	for start := range len(value) {
		rest := value[start:]
		if strings.HasPrefix(rest, "://") {
			authority := rest[3:]
			authority = authority[:(charset.Graphic &^ charset.Slash).PrefixLength(authority)]
			blank(start-charset.Word.SuffixLength(value[:start]), start+3)
			if host := strings.LastIndexByte(authority, '@') + 1; host > 0 || !strings.Contains(rest, "@") || !strings.Contains(authority, ":") {
				blank(start+3+max(0, host-1), start+3+host+(charset.Dotted|charset.Colon|charset.Comma).PrefixLength(authority[host:])+1)
			}
		}
		if strings.HasPrefix(rest, `":"`) || strings.HasPrefix(rest, `","`) { // between JSON strings
			blank(start, start+3)
		}
		if start == 0 || !wordChars.Contains(value[start-1]) || start >= 2 && value[start-2:start] == `\n` {
			blank(start, start+getPublicPrefixLength(rest, start > 0 && value[start-1] == '.'))
		}
	}
	for _, fixed := range fixedTexts {
		if start := strings.Index(value, fixed.text); start >= 0 {
			blank(start, start+fixed.length)
		}
	}
}

// getPublicPrefixLength returns the number of public bytes at the start of token.
func getPublicPrefixLength(token string, followsDot bool) (length int) {
	if len(token) < MinFragmentLength {
		return 0
	}
	if strings.HasPrefix(token, "eyJ") && !followsDot {
		if header := charset.Base64URL.PrefixLength(token); strings.HasPrefix(token[header:], ".") {
			return header + 1
		}
	}
	for _, fixed := range fixedStarts {
		if strings.HasPrefix(token, fixed.prefix) && charset.Token.PrefixLength(token[:min(len(token), 64)]) >= 60 {
			return fixed.length
		}
	}
	for i := range rules.TokenFormats {
		if prefix := rules.TokenFormats[i].Prefix; prefix[0] == token[0] && strings.HasPrefix(token, prefix) {
			length = max(length, len(prefix))
		}
	}
	return length
}

// blankWords calls blank for the phrases and long numbers of text, with the separator after each. A phrase
// is words, with only short abbreviations between them. Base64 has short words by chance, so a
// short phrase counts only as a prefix, as in acme_.
func blankWords(text string, blank func(start, end int)) {
	const minPhraseLength, maxAbbreviationLength, minIDLength = 8, 3, 9
	phraseStart := -1
	for start := 0; start < len(text); start++ {
		word := text[start : start+charset.Alnum.PrefixLength(text[start:])]
		end := start + len(word)
		switch {
		case classify.IsDictionaryLike(word):
			if phraseStart < 0 {
				phraseStart = start
			}
			isPrefix := phraseStart == 0 && charset.Lower.ContainsAll(word) && strings.HasPrefix(text[end:], "_")
			if isPrefix || end-phraseStart >= minPhraseLength {
				blank(phraseStart, end+1)
				phraseStart = max(phraseStart, end-minPhraseLength) // which keeps time linear
			}
		case charset.Digit.ContainsAll(word):
			if len(word) >= minIDLength && len(word) < len(text) {
				blank(start, end+1)
			}
		case len(word) > maxAbbreviationLength || !(charset.Lower | charset.Digit).ContainsAll(word):
			phraseStart = -1
		}
		start = end
	}
}

// mayBeRandom reports whether part, which has no phrase, is more than short words and numbers.
func mayBeRandom(part string) bool {
	set := charset.Of(part)
	if set&charset.Letter == 0 {
		return false
	}
	if classify.HasMixedCase(set) && set&(charset.Symbol|charset.OpeningBracket|charset.ClosingBracket) != 0 && classify.PunctuationScore(part) > 0 {
		return true
	}
	for rest := part; len(rest) >= MinFragmentLength; rest = rest[1+charset.Alnum.PrefixLength(rest[1:]):] {
		if charset.Alnum.PrefixLength(rest[1:]) >= MinFragmentLength-1 {
			return true
		}
	}
	return classify.IsRandom(part) || classify.CouldBeRandom(part) || classify.IsRandomPassword(part, set, classify.ContextLiteral)
}
