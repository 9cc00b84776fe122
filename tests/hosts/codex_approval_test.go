//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/doctor/mockmodel"
)

// An appServer is the Codex server that editors use. Unlike `codex exec`, it requests approvals.
type appServer struct {
	t    testing.TB
	in   *json.Encoder
	out  *json.Decoder
	sent int
	stop func()
}

func startAppServer(f *fixture) *appServer {
	f.t.Helper()
	cmd := f.Command(f.programPath(), "app-server", "-c", "features.plugins=false") // or git would go on fetching them
	stdin, err := cmd.StdinPipe()
	require.NoError(f.t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(f.t, err)
	cmd.Cancel, cmd.WaitDelay = stdin.Close, 10*time.Second
	require.NoError(f.t, cmd.Start())

	s := &appServer{t: f.t, in: json.NewEncoder(stdin), out: json.NewDecoder(stdout)}
	s.stop = func() { _, _ = stdin.Close(), cmd.Wait() }
	s.sendRequest("initialize", input{"clientInfo": input{"name": "test", "version": "1"}})
	return s
}

func (s *appServer) readMessage() gjson.Result {
	s.t.Helper()
	var message json.RawMessage
	require.NoError(s.t, s.out.Decode(&message))
	return gjson.ParseBytes(message)
}

func (s *appServer) sendRequest(method string, params input) gjson.Result {
	s.t.Helper()
	s.sent++
	require.NoError(s.t, s.in.Encode(input{"id": s.sent, "method": method, "params": params}))
	for {
		if message := s.readMessage(); !message.Get("method").Exists() {
			require.Empty(s.t, message.Get("error").Raw)
			return message.Get("result")
		}
	}
}

// declineAll runs a turn, and returns the commands that the user was asked about, with "" for a patch.
func (s *appServer) declineAll() (asked []string) {
	s.t.Helper()
	thread := s.sendRequest("thread/start", input{"approvalPolicy": "on-request", "sandbox": "workspace-write"})
	s.sendRequest("turn/start", input{"threadId": thread.Get("thread.id").Str, "input": []input{{"type": "text", "text": "Do the task."}}})
	for {
		switch message := s.readMessage(); message.Get("method").Str {
		case "item/commandExecution/requestApproval", "item/fileChange/requestApproval":
			asked = append(asked, message.Get("params.command").Str)
			require.NoError(s.t, s.in.Encode(input{"id": message.Get("id").Value(), "result": input{"decision": "decline"}}))
		case "turn/completed":
			return asked
		}
	}
}

func formatCodexProvider(url string) string {
	return fmt.Sprintf("model = \"gpt-5.5\"\nmodel_provider = \"mockmodel\"\n"+
		"[model_providers.mockmodel]\nname = \"mockmodel\"\nbase_url = \"%s/v1\"\n", url)
}

func TestCodexPreservesApprovalPrompts(t *testing.T) {
	t.Parallel()
	f := newFixture(t, codex()).install()
	f.Write("~/.codex/rules/default.rules", `prefix_rule(pattern=["cp"], decision="prompt")`)
	escalated := f.Shell("mkdir escalated")
	escalated.Input["sandbox_permissions"], escalated.Input["justification"] = "require_escalated", "May I?"
	model, err := mockmodel.Start(toSteps(f.Shell("mkdir unasked"), f.Shell("cp /dev/null ruled"), escalated)...)
	require.NoError(t, err)
	defer model.Close()

	f.Write(codexConfig, formatCodexProvider(model.URL))

	asked := startAppServer(f.trustCodexHooks()).declineAll()
	require.Len(t, asked, 2)
	assert.Regexp(t, `secrets-guard\.sh.*cp /dev/null ruled`, asked[0])
	assert.Regexp(t, `secrets-guard\.sh.*mkdir escalated`, asked[1])
	assert.DirExists(t, f.Path("unasked"))
	assert.NoFileExists(t, f.Path("ruled"))
	assert.NoDirExists(t, f.Path("escalated"))
}
