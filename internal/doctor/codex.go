package doctor

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"secrets-guard/install"
	"secrets-guard/internal/doctor/agentrunner"
	"secrets-guard/internal/doctor/mockmodel"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/process"
)

func newCodexProfile() profile {
	return profile{
		spec:          &host.Codex,
		checkSettings: checkCodexSettings,
		resultEvent:   "PostToolUse", outputTools: []string{"Bash"},
		testedReleases: []release{{"0.182.0", CodexRunner}},
		prepare:        prepareCodex, approvalArgs: []string{"-s", "danger-full-access"},
		probes: []probe{
			{"PreToolUse", `"tool_name":"Bash","tool_input":CALL`, denialPath},
			{"PostToolUse", `"tool_name":"Bash","tool_response":OUTPUT`, "decision"},
			{"UserPromptSubmit", `"prompt":PROMPT`, "decision"},
		},
	}
}

// CodexRunner runs Codex with a model that calls tools directly.
func CodexRunner() agentrunner.Agent {
	return newCodexRunner("gpt-5.5", func(command string) mockmodel.Call {
		return mockmodel.Call{Tool: "exec_command", Input: mockmodel.Object{"cmd": command}}
	})
}

// CodexCodeModeRunner runs Codex with a model that calls tools from JavaScript.
func CodexCodeModeRunner() agentrunner.Agent {
	return newCodexRunner("gpt-6.3-astra", func(command string) mockmodel.Call {
		return InCodeMode(CodexRunner().Shell(command))
	})
}

// InCodeMode returns the Codex script that makes a call and prints its result.
func InCodeMode(call mockmodel.Call) mockmodel.Call {
	name, input := call.Tool, any(call.Input)
	if call.Namespace != "" {
		name = call.Namespace + "__" + name
	}
	if call.Text != "" {
		input = call.Text
	}
	argument, _ := json.Marshal(input) // plain data always encodes
	return mockmodel.Call{Tool: "exec", Text: fmt.Sprintf("text(await tools.%s(%s))", name, argument)}
}

func newCodexRunner(model string, shell func(string) mockmodel.Call) agentrunner.Agent {
	const provider = `model_providers.mockmodel={name="mockmodel",base_url="%s/v1",wire_api="responses"}`
	return agentrunner.Agent{
		Host:  host.Codex.Name,
		Shell: shell,
		Launch: func(url, prompt string) ([]string, process.Env) {
			return []string{
				"exec", prompt, "--skip-git-repo-check", "-m", model,
				"-c", `model_provider="mockmodel"`, "-c", fmt.Sprintf(provider, url),
				"-c", "features.plugins=false", // avoids a network request for the plugin list
			}, nil
		},
	}
}

// codexConfig is the part of Codex's config.toml that decides whether a hook runs.
type codexConfig struct {
	Features struct {
		Hooks       *bool `toml:"hooks,omitempty"`
		HooksOldKey *bool `toml:"codex_hooks,omitempty"`
	} `toml:"features"`
	Hooks struct {
		State map[string]codexHookState `toml:"state,omitempty"` // by FILE:EVENT:GROUP:INDEX
	} `toml:"hooks"`
	Projects map[string]codexProject `toml:"projects,omitempty"`
}

type codexHookState struct {
	TrustedHash string `toml:"trusted_hash,omitempty"`
	Enabled     *bool  `toml:"enabled,omitempty"`
}

type codexProject struct {
	TrustLevel string `toml:"trust_level,omitempty"`
}

func readCodexConfig(path string) (c codexConfig, readable bool) {
	text, err := filesystem.ReadLimited(path, maxFileSize)
	return c, errors.Is(err, fs.ErrNotExist) || err == nil && toml.Unmarshal(filesystem.DecodeText(text), &c) == nil
}

func (a *agent) codexConfigFile() string {
	return filepath.Join(a.host.UserDirectory.Resolve(a.Env), "config.toml")
}

func checkCodexSettings(a *agent) {
	config, readable := readCodexConfig(a.codexConfigFile())
	if !readable {
		a.fail("trust", "fix that file", "%s cannot be read as TOML", a.codexConfigFile())
		return
	}
	a.checkCodexFeature(config, a.codexConfigFile())
	trusted := config.isTrusted(a.findProjectRoot())
	if trusted {
		path := filepath.Join(a.findProjectRoot(), a.host.ProjectDirectory, "config.toml")
		project, _ := readCodexConfig(path)
		a.checkCodexFeature(project, path)
	}
	for _, installation := range a.installations {
		if installation.Location.IsShared() && !trusted {
			a.fail("trust", "start Codex here and trust the project", "Codex does not trust this project, so it skips the project's hooks")
		} else {
			a.checkCodexTrust(config, installation)
		}
	}
}

func isFalse(setting *bool) bool { return setting != nil && !*setting }

func (a *agent) checkCodexFeature(c codexConfig, path string) {
	if isFalse(cmp.Or(c.Features.Hooks, c.Features.HooksOldKey)) {
		a.fail("disabled", "remove that setting", "features.hooks is false in %s, which turns every hook off", path)
	}
}

func (a *agent) checkCodexTrust(c codexConfig, installation install.Installation) {
	var skipped []string
	var installedCount int
	for _, hook := range installation.Integration.Hooks {
		if entry, found := readManagedEntry(hook); found {
			installedCount++
			// The entry is at hooks.EVENT.GROUP.hooks.INDEX.
			state := c.findHookStates(hook.File)[fmt.Sprintf(":%s:%s:%s", toSnakeCase(hook.Event), entry.KeyPath[2], entry.KeyPath[4])]
			if state.TrustedHash != hashCodexHook(hook.Event, entry) || isFalse(state.Enabled) {
				skipped = append(skipped, hook.Event)
			}
		}
	}
	if len(skipped) > 0 {
		a.fail("trust", "start Codex, and trust and enable them with /hooks",
			"Codex silently skips these %s hooks, which are not trusted, changed since, or off: %s", getScopeName(installation.Location), strings.Join(skipped, ", "))
	} else if installedCount > 0 {
		a.ok("trust", "Codex trusts the %s hooks", getScopeName(installation.Location))
	}
}

func (c codexConfig) isTrusted(project string) bool {
	for dir, settings := range c.Projects {
		if settings.TrustLevel == "trusted" && filesystem.IsSameFile(dir, project) {
			return true
		}
	}
	return false
}

// findHookStates returns the states of the hooks in file, keyed by :EVENT:GROUP:INDEX.
func (c codexConfig) findHookStates(file string) map[string]codexHookState {
	states := map[string]codexHookState{}
	for key, state := range c.Hooks.State {
		if dir, rest, ok := strings.Cut(key, filepath.Base(file)); ok && filesystem.IsSameFile(dir, filepath.Dir(file)) {
			states[rest] = state
		}
	}
	return states
}

// hashCodexHook returns the hash that Codex stores for a trusted hook: a digest of entry with its
// defaults, as JSON with sorted keys.
func hashCodexHook(event string, entry install.Entry) string {
	const defaultTimeout = 600
	h := entry.Handler
	handler := map[string]any{"type": h.Type, "command": h.Command, "timeout": cmp.Or(h.Timeout, defaultTimeout), "async": false}
	if h.OnFailure != "" {
		handler["onFailure"] = h.OnFailure
	}
	identity := map[string]any{"event_name": toSnakeCase(event), "hooks": []any{handler}}
	if entry.Matcher != "" {
		identity["matcher"] = entry.Matcher
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(identity) // plain data always encodes
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(text.Bytes())))
}

func toSnakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

func prepareCodex(ic *isolatedConfig) error {
	original, _ := readCodexConfig(ic.codexConfigFile())
	c := codexConfig{Features: original.Features}
	c.Hooks.State = map[string]codexHookState{}
	for _, installation := range ic.installations {
		file := installation.Integration.Hooks[0].File
		for rest, state := range original.findHookStates(file) {
			c.Hooks.State[ic.mapPath(file, installation.Location.IsShared())+rest] = state
		}
	}
	if original.isTrusted(ic.findProjectRoot()) {
		c.Projects = map[string]codexProject{ic.workDir: {TrustLevel: "trusted"}}
	}
	text, err := toml.Marshal(c)
	return errors.Join(err, writeFile(ic.mapPath(ic.codexConfigFile(), false), string(text)))
}
