package classify

import (
	"strings"

	"secrets-guard/internal/text/charset"
)

// markAlphabet indexes the rows and columns of markCost: a digit, a lower-case letter, an upper-case letter and each punctuation mark.
const markAlphabet = "0aA!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// markCost is the information in bits, as a hexadecimal digit, of a transition to or
// from a punctuation mark in the values that programs and manuals assign.
const markCost = "" +
	"000c5ac98954995647667979b995d6b8579" + // 0
	"000a7bdca956da775678988ac8a8d7a9b9d" + // a
	"000c8ddbbb67da796a99a89aa9b9d6cb99d" + // A
	"12458c8cca7cabbaa7bba2bac88ac99cbca" + // !
	"724a65897893b836675689378977c96975a" + // "
	"513a7898b8acbcb8a6c93ccccb9bc8cbacc" + // #
	"535a5a7a8755abac84cccac8bc8ac9619b9" + // $
	"114866b7b76878b96bbb9abaa88abbaabbb" + // %
	"513565ac2a49cbd9d9dcc8bddabba8dbada" + // &
	"725a68899892993836764a7aa965d97a97c" + // '
	"51474baa65635bd898dbcdd9d69db878ddd" + // (
	"d4897d8a79638837485275a6d876cc7474d" + // )
	"413b6b6aa755587a76999877a658c78acac" + // *
	"225b5b6ac963b3789795c4a7a866ca8c86c" + // +
	"51374d9bca7dcdd96bdbcdddd76bd876ddd" + // ,
	"315d6c9aca9abaa5b7c9cb7bdb99dcbbdcd" + // -
	"512d98abdb6a9bdd66ddaddddaaad7cddcd" + // .
	"415d7a99d9a99d9973cbbdaab98b87bccbb" + // /
	"32364b8ada7aaad9a44c8cdda674c667dda" + // :
	"a15a3b9d9da6d7ccc9d97bcbdd5bdc9dddd" + // ;
	"52397bbbb79dddd7c1cd579dd7ccda98ddd" + // <
	"42453d88b87ddad799cdc25ad7abda78ddb" + // =
	"5238659b65569c677865276bd868d975bad" + // >
	"51364c7cc967bc98395c86a3c479a8679cc" + // ?
	"61296a7788997aaa98aa9a9928978a98aaa" + // @
	"214c5c8ad79d7a996a4dbcdba7727788ddd" + // [
	"716d3c6bb76699ca56adbdbaa837d878b8d" + // \
	"b2687dac995357394763a676d575da8875d" + // ]
	"62485868973689746777869973388487668" + // ^
	"413d9db9cb79cd9a7cb9c8dbd9c8d58bcbd" + // _
	"72483a4a7773893658657b8896568765957" + // `
	"413b4c7b88adbcb968cdbcdbd79da885d4d" + // {
	"12267c7cab6bdadaa9cbb6bdc77bbabb2da" + // |
	"b29d6a6db883aa3867658789b967da4793c" + // }
	"71495999976663999399979999868999799" // ~

func markIndex(c byte) int {
	if class := byteClasses[charset.OfByte(c)&charset.Alnum]; class != separatorClass {
		return int(class - digitClass)
	}
	return max(0, strings.IndexByte(markAlphabet, c))
}

// PunctuationScore is [bigramScore.logLikelihoodRatio] for characters sampled from all of printable ASCII.
func PunctuationScore(value string) int {
	const randomCost = 65 // tenths of a bit for each character
	if value = value[:min(len(value), 64)]; value == "" {
		return 0
	}
	var score bigramScore
	score.add(value)
	cost, previous := int(score.cost), markIndex('=') //nolint:gosec // at most a few hundred
	for i := range len(value) {
		next := markIndex(value[i])
		cost += strings.IndexByte("0123456789abcdef", markCost[previous*len(markAlphabet)+next])
		previous = next
	}
	return 10*cost - randomCost*len(value)
}
