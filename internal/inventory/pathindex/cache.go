package pathindex

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/session"
	"secrets-guard/internal/text/zerocopy"
)

// The cache has three kinds of file: the named paths and the listings of a project, and an index for each
// working directory. A file is a sequence of NUL-terminated fields. Each is valid without the others and
// is replaced atomically, so concurrent processes need no lock. An empty path disables a file.

const (
	maxCacheBytes = 32 << 20
	formatVersion = "2"
)

type cache struct {
	dir    string // empty if there is no private directory
	policy secretpath.Policy
}

func openCache(env process.Env, policy secretpath.Policy) cache {
	dir, _ := session.CreateDirectory(env)
	return cache{dir, policy}
}

func (c cache) getNamedPath() string    { return c.getPath(".named", "") }
func (c cache) getListingsPath() string { return c.getPath(".listings", c.policy.FormatKey()) }
func (c cache) getIndexPath(dir string) string {
	return c.getPath(".index", c.policy.FormatKey()+"\x00"+dir)
}

func (c cache) getPath(extension, key string) string {
	if c.dir == "" {
		return ""
	}
	key = strings.Join([]string{formatVersion, process.Version, c.policy.Home, c.policy.Config.Root, key}, "\x00")
	return joinPath(c.dir, strconv.FormatUint(hashText(key), 16)+extension)
}

func hashText(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(zerocopy.Bytes(text))
	return hash.Sum64()
}

func readCacheFile(path string) decoder {
	if path == "" {
		return decoder{}
	}
	data, _ := filesystem.ReadLimited(path, maxCacheBytes)
	return decoder{rest: zerocopy.String(data)}
}

// writeCacheFile does not sync, since a reader rejects a truncated file.
func writeCacheFile(path string, data []byte) {
	if path == "" {
		return
	}
	file, err := os.CreateTemp(filepath.Dir(path), "*.tmp")
	if err != nil {
		return
	}
	_, err = file.Write(data)
	if closeErr := file.Close(); err != nil || closeErr != nil || os.Rename(file.Name(), path) != nil {
		_ = os.Remove(file.Name())
	}
}

func (x *Index) read() {
	info, err := os.Stat(x.path)
	if err != nil {
		return
	}
	data, _ := filesystem.ReadStatted(x.path, info, maxCacheBytes)
	d := decoder{rest: zerocopy.String(data)}
	saved := Index{path: x.path, saved: d.rest, checkedAt: info.ModTime(), named: d.readHash(), tree: d.readHash(), unwatchedCount: int(d.readInt())}
	saved.watched = readList(&d, func() watchedDirectory { return watchedDirectory{d.readText(), d.readStamp()} })
	saved.Files = readList(&d, func() File {
		return File{
			Path: d.readText(), IsLoaded: d.readBool(), Stamp: d.readStamp(),
			Locations: readList(&d, func() Location { return Location{d.readText(), int(d.readInt()), int(d.readInt()), d.readBool()} }),
			Includes:  readList(&d, d.readText),
		}
	})
	if !d.hasFailed {
		*x = saved
	}
}

// Save writes the index to the cache if it has changed. mayHaveChanged states whether the caller has updated x.Files.
func (x *Index) Save(mayHaveChanged bool) {
	if !mayHaveChanged && !x.isUpdated {
		return
	}
	e := encoder{make([]byte, 0, len(x.saved))}
	e.writeHash(x.named)
	e.writeHash(x.tree)
	e.writeInt(int64(x.unwatchedCount))
	writeList(&e, x.watched, func(d watchedDirectory) {
		e.writeText(d.path)
		e.writeStamp(d.stamp)
	})
	writeList(&e, x.Files, func(file File) {
		e.writeText(file.Path)
		e.writeBool(file.IsLoaded)
		e.writeStamp(file.Stamp)
		writeList(&e, file.Locations, func(location Location) {
			e.writeText(location.Name)
			e.writeInt(int64(location.Start))
			e.writeInt(int64(location.End))
			e.writeBool(location.IsPart)
		})
		writeList(&e, file.Includes, e.writeText)
	})
	if x.saved == "" && x.path != "" {
		session.RemoveExpiredFiles(filepath.Dir(x.path))
	}
	if x.isUpdated || string(e.data) != x.saved {
		writeCacheFile(x.path, e.data)
	}
}

func readListings(path string) []listing {
	d := readCacheFile(path)
	listings := readList(&d, func() listing {
		return listing{d.readText(), d.readStamp(), int(d.readInt()), d.readBool(), readList(&d, d.readText), readList(&d, d.readText)}
	})
	if d.hasFailed {
		return nil
	}
	return listings
}

func writeListings(path string, listings []listing) {
	var e encoder
	writeList(&e, listings, func(l listing) {
		e.writeText(l.path)
		e.writeStamp(l.stamp)
		e.writeInt(int64(l.entryCount))
		e.writeBool(l.isPackage)
		writeList(&e, l.subdirectories, e.writeText)
		writeList(&e, l.files, e.writeText)
	})
	writeCacheFile(path, e.data)
}

// hashListings does not depend on the order of listings. It returns 0 if one has the zero Stamp.
func hashListings(listings []listing) (sum uint64) {
	var e encoder
	for _, l := range listings {
		if l.stamp == (Stamp{}) {
			return 0
		}
		e.data = e.data[:0]
		e.writeStamp(l.stamp)
		e.writeText(l.path)
		sum += hashText(zerocopy.String(e.data))
	}
	return sum
}

// readNamedPaths returns the paths oldest first. It skips a record that an interrupted append truncated.
func readNamedPaths(path string) (named []NamedPath) {
	for d := readCacheFile(path); d.rest != ""; {
		if record := d.readText(); len(record) > 1 {
			named = append(named, NamedPath{Kind(record[0] - '0'), record[1:]})
		}
	}
	return named[max(0, len(named)-maxNamedPaths):]
}

// encodeNamedPaths starts each record with a terminator, which ends a truncated record before it.
func encodeNamedPaths(named []NamedPath) []byte {
	var e encoder
	for _, name := range named {
		e.writeText("")
		e.writeText(strconv.Itoa(int(name.Kind)) + name.Path)
	}
	return e.data
}

func hashNamedPaths(named []NamedPath) uint64 { return hashText(string(encodeNamedPaths(named))) }

// appendNamedPaths appends with one write, so that parallel tool calls do not lose each other's paths.
func appendNamedPaths(path string, stored, added []NamedPath) {
	const maxAppendedBytes = 256 << 10
	if info, err := os.Stat(path); err == nil && info.Size() > maxAppendedBytes {
		writeCacheFile(path, encodeNamedPaths(stored))
	}
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = file.Write(encodeNamedPaths(added))
		_ = file.Close()
	}
}
