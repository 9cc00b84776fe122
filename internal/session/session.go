// Package session stores what the hooks of one agent session pass to each other.
//
// Each session has one private file, which is replaced atomically, or extended by a line,
// under a lock. Readers ignore an incomplete line, so they need no lock and a killed writer
// leaves the previous content. No verdict depends on the store: if it is unusable, it reads as empty.
package session

import (
	"context"
	"encoding/hex"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

const (
	// Extension ends the name of every session file, which identifies it as a secret file.
	Extension = ".secrets-guard-session"
	// MaxValueBytes is the size limit of one value. A longer value is not stored.
	MaxValueBytes = 16 << 10

	maxFileBytes = 32 << 20
	lockTimeout  = 2 * time.Second
	// maxDroppedValues is the number of a list's dropped values that [Store.Append] may leave in the file.
	maxDroppedValues = 16
)

// A List identifies one ordered list of distinct values in a store.
type List struct {
	Name      string // a word without white space
	MaxLength int    // the oldest values are dropped beyond it
}

// trim returns the newest l.MaxLength of values.
func (l List) trim(values []string) []string { return values[max(0, len(values)-l.MaxLength):] }

// A Store is the state of one session. A nil Store is empty and ignores writes.
// It is not safe for concurrent use within a process.
type Store struct {
	env   process.Env
	path  string
	lists map[string][]string // nil until the file is read
}

// Open returns the store of the session id, or nil if id is empty. It does not access the disk.
func Open(env process.Env, id string) *Store {
	if id == "" {
		return nil
	}
	return &Store{env: env, path: filepath.Join(GetDirectory(env), hashName(env.Home())+hashName(id)+Extension)}
}

// OpenAll returns the stores of all sessions that have the home directory of env.
func OpenAll(env process.Env) (stores []*Store) {
	dir := GetDirectory(env)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), hashName(env.Home())) && strings.HasSuffix(entry.Name(), Extension) {
			stores = append(stores, &Store{env: env, path: filepath.Join(dir, entry.Name())})
		}
	}
	return stores
}

func hashName(text string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash does not fail
	return hex.EncodeToString(hash.Sum(nil))
}

// Values returns the values of list, oldest first. The caller must not modify them.
func (s *Store) Values(list List) []string {
	if s == nil {
		return nil
	}
	if s.lists == nil {
		s.read()
	}
	return list.trim(s.lists[list.Name])
}

// Add appends the values that list does not contain, and reports whether list now contains them.
func (s *Store) Add(list List, values ...string) bool {
	if stored := s.Values(list); len(appendMissing(stored, values)) == len(stored) {
		return s != nil
	}
	return s.Update(list, func(stored []string) []string { return appendMissing(stored, values) })
}

// Append adds value to the end of list, and reports whether it was saved. It usually extends the file,
// because replacing one makes ext4 start writing it to the disk, which takes longer than a verdict.
func (s *Store) Append(list List, value string) bool {
	if s == nil || len(value) > MaxValueBytes {
		return false
	}
	if s.lists == nil {
		s.read()
	}
	if len(s.lists) > 0 && len(s.lists[list.Name]) < list.MaxLength+maxDroppedValues && s.appendLine(list.Name, value) {
		s.lists[list.Name] = append(s.lists[list.Name], value)
		return true
	}
	return s.Update(list, func(stored []string) []string { return append(stored, value) })
}

// appendLine adds a value to an existing file, in a directory that s.read has found private.
func (s *Store) appendLine(listName, value string) bool {
	lock := flock.New(filepath.Join(filepath.Dir(s.path), lockName))
	if isLocked, _ := lock.TryLock(); !isLocked {
		return false
	}
	defer lock.Close()
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return false
	}
	_, err = file.Write(appendEntry([]byte("\n"), listName, value)) // the last line may be incomplete
	return file.Close() == nil && err == nil
}

func appendEntry(data []byte, listName, value string) []byte {
	return append(strconv.AppendQuote(append(data, listName+" "...), value), '\n')
}

// Update replaces the values of list with the result of change, atomically with
// respect to other processes. It reports whether the result was saved.
func (s *Store) Update(list List, change func(values []string) []string) bool {
	if s == nil {
		return false
	}
	dir, err := CreateDirectory(s.env)
	if err != nil {
		return false
	}
	lock := flock.New(filepath.Join(dir, lockName))
	if !acquireLock(lock) {
		return false
	}
	defer lock.Close()

	if s.read(); len(s.lists) == 0 {
		RemoveExpiredFiles(dir)
	}
	values := slices.DeleteFunc(change(s.Values(list)), func(value string) bool { return len(value) > MaxValueBytes })
	s.lists[list.Name] = list.trim(values)
	return s.write() == nil
}

// acquireLock waits up to lockTimeout for lock. It sets no timer if lock is free, as that wakes a thread.
func acquireLock(lock *flock.Flock) bool {
	if isLocked, err := lock.TryLock(); isLocked || err != nil {
		return isLocked
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	_, err := lock.TryLockContext(ctx, time.Millisecond)
	return err == nil
}

// Remove deletes the store, at the end of its session.
func (s *Store) Remove() {
	if s != nil && isPrivateDirectory(filepath.Dir(s.path)) {
		s.lists = nil
		_ = os.Remove(s.path)
		RemoveExpiredFiles(filepath.Dir(s.path))
	}
}

// read loads the file, which has a line for each value: the name of its list, a space and a Go string literal.
func (s *Store) read() {
	s.lists = map[string][]string{}
	if !renewFile(s.path) || !isPrivateDirectory(filepath.Dir(s.path)) {
		return
	}
	data, _ := filesystem.ReadLimited(s.path, maxFileBytes)
	for line := range strings.SplitSeq(string(data), "\n") {
		name, literal, _ := strings.Cut(line, " ")
		if value, err := strconv.Unquote(literal); err == nil {
			s.lists[name] = append(s.lists[name], value)
		}
	}
}

// write replaces the file. The caller holds the lock. It does not sync, since a session does not outlive a crash.
func (s *Store) write() error {
	var data []byte
	for name, values := range s.lists {
		for _, value := range values {
			data = appendEntry(data, name, value)
		}
	}
	temporaryPath := filepath.Join(filepath.Dir(s.path), "new"+Extension)
	if err := os.WriteFile(temporaryPath, data, 0o600); err != nil {
		_ = os.Remove(temporaryPath)
		return err
	}
	return os.Rename(temporaryPath, s.path)
}

// appendMissing returns stored followed by those of values that it does not contain. It does not modify stored.
func appendMissing(stored, values []string) []string {
	isStored := make(map[string]bool, len(stored))
	for _, value := range stored {
		isStored[value] = true
	}
	stored = slices.Clip(stored)
	for _, value := range values {
		if !isStored[value] {
			stored, isStored[value] = append(stored, value), true
		}
	}
	return stored
}
