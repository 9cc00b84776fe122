package install

import "slices"

// An Installation is a location in which a host's hooks were installed, changed since or not.
type Installation struct {
	Location    ConfigLocation
	Integration Integration // what this release would install there
}

// FindInstallations searches the user's settings and those of t.Project. It selects the best matching
// command directory among those in the manifest, the default and t.BinDir.
func (h Host) FindInstallations(t Target) (found []Installation) {
	m, err := loadManifest(t.Env)
	if err != nil {
		m = &manifest{}
	}
	for _, project := range slices.Compact([]string{"", t.Project}) {
		var candidates []Installation
		for _, binDir := range append(slices.Clone(m.BinDirs), DefaultBinDir(t.Env), t.BinDir) {
			location := h.Locate(Target{Env: t.Env, Project: project, BinDir: binDir})
			candidates = append(candidates, Installation{location, h.describe(location)})
		}
		best := slices.MaxFunc(candidates, func(a, b Installation) int { return a.Integration.countUpToDate() - b.Integration.countUpToDate() })
		if slices.ContainsFunc(m.Records, record{Host: h.Name, Directory: best.Location.Directory}.hasSameLocation) || best.Integration.mayBeActive() {
			found = append(found, best)
		}
	}
	return found
}

func (in Integration) countUpToDate() (count int) {
	for _, finding := range in.Check() {
		if finding.State == UpToDate {
			count++
		}
	}
	return count
}
