package percent

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
)

func TestDecodeAgreesWithNetURL(t *testing.T) {
	for seed := range 5000 {
		text := fakesecret.Text("%%09aFgx_+-/", 1+seed%8, strconv.Itoa(seed))
		expected, err := url.PathUnescape(text)
		actual, ok := Decode(text)
		assert.Equal(t, err == nil, ok, text)
		assert.Equal(t, expected, actual, text)
	}
}

func TestEncodeAgreesWithNetURL(t *testing.T) {
	var allBytes []byte
	for b := range 256 {
		allBytes = append(allBytes, byte(b))
	}
	assert.Equal(t, strings.ReplaceAll(url.QueryEscape(string(allBytes)), "+", "%20"), Encode(string(allBytes)))
}
