//go:build wine && linux

package wine

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
)

var password = fakesecret.Expand("{{alnum:24}}", "wine")

type object = map[string]any

func TestHooksDenyMaskAndLog(t *testing.T) {
	u := newUser(t)
	u.Write(".env", "DB_PASSWORD="+password+"\r\n")
	call := func(tool string, input object) string {
		return u.runHook("PreToolUse", object{"tool_name": tool, "tool_input": input})
	}

	assert.Contains(t, call("Read", object{"file_path": u.profile + `\my shop\.env`}), `"deny"`)
	assert.Contains(t, call("PowerShell", object{"command": "Get-ChildItem Env:"}), `"deny"`)
	assert.Empty(t, call("PowerShell", object{"command": `Get-Content src\main.go`}))
	answer := u.runHook("PostToolUse", object{"tool_name": "Bash", "tool_response": object{"stdout": "got " + password + "\r\n"}})
	assert.Contains(t, answer, "SECRET:DB_PASSWORD")
	assert.NotContains(t, answer, password)

	log := u.runCtl("log")
	assert.Contains(t, log, "dotenv")
	assert.Contains(t, log, "environment")
	assert.NotContains(t, log, password)
	assert.Contains(t, u.runCtl("doctor"), "hooks caught a synthetic secret")
}

func TestGuardRecognizesWindowsPaths(t *testing.T) {
	u := newUser(t)
	u.Write(".secrets-guard.toml", "version = 1\r\nsecret_paths = ['config/prod.yml']\r\n[[source]]\r\nenv = 'ACME_HANDLE'\r\n")
	u.Write("config/prod.yml", "")
	u.Write("app/.env", "DB_PASSWORD="+password)
	u.Write("app/main.go", "")
	u.Setenv("acme_handle", "otter-puddle")
	u.Setenv("Build_Url", "https://ci:"+password+"@build.example")
	configured := u.profile + `\my shop\config\prod.yml`
	inGitBash := "/c" + strings.ReplaceAll(configured[len("C:"):], `\`, "/")

	const allowed, denied = 0, 2
	for _, c := range []struct {
		flag, subject string
		expected      int
	}{
		{"--path", `config\prod.yml`, denied},
		{"--path", strings.ToUpper(configured), denied},
		{"--path", `\\?\` + configured, denied},
		{"--path", `~\.aws\credentials`, denied},
		{"--path", `app\main.go`, allowed},
		{"--", `cat "` + inGitBash + `"`, denied},
		{"--", `cat app/*`, allowed},
		{"--powershell", `gc app\*`, denied},
		{"--powershell", `gc app\*.go`, allowed},
		{"--powershell", `gc $env:UserProfile\.ssh\id_rsa`, denied},
		{"--powershell", `echo $env:Acme_Handle`, denied},
		{"--powershell", `echo $env:BUILD_URL`, denied},
		{"--powershell", `cmd /c echo %acme_HANDLE%`, denied},
		{"--powershell", `echo $env:path`, allowed},
		{"--powershell", `Remove-Item ~\.local\bin\secrets-guard.exe`, denied},
	} {
		assert.Equal(t, c.expected, u.run("", u.getInstalledPath("secrets-guard"), "check", c.flag, c.subject).Status, c.subject)
	}
}

func TestVariableNamesIgnoreCase(t *testing.T) {
	u := newUser(t)
	u.Write("~/.config/secrets-guard/config.toml", "version = 1\n[[source]]\nenv = 'ACME_HANDLE'\n")
	u.Setenv("acme_handle", "otter-puddle")

	assert.Equal(t, "hi <SECRET:ACME_HANDLE>\r\n", u.mustRun("hi otter-puddle\r\n", u.getInstalledPath("secrets-redact"), "--filter"))
	listing := u.mustRun("", u.getInstalledPath("safe-env"))
	assert.Contains(t, listing, "acme_handle=<REDACTED:12>\n")
	assert.Contains(t, listing, "USERPROFILE="+u.profile+"\n")
}

func TestScan(t *testing.T) {
	u := newUser(t)
	u.Write("src/settings.py", "debug = True\r\npassword = \""+password+"\"\r\n")
	u.Write("src/clean.py", "debug = True\r\n")

	result := u.run("", u.getInstalledPath("secretsctl"), "scan", "--fail-on", "low", u.profile+`\my shop\src`)
	assert.Equal(t, 1, result.Status, result.Stderr)
	assert.Contains(t, result.Stdout, "src/settings.py:2")
	assert.NotContains(t, result.Stdout, "clean.py")
	assert.NotContains(t, result.Stdout, password)
}

func TestVaultWithAKeyFile(t *testing.T) {
	u := newUser(t)
	u.Write("deploy.cmd", "@echo using %deploy_key%\r\n@exit /b 3\r\n")
	u.runCtl("vault", "init", "--key-file")
	u.mustRun(password+"\r\n", u.getInstalledPath("secretsctl"), "vault", "add", "DEPLOY_KEY", "--tier", "basic", "--command", "cmd /c deploy.cmd")

	assert.Contains(t, u.runCtl("vault", "list"), "DEPLOY_KEY")
	result := u.run("", u.getInstalledPath("secretsctl"), "run", "-s", "DEPLOY_KEY", "--", "cmd", "/c", "deploy.cmd")
	assert.Equal(t, "using <SECRET:DEPLOY_KEY>\r\n", result.Stdout, result.Stderr)
	assert.Equal(t, 3, result.Status)
	key := u.profile + `\.local\share\secrets-guard\secrets-guard.key`
	assert.Equal(t, 2, u.run("", u.getInstalledPath("secrets-guard"), "check", "--path", key).Status)
}

func TestVaultWithTheCredentialManager(t *testing.T) {
	u := newUser(t)
	u.runCtl("vault", "init")
	u.mustRun(password, u.getInstalledPath("secretsctl"), "vault", "add", "API_KEY", "--domain", "api.example.com")

	assert.Contains(t, u.runCtl("vault", "list"), "API_KEY")
	assert.NoFileExists(t, u.Path("~/.local/share/secrets-guard/secrets-guard.key"))
}
