// Package mockmodel is a model API server for real agent programs. It listens on loopback, responds with
// scripted tool calls, and records each request.
package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// An Object is a JSON object.
type Object = map[string]any

// A Call is the model's use of a tool.
type Call struct {
	Tool      string
	Namespace string // the group that the tool is offered in, if any
	Input     Object
	Text      string // the input of a free-form tool, instead of Input
}

// A Step chooses the next call, given the body of the request that it answers.
type Step func(request string) Call

// FixedStep returns a step that makes one fixed call.
func FixedStep(call Call) Step {
	return func(string) Call { return call }
}

// A Model is a running server.
type Model struct {
	URL string

	server *http.Server

	mu       sync.Mutex
	script   []Step
	requests []string
}

// Start serves script, one step per turn, and then a final message.
func Start(script ...Step) (*Model, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("starting the mock model: %w", err)
	}
	m := &Model{URL: "http://" + listener.Addr().String(), script: script}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", m.newHandler(encodeMessages))
	mux.Handle("POST /v1/responses", m.newHandler(encodeResponses))
	mux.Handle("POST /v1/chat/completions", m.newHandler(encodeChatCompletions))
	mux.Handle("POST /v1beta/models/{method}", m.newHandler(encodeGenerateContent))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		m.recordRequest(r) // any request can leak a secret, including a token count
		http.NotFound(w, r)
	})
	m.server = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = m.server.Serve(listener) }() // returns on Close
	return m, nil
}

// Close stops the server.
func (m *Model) Close() error { return m.server.Close() }

// Requests returns the body of every request so far.
func (m *Model) Requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// RemainingSteps counts the steps that the agent has not asked for.
func (m *Model) RemainingSteps() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.script)
}

func (m *Model) newHandler(encodeEvents eventEncoder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		request, id := m.recordRequest(r)
		for _, event := range encodeEvents(id, m.nextCall(request)) {
			if name, ok := event["type"]; ok {
				fmt.Fprintf(w, "event: %s\n", name)
			}
			fmt.Fprintf(w, "data: %s\n\n", encodeJSON(event))
		}
	}
}

func (m *Model) recordRequest(r *http.Request) (request, id string) {
	body, _ := io.ReadAll(r.Body) // a partial body is recorded too
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, string(body))
	return string(body), fmt.Sprintf("call_%d", len(m.requests))
}

// nextCall returns the call to make, or nil to end the turn.
func (m *Model) nextCall(request string) *Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.script) == 0 || !hasTools(request) {
		return nil
	}
	call := m.script[0](request)
	m.script = m.script[1:]
	return &call
}

// hasTools distinguishes a conversation turn from an auxiliary request, such as one for a title.
func hasTools(request string) bool {
	return gjson.Get(request, "tools.0").Exists() || gjson.Get(request, `input.#(type="additional_tools")`).Exists()
}

func encodeJSON(value any) string {
	text, _ := json.Marshal(value) // plain data always encodes
	return string(text)
}
