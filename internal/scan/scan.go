// Package scan finds secret files and secret values in a tree or in git's index.
package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan/walk"
	"secrets-guard/internal/secretpath"
	"secrets-guard/rules"
)

// A Scanner contains the configuration that scans share.
type Scanner struct {
	Env      process.Env
	Dir      string // absolute; the base of relative paths in arguments and findings
	Policy   secretpath.Policy
	Redactor *redact.Redactor
	Progress func() // if set, called after each file, from several goroutines
}

// A Report is the result of a scan.
type Report struct {
	Findings        []Finding // sorted by file and line
	FileCount       int       // number of files read as text
	BinaryFileCount int       // number of files classified by name only
	Errors          []error   // errors that make the scan incomplete
}

// ScanPaths scans files and directories. A file that git ignores is only classified by its path, unless
// paths contains it or its ignored directory.
func (s *Scanner) ScanPaths(ctx context.Context, paths ...string) Report {
	c := &collector{Scanner: s}
	for _, path := range paths {
		c.scanTree(ctx, filesystem.ResolvePath(s.Dir, path))
	}
	return Merge(c.report)
}

// A collector accumulates the report of one scan.
type collector struct {
	*Scanner
	mutex  sync.Mutex
	report Report
}

func (c *collector) scanTree(ctx context.Context, path string) {
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		c.addErrors(err)
		return
	}
	c.addErrors(walk.VisitTree(ctx, c.Env, root, func(entry walk.Entry) bool {
		byName := entry.Status == walk.Ignored && !entry.Explicit
		if entry.IsDir {
			return !byName || !rules.IsDependencyDirectory(filepath.Base(entry.Path))
		}
		displayPath := path + entry.Path[len(root):]
		if !byName {
			c.scanFile(entry, displayPath)
		} else if rule := c.Policy.ClassifyFile(entry.Path); rule != nil {
			c.addResult(displayPath, fileResult{findings: []Finding{newFileFinding(rule, entry.Status, false)}, skipped: true})
		}
		return false
	})...)
}

func (c *collector) scanFile(entry walk.Entry, displayPath string) {
	// The file may have become a FIFO since its directory was listed.
	file, err := os.OpenFile(entry.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	if err != nil {
		c.addErrors(err)
		return
	}
	defer file.Close()
	result, err := c.scanContent(entry, file, false, func(string) bool { return true })
	c.addResult(displayPath, result)
	c.addErrors(err)
}

func (c *collector) addResult(path string, result fileResult) {
	if len(result.findings) > 0 {
		path = c.formatPath(path)
	}
	for i := range result.findings {
		result.findings[i].File = path
	}
	if c.Progress != nil {
		c.Progress()
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.report.Findings = append(c.report.Findings, result.findings...)
	switch {
	case result.binary:
		c.report.BinaryFileCount++
	case !result.skipped:
		c.report.FileCount++
	}
}

// formatPath makes path relative to Scanner.Dir, and masks it: a download may be named after its URL.
func (c *collector) formatPath(path string) string {
	if local, ok := filesystem.RelativeWithin(c.Dir, path); ok {
		path = local
	}
	return c.Redactor.MaskString(filepath.ToSlash(path))
}

func (c *collector) addErrors(errs ...error) {
	for _, err := range errs {
		if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped error already has its own message
			err = fmt.Errorf("cannot read %s: %w", pathErr.Path, pathErr.Err)
		}
		if err != nil {
			masked := c.Redactor.MaskString(err.Error())
			c.mutex.Lock()
			c.report.Errors = append(c.report.Errors, errors.New(masked))
			c.mutex.Unlock()
		}
	}
}

// Merge concatenates reports, sorts their findings and errors, and removes duplicate findings.
func Merge(reports ...Report) (merged Report) {
	for _, r := range reports {
		merged.Findings, merged.Errors = append(merged.Findings, r.Findings...), append(merged.Errors, r.Errors...)
		merged.FileCount, merged.BinaryFileCount = merged.FileCount+r.FileCount, merged.BinaryFileCount+r.BinaryFileCount
	}
	slices.SortFunc(merged.Findings, compareFindings)
	merged.Findings = slices.Compact(merged.Findings)
	slices.SortFunc(merged.Errors, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	return merged
}
