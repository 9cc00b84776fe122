package shellparse

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// listCommands returns the commands in node, with ? for each part that is not literal text.
func listCommands(node Node) (found []string) {
	var children []Node
	switch node := node.(type) {
	case Command:
		var words []string
		for _, word := range node.Words {
			words = append(words, formatWord(word))
		}
		if len(words) > 0 {
			return []string{strings.Join(words, " ")}
		}
	case List:
		children = node
	case Pipeline:
		children = node
	case Conditional:
		children = []Node{node.Body}
	case Subshell:
		children = []Node{node.Body}
	}
	for _, child := range children {
		found = append(found, listCommands(child)...)
	}
	return found
}

func formatWord(word Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		if literal, ok := part.(Text); ok {
			text.WriteString(string(literal))
		} else {
			text.WriteByte('?')
		}
	}
	return text.String()
}

func TestParseExtractsCommands(t *testing.T) {
	for _, c := range []struct {
		dialect  Dialect
		text     string
		expected []string
	}{
		{POSIX, `"a"'b'\c $'\x64' "\e$f" # g`, []string{`abc d \e?`}},
		{POSIX, "a && b || c | d", []string{"a", "b", "c", "d"}},
		{POSIX, "time (export -p A=1)", []string{"export -p ="}},
		{POSIX, "cat <<'EOF'\nenv\nEOF\nb", []string{"cat", "b"}},
		{POSIX, "a\nfi\nb", []string{"a", "b"}},
		{POSIX, "a\r\nb\xff\r\n", []string{"a", "b?"}},
		{PowerShell, "A -B 'c d' \"e$f\" <# g #> | H; if ($i) { J }", []string{"A -B c d e?", "H", "J"}},
		{PowerShell, "$env:A -eq 1", []string{"test ?"}},
		{Cmd, `@echo "a&b" %C% && set D`, []string{"echo a&b ?", "get-childitem env:D*"}},
	} {
		t.Run(c.text, func(t *testing.T) {
			tree, err := Parse(c.text, c.dialect)
			require.NoError(t, err)
			assert.Equal(t, c.expected, listCommands(tree))
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("if a; then b ${c:-$(d)} {e,f} >g; fi <<h\n")
	f.Add("foreach ($a in b) { \"$($a.c[0])\" | % { [d]::e(@{f=1}) } }")
	f.Add(`for /f "delims==" %a in ('set') do @echo %a=%b & c 2>&1`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []Dialect{POSIX, PowerShell, Cmd} {
			if _, err := Parse(text, dialect); err != nil {
				assert.ErrorIs(t, err, ErrTooDeep)
				assert.Greater(t, len(text), MaxDepth/4, "short text cannot be deep")
			}
		}
	})
}
