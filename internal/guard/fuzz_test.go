package guard_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

// A first line that dumps the environment is denied whatever follows it, and Evaluate does not panic.
func FuzzEvaluate(f *testing.F) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(f, err)
	for _, file := range files {
		for _, golden := range readGoldenCases(f, file) {
			f.Add(golden.call.Command, golden.call.PowerShell)
		}
	}
	env := testenv.New(f)
	f.Fuzz(func(t *testing.T, command string, powerShell bool) {
		evaluate(env, toolcall.Call{Command: command, PowerShell: powerShell})
		assert.True(t, evaluate(env, toolcall.Call{Command: "printenv\n" + command, PowerShell: powerShell}).Denied())
	})
}

// The guard neither panics nor hangs on inline code, a filter or a query.
func FuzzInlineCode(f *testing.F) {
	for _, file := range []string{"testdata/interpreters.txt", "testdata/filters.txt"} {
		for _, golden := range readGoldenCases(f, file) {
			_, code, _ := strings.Cut(golden.call.Command, "'")
			f.Add(strings.TrimSuffix(code, "'"))
		}
	}
	env := testenv.New(f)
	f.Fuzz(func(t *testing.T, code string) {
		quoted, err := syntax.Quote(strings.ReplaceAll(code, "\x00", ""), syntax.LangBash)
		require.NoError(t, err)
		for _, program := range []string{"python3 -c", "node -e", "ruby -e", "perl -e", "perl -ne", "php -r", "sed -n", "awk", "jq", "grep -o"} {
			assert.True(t, evaluate(env, shellCall("env | "+program+" "+quoted+" >/dev/null; env")).Denied())
		}
	})
}
