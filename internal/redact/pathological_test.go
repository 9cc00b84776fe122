package redact

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// pathologicalPatterns are near misses whose repetition makes an unbounded matcher take quadratic time.
var pathologicalPatterns = []string{
	"a", "token", "token=", "token: ", `token="`, "password ", "password:\n", "  password: |\n", "password,", "user,password\n",
	"a://b:", "sk-", "eyJ-", "ghp_-", "AKIA", "?sig=", "Cookie: a=b; ", "curl ", "mysql \\\n", "<password>", `"data":{`,
	"apiVersion: v1\ndata:\n", "stringData:\n ", "name: token\n", "token=[", "-----BEGIN PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\n",
	"-BEGIN PRIVATE KEY-", "-----END PRIVATE KEY-----\n", "\x1b[0m", "\x1b[", `"d":"`, "\r",
	"token=a[", "password=k#", "a://b:@", "[secrets]\na=b\n", `"value":"abcdefg",`, "insert into t (password) values (", "COPY t (password) FROM stdin;\n",
	":*:", "htpasswd -b ", `"tokens":{"a":"b",`, "token=secret=",
	`\u001b[`, `"\u001b[`, `token:\n `, `\\u0022`, `\\\\u001b[\x1b[`, "> ", "web-1 | token:\n",
	`"ghp_" + `, "\"ghp_\"\n", `token = "a" + `, "token=\"Heron4moss9\" +\n", `"a://b:" +`, "<input ", "<input\n", `textbox "token" `, `"mysql", `, "- mysql\n",
	":60:", "db:", "smtp.a ", "token/", `"token":"{\"a\":1,`, `" == `, "Token\n",
}

func repeatToSize(pattern string, size int) string { return strings.Repeat(pattern, size/len(pattern)) }

func TestMaskPathologicalInputKeepsLines(t *testing.T) {
	for _, pattern := range pathologicalPatterns {
		t.Run(strconv.Quote(pattern), func(t *testing.T) {
			text := repeatToSize(pattern, 1<<20)
			output := maskDefault(text)
			assert.Equal(t, strings.Count(text, "\n"), strings.Count(output, "\n"))
			assert.Len(t, streamDefault(t, text), len(output))
		})
	}
}

// BenchmarkPathologicalInput reports the metric "growth": the time for one text of 1 MiB divided by
// the time for four texts of 256 KiB. It is about 1 for linear time, and 4 for quadratic time.
func BenchmarkPathologicalInput(b *testing.B) {
	const size, partCount = 1 << 20, 4
	r := New(Options{})
	for _, pattern := range pathologicalPatterns {
		b.Run(strconv.Quote(pattern), func(b *testing.B) {
			whole, part := []byte(repeatToSize(pattern, size)), []byte(repeatToSize(pattern, size/partCount))
			b.SetBytes(2 * size)
			var wholeTime time.Duration
			for b.Loop() {
				start := time.Now()
				r.Find(whole)
				wholeTime += time.Since(start)
				for range partCount {
					r.Find(part)
				}
			}
			b.ReportMetric(float64(wholeTime)/float64(b.Elapsed()-wholeTime), "growth")
		})
	}
}
