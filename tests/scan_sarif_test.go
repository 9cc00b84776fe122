//go:build unix

package tests

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	_ "github.com/owenrumney/go-sarif/v3/pkg/report/utils" // keeps the module, for loadSARIFSchema, without its validator
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const sarifURIPath = "locations.0.physicalLocation.artifactLocation.uri"

// loadSARIFSchema returns the OASIS schema, which is a string constant in the source of go-sarif.
func loadSARIFSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3").Output()
	require.NoError(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "pkg/report/v210/sarif/schema.go"))
	require.NoError(t, err)
	// The validator does not accept draft 4. Each keyword in this schema means the same in draft 7.
	text := strings.Replace(strings.Split(string(source), "`")[1], "draft-04", "draft-07", 1)
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal([]byte(text), &schema))
	resolved, err := schema.Resolve(nil)
	require.NoError(t, err)
	return resolved
}

func validateSARIF(t *testing.T, log string) error {
	t.Helper()
	var document any
	require.NoError(t, json.Unmarshal([]byte(log), &document))
	return loadSARIFSchema(t).Validate(document)
}

// parseSARIFRun requires log to be valid, and returns its first run.
func parseSARIFRun(t *testing.T, log string) gjson.Result {
	t.Helper()
	require.NoError(t, validateSARIF(t, log))
	for _, uri := range gjson.Get(log, "runs.0.results.#."+sarifURIPath).Array() { // the validator ignores the "format" keyword
		parsed, err := url.Parse(uri.Str)
		require.NoError(t, err)
		require.Equal(t, parsed.String(), uri.Str)
	}
	return gjson.Get(log, "runs.0")
}

func TestSARIFIsValidWithNoFindingsAndWithErrors(t *testing.T) {
	f := newScanFixture(t)
	assert.Equal(t, "[]", parseSARIFRun(t, f.runCtl("scan", "--format=sarif")).Get("results").Raw)
	outside := f.Write("~/a b.txt", generateToken("outside"))
	run := parseSARIFRun(t, f.Run("", "secretsctl", "scan", "--format=sarif", "missing", outside).Stdout)
	assert.Equal(t, "false", run.Get("invocations.0.executionSuccessful").Raw)
	assert.Equal(t, "file://"+f.Home+"/a%20b.txt", run.Get("results.0."+sarifURIPath).Str)
}

func TestSARIFSchemaRejectsInvalidLog(t *testing.T) {
	f := newScanFixture(t)
	f.Write("a.txt", generateToken("control"))
	log := f.runCtl("scan", "--format=sarif")
	require.NoError(t, validateSARIF(t, log))
	for valid, invalid := range map[string]string{`"error"`: `"fatal"`, `"startLine": 1`: `"startLine": 0`, `"ruleId"`: `"ruleName"`} {
		t.Run(invalid, func(t *testing.T) {
			assert.Error(t, validateSARIF(t, strings.Replace(log, valid, invalid, 1)))
		})
	}
}
