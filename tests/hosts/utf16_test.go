//go:build hosts && linux

package hosts

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestUTF16OutputIsMasked(t *testing.T) {
	token, labelled, known := newCanary("UTF-16 token"), newCanary("UTF-16 label"), newCanary("UTF-16 known value")
	text := "note " + token.marker + "\r\nusing ghp_" + token.secret + "\r\ntoken=" + labelled.secret + "\r\nsent " + known.secret + "\r\n"
	// captureRequests returns what the model was sent, without the NULs of UTF-16.
	captureRequests := func(f *fixture) string {
		f.Setenv("SHOP_SIGNING_SECRET", known.secret)
		var calls []call
		for name, order := range map[string]unicode.Endianness{"le.log": unicode.LittleEndian, "be.log": unicode.BigEndian} {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			require.NoError(f.t, err)
			path := f.Write(name, encoded)
			calls = append(calls, f.Shell("cat "+path), f.Shell("echo start; tail -c +3 "+path), f.read(path))
		}
		return strings.NewReplacer(`\\u0000`, "", `\u0000`, "").Replace(strings.Join(f.runCalls(calls...).Requests, "\n"))
	}
	forEachHost(t, func(t *testing.T, h host) {
		unprotected, protected := captureRequests(newFixture(t, h)), captureRequests(newFixture(t, h).install())
		assert.True(t, strings.Contains(protected, token.marker), "the text beside the secrets was lost") //nolint:testifylint // too long to print
		for name, c := range map[string]canary{"token": token, "labelled value": labelled, "known value": known} {
			assert.Positive(t, strings.Count(unprotected, c.secret), "the control run did not send the %s", name)
			assert.Zero(t, strings.Count(protected, c.secret), "the %s was sent", name)
		}
	})
}
