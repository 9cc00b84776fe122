package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"secrets-guard/internal/host"
	"secrets-guard/internal/testenv"
)

func TestEveryHostHasInstaller(t *testing.T) {
	var expected []string
	for _, spec := range host.All {
		expected = append(expected, spec.Name)
	}
	assert.Equal(t, expected, HostNames())
	assert.Equal(t, append(expected, "vscode"), ClientNames())
}

// The guard protects the files that a Spec lists, so the installer must not depend on any other.
func TestSpecListsInstalledFiles(t *testing.T) {
	env := testenv.New(t)
	for _, h := range Hosts() {
		for scope, project := range map[host.Scope]string{host.UserScope: "", host.ProjectScope: env.Project} {
			t.Run(fmt.Sprint(h.Name, " in scope ", scope), func(t *testing.T) {
				dir := h.UserDirectory.Resolve(env.Variables)
				settingsDir := dir
				if project != "" {
					dir, settingsDir = filepath.Join(project, h.ProjectDirectory), project
				}
				integration := h.describe(h.Locate(Target{Env: env.Variables, Project: project})).Essentials()
				for _, file := range integration.Files {
					assert.True(t, slices.ContainsFunc(h.InstalledFiles, func(name string) bool {
						return strings.HasPrefix(file.Path, filepath.Join(dir, name))
					}), file.Path)
				}
				for _, hook := range integration.Hooks {
					assert.True(t, slices.ContainsFunc(h.SettingsFiles, func(file host.SettingsFile) bool {
						matches, _ := filepath.Match(filepath.Join(settingsDir, file.Path), hook.File)
						return matches && file.Scope == scope && file.ConfiguresHooks
					}), hook.File)
				}
			})
		}
	}
}
