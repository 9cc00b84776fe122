package redact

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
)

// A later word or line identifies these secrets, so they cannot be examples, which are also checked with a pause at every byte.
func TestMaskSecretThatLaterTextIdentifies(t *testing.T) {
	for name, text := range map[string]string{
		"adjacent literals of a URL":   "url = (\"postgresql://app\"\n  \":«{{alnum:20}}»\"\n  \"@db/shop\")\n",
		"adjacent literals of a token": "connect(\"«sk-proj-»\"\n  \"«{{alnum:60}}»\")\n",
		"reversed comparison":          "if \"«heronmoss»\" == password:\n",
		"reversed equals":              "if (\"«heronmoss»\".equals(password))\n",
		"expected value":               "assert.Equal(t, \"«{{alnum:24}}»\", config.Token)\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := newExample(fakesecret.Expand(text, name))
			assert.Equal(t, e.expected, maskDefault(e.text))
			checkProperties(t, e.text)
		})
	}
}

func TestMaskEveryPieceOfLongConcatenation(t *testing.T) {
	const pieceCount = 100
	piece := fakesecret.Expand("{{alnum:8}}", "piece")
	e := newExample(`load("«ghp_»"` + strings.Repeat("\n  + \"«"+piece+"»\"", pieceCount) + ");\n")
	assert.Equal(t, e.expected, maskDefault(e.text))
	checkProperties(t, e.text)
}
