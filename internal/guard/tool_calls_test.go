package guard_test

import (
	"testing"

	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

func TestFileToolsFollowPathPolicy(t *testing.T) {
	env := testenv.New(t)
	assertRule(t, env, "dotenv",
		toolcall.Call{Reads: []string{"README.md", env.Path(".env")}},
		toolcall.Call{Search: &toolcall.Search{Paths: []string{".env.local"}}},
		toolcall.Call{Search: &toolcall.Search{Glob: "**/.env*"}},
		mcpCall("mcp__fs__read_text_file", `{"path":".env"}`),
		mcpCall("mcp__fs__read_multiple_files", `{"paths":["a.txt",".env"]}`),
		mcpCall("demo_show", `{"uri":"file:///srv/.env"}`),
		mcpCall("mcp__desktop__start_process", `{"command":"cat .env"}`),
	)
	assertRule(t, env, "secret-folder", toolcall.Call{Search: &toolcall.Search{Paths: []string{"~/.ssh"}}})
	assertRule(t, env, "",
		toolcall.Call{Reads: []string{".env.example"}},
		toolcall.Call{Search: &toolcall.Search{}},
		toolcall.Call{Search: &toolcall.Search{Glob: "*.{ts,json}"}},
		toolcall.Call{Search: &toolcall.Search{Paths: []string{".env"}, NamesOnly: true}},
		writeCall(".env", "PORT=80\n"),
		editCall(".env", "PORT=80", "PORT=81"),
		mcpCall("mcp__fs__write_file", `{"path":".env","content":"PORT=80"}`),
		mcpCall("mcp__fs__get_file_info", `{"path":".env"}`),
		mcpCall("mcp__fs__grep", `{"path":".env","output_mode":"count"}`),
		mcpCall("mcp__tracker__create_issue", `{"title":".env","body":"cat .env"}`),
		mcpCall("WebFetch", `{"url":"https://example.com/docs/.env"}`),
	)
}

func TestMaskWriteIsDenied(t *testing.T) {
	env := testenv.New(t)
	line := `API_KEY = "` + generateSecret("key") + "\"\n"
	masked := "API_KEY = \"<REDACTED:32>\"\n"
	env.Write("client.py", line+"PORT = 80\n")
	env.Write(".env", "API_KEY="+generateSecret("env")+"\n")
	env.Write("sample.yml", "token: <REDACTED:8>\n")

	assertRule(t, env, "mask-write",
		writeCall("client.py", masked+"PORT = 81\n"),
		editCall("client.py", masked+"PORT = 80", masked+"PORT = 81"),
		editCall("client.py", line, masked),
		writeCall("deploy/values.yaml", "token: <SECRET:API_KEY>\n"),
		editCall(".env.local", "A=1", "A=1\nAPI_KEY=<REDACTED:32>"),
		patchCall("*** Update File: client.py\n@@\n-"+masked+"+"+masked),
		patchCall("*** Add File: app.conf\n+"+masked),
		mcpCall("mcp__fs__write_file", `{"path":".env","content":"API_KEY=<REDACTED:32>"}`),
		mcpCall("mcp__fs__edit_file", `{"path":".env","edits":[{"oldText":"A","newText":"<REDACTED:32>"}]}`),
		shellCall("cat > client.py <<'EOF'\n"+masked+"EOF"),
		shellCall("echo 'API_KEY=<REDACTED:32>' | tee -a .env"),
		shellCall("sed -i 's/^API_KEY=.*/API_KEY=<REDACTED:32>/' .env"),
		shellCall("secrets-redact --filter < .env > /tmp/x && mv /tmp/x .env"),
		shellCall("safe-env .env > .env.staging"),
		shellCall(`python3 -c 'open(".env", "w").write("API_KEY=<REDACTED:32>")'`),
		shellCall("apply_patch <<'EOF'\n*** Add File: .env\n+API_KEY=<REDACTED:32>\nEOF"),
		toolcall.Call{Command: "Set-Content .env 'API_KEY=<REDACTED:32>'", PowerShell: true},
	)
	assertRule(t, env, "",
		editCall("client.py", "PORT = 80", "PORT = 81"),
		editCall("client.py", "PORT = 80", "PORT = 80 # logs show <REDACTED:32>"),
		writeCall("NOTES.md", "The log shows "+masked),
		writeCall("mask_test.go", masked),
		writeCall("tests/fixtures/masked.json", `{"token":"<REDACTED:32>"}`),
		writeCall("sample.yml", "token: <REDACTED:8>\nport: 80\n"),
		shellCall("safe-env .env > .env.example"),
		shellCall("sed -i 's/<REDACTED:32>/x/' .env"),
		shellCall("grep -c '<REDACTED:32>' .env"),
	)
}
