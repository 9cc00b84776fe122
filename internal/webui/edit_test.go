package webui_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/vault"
)

func (r htmlResponse) findRevision() string { return r.findSubmatch(`name="revision" value="(\w+)"`) }

// submitForm opens the form at path and posts fields with its revision.
func (s *fixture) submitForm(path string, fields ...string) htmlResponse {
	s.t.Helper()
	return s.post(s.base+path, append(fields, "revision", s.get(s.base+path).findRevision())...)
}

func TestEditNeverReplacesValue(t *testing.T) {
	s := newFixture(t)
	page := s.submitForm("secrets/KEY", "tier", "guarded", "domains", "api.example.com", "value", otherValue)
	assert.Contains(t, page.findFieldError("value"), "not the stored value")
	assert.Equal(t, vault.Scoped, s.getRules("KEY").Tier)

	s.post(s.base+"secrets/KEY", "tier", "guarded", "domains", "api.example.com", "revision", page.findRevision())
	assert.Equal(t, vault.Guarded, s.getRules("KEY").Tier)
	assert.True(t, s.hasValue("KEY", testValue))
}

func TestReplaceRequiresConfirmation(t *testing.T) {
	s := newFixture(t)
	const path = "secrets/KEY/replace"
	assert.Contains(t, s.submitForm(path, "value", otherValue).findFieldError("confirmation"), "differ")
	assert.Contains(t, s.submitForm(path, "value", otherValue, "confirmation", otherValue+"x").findFieldError("confirmation"), "differ")
	assert.Contains(t, s.submitForm(path).findFieldError("value"), "at least 6")
	require.True(t, s.hasValue("KEY", testValue))

	rules, staleRevision := s.getRules("KEY"), s.get(s.base+path).findRevision()
	assert.Contains(t, s.submitForm(path, "value", otherValue, "confirmation", otherValue).body, "Replaced the value of KEY.")
	assert.Equal(t, rules, s.getRules("KEY"))
	assert.Equal(t, http.StatusConflict, s.post(s.base+path, "value", testValue, "confirmation", testValue, "revision", staleRevision).StatusCode)
	assert.True(t, s.hasValue("KEY", otherValue))
}

func TestStaleEditPreservesNewerChange(t *testing.T) {
	s := newFixture(t)
	staleRevision := s.get(s.base + "secrets/KEY").findRevision()
	newer := vault.Rules{Tier: vault.Scoped, Domains: []string{"api.example.com", "new.example.com"}}
	require.NoError(t, s.broker.Update(vault.Entry{Name: "KEY", Rules: newer}, testValue))

	for _, revision := range []string{staleRevision, ""} {
		page := s.post(s.base+"secrets/KEY", "revision", revision, "description", "My note", "domains", "api.example.com, "+testValue, "value", testValue)
		assert.Equal(t, http.StatusConflict, page.StatusCode)
		assert.Equal(t, "api.example.com, new.example.com", page.findFieldValue("domains"))
		assert.Contains(t, page.body, "My note")
		assert.Equal(t, newer, s.getRules("KEY"))
	}
	assert.ErrorIs(t, s.broker.Update(vault.Entry{Name: "KEY", Revision: staleRevision}, testValue), vault.ErrStale)
}

func TestWordLikeValueDoesNotBlockFields(t *testing.T) {
	for _, word := range []string{"postgres", "Postgres", "my-app", "app_user", "localhost", "minioadmin", "elasticsearch", "password"} {
		t.Run(word, func(t *testing.T) {
			s := newFixture(t)
			description, domain := "The "+word+" database", word+".example.com"
			assert.Contains(t, s.post(s.base+"add", "name", "DB_PASSWORD", "value", word, "description", description, "domains", domain).body, "Saved")
			assert.Contains(t, s.post(s.base+"add", "name", "NEW", "value", otherValue, "description", word, "domains", word+":5432").body, "Saved")
			assert.Contains(t, s.submitForm("secrets/KEY", "value", testValue, "description", description, "domains", domain).body, "Saved")
			importURL := s.upload("API_TOKEN=" + otherValue).Request.URL.String()
			assert.Contains(t, s.post(importURL, "select-API_TOKEN", "on", "destination-API_TOKEN", domain).body, "Imported 1 of 1")
		})
	}
}

func TestStoredTextDoesNotBlockEdit(t *testing.T) {
	s := newFixture(t)
	require.NoError(t, s.broker.Update(vault.Entry{Name: "KEY", Description: "Cluster shop2024", Domains: []string{"shop2024.example.com"}}, testValue))
	require.NoError(t, s.broker.Add(vault.Entry{Name: "DB_PASSWORD"}, "shop2024"))
	assert.Contains(t, s.submitForm("secrets/KEY", "tier", "guarded", "description", "Cluster shop2024", "domains", "shop2024.example.com").body, "Saved")
	assert.Contains(t, s.submitForm("secrets/KEY", "description", "Use shop2024").findFieldError("description"), "must not contain a secret")
}

func TestRefusedFieldIsResetToStoredContent(t *testing.T) {
	for tier, field := range map[string]string{"scoped": "domains", "basic": "commands"} {
		t.Run(tier, func(t *testing.T) {
			s := newFixture(t)
			require.NoError(t, s.broker.Update(vault.Entry{Name: "KEY", Description: "Billing", Rules: s.getRules("KEY")}, ""))
			page := s.submitForm("secrets/KEY", "tier", tier, field, testValue, "description", testValue)
			assert.Contains(t, page.findFieldError("description"), "must not contain a secret")
			assert.Contains(t, page.findFieldError(field), "must not contain a secret")
			assert.Equal(t, "api.example.com", page.findFieldValue("domains"))
			assert.Equal(t, "Billing", page.findFieldValue("description"))
			assert.Contains(t, page.body, `value="scoped" checked`)
		})
	}
}

func TestUploadSkipsAmbiguousValue(t *testing.T) {
	s := newFixture(t)
	importURL := s.upload("export API_TOKEN=" + otherValue + " REGION=eu\n").Request.URL.String()
	assert.Contains(t, s.post(importURL, "select-API_TOKEN", "on").body, "read its value differently")
	assert.Equal(t, []string{"KEY"}, s.listNames())
}
