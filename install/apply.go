package install

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"secrets-guard/internal/filesystem"
)

// Apply makes the changes of p. A step that fails is rolled back and gets an Error.
func (p *Plan) Apply() {
	for i, step := range p.Steps {
		if step.commit == nil || step.requiresEarlierSteps && p.Failed() {
			step.Changes = step.Changes[:0]
			continue
		}
		if err := p.applyStep(step); err != nil {
			step.Error, step.Changes, step.Next = err.Error(), step.Changes[:0], nil
			if step.isPrerequisite {
				p.Steps = p.Steps[:i+1]
				return
			}
		}
	}
}

func (p *Plan) applyStep(step *Step) error {
	for i, change := range step.Changes {
		if err := change.apply(p.manifest); err != nil {
			return errors.Join(wrapEditError(change.Path, err), p.rollBack(step.Changes[:i]))
		}
	}
	err := step.commit(p.manifest)
	p.manifest.pruneDirectories()
	if err := errors.Join(err, p.manifest.save()); err != nil {
		return errors.Join(wrapEditError(p.manifest.path, err), p.rollBack(step.Changes))
	}
	return nil
}

func (p *Plan) rollBack(changes []Change) (err error) {
	for _, change := range slices.Backward(changes) {
		change.before, change.after, change.needsBackup = change.after, change.before, false
		err = errors.Join(err, change.apply(p.manifest))
	}
	p.manifest.pruneDirectories()
	return err
}

func (c Change) apply(m *manifest) error {
	// Running agents rewrite their own settings.
	current, err := readPendingFile(c.Path)
	if err != nil {
		return err
	}
	if current.text != c.before.text {
		return errors.New("another program modified it concurrently")
	}
	if c.needsBackup {
		if err := m.backUp(c.Path, c.before.text); err != nil {
			return err
		}
	}
	return c.write(m)
}

func (c Change) write(m *manifest) error {
	// A symbolic link to a settings file is followed. One to a program is replaced.
	path, write, removeFile, perm := resolveSymlinks(c.Path), filesystem.WriteAtomic, removeIfExists, os.FileMode(0o644)
	if c.isProgram {
		path, write, removeFile, perm = c.Path, replaceProgram, removeProgram, 0o755
	}
	if c.after.private {
		perm = 0o600
	}
	if !c.after.exists {
		return removeFile(path)
	}
	if err := m.createDirectory(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return write(path, []byte(c.after.text), perm)
}
