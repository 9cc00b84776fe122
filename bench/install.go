package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

var installAll = []string{"install", "--ide", "claude,codex,opencode,gemini,copilot,cursor"}

// installGroup times the commands that manage an installation for all six hosts.
func installGroup() group {
	const shown = "synthetic password"
	installed := func(s fixture) error {
		return s.checkOutput(append([]string{"secretsctl"}, installAll...), row{expectedOutput: shown})
	}
	return group{
		name: "install", subject: program{"secretsctl", []string{"secretsctl"}}, baseline: empty,
		rows: []row{
			{label: "`install`, the first time", args: installAll, reset: resetHome(0), expectedOutput: shown},
			{label: "`install`, beside 500 permission rules", args: installAll, reset: resetHome(500), expectedOutput: shown},
			{label: "`install`, beside 5,000 permission rules", args: installAll, reset: resetHome(5000), expectedOutput: shown},
			{label: "`install`, with nothing to change", args: installAll, prepare: installed, expectedOutput: "nothing to change"},
			{label: "`status`", args: []string{"status"}, prepare: installed, expectedOutput: "Claude Code"},
			{label: "`uninstall`", args: []string{"uninstall"}, reset: installed, expectedOutput: "Claude Code"},
		},
	}
}

// resetHome returns a function that removes the installed files, and writes Claude Code settings with
// that number of permission rules.
func resetHome(rules int) func(fixture) error {
	var allowed []string
	for i := range rules {
		allowed = append(allowed, fmt.Sprintf("\n      \"Bash(make target-%d:*)\"", i))
	}
	settings := "{\n  \"permissions\": {\n    \"allow\": [" + strings.Join(allowed, ",") + "\n    ]\n  }\n}\n"
	return func(s fixture) error {
		hidden, err := filepath.Glob(filepath.Join(s.home, ".*"))
		for _, path := range hidden {
			err = errors.Join(err, os.RemoveAll(path))
		}
		dir := filepath.Join(s.home, ".claude")
		return errors.Join(err, os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "settings.json"), []byte(settings), 0o600))
	}
}
