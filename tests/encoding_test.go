//go:build unix

package tests

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/mask"
)

// runResultHook returns output, a command's standard output, as Claude Code's result hook rewrites it.
func runResultHook(t *testing.T, f fixture, output string) string {
	t.Helper()
	event, err := json.Marshal(map[string]any{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_response": map[string]string{"stdout": output}})
	require.NoError(t, err)
	reply := f.Run(string(event), "secrets-redact", "--host", "claude").Stdout
	return gjson.Get(reply, "hookSpecificOutput.updatedToolOutput.stdout").String()
}

func TestCommandsMaskNonASCIIPasswords(t *testing.T) {
	for _, password := range []string{"Contraseña2024", "Зима2024снег", "芝麻开门2024", "oCb\xe9gIx\xfcEq1\xf1ET"} {
		t.Run(password, func(t *testing.T) {
			f := newScanFixture(t)
			url, expectedMask := "postgres://app:"+password+"@db/shop", mask.Placeholder(password)
			text, expected := url+"\nDB_PASSWORD="+password+"\n", "postgres://app:"+expectedMask+"@db/shop\nDB_PASSWORD="+expectedMask+"\n"
			assert.Equal(t, expected, f.Run(text, "secrets-redact", "--filter").Stdout)
			assert.Equal(t, expected, runResultHook(t, f, text))

			f.Write("notes.txt", text)
			assert.Equal(t, []string{"medium notes.txt:1 url-password", "medium notes.txt:2 labelled-value"}, f.listFindings())
			for _, prompt := range []string{"connect to " + url, "my password is " + password, "mi contraseña es " + password} {
				assert.Contains(t, promptEvents[0].send(f.Env, prompt).Stdout, `"block"`, prompt)
			}

			const event = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"echo $UPSTREAM"}}`
			f.Setenv("UPSTREAM", "postgres://db/shop")
			assert.Empty(t, f.Run(event, "secrets-guard", "--host", "claude").Stdout)
			f.Setenv("UPSTREAM", url)
			assert.Contains(t, f.Run(event, "secrets-guard", "--host", "claude").Stdout, `"deny"`)
			assert.Contains(t, f.MustRun("safe-env"), "UPSTREAM="+mask.Placeholder(url)+"\n")
			assert.Equal(t, "got <SECRET:UPSTREAM>\n", f.Run("got "+password+"\n", "secrets-redact", "--filter").Stdout)
		})
	}
}

func TestCommandsMaskUTF16(t *testing.T) {
	key := fakesecret.Text(fakesecret.Alnum, 32, "utf-16")
	text := "started\r\nusing " + generateToken("utf-16") + "\r\npassword: Tr0ub4dor9\r\nsent " + key + "\r\n"
	const expected = "started\r\nusing <REDACTED:40>\r\npassword: <REDACTED:10>\r\nsent <SECRET:SHOP_API_KEY>\r\n"
	for orderName, order := range map[string]unicode.Endianness{"LE": unicode.LittleEndian, "BE": unicode.BigEndian} {
		for bomName, policy := range map[string]unicode.BOMPolicy{" with BOM": unicode.UseBOM, " without BOM": unicode.IgnoreBOM} {
			t.Run(orderName+bomName, func(t *testing.T) {
				encode := func(text string) string {
					encoded, err := unicode.UTF16(order, policy).NewEncoder().String(text)
					require.NoError(t, err)
					return encoded
				}
				f := newScanFixture(t)
				f.Setenv("SHOP_API_KEY", key)
				assert.Equal(t, encode(expected), f.Run(encode(text), "secrets-redact", "--filter").Stdout)
				assert.Equal(t, string([]rune(encode(expected))), runResultHook(t, f, encode(text)))

				f.Write("appended.log", "an ASCII line\n"+encode(text))
				f.Write("image.bin", "\x89PNG\x00\x00\x00\r"+text)
				f.Write("whole.log", encode(text))
				assert.Equal(t, []string{
					"high appended.log:3 github-pat", "medium appended.log:4 labelled-value", "high appended.log:5 known-value",
					"high whole.log:2 github-pat", "medium whole.log:3 labelled-value", "high whole.log:4 known-value",
				}, f.listFindings())

				listing := f.Run("", "safe-env", f.Write("app.env", "A=1\n"+encode("DB_PASSWORD=Tr0ub4dor9\r\n")))
				assert.NotContains(t, strings.NewReplacer("\x00", "", `\x00`, "").Replace(listing.Stdout+listing.Stderr), "Tr0ub4dor9")
			})
		}
	}
}
