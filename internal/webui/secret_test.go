package webui_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/vault"
)

func TestAddStoresSecret(t *testing.T) {
	s := newFixture(t)
	page := s.post(s.base+"add", "name", " NEW ", "value", otherValue+"\r\nsecond line\r\n", "tier", "guarded",
		"domains", "B.example.com, https://a.example.com/", "allow_in", "body", "commands", "left in a hidden field")
	assert.Contains(t, page.body, "Saved NEW.")
	assert.Equal(t, vault.Rules{Tier: vault.Guarded, Domains: []string{"a.example.com", "b.example.com"}, AllowIn: []string{"body"}}, s.getRules("NEW"))
	assert.True(t, s.hasValue("NEW", otherValue+"\nsecond line"))
}

func TestFormValidationPreservesValidFields(t *testing.T) {
	s := newFixture(t)
	page := s.post(s.base+"add", "name", "my key", "value", "abc", "description", "Billing", "tier", "guarded", "domains", "example.com/v1", "allow_in", "url")
	assert.Equal(t, http.StatusUnprocessableEntity, page.StatusCode)
	assert.Contains(t, page.findFieldError("name"), "letters, digits and underscores")
	assert.Contains(t, page.findFieldError("value"), "at least 6 characters")
	assert.Contains(t, page.findFieldError("domains"), "a host with no path")
	assert.Empty(t, page.findFieldError("description"))
	assert.Equal(t, []string{"my key", "Billing", "example.com/v1"}, []string{page.findFieldValue("name"), page.findFieldValue("description"), page.findFieldValue("domains")})
	assert.Contains(t, page.body, `value="guarded" checked`)
	assert.Contains(t, page.body, `value="url" checked`)
	assert.Equal(t, "name", page.findSubmatch(`id="(\w+)"[^>]*autofocus`))

	assert.Contains(t, s.post(s.base+"add", "name", "KEY", "value", otherValue).findFieldError("name"), "in the vault already")
	for commands, expected := range map[string]string{"": "such as 'gh *'", "absent *": `Cannot find the program "absent"`} {
		assert.Contains(t, s.post(s.base+"add", "name", "NEW", "value", otherValue, "tier", "basic", "commands", commands).findFieldError("commands"), expected)
	}
	assert.Equal(t, []string{"KEY"}, s.listNames())
}

func TestMisplacedValueIsNotStoredOrEchoed(t *testing.T) {
	s := newFixture(t)
	token := "ghp_" + fakesecret.Text(fakesecret.Alnum, 36, "token")
	for field, tier := range map[string]string{"name": "scoped", "description": "scoped", "domains": "scoped", "commands": "basic"} {
		for _, misplaced := range []string{testValue, otherValue, token} { // stored, submitted, and neither
			page := s.post(s.base+"add", "name", "NEW", "value", otherValue, "tier", tier, field, misplaced)
			assert.Contains(t, page.findFieldError(field), "must not contain a secret")
			assert.NotContains(t, page.body, token)
		}
	}
	assert.Contains(t, s.submitForm("secrets/KEY", "description", "was "+testValue, "value", otherValue).findFieldError("description"), "must not contain a secret")
	const phrase = "amber otter lantern"
	assert.Contains(t, s.post(s.base+"add", "name", "NEW", "value", phrase, "domains", phrase).findFieldError("domains"), "must not contain a secret")
	assert.NotEqual(t, http.StatusOK, s.get(s.base+"secrets/"+testValue).StatusCode)
	assert.Equal(t, []string{"KEY"}, s.listNames())
}

func TestWideningRulesRequiresStoredValue(t *testing.T) {
	s := newFixture(t)
	const wider = "api.example.com, more.example.com"
	for proof, expected := range map[string]string{"": "needs the secret's value again", otherValue: "not the stored value"} {
		page := s.submitForm("secrets/KEY", "domains", wider, "value", proof)
		assert.Contains(t, page.findFieldError("value"), expected)
		assert.Equal(t, wider, page.findFieldValue("domains"))
		assert.Len(t, s.getRules("KEY").Domains, 1)
	}
	s.submitForm("secrets/KEY", "domains", wider, "value", testValue)
	assert.Equal(t, wider, s.get(s.base+"secrets/KEY").findFieldValue("domains"))
}

func TestDeleteRemovesSecret(t *testing.T) {
	s := newFixture(t)
	assert.Contains(t, s.post(s.base+"secrets/KEY/delete").body, "Deleted KEY.")
	assert.Empty(t, s.listNames())
	assert.Equal(t, http.StatusNotFound, s.post(s.base+"secrets/KEY/delete").StatusCode)
}

func TestImportStoresSelectedSecrets(t *testing.T) {
	s := newFixture(t)
	lines := []string{"\ufeffAPI_TOKEN=" + otherValue, "PORT=3000", "KEY=" + strings.ToUpper(testValue), "DB_PASSWORD=" + testValue}
	page := s.upload(strings.Join(lines, "\r\n"))
	assert.NotContains(t, page.body, "PORT")
	importURL := page.Request.URL.String()

	assert.Contains(t, s.post(importURL).body, "Choose at least one secret")
	page = s.post(importURL, "select-API_TOKEN", "on", "destination-API_TOKEN", "example.com/v1", "select-KEY", "on", "destination-KEY", otherValue)
	assert.Contains(t, page.findFieldError("destination-API_TOKEN"), "a host with no path")
	assert.Equal(t, "example.com/v1", page.findFieldValue("destination-API_TOKEN"))
	assert.Contains(t, page.findFieldError("destination-KEY"), "must not contain a secret")

	page = s.post(importURL, "select-API_TOKEN", "on", "tier-API_TOKEN", "guarded", "destination-API_TOKEN", "example.com", "select-KEY", "on")
	assert.Contains(t, page.body, "Imported 1 of 2.")
	assert.Contains(t, page.body, "Skipped KEY: the vault has another value")
	assert.Equal(t, []string{"API_TOKEN", "KEY"}, s.listNames())
	assert.Equal(t, vault.Rules{Tier: vault.Guarded, Domains: []string{"example.com"}}, s.getRules("API_TOKEN"))
	assert.True(t, s.hasValue("API_TOKEN", otherValue))
	assert.True(t, s.hasValue("KEY", testValue))
	assert.Equal(t, http.StatusGone, s.get(importURL).StatusCode)
}

func TestImportRejectsSupersededUpload(t *testing.T) {
	s := newFixture(t)
	first := s.upload("TOKEN=" + testValue).Request.URL.String()
	s.upload("TOKEN=" + otherValue)
	assert.Equal(t, http.StatusGone, s.post(first, "select-TOKEN", "on").StatusCode)
	assert.Equal(t, []string{"KEY"}, s.listNames())
}

func TestUploadRequiresFileWithSecrets(t *testing.T) {
	s := newFixture(t)
	assert.Equal(t, "Choose a file.", s.post(s.base+"import").findFieldError("file"))
	for _, content := range []string{"", "PORT=3000\n", "\x00\xff" + testValue} {
		assert.Contains(t, s.upload(content).findFieldError("file"), "no NAME=value line")
	}
}

func TestImportAcceptsMaximumRowCount(t *testing.T) {
	s := newFixture(t)
	var dotenv strings.Builder
	var fields []string
	for i := range 2000 {
		name := fmt.Sprintf("SERVICE_%d_TOKEN", i)
		fmt.Fprintf(&dotenv, "%s=%s\n", name, fakesecret.Text(fakesecret.Alnum, 32, name))
		fields = append(fields, "select-"+name, "on", "tier-"+name, "scoped", "destination-"+name, "example.com")
	}
	assert.Contains(t, s.upload(dotenv.String()+"TOKEN="+testValue).findFieldError("file"), "at most 2000 secrets")
	assert.Contains(t, s.post(s.upload(dotenv.String()).Request.URL.String(), fields...).body, "Imported 2000 of 2000.")
}
