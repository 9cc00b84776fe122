package dotenv

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

func formatEntries(file File) []string {
	var all []string
	for _, entry := range file.Entries {
		all = append(all, entry.Name+"="+entry.Value)
	}
	return all
}

func TestParseDecodesValues(t *testing.T) {
	for text, expected := range map[string]string{
		`A=plain`:                "plain",
		`A=`:                     "",
		`A=""`:                   "",
		`  export  A = b c  `:    "b c",
		`declare -x A="b"`:       "b",
		`$env:A = 'b'`:           "b",
		`A=ab$CD9xyz`:            "ab$CD9xyz",
		`A="${B}$C"`:             "${B}$C",
		`A=b=c==`:                "b=c==",
		`A=b#c`:                  "b#c",
		`A=#b`:                   "#b",
		`A=b # note`:             "b",
		`A= # note`:              "",
		`A="b # c" # it's "so"`:  "b # c",
		`A="b"#note`:             "b",
		`A="b";`:                 "b",
		`A=" b "`:                " b ",
		`A="b\n\t\"\\\$\q"`:      "b\n\t\"\\$\\q",
		`A='b\n\'`:               `b\n\`,
		`A=b\n`:                  `b\n`,
		"A=`b'\"c`":              `b'"c`,
		`A=it's`:                 "it's",
		`A='it'\''s'`:            "it's",
		`A='it\'s'`:              "it's",
		`A="{"b":"c"}"`:          `{"b":"c"}`,
		`A="C:\dir\"`:            `C:\dir\`,
		`A="$HOME/bin":$PATH`:    `"$HOME/bin":$PATH`,
		"A=\"b\n\n# c\nD=e\" #f": "b\n\n# c\nD=e",
		"A='\r\nb\r\n'":          "\nb\n",
		"A=pä\xffss":             "pä\xffss",
	} {
		t.Run(text, func(t *testing.T) {
			file := Parse([]byte(text + "\nZ=\"last\""))
			assert.Equal(t, []string{"A=" + expected, "Z=last"}, formatEntries(file))
			assert.Empty(t, file.InvalidLines)
		})
	}
}

func TestParseSkipsOnlyInvalidLines(t *testing.T) {
	for _, line := range []string{
		"words", "two words=b", "=b", "1A=b", "A: b", "[section]", `"a": "b=c",`, "A=b\x00C=d",
		`A="unclosed`, `A='unclosed`, `A="`, "c2VjcmV0IQ==", "c2VjcmV0ISE=", `c2VjcmV0ISE="`,
	} {
		t.Run(line, func(t *testing.T) {
			file := Parse([]byte("X=1\n" + line + "\nY=2\nZ=\"#3\"\n"))
			assert.Equal(t, []string{"X=1", "Y=2", "Z=#3"}, formatEntries(file))
			assert.Equal(t, []int{2}, file.InvalidLines)
		})
	}
}

func TestParseAcceptsEmptyValues(t *testing.T) {
	for _, name := range []string{"KEY", "DB_HOST", "apiHost", "S3_BUCKET_2", "spring.main.banner-mode"} {
		assert.Equal(t, []string{name + "="}, formatEntries(Parse([]byte(name+"=\n"))))
	}
}

func TestParseReportsLinesAndOffsets(t *testing.T) {
	file := Parse([]byte("\uFEFF# OLD=1\r\n\r\nA='b\r\nc' # why\r\nA=d"))
	assert.Equal(t, []Entry{
		{Name: "A", Value: "b\nc", Line: 3, LastLine: 4, Start: 11, End: 27},
		{Name: "A", Value: "d", Line: 5, LastLine: 5, Start: 27, End: 30},
	}, file.Entries)
	assert.Equal(t, []Comment{{Line: 1, Text: "OLD=1"}, {Line: 4, Text: "why", Inline: true}}, file.Comments)
}

func TestParseAcceptsEncodingsAndLineEndings(t *testing.T) {
	const text = "A=é\nB='c\nd'\n"
	utf16Text, err := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+text)))
	require.NoError(t, err)
	for _, encoded := range []string{
		"\uFEFF" + text, string(utf16Text), strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
		strings.Replace(text, "B", "\uFEFFB", 1),
	} {
		assert.Equal(t, []string{"A=é", "B=c\nd"}, formatEntries(Parse([]byte(encoded))), "%q", encoded)
	}
}

func generateWrappedBase64(size int, seed string) string {
	text := base64.StdEncoding.EncodeToString([]byte(fakesecret.Text(fakesecret.Base64, size, seed)))
	var lines []string
	for ; len(text) > 64; text = text[64:] {
		lines = append(lines, text[:64])
	}
	return strings.Join(append(lines, text), "\n")
}

func formatPEMBlock(body string) string {
	return pemBegin + "TEST KEY-----\n" + body + "\n" + pemEnd + "TEST KEY-----"
}

func TestParseReadsUnquotedPEMAsOneValue(t *testing.T) {
	body := generateWrappedBase64(98, "key")
	for _, value := range []string{
		formatPEMBlock(body),
		formatPEMBlock("Proc-Type: 4,ENCRYPTED\n\n" + body + "\n=AbCd"),
		formatPEMBlock(body) + "\n" + formatPEMBlock(body),
		pemBegin + "TEST KEY-----\n" + body,
	} {
		file := Parse([]byte("KEY=" + value + "\n\nPORT=80\n"))
		assert.Equal(t, []string{"KEY=" + value, "PORT=80"}, formatEntries(file))
		assert.Empty(t, file.InvalidLines)
	}
}

func TestParseRejectsBase64AsName(t *testing.T) {
	for size := 49; size < 400; size++ {
		body := generateWrappedBase64(size, fmt.Sprint(size))
		for _, text := range []string{body, formatPEMBlock(body), `KEY="` + formatPEMBlock(body), "KEY=" + body, "KEY='" + body} {
			for _, entry := range Parse([]byte(text + "\n")).Entries {
				assert.Equal(t, "KEY", entry.Name)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"A=b # c\r\n", "A=\"b\nC='d'\n", "K=" + formatPEMBlock("YQ=="), "\xff\xfeA\x00=\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file := Parse(data)
		end, line := 0, 0
		for _, entry := range file.Entries {
			require.GreaterOrEqual(t, entry.Start, end)
			require.Greater(t, entry.Line, line)
			require.NotContains(t, file.InvalidLines, entry.Line)
			end, line = entry.End, entry.LastLine

			alone := Parse([]byte(file.Text[entry.Start:entry.End]))
			require.Equal(t, []string{entry.Name + "=" + entry.Value}, formatEntries(alone), "the range contains the entry")
		}
	})
}

// BenchmarkParse shows whether time stays linear: each pair's MB/s should match.
func BenchmarkParse(b *testing.B) {
	for _, line := range []string{"A=b\n", "A=\"\\\"\n", "A='b\n", "A=" + pemBegin + "\n\n", "Abc=\r"} {
		for _, count := range []int{1e3, 1e5} {
			data := []byte(strings.Repeat(line, count))
			b.Run(fmt.Sprintf("%q/%d", line, count), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					Parse(data)
				}
			})
		}
	}
}
