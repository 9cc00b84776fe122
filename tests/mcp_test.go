package tests

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/fakesecret"
)

const noMatches = "[No matches.]\n"

func TestMCPToolsAreReadOnly(t *testing.T) {
	client := newFixture(t).startMCP(mcpOptions{})
	var readOnly []string
	for tool, err := range client.Tools(t.Context(), nil) {
		require.NoError(t, err)
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
	}
	assert.Subset(t, readOnly, []string{listTool, readTool, searchTool, risksTool, explainTool})
}

func TestMCPHidesSecretAndExcludedFiles(t *testing.T) {
	f := newFixture(t)
	hidden := strings.Fields(`.env web/.ENV.Production keys/ID_RSA .ssh/notes.txt config/prod/app.yml .git/config sub/.git .GIT/HEAD
		data/app.db data/App.SQLite3 data/app.db-wal Node_Modules/x/index.js vendor/x.go android/app/Build/log.txt dist/app.js target/x.txt
		release.APK app.ipa android/release.keystore ios/GoogleService-Info.plist android/google-services.json ios/App.xcarchive/Info.plist`)
	shown := []string{".env.example", "build.gradle", "db/schema.sql", "scripts/build", "src/build/plan.go", "src/database.go"}
	for _, name := range append(hidden, shown...) {
		f.Write(name, "needle\n")
	}
	f.Write(".secrets-guard.toml", "version = 1\nsecret_paths = [\"config/prod\"]\n")
	client := f.startMCP(mcpOptions{})

	assert.ElementsMatch(t, append(shown, ".secrets-guard.toml"), client.listFiles())
	assert.Equal(t, strings.Join(shown, ":1: needle\n")+":1: needle\n", client.searchFiles("needle"))
	for _, name := range hidden {
		for _, path := range []string{name, f.Path(name), "src/../" + name} {
			assert.NotContains(t, client.callRefused(readTool, toolArguments{"path": path}), "needle")
			client.callRefused(searchTool, toolArguments{"path": path, "query": "needle"})
			client.callRefused(listTool, toolArguments{"path": path})
		}
	}
	for _, name := range shown {
		assert.Equal(t, "needle\n", client.readFile(name))
		assert.Equal(t, "needle\n", client.readFile(f.Path(name)))
	}
}

func TestMCPMasksAllowedPaths(t *testing.T) {
	f := newFixture(t)
	f.Write("build/release.sh", "make\n")
	f.Write("fixtures/.env", "DB_PASSWORD="+fakesecret.Text(fakesecret.Alnum, 20, "allowed")+"\n")
	client := f.startMCP(mcpOptions{})
	const exceptions = "version = 1\n[[allow]]\npath = \"build\"\n[[allow]]\npath = \"fixtures/.env\"\n"
	f.Write(".secrets-guard.toml", exceptions)
	assert.Equal(t, []string{".secrets-guard.toml"}, client.listFiles(), "a project cannot lower protection")

	f.Write("~/.config/secrets-guard/config.toml", exceptions)
	assert.Equal(t, []string{".secrets-guard.toml", "build/release.sh", "fixtures/.env"}, client.listFiles())
	assert.Equal(t, "DB_PASSWORD=<REDACTED:20>\n", client.readFile("fixtures/.env"))
}

func TestMCPSkipsIgnoredFilesUnlessNamed(t *testing.T) {
	f := newFixture(t)
	f.Write(".gitignore", "logs/\n")
	f.Write("logs/app.log", "started\n")
	client := f.startMCP(mcpOptions{})
	assert.Equal(t, []string{".gitignore"}, client.listFiles())
	assert.Equal(t, "logs/app.log:1: started\n", client.callOK(searchTool, toolArguments{"query": "start", "path": "logs"}))
	assert.Equal(t, "started\n", client.readFile("logs/app.log"))
}

func TestMCPMasksBeforeTruncating(t *testing.T) {
	f := newFixture(t)
	const kind = "RSA PRIVATE KEY-----\n"
	line := func(seed string) string { return fakesecret.Text(fakesecret.Base64, 64, seed) + "\n" }
	f.Write("notes.txt", "intro\n-----BEGIN "+kind+line("a")+line("b")+line("c")+"-----END "+kind+"outro\n")
	token := "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, "cut")
	f.Write("long.txt", strings.Repeat("x ", 9_490)+token+strings.Repeat(" y", 500))
	client := f.startMCP(mcpOptions{})

	assert.Equal(t, "<REDACTED:64>\n[Lines 4 to 4 of 7.]\n", client.callOK(readTool, toolArguments{"path": "notes.txt", "start_line": 4, "end_line": 4}))
	assert.Equal(t, "outro\n[Lines 7 to 7 of 7.]\n", client.callOK(readTool, toolArguments{"path": "notes.txt", "start_line": 7, "end_line": 99}))
	assert.Equal(t, noMatches, client.searchFiles(line("b")[:8]))
	assert.Regexp(t, `x <REDACTED:40> y y y \[\d+ bytes cut\]$`, client.readFile("long.txt"))
	assert.Regexp(t, `^long.txt:1: \[\d+ bytes cut\].* x <REDACTED:40> y.*\[\d+ bytes cut\]\n$`, client.searchFiles("> y"))
}

// Two projects that differ only in a secret's value must return the same response to every call.
func TestMCPResponsesAreIndependentOfSecretValue(t *testing.T) {
	f := newFixture(t)
	first, second := fakesecret.Text(fakesecret.Alnum, 36, "first"), fakesecret.Text(fakesecret.Alnum, 36, "second")
	client := f.startMCP(mcpOptions{})
	collectResponses := func(secret string) (all []string) {
		f.Write(".env", "SHOP_TOKEN="+secret+"\n")
		f.Write("app.yml", "password: x"+secret[3:]+"\nbare "+secret+"\n")
		named := f.Write("ghp_"+secret+".txt", "named\n")
		for _, guess := range []string{first[:6], second[:6], first[9:15], "bare " + first[:1], "named"} {
			all = append(all,
				client.searchFiles(guess),
				client.callOK(searchTool, toolArguments{"query": `[ =]x?\w*` + guess + `|^bare \w`, "regex": true, "offset": 1}),
				client.callOK(listTool, toolArguments{"glob": "*" + guess + "*"}))
		}
		all = append(all, client.callOK(listTool, nil), client.callOK(risksTool, nil), client.readFile("app.yml"))
		require.NoError(t, os.Remove(named))
		return all
	}
	responses := collectResponses(first)
	assert.Equal(t, responses, collectResponses(second), "the second secret is also new since the server started")
	assert.Equal(t, "password: <REDACTED:34>\nbare <SECRET:SHOP_TOKEN>\n", responses[len(responses)-1])
}

func TestMCPSearch(t *testing.T) {
	f := newFixture(t)
	f.Write("a.go", "package a\r\n\r\nfunc Größe(a.b) {}\r\n")
	f.Write("web/b.ts", "one\nfunc axb\nlast")
	client := f.startMCP(mcpOptions{})
	const inGo, inTS = "a.go:3: func Größe(a.b) {}\n", "web/b.ts:2: func axb\n"
	for _, c := range []struct {
		arguments toolArguments
		expected  string
	}{
		{toolArguments{"query": "FUNC"}, inGo + inTS},
		{toolArguments{"query": "GRÖßE("}, inGo},
		{toolArguments{"query": "FUNC", "case_sensitive": true}, noMatches},
		{toolArguments{"query": "a.b"}, inGo},
		{toolArguments{"query": "a.b", "regex": true}, inGo + inTS},
		{toolArguments{"query": `^func (nothing)?\w+$`, "regex": true}, inTS},
		{toolArguments{"query": `\}$|^last`, "regex": true}, inGo + "web/b.ts:3: last\n"},
		{toolArguments{"query": `one\nfunc`, "regex": true}, noMatches},
		{toolArguments{"query": "func", "glob": "*.{ts,tsx}"}, inTS},
		{toolArguments{"query": "func", "glob": "web/**"}, inTS},
		{toolArguments{"query": "func", "path": "a.go"}, inGo},
	} {
		assert.Equal(t, c.expected, client.callOK(searchTool, c.arguments), c.arguments)
	}
}

func TestMCPPaginationIsComplete(t *testing.T) {
	f := newFixture(t)
	var long, names, hits strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "line %d of a file that takes several pages\n", i)
	}
	for i := range 600 {
		name := fmt.Sprintf("many/%03d.txt", i)
		f.Write(name, "needle\n")
		names.WriteString(name + "\n")
		hits.WriteString(name + ":1: needle\n")
	}
	f.Write("long.txt", long.String())
	client := f.startMCP(mcpOptions{})

	note := regexp.MustCompile(`(?m)^\[.*?(?:call again with (\w+)=(\d+)\.)?\]\n`)
	readAllPages := func(tool string, arguments toolArguments) (text string) {
		for pageCount := 1; ; pageCount++ {
			page := client.callOK(tool, arguments)
			assert.Less(t, len(page), 19_200)
			text += note.ReplaceAllString(page, "")
			next := note.FindStringSubmatch(page)
			if next == nil || next[1] == "" {
				assert.Greater(t, pageCount, 2)
				return text
			}
			arguments[next[1]], _ = strconv.Atoi(next[2])
		}
	}
	assert.Equal(t, long.String(), readAllPages(readTool, toolArguments{"path": "long.txt"}))
	assert.Equal(t, names.String(), readAllPages(listTool, toolArguments{"path": "many"}))
	assert.Equal(t, hits.String(), readAllPages(searchTool, toolArguments{"query": "needle", "limit": 250}))
	assert.Equal(t, 3000, strings.Count(readAllPages(searchTool, toolArguments{"query": "several", "limit": 1_000_000}), "\n"))
}

func TestMCPDecodesTextEncodings(t *testing.T) {
	f := newFixture(t)
	line := "password=" + fakesecret.Text(fakesecret.Alnum, 20, "saved") + "\r\n"
	wide := strings.Join(strings.Split(line, ""), "\x00") + "\x00"
	f.Write("bom.txt", "\uFEFF"+line)
	f.Write("utf16.txt", "\xff\xfe"+wide)
	f.Write("latin1.txt", "caf\xe9 "+line)
	f.Write("empty.txt", "")
	f.Write("unmarked-utf16.txt", wide)
	f.Write("late-binary.txt", strings.Repeat("text\n", 20_000)+wide)
	require.NoError(t, os.Truncate(f.Write("huge.txt", line), 1<<30))
	client := f.startMCP(mcpOptions{})

	const masked = "password=<REDACTED:20>\r\n"
	assert.Equal(t, masked, client.readFile("bom.txt"))
	assert.Equal(t, masked, client.readFile("utf16.txt"))
	assert.Equal(t, "caf\uFFFD "+masked, client.readFile("latin1.txt"))
	assert.Equal(t, "[The file is empty.]\n", client.readFile("empty.txt"))
	assert.Contains(t, client.callRefused(readTool, toolArguments{"path": "unmarked-utf16.txt"}), "is not text")
	assert.Contains(t, client.callRefused(readTool, toolArguments{"path": "late-binary.txt"}), "is not text")
	assert.Contains(t, client.callRefused(readTool, toolArguments{"path": "huge.txt"}), "limit of 32 MiB")
	assert.Contains(t, client.searchFiles("password"), "[Files not searched, being larger than 32 MiB: 1.]")
}

func TestMCPRejectsInvalidArguments(t *testing.T) {
	f := newFixture(t)
	f.Write("dir/a.txt", "a\n")
	token := "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, "echo")
	client := f.startMCP(mcpOptions{})
	for _, c := range []struct {
		tool      string
		arguments toolArguments
		expected  string
	}{
		{readTool, nil, "path"},
		{readTool, toolArguments{"path": "dir"}, "is a directory"},
		{readTool, toolArguments{"path": "a\x00b"}, "does not exist"},
		{readTool, toolArguments{"path": token}, `"<REDACTED:40>" does not exist`},
		{readTool, toolArguments{"path": "dir/a.txt", "start_line": token}, "start_line"},
		{readTool, toolArguments{"path": "dir/a.txt", "start_line": 2}, "last line, 1"},
		{readTool, toolArguments{"path": "dir/a.txt", "start_line": 2, "end_line": 1}, "must not come first"},
		{searchTool, toolArguments{"query": ""}, "not empty"},
		{searchTool, toolArguments{"query": "(" + token, "regex": true}, "missing closing )"},
		{searchTool, toolArguments{"query": strings.Repeat("a", 1001)}, "limit of 1000"},
		{listTool, toolArguments{"glob": "["}, "not a valid pattern"},
		{listTool, toolArguments{"glob": strings.Repeat("{*,*}", 30)}, "past the limit"},
		{listTool, toolArguments{"offset": -1}, "offset"},
	} {
		refusal := client.callRefused(c.tool, c.arguments)
		assert.Contains(t, refusal, c.expected)
		assert.NotContains(t, refusal, token)
	}
}

func TestMCPReportsRisksWithoutValues(t *testing.T) {
	f := newFixture(t)
	token := "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, "risk")
	f.Write(".env", "DB_PASSWORD="+fakesecret.Text(fakesecret.Alnum, 20, "risk")+"\n")
	f.Write("src/app.js", "\nlogin('"+token+"')\n")
	report := f.startMCP(mcpOptions{}).callOK(risksTool, nil)
	assert.Contains(t, report, " .env (rule dotenv)")
	assert.Contains(t, report, "[high] src/app.js:2 ")
	assert.NotContains(t, report, token[4:12])
	assert.Equal(t, report, f.Run(report, "secrets-redact", "--filter").Stdout, "the result hook takes none of it for a secret")
}

func TestMCPExplainsPolicy(t *testing.T) {
	f := newFixture(t)
	f.Write(".env", "A=1\n")
	f.Write("app.db", "")
	client := f.startMCP(mcpOptions{})
	assert.Contains(t, client.callOK(explainTool, nil), "- a database\n")
	assert.Contains(t, client.callOK(explainTool, toolArguments{"path": ".env"}), "Instead, run: safe-env .env")
	assert.Contains(t, client.callOK(explainTool, toolArguments{"path": "app.db"}), `Refused: "app.db" is a database`)
	assert.Contains(t, client.callOK(explainTool, toolArguments{"command": "printenv"}), "Blocked")
	assert.Contains(t, client.callOK(explainTool, toolArguments{"command": "echo > ran"}), "Allowed.")
	assert.NoFileExists(t, f.Path("ran"))
}

func TestMCPExitsAtEndOfInput(t *testing.T) {
	f := newFixture(t)
	assert.Zero(t, f.Run("", "secretsctl", "mcp"))
	f.Write(".secrets-guard.toml", "mistyped")
	piped := f.Run(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"repo_list_files"}}
`, "secretsctl", "mcp")
	assert.Contains(t, piped.Stdout, ".secrets-guard.toml", "what was asked is answered first")
	assert.Contains(t, piped.Stderr, ".secrets-guard.toml:1")
	garbled := f.Run("hunter2\n", "secretsctl", "mcp")
	assert.Equal(t, 1, garbled.Status)
	assert.NotContains(t, garbled.Stdout+garbled.Stderr, "hunter2")
}
