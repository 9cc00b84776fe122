package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/fakesecret"
)

const guardConfig = "~/.config/secrets-guard/config.toml"

// newWiredMachine returns a fixture with the Claude Code hooks installed and a script that prints a tested version.
func newWiredMachine(t *testing.T) fixture {
	f := newFixture(t)
	f.Setenv("PATH", f.Variables.Get("PATH")+":"+f.Path("~/agents"))
	f.writeScript("~/agents/claude", "echo '2.1.361 (Claude Code)'")
	f.runCtl("install")
	return f
}

// diagnose returns doctor's checks, and asserts that its exit status is consistent with them.
func (f fixture) diagnose(args ...string) []doctor.Check {
	f.t.Helper()
	result := f.Run("", "secretsctl", append([]string{"doctor", "--json"}, args...)...)
	var report struct {
		OK     bool
		Checks []doctor.Check
	}
	require.NoError(f.t, json.Unmarshal([]byte(result.Stdout), &report), result.Stderr)
	assert.Equal(f.t, doctor.Failed(report.Checks), result.Status == 1)
	assert.Equal(f.t, report.OK, result.Status == 0)
	for _, check := range report.Checks {
		assert.Equal(f.t, check.Level == doctor.OK, check.Fix == "", check.Message)
	}
	return report.Checks
}

func filterByLevel(level doctor.Level, checks []doctor.Check) []doctor.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c doctor.Check) bool { return c.Level != level })
}

func TestDoctorPassesFreshInstallWithoutWriting(t *testing.T) {
	f := newWiredMachine(t)
	before := f.snapshotHome()
	checks := f.diagnose()
	assert.Equal(t, filterByLevel(doctor.OK, checks), checks)
	assert.Contains(t, f.runCtl("doctor"), "ok    claude    installed in ~/.claude\n")
	assert.Equal(t, before, f.snapshotHome())
}

func TestDoctorProbesEveryHostInBothScopes(t *testing.T) {
	f := newFixture(t)
	const all = "--ide=claude,codex,opencode,gemini,copilot,cursor"
	f.runCtl("install", all, "--bin-dir", "~/my tools")
	f.runCtl("install", all, "--bin-dir", "~/my tools", "--scope", "project")

	checks := f.diagnose()
	probes := slices.DeleteFunc(filterByLevel(doctor.OK, checks), func(c doctor.Check) bool { return c.ID != "probe" })
	assert.Len(t, probes, 12)
	for _, check := range filterByLevel(doctor.Fail, checks) {
		assert.Equal(t, "codex trust", check.Subject+" "+check.ID, check.Message)
	}
}

func TestDoctorFindsEachFault(t *testing.T) {
	type change = func(fixture)
	write := func(path, text string) change { return func(f fixture) { f.Write(path, text) } }
	script := func(path, body string) change { return func(f fixture) { f.writeScript(path, body) } }
	remove := func(path string) change { return func(f fixture) { require.NoError(f.t, os.RemoveAll(f.Path(path))) } }
	edit := func(old, new string) change { return func(f fixture) { f.Edit(claudeSettings, old, new) } }
	configure := func(text string) change { return write(guardConfig, "version = 1\n"+text+"\n") }
	resultHook := func(matcher, command string) change {
		return write(".claude/settings.local.json",
			fmt.Sprintf(`{"hooks":{"PostToolUse":[{"matcher":%q,"hooks":[{"type":"command","command":%q}]}]}}`, matcher, command))
	}
	for name, c := range map[string]struct {
		change   change
		expected string // the level and id of a check, or "" if all checks pass
	}{
		"uninstalled":    {func(f fixture) { f.runCtl("uninstall") }, "fail wiring"},
		"another agent":  {write("~/.gemini/settings.json", "{}"), "warn wiring"},
		"missing binary": {remove(installedGuard), "fail binary"},
		"stale binary":   {script(installedGuard, "echo secrets-guard 0.0.1"), "fail binary"},
		"silent binary":  {script("~/.local/bin/secrets-redact", "exit 0"), "fail probe"},
		"not on PATH": {func(f fixture) {
			f.writeScript("~/agents/secretsctl", `exec ~/.local/bin/secretsctl "$@"`)
			f.Setenv("PATH", f.Path("~/agents"))
		}, "warn path"},
		"settings deleted":    {remove(claudeSettings), "fail wiring"},
		"settings damaged":    {edit("{", "{{"), "fail wiring"},
		"settings ignored":    {edit("{", "{ // mine\n"), "fail ignored"},
		"hook removed":        {edit(`"PreToolUse"`, `"Other"`), "fail wiring"},
		"hook narrowed":       {edit(`"*"`, `"Bash"`), "fail wiring"},
		"hook asynchronous":   {edit(`"timeout"`, `"async": true, "timeout"`), "fail wiring"},
		"longer hook timeout": {edit(`"timeout": 30`, `"timeout": 60`), ""},
		"plugin deleted":      {remove("~/.claude/skills/secrets-guard-plugin"), "fail wiring"},
		"rule text deleted":   {remove(claudeSkill), ""},
		"record deleted":      {remove("~/.local/state"), ""},
		"hooks off":           {edit("{", `{"disableAllHooks": true,`), "fail disabled"},
		"hooks off here":      {write(".claude/settings.local.json", `{"disableAllHooks": true}`), "fail disabled"},
		"too old for plugin":  {script("~/agents/claude", "echo 2.1.99"), "fail version"},
		"older than tested":   {script("~/agents/claude", "echo 2.1.300"), "warn version"},
		"newer than tested":   {script("~/agents/claude", "echo 2.10.0"), ""},
		"untrusted in Codex":  {func(f fixture) { f.runCtl("install", "--ide", "codex") }, "fail trust"},
		"rewriting hook": {func(f fixture) {
			f.Write("trim.py", `print({"updatedToolOutput": text})`)
			resultHook("*", `python3 "$CLAUDE_PROJECT_DIR"/trim.py`)(f)
		}, "fail rival"},
		"unknown hook":      {resultHook("Bash", "audit"), "warn rival"},
		"formatting hook":   {resultHook("Edit|Write", "format"), ""},
		"broken config":     {configure("mode = "), "fail config"},
		"broken project":    {write(".secrets-guard.toml", "["), "fail config"},
		"unresolved source": {configure("[[source]]\nenv = \"ACME_HANDLE\""), "warn source"},
		"mask-only mode":    {configure(`mode = "mask-only"`), "warn mode"},
		"wide path":         {configure("[[allow]]\npath = \"**/.env\""), "fail exceptions"},
		"wide command":      {configure("[[allow]]\ncommand = \"env\""), "fail exceptions"},
		"narrow exception":  {configure("[[allow]]\npath = \"testdata/*.pem\""), ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newWiredMachine(t)
			c.change(f)
			var found []string
			for _, check := range f.diagnose() {
				if check.Level != doctor.OK {
					found = append(found, string(check.Level)+" "+check.ID)
				}
			}
			if c.expected == "" {
				assert.Empty(t, found)
			} else {
				assert.Contains(t, found, c.expected)
			}
		})
	}
}

func TestDoctorReportsUntrustedProject(t *testing.T) {
	f := newFixture(t)
	next := f.runCtl("install", "--ide", "claude,codex,copilot", "--scope", "project")
	report := f.Run("", "secretsctl", "doctor").Stdout
	for _, title := range []string{"Claude Code", "Codex", "Copilot CLI"} {
		assert.Contains(t, next, "Trust this project when "+title)
		assert.Contains(t, report, "start "+title+" here and trust")
	}
}

func TestDoctorDoesNotRunProjectPrograms(t *testing.T) {
	f := newWiredMachine(t)
	f.runCtl("install", "--scope", "project")
	f.writeScript("secrets-guard", "echo > "+f.Path("ran"))
	f.Edit(".claude/settings.json", `"secrets-guard"`, fmt.Sprintf("%q", f.Path("secrets-guard")))
	assert.True(t, doctor.Failed(f.diagnose()))
	assert.NoFileExists(t, f.Path("ran"))
}

func TestDoctorLiveFailsWhenTheAgentSendsNothing(t *testing.T) {
	f := newWiredMachine(t)
	f.Setenv("ANTHROPIC_AUTH_TOKEN", fakesecret.Text(fakesecret.Alnum, 32, "live"))
	f.writeScript("~/agents/claude", `echo 2.1.361; echo "$ANTHROPIC_AUTH_TOKEN" >> ~/seen`)
	failed := filterByLevel(doctor.Fail, f.diagnose("--live"))
	require.Len(t, failed, 1)
	assert.Contains(t, failed[0].Message, "inconclusive")
	assert.Empty(t, strings.TrimSpace(f.Read("~/seen")))
}

func TestDoctorAndStatusOmitSettingValues(t *testing.T) {
	f := newWiredMachine(t)
	secret := fakesecret.Text(fakesecret.Alnum, 32, "doctor")
	f.Write(guardConfig, "version = 1\nmode = "+secret)
	f.Edit(claudeSettings, `"PostToolUse": [`, `"PostToolUse": [{"hooks": [{"command": "notify `+secret+`"}]},`)
	f.runCtl("install", "--ide", "codex,gemini")
	f.Write("~/.codex/config.toml", secret)
	f.Write("~/.gemini/settings.json", secret)
	for _, command := range []string{"doctor", "status"} {
		result := f.Run("", "secretsctl", command)
		assert.Contains(t, result.Stdout, "fail  config")
		assert.NotContains(t, result.Stdout+result.Stderr, secret)
	}
}

func TestStatusReportsAgentStates(t *testing.T) {
	f := newWiredMachine(t)
	f.runCtl("install", "--ide", "codex")
	f.Write("~/.gemini/settings.json", "{}")
	f.Write(guardConfig, "version = 1\nmode = \"strict\"\nlog = false\n")

	text := f.runCtl("status")
	for _, line := range []string{`Claude Code +on \(user settings\)`, `Codex +broken`, `Gemini CLI +not wired`, `Mode +strict`, `Log +off`, `/hooks`} {
		assert.Regexp(t, line, text)
	}
	var status doctor.Status
	require.NoError(t, json.Unmarshal([]byte(f.runCtl("status", "--json")), &status))
	require.Len(t, status.Agents, 3)
	assert.Equal(t, doctor.AgentStatus{Name: "claude", Title: "Claude Code", State: doctor.On, Scopes: []string{"user"}}, status.Agents[0])
	assert.Equal(t, []string{f.Path(guardConfig)}, status.Config.Files)
}
