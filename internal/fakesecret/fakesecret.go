// Package fakesecret generates synthetic secrets for tests and self-tests, so that the repository
// contains no token-shaped text. The output depends only on the seed.
package fakesecret

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"sync"
)

// Token alphabets.
const (
	Digits    = "0123456789"
	Hex       = Digits + "abcdef"
	Upper     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	Alnum     = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" + Digits
	Base64    = Alnum + "+/"
	Base64URL = Alnum + "-_"
)

// Text returns n characters of alphabet, determined by seed.
func Text(alphabet string, n int, seed string) string {
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// UUID returns a version 4 UUID.
func UUID(seed string) string {
	h := Text(Hex, 30, seed)
	return fmt.Sprintf("%s-%s-4%s-a%s-%s", h[:8], h[8:12], h[12:15], h[15:18], h[18:])
}

var alphabets = map[string]string{
	"digits": Digits, "hex": Hex, "upper": Upper, "alnum": Alnum, "b64": Base64, "b64url": Base64URL,
}

var templatePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{(?:(digits|hex|upper|alnum|b64|b64url):(\d+)|uuid)(?::\w+)?\}\}`)
})

// Expand replaces templates such as {{hex:32}}, {{alnum:36:b}} and {{uuid}} in text. Equal templates get
// equal values; a last field (":b") distinguishes two of them.
func Expand(text, seed string) string {
	return templatePattern().ReplaceAllStringFunc(text, func(match string) string {
		field := templatePattern().FindStringSubmatch(match)
		if field[1] == "" {
			return UUID(seed + match)
		}
		n, _ := strconv.Atoi(field[2])
		return Text(alphabets[field[1]], n, seed+match)
	})
}
