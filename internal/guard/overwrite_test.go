package guard_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

const dotenvTemplate = "API_KEY=your-api-key-here\nDB_PASSWORD=changeme\nPORT=3000\nREGION=north\n"

func newPopulatedProject(t *testing.T) *testenv.Env {
	env := testenv.New(t)
	env.Write(".env", "API_KEY="+generateSecret("api")+"\nDB_PASSWORD="+generateSecret("db")+"\nDEBUG=1\nexport PORT=80")
	env.Write(".env.example", dotenvTemplate)
	env.Write("skeleton/.env", "PORT=1\n")
	return env
}

func TestOverwriteOfPopulatedFileIsDenied(t *testing.T) {
	env := newPopulatedProject(t)
	assertRule(t, env, "secret-overwrite",
		writeCall(".env", "PORT=81\n"),
		writeCall(env.Path(".env"), ""),
		writeCall(".env", "API_KEY="+generateSecret("api")+"\n"),
		patchCall("*** Add File: .env\n+PORT=81\n"),
		patchCall("*** Delete File: .env\n"),
		patchCall("*** Delete File: .env\n*** Add File: .env\n+PORT=81\n"),
		patchCall("*** Update File: .env.example\n*** Move to: .env\n@@\n-PORT=3000\n+PORT=81\n"),
		mcpCall("mcp__fs__write_file", `{"path":".env","content":"PORT=81"}`),
		mcpCall("mcp__fs__move_file", `{"source":".env.example","destination":".env"}`),
		mcpCall("mcp__fs__delete_file", `{"path":".env"}`),
	)
	assertRuleForEach(t, env, "secret-overwrite", shellCall,
		"> .env", ": > .env", "echo A=1 >| .env", "make &> .env", "exec 3> .env", "cat > .env <<'EOF'\nA=1\nEOF",
		"cat .env.example > .env", "echo A=1 | sudo tee .env", "cd skeleton && echo A=1 > ../.env", `f=.env; echo A=1 > "$f"`,
		"cp .env.example .env", "cp -f .env{.example,}", "cp -P .env.example .env", "cp skeleton/.env .", "cp -t . skeleton/.env", "cp -r skeleton/. .",
		"cp skeleton/.e* .", "rsync -a skeleton/ ./", "rsync -t .env.example .env", "yes | cp -i .env.example .env", "cp /dev/null .env",
		"mv .env.example .env", "mv .env /dev/null", "install -m 600 .env.example .env", "ln -sf .env.example .env",
		"dd if=/dev/null of=.env", "truncate -s 0 .env", "curl -o .env localhost", "wget -O .env localhost", "bash -c 'cp .env.example .env'",
		"rm .env", "rm -f .env*", "shred -u .env", "rm .env && cp .env.example .env", "find . -name .env -exec rm {} +",
		"grep -v DEBUG .env > .env", "cat .env | grep -v DEBUG > .env", "sort < .env > .env", "sort .env | tee .env >/dev/null",
		"cut -d= -f1 .env > t && mv t .env", "sed -i 's/=.*/=/' .env", "sed -i d .env",
		"grep DEBUG .env > t && mv t .env", "head -1 .env > t && mv t .env", "sed -i -n '/DEBUG/p' .env", "grep DEBUG .env > t; > .env",
		"find . -name '.env*' -delete", `node -e "fs.writeFileSync('.env', 'a')"`,
		"cp .env t && cp .env.example .env && rm t", "cp .env t; > t; > .env",
		"[ -f .env ] && cp .env.example .env", "[ -f .env.example ] && cp .env.example .env", "[ -f other ] || cp .env.example .env",
		"if [ -f .env ]; then rm .env; fi", "[ -f .env ] || touch .env; echo A=1 > .env", "[ ! -f .env ] || > .env",
		"grep -q REGION .env || echo REGION=x > .env", "if [ ! -f .env ] || true; then > .env; fi",
		`python3 -c 'open(".env", "w").write("A=1")'`, `python3 -c 'open(".env", mode="w")'`,
		`python3 -c 'open(".env", "w").write(open(".env").read())'`,
		"python3 - <<'EOF'\nwith open('.env', 'w') as f:\n    print('A=1', file=f)\nEOF",
		`python3 -c 'from pathlib import Path; Path(".env").write_text("A=1")'`,
		`python3 -c 'import shutil; shutil.copy(".env.example", ".env")'`, `python3 -c 'import os; os.remove(".env")'`,
		`node -e 'require("fs").writeFileSync(".env", "A=1")'`, `node -e 'fs.copyFileSync(".env.example", ".env")'`,
		`ruby -e 'File.write(".env", "A=1")'`, `php -r 'file_put_contents(".env", "A=1");'`, `php -r "copy('.env.example', '.env');"`,
		`perl -e 'open(my $f, ">", ".env")'`, `cmd /c "copy .env.example .env"`,
	)
	assertRuleForEach(t, env, "secret-overwrite", powerShellCall,
		"Set-Content .env 'A=1'", "Set-Content -Path .env -Value 'A=1'", "'A=1' | Out-File -FilePath .env -Encoding utf8", "'A=1' > .env",
		"Copy-Item .env.example .env", "Copy-Item -Destination .env -Path .env.example", "Move-Item .env.example .env -Force",
		"Clear-Content .env", "New-Item .env -ItemType File -Force", "Remove-Item .env", "if (Test-Path .env) { Remove-Item .env }",
		"[IO.File]::WriteAllText('.env', 'A=1')", "Test-Path .env; Copy-Item .env.example .env",
	)
}

func TestWritesThatKeepValuesAreAllowed(t *testing.T) {
	env := newPopulatedProject(t)
	assertRule(t, env, "",
		writeCall(".env.local", "PORT=81\n"),
		writeCall("skeleton/.env", "PORT=81\n"),
		writeCall(".env", env.Read(".env")+"\nA=1\n"),
		editCall(".env", "PORT=80", "PORT=81"),
		patchCall("*** Update File: .env\n@@\n-DEBUG=1\n+DEBUG=0\n"),
		patchCall("*** Update File: .env\n*** Move to: .env.local\n@@\n-DEBUG=1\n+DEBUG=0\n"),
		mcpCall("mcp__fs__append_file", `{"path":".env","content":"A=1"}`),
		mcpCall("mcp__fs__write_file", `{"path":".env","content":"A=1","mode":"append"}`),
		mcpCall("mcp__fs__move_file", `{"source":".env","destination":".env.local"}`),
	)
	assertRuleForEach(t, env, "", shellCall,
		"echo A=1 >> .env", "echo A=1 | tee -a .env", "touch .env", "chmod 600 .env", "cp .env.example .env.test", "cp .env skeleton/",
		"cp -n .env.example .env", "cp --update=none .env.example .env", "cp -i .env.example .env", "cp -b .env.example .env", "mv -n .env.example .env",
		"ln -s .env.example .env", "rsync --ignore-existing .env.example .env", "rsync -a --exclude .env skeleton/ ./", "cp -r skeleton copy",
		"[ -f .env ] || cp .env.example .env", "test -e .env || cp .env.example .env", "[[ ! -f .env ]] && cp .env.example .env",
		"if [ ! -f .env ]; then cp .env.example .env; fi", "if ! test -s .env; then echo A=1 > .env; fi",
		"if [ -f .env ]; then echo present; else cp .env.example .env; fi", "[ -f .env ] && echo present || cp .env.example .env",
		"[ ! -f .env ] && [ -f .env.example ] && cp .env.example .env", "if [[ -f .env.example && ! -f .env ]]; then cp .env.example .env; fi",
		"[ -f .env ] && exit 0; cp .env.example .env", "ls .env 2>/dev/null || cp .env.example .env", "cd . && [ -f .env ] || cp .env.example .env",
		"npm ci && (test -f .env || cp .env.example .env)", `for d in . skeleton; do [ -f "$d/.env" ] || cp .env.example "$d/.env"; done`,
		"sed -i 's/^DEBUG=.*/DEBUG=0/' .env", "sed -i '/^DEBUG=/d' .env", "sed -i 's/^API_KEY=.*/API_KEY=/' .env", "perl -pi -e 's/DEBUG=1/DEBUG=0/' .env",
		"grep -v DEBUG .env > t && mv t .env", "sed 's/DEBUG=1/DEBUG=0/' .env > t && cat t > .env && rm t", "awk '!/DEBUG/' .env > t && mv t .env",
		`t=$(mktemp); grep -v DEBUG .env > "$t"; echo DEBUG=0 >> "$t"; mv "$t" .env`, "{ echo A=1; cat .env; } > t && mv t .env",
		"sort .env | sponge .env", "sort -o .env .env", `echo "$(grep -v DEBUG .env)" > .env`, `old=$(cat .env); echo "$old" | tee .env >/dev/null`,
		"mv .env .env.local", "cp .env .env.old && cp .env.example .env", "mv .env t; cp .env.example .env; npm test; mv t .env",
		"cp .env .env.bak; echo A=1 > .env; npm test; cp .env.bak .env; rm .env.bak",
		"cat .env > kept; cp .env.example .env", "grep '^[A-Z]' .env > t && mv t .env", "{ head -1 .env; echo A=1; tail -n +2 .env; } > t && mv t .env",
		"find . -name '*.pyc' -delete",
		"rm -rf skeleton node_modules", "rm .env.example", "git rm --cached .env", "ssh host 'echo A=1 > .env'", "scp .env.example host:.env",
		`python3 -c 'open(".env", "a").write("A=1")'`, `node -e 'fs.appendFileSync(".env", "A=1")'`, `node -e 'fs.writeFileSync(".env", "A=1", {flag: "a"})'`,
		"python3 - <<'EOF'\nimport re\ntext = open('.env').read()\nopen('.env', 'w').write(re.sub('DEBUG=1', 'DEBUG=0', text))\nEOF",
		`python3 -c 'from pathlib import Path; p = Path(".env"); p.write_text(p.read_text().replace("DEBUG=1", "DEBUG=0"))'`,
		`node -e 'fs.writeFileSync(".env", fs.readFileSync(".env", "utf8").replace("DEBUG=1", "DEBUG=0"))'`,
		`node -e 'if (!fs.existsSync(".env")) fs.copyFileSync(".env.example", ".env")'`,
		`php -r "file_exists('.env') || copy('.env.example', '.env');"`, `cmd /c "if not exist .env copy .env.example .env"`,
	)
	assertRuleForEach(t, env, "", powerShellCall,
		"Add-Content .env 'A=1'", "'A=1' | Out-File .env -Append", "'A=1' >> .env", "if (-not (Test-Path .env)) { Copy-Item .env.example .env }",
		"if (!(Test-Path .env)) { Copy-Item .env.example .env }", "(Get-Content .env) -replace 'DEBUG=1', 'DEBUG=0' | Set-Content .env", "New-Item .env",
	)
}

func TestOverwriteDependsOnContent(t *testing.T) {
	for name, row := range map[string]struct{ file, content, expectedRule string }{
		"placeholders":    {".env", dotenvTemplate + "TOKEN=\nSECRET_KEY=<your-key>\nSTRIPE_KEY=xxxxxxxx\n", ""},
		"template values": {".env", "DB_PASSWORD=Tr0ub4dor-local\n", ""},
		"empty":           {".env", "", ""},
		"password":        {".env", "DB_PASSWORD=Summer2026!x\n", "secret-overwrite"},
		"unlabelled":      {".env", "THING=" + generateSecret("thing") + "\n", "secret-overwrite"},
		"private key":     {"server.key", generatePEM("PRIVATE KEY"), "secret-overwrite"},
		"certificate":     {"server.pem", generatePEM("CERTIFICATE"), ""},
		"fixture":         {"tests/server.key", generatePEM("PRIVATE KEY"), ""},
		"bare token":      {"~/.vault-token", generateSecret("token"), "secret-overwrite"},
		"AWS":             {"~/.aws/credentials", "[default]\naws_secret_access_key = " + generateSecret("aws") + "\n", "secret-overwrite"},
		"JSON":            {"secrets.json", `{"api_key":"` + generateSecret("json") + `"}`, "secret-overwrite"},
		"clean profile":   {"~/.bashrc", "export EDITOR=vi\n", ""},
		"history":         {"~/.bash_history", "ls\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			env := testenv.New(t)
			env.Write(".env.example", "DB_PASSWORD=Tr0ub4dor-local\n")
			env.Write(row.file, row.content)
			assertRule(t, env, row.expectedRule, writeCall(row.file, "A=1\n"), shellCall("echo A=1 > "+row.file), shellCall("rm "+row.file))
		})
	}
}

func TestOverwriteTracksCopiesAndSymlinks(t *testing.T) {
	env := newPopulatedProject(t)
	env.Write(".env.bak", env.Read(".env"))
	env.Write(".env.staging", "API_KEY="+generateSecret("staging")+"\n")
	env.Write("~/.ssh/id_ed25519", generatePEM("OPENSSH PRIVATE KEY"))
	env.Write(".gh-token", generateSecret("gh"))
	require.NoError(t, os.Symlink(env.Path(".env"), env.Path("linked")))
	assertRuleForEach(t, env, "", shellCall, "rm .env.bak", "cp .env.staging .env", "rm linked", "ln -sf .env.staging linked", "gh auth token > .gh-token")
	assertRuleForEach(t, env, "secret-overwrite", shellCall,
		"rm .env .env.bak", "cp .env .env.staging", "> linked", "rm -rf ~/.ssh", "openssl genrsa -out ~/.ssh/id_ed25519")
}

func TestOverwriteAlternativeAppliesSettings(t *testing.T) {
	for expected, call := range map[string]toolcall.Call{
		"secretsctl env set .env PORT=81; secretsctl env set .env URL=http://localhost/a": writeCall(".env", "API_KEY=todo\nPORT=81\nURL=http://localhost/a\n"),
		"secretsctl env set .env REGION=north":                                            shellCall("cp .env.example .env"),
		"safe-env .env":                                                                   shellCall("> .env"),
	} {
		t.Run(expected, func(t *testing.T) { assert.Equal(t, expected, evaluate(newPopulatedProject(t), call).SafeAlternative) })
	}
}

func TestOverwriteAlternativeEditsOtherFormatsWithoutBackup(t *testing.T) {
	env := testenv.New(t)
	original := "//registry.example.com/:_authToken=" + generateSecret("api") + "\n"
	env.Write("~/.npmrc", original+"fund=true")
	listing := env.MustRun("ls", "-A", env.Home)
	verdict := evaluate(env, writeCall(env.Path("~/.npmrc"), "fund=false\naudit=false\n"))
	require.True(t, verdict.Denied())
	env.MustRun("bash", "-c", verdict.SafeAlternative)
	assert.Equal(t, original+"fund=false\naudit=false\n", env.Read("~/.npmrc"))
	assert.Equal(t, listing, env.MustRun("ls", "-A", env.Home))
}

// Bash is the oracle: a command is denied exactly if it leaves a value in no file.
func TestOverwriteVerdictMatchesBashOracle(t *testing.T) {
	conditions := []string{"%", "[ -f .env ] || %", "[ -f .env ] && %", "if [ ! -e .env ]; then %; fi", "if [[ ! -s .env ]]; then :; else %; fi"}
	writes := []string{
		"echo A=1 > .env", "echo A=1 >> .env", "cp .env.example .env", "cp -n .env.example .env", "mv .env kept", "rm .env",
		"{ grep -v DEBUG .env > t; mv t .env; }", "grep -v DEBUG .env > .env", "{ cp .env t; : > .env; }", "{ cp .env t; : > .env; rm t; }",
	}
	for _, condition := range conditions {
		for _, write := range writes {
			command := strings.Replace(condition, "%", write, 1)
			t.Run(command, func(t *testing.T) {
				env := newPopulatedProject(t)
				isDenied := evaluate(env, shellCall(command)).Denied()
				env.Run("", "bash", "-c", command)
				isLost := env.Run("", "grep", "-rq", generateSecret("api"), ".").Status != 0
				assert.Equal(t, isLost, isDenied)
			})
		}
	}
}
