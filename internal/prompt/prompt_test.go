package prompt

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

func maskTyped(typed string) (masked string, first finding) {
	m := newMasker(redact.New(redact.Options{}), typed, nil)
	masked, _ = m.mask(typed)
	return masked, m.first
}

func readExamples(t testing.TB) (lines []string) {
	t.Helper()
	for _, name := range []string{"masked.txt", "clean.txt"} {
		data, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		for line := range strings.Lines(string(data)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				lines = append(lines, strings.ReplaceAll(line, "␤", "\n"))
			}
		}
	}
	return lines
}

func TestMaskerMatchesExamples(t *testing.T) {
	marked, unmark := regexp.MustCompile("⟦[^⟧]*⟧"), strings.NewReplacer("⟦", "", "⟧", "").Replace
	for _, line := range readExamples(t) {
		t.Run(line, func(t *testing.T) {
			for i, template := range []string{"@", "Hello.\n\n@\n\nThanks", "Hello.\r\n@\r\n"} {
				text := strings.Replace(template, "@", fakesecret.Expand(line, template), 1)
				expected := marked.ReplaceAllStringFunc(text, func(secret string) string { return mask.Placeholder(unmark(secret)) })
				actual, first := maskTyped(unmark(text))
				if !assert.Equal(t, expected, actual, "template %d", i) {
					break
				}
				assert.Equal(t, expected != text, first.rule != "", line)
				remasked, _ := maskTyped(actual)
				assert.Equal(t, actual, remasked, "masking is idempotent")
			}
		})
	}
}

func TestAnnouncementIsFoundAcrossBatchBoundary(t *testing.T) {
	for wordCount := 970; wordCount < 1050; wordCount++ {
		padding := strings.Repeat("so ", wordCount)
		masked, _ := maskTyped(padding + "minha senha do servidor, ela é jabuti99 " + padding)
		assert.NotContains(t, masked, "jabuti99", wordCount)
	}
}

func TestTypedTextRulesSkipAttachments(t *testing.T) {
	random := fakesecret.Text(fakesecret.Alnum, 40, "attached")
	m := newMasker(redact.New(redact.Options{}), "minha senha, ela é jabuti99", nil)
	masked, count := m.mask("vector " + random + "\nann,jabuti99\ntoken=" + random)
	assert.Equal(t, "vector "+random+"\nann,<REDACTED:8>\ntoken=<REDACTED:40>", masked)
	assert.Equal(t, 2, count)
}

func TestHasOverride(t *testing.T) {
	for _, typed := range []string{"secrets-guard:allow", "x (secrets-guard:allow).", "secrets-guard:allowed\nsecrets-guard:allow x"} {
		assert.True(t, HasOverride(typed), typed)
	}
	for _, typed := range []string{"", "secrets-guard allow", "secrets-guard:allowlist"} {
		assert.False(t, HasOverride(typed), typed)
	}
	for _, l := range languages {
		pasted := strings.ReplaceAll(l.formatRefusal(finding{rule: "random-string"}), " prompt ", "\n  prompt ")
		assert.False(t, HasOverride(pasted), l.code)
		assert.True(t, HasOverride(pasted+" secrets-guard:allow"), l.code)
	}
}

func TestLanguageOf(t *testing.T) {
	for env, expected := range map[string]string{
		"":                                    "en",
		"LANG=pt_BR.UTF-8":                    "pt",
		"LANG=es":                             "es",
		"LANG=et_EE":                          "en",
		"LANG=pt_BR LC_MESSAGES=es_MX":        "es",
		"LC_MESSAGES=es_MX LC_ALL=pt_PT@euro": "pt",
		"LC_ALL= LANG=es_ES":                  "es",
		"LANG=pt_BR LC_ALL=de_DE":             "en",
		"LANG=en_US LANGUAGE=de:es:pt":        "es",
		"LANG=pt_BR LANGUAGE=en_GB:pt":        "en",
		"LANGUAGE=pt_BR":                      "pt",
		"LC_ALL=C LANGUAGE=pt":                "en",
	} {
		t.Run(env, func(t *testing.T) { assert.Equal(t, expected, LanguageOf(process.Env(strings.Fields(env))).code) })
	}
}

func FuzzMasker(f *testing.F) {
	for _, line := range readExamples(f) {
		f.Add(fakesecret.Expand(line, "fuzz"))
	}
	f.Fuzz(func(t *testing.T, typed string) {
		masked, first := maskTyped(typed)
		assert.Equal(t, masked != typed, first.rule != "")
		assert.Equal(t, strings.Count(typed, "\n"), strings.Count(masked, "\n"))
	})
}

// BenchmarkMasker measures the throughput at two prompt sizes.
func BenchmarkMasker(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Why does the build fail when the cache is cold?\n", "nouns": "password is ", "quotes": `key " `, "word": "aB3",
		"random": "{{alnum:32}} ",
	} {
		for size, bytes := range map[string]int{"256KiB": 256 << 10, "4MiB": 4 << 20} {
			b.Run(name+"/"+size, func(b *testing.B) {
				var text strings.Builder
				for text.Len() < bytes {
					text.WriteString(fakesecret.Expand(unit, text.String()[max(0, text.Len()-32):]))
				}
				b.SetBytes(int64(text.Len()))
				for b.Loop() {
					maskTyped(text.String())
				}
			})
		}
	}
}
