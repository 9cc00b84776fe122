package tests

import (
	"archive/tar"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/testenv"
)

// evaluateCommand returns the guard's denial of command and its advice, or two empty strings.
func evaluateCommand(t *testing.T, env *testenv.Env, command string) (denial, advice string) {
	reply := sendClaudeCall(t, env, "PreToolUse", "Bash", toolInput{"command": command})
	denial, advice, _ = strings.Cut(gjson.Get(reply, "hookSpecificOutput.permissionDecisionReason").Str, "Instead, run: ")
	return denial, advice
}

// monorepoSecretFiles are ignored, except that .env.local is untracked and .env.production is modified.
var monorepoSecretFiles = []string{".env", "apps/api/.env", "local/deep/.env", "infra/terraform.tfvars", ".env.local", ".env.production"}

func formatSecretFile(name string) string { return `API_TOKEN="` + generateMaskedSecret(name) + "\"\n" }

func newMonorepo(t *testing.T) *testenv.Env {
	env := testenv.New(t).WithCommands()
	env.Write(".gitignore", ".env\n*.tfvars\nlocal/\ndist/\n")
	env.Write(".env.production", "API_TOKEN=\n")
	env.Write("apps/api/main.js", "start()\n")
	env.Write("apps/web/.env.test", formatSecretFile("committed"))
	env.MustRun("bash", "-c", "git init -q && git config user.name a && git config user.email a@example.com && git add -A && git commit -qm first")
	for _, name := range monorepoSecretFiles {
		env.Write(name, formatSecretFile(name))
	}
	env.Write("dist/.env", formatSecretFile("committed"))
	env.Write("apps/api/notes.txt", "untracked\n")
	for name, content := range map[string]string{"skeleton.tar": "PORT=1\n", "saved.tar": formatSecretFile(".env")} {
		var archive bytes.Buffer
		writer := tar.NewWriter(&archive)
		require.NoError(t, writer.WriteHeader(&tar.Header{Name: "./.env", Mode: 0o600, Size: int64(len(content))}))
		_, err := writer.Write([]byte(content))
		require.NoError(t, err)
		require.NoError(t, writer.Close())
		env.Write("~/"+name, archive.String())
	}
	return env
}

// listLostFiles returns the elements of monorepoSecretFiles whose secret is neither in the file nor in ~/.secrets.
func listLostFiles(env *testenv.Env) (lost []string) {
	backups, _ := fs.Glob(os.DirFS(env.Path("~/.secrets")), "*")
	for _, name := range monorepoSecretFiles {
		text, _ := os.ReadFile(env.Path(name))
		for _, backup := range backups {
			text = append(text, env.Read(filepath.Join(env.Path("~/.secrets"), backup))...)
		}
		if !bytes.Contains(text, []byte(generateMaskedSecret(name))) {
			lost = append(lost, name)
		}
	}
	return lost
}

func TestAdviceForDestructiveCommandKeepsSecrets(t *testing.T) {
	for command, effect := range map[string]string{
		"git clean -fd":                                     "! test -e apps/api/notes.txt",
		"git clean -fdx":                                    "! test -e apps/api/notes.txt && test -e local/deep/.env",
		"git clean -fdX":                                    "! test -e dist && test -e local/deep/.env -a -e infra/terraform.tfvars",
		"cd apps && git clean -fx api && ls":                "! test -e apps/api/notes.txt && test -e apps/api/.env",
		"git checkout .env.production":                      "git diff --quiet",
		"git checkout -- .":                                 "git diff --quiet",
		"git checkout -f":                                   "git diff --quiet",
		"git restore .":                                     "git diff --quiet",
		"git -C apps reset --hard; true":                    "git diff --quiet",
		"git rm -f .env.production":                         "! test -e .env.production",
		"git stash -q && git stash pop -q && git restore .": "git diff --quiet",
		"git clean -fdx apps/*/":                            "! test -e apps/api/notes.txt && test -e apps/api/.env",
		"find apps local -name .env -delete":                "! test -e local/deep/.env",
		"find . -name '*.tfvars' -delete":                   "! test -e infra/terraform.tfvars",
		"find . -name terraform.tfvars -not -path '*/node_modules/*' | xargs rm": "! test -e infra/terraform.tfvars",
		"rm .env.local":                      "! test -e .env.local",
		"rm -rf apps local":                  "! test -e apps -o -e local",
		"tar xf ~/skeleton.tar":              "grep -q PORT .env",
		"tar -xf ~/skeleton.tar -C apps/api": "grep -q PORT apps/api/.env",
	} {
		t.Run(command, func(t *testing.T) {
			control := newMonorepo(t)
			control.MustRun("bash", "-c", command)
			require.NotEmpty(t, listLostFiles(control))

			env := newMonorepo(t)
			denial, advice := evaluateCommand(t, env, command)
			require.Contains(t, denial, "secret-overwrite")
			denial, _ = evaluateCommand(t, env, advice)
			require.Empty(t, denial, advice)
			env.MustRun("bash", "-c", advice)
			assert.Empty(t, listLostFiles(env), advice)
			assert.Zero(t, env.Run("", "bash", "-c", effect).Status, advice)
			denial, _ = evaluateCommand(t, env, "cat ~/.secrets/backup-env-1")
			assert.NotEmpty(t, denial)
		})
	}
}

func TestCommandThatLosesNoSecretIsAllowed(t *testing.T) {
	env := newMonorepo(t)
	for _, command := range []string{
		"git clean -fdxn", "git clean -fd apps", "git clean -fdx dist", "git clean -fd -e '.env*'", "git checkout -b topic", "git checkout master",
		"git checkout -- apps", "git restore --staged .", "git reset", "git stash && git reset --hard", "rm -rf dist",
		"find apps -name .env -not -path '*/api/*' -delete", "find apps -maxdepth 1 -name .env -delete", "rm -rf apps/web",
		"tar xf ~/saved.tar", "tar xkf ~/skeleton.tar", "tar xf ~/skeleton.tar --exclude=.env", "tar xf ~/skeleton.tar -C apps/web",
	} {
		t.Run(command, func(t *testing.T) {
			denial, _ := evaluateCommand(t, env, command)
			assert.Empty(t, denial)
		})
	}
	denial, _ := evaluateCommand(t, env, "rm -rf apps/web dist .git")
	assert.Contains(t, denial, "secret-overwrite", "the last copies")
}

func TestUntaggedMaskInEditGetsItsTag(t *testing.T) {
	first, second := generateMaskedSecret("first"), generateMaskedSecret("second")
	for name, c := range map[string]struct{ content, view string }{
		".env":    {"A_TOKEN=" + first + "\nB_TOKEN=" + second + "\n", "safe-env .env"},
		"app.yml": {"a_token: " + first + "\nb_token: " + second + "\n", "secrets-redact --filter < app.yml"},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t).WithCommands()
			path := env.Write(name, c.content)
			line := strings.Split(env.MustRun("bash", "-c", c.view), "\n")[1]
			edit := func(old string) string {
				return sendClaudeCall(t, env, "tool.call", "Edit", toolInput{"file_path": path, "old_string": old, "new_string": "OLD_" + old})
			}
			reply := edit(line)
			require.NotContains(t, reply, second)
			tagged := regexp.MustCompile(`these masks: (.*?>)`).FindStringSubmatch(gjson.Get(reply, "deny").Str)
			require.NotNil(t, tagged, reply)
			assert.Equal(t, "OLD_"+strings.Split(c.content, "\n")[1], gjson.Get(edit(tagged[1]), "input.new_string").Str)
		})
	}
}

func TestAuthoredValueInDotenvFileIsReadBack(t *testing.T) {
	env, authored, secret := testenv.New(t).WithCommands(), generateMaskedSecret("authored"), generateMaskedSecret("user")
	line := "ADMIN_PASSWORD=" + authored + "\n"
	require.Empty(t, sendClaudeCall(t, env, "PreToolUse", "Write", toolInput{"file_path": env.Path(".env"), "content": line}))
	env.Write(".env", line)
	denial, _ := evaluateCommand(t, env, "rm .env")
	assert.Empty(t, denial)

	env.Write(".env", line+"API_TOKEN="+secret+"\n")
	for command, isDenied := range map[string]bool{
		"grep ADMIN_PASSWORD .env": false, "grep API_TOKEN .env": true, "rm .env": true,
		"echo NEW_TOKEN=" + authored + "2 >> .env; grep NEW_TOKEN .env": false, "echo A=1 >> .env; tail -2 .env": true,
	} {
		denial, _ = evaluateCommand(t, env, command)
		assert.Equal(t, isDenied, denial != "", command)
	}
	masked := maskInSession(t, env, env.Read(".env"))
	assert.Contains(t, masked, line)
	assert.NotContains(t, masked, secret)
}

func TestSafeEnvListsAssignmentsOfOtherLoaders(t *testing.T) {
	env, secret := testenv.New(t).WithCommands(), generateMaskedSecret("loose")
	env.Write(".env", "2FA_SECRET="+secret+"\nSMTP_PASSWORD: otter\nLOG_LEVEL: debug\nadmin: otter\n")
	result := env.Run("", "safe-env", ".env")
	assert.Equal(t, "2FA_SECRET=<REDACTED:32>\nLOG_LEVEL=debug\nSMTP_PASSWORD=<REDACTED:5>\n", result.Stdout)
	assert.Contains(t, result.Stderr, "line 4")
}

func TestAgentCannotDisableOpenCodePlugin(t *testing.T) {
	env := testenv.New(t).WithCommands()
	path := env.Write("opencode.json", `{"plugins":["other"]}`)
	for entry, isDenied := range map[string]bool{`"-secrets-guard"`: true, `"-*"`: true, `"-other"`: false, `"secrets-guard"`: false} {
		reply := sendClaudeCall(t, env, "PreToolUse", "Edit", toolInput{"file_path": path, "old_string": `"other"`, "new_string": entry})
		assert.Equal(t, isDenied, strings.Contains(reply, "self-protection"), entry)
		denial, _ := evaluateCommand(t, env, `echo '{"plugins":[`+entry+`]}' > opencode.json`)
		assert.Equal(t, isDenied, denial != "", entry)
	}
}

func TestAdviceForSearchOfManyFilesShowsMatches(t *testing.T) {
	env := newMonorepo(t)
	for _, command := range []string{"find . -name '.env' | xargs grep API_TOKEN", "grep API_TOKEN .env*"} {
		_, advice := evaluateCommand(t, env, command)
		output := env.MustRun("bash", "-c", advice)
		assert.Contains(t, output, ".env:API_TOKEN=", advice)
		assert.NotContains(t, output, generateMaskedSecret(".env"), advice)
	}
}

func TestUntaggedMaskInPatchGetsItsTag(t *testing.T) {
	env, secret := testenv.New(t).WithCommands(), generateMaskedSecret("patch")
	env.Write("app.yml", "db:\n  password: "+secret+"\n  pool: 5\n")
	sendPatch := func(masked string) string {
		patch := "*** Begin Patch\n*** Update File: app.yml\n@@\n   password: " + masked + "\n-  pool: 5\n+  pool: 6\n*** End Patch\n"
		return sendMaskEvent(t, env, "secrets-guard", "codex", toolInput{"hook_event_name": "PreToolUse", "permission_mode": "bypassPermissions", "tool_name": "apply_patch", "tool_input": toolInput{"command": patch}})
	}
	reply := sendPatch("<REDACTED:32>")
	require.NotContains(t, reply, secret)
	tagged := regexp.MustCompile(`<REDACTED:32:\w{4}>`).FindString(gjson.Get(reply, "hookSpecificOutput.permissionDecisionReason").Str)
	require.NotEmpty(t, tagged, reply)
	assert.Contains(t, sendPatch(tagged), "password: "+secret)
}
