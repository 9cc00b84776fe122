package restore

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/inventory/dotenv"
	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/toolcall"
)

// advise returns the safe alternative to command, in which MASK is the mask of secret.
func (f fixture) advise(t *testing.T, command, secret string, isPowerShell bool) string {
	call := toolcall.Call{Dir: f.Project, Command: strings.ReplaceAll(command, "MASK", f.formatMask(secret)), PowerShell: isPowerShell}
	denial := f.newGuard().Evaluate(call)
	require.Contains(t, denial.Rule, "mask-")
	advice := f.newRestorer().AdviseReference(call, denial).SafeAlternative
	assert.NotContains(t, advice, secret)
	assert.Equal(t, advice, redact.New(redact.Options{}).MaskString(advice), "a host masks the denial too")
	return advice
}

func TestAdvisedCommandDeliversValue(t *testing.T) {
	const special = `x9$Lq"7 *mZ\p2` + "`w"
	for secretName, secret := range map[string]string{"plain": generateSecret("command"), "special": special} {
		for _, source := range []string{"variable", "file"} {
			f := newFixture(t)
			f.Setenv("PATH", f.Path("bin")+":/usr/bin:/bin")
			require.NoError(t, os.Chmod(f.Write("bin/curl", "#!/bin/sh\n{ printf '%s|' \"$@\"; cat; } > received\n"), 0o755))
			if quoted, _ := dotenv.Quote(secret); source == "file" {
				f.Write(".env", "API_PASSWORD="+quoted+"\n")
			} else {
				f.Setenv("API_PASSWORD", secret)
			}
			for command, expected := range map[string]string{
				`curl -u MASK`:                                      "-u|VALUE|",
				`curl -u app:MASKx`:                                 "-u|app:VALUEx|",
				`curl -H "X-Key: MASK_a" -H "Y: MASK"`:              "-H|X-Key: VALUE_a|-H|Y: VALUE|",
				`curl -H 'X-Key: MASK $HOME'`:                       "-H|X-Key: VALUE $HOME|",
				`curl -H $'a\tMASK\tb'`:                             "-H|a\tVALUE\tb|",
				`curl -d '{"password":"MASK"}'`:                     `-d|{"password":JSON}|`,
				`curl -d "{\"password\":\"MASK\"}"`:                 `-d|{"password":JSON}|`,
				"curl -d @- <<EOF\nkey=MASK\nEOF":                   "-d|@-|key=VALUE\n",
				"curl -d @- <<'EOF'\n{\"$a\\n\": \"MASK\"}\nEOF\n:": "-d|@-|{\"$a\\n\": JSON}\n",
				`TOKEN=MASK; curl -u "$TOKEN"`:                      "-u|VALUE|",
				`bash -c 'curl -H "X-Key: MASK"'`:                   "-H|X-Key: VALUE|",
				`bash -c "curl -u MASK"`:                            "-u|VALUE|",
			} {
				t.Run(secretName+" "+source+" "+command, func(t *testing.T) {
					advice := f.advise(t, command, secret, false)
					require.False(t, f.newGuard().Evaluate(toolcall.Call{Dir: f.Project, Command: advice}).Denied(), advice)
					_ = os.Remove(f.Path("received"))
					require.Zero(t, f.Run("", "bash", "-c", advice).Status, advice)
					assert.Equal(t, strings.NewReplacer("VALUE", secret, "JSON", jsontree.Quote(secret)).Replace(expected), f.Read("received"), advice)
					if secretName == "plain" {
						assert.Equal(t, source == "variable", strings.Contains(advice, "API_PASSWORD"), advice)
					}
				})
			}
		}
	}
}

func TestAdvisedCommandSavesValueInPrivateFile(t *testing.T) {
	f, secret := newFixture(t), generateSecret("save")
	f.Write("app.py", `API_KEY = "`+secret+`"`)
	advice := f.advise(t, "echo 'API_KEY=MASK' >> .env", secret, false)
	f.MustRun("bash", "-c", advice)
	assert.Equal(t, "API_KEY="+secret+"\n", f.Read(".env"))

	path := regexp.MustCompile(`\$\(cat (\S+)\)`).FindStringSubmatch(advice)[1]
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	for _, file := range []string{path, f.Path("~/.local/state/secrets-guard/secrets-guard-mask.key")} {
		assert.True(t, f.newGuard().Evaluate(toolcall.Call{Dir: f.Project, Command: "cat " + file}).Denied(), file)
	}
}

func TestNoReferenceThatWouldRevealValue(t *testing.T) {
	f, secret := newFixture(t), generateSecret("reveal")
	f.Setenv("API_KEY", secret)
	for _, command := range []string{"echo MASK | mytool", "echo 'note: MASK' > config.yml"} {
		t.Run(command, func(t *testing.T) { assert.NotContains(t, f.advise(t, command, secret, false), "API_KEY") })
	}
}

func TestAdvisedPowerShellCommand(t *testing.T) {
	f, secret := newFixture(t), generateSecret("powershell")
	f.Setenv("API_KEY", secret)
	for command, expected := range map[string]string{
		`curl.exe -H "X-Key: MASK"`:         `curl.exe -H "X-Key: ${env:API_KEY}"`,
		`curl.exe -H 'it''s $a MASK' 'b'`:   "curl.exe -H \"it's `$a ${env:API_KEY}\" 'b'",
		`curl.exe -d '{"key":"MASK"}'`:      "curl.exe -d \"{`\"key`\":`\"${env:API_KEY}`\"}\"",
		`curl.exe -u app:MASK x`:            `curl.exe -u "app:${env:API_KEY}" x`,
		"curl.exe -d @'\n\"$a\" MASK\n'@ x": "curl.exe -d @\"\n\"`$a\" ${env:API_KEY}\n\"@ x",
	} {
		t.Run(command, func(t *testing.T) { assert.Equal(t, expected, f.advise(t, command, secret, true)) })
	}
}
