package main

import (
	"io"

	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/inventory/automatic"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// printKnownSpans prints, for secrets-guard, the spans in stdin of the values that are configured for
// dir.
func printKnownSpans(p process.Process, dir string) int {
	text, err := io.ReadAll(p.Stdin)
	if err != nil {
		return 1
	}
	values, warnings := inventory.LoadConfigured(p.Env, config.Load(p.Env, dir))
	spans := redact.New(redact.Options{Values: values}).FindKnown(text)
	if automatic.WriteReply(p.Stdout, spans, inventory.FilterPersistentWarnings(warnings)) != nil {
		return 1
	}
	return 0
}
