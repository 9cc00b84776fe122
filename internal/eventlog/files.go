package eventlog

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
)

const (
	maxFileBytes = 256 << 10 // a file is full once it has this many bytes
	maxFileCount = 4
	extension    = ".jsonl"
)

// Append adds entry unless the log is disabled. It ignores failures, because no verdict may depend on a
// writable disk.
func Append(env process.Env, entry Entry) {
	dir := Directory(env)
	if dir == "" || !Enabled(env) {
		return
	}
	numbers, err := listFileNumbers(dir)
	if err != nil && (isInMissingHome(env, dir) || os.MkdirAll(dir, 0o700) != nil) {
		return
	}
	entry.Time = time.Now().UTC().Truncate(time.Millisecond)
	text := entry.sanitize(redact.New(redact.Options{})).encode()

	const flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND | syscall.O_NONBLOCK
	file, err := os.OpenFile(rotate(dir, numbers), flags, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.Write(append(text, '\n')) // a single write, so that concurrent entries do not interleave
}

// isInMissingHome reports whether creating dir would create the home directory, such as a service
// account's /nonexistent.
func isInMissingHome(env process.Env, dir string) bool {
	_, err := os.Stat(env.Home())
	return err != nil && env.Home() != "" && strings.HasPrefix(dir, filepath.Clean(env.Home()))
}

// rotate returns the file to append to, and removes those that are too old.
// Writers that find the same file full all choose the same successor.
func rotate(dir string, numbers []int) string {
	current := 1
	if len(numbers) > 0 {
		current = numbers[len(numbers)-1]
	}
	if info, err := os.Stat(filePath(dir, current)); err == nil && info.Size() >= maxFileBytes {
		current++
	}
	for _, number := range numbers {
		if number <= current-maxFileCount {
			_ = os.Remove(filePath(dir, number)) // another writer may have been first
		}
	}
	return filePath(dir, current)
}

func filePath(dir string, number int) string {
	return filepath.Join(dir, strconv.Itoa(number)+extension)
}

// listFileNumbers returns the numbers of the log files in dir, oldest first.
func listFileNumbers(dir string) (numbers []int, err error) {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		stem, isLogFile := strings.CutSuffix(file.Name(), extension)
		if number, err := strconv.Atoi(stem); isLogFile && err == nil {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return numbers, err
}

// Read returns every entry, oldest first. It skips lines that are corrupt or have a later version.
func Read(env process.Env) ([]Entry, error) {
	entries := []Entry{}
	dir := Directory(env)
	numbers, err := listFileNumbers(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, number := range numbers {
		text, err := filesystem.ReadLimited(filePath(dir, number), maxFileCount*maxFileBytes)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, filesystem.ErrTooLarge) {
			return nil, err
		}
		entries = appendEntries(entries, text)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return entries, nil
}

func appendEntries(entries []Entry, text []byte) []Entry {
	redactor := redact.New(redact.Options{})
	for text := range bytes.Lines(text) {
		// A write that was truncated by a full disk leaves a partial entry before the next one.
		text = text[max(0, bytes.LastIndex(text, []byte(`{"v":`))):]
		var l storedEntry
		if json.Unmarshal(text, &l) == nil && l.Version == Version {
			entries = append(entries, l.sanitize(redactor))
		}
	}
	return entries
}
