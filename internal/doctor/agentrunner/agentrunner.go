// Package agentrunner runs a real agent program against the mock model, without a terminal or an
// account, and returns the requests that the model received.
package agentrunner

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/process"
)

// An Agent specifies how to run one agent program.
type Agent struct {
	// Host is the program's name, which is also the hooks' --host.
	Host string
	// Shell returns the call by which the model runs a command.
	Shell func(command string) mockmodel.Call
	// Launch returns the arguments and variables that send a prompt to the model at url.
	Launch func(url, prompt string) (args []string, env process.Env)
}

// A Session is one run of an agent, from a prompt to the end of the script.
type Session struct {
	Program string // the path of the agent program
	Dir     string
	Env     process.Env
	Args    []string // further arguments, such as the tools to permit
	Prompt  string
	Script  []mockmodel.Step
}

// A Record is the result of a session.
type Record struct {
	Requests       []string // every request body that the model received
	Output         string   // what the program printed for the user
	RemainingSteps int      // steps of the script that the program did not request
}

// ContainsText reports whether text reached the model. It finds only text that JSON
// does not escape.
func (r Record) ContainsText(text string) bool {
	return slices.ContainsFunc(r.Requests, func(request string) bool { return strings.Contains(request, text) })
}

// Run runs a session to its end. The program's exit status is not an error,
// since some hosts fail when a hook stops the prompt.
func (a Agent) Run(ctx context.Context, s Session) (Record, error) {
	model, err := mockmodel.Start(s.Script...)
	if err != nil {
		return Record{}, err
	}
	defer model.Close()

	args, env := a.Launch(model.URL, s.Prompt)
	cmd := exec.CommandContext(ctx, s.Program, slices.Concat(args, s.Args)...)
	cmd.Dir, cmd.Env = s.Dir, slices.Concat(s.Env, env, process.Env{"PWD=" + s.Dir})
	cmd.WaitDelay = time.Second // a server that the agent started may keep the pipes open
	output, err := cmd.CombinedOutput()

	record := Record{Requests: model.Requests(), Output: string(output), RemainingSteps: model.RemainingSteps()}
	if cmd.ProcessState == nil || ctx.Err() != nil {
		return record, fmt.Errorf("running %s: %w", a.Host, errors.Join(err, ctx.Err()))
	}
	return record, nil
}

// NewShellTool returns an [Agent.Shell] that calls the tool with the given name.
func NewShellTool(name string) func(string) mockmodel.Call {
	return func(command string) mockmodel.Call {
		return mockmodel.Call{Tool: name, Input: mockmodel.Object{"command": command, "description": "Run a command"}}
	}
}

// ProviderEnv returns the variables that direct the agent to the model at url.
func (a Agent) ProviderEnv(url string) process.Env {
	_, env := a.Launch(url, "")
	return env
}
