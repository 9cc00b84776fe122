package classify

import (
	"math/bits"
	"strings"

	"secrets-guard/internal/text/charset"
)

// letterCost is the information in bits of a letter, given the previous letter, in the words of programs and
// comments. Each letter has a row of 32 bytes, so the low five bits of two letters index the table.
const letterCost = "" +
	" abcdefghijklmnopqrstuvwxyz     " +
	"a95349759596353959343668869     " +
	"b37673999469298479546389859     " +
	"c39583873593478287563589979     " +
	"d49742679279577489547479869     " +
	"e47435568799553857334767589     " +
	"f49653389299477369455499969     " +
	"g59582854399574369447489988     " +
	"h29862999399768389474599979     " +
	"i56455549998442469543959796     " +
	"j38662688588888368836288888     " +
	"k48761659399664667736687979     " +
	"l48852789398398379855579939     " +
	"m25762999397759439847499999     " +
	"n48443639496686489833668979     " +
	"o66457569696442549344455899     " +
	"p39673876497499349254599969     " +
	"q99999997799997979657199999     " +
	"r38662769396655379544567969     " +
	"s59582774396677449842496959     " +
	"t39672784299689469345597859     " +
	"u55464559499442749333999798     " +
	"v39771889399989589979989999     " +
	"w27963783399684379357997999     " +
	"x47463577399979829872968669     " +
	"y86585898399443539524996997     " +
	"z47791997499979599677999964     " +
	"                                " +
	"                                " +
	"                                " +
	"                                " +
	"                                "

// The classes of bytes, which index transitionCost.
const separatorClass, digitClass, lowerClass, upperClass = 0, 1, 2, 3

// transitionCost is the information in bits of a byte class in an identifier, given the
// two previous classes. Within a word, letterCost is added to it.
var transitionCost = [4 * 4 * 4]uint8{
	// Columns: from each class to each class. Rows: the class before that.
	0, 5, 5, 5 /**/, 0, 4, 8, 8 /**/, 0, 8, 0, 10 /**/, 0, 8, 0, 0, // separator
	0, 5, 5, 5 /**/, 0, 5, 8, 8 /**/, 0, 8, 0, 10 /**/, 0, 8, 0, 3, // digit
	0, 5, 5, 5 /**/, 0, 4, 8, 8 /**/, 0, 8, 0, 7 /* */, 0, 8, 0, 3, // lower case
	0, 5, 5, 5 /**/, 0, 4, 8, 8 /**/, 0, 8, 0, 10 /**/, 0, 8, 3, 0, // upper case
}

// letterCostMask extracts the number from a byte of letterCost, for the transitions within a word.
var letterCostMask = [4 * 4]uint8{lowerClass<<2 | lowerClass: 0x0f, upperClass<<2 | lowerClass: 0x0f, upperClass<<2 | upperClass: 0x0f}

// byteClasses maps the set of a letter or digit to its class, so that [bigramScore.add]
// needs no branch, which would be unpredictable on random text.
var byteClasses = [charset.Alnum + 1]uint8{
	charset.Digit:               digitClass,
	charset.Lower & charset.Hex: lowerClass, charset.Lower &^ charset.Hex: lowerClass,
	charset.Upper & charset.Hex: upperClass, charset.Upper &^ charset.Hex: upperClass,
}

// Bit returns 1 if b is true and 0 otherwise. It compiles to no branch.
func Bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// IsRandomToken reports whether value is random and is not a file name.
func IsRandomToken(value string) bool {
	if len(value) < 8 {
		return false
	}
	if tail := value[len(value)-5:]; strings.IndexByte(tail[:3], '.') >= 0 && charset.Lower.ContainsAll(tail[strings.IndexByte(tail, '.')+1:]) {
		return false
	}
	if length := charset.Hex.SuffixLength(value); length >= 16 && strings.HasSuffix(value[:len(value)-length], ".") {
		value = value[len(value)-length:] // ID.SECRET
	}
	hasTokenSyntax := len(value) >= 16 || charset.Of(value)&charset.Digit != 0 || charset.Alnum.ContainsAll(value)
	return hasTokenSyntax && IsRandom(value)
}

// IsRandom reports whether text is more probably random characters than words and numbers.
// Entropy cannot distinguish them: refreshIfExpiringWithin60s has as much as a token.
func IsRandom(text string) bool {
	const chunkLength, maxLength = 12, 64
	const minRatio, conclusiveRatio = 40, 110 // tenths of a bit
	text = text[:min(len(text), maxLength)]
	if length := (charset.Hex | charset.Dash).PrefixLength(text); length == len(text) || length >= 2*chunkLength {
		if set := charset.Of(text[:min(length, 2*chunkLength)]); set&charset.Digit != 0 && (set&charset.Letter != 0 || length == len(text)) {
			return set&charset.Letter != 0 && !IsRepetitive(text)
		}
	}
	var score bigramScore
	for rest := text; rest != ""; {
		length := min(len(rest), chunkLength)
		if score.add(rest[:length]); length == chunkLength && score.logLikelihoodRatio() > conclusiveRatio {
			break
		}
		rest = rest[length:]
	}
	// A long identifier contains more evidence of words, so the threshold falls with the length.
	return score.logLikelihoodRatio() > minRatio-4*min(max(len(text)-16, 0), 10) && !IsRepetitive(text)
}

// CouldBeRandom is [IsRandom] with a negative threshold, for positions where a secret is expected.
// Random text contains a few syllables by chance, but an identifier consists entirely of words.
func CouldBeRandom(text string) bool {
	const minLength, maxLength = 12, 40
	const tolerance, tolerancePerChar = 60, 8 // tenths of a bit
	if len(text) < minLength {
		return false
	}
	var score bigramScore
	score.add(text[:min(len(text), maxLength)])
	alphabet := charset.Alnum
	if HasMixedCase(score.set) { // identifiers in one case are often joined abbreviations, which score as random
		alphabet = charset.Base64 | charset.Base64URL
	}
	hasTokenAlphabet := score.set&^alphabet == 0 && score.set&charset.Letter != 0
	minRatio := -tolerance - tolerancePerChar*(int(score.count)-minLength) //nolint:gosec // at most 40
	return hasTokenAlphabet && score.logLikelihoodRatio() > minRatio && !IsRepetitive(text) && !strings.Contains(text, "EXAMPLE")
}

// A bigramScore accumulates the cost of encoding a text as words.
type bigramScore struct {
	cost, count      uint // in bits; of letters and digits
	classes, letters uint // the last three byte classes; the alphabet indexes of the last two bytes
	set              charset.Set
}

func (s *bigramScore) add(text string) {
	s.set |= charset.Of(text) // outside the loop, so that its variables fit in registers
	cost, count, classes, letters := s.cost, s.count, s.classes, s.letters
	for i := range len(text) {
		class := uint(byteClasses[charset.OfByte(text[i])&charset.Alnum])
		classes, letters = (classes*4+class)%64, (letters*32+uint(text[i]%32))%1024
		cost += uint(transitionCost[classes] + letterCost[letters]&letterCostMask[classes%16])
		count += (class + 3) / 4
	}
	s.cost, s.count, s.classes, s.letters = cost, count, classes, letters
}

// logLikelihoodRatio returns the evidence for random characters over words, in tenths of a bit.
func (s *bigramScore) logLikelihoodRatio() int {
	randomCost := uint(52)
	if HasMixedCase(s.set) {
		randomCost = 59
	}
	return int(10*s.cost - randomCost*s.count) //nolint:gosec // wraps to the negative difference
}

// IsRepetitive reports whether text is mostly repeats and runs, such as xxxxxxxx and 0123456789abcdef.
func IsRepetitive(text string) bool {
	if len(text) < 6 || len(text) >= 16 && hasDiverseBytes(text[len(text)-8:]) {
		return false
	}
	runLength, byteSet := 0, uint64(0)
	for i := 1; i < len(text); i++ {
		byteSet |= 1 << (text[i] % 64)
		runLength += int(Bit(text[i]-text[i-1] <= 1))
	}
	isMostlyRuns, hasFewBytes := runLength >= 5 && runLength*5 >= len(text)*3, len(text) >= 16 && bits.OnesCount64(byteSet) <= 4
	return isMostlyRuns || hasFewBytes || strings.HasSuffix(text, "xxxxxx") || strings.HasSuffix(text, "XXXXXX")
}

// hasDiverseBytes reports whether sample has more than 4 distinct byte values (modulo 64)
// and fewer than 3 pairs of consecutive values. It is the fast path of [IsRepetitive].
func hasDiverseBytes(sample string) bool {
	var byteSet uint64
	for _, c := range []byte(sample) {
		byteSet |= 1 << (c % 64)
	}
	return bits.OnesCount64(byteSet) > 4 && bits.OnesCount64(byteSet&(byteSet>>1)) < 3
}
