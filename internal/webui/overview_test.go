package webui_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/eventlog"
)

func TestOverviewShowsSetupInstructions(t *testing.T) {
	s := newFixtureWithoutVault(t)
	page := s.get(s.base)
	for _, text := range []string{"No agent is protected yet", "secretsctl setup", "Create vault", "Nothing to report"} {
		assert.Contains(t, page.body, text)
	}
	assert.Contains(t, s.post(s.base+"add", "name", "KEY", "value", testValue).body, "run <code>secretsctl vault init</code>")

	page = s.post(s.base+"vault", "key", "file")
	assert.Contains(t, page.body, "It does not protect against a program that runs as you")
	assert.Contains(t, page.body, "The vault is empty")
	assert.NotContains(t, s.get(s.base).body, "Created the vault", "a notice shows once")
}

func TestCorruptVaultIsReportedAndPreserved(t *testing.T) {
	s := newFixture(t)
	location, err := s.broker.Locate()
	require.NoError(t, err)
	ciphertext := s.Read(location.Vault)
	for _, damaged := range []string{ciphertext[:len(ciphertext)-1], ""} {
		require.NoError(t, os.WriteFile(location.Vault, []byte(damaged), 0o600))
		for _, page := range []htmlResponse{s.get(s.base), s.get(s.base + "secrets/KEY"), s.post(s.base+"add", "name", "NEW", "value", testValue)} {
			assert.Contains(t, page.body, "secretsctl vault restore")
			assert.NotContains(t, page.body, "Create vault")
		}
		assert.Equal(t, http.StatusConflict, s.post(s.base+"vault", "key", "file").StatusCode)
		assert.Equal(t, damaged, s.Read(location.Vault))
	}
}

func TestOverviewListsNewestEventsFirst(t *testing.T) {
	s := newFixture(t)
	for i := range 30 {
		eventlog.Append(s.Variables, eventlog.Entry{Kind: eventlog.Denied, Rule: fmt.Sprintf("rule-%02d", i)})
	}
	eventlog.Append(s.Variables, eventlog.Entry{Kind: eventlog.Masked, Count: 2})
	eventlog.Append(s.Variables, eventlog.Entry{Kind: eventlog.Used, Secret: "KEY", Destination: "used.example.com"})
	body := s.get(s.base).body
	assert.Regexp(t, `(?s)used\.example\.com.*2 secrets.*rule-29.*rule-12.*The last 20 of 32`, body)
	assert.NotContains(t, body, "rule-11")
}

func TestOverviewExplainsDenial(t *testing.T) {
	s := newFixture(t)
	eventlog.Append(s.Variables, eventlog.Entry{Kind: eventlog.Denied, Rule: "dotenv",
		Project: s.Project, Program: "cat", File: s.Path("<em>/.env"), Reason: "this would print a dotenv file", Approvable: true})
	assert.Regexp(t, `(?s)cat</code> <code>&lt;em&gt;/\.env.*in ~/project.*print a dotenv file.*secretsctl allow --path &#39;&lt;em`, s.get(s.base).body)
}

func TestOverviewShowsConfigurationProblems(t *testing.T) {
	s := newFixture(t)
	s.Write("~/.config/secrets-guard/config.toml", "log = false\n")
	assert.Contains(t, s.get(s.base).body, "The log is turned off")

	s.Write(".secrets-guard.toml", "token = "+testValue+"\n")
	body := s.get(s.base).body
	assert.Contains(t, body, "Protection needs a fix")
	assert.Contains(t, body, ".secrets-guard.toml")
}

func TestPagesEscapeUserInput(t *testing.T) {
	s := newFixture(t)
	const markup = `"'></textarea><em onclick=x>`
	eventlog.Append(s.Variables, eventlog.Entry{Kind: eventlog.Denied, Tool: markup})
	refused := s.post(s.base+"add", "name", markup, "description", markup, "domains", markup)
	assert.Equal(t, markup, refused.findFieldValue("name"))
	for _, page := range []htmlResponse{
		refused,
		s.post(s.base+"add", "tier", "basic", "commands", markup+"\n'<em>'"),
		s.post(s.base+"secrets/KEY", "description", markup), // stale
		s.submitForm("secrets/KEY", "description", markup),
		s.get(s.base + "secrets/KEY"),
		s.post(s.upload("TOKEN="+testValue).Request.URL.String(), "select-TOKEN", "on", "destination-TOKEN", markup),
	} {
		assert.Contains(t, page.body, "&lt;em")
		assert.Zero(t, strings.Count(page.body, "<em"))
	}
}
