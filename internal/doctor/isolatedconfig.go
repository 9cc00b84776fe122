package doctor

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"secrets-guard/install"
	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/host"
	"secrets-guard/internal/jsonedit"
	"secrets-guard/internal/process"
)

// An isolatedConfig is a temporary settings directory and project for one agent, without logins,
// providers, MCP servers or history. The home directory is the real one, because version managers and
// hooks depend on it.
type isolatedConfig struct {
	*agent
	env     process.Env
	userDir string
	workDir string
}

func (w *tempWorkspace) newIsolatedConfig(a *agent) (*isolatedConfig, error) {
	root := filepath.Join(w.tempDir, a.host.Name)
	ic := &isolatedConfig{agent: a, workDir: filepath.Join(root, "project")}
	relocatedEnvVars := slices.Concat(a.profile.dataEnvVars, []string{a.host.UserDirectory.EnvVar, "XDG_STATE_HOME", "TMPDIR", "TEMP", "TMP"})
	for name, value := range a.Env.All() {
		if a.isInheritedEnvVar(name) && !slices.Contains(relocatedEnvVars, name) {
			ic.env = append(ic.env, name+"="+value)
		}
	}
	err := os.MkdirAll(filepath.Join(ic.workDir, ".git"), 0o700)
	for _, name := range relocatedEnvVars {
		dir := filepath.Join(root, strings.ToLower(name))
		ic.env, err = append(ic.env, name+"="+dir), errors.Join(err, os.MkdirAll(dir, 0o700))
	}
	for _, name := range []string{"HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"} {
		ic.env = append(ic.env, name+"="+w.rejectingProxy.URL)
	}
	ic.env = slices.Concat(ic.env, a.profile.env, process.Env{"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1"})
	ic.userDir = a.host.UserDirectory.Resolve(ic.env)
	return ic, err
}

// isInheritedEnvVar reports whether an isolated run inherits the variable name: one that programs need
// to start, or that disables the hooks. Any other may contain a key or select a provider.
func (a *agent) isInheritedEnvVar(name string) bool {
	name = strings.ToUpper(name)
	return name == a.profile.disablingEnvVar || slices.Contains(strings.Fields(`
		PATH HOME USER LOGNAME SHELL LANG LC_ALL XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME
		VOLTA_HOME ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
		USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES SYSTEMROOT COMSPEC PATHEXT`), name)
}

// mapPath returns the path of the copy of path, which is a project file if shared is set.
func (ic *isolatedConfig) mapPath(path string, shared bool) string {
	from, to := ic.host.UserDirectory.Resolve(ic.Env), ic.userDir
	if shared {
		from, to = ic.findProjectRoot(), ic.workDir
	}
	return filepath.Join(to, strings.TrimPrefix(path, from))
}

// populate copies the current installations. The copies call the real installed commands.
func (ic *isolatedConfig) populate() (err error) {
	for _, l := range ic.readHookLayers(host.UserScope) {
		err = errors.Join(err, ic.copySettings(l, false))
	}
	for _, l := range ic.readHookLayers(host.ProjectScope) {
		err = errors.Join(err, ic.copySettings(l, true))
	}
	for _, installation := range ic.installations {
		for _, file := range installation.Integration.Essentials().Files {
			// A project's file is copied only if it is identical to this release's.
			if !installation.Location.IsShared() || (install.Integration{Files: []install.File{file}}).Check()[0].State == install.UpToDate {
				err = errors.Join(err, copyFile(file.Path, ic.mapPath(file.Path, installation.Location.IsShared())))
			}
		}
	}
	if copyPath := config.UserFile(ic.env); copyPath != config.UserFile(ic.Env) {
		err = errors.Join(err, copyFile(config.UserFile(ic.Env), copyPath))
	}
	if ic.profile.prepare != nil {
		err = errors.Join(err, ic.profile.prepare(ic))
	}
	return err
}

// copySettings copies only the settings that disable hooks, and the hooks on managed events. It edits
// the text, so that the host ignores the copy if it ignores the original.
func (ic *isolatedConfig) copySettings(l layer, shared bool) (err error) {
	var events []string
	for _, hook := range ic.listHooks() {
		events = append(events, hook.Event)
		for _, entry := range hook.ListEntries(l.Doc) {
			if shared && !ic.isUnmodifiedManagedEntry(l.Doc, entry) { // not removed, as Codex trusts a hook by its position
				err = errors.Join(err, l.Set(entry.KeyPath, install.Handler{Type: "command", Command: "exit 0"}))
			}
		}
	}
	return errors.Join(err,
		retainKeys(l.Doc, nil, "version", "hooks", "disableAllHooks", "hooksConfig", "enabledPlugins"),
		retainKeys(l.Doc, jsonedit.Path{"hooks"}, events...),
		retainKeys(l.Doc, jsonedit.Path{"enabledPlugins"}, claudePlugin),
		writeFile(ic.mapPath(l.path, shared), l.String()),
	)
}

func (ic *isolatedConfig) isUnmodifiedManagedEntry(doc *jsonedit.Doc, entry install.Entry) bool {
	return slices.ContainsFunc(ic.listHooks(), func(hook install.Hook) bool { return isEqualIgnoringTimeout(doc, entry, hook) })
}

func retainKeys(doc *jsonedit.Doc, object jsonedit.Path, keys ...string) error {
	var members map[string]any
	doc.Decode(object, &members)
	for key := range members {
		for !slices.Contains(keys, key) && doc.Has(object.Key(key)) { // the key may be duplicated
			if err := doc.Remove(object.Key(key)); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyFile(from, to string) error {
	text, err := filesystem.ReadLimited(from, maxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, writeFile(to, string(text)))
}

func writeFile(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

func writeJSON(path, key string, value any) error {
	text, err := json.Marshal(map[string]any{key: value})
	return errors.Join(err, writeFile(path, string(text)))
}
