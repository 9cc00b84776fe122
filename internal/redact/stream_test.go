package redact

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

// streamWithPause writes first, lets the input go idle, and writes rest. It
// returns the output before the pause, after it, and after Close.
func streamWithPause(t *testing.T, first, rest string) (immediate, idle, final string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var output strings.Builder
		w := New(Options{}).NewWriter(&output)
		getOutput := func() string {
			w.mu.Lock()
			defer w.mu.Unlock()
			return output.String()
		}
		_, err := io.WriteString(w, first)
		require.NoError(t, err)
		immediate = getOutput()
		time.Sleep(2 * idleTimeout)
		idle = getOutput()
		_, err = io.WriteString(w, rest)
		require.NoError(t, errors.Join(err, w.Close()))
		final = getOutput()
	})
	return immediate, idle, final
}

func TestWriterFlushesCompleteAndIdleText(t *testing.T) {
	for _, c := range []struct{ input, immediate, idle string }{
		{"one\ntwo\n", "one\ntwo\n", "one\ntwo\n"},
		{"one\nContinue? ", "one\n", "one\nContinue? "},
		{"Password: ", "", "Password: "},
		{"Proceed [y/N]", "", "Proceed [y/N]"},
		{"10%\r20%", "10%\r", "10%\r20%"},
		{"using gh", "", "using "},
		{"using ghp_abc", "", "using "},
		{"token=abc", "", "token="},
		{`password="two words `, "", `password="`},
		{"redis://app:pa", "", "redis://"},
		{"-----BEGIN PRIVATE KEY-----\nMC", "-----BEGIN PRIVATE KEY-----\n", "-----BEGIN PRIVATE KEY-----\n"},
		{"apiVersion: v1\ndata:\n  a: YWRtaW4=\n", "apiVersion: v1\ndata:\n  a: ", "apiVersion: v1\ndata:\n  a: <REDACTED:8>\n"},
	} {
		t.Run(c.input, func(t *testing.T) {
			immediate, idle, _ := streamWithPause(t, c.input, "")
			assert.Equal(t, c.immediate, immediate)
			assert.Equal(t, c.idle, idle)
		})
	}
}

func TestIdleWriterWritesNoSecret(t *testing.T) {
	for _, e := range loadExamples(t, "pause") {
		if e.text == e.expected || !strings.Contains(e.text, "BEGIN") && strings.Contains(e.text, "--END") {
			continue // only its end marker identifies the tail of a key
		}
		t.Run(e.name, func(t *testing.T) {
			for i := range len(e.text) {
				_, idle, _ := streamWithPause(t, e.text[:i], e.text[i:])
				if !assert.True(t, strings.HasPrefix(e.expected, idle), "wrote %q", idle) {
					break
				}
			}
		})
	}
}

func TestWriterBoundsMemoryOnLongLines(t *testing.T) {
	field := fakesecret.Expand(`{"id":"{{hex:32}}","password":"{{alnum:20}}","url":"a://b:{{alnum:12}}@c"},`, "")
	for _, text := range []string{
		strings.Repeat(field, 4*maxLineLength/len(field)),
		"token=" + strings.Repeat(fakesecret.Text(fakesecret.Alnum, 1000, ""), 4*maxLineLength/1000) + " done\n",
	} {
		var output strings.Builder
		w := New(Options{}).NewWriter(&output)
		_, err := io.WriteString(w, text)
		require.NoError(t, errors.Join(err, w.Close()))
		assert.Less(t, cap(w.buffer), 2*maxLineLength)
		assert.Equal(t, FindMasks(maskDefault(text)), FindMasks(output.String()))
		assert.Len(t, output.String(), len(maskDefault(text)))
	}
}

func TestMaskUnterminatedPrivateKey(t *testing.T) {
	const lines = 20000
	for _, prefix := range []string{"", "+", "\x1b[32m"} {
		t.Run(strconv.Quote(prefix), func(t *testing.T) {
			header := prefix + "-----BEGIN PRIVATE KEY-----\n"
			text := header + strings.Repeat(prefix+"MIIEvQIBADANBgkq"+fakesecret.Text(fakesecret.Alnum, 48, "")+"\n", lines) + "done\n"
			expected := header + strings.Repeat(prefix+"<REDACTED:64>\n", lines) + "done\n"
			assert.Equal(t, expected, maskDefault(text))
			assert.Equal(t, expected, streamDefault(t, text))
			assert.Equal(t, expected, streamDefault(t, strings.SplitAfter(text, "\n")...))
		})
	}
}

func TestCopyMasksInputBeforeReadError(t *testing.T) {
	var output strings.Builder
	src := io.MultiReader(strings.NewReader("password=hunter2"), iotest.ErrReader(io.ErrUnexpectedEOF))
	require.ErrorIs(t, New(Options{}).Copy(&output, src), io.ErrUnexpectedEOF)
	assert.Equal(t, "password=<REDACTED:7>", output.String())
}
