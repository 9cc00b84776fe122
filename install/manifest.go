package install

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

const manifestVersion = 1

// A manifest is the install record, install.json. It stores what the settings do not show: the keys and
// directories that were added, and what an earlier release installed. Without it, the current
// description of each host is used.
//
// It is a released format: its JSON keys, and those of every type in it, must not change.
type manifest struct {
	Version            int      `json:"version"`
	Records            []record `json:"records,omitempty"`
	BinDirs            []string `json:"binDirs,omitempty"`
	CreatedDirectories []string `json:"folders,omitempty"`

	path      string
	savedText string // the file's text
}

// A record is the integration installed in one settings directory of one host.
type record struct {
	Host        string                `json:"host"`
	Directory   string                `json:"folder"`
	Integration Integration           `json:"wiring"`
	Origins     map[string]fileOrigin `json:"origins,omitempty"` // by path
}

func (r record) hasSameLocation(other record) bool {
	return r.Host == other.Host && r.Directory == other.Directory
}

func loadManifest(env process.Env) (*manifest, error) {
	if !filepath.IsAbs(env.Home()) {
		return nil, errors.New("there is no home directory; set HOME and retry")
	}
	m := &manifest{Version: manifestVersion, path: filepath.Join(env.StateHome(), "secrets-guard", "install.json")}
	file, err := readPendingFile(m.path)
	if err != nil || !file.exists {
		return m, err
	}
	m.savedText = file.text
	if json.Unmarshal([]byte(file.text), m) != nil {
		return nil, fmt.Errorf("%s is corrupt; delete it and retry", m.path)
	}
	if m.Version > manifestVersion {
		return nil, fmt.Errorf("%s is from a newer secrets-guard; use that release", m.path)
	}
	return m, nil
}

// findOrigin merges the recorded origins of path, which a host's hooks and its MCP server may share.
func (m *manifest) findOrigin(path string, file pendingFile) fileOrigin {
	joined, known := fileOrigin{OriginalEmptyText: map[string]string{}}, false
	for _, r := range m.Records {
		if o, ok := r.Origins[path]; ok {
			joined.Existed, known = joined.Existed || o.Existed, true
			maps.Copy(joined.OriginalEmptyText, o.OriginalEmptyText)
		}
	}
	joined.Existed = joined.Existed || !known && file.exists && file.text == ""
	return joined
}

// setRecord replaces the record at the location of r, or deletes it if r has no resources. It deletes
// the backup of each file without resources, because a backup may contain secrets.
func (m *manifest) setRecord(r record) (err error) {
	for path := range r.Origins {
		if !slices.ContainsFunc(r.Integration.listResources(), func(p resource) bool { return p.path() == path }) {
			delete(r.Origins, path)
			err = errors.Join(err, removeIfExists(m.backupPath(path)))
		}
	}
	i := slices.IndexFunc(m.Records, r.hasSameLocation)
	switch {
	case len(r.Integration.listResources()) == 0:
		m.Records = slices.DeleteFunc(m.Records, r.hasSameLocation)
	case i < 0:
		m.Records = append(m.Records, r)
	default:
		m.Records[i] = r
	}
	return err
}

// save writes the manifest if it has changed, and removes it if nothing is installed.
func (m *manifest) save() error {
	if len(m.Records) == 0 && len(m.BinDirs) == 0 {
		m.savedText = ""
		err := removeIfExists(m.path)
		m.pruneDirectories()
		return err
	}
	if err := m.createDirectory(filepath.Dir(m.path), 0o700); err != nil {
		return err
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil || string(data) == m.savedText {
		return err
	}
	m.savedText = string(data)
	return filesystem.WriteAtomic(m.path, data, 0o600)
}

// createDirectory is like os.MkdirAll, and records each directory that it creates.
func (m *manifest) createDirectory(dir string, perm fs.FileMode) error {
	if filesystem.Exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	if err := m.createDirectory(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	m.CreatedDirectories = append(m.CreatedDirectories, dir)
	return os.Mkdir(dir, perm)
}

// pruneDirectories removes the recorded directories that are empty.
func (m *manifest) pruneDirectories() {
	for _, dir := range slices.Backward(m.CreatedDirectories) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // fails unless it is empty
		}
	}
	m.CreatedDirectories = slices.DeleteFunc(m.CreatedDirectories, func(dir string) bool { return !filesystem.Exists(dir) })
}

// backupPath returns the backup location of path, outside every directory from which a host loads
// plugins or hooks.
func (m *manifest) backupPath(path string) string {
	sum := sha256.Sum256([]byte(path))
	return filepath.Join(filepath.Dir(m.path), "backups", fmt.Sprintf("%x-%s", sum[:4], filepath.Base(path)))
}

func (m *manifest) backUp(path, text string) error {
	backup := m.backupPath(path)
	if err := errors.Join(m.createDirectory(filepath.Dir(m.path), 0o700), m.createDirectory(filepath.Dir(backup), 0o700)); err != nil {
		return err
	}
	return filesystem.ReplaceAtomic(backup, []byte(text), 0o600)
}

func removeIfExists(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
