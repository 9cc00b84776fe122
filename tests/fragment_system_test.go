//go:build system

package tests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
)

func TestSystemFragmentsInOutputOfPythonTools(t *testing.T) {
	env, value := testenv.New(t).WithCommands(), fakesecret.Text(fakesecret.Alnum, 32, "python")
	env.Setenv("SHOP_TOKEN", value)
	env.Write("test_shop.py", "import os\ndef test_shop():\n    actual = os.getenv('SHOP_TOKEN')\n    assert actual == 'expected'\n")
	env.Write("table.py", `import os, sys, rich, rich.table
table = rich.table.Table(rich.table.Column("item", width=14, overflow=sys.argv[1]), "note")
table.add_row(os.getenv("SHOP_TOKEN"), "in use")
rich.print(table)
`)
	for name, arguments := range map[string][]string{
		"pytest":         {"-m", "pytest", "-q", "--color=yes"},
		"folded cell":    {"table.py", "fold"},
		"truncated cell": {"table.py", "ellipsis"},
	} {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, env.Run("", "/usr/bin/python3", arguments...).Stdout, value[:12])
			output := env.Run("", "secrets-redact", append([]string{"--", "/usr/bin/python3"}, arguments...)...).Stdout
			assert.Contains(t, output, "<REDACTED:")
			for start := range len(value) - 11 {
				assert.NotContains(t, output, value[start:start+12])
			}
		})
	}
}
