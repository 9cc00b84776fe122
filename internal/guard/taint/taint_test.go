package taint_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/rules"
)

func TestOnlySourceMarkersTaintText(t *testing.T) {
	var table taint.Table
	first, second := table.Intern(taint.Source{RuleID: "a"}), table.Intern(taint.Source{RuleID: "b"})
	untainted := "é <REDACTED:8> " + taint.Unknown + taint.AnyName + taint.SecretPath

	assert.Equal(t, first, table.Intern(taint.Source{RuleID: "a"}))
	assert.False(t, taint.HasMarker("é <REDACTED:8>"))
	assert.True(t, taint.HasMarker(untainted))
	assert.False(t, taint.IsTainted(untainted))
	assert.Equal(t, untainted, table.Transform(untainted))
	assert.Equal(t, len(untainted), taint.Index(untainted+first))
	assert.Equal(t, second+first, taint.Extract(untainted+second, first+second))
	assert.Equal(t, "é <REDACTED:8> ****", taint.ReplaceMarkers(untainted+first, '*'))
}

func TestFindSecretSkipsRedactorOutput(t *testing.T) {
	var table taint.Table
	redacted := table.Intern(taint.Source{Redaction: taint.Redacted})
	_, found := table.FindSecret(redacted)
	assert.False(t, found)

	source, _ := table.FindSecret(redacted + table.Intern(taint.Source{RuleID: "dotenv"}))
	assert.Equal(t, "dotenv", source.RuleID)
}

func TestEncodingTransitions(t *testing.T) {
	var table taint.Table
	pairs := taint.Source{File: ".env", Encoding: rules.Pairs, PublicColumns: 2}
	unlabeled := taint.Source{File: ".env", Encoding: rules.Unlabeled}
	for name, row := range map[string]struct {
		transition      func(string) string
		input, expected taint.Source
		keepsLiterals   bool
	}{
		"Transform":            {table.Transform, pairs, unlabeled, false},
		"FilterLines of pairs": {table.FilterLines, pairs, pairs, true},
		"FilterLines of PEM":   {table.FilterLines, taint.Source{File: ".env", Encoding: rules.PEM}, unlabeled, true},
		"RemovePasswords":      {table.RemovePasswords, pairs, unlabeled, true},
	} {
		t.Run(name, func(t *testing.T) {
			output := row.transition("KEY=" + table.Intern(row.input))
			source, found := table.FindSecret(output)
			require.True(t, found)
			assert.Equal(t, row.expected, source)
			assert.Equal(t, row.keepsLiterals, strings.HasPrefix(output, "KEY="))
		})
	}
	assert.Equal(t, taint.Unknown, table.RemovePasswords(table.Intern(taint.Source{IsLoginURL: true})))
}
