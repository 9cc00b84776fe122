package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
)

// agentGroup gets its rows from BenchmarkToolCall in tests/hosts, which runs the real agents.
func agentGroup() group {
	return group{name: "agents", cell: func(_ row, res result) string {
		return fmt.Sprintf("%+.0f ms on %.0f", res.subject-res.baseline, res.baseline)
	}}
}

func measureAgents() ([]row, []result, error) {
	output, err := exec.Command("tests/hosts/run", "-run", "^$", "-bench", "ToolCall", "-benchtime", "1x").CombinedOutput()
	rows, results := parseAgents(string(output))
	if err != nil || len(rows) == 0 {
		return nil, nil, errors.Join(err, fmt.Errorf("tests/hosts/run gave no figures:\n%s", output))
	}
	return rows, results, nil
}

// parseAgents reads lines such as: BenchmarkToolCall/codex/One_line-2  1  48.2 ms-protected  40.1 ms-unprotected
func parseAgents(output string) (rows []row, results []result) {
	for line := range strings.Lines(output) {
		var name string
		var res result
		if _, err := fmt.Sscanf(line, "BenchmarkToolCall/%s 1 %g ms-protected %g ms-unprotected", &name, &res.subject, &res.baseline); err != nil {
			continue
		}
		host, label, _ := strings.Cut(name, "/")
		label, _, _ = strings.Cut(label, "-") // the number of cores
		rows, results = append(rows, row{label: strings.ReplaceAll(label, "_", " "), column: host}), append(results, res)
	}
	return rows, results
}
