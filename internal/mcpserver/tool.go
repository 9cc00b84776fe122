package mcpserver

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/config"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

// A callContext is the state of one tool call. It is reloaded for each call, so that a rotated secret or
// an edited configuration applies immediately.
type callContext struct {
	env      process.Env
	dir      string // the project directory; not validated, because only some tools expose it
	config   config.Config
	redactor *redact.Redactor
}

func (s *server) newCallContext(dir string) callContext {
	cfg := config.Load(s.env, dir)
	redactor, warnings := inventory.NewRedactor(s.env, cfg, dir)
	for _, warning := range inventory.FilterPersistentWarnings(warnings) {
		s.log.Print(warning)
	}
	return callContext{env: s.env, dir: dir, config: cfg, redactor: redactor}
}

// A toolHandler implements a tool. The fields of In, with their json and jsonschema tags, are its
// arguments. It must mask its text before truncating it. [addTool] masks its error, which should read "problem; fix".
type toolHandler[In any] func(context.Context, callContext, In) (string, error)

func annotateReadOnly(title string) *mcp.ToolAnnotations {
	return &mcp.ToolAnnotations{Title: title, ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
}

func addTool[In any](s *server, tool *mcp.Tool, run toolHandler[In]) {
	mcp.AddTool(s.sdk, tool, func(ctx context.Context, request *mcp.CallToolRequest, args In) (_ *mcp.CallToolResult, _ any, err error) {
		defer recoverPanic(&err)
		dir, inputRequests := s.resolveProjectDir(request)
		if inputRequests != nil {
			return &mcp.CallToolResult{InputRequests: inputRequests}, nil, nil
		}
		call := s.newCallContext(dir)
		text, err := run(ctx, call, args)
		if err != nil {
			return nil, nil, errors.New(call.redactor.MaskString(err.Error()))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	})
}

// recoverPanic must be deferred. It converts a panic to an error, without the value, which may contain a secret.
func recoverPanic(err *error) {
	if recover() != nil {
		*err = errors.New("internal error in secrets-guard; nothing is shown")
	}
}

// maskErrors masks the SDK's validation errors, which quote the arguments.
func maskErrors(next mcp.MethodHandler) mcp.MethodHandler {
	redactor := redact.New(redact.Options{})
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if toolResult, ok := result.(*mcp.CallToolResult); ok && toolResult != nil && toolResult.GetError() != nil {
			toolResult.Content = []mcp.Content{&mcp.TextContent{Text: redactor.MaskString(toolResult.GetError().Error())}}
		}
		return result, err
	}
}
