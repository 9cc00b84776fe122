package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/guard"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
)

func addPolicyTools(s *server) {
	addTool(s, &mcp.Tool{
		Name: "policy_explain", Annotations: annotateReadOnly("Explain the policy"),
		Description: "Say whether a path may be read or a shell command may run, by which rule, and the safe alternative. " +
			"Nothing is run. With no arguments, describe the policy.",
	}, explainPolicy)
}

type explainArguments struct {
	Path    string `json:"path,omitempty" jsonschema:"A file to ask about."`
	Command string `json:"command,omitempty" jsonschema:"A shell command to ask about."`
}

func explainPolicy(_ context.Context, call callContext, args explainArguments) (string, error) {
	if args == (explainArguments{}) {
		return call.redactor.MaskString(describePolicy(call)), nil
	}
	var text strings.Builder
	evaluate := guard.New(call.env, call.config).Evaluate
	if args.Command != "" {
		fmt.Fprintf(&text, "Running the command:\n%s\n", describeVerdict(evaluate(toolcall.Call{Dir: call.dir, Command: args.Command})))
	}
	if args.Path != "" {
		fmt.Fprintf(&text, "Reading the path with the repository tools:\n%s\n", describeAccess(call, args.Path))
		fmt.Fprintf(&text, "Reading it with any other tool:\n%s\n", describeVerdict(evaluate(toolcall.Call{Dir: call.dir, Reads: []string{args.Path}})))
	}
	return call.redactor.MaskString(text.String()), nil
}

func describeVerdict(verdict guard.Verdict) string {
	if verdict.Denied() {
		return verdict.Message()
	}
	return "Allowed."
}

func describeAccess(call callContext, path string) string {
	project, err := call.openWorkspace()
	if err == nil {
		defer project.Close()
		_, err = project.Read(path)
	}
	if err != nil {
		return "Refused: " + err.Error()
	}
	return "Allowed, with secrets masked."
}

func describePolicy(call callContext) string {
	var text strings.Builder
	fmt.Fprintf(&text, "The project is %s, and the guard's mode is %q.\n", call.dir, call.config.Mode)
	text.WriteString("The repository tools mask secret values, and never list, read or search:\n" +
		"- anything outside the project\n" +
		"- a secret file, such as a dotenv file, a private key or a credential store\n")
	for _, glob := range call.config.SecretPaths {
		fmt.Fprintf(&text, "- %s, which secret_paths lists\n", glob)
	}
	for _, kind := range rules.ExcludedCategories {
		fmt.Fprintf(&text, "- %s\n", kind.Description)
	}
	for _, problem := range call.config.Problems {
		fmt.Fprintf(&text, "The configuration has an error, for the user to fix: %s\n", problem)
	}
	return text.String() + rules.AgentSkillSummary() + "\n"
}
