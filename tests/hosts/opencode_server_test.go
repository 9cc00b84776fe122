//go:build hosts && linux

package hosts

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/fakesecret"
)

// An openCodeServer is the OpenCode 2 server, which the terminal interface and the desktop app are clients of.
type openCodeServer struct {
	*fixture
	model         *mockmodel.Model
	url, password string
}

func startOpenCodeServer(f *fixture, script ...mockmodel.Step) *openCodeServer {
	f.t.Helper()
	model, err := mockmodel.Start(script...)
	require.NoError(f.t, err)
	s := &openCodeServer{fixture: f, model: model, password: fakesecret.Text(fakesecret.Alnum, 24, "server")}
	cmd := f.Command(f.programPath(), "serve", "--hostname", "127.0.0.1", "--port", "0")
	cmd.Env = append(append(cmd.Env, f.ProviderEnv(model.URL)...), "OPENCODE_PASSWORD="+s.password)
	stdout, err := cmd.StdoutPipe()
	require.NoError(f.t, err)
	require.NoError(f.t, cmd.Start())
	f.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = model.Close()
	})
	for lines := bufio.NewScanner(stdout); s.url == "" && lines.Scan(); {
		s.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(lines.Text())
	}
	require.NotEmpty(f.t, s.url)
	return s
}

func (s *openCodeServer) sendRequest(method, path string, body input) gjson.Result {
	s.t.Helper()
	payload, err := json.Marshal(body)
	require.NoError(s.t, err)
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(payload))
	require.NoError(s.t, err)
	request.SetBasicAuth("opencode", s.password)
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: 2 * time.Minute}).Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Less(s.t, response.StatusCode, http.StatusMultipleChoices, "%s: %s", path, text)
	return gjson.ParseBytes(text)
}

// createSession returns the ID of a session whose terminal has extraVariables, which the server lacks.
func (s *openCodeServer) createSession(extraVariables map[string]string) string {
	s.t.Helper()
	id := s.sendRequest(http.MethodPost, "/api/session", input{
		"location": input{"directory": s.Project}, "model": input{"providerID": "mockmodel", "id": "m"},
	}).Get("data.id").Str
	variables := maps.Collect(s.Variables.All())
	maps.Copy(variables, extraVariables)
	s.sendRequest(http.MethodPut, "/api/session/"+id+"/environment", input{"variables": variables})
	return id
}

// runAction posts a session action, waits until the session is idle, and returns the model requests that it caused.
func (s *openCodeServer) runAction(sessionID, action string, body input) agentrunner.Record {
	s.t.Helper()
	requestCount := len(s.model.Requests())
	s.sendRequest(http.MethodPost, "/api/session/"+sessionID+"/"+action, body)
	s.sendRequest(http.MethodPost, "/api/experimental/session/"+sessionID+"/wait", input{})
	return agentrunner.Record{Requests: s.model.Requests()[requestCount:]}
}

func TestOpenCode2MasksEveryRequestKind(t *testing.T) {
	t.Parallel()
	compareWithControl(t, openCode2(), func(t *testing.T, f *fixture, isInstalled bool) {
		attached, inline, printed, asked := newCanary("attached"), newCanary("inline"), newCanary("user shell"), newCanary("asked")
		server := startOpenCodeServer(f)
		id := server.createSession(nil)
		assertMasked := func(kind string, record agentrunner.Record, canaries ...canary) {
			for _, c := range canaries {
				assert.True(t, record.ContainsText(c.marker), "%s: the text beside the secret was lost", kind)
				assert.Equal(t, !isInstalled, record.ContainsText(c.secret), kind)
			}
		}
		assertMasked("context with attachments", server.runAction(id, "prompt", input{"text": "Look at these.", "files": []input{
			{"uri": "file://" + f.Write("attached.txt", attached.labelled())},
			{"uri": "data:text/plain;base64," + base64.StdEncoding.EncodeToString([]byte(inline.labelled())), "name": "inline.txt"},
		}}), attached, inline)

		server.runAction(id, "shell", input{"command": "cat " + f.Write("app.txt", printed.labelled())})
		assertMasked("context with the user's command", server.runAction(id, "prompt", input{"text": "Explain."}), attached, printed)
		assertMasked("generate", server.runAction(id, "generate", input{"prompt": asked.labelled()}), attached, printed, asked)
		assertMasked("compaction", server.runAction(id, "compact", input{}), attached)

		dotenv := newCanary("dotenv")
		record := server.runAction(server.createSession(nil), "prompt", input{
			"text": "Look at @.env", "files": []input{{"uri": "file://" + f.Write(".env", dotenv.labelled())}},
		})
		assert.Equal(t, !isInstalled, record.ContainsText(dotenv.marker))
		assert.Equal(t, isInstalled, record.ContainsText("[secrets-guard] Blocked:"))
	})
}

// The title request is the only one that contains an allowed prompt without the guard's metadata.
func TestOpenCode2MasksTitleRequest(t *testing.T) {
	t.Parallel()
	compareWithControl(t, openCode2(), func(t *testing.T, f *fixture, isInstalled bool) {
		c := newCanary("title")
		requests := f.runPrompt(c.marker+" secrets-guard:allow ghp_"+c.secret, toSteps(f.Shell("sleep 1"))).Requests
		titles := agentrunner.Record{Requests: slices.DeleteFunc(requests, func(request string) bool { return gjson.Get(request, "tools.0").Exists() })}
		assert.True(t, titles.ContainsText(c.marker))
		assert.Equal(t, !isInstalled, titles.ContainsText(c.secret))
	})
}

func TestOpenCode2MasksVariablesOfEachTerminal(t *testing.T) {
	t.Parallel()
	compareWithControl(t, openCode2(), func(t *testing.T, f *fixture, isInstalled bool) {
		first, second := newCanary("first terminal"), newCanary("second terminal")
		// The first command prints only after the second has started.
		f.Write("first.sh", "touch started; until [ -e finished ]; do sleep 0.1; done; echo "+first.marker+` "$SHOP_SIGNING_SECRET"`)
		f.Write("second.sh", "touch finished; echo "+second.marker+` "$SHOP_SIGNING_SECRET"`)
		server := startOpenCodeServer(f, toSteps(f.Shell("sh first.sh"), f.Shell("sh second.sh"))...)
		firstID := server.createSession(map[string]string{"SHOP_SIGNING_SECRET": first.secret})
		secondID := server.createSession(map[string]string{"SHOP_SIGNING_SECRET": second.secret})

		server.sendRequest(http.MethodPost, "/api/session/"+firstID+"/prompt", input{"text": "Report."})
		require.EventuallyWithT(t, func(c *assert.CollectT) { assert.FileExists(c, f.Path("started")) }, 2*time.Minute, 50*time.Millisecond)
		server.runAction(secondID, "prompt", input{"text": "Report."})
		server.sendRequest(http.MethodPost, "/api/experimental/session/"+firstID+"/wait", input{})

		record := agentrunner.Record{Requests: server.model.Requests()}
		for _, c := range []canary{first, second} {
			assert.True(t, record.ContainsText(c.marker))
			assert.Equal(t, !isInstalled, record.ContainsText(c.secret))
		}
	})
}
