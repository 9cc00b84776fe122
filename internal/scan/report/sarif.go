package report

import (
	"net/url"
	"path/filepath"
	"strings"

	"secrets-guard/internal/process"
	"secrets-guard/internal/scan"
	"secrets-guard/internal/text/terminal"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

func newSARIFLog(report scan.Report) object {
	rules, results, notifications := []object{}, []object{}, []object{}
	described := map[string]bool{}
	for _, f := range report.Findings {
		if !described[f.Rule] {
			described[f.Rule] = true
			rules = append(rules, object{
				"id": f.Rule, "shortDescription": newSARIFMessage("Secret: " + f.Rule), "properties": object{"tags": []string{"security"}},
			})
		}
		results = append(results, newSARIFResult(f))
	}
	for _, message := range formatErrors(report.Errors) {
		notifications = append(notifications, object{"level": "error", "message": newSARIFMessage(message)})
	}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "secrets-guard", "version": process.Version, "rules": rules}},
		"invocations": []object{{"executionSuccessful": len(notifications) == 0, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}}
}

func newSARIFResult(f scan.Finding) object {
	levels := map[scan.Severity]string{scan.High: "error", scan.Medium: "warning", scan.Low: "note"}
	return object{
		"ruleId": f.Rule, "level": levels[f.Severity], "message": newSARIFMessage("Found " + f.Message + "."),
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": toFileURI(f.File)},
			"region":           object{"startLine": max(f.Line, 1)}, // GitHub shows no result without one
		}}},
	}
}

// newSARIFMessage escapes what SARIF reads as a link or a placeholder.
func newSARIFMessage(text string) object {
	return object{"text": strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(terminal.Escape(text))}
}

func toFileURI(file string) string {
	uri := url.URL{Path: filepath.ToSlash(file)}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
