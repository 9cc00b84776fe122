package tests

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestFilterKeepsEveryOtherByte(t *testing.T) {
	long := strings.Repeat("0123456789 words ", 1<<20)
	for name, c := range map[string]struct{ before, after string }{
		"CRLF":            {"one\r\n", "\r\ntwo\r\n"},
		"byte order mark": {"\ufeff", "\n"},
		"binary":          {"\x00\x01\x1b\x7f\x00", "\x00\x02"},
		"invalid UTF-8":   {"\xff\xc3 ", " \xe2\x28\n"}, // without the space, a Latin-1 letter of the password
		"no last newline": {"", ""},
		"a 16 MB line":    {long, " end"},
	} {
		t.Run(name, func(t *testing.T) {
			actual := testenv.New(t).WithCommands().Run(c.before+"--pass "+fakesecret.Text(fakesecret.Hex, 32, name)+c.after, "secrets-redact", "--filter")
			expected := testenv.Result{Stdout: c.before + "--pass <REDACTED:32>" + c.after}
			require.Len(t, []byte(actual.Stdout), len(expected.Stdout))
			assert.Equal(t, expected, actual)
		})
	}
}

func TestFilterWritesBeforeEndOfInput(t *testing.T) {
	cmd := testenv.New(t).WithCommands().Command("secrets-redact", "--filter")
	in, err := cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	token := fakesecret.Text(fakesecret.Alnum, 36, "")
	for _, step := range []struct{ send, expected string }{
		{"building\n", "building\n"},
		{"Continue? ", "Continue? "},
		{"y\nusing ghp_" + token[:10], "y\nusing "},
		{token[10:] + "\n", "<REDACTED:40>\n"},
	} {
		_, err := io.WriteString(in, step.send)
		require.NoError(t, err)
		actual := make([]byte, len(step.expected))
		_, err = io.ReadFull(out, actual)
		require.NoError(t, err)
		assert.Equal(t, step.expected, string(actual))
	}
	require.NoError(t, in.Close())
	require.NoError(t, cmd.Wait())
}
