package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"secrets-guard/internal/process"
	"secrets-guard/internal/scan"
	"secrets-guard/internal/scan/report"
	"secrets-guard/internal/scan/transcript"
)

func (c scanCmd) scanTranscripts(ctx context.Context, p process.Process) (scan.Report, error) {
	if c.Scrub && !isInteractive(p) {
		return scan.Report{}, errors.New("--scrub rewrites files and asks first; run it yourself in a terminal")
	}
	if p.Env.Home() == "" {
		return scan.Report{}, errNoHome
	}
	progress, stopProgress := startProgress(p)
	result := transcript.Scan(p.Env, newScanner(p, p.Dir, progress).Redactor, progress)
	stopProgress()

	findings := report.FlattenLeaks(result)
	if c.Format != report.Text {
		return findings, report.WriteLeaks(p.Stdout, c.Format, result)
	}
	fmt.Fprint(p.Stdout, abbreviateHome(p.Env, report.FormatLeaks(result)))
	if c.Scrub {
		return findings, scrubTranscripts(ctx, p, result)
	}
	if len(result.ListScrubbable()) > 0 {
		printLine(p, "Then mask the saved copies with: secretsctl scan --transcripts --scrub")
	}
	return findings, nil
}

func scrubTranscripts(ctx context.Context, p process.Process, result *transcript.Result) error {
	defer printUnscrubbed(p, result)
	files := result.ListScrubbable()
	if len(files) == 0 {
		return nil
	}
	confirmed, err := confirm(p, fmt.Sprintf("Mask the secrets in %s? No copy is kept.", english.Plural(len(files), "file", "")))
	if err != nil {
		return err
	}
	if !confirmed {
		printLine(p, "Nothing was changed.")
		return nil
	}
	scrubbedCount := 0
	err = result.Scrub(ctx, func(path string, err error) {
		if err != nil {
			printLine(p, "Skipped %s: %v", path, err)
		} else {
			scrubbedCount++
		}
	})
	printLine(p, "Scrubbed %s.", english.Plural(scrubbedCount, "file", ""))
	if err == nil && scrubbedCount < len(files) {
		return errors.New("some files still contain secrets; close the agents and run this again")
	}
	return err
}

func printUnscrubbed(p process.Process, result *transcript.Result) {
	printed := map[string]bool{}
	for _, leak := range result.Leaks {
		for _, occurrence := range leak.Occurrences {
			if occurrence.SkipReason != "" && !printed[occurrence.File] {
				printed[occurrence.File] = true
				printLine(p, "Secrets stay in %s (%s)", occurrence.File, occurrence.SkipReason)
			}
		}
	}
	if len(printed) > 0 {
		printLine(p, "To remove those, delete their conversations in the agent.")
	}
}
