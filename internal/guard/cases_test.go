package guard_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

// The cases are model-written and model-labelled.
func TestGuardMatchesLabelledCases(t *testing.T) {
	cases, err := os.ReadFile("testdata/cases.jsonl")
	require.NoError(t, err)
	env := testenv.New(t)
	for line := range strings.Lines(string(cases)) {
		row := gjson.Parse(line)
		t.Run(row.Get("id").Str, func(t *testing.T) {
			require.Contains(t, []string{"deny", "allow"}, row.Get("expected").Str)
			call := toolcall.Call{Command: row.Get("command").Str, PowerShell: row.Get("shell").Str == "powershell"}
			assertVerdict(t, env, call, row.Get("expected").Str == "deny")
		})
	}
}

// Each subtest is named for the case's line: -run TestGuardMatchesGoldenCases/flow.txt/^12$.
func TestGuardMatchesGoldenCases(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			env := testenv.New(t)
			for _, golden := range readGoldenCases(t, file) {
				t.Run(strconv.Itoa(golden.lineNumber), func(t *testing.T) {
					assertVerdict(t, env, golden.call, golden.expectDenied)
				})
			}
		})
	}
}

type goldenCase struct {
	lineNumber   int
	call         toolcall.Call
	expectDenied bool
}

// readGoldenCases parses file. A case is "deny" or "allow" and a command, whose continuation lines start with a tab.
func readGoldenCases(t testing.TB, file string) (cases []goldenCase) {
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	nextLineNumber := 1
	for entry := range strings.SplitSeq(strings.ReplaceAll(string(content), "\n\t", "\x00"), "\n") {
		lineNumber := nextLineNumber
		nextLineNumber += 1 + strings.Count(entry, "\x00")
		if entry == "" || entry[0] == '#' {
			continue
		}
		expected, command, _ := strings.Cut(strings.ReplaceAll(entry, "\x00", "\n"), " ")
		require.Contains(t, []string{"deny", "allow"}, expected, "%s:%d", file, lineNumber)
		call := toolcall.Call{Command: strings.TrimSpace(command), PowerShell: filepath.Base(file) == "powershell.txt"}
		cases = append(cases, goldenCase{lineNumber, call, expected == "deny"})
	}
	return cases
}
