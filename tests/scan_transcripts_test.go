//go:build unix

package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/scan/transcript"
)

const (
	conversation = "~/.claude/projects/shop/1.jsonl"
	rollout      = "~/.codex/sessions/2026/01/02/rollout-1.jsonl"
	scrubPrompt  = "Mask the secrets in"
)

// listLeaks returns "RULE NAME: FILE:LINE ..." for each leaked secret.
func (f fixture) listLeaks() (lines []string) {
	f.t.Helper()
	var report struct{ Secrets []transcript.Leak }
	require.NoError(f.t, json.Unmarshal([]byte(f.runCtl("scan", "--transcripts", "--format=json")), &report))
	for _, leak := range report.Secrets {
		line := strings.TrimSpace(leak.Rule+" "+leak.Name) + ":"
		for _, occurrence := range leak.Occurrences {
			line += fmt.Sprintf(" %s:%d", strings.Replace(occurrence.File, f.Home, "~", 1), occurrence.Line)
		}
		lines = append(lines, line)
	}
	return lines
}

func (f fixture) startScrub() *terminal { return f.startAtTerminal("scan", "--transcripts", "--scrub") }

func TestTranscriptsListEachSecretOnce(t *testing.T) {
	f := newScanFixture(t)
	token, password, known := generateToken("chat"), fakesecret.Text(fakesecret.Alnum, 20, "password"), fakesecret.Text(fakesecret.Alnum, 24, "known")
	f.Setenv("ACME_TOKEN", known)
	f.Setenv("CODEX_HOME", f.Path("~/moved"))
	f.Write(conversation, `{"timestamp":"2026-03-01T10:00:00Z","text":"use\n\u0067`+token[1:]+`"}
{"timestamp":"2026-03-02T10:00:00Z","text":"DB_PASSWORD=\"`+password+`\"\nand `+known+`"}
`)
	f.Write("~/.claude/history.jsonl", `{"display":"a preview: `+token[:38]+`","timestamp":1767225600000}`)
	f.Write("~/moved/history.jsonl", `{"ts":1780272000,"text":"`+token+`"}`)
	f.Write("~/moved/state_5.sqlite", "SQLite format 3\x00\x01\x02 x "+password+" y\x00")
	f.Write("~/.gemini/tmp/shop/tool-outputs/a.txt", "\n\n"+password+"\n")
	f.Write("~/.claude/file-history/1/a@v1", token)
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	f.Write("~/moved/archived_sessions/1.jsonl.zst", string(encoder.EncodeAll([]byte(`{"ts":1,"text":"`+known+`"}`), nil)))

	assert.Equal(t, []string{
		"github-pat: ~/.claude/history.jsonl:1 " + conversation + ":1 ~/moved/history.jsonl:1",
		"known-value ACME_TOKEN: " + conversation + ":2 ~/moved/archived_sessions/1.jsonl.zst:1",
		"labelled-value DB_PASSWORD: " + conversation + ":2 ~/.gemini/tmp/shop/tool-outputs/a.txt:3 ~/moved/state_5.sqlite:0",
	}, f.listLeaks())
	assert.Contains(t, f.runCtl("scan", "--transcripts"), "first seen 2026-01-01 00:00, last 2026-06-01 00:00")
	parseSARIFRun(t, f.runCtl("scan", "--transcripts", "--format=sarif"))
	for _, format := range []string{"text", "json", "sarif", "markdown"} {
		result := f.Run("", "secretsctl", "scan", "--transcripts", "--fail-on=high", "--format", format)
		assert.Equal(t, 1, result.Status)
		assert.NotRegexp(t, token[4:10]+"|"+password[:6]+"|"+known[:6], result.Stdout+result.Stderr)
	}
}

func TestScrubChangesOnlySecrets(t *testing.T) {
	f := newScanFixture(t)
	token, id := generateToken("scrub"), fakesecret.UUID("id")
	// TOKEN and ID get masked, and their lower-case counterparts must not.
	const lines = `{ "text": "a <b> é\\u003c\nTOKEN", "n": 1.50 }` + "\r\n" +
		`{"content":[{"type":"thinking","thinking":"use {token}","signature":"{token}"},{"type":"text","text":"TOKEN"}]}
{"sessionId":"{id}","text":"api_key=ID, so ID"}

{"text":"cut off TOKEN`
	fill := func(maskedToken, maskedID string) string {
		return strings.NewReplacer("TOKEN", maskedToken, "ID", maskedID, "{token}", token, "{id}", id).Replace(lines)
	}
	path, past := f.Write(conversation, fill(token, id)), time.Now().Add(-time.Hour).Truncate(time.Second)
	require.NoError(t, os.Chmod(path, 0o640))
	require.NoError(t, os.Chtimes(path, past, past))
	f.Write("~/.gemini/tmp/shop/logs.json", "[\n  {\"message\": \""+token+"\"}\n]")
	f.Write("~/.local/share/opencode/tool-output/tool_1", "\xff "+token+"\n")
	f.Write("~/.local/share/opencode/opencode.db", "\x00"+token)

	output := f.startScrub().answer(scrubPrompt+" 3 files", "y").waitForExit(0)
	assert.Contains(t, output, "Secrets stay in "+conversation+" (signed reasoning)")
	assert.Contains(t, output, "opencode.db (a database)")
	assert.Equal(t, fill("<REDACTED:40>", "<REDACTED:36>"), f.Read(conversation))
	assert.Equal(t, "[\n  {\"message\": \"<REDACTED:40>\"}\n]", f.Read("~/.gemini/tmp/shop/logs.json"))
	assert.Equal(t, "\xff <REDACTED:40>\n", f.Read("~/.local/share/opencode/tool-output/tool_1"))
	assert.Equal(t, "\x00"+token, f.Read("~/.local/share/opencode/opencode.db"))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())
	assert.True(t, past.Equal(info.ModTime()))
	assert.NotContains(t, f.startScrub().waitForExit(0), scrubPrompt, "nothing is left to mask")
}

func TestScrubKeepsIDThatFollowsSecretInDatabase(t *testing.T) {
	f := newScanFixture(t)
	secret, id := fakesecret.Text(fakesecret.Alnum, 36, "row"), fakesecret.Text(fakesecret.Alnum, 24, "session")
	f.Write("~/.codex/state_5.sqlite", "SQLite format 3\x00\x01 token="+secret+id+"\x00")
	f.Write(conversation, `{"a":"token=`+secret+`","b":"resume `+id+`"}`+"\n")
	f.startScrub().answer(scrubPrompt, "y").waitForExit(0)
	assert.Equal(t, `{"a":"token=<REDACTED:36>","b":"resume `+id+`"}`+"\n", f.Read(conversation))
}

func TestScrubPreservesCodexByteOffsets(t *testing.T) {
	f := newScanFixture(t)
	f.Write(rollout, `{"a":"<`+generateToken("long")+`>"}`+"\n"+`{"a":"DB_PASSWORD=`+fakesecret.Text(fakesecret.Alnum, 9, "short")+`"}`+"\n")
	f.startScrub().answer(scrubPrompt, "y").waitForExit(0)
	assert.Equal(t, `{"a":"<<REDACTED:40>>"}`+strings.Repeat(" ", 27)+"\n"+`{"a":"DB_PASSWORD=*********"}`+"\n", f.Read(rollout))
	assert.Empty(t, f.listLeaks())
}

func TestScrubRequiresConfirmation(t *testing.T) {
	f := newScanFixture(t)
	f.Write(conversation, `"`+generateToken("stays")+`"`)
	before := f.snapshotHome()
	piped := f.Run("y\n", "secretsctl", "scan", "--transcripts", "--scrub")
	assert.Equal(t, 2, piped.Status)
	assert.Contains(t, piped.Stderr, "terminal")
	assert.Contains(t, f.startScrub().answer(scrubPrompt, enter).waitForExit(0), "Nothing was changed")
	f.startScrub().answer(scrubPrompt, ctrlC).waitForExit(2)
	assert.Equal(t, before, f.snapshotHome())
}

func TestScrubSkipsFilesInUse(t *testing.T) {
	f := newScanFixture(t)
	line := `"` + generateToken("busy") + "\"\n"
	open, err := os.Open(f.Write(rollout, line))
	require.NoError(t, err)
	defer open.Close()
	f.Write(conversation, line)
	f.Write("~/.claude/history.jsonl", line)

	term := f.startScrub().answer(scrubPrompt, "")
	f.Write(conversation, line+"{}\n")
	output := term.answer("", "y").waitForExit(2)
	assert.Contains(t, output, "Skipped "+rollout+": in use")
	assert.Contains(t, output, "Skipped "+conversation+": in use")
	assert.Equal(t, []string{"github-pat: " + conversation + ":1 " + rollout + ":1"}, f.listLeaks())
	assert.Equal(t, line+"{}\n", f.Read(conversation))
}

func TestScrubIsAtomicWhenKilled(t *testing.T) {
	const files = 30
	f := newScanFixture(t)
	text := func(secret string) string {
		return strings.Repeat(`{"text":"a line"}`+"\n", 2000) + `"` + secret + "\"\n"
	}
	path := func(i int) string { return fmt.Sprintf("~/.claude/projects/a/%d.jsonl", i) }
	leaking, masked := text(generateToken("killed")), text("<REDACTED:40>")
	for round := range 8 {
		for i := range files {
			f.Write(path(i), leaking)
		}
		term := f.startScrub().answer(scrubPrompt, "y")
		require.Eventually(t, func() bool {
			info, err := os.Stat(f.Path(path(0))) // opening the file would make scrub skip it
			return err == nil && info.Size() == int64(len(masked))
		}, time.Minute, time.Millisecond)
		time.Sleep(time.Duration(round) * 700 * time.Microsecond)
		_ = term.cmd.Process.Kill() // it may have finished
		_ = term.cmd.Wait()
		for i := range files {
			content := f.Read(path(i))
			require.True(t, content == leaking || content == masked, path(i))
		}
	}
	f.Write(path(0), leaking)
	f.startScrub().answer(scrubPrompt, "y").waitForExit(0)
	assert.Empty(t, f.listLeaks())
}

func TestTranscriptsFindCopiesDespiteLargeDump(t *testing.T) {
	f := newScanFixture(t)
	var dump strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&dump, generateToken(fmt.Sprint(i)))
	}
	password := fakesecret.Text(fakesecret.Alnum, 20, "typed")
	f.Write("~/.claude/projects/a/tool-results/dump.txt", dump.String())
	f.Write(conversation, `"DB_PASSWORD=`+password+`"`)
	f.Write(rollout, `"so `+password+` it is"`)
	leaks := f.listLeaks()
	require.Equal(t, 3001, len(leaks))
	assert.Equal(t, "labelled-value DB_PASSWORD: "+conversation+":1 "+rollout+":1", leaks[3000])
}

func TestTranscriptsIncludeCommandOutputFiles(t *testing.T) {
	f := newScanFixture(t)
	token := generateToken("output")
	f.Write(conversation, "{}")
	tasks := fmt.Sprintf("%s/claude-%d", f.Variables.Get("TMPDIR"), os.Getuid())
	f.Write(tasks+"/unknown-project/tasks/1.output", token)
	expected := []string{
		f.Write(tasks+"/shop/tasks/1.output", token),
		f.Write(f.Variables.Get("TMPDIR")+"/1-copilot-tool-output-a.txt", token),
		f.Write("~/.local/share/opencode/shell/session/1.out", token),
	}
	var actual []string
	for _, file := range gjson.Get(f.runCtl("scan", "--transcripts", "--format=json"), "secrets.0.places.#.file").Array() {
		actual = append(actual, file.Str)
	}
	assert.ElementsMatch(t, expected, actual)
}
