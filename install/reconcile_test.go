package install

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/testenv"
)

// planIntegration plans desired for a test host, starting from the manifest on disk.
func planIntegration(t *testing.T, env *testenv.Env, desired Integration) *Plan {
	t.Helper()
	target := Target{Env: env.Variables}
	plan, _, err := newPlan(Options{Target: target}, Hosts())
	require.NoError(t, err)
	agent := Host{Name: "demo", describe: func(ConfigLocation) Integration { return desired }}
	plan.Steps = append(plan.Steps, plan.reconcile(agent, ConfigLocation{target, env.Project}, desired))
	return plan
}

func applyIntegration(t *testing.T, env *testenv.Env, desired Integration) {
	t.Helper()
	plan := planIntegration(t, env, desired)
	plan.Apply()
	require.Empty(t, plan.Steps[0].Error)
}

func newHook(file, event, line string) Hook {
	return Hook{File: file, Event: event, Handler: Handler{Command: line}}
}

func TestUpgradeRemovesObsoleteResources(t *testing.T) {
	describe := func(env *testenv.Env, release string) Integration {
		settings := env.Path("settings.json")
		return Integration{
			Keys: []Key{
				{File: settings, KeyPath: jsonedit.Path{"only", release}, Value: true},
				{File: settings, KeyPath: jsonedit.Path{"server"}, Value: Handler{Type: "stdio", Command: release}},
			},
			Files:  []File{{Path: env.Path(release + "/plugin.js"), Content: "same"}, {Path: env.Path("both.js"), Content: release}},
			Blocks: []Block{{File: env.Path("notes.md"), Text: release + "\n"}},
			Hooks:  []Hook{newHook(settings, release, "secrets-guard"), newHook(settings, "both", "secrets-guard --"+release)},
		}
	}
	fresh, upgraded := testenv.New(t), testenv.New(t)
	applyIntegration(t, fresh, describe(fresh, "new"))
	applyIntegration(t, upgraded, describe(upgraded, "old"))
	applyIntegration(t, upgraded, describe(upgraded, "new"))

	for _, path := range []string{"settings.json", "new/plugin.js", "both.js", "notes.md"} {
		assert.Equal(t, fresh.Read(path), upgraded.Read(path))
	}
	assert.NoDirExists(t, upgraded.Path("old"))
	assert.Empty(t, planIntegration(t, upgraded, describe(upgraded, "new")).Steps[0].Changes)

	applyIntegration(t, upgraded, Integration{})
	left, err := os.ReadDir(upgraded.Project)
	require.NoError(t, err)
	assert.Len(t, left, 1, "only .git")
}

func TestRemovalKeepsHeaderKeyForUserHooks(t *testing.T) {
	env := testenv.New(t)
	hook := newHook(env.Path("hooks.json"), "pre", "secrets-guard")
	hook.Bare = true
	applyIntegration(t, env, Integration{Keys: []Key{{File: hook.File, KeyPath: jsonedit.Path{"version"}, Value: 1, Header: true}}, Hooks: []Hook{hook}})
	assert.JSONEq(t, `{"version":1,"hooks":{"pre":[{"command":"secrets-guard"}]}}`, env.Read(hook.File))

	env.Write(hook.File, `{"version":1,"hooks":{"pre":[{"command":"secrets-guard"},{"command":"lint"}]}}`)
	applyIntegration(t, env, Integration{})
	assert.Equal(t, `{"version":1,"hooks":{"pre":[{"command":"lint"}]}}`, env.Read(hook.File))
}

func TestBlockRoundTrip(t *testing.T) {
	for _, text := range []string{"", "\n", "a", "a\n", "a\n\n", "\ufeffa\r\nb\r\n"} {
		env := testenv.New(t)
		path := env.Write("config.toml", text)
		applyIntegration(t, env, Integration{Blocks: []Block{{File: path, Text: "[managed]\n"}}})
		assert.Regexp(t, `(?m)^# secrets-guard begin\r?\n\[managed\]\r?\n# secrets-guard end\r?\n\z`, env.Read(path))
		applyIntegration(t, env, Integration{})
		assert.Equal(t, text, env.Read(path))
	}
}

func TestBlockRemovalPreservesFollowingText(t *testing.T) {
	env := testenv.New(t)
	integration := Integration{Blocks: []Block{{File: env.Write("AGENTS.md", "before"), Text: "managed\n"}}}
	applyIntegration(t, env, integration)
	env.Write("AGENTS.md", env.Read("AGENTS.md")+"after\n")
	applyIntegration(t, env, Integration{})
	assert.Equal(t, "before\nafter\n", env.Read("AGENTS.md"))

	env.Write("AGENTS.md", "<!-- secrets-guard begin -->\nmine\n")
	assert.Contains(t, planIntegration(t, env, integration).Steps[0].Error, "has no end marker")
}

func TestApplyRollsBackOnConcurrentChange(t *testing.T) {
	env := testenv.New(t)
	settings := env.Write("settings.json", "{}")
	plan := planIntegration(t, env, Integration{
		Files: []File{{Path: env.Path("plugins/managed.js"), Content: "managed"}},
		Hooks: []Hook{newHook(settings, "pre", "secrets-guard")},
	})
	env.Write(settings, `{"theme":"dark"}`)
	plan.Apply()

	assert.Contains(t, plan.Steps[0].Error, "another program modified it concurrently")
	assert.Equal(t, `{"theme":"dark"}`, env.Read(settings))
	assert.NoDirExists(t, env.Path("plugins"), "the step's earlier change is undone")
}

func TestCheckReportsResourceState(t *testing.T) {
	for text, expected := range map[string]State{
		`{"hooks":{"pre":[{"hooks":[{"command":"/new/secrets-guard"}]}]}}`:                  UpToDate,
		`{"hooks":{"pre":[{"hooks":[{"command":"/old/secrets-guard"}]}]}}`:                  Outdated,
		`{"hooks":{"pre":[{"matcher":"Bash","hooks":[{"command":"/new/secrets-guard"}]}]}}`: Outdated,
		`{"hooks":{"post":[{"hooks":[{"command":"/new/secrets-guard"}]}]}}`:                 Missing,
		`{"hooks":`: Unreadable,
	} {
		t.Run(string(expected), func(t *testing.T) {
			path := testenv.New(t).Write("settings.json", text)
			integration := Integration{Hooks: []Hook{newHook(path, "pre", "/new/secrets-guard")}}
			assert.Equal(t, []Finding{{path, expected}}, integration.Check(), text)
		})
	}
}
