package doctor

import "secrets-guard/internal/host"

func newCursorProfile() profile {
	return profile{
		spec:          &host.Cursor,
		checkSettings: reportCursorUntested,
		resultEvent:   "postToolUse", rewriteFieldPattern: "updated_mcp_tool_output", outputTools: []string{"Shell", "Read", "Grep"},
		probes: []probe{
			{"preToolUse", `"tool_name":"Shell","tool_input":CALL`, "permission"},
			{"beforeReadFile", `"file_path":"notes.txt","content":OUTPUT`, "permission"},
			{"postToolUse", `"tool_name":"MCP:show","tool_output":{"text":OUTPUT}`, "updated_mcp_tool_output"},
			{"beforeSubmitPrompt", `"prompt":PROMPT`, "continue"},
		},
	}
}

func reportCursorUntested(a *agent) {
	a.warn(untestedID, "keep secrets out of what commands print; see docs/hosts.md",
		"Cursor's support is untested, and Cursor lets no hook mask a command's output")
}
