package webui_test

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/doctor"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/testenv"
	"secrets-guard/internal/vault"
	"secrets-guard/internal/webui"
)

// Synthetic secrets. No response in any test may contain a part of either.
var (
	testValue  = fakesecret.Text(fakesecret.Alnum, 32, "value")
	otherValue = fakesecret.Text(fakesecret.Hex, 24, "other")
)

// A fixture is a running server, with a client that has logged in.
type fixture struct {
	*testenv.Env
	t       *testing.T
	server  *webui.Server
	broker  *vault.Broker
	client  *http.Client
	elapsed atomic.Int64 // on the server's clock

	origin, base, csrf string
}

func newFixtureWithoutVault(t *testing.T) *fixture {
	t.Parallel()
	s := &fixture{Env: testenv.New(t), t: t}
	s.Setenv("PATH", s.Path("~/bin")) // hides the agents that are installed on the host
	s.broker = vault.New(s.Variables, s.Project)

	var err error
	start := time.Now()
	clock := func() time.Time { return start.Add(time.Duration(s.elapsed.Load())) }
	s.server, err = webui.Listen(doctor.SystemContext{Env: s.Variables, Dir: s.Project}, 0, clock)
	require.NoError(t, err)
	served := make(chan error)
	go func() { served <- s.server.Serve(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-served) })

	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	s.client = &http.Client{Jar: jar, Transport: &http.Transport{}}
	s.logIn()
	return s
}

// newFixture has a vault that contains testValue as KEY, for api.example.com.
func newFixture(t *testing.T) *fixture {
	s := newFixtureWithoutVault(t)
	_, err := s.broker.Init(vault.KeyFile)
	require.NoError(t, err)
	require.NoError(t, s.broker.Add(vault.Entry{Name: "KEY", Domains: []string{"api.example.com"}}, testValue))
	return s
}

func (s *fixture) logIn() {
	page := s.get(s.server.NewLink())
	require.Equal(s.t, http.StatusOK, page.StatusCode)
	s.base, s.origin = page.Request.URL.String(), "http://"+page.Request.URL.Host
	s.csrf = page.findSubmatch(`name="csrf" value="(\w+)"`)
}

func (s *fixture) advanceClock(duration time.Duration) { s.elapsed.Add(int64(duration)) }

func (s *fixture) listNames() (names []string) {
	entries, err := s.broker.List()
	require.NoError(s.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names
}

func (s *fixture) getRules(name string) vault.Rules {
	entry, err := s.broker.GetEntry(name)
	require.NoError(s.t, err)
	return entry.Rules
}

// hasValue reports whether name has value. Widening a rule is the only way to compare a stored value.
func (s *fixture) hasValue(name, value string) bool {
	return s.broker.Update(vault.Entry{Name: name, Domains: []string{"proof.example.com"}}, value) == nil
}

type htmlResponse struct {
	*http.Response
	body string
}

// findSubmatch returns the first group of pattern in the body, or "".
func (r htmlResponse) findSubmatch(pattern string) string {
	if match := regexp.MustCompile(pattern).FindStringSubmatch(r.body); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}

func (r htmlResponse) findFieldError(id string) string {
	return r.findSubmatch(`id="` + id + `-error">([^<]*)`)
}
func (r htmlResponse) findFieldValue(id string) string {
	return r.findSubmatch(`value="([^"]*)"[^>]* id="` + id + `"`)
}

func (s *fixture) newRequest(method, targetURL string, body io.Reader) *http.Request {
	request, err := http.NewRequestWithContext(s.t.Context(), method, targetURL, body)
	require.NoError(s.t, err)
	return request
}

func (s *fixture) send(request *http.Request) htmlResponse {
	s.t.Helper()
	response, err := s.client.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)

	const fragmentLength = 8
	responseText := strings.ToLower(fmt.Sprint(response.Header, string(body)))
	for _, secret := range []string{testValue, otherValue} {
		for i := range len(secret) - fragmentLength + 1 {
			require.NotContains(s.t, responseText, strings.ToLower(secret[i:i+fragmentLength]))
		}
	}
	return htmlResponse{response, string(body)}
}

func (s *fixture) get(targetURL string) htmlResponse {
	s.t.Helper()
	return s.send(s.newRequest(http.MethodGet, targetURL, nil))
}

// newFormRequest takes fields as alternating names and values. They may override the CSRF token.
func (s *fixture) newFormRequest(targetURL string, fields ...string) *http.Request {
	form := url.Values{"csrf": {s.csrf}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	request := s.newRequest(http.MethodPost, targetURL, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Origin", s.origin)
	return request
}

func (s *fixture) post(targetURL string, fields ...string) htmlResponse {
	s.t.Helper()
	return s.send(s.newFormRequest(targetURL, fields...))
}

func (s *fixture) upload(content string) htmlResponse {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	require.NoError(s.t, form.WriteField("csrf", s.csrf))
	file, err := form.CreateFormFile("file", ".env")
	require.NoError(s.t, err)
	fmt.Fprint(file, content)
	require.NoError(s.t, form.Close())
	request := s.newRequest(http.MethodPost, s.base+"import", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return s.send(request)
}
