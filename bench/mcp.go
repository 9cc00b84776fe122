package main

import (
	"fmt"
	"go/build"
	"path/filepath"
)

// mcpGroups time the server from its start to its answer to one call.
func mcpGroups() []group {
	const nowhere = "no such text"
	tree := filepath.Join(build.Default.GOROOT, "src")
	large := map[string]string{"large.txt": generateDotenv(100_000)}
	return []group{{
		name: "mcp", subject: program{"Server", []string{"secretsctl", "mcp"}}, baseline: empty,
		rows: []row{
			{label: "Starting and listing the tools", stdin: mcpRequest("tools/list", "{}"), expectedOutput: "repo_list_files"},
			{
				label: "Reading a small file", stdin: mcpCall("repo_read_file_safe", `{"path":"small.txt"}`),
				files: map[string]string{"small.txt": generateDotenv(100)}, expectedOutput: lengthMaskText,
			},
			{
				label: "Reading the last 10 of 100,000 lines", stdin: mcpCall("repo_read_file_safe", `{"path":"large.txt","start_line":99991}`),
				files: large, expectedOutput: "of 100000",
			},
			{label: "Explaining `cat .env`", stdin: mcpCall("policy_explain", `{"command":"cat .env"}`), expectedOutput: "Blocked"},
		},
	}, {
		name:     "mcp-tree",
		subject:  program{"Server", []string{"secretsctl", "mcp", "--root", tree}},
		baseline: program{"rg", []string{"rg", "-i", "-F", nowhere, tree}},
		rows: []row{
			{label: "Listing the first page", stdin: mcpCall("repo_list_files", `{}`), expectedOutput: "offset=200"},
			{label: "Searching for a common word", stdin: mcpCall("repo_search_safe", `{"query":"error"}`), expectedOutput: "offset=200"},
			{label: "Searching for text that is not there", stdin: mcpCall("repo_search_safe", `{"query":"`+nowhere+` at all"}`), expectedOutput: "No matches"},
			{label: "Searching for `func \\w+Quokka\\(`", stdin: mcpCall("repo_search_safe", `{"query":"func \\w+Quokka\\(","regex":true}`), expectedOutput: "No matches"},
			{label: "Searching for `quokka\\|numbat`", stdin: mcpCall("repo_search_safe", `{"query":"quokka|numbat","regex":true}`), expectedOutput: "No matches"},
			{label: "Scanning for risks", stdin: mcpCall("repo_scan_risks", `{}`), expectedOutput: "Findings"},
		},
	}}
}

func mcpCall(tool, arguments string) inputFunc {
	return mcpRequest("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, arguments))
}

func mcpRequest(method, params string) inputFunc {
	return literal(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
` + fmt.Sprintf(`{"jsonrpc":"2.0","id":2,"method":%q,"params":%s}`, method, params) + "\n")
}
