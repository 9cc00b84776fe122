package install

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
)

// findInstalled returns the manifest's record for location. Without one, it returns the current
// description if any part of that is on disk.
func (p *Plan) findInstalled(agent Host, location ConfigLocation) record {
	r := record{Host: agent.Name, Directory: location.Directory}
	if i := slices.IndexFunc(p.manifest.Records, r.hasSameLocation); i >= 0 {
		return p.manifest.Records[i]
	}
	if integration := agent.describe(location); integration.mayBeActive() {
		r.Integration = integration
	}
	return r
}

// reconcile plans the changes from the installed integration to desired, which is empty for a removal.
func (p *Plan) reconcile(agent Host, location ConfigLocation, desired Integration) *Step {
	e := &hostEdit{plan: p, previous: p.findInstalled(agent, location)}
	step := &Step{Name: agent.Name, Title: agent.Title, Changes: []Change{}}

	err := e.removeObsolete(desired)
	if err == nil {
		desired, err = e.applyAll(desired)
	}
	if err != nil {
		step.Error = err.Error()
		return step
	}

	updated := record{Host: agent.Name, Directory: location.Directory, Integration: desired, Origins: map[string]fileOrigin{}}
	for _, file := range e.files {
		p.pendingFiles[resolveSymlinks(file.Path)] = file.after
		updated.Origins[file.Path] = file.after.origin
		if change, differs := newChange(file.Path, file.before, file.after); differs {
			change.Resources, change.needsBackup = file.Resources, file.before.exists
			step.Changes = append(step.Changes, change)
			step.Next = desired.Next
		}
	}
	p.records = append(slices.DeleteFunc(p.records, updated.hasSameLocation), updated)
	step.Notes = e.notes
	step.Unprotected = desired.explainIgnoredFiles(func(path string) string { return p.pendingFiles[resolveSymlinks(path)].text })
	step.commit = func(m *manifest) error { return m.setRecord(updated) }
	return step
}

// A hostEdit accumulates the changes for one host, which are planned only if all succeed.
type hostEdit struct {
	plan     *Plan
	previous record
	files    []*Change
	notes    []string
}

func (e *hostEdit) removeObsolete(desired Integration) error {
	for _, res := range slices.Backward(e.previous.Integration.listResources()) {
		if desired.contains(res) || e.isUsedByOtherHost(res) {
			continue
		}
		if _, err := e.editFile(res, res.remove); err != nil && !errors.Is(err, errUnmanagedEntry) {
			return err
		}
	}
	return nil
}

func (e *hostEdit) isUsedByOtherHost(res resource) bool {
	return slices.ContainsFunc(e.plan.records, func(r record) bool {
		return !r.hasSameLocation(e.previous) && r.Integration.contains(res)
	})
}

func (e *hostEdit) isRecorded(res resource) bool {
	return e.previous.Integration.contains(res) || e.isUsedByOtherHost(res)
}

// applyAll returns the part of desired that a later removal may delete.
func (e *hostEdit) applyAll(desired Integration) (Integration, error) {
	managed := desired
	managed.Keys = nil
	for _, res := range desired.listResources() {
		changed, err := e.editFile(res, res.apply)
		if errors.Is(err, errUnmanagedEntry) && !desired.Essentials().contains(res) {
			e.notes = append(e.notes, fmt.Sprintf("Kept your own %s in %s.", res, res.path()))
			continue
		}
		if err != nil {
			return Integration{}, err
		}
		if key, ok := res.(Key); ok && (changed || e.isRecorded(key)) {
			managed.Keys = append(managed.Keys, key)
		}
	}
	return managed, nil
}

// editFile calls action, the apply or remove method of res, on the file of res.
func (e *hostEdit) editFile(res resource, action func(*pendingFile) error) (changed bool, err error) {
	file, err := e.openFile(res.path())
	if err != nil {
		return false, wrapEditError(res.path(), err)
	}
	before := file.after.text
	if err := action(&file.after); err != nil {
		return false, wrapEditError(res.path(), err)
	}
	changed = file.after.text != before
	if changed && !slices.Contains(file.Resources, res.String()) {
		file.Resources = append(file.Resources, res.String())
	}
	return changed, nil
}

func (e *hostEdit) openFile(path string) (*Change, error) {
	if i := slices.IndexFunc(e.files, func(c *Change) bool { return c.Path == path }); i >= 0 {
		return e.files[i], nil
	}
	file, planned := e.plan.pendingFiles[resolveSymlinks(path)]
	if !planned {
		var err error
		if file, err = readPendingFile(path); err != nil {
			return nil, err
		}
		file.origin = e.plan.manifest.findOrigin(path, file)
	}
	change := &Change{Path: path, before: file, after: file}
	e.files = append(e.files, change)
	return change, nil
}

// wrapEditError reports that path was not modified because of err. It unwraps a *fs.PathError so that
// the message contains path only once.
func wrapEditError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot edit %s: %w; the file is unchanged, fix the error and retry", path, err)
}
