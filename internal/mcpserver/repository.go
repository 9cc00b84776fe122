package mcpserver

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"secrets-guard/internal/mcpserver/internal/workspace"
	"secrets-guard/internal/scan"
	"secrets-guard/internal/text/terminal"
)

func addRepositoryTools(s *server) {
	addTool(s, &mcp.Tool{
		Name: "repo_list_files", Annotations: annotateReadOnly("List files"),
		Description: "List the project's files, without secret files, databases, dependencies, build output and what git ignores.",
	}, withWorkspace(listFiles))
	addTool(s, &mcp.Tool{
		Name: "repo_read_file_safe", Annotations: annotateReadOnly("Read a file, masked"),
		Description: "Read a text file of the project, or a range of its lines, with secret values masked. " +
			"Secret files such as .env are refused.",
	}, withWorkspace(readFile))
	addTool(s, &mcp.Tool{
		Name: "repo_search_safe", Annotations: annotateReadOnly("Search files, masked"),
		Description: "Search the files that repo_list_files shows, and return each matching line as path:line: text. " +
			"Secret values are masked first, so they never match.",
	}, withWorkspace(searchFiles))
	addTool(s, &mcp.Tool{
		Name: "repo_scan_risks", Annotations: annotateReadOnly("Find secrets"),
		Description: "Report where the project contains secret files and secret values, most severe first, and never a value.",
	}, withWorkspace(scanRisks))
}

func (c callContext) openWorkspace() (*workspace.Workspace, error) {
	return workspace.Open(c.env, c.config, c.redactor, c.dir)
}

func withWorkspace[In any](run func(context.Context, *workspace.Workspace, In) (string, error)) toolHandler[In] {
	return func(ctx context.Context, call callContext, args In) (string, error) {
		project, err := call.openWorkspace()
		if err != nil {
			return "", err
		}
		defer project.Close()
		return run(ctx, project, args)
	}
}

type listArguments struct {
	Path string `json:"path,omitempty" jsonschema:"Only this directory or file, from the project's root."`
	Glob string `json:"glob,omitempty" jsonschema:"Only files that match, such as *.go or src/**/*.{ts,tsx}."`
	pagination
}

func (args listArguments) selection() workspace.Selection {
	return workspace.Selection{Path: args.Path, Glob: args.Glob}
}

func listFiles(ctx context.Context, project *workspace.Workspace, args listArguments) (string, error) {
	names, err := project.List(ctx, args.selection(), args.requiredCount())
	return formatPage(args.pagination, names, "[No files.]", terminal.QuoteIfUnsafe), err
}

type searchArguments struct {
	Query         string `json:"query" jsonschema:"The text to find in a line."`
	Regex         bool   `json:"regex,omitempty" jsonschema:"Read the query as an RE2 regular expression."`
	CaseSensitive bool   `json:"case_sensitive,omitempty" jsonschema:"Match letter case."`
	listArguments
}

func searchFiles(ctx context.Context, project *workspace.Workspace, args searchArguments) (string, error) {
	query, err := workspace.NewQuery(args.Query, workspace.QueryOptions{Regexp: args.Regex, CaseSensitive: args.CaseSensitive})
	if err != nil {
		return "", err
	}
	matches, err := project.Search(ctx, args.selection(), query, args.requiredCount())
	text := formatPage(args.pagination, matches.Hits, "[No matches.]", func(hit workspace.Hit) string {
		// Quoting prevents a line break in a file name from forging further results.
		return fmt.Sprintf("%s:%d: %s", terminal.QuoteIfUnsafe(hit.Path), hit.Line, hit.Text)
	})
	if matches.TooLarge > 0 {
		text += fmt.Sprintf("[Files not searched, being larger than %d MiB: %d.]\n", workspace.MaxFileMiB, matches.TooLarge)
	}
	return text, err
}

type scanArguments struct {
	Path string `json:"path,omitempty" jsonschema:"Only this directory or file, from the project's root."`
	pagination
}

func scanRisks(ctx context.Context, project *workspace.Workspace, args scanArguments) (string, error) {
	report, err := project.ScanRisks(ctx, args.Path)
	severityOrder := []scan.Severity{scan.High, scan.Medium, scan.Low}
	slices.SortStableFunc(report.Findings, func(a, b scan.Finding) int {
		return slices.Index(severityOrder, a.Severity) - slices.Index(severityOrder, b.Severity)
	})
	text := formatPage(args.pagination, report.Findings, "[No secrets found.]", func(finding scan.Finding) string {
		location := terminal.QuoteIfUnsafe(finding.File)
		if finding.Line > 0 {
			location += ":" + strconv.Itoa(finding.Line)
		}
		return fmt.Sprintf("[%s] %s (rule %s) %s", finding.Severity, location, finding.Rule, finding.Message)
	})
	text += fmt.Sprintf("[Findings: %d. Files read: %d. Unreadable: %d.]\n", len(report.Findings), report.FileCount, len(report.Errors))
	return text, err
}
