// Package plugins embeds the shims that hosts load. A shim passes text to the hook commands and applies
// their reply; it contains no policy.
package plugins

import (
	_ "embed"
	"encoding/json"
	"strings"
)

var (
	//go:embed opencode/secrets-guard.js
	openCode string
	//go:embed claude/.claude-plugin/plugin.json
	claudeManifest string
	//go:embed claude/hooks/hooks.json
	claudeHooks string
	//go:embed claude/hooks/register.js
	claudeModule string
	//go:embed codex/secrets-guard.sh
	codex string
)

// OpenCode returns the OpenCode plugin, set to run the two given commands.
func OpenCode(guardPath, redactPath string) []byte {
	return []byte(setCommands(openCode, guardPath, redactPath))
}

// A File is one file of a plugin. Path is relative to the plugin's directory.
type File struct{ Path, Content string }

// Claude returns the Claude Code plugin, set to run the two given commands. The file
// that makes Claude Code load it comes last.
func Claude(guardPath, redactPath string) []File {
	return []File{
		{"hooks/register.js", setCommands(claudeModule, guardPath, redactPath)},
		{"hooks/hooks.json", claudeHooks},
		{".claude-plugin/plugin.json", claudeManifest},
	}
}

// Codex returns the shell file that filters a command's output. The path of
// secrets-redact must come quoted for a shell.
func Codex(quotedRedactPath string) string {
	return strings.Replace(codex, "'secrets-redact'", quotedRedactPath, 1)
}

func setCommands(shim, guardPath, redactPath string) string {
	return setConstant(setConstant(shim, "GUARD", "secrets-guard", guardPath), "REDACT", "secrets-redact", redactPath)
}

func setConstant(shim, name, from, to string) string {
	declare := func(value string) string {
		literal, _ := json.Marshal(value) // a string always encodes
		return "const " + name + " = " + string(literal)
	}
	return strings.Replace(shim, declare(from), declare(to), 1)
}
