package install

import (
	"debug/buildinfo"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

// The commands that are installed.
const (
	Guard   = "secrets-guard"
	Redact  = "secrets-redact"
	SafeEnv = "safe-env"
	Ctl     = "secretsctl"
)

const moduleName = "secrets-guard"

// Commands lists the commands that are installed.
func Commands() []string { return []string{Guard, Redact, SafeEnv, Ctl} }

// DefaultBinDir returns the default installation directory of the commands.
func DefaultBinDir(env process.Env) string { return filepath.Join(env.Home(), ".local", "bin") }

// Executable returns the path of the command name in dir.
func Executable(dir, name string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

func newCommandsStep() *Step { return &Step{Name: "commands", Title: "Commands", Changes: []Change{}} }

func (p *Plan) copyCommands(o Options) (*Step, error) {
	step := newCommandsStep()
	step.isPrerequisite = true
	for _, name := range Commands() {
		built, err := readPendingFile(Executable(o.Source, name))
		if err != nil || !built.exists {
			return nil, fmt.Errorf("cannot read %s; run the install script, or build every command with `go install ./cmd/...`",
				Executable(o.Source, name))
		}
		path := Executable(o.BinDir, name)
		current, err := readPendingFile(path)
		if err != nil {
			return nil, wrapEditError(path, err)
		}
		if change, differs := newChange(path, current, built); differs {
			if IsPackageManaged(o.BinDir) {
				return nil, fmt.Errorf("%s belongs to a package; upgrade that, or choose another --bin-dir", path)
			}
			change.isProgram, change.needsBackup = true, current.exists && !isManagedProgram(path)
			step.Changes = append(step.Changes, change)
			if change.needsBackup {
				step.Notes = append(step.Notes, fmt.Sprintf("%s is another program. A copy is kept as %s.", path, p.manifest.backupPath(path)))
			}
		}
	}
	if !isBinDirOnPath(o.Target) {
		step.Next = []string{fmt.Sprintf("Add %s to your PATH, so that agents find the commands.", o.BinDir)}
	}
	step.commit = func(m *manifest) error {
		removeRenamedPrograms(o.BinDir)
		if !slices.Contains(m.BinDirs, o.BinDir) {
			m.BinDirs = append(m.BinDirs, o.BinDir)
		}
		return nil
	}
	return step, nil
}

func isBinDirOnPath(t Target) bool {
	return slices.ContainsFunc(filepath.SplitList(t.Env.Get("PATH")), func(dir string) bool {
		relativePath, err := filepath.Rel(dir, t.BinDir) // case-insensitive on Windows
		return err == nil && relativePath == "."
	})
}

func (p *Plan) removeCommands(t Target) *Step {
	step := newCommandsStep()
	step.requiresEarlierSteps = true
	if step.Notes = p.explainRemainingHosts(t); len(step.Notes) > 0 {
		return step
	}
	dirs := append(slices.Clone(p.manifest.BinDirs), t.BinDir)
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	for _, dir := range dirs {
		if IsPackageManaged(dir) {
			step.Notes = append(step.Notes, fmt.Sprintf("Kept in %s for the package manager. You can now remove the %s package.", dir, moduleName))
			continue
		}
		for _, name := range Commands() {
			path := Executable(dir, name)
			if current, err := readPendingFile(path); err == nil && isManagedProgram(path) {
				step.Changes = append(step.Changes, Change{Action: Remove, Path: path, before: current, isProgram: true})
			}
		}
	}
	step.commit = func(m *manifest) error {
		for _, dir := range dirs {
			for _, path := range removeRenamedPrograms(dir) {
				step.Next = append(step.Next, fmt.Sprintf("Delete %s, which Windows keeps while it runs.", path))
			}
		}
		m.BinDirs, m.Records = nil, nil // remaining records refer to deleted settings
		return nil
	}
	return step
}

// explainRemainingHosts returns a note for each host that needs the commands after the steps planned so
// far.
func (p *Plan) explainRemainingHosts(t Target) (notes []string) {
	records := slices.Clone(p.records)
	for _, agent := range listRemovableHosts() {
		for _, project := range []string{"", t.Project} {
			t := Target{Env: t.Env, Project: project, BinDir: t.BinDir}
			if r := p.findInstalled(agent, agent.Locate(t)); !slices.ContainsFunc(records, r.hasSameLocation) {
				records = append(records, r)
			}
		}
	}
	for _, r := range records {
		if r.Integration.mayBeActive() {
			notes = append(notes, fmt.Sprintf("Kept, since %s is still installed in %s.", r.Host, r.Directory))
		}
	}
	return notes
}

// isManagedProgram reports whether path was built from this module, in any release.
func isManagedProgram(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Main.Path == moduleName
}

// IsPackageManaged reports whether binDir has the marker file of a package, whose commands only the
// package manager may replace or remove.
func IsPackageManaged(binDir string) bool {
	return filesystem.Exists(filepath.Join(resolveSymlinks(binDir), "..", "share", moduleName, "packaged"))
}

// InstalledBinDir returns the directory of the most recent installation, or "".
func InstalledBinDir(env process.Env) string {
	m, err := loadManifest(env)
	if err != nil {
		return ""
	}
	for _, dir := range slices.Backward(m.BinDirs) {
		if filesystem.Exists(Executable(dir, Ctl)) {
			return dir
		}
	}
	return ""
}
