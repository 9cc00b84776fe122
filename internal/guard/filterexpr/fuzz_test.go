package filterexpr

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// FuzzAnalyze checks that no script causes a panic, and that a statement that prints the input is never hidden by the text after it.
func FuzzAnalyze(f *testing.F) {
	for _, script := range []string{
		`.items[] | select(.a == "b") | del(.data) | {name: "\(.metadata.name)"}`, `reduce .[] as [$a, {b: $c}] (0; . + $a)`,
		`{{range $k, $v := .Config.Env}}{{$v}}{{end}}`, `/^#/!{s/^\([^=]*\)=.*/\1/p;y/a/b/}`,
		`BEGIN {FS = "="} {for (i = 1; i < NF; i++) if (match($0, /[/]/)) print substr($i, 1, RLENGTH); else getline x < "f"}`,
	} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		AnalyzeSelector(script)
		AnalyzeJq(script, false, false)
		AnalyzeMatches([]string{script}, Perl)
		AnalyzeSubstitution(script, script, Extended)
		assert.NotEmpty(t, AnalyzeJq("debug | "+script, false, false).Outputs)
		assert.Less(t, AnalyzeSed("p\n"+script, SedOptions{}).Effect, PrintsNamesOnly)
		if !strings.Contains(script, "BEGIN") {
			assert.Less(t, AnalyzeAwk("{print}\n"+script, nil).Effect, PrintsNamesOnly)
		}
	})
}

func TestOversizedScriptsAreUnrecognized(t *testing.T) {
	for name, count := range map[string]int{"depth": 2 * maxDepth, "size": maxScriptBytes} {
		t.Run(name, func(t *testing.T) {
			nest := func(opening, body, closing string) string {
				return strings.Repeat(opening, count) + body + strings.Repeat(closing, count)
			}
			assert.Equal(t, []Output{{}}, AnalyzeJq(nest("(", "keys", ")"), false, false).Outputs)
			assert.Equal(t, RemovesLabels, AnalyzeAwk(nest("{", "print NR", "}"), nil).Effect)
			assert.Equal(t, RemovesLabels, AnalyzeSed(nest("{", "s/=.*//", "}"), SedOptions{}).Effect)
		})
	}
}
