package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFormatTableMarksMissedTarget(t *testing.T) {
	g := group{subject: filter, baseline: ripgrep, peer: secretlint, rows: []row{{label: "a", target: 2.5}, {label: "b", target: 2.5}}}
	assert.Equal(t, `| Input | Filter | rg | Ratio | Target |
|---|--:|--:|--:|--:|
| a | 20.0 ms | 8.00 ms | 2.50x | 2.5x |
| b | 300 ms | 100 ms | 3.00x | 2.5x, **missed** |
`, formatTable(g, []result{{subject: 20, baseline: 8}, {subject: 300, baseline: 100}}))
}

func TestFormatAgentGrid(t *testing.T) {
	g := agentGroup()
	var results []result
	g.rows, results = parseAgents(`goos: linux
BenchmarkToolCall/claude/Two_lines-2   	       1	        48.2 ms-protected	        40.1 ms-unprotected
BenchmarkToolCall/claude/4_KB-2        	       1	        59 ms-protected	        60 ms-unprotected
BenchmarkToolCall/codex-code-mode/Two_lines-2   	       1	        30 ms-protected	        20 ms-unprotected
BenchmarkToolCall/codex-code-mode/4_KB-2        	       1	        35 ms-protected	        21 ms-unprotected
PASS
`)
	assert.Equal(t, `| Input | claude | codex-code-mode |
|---|--:|--:|
| Two lines | +8 ms on 40 | +10 ms on 20 |
| 4 KB | -1 ms on 60 | +14 ms on 21 |
`, formatTable(g, results))
}

func TestDocHasSectionForEveryGroup(t *testing.T) {
	doc, err := os.ReadFile(filepath.Join("..", docPath))
	require.NoError(t, err)
	for _, g := range listGroups() {
		updated, err := replaceSection(string(doc), g.name, "first\n")
		require.NoError(t, err)
		updated, err = replaceSection(updated, g.name, "second\n")
		require.NoError(t, err)
		assert.Contains(t, updated, g.name+" -->\nsecond\n\n<!-- /bench:"+g.name)
	}
}
