package guard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/config"
	"secrets-guard/internal/fakesecret"
	"secrets-guard/internal/guard"
	"secrets-guard/internal/testenv"
	"secrets-guard/internal/toolcall"
)

func evaluate(env *testenv.Env, call toolcall.Call) guard.Verdict {
	call.Dir = env.Project
	return guard.New(env.Variables, config.Load(env.Variables, env.Project)).Evaluate(call)
}

// assertVerdict asserts whether call is denied and, for a denial, that its safe alternative is allowed.
func assertVerdict(t *testing.T, env *testenv.Env, call toolcall.Call, expectDenied bool) {
	t.Helper()
	verdict := evaluate(env, call)
	assert.Equal(t, expectDenied, verdict.Denied(), "%q %s", call.Command, verdict.Reason)
	if verdict.Denied() {
		assert.True(t, strings.HasPrefix(verdict.Message(), "[secrets-guard] Blocked: "))
		assert.NotEmpty(t, verdict.SafeAlternative, call.Command)
		advice := evaluate(env, toolcall.Call{Command: verdict.SafeAlternative, PowerShell: call.PowerShell})
		assert.False(t, advice.Denied(), "the advice %q for %q is denied", verdict.SafeAlternative, call.Command)
	}
}

func assertDenied(t *testing.T, env *testenv.Env, commands ...string) {
	t.Helper()
	for _, command := range commands {
		assertVerdict(t, env, toolcall.Call{Command: command}, true)
	}
}

func assertAllowed(t *testing.T, env *testenv.Env, commands ...string) {
	t.Helper()
	for _, command := range commands {
		assertVerdict(t, env, toolcall.Call{Command: command}, false)
	}
}

func generateSecret(seed string) string { return fakesecret.Text(fakesecret.Alnum, 32, seed) }

func generatePEM(kind string) string {
	return "-----BEGIN " + kind + "-----\n" + fakesecret.Text(fakesecret.Base64, 64, "a") + "\n" + fakesecret.Text(fakesecret.Base64, 64, "b") + "\n-----END " + kind + "-----\n"
}

func assertRule(t *testing.T, env *testenv.Env, rule string, calls ...toolcall.Call) {
	t.Helper()
	for _, call := range calls {
		assert.Equal(t, rule, evaluate(env, call).Rule, "%+v", call)
		assertVerdict(t, env, call, rule != "")
	}
}

// A shell is the abstract state of one shell process.
func shellCall(command string) toolcall.Call { return toolcall.Call{Command: command} }

func mcpCall(name, arguments string) toolcall.Call {
	return toolcall.Call{Name: name, Arguments: arguments}
}

func writeCall(path, content string) toolcall.Call {
	return toolcall.Call{Writes: []toolcall.Write{{Path: path, New: content, Whole: true}}}
}

func editCall(path, old, replacement string) toolcall.Call {
	return toolcall.Call{Writes: []toolcall.Write{{Path: path, Old: old, New: replacement}}}
}

func patchCall(text string) toolcall.Call {
	return toolcall.Call{Patch: "*** Begin Patch\n" + text + "*** End Patch\n"}
}

func powerShellCall(command string) toolcall.Call {
	return toolcall.Call{Command: command, PowerShell: true}
}

func assertRuleForEach(t *testing.T, env *testenv.Env, rule string, newCall func(string) toolcall.Call, commands ...string) {
	t.Helper()
	for _, command := range commands {
		t.Run(command, func(t *testing.T) { assertRule(t, env, rule, newCall(command)) })
	}
}
