package hookio

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/host"
)

func TestEveryHostHasProtocol(t *testing.T) {
	assert.Len(t, hosts, len(host.All))
	for _, spec := range host.All {
		t.Run(spec.Name, func(t *testing.T) {
			_, err := Lookup(spec.Name)
			assert.NoError(t, err)
			assert.Contains(t, FormatNames(), spec.Name)
		})
	}
}

func TestServeHidesWarningsFromModel(t *testing.T) {
	const warning = "guard: warning: invalid key"
	hook := Hook{Name: "guard", DefaultEventKind: ToolCall, Decide: func(Event) Verdict {
		return Verdict{Warnings: []error{errors.New("invalid key")}}
	}}
	for name, replyKey := range map[string]string{
		"claude": "systemMessage", "codex": "systemMessage", "gemini": "systemMessage", "opencode": "notice", "copilot": "", "cursor": "",
	} {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, status := serve(t, hook, name, formatCallPayload(name, "x", "{}"))
			assert.Zero(t, status)
			if replyKey == "" {
				assert.Empty(t, stdout)
				assert.Equal(t, warning+"\n", stderr)
			} else {
				assert.JSONEq(t, `{"`+replyKey+`":"`+warning+`"}`, stdout)
				assert.Empty(t, stderr)
			}
		})
	}
}
