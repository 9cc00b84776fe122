//go:build unix

package tests

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

const (
	samplePassword     = "marmalade7"
	productionPassword = "kelpwren41"
)

// newSampleFixture returns a repository with a human-chosen password in a test and another in its configuration.
func newSampleFixture(t *testing.T) fixture {
	f := newScanFixture(t)
	f.Write("tests/login.py", "import shop\npassword = \""+samplePassword+"\"\n")
	f.Write("config/app.yml", "db:\n  password: "+productionPassword+"\n")
	f.runBash("git add .; git commit -qm initial")
	return f
}

// getModelView returns output after Claude Code's result hook, in a session of its own.
func (f fixture) getModelView(tool string, input map[string]string, output string) string {
	event, err := json.Marshal(map[string]any{
		"hook_event_name": "PostToolUse", "session_id": fmt.Sprint(tool, input), "tool_name": tool, "tool_input": input, "tool_response": output,
	})
	require.NoError(f.t, err)
	result := f.Run(string(event), "secrets-redact")
	require.Zero(f.t, result.Status, result.Stderr)
	if result.Stdout == "" {
		return output
	}
	return result.Stdout
}

func (f fixture) readAsModel(path string) string {
	return f.getModelView("Read", map[string]string{"file_path": f.Path(path)}, f.Read(path))
}

func TestSamplePasswordIsShownWhereverItsPathIsKnown(t *testing.T) {
	f := newSampleFixture(t)
	for _, command := range []string{
		"cat tests/login.py config/app.yml",
		"cd tests && sed -n 1,9p login.py; cat ../config/app.yml",
		"cat -n tests/*.py config/*.yml",
		"tail -n +1 $(git ls-files)",
		"grep -rn password . --exclude-dir=.git",
		"git grep -n -A1 -e import -e db",
		"git grep --heading -n password",
		"git grep password HEAD",
		"git show",
		"git show -- tests; tail -1 config/app.yml",
	} {
		output := f.MustRun("bash", "-c", command)
		require.Contains(t, output, productionPassword, command)
		for route, view := range map[string]string{
			"hook":    f.getModelView("Bash", map[string]string{"command": command}, output),
			"wrapper": f.MustRun("secrets-redact", "--", "bash", "-c", command),
		} {
			assert.Contains(t, view, samplePassword, "%s: %s", route, command)
			assert.NotContains(t, view, productionPassword, "%s: %s", route, command)
		}
	}
	assert.Contains(t, f.readAsModel("tests/login.py"), samplePassword)
	assert.NotContains(t, f.Run(f.Read("tests/login.py"), "secrets-redact", "--filter").Stdout, samplePassword)

	f.runBash("git rm -q tests/login.py")
	assert.Contains(t, f.getModelView("Bash", nil, f.MustRun("git", "diff", "HEAD")), "REDACTED", "the file is no longer tracked")
}

func TestSampleFileKeepsItsOtherMasks(t *testing.T) {
	f := newSampleFixture(t)
	random, token := fakesecret.Text(fakesecret.Alnum, 20, "sample"), generateToken("sample")
	f.Write(".env", "DB_PASSWORD=Otter-Lantern-4821\n")
	f.Write("tests/keys.py", "password = '"+random+"'\ntoken = '"+token+"'\ndb_password = 'Otter-Lantern-4821'\n")
	f.runBash("ln -s ../config/app.yml tests/link.yml; git add tests; cp config/app.yml tests/untracked.yml")

	view := f.readAsModel("tests/keys.py")
	for _, secret := range []string{random, token, "Otter-Lantern-4821"} {
		assert.NotContains(t, view, secret)
	}
	assert.NotContains(t, f.readAsModel("tests/link.yml"), productionPassword)
	assert.NotContains(t, f.readAsModel("tests/untracked.yml"), productionPassword)
	assert.NotContains(t, f.getModelView("Bash", nil, "tests/login.py:2:password = '"+productionPassword+"'"), productionPassword)
}

func TestResultThatIsSentAgainStaysUnmasked(t *testing.T) {
	f := newSampleFixture(t)
	const row = `{"hook_event_name":"session.append","session_id":"%s","message":{"content":[{"text":TEXT}]}}`
	read := `{"hook_event_name":"PostToolUse","session_id":"a","tool_name":"Read","tool_input":{"file_path":"tests/login.py"},"tool_response":TEXT}`
	content := f.Read("tests/login.py")

	assert.Empty(t, f.Run(insertText(read, content), "secrets-redact").Stdout)
	assert.Empty(t, f.Run(insertText(fmt.Sprintf(row, "a"), content), "secrets-redact").Stdout)
	assert.Contains(t, f.Run(insertText(fmt.Sprintf(row, "b"), content), "secrets-redact").Stdout, "REDACTED")
}

func TestHookStartsGitOnlyForSampleValue(t *testing.T) {
	f := newSampleFixture(t)
	f.Write("tests/clean.py", "import shop\n")
	f.writeScript("~/bin/git", `echo "$*" >>"$HOME/git.log"`)
	f.Write("~/git.log", "")
	f.Setenv("PATH", f.Path("~/bin")+":"+f.Variables.Get("PATH"))

	f.readAsModel("tests/clean.py")
	f.readAsModel("config/app.yml")
	assert.Empty(t, f.Read("~/git.log"))
	assert.NotContains(t, f.readAsModel("tests/login.py"), samplePassword, "this git lists no file")
	assert.Contains(t, f.Read("~/git.log"), "ls-files")
}

func TestAllowedPathLiftsLabelOnlyMasks(t *testing.T) {
	f := newSampleFixture(t)
	random, token := fakesecret.Text(fakesecret.Alnum, 20, "allowed"), generateToken("allowed")
	f.Write("local/app.yml", "password: "+random+"\nsecret: 'v1:"+token+"'\n")
	require.NotContains(t, f.readAsModel("local/app.yml"), random)

	f.startAtTerminal("allow", "--path", "local/app.yml").answer(allowQuestion, "y").waitForExit(0)

	view := f.getModelView("Bash", map[string]string{"command": "cat local/app.yml config/app.yml"}, f.Read("local/app.yml")+f.Read("config/app.yml"))
	assert.Contains(t, view, random)
	assert.NotContains(t, view, token)
	assert.NotContains(t, view, productionPassword)
	assert.Contains(t, f.readAsModel("local/app.yml"), random, "in the session that had learned the value")
}

func TestScanRatesSampleFilesLow(t *testing.T) {
	f := newSampleFixture(t)
	f.Write("compose.yml", "POSTGRES_PASSWORD: wiki\nPOSTGRES_USER: wiki\nMYSQL_PASSWORD: root123\n")
	f.Write("docs/api.md", "api_key: "+fakesecret.Text(fakesecret.Alnum, 24, "docs")+"\n"+generateToken("docs")+"\n")
	f.runBash("git add .")

	assert.Equal(t, []string{"medium config/app.yml:2 labelled-value", "low docs/api.md:1 labelled-value", "high docs/api.md:2 github-pat"}, f.listFindings())
	assert.Equal(t, []string{"medium docs/api.md:1 labelled-value", "high docs/api.md:2 github-pat"}, f.listFindings("--staged"))
}
