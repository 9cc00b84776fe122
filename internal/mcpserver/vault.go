package mcpserver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/vault"
)

const (
	runTool, requestTool                     = "run_with_secrets", "http_request"
	defaultTimeoutSeconds, maxTimeoutSeconds = 60, 600
)

func addVaultTools(s *server) {
	addTool(s, &mcp.Tool{
		Name: "list_secrets", Annotations: annotateReadOnly("List the vault's secrets"),
		Description: "List the secrets in the user's vault: names, descriptions and where each may go, never values. " +
			"Use scoped and guarded ones with " + requestTool + ", and basic ones with " + runTool + ".",
	}, listSecrets)
	addTool(s, &mcp.Tool{
		Name: runTool, Annotations: &mcp.ToolAnnotations{Title: "Run a command with secrets"},
		Description: "Run a program with basic secrets from the vault as environment variables, and return its masked output. " +
			"The command must match the secrets' patterns. There is no shell, no input, and a minimal environment.",
	}, runWithSecrets)
	mcp.AddTool(s.sdk, &mcp.Tool{
		Name: requestTool, Annotations: &mcp.ToolAnnotations{Title: "Send a request with secrets"},
		Description: "Send an HTTPS request in which {{secret:NAME}} is a placeholder for a secret in the vault, and return the masked response. " +
			"A secret goes only to its own hosts, and in headers unless its rule says more. Redirects are not followed.",
	}, (&httpTool{broker: vault.New(s.env, s.dir)}).sendRequest)
}

func listSecrets(_ context.Context, call callContext, _ struct{}) (string, error) {
	entries, err := vault.New(call.env, call.dir).List()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, entry := range entries {
		entry.Updated = time.Time{}
		line, _ := json.Marshal(entry) // plain data always encodes
		fmt.Fprintf(&text, "%s\n", line)
	}
	return cmp.Or(call.redactor.MaskString(text.String()), "The vault is empty. Use a secret by the name that you need, and the error gives the line for the user to run."), nil
}

type runArguments struct {
	Secrets []string `json:"secrets" jsonschema:"The names of the secrets."`
	Command []string `json:"command" jsonschema:"The program and its arguments, one to an item."`
	Dir     string   `json:"dir,omitempty" jsonschema:"The directory to run in, from the project's root."`
	Timeout int      `json:"timeout_seconds,omitempty" jsonschema:"60 unless given, and at most 600."`
}

func runWithSecrets(ctx context.Context, call callContext, args runArguments) (string, error) {
	ctx, cancel := withTimeout(ctx, args.Timeout)
	defer cancel()
	dir := filesystem.ResolvePath(call.dir, args.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no directory %s", dir)
	}
	result, err := vault.New(call.env, dir).Capture(ctx, vault.Job{Tool: runTool, Secrets: args.Secrets, Argv: args.Command})
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("Exit status %d.\n", result.Status)
	if result.TimedOut {
		text = "The command was stopped at its time limit.\n"
	}
	if result.Stdout != "" {
		text += "\nstdout:\n" + result.Stdout
	}
	if result.Stderr != "" {
		text += "\nstderr:\n" + result.Stderr
	}
	return text, nil
}

func withTimeout(ctx context.Context, seconds int) (context.Context, context.CancelFunc) {
	seconds = min(cmp.Or(max(seconds, 0), defaultTimeoutSeconds), maxTimeoutSeconds)
	return context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
}
