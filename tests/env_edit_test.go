//go:build unix

package tests

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/testenv"
)

var envEditSecret = fakesecret.Expand("{{alnum:32}}", "env-edit")

func TestEnvEditKeepsOtherBytes(t *testing.T) {
	encodeUTF16 := func(text string) string { return string(filesystem.EncodeTextLike([]byte("\xff\xfe"), text)) }
	for name, c := range map[string]struct{ file, before, command, after string }{
		"replace":            {".env", "# a\r\n  export A = 1  # why\r\nB=\xe9", "set A=2", "# a\r\n  export A = 2  # why\r\nB=\xe9"},
		"quotes":             {".env", "A=\"1\";\nA='1' #\n", "set A=2", "A=\"2\";\nA='2' #\n"},
		"needs quotes":       {".env", "A=1\n", "set A=b$c#d", "A='b$c#d'\n"},
		"empty":              {".env", "A= # why\n", "set A=1", "A=1 # why\n"},
		"to empty":           {".env", "A = 1\nB=2\n", "set A=", "A = \"\"\nB=2\n"},
		"hash":               {".env", "A=b#\n", "set A=c", "A=c\n"},
		"multi-line":         {".env", "A='b\nc'\nB=1\n", "set A=d", "A='d'\nB=1\n"},
		"append":             {".env", "\uFEFF# A=0\r\nexport B=1", "set A=2", "\uFEFF# A=0\r\nexport B=1\r\nexport A=2\r\n"},
		"UTF-16":             {".env", encodeUTF16("A=1\r\n"), "set A=é", encodeUTF16("A='é'\r\n")},
		"UTF-16 without BOM": {".env", encodeUTF16("A=1\r\n")[2:], "set B=2", encodeUTF16("A=1\r\nB=2\r\n")[2:]},
		"script":             {".envrc", "use flake\n", "set A=it's$5", "use flake\nexport A='it'\\''s$5'\n"},
		"placeholder":        {".env", "API_KEY=your-api-key-here\nDB_PASSWORD=changeme\n", "set API_KEY=1", "API_KEY=1\nDB_PASSWORD=changeme\n"},
		"unset":              {".env", "A=1\r\nB=2\r\nA=3 # why\r\n", "unset A", "B=2\r\n# why\r\n"},
		"unset placeholder":  {".env", "DB_PASSWORD=changeme\n", "unset DB_PASSWORD", ""},
		"unset missing":      {".env", "B=2", "unset A", "B=2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			target := f.Write("shared/"+c.file, c.before)
			require.NoError(t, os.Chmod(target, 0o640))
			require.NoError(t, os.Symlink(target, f.Path(c.file)))
			subcommand, operand, _ := strings.Cut(c.command, " ")
			f.runCtl("env", subcommand, c.file, operand)
			assert.Equal(t, c.after, f.Read(target))
			info, err := os.Stat(target)
			require.NoError(t, err)
			assert.EqualValues(t, 0o640, info.Mode())
		})
	}
}

func TestEnvEditRefusesWithoutChange(t *testing.T) {
	secretLine := "API_KEY=" + envEditSecret + "\n"
	for name, c := range map[string]struct{ content, command, message string }{
		"replace secret":  {secretLine, "set .env API_KEY=x", "ask the user to run this in their own terminal: secretsctl env set "},
		"regenerate":      {secretLine, "set .env API_KEY --generate", "/.env API_KEY --generate"},
		"unset secret":    {secretLine, "unset .env API_KEY", "only the user may delete"},
		"short password":  {"DB_PASSWORD=otter\n", "unset .env DB_PASSWORD", "only the user"},
		"URL":             {"DB=postgres://app:Xy7k2mQ9z@db/shop\n", "set .env DB=x", "only the user"},
		"earlier value":   {secretLine + "API_KEY=\n", "set .env API_KEY=x", "only the user"},
		"shared line":     {"export A=1 " + secretLine, "set .env A=2", "line 1 is not a single"},
		"other syntax":    {"A=1\nAPI_KEY: " + envEditSecret, "set .env API_KEY=x", "line 2 is not a single"},
		"no value":        {"", "set .env API_KEY", "not to paste the value into the chat: secretsctl env set "},
		"mask":            {"", "set .env API_KEY=<REDACTED:32:k7f2>", "contains a mask"},
		"secret as name":  {secretLine, "set .env " + envEditSecret, "not a variable's name"},
		"secret argument": {"", "set .env API_KEY " + envEditSecret, "NAME=VALUE"},
		"no common quote": {"", "set .env A=it's$5", "no common way to quote"},
		"other format":    {"[default]\nA=1\n", "set .env A=2", "not a dotenv file"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Write(".env", c.content)
			result := f.Run("", "secretsctl", strings.Fields("env "+c.command)...)
			assert.NotZero(t, result.Status)
			assert.Contains(t, result.Stderr, c.message)
			assert.NotContains(t, result.Stdout+result.Stderr, envEditSecret)
			assert.Equal(t, c.content, f.Read(".env"))
		})
	}
}

func TestEnvSetReadsStdinAndGenerates(t *testing.T) {
	f := newFixture(t)
	assert.Equal(t, testenv.Result{Stdout: "Set API_KEY in .env.\n"}, f.Run(envEditSecret+"\n", "secretsctl", "env", "set", ".env", "API_KEY"))
	f.Write(".env.example", "SESSION_SECRET=dev-only-4711\n")
	f.runCtl("env", "set", ".env", "SESSION_SECRET=dev-only-4711")
	assert.Equal(t, "Set SESSION_SECRET in .env.\n", f.runCtl("env", "set", ".env", "SESSION_SECRET", "--generate"))
	assert.Regexp(t, "^API_KEY="+envEditSecret+"\nSESSION_SECRET=[0-9a-f]{64}\n$", f.Read(".env"))
	info, err := os.Stat(f.Path(".env"))
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode())
}

func TestEnvEditAtTerminal(t *testing.T) {
	f := newFixture(t)
	f.Write(".env", "DB_PASSWORD=otter\n")
	output := f.startAtTerminal("env", "set", ".env", "DB_PASSWORD").answer("(hidden)", envEditSecret+"\r").answer("Really replace", "y").waitForExit(0)
	assert.NotContains(t, output, envEditSecret)
	f.startAtTerminal("env", "unset", ".env", "DB_PASSWORD").answer("Really delete", "\r").waitForExit(1)
	assert.Equal(t, "DB_PASSWORD="+envEditSecret+"\n", f.Read(".env"))
	f.startAtTerminal("env", "unset", ".env", "DB_PASSWORD").answer("Really delete", "y").waitForExit(0)
	assert.Empty(t, f.Read(".env"))
}

func TestEnvSetInParallelKeepsEveryVariable(t *testing.T) {
	const processCount = 12
	env := testenv.New(t).WithCommands()
	env.MustRun("bash", "-c", fmt.Sprintf("for i in {1..%d}; do secretsctl env set .env V$i=1 & done; wait", processCount))
	assert.Len(t, strings.Fields(env.Read(".env")), processCount)
}

func TestEnvDiff(t *testing.T) {
	f := newFixture(t)
	f.Write("a", "SAME_KEY="+envEditSecret+"\nDB_PASSWORD=otter\nPORT=80\nOLD=1\n")
	f.Write("b", "export SAME_KEY='"+envEditSecret+"'\r\nDB_PASSWORD=heron\r\nPORT=81\r\nNEW="+envEditSecret)
	f.Write("c", "API_KEY: 1\n")
	f.Write("d", "API_KEY: 2\n")
	expected := "--- a\n+++ b\n-DB_PASSWORD=<REDACTED:5>\n+DB_PASSWORD=<REDACTED:5>\n+NEW=<REDACTED:32>\n-OLD=1\n-PORT=80\n+PORT=81\n"
	assert.Equal(t, testenv.Result{Stdout: expected, Status: 1}, f.Run("", "secretsctl", "env", "diff", "a", "b"))
	assert.Equal(t, testenv.Result{}, f.Run("", "secretsctl", "env", "diff", "a", "a"))
	assert.Equal(t, 1, f.Run("", "secretsctl", "env", "diff", "c", "d").Status)
	assert.Equal(t, 2, f.Run("", "secretsctl", "env", "diff", "a", "missing").Status)
}

func TestGuardAllowsEnvCommands(t *testing.T) {
	for command, isAllowed := range map[string]bool{
		`secretsctl env set .env PORT=81`:                   true,
		`secretsctl env set .env SESSION_SECRET --generate`: true,
		`secretsctl env set .env.test API_KEY="$API_KEY"`:   true,
		`gh auth token | secretsctl env set .env GH_TOKEN`:  true,
		`secretsctl env unset .env DEBUG`:                   true,
		`secretsctl env diff .env .env.example`:             true,
		`secretsctl env set .env 'API_KEY=<REDACTED:32>'`:   false,
	} {
		t.Run(command, func(t *testing.T) {
			f := newFixture(t)
			f.Write(".env", "API_KEY="+envEditSecret+"\n")
			result := f.Run(fmt.Sprintf(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q}}`, command), "secrets-guard")
			assert.Equal(t, isAllowed, result == testenv.Result{}, result)
		})
	}
}

func TestOverwriteAdviceSetsVariables(t *testing.T) {
	env := testenv.New(t).WithCommands()
	env.Write(".env", "API_KEY="+envEditSecret+"\r\nPORT=80 # web")
	denial := env.Run(`{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"file_path":".env","content":"PORT=81\nDEBUG=1\n"}}`, "secrets-guard")
	_, advice, found := strings.Cut(denial.Stderr, "Instead, run: ")
	require.True(t, found, denial)
	advice, _, _ = strings.Cut(advice, "\n")
	env.MustRun("bash", "-c", advice)
	assert.Equal(t, "API_KEY="+envEditSecret+"\r\nPORT=81 # web\r\nDEBUG=1\r\n", env.Read(".env"))
}
