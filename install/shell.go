package install

import (
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"
)

// formatCommandLine returns the command line for a host that runs hooks in a shell. It quotes only
// program.
func formatCommandLine(program string, args ...string) string {
	return quoteProgram(runtime.GOOS, program) + " " + strings.Join(args, " ")
}

// ignoreFailure makes line exit with 0 even if its command is not installed; the shell still prints its
// error. It avoids ||, which Windows PowerShell 5.1 lacks, because a shared file is read on every
// system.
func ignoreFailure(line string) string { return line + "; exit 0" }

// Quote returns path as one word of a command for the user to run in this system's shell.
func Quote(path string) string {
	if runtime.GOOS == "windows" {
		return strings.TrimPrefix(quoteProgram(runtime.GOOS, path), "& ")
	}
	quoted, _ := syntax.Quote(path, syntax.LangBash) // fails only on NUL, which no path contains
	return quoted
}

// quoteProgram quotes path for a POSIX shell or, on Windows, for PowerShell, with forward slashes, which
// every shell accepts. Its output must not change between releases: Codex trusts a hash of the command
// line, and silently skips a hook whose hash differs.
func quoteProgram(goos, path string) string {
	if goos == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/:._-"
	switch {
	case strings.Trim(path, plain) == "":
		return path
	case goos == "windows":
		return "& '" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’").Replace(path) + "'" // PowerShell treats typographic quotes as quotes
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// splitCommandLine returns the words of line, or nil unless it is one simple command.
func splitCommandLine(line string) []string {
	words, err := shell.Fields(strings.TrimPrefix(line, "& "), func(string) string { return "" })
	if err != nil {
		return nil
	}
	return words
}

// ProgramName returns the base name of a Unix or Windows path, without ".exe".
func ProgramName(path string) string {
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe")
}
