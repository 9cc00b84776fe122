package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/process"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan"
	"secrets-guard/internal/scan/report"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/terminal"
)

// Status 1 is reserved for findings, so that a script can distinguish them from a failure.
const (
	exitFindings   exitStatus = 1
	exitIncomplete exitStatus = 2
)

type scanCmd struct {
	Paths       []string       `arg:"" optional:"" name:"path" help:"Files and directories to scan (default: the working directory)."`
	Staged      bool           `xor:"subject" help:"Scan what the next commit would add."`
	Transcripts bool           `xor:"subject" help:"Scan the agents' saved conversations, and list what to rotate."`
	Scrub       bool           `help:"With --transcripts: mask the secrets in those files, after asking."`
	Format      report.Format  `enum:"text,json,sarif,markdown" default:"text" placeholder:"FORMAT" help:"One of ${enum}."`
	FailOn      *scan.Severity `enum:"low,medium,high" placeholder:"LEVEL" help:"Exit with 1 on a finding of at least this severity: ${enum} (default: medium with --staged, else never)."`
}

func (c scanCmd) Validate() error {
	switch {
	case c.Scrub && !c.Transcripts:
		return errors.New("--scrub needs --transcripts")
	case c.Scrub && c.Format != report.Text:
		return errors.New("--scrub takes no --format")
	case c.Transcripts && len(c.Paths) > 0:
		return errors.New("--transcripts takes no paths")
	}
	return nil
}

func (c scanCmd) Run(p process.Process) error {
	runScan := c.scanFiles
	if c.Transcripts {
		runScan = c.scanTranscripts
	}
	result, err := runScan(context.Background(), p)
	if err != nil {
		result.Errors = append(result.Errors, err)
	}
	for _, err := range result.Errors {
		printError(p, terminal.Escape(err.Error()))
	}
	switch {
	case len(result.Errors) > 0:
		return exitIncomplete
	case slices.ContainsFunc(result.Findings, c.meetsThreshold):
		return exitFindings
	}
	return nil
}

func (c scanCmd) meetsThreshold(f scan.Finding) bool {
	if c.FailOn != nil {
		return f.Severity.IsAtLeast(*c.FailOn)
	}
	return c.Staged && f.Severity.IsAtLeast(scan.Medium)
}

func (c scanCmd) scanFiles(ctx context.Context, p process.Process) (scan.Report, error) {
	dir, err := filepath.EvalSymlinks(p.Dir) // git reports resolved paths
	if err != nil || p.Dir == "" {
		return scan.Report{}, errors.New("the working directory no longer exists; change to another")
	}
	p.Dir = dir
	progress, stopProgress := startProgress(p)
	var reports []scan.Report
	if c.Staged {
		reports = append(reports, newScanner(p, dir, progress).ScanStaged(ctx, c.Paths...))
	} else {
		for project, paths := range groupByProject(dir, c.Paths) {
			reports = append(reports, newScanner(p, project, progress).ScanPaths(ctx, paths...))
		}
	}
	stopProgress()
	merged := scan.Merge(reports...)
	return merged, report.Write(p.Stdout, c.Format, merged)
}

// groupByProject groups paths by the directory whose configuration and known values apply to them.
func groupByProject(dir string, paths []string) map[string][]string {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	groups := map[string][]string{}
	for _, path := range paths {
		path = filesystem.ResolvePath(dir, path)
		resolved, _ := filepath.EvalSymlinks(path) // the scan reports a failure
		if filesystem.IsFile(resolved) {
			resolved = filepath.Dir(resolved)
		}
		project := config.ProjectRoot(cmp.Or(resolved, dir))
		if project == config.ProjectRoot(dir) {
			project = dir
		}
		groups[project] = append(groups[project], path)
	}
	return groups
}

func newScanner(p process.Process, project string, progress func()) *scan.Scanner {
	cfg := config.Load(p.Env, project)
	options, warnings := inventory.LoadOptions(p.Env, cfg, project)
	for _, warning := range inventory.FilterPersistentWarnings(warnings) {
		printError(p, terminal.Escape(warning.Error()))
	}
	options.Emails = false // personal data, but not a credential
	return &scan.Scanner{
		Env: p.Env, Dir: p.Dir, Policy: secretpath.New(p.Env, cfg),
		Redactor: redact.New(options), Progress: progress,
	}
}
