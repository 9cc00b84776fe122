package redact

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

func encodeUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// forEachUTF16Encoding runs check for both byte orders, with and without a byte order mark.
func forEachUTF16Encoding(t *testing.T, check func(t *testing.T, encode func(string) string)) {
	t.Helper()
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for name, mark := range map[string]string{"with BOM": "\uFEFF", "without BOM": ""} {
			t.Run(order.String()+" "+name, func(t *testing.T) {
				check(t, func(text string) string { return encodeUTF16(order, mark+text) })
			})
		}
	}
}

func TestMaskExamplesInUTF16(t *testing.T) {
	forEachUTF16Encoding(t, func(t *testing.T, encode func(string) string) {
		for _, e := range loadExamples(t, "utf16") {
			t.Run(e.name, func(t *testing.T) {
				e.text, e.expected = "start\n"+e.text, "start\n"+e.expected // Latin text, which determines the byte order
				if assert.Equal(t, encode(e.expected), maskDefault(encode(e.text))) {
					assert.Equal(t, encode(e.expected), streamDefault(t, strings.SplitAfter(encode(e.text), "\n")...))
				}
			})
		}
	})
}

func TestMaskUTF16AtEverySplit(t *testing.T) {
	values := []Value{{Name: "KEY", Value: fakesecret.Text(fakesecret.Alnum, 24, "known")}, {Name: "PHRASE", Value: "Зима#2024снег"}}
	redactor := New(Options{Values: values})
	e := newExample(fakesecret.Expand("Started ✓\r\nusing «ghp_{{alnum:36}}»\r\n\r\nDB_PASSWORD=«Contraseña2024»\r\nпароль: «Лето2025жара»\r\npassword=«芝麻开门2024»\r\n", "split"))
	text := e.text + "sent " + values[0].Value + " and " + values[1].Value + "\r\n"
	expectedText := e.expected + "sent <SECRET:KEY> and <SECRET:PHRASE>\r\n"
	plain := newExample("password=«Tr0ub4dor9»\n")
	forEachUTF16Encoding(t, func(t *testing.T, encode func(string) string) {
		for _, around := range []example{{}, plain, newExample("odd.log:\n")} {
			input, expected := around.text+encode(text)+around.text, around.expected+encode(expectedText)+around.expected
			require.Equal(t, expected, redactor.MaskString(input))
			for offset := range len(input) {
				require.Equal(t, expected, redactor.streamChunks(t, false, input[:offset], input[offset:]), "split at offset %d", offset)
			}
		}
	})
}

func TestMaskUTF16DecodedAsUTF8(t *testing.T) {
	redactor := New(Options{Values: []Value{{Name: "KEY", Value: "ñandúAzul#77"}}})
	e := newExample(fakesecret.Expand("DB_PASSWORD=«Contraseña2024»\r\nusing «ghp_{{alnum:36}}»\r\n", "host"))
	forEachUTF16Encoding(t, func(t *testing.T, encode func(string) string) {
		for _, prefix := range []string{"", "Output:\n", "     1\t"} {
			deliver := func(text string) string { return prefix + string([]rune(encode(text))) }
			assert.Equal(t, deliver(e.expected+"sent <SECRET:KEY>"), redactor.MaskString(deliver(e.text+"sent ñandúAzul#77")))
		}
	})
}

func TestIdleWriterWritesNoSecretInUTF16(t *testing.T) {
	e := newExample(fakesecret.Expand("started\r\nusing «ghp_{{alnum:36}}»\r\npassword=«Tr0ub4dor9»\r\n", "pause"))
	forEachUTF16Encoding(t, func(t *testing.T, encode func(string) string) {
		input := encode(e.text)
		for offset := range len(input) {
			_, _, output := streamWithPause(t, input[:offset], input[offset:])
			require.Equal(t, encode(e.expected), output, "pause at offset %d", offset)
		}
	})
}

func TestMaskLongUTF16Streams(t *testing.T) {
	forEachUTF16Encoding(t, func(t *testing.T, encode func(string) string) {
		for _, text := range []string{
			strings.Repeat("id=7 password=Зима2024снег ok=1\r\n", 10_000),
			"token=" + strings.Repeat(fakesecret.Text(fakesecret.Alnum, 1000, ""), maxLineLength/1000) + " done\n",
		} {
			expected, output := encode(maskDefault(text)), streamDefault(t, encode(text))
			assert.True(t, expected == output, "the output has %d bytes, expected %d", len(output), len(expected)) //nolint:testifylint // too long to print
		}
	})
}

func TestNULSeparatorsAreNotUTF16(t *testing.T) {
	for _, text := range []string{
		"A=1\x00DB_PASSWORD=«Tr0ub4dor9»\x00B=2\x00", "tool\x00a\x00b\x00c\x00d\x00«ghp_{{alnum:36}}»\x00next\x00",
		"a\x00b\x00c\x00\x00\x01\x83\x02\x91 «ghp_{{alnum:36}}»\x01\x04\x00",
	} {
		e := newExample(fakesecret.Expand(text, "nul"))
		assert.Equal(t, e.expected, maskDefault(e.text))
	}
}

func TestStreamingEqualsBatchOnMixedEncodings(t *testing.T) {
	parts := []string{"\x00", "\n", "\r", "\xff\xfe", "\xfe\xff", "\uFFFD", "\x04", "\xd8", "a"}
	for _, text := range []string{"password=", "Tr0ub4dor9", "Зима2024", "🌞", " ", "\r\n", "密码: "} {
		parts = append(parts, text, encodeUTF16(binary.LittleEndian, text), encodeUTF16(binary.BigEndian, text))
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var chunks []string
		for range 12 {
			chunks = append(chunks, parts[random.IntN(len(parts))])
		}
		text := strings.Join(chunks, "")
		require.Equal(t, maskDefault(text), streamDefault(t, chunks...), "%q", text)
	}
}
