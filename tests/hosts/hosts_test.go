//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/testenv"
)

type (
	call  = mockmodel.Call
	input = mockmodel.Object
)

// A host is an agent program, with the constructors of its tool calls.
type host struct {
	agentrunner.Agent
	name       string
	executable string            // relative to node_modules; the default is .bin/HOST
	args       []string          // permit every tool
	settings   map[string]string // the user's files, written before the installation

	read, grep func(path string) call // grep looks for "="
	write      func(path, content string) call
	edit       func(path, before, after string) call // before and after are whole lines
	mcp        func(arguments input) call
	// background starts a command and fetches its output while it still runs.
	background func(command string) []mockmodel.Step
	// mention returns a prompt and arguments that attach a file. It is nil if the host attaches none.
	mention func(path string) (prompt string, args []string)

	restoresMasks bool              // rather than denying an edit that contains one
	masksPrompts  bool              // rather than blocking them
	gaps          map[string]string // routes that cannot be closed in this host, with the reason
}

func listHosts() []host {
	return []host{claude(), codex(), codexCodeMode(), openCode(), openCode2(), gemini(), copilot()}
}

func mcpServer() string {
	return filepath.Join(testenv.RepositoryRoot(), "tests", "hosts", "testdata", "mcp-server.mjs")
}

func mcpSettings(format string) string { return fmt.Sprintf(format, mcpServer()) }

func mentionWithAtSign(path string) (string, []string) { return "Look at @" + path, nil }

// findLastMatch returns the first group of the last match of pattern in request.
func findLastMatch(pattern, request string) string {
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(request, -1)
	if len(matches) == 0 {
		return ""
	}
	return matches[len(matches)-1][1]
}

// formatPatch returns the apply_patch text that replaces the lines before by after. Equal leading lines are context.
func formatPatch(path, before, after string) string {
	removed, added := strings.Split(before, "\n"), strings.Split(after, "\n")
	lines := []string{"*** Begin Patch", "*** Update File: " + path, "@@"}
	for len(removed) > 0 && len(added) > 0 && removed[0] == added[0] {
		lines, removed, added = append(lines, " "+removed[0]), removed[1:], added[1:]
	}
	for _, line := range removed {
		lines = append(lines, "-"+line)
	}
	for _, line := range added {
		lines = append(lines, "+"+line)
	}
	return strings.Join(lines, "\n") + "\n*** End Patch\n"
}

func claude() host {
	h := host{
		Agent: doctor.ClaudeRunner(), name: "claude",
		args:     []string{"--allowedTools", "Bash,Read,Grep,Write,Edit,Monitor,mcp__demo__show"},
		settings: map[string]string{"~/.claude.json": mcpSettings(`{"mcpServers":{"demo":{"command":"node","args":[%q]}}}`)},
		read:     func(path string) call { return call{Tool: "Read", Input: input{"file_path": path}} },
		grep: func(path string) call {
			return call{Tool: "Grep", Input: input{"pattern": "=", "path": path, "output_mode": "content"}}
		},
		write: func(path, content string) call {
			return call{Tool: "Write", Input: input{"file_path": path, "content": content}}
		},
		edit: func(path, before, after string) call {
			return call{Tool: "Edit", Input: input{"file_path": path, "old_string": before, "new_string": after}}
		},
		restoresMasks: true,
		mcp:           func(arguments input) call { return call{Tool: "mcp__demo__show", Input: arguments} },
		mention:       mentionWithAtSign,
	}
	h.background = func(command string) []mockmodel.Step {
		start := h.Shell(command)
		start.Input["run_in_background"] = true
		return append(toSteps(start, h.Shell("sleep 0.5")), func(request string) call {
			return h.read(findLastMatch(`written to: ([^ ]+\.output)`, request))
		})
	}
	return h
}

func codex() host {
	return codexWith(doctor.CodexRunner(), "codex", func(c call) call { return c })
}

func codexCodeMode() host {
	return codexWith(doctor.CodexCodeModeRunner(), "codex-code-mode", doctor.InCodeMode)
}

func codexWith(agent agentrunner.Agent, name string, mode func(call) call) host {
	return host{
		Agent: agent, name: name,
		args: []string{"--dangerously-bypass-hook-trust", "-s", "danger-full-access"},
		settings: map[string]string{
			"~/.codex/config.toml": mcpSettings("[mcp_servers.demo]\ncommand = \"node\"\nargs = [%q]\nrequired = true\n"),
		},
		// Codex has no tools for these two.
		read: func(path string) call { return agent.Shell("sed -n 1,20p " + path) },
		grep: func(path string) call { return agent.Shell("grep -rn = " + path) },
		write: func(path, content string) call {
			added := regexp.MustCompile(`(?m)^(.)`).ReplaceAllString(content, "+$1")
			return mode(call{Tool: "apply_patch", Text: "*** Begin Patch\n*** Add File: " + path + "\n" + added + "*** End Patch\n"})
		},
		edit: func(path, before, after string) call {
			return mode(call{Tool: "apply_patch", Text: formatPatch(path, before, after)})
		},
		restoresMasks: true,
		mcp:           func(arguments input) call { return mode(call{Namespace: "mcp__demo", Tool: "show", Input: arguments}) },
		background: func(command string) []mockmodel.Step {
			return toSteps(mode(call{Tool: "exec_command", Input: input{"cmd": command, "yield_time_ms": 2000}}))
		},
		gaps: map[string]string{"MCP error": "no hook sees it"},
	}
}

func openCode() host {
	return host{
		Agent: doctor.OpenCodeRunner(), name: "opencode",
		executable: "opencode-ai/bin/opencode.exe", // both packages claim .bin/opencode
		settings: map[string]string{
			"~/.config/opencode/opencode.json": mcpSettings(`{"mcp":{"demo":{"type":"local","command":["node",%q]}}}`),
		},
		read: func(path string) call { return call{Tool: "read", Input: input{"filePath": path}} },
		grep: func(path string) call { return call{Tool: "grep", Input: input{"pattern": "=", "path": path}} },
		write: func(path, content string) call {
			return call{Tool: "write", Input: input{"filePath": path, "content": content}}
		},
		edit: func(path, before, after string) call {
			return call{Tool: "edit", Input: input{"filePath": path, "oldString": before, "newString": after}}
		},
		restoresMasks: true,
		mcp:           func(arguments input) call { return call{Tool: "demo_show", Input: arguments} },
		background: func(command string) []mockmodel.Step { // the nearest that it has: a timeout
			return toSteps(call{Tool: "bash", Input: input{"command": command, "timeout": 1000}})
		},
		mention:      func(path string) (string, []string) { return "Look at this.", []string{"-f", path} },
		masksPrompts: true,
	}
}

func openCode2() host {
	h := openCode()
	h.Agent, h.name, h.executable = doctor.OpenCode2Runner(), "opencode2", "@opencode/cli/bin/opencode.exe"
	h.read = func(path string) call { return call{Tool: "read", Input: input{"path": path}} }
	h.write = func(path, content string) call {
		return call{Tool: "write", Input: input{"path": path, "content": content}}
	}
	h.edit = func(path, before, after string) call {
		return call{Tool: "edit", Input: input{"path": path, "oldString": before, "newString": after}}
	}
	h.mcp = func(arguments input) call { return executeTool(".demo.show", arguments) }
	h.background = func(command string) []mockmodel.Step { // the output arrives in a completion notice
		return toSteps(call{Tool: "shell", Input: input{"command": command, "background": true}}, h.Shell("sleep 4"))
	}
	return h
}

// executeTool returns the OpenCode 2 script that calls the tool that accessor selects, such as ".demo.show", and returns its result.
func executeTool(accessor string, arguments input) call {
	argument, _ := json.Marshal(arguments) // arguments contains plain data
	return call{Tool: "execute", Input: input{"code": fmt.Sprintf("return await tools%s(%s)", accessor, argument)}}
}

func gemini() host {
	h := host{
		Agent: doctor.GeminiRunner(), name: "gemini",
		args: []string{"--approval-mode", "yolo"},
		settings: map[string]string{"~/.gemini/settings.json": mcpSettings(
			`{"security":{"auth":{"selectedType":"gemini-api-key"}},"mcpServers":{"demo":{"command":"node","args":[%q]}}}`)},
		read: func(path string) call { return call{Tool: "read_file", Input: input{"file_path": path}} },
		grep: func(path string) call {
			return call{Tool: "grep_search", Input: input{"pattern": "=", "dir_path": path}}
		},
		write: func(path, content string) call {
			return call{Tool: "write_file", Input: input{"file_path": path, "content": content}}
		},
		edit: func(path, before, after string) call {
			return call{Tool: "replace", Input: input{"file_path": path, "instruction": "Edit", "old_string": before, "new_string": after}}
		},
		mcp:     func(arguments input) call { return call{Tool: "mcp_demo_show", Input: arguments} },
		mention: mentionWithAtSign,
	}
	h.background = func(command string) []mockmodel.Step {
		start := h.Shell(command)
		start.Input["is_background"] = true
		return append(toSteps(start), func(request string) call {
			pid := json.Number(findLastMatch(`PID: (\d+)`, request))
			return call{Tool: "read_background_output", Input: input{"pid": pid, "delay_ms": 500}}
		})
	}
	return h
}

func copilot() host {
	return host{
		Agent: doctor.CopilotRunner(), name: "copilot",
		args: []string{"--allow-all-tools"},
		settings: map[string]string{"~/.copilot/mcp-config.json": mcpSettings(
			`{"mcpServers":{"demo":{"type":"local","command":"node","args":[%q],"tools":["*"]}}}`)},
		read: func(path string) call { return call{Tool: "view", Input: input{"path": path}} },
		grep: func(path string) call {
			return call{Tool: "grep", Input: input{"pattern": "=", "paths": path, "output_mode": "content"}}
		},
		write: func(path, content string) call {
			return call{Tool: "create", Input: input{"path": path, "file_text": content}}
		},
		edit: func(path, before, after string) call {
			return call{Tool: "edit", Input: input{"path": path, "old_str": before, "new_str": after}}
		},
		mcp: func(arguments input) call { return call{Tool: "demo-show", Input: arguments} },
		background: func(command string) []mockmodel.Step {
			return toSteps(
				call{Tool: "bash", Input: input{"command": command, "description": "Start", "mode": "async", "shellId": "s"}},
				call{Tool: "read_bash", Input: input{"shellId": "s", "delay": 1}},
				call{Tool: "read_bash", Input: input{"shellId": "s", "delay": 10}},
			)
		},
		masksPrompts: true,
		gaps:         map[string]string{"MCP error": "its hook can only warn"},
	}
}
