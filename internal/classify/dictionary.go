package classify

import "secrets-guard/internal/text/charset"

// IsDictionaryLike reports whether text, which has only letters and digits, is most probably one or more
// words and an optional number. It accepts few of the runs between the punctuation of a random value.
func IsDictionaryLike(text string) bool {
	const minLength, maxLength, maxDigits = 4, 64, 4
	const minCamelCaseLength, minCompoundLength = 8, 12
	const maxWordRatio, maxCompoundRatio = 10, -40 // tenths of a bit
	digitCount := charset.Digit.SuffixLength(text)
	letters := text[:len(text)-digitCount]
	if len(letters) < minLength || len(letters) > maxLength || digitCount > maxDigits || !charset.Letter.ContainsAll(letters) || charset.Hex.ContainsAll(letters) {
		return false
	}
	var score bigramScore
	score.add(letters)
	isOneWord := charset.Lower.ContainsAll(letters[1:]) || digitCount == 0 && charset.Upper.ContainsAll(letters)
	if isOneWord && len(letters) < minCompoundLength {
		return score.logLikelihoodRatio() <= maxWordRatio
	}
	return len(letters) >= minCamelCaseLength && score.logLikelihoodRatio() < maxCompoundRatio
}
