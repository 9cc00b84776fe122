package cli

import (
	"errors"
	"os"

	"charm.land/huh/v2"
	"golang.org/x/term"

	"secrets-guard/internal/process"
)

var errCancelled = errors.New("cancelled; nothing was changed")

// isInteractive reports whether both p.Stdin and p.Stdout are terminals.
func isInteractive(p process.Process) bool { return isTerminal(p.Stdin) && isTerminal(p.Stdout) }

func isTerminal(stream any) bool {
	_, ok := getTerminalFD(stream)
	return ok
}

func getTerminalFD(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	fd = int(file.Fd())
	return fd, term.IsTerminal(fd)
}

// getTerminalSize returns the size of p.Stdout, or a wide default if it is not a terminal.
func getTerminalSize(p process.Process) (columns, lines int) {
	if fd, ok := getTerminalFD(p.Stdout); ok {
		if columns, lines, err := term.GetSize(fd); err == nil && columns > 0 {
			return columns, lines
		}
	}
	return 160, 24
}

// newMultiSelect returns a field that scrolls if options do not fit in the terminal.
func newMultiSelect[T comparable](p process.Process, title, description string, options []huh.Option[T], selected *[]T) huh.Field {
	const heading, margin = 2, 4 // lines
	_, lines := getTerminalSize(p)
	return huh.NewMultiSelect[T]().Title(title).Description(description).
		Options(options...).Value(selected).Height(heading + min(len(options), max(1, lines-heading-margin)))
}

// runPrompt shows field until it is answered, and then clears it. It returns errCancelled on Ctrl+C.
func runPrompt(p process.Process, field huh.Field) error {
	err := huh.NewForm(huh.NewGroup(field)).WithInput(p.Stdin).WithOutput(p.Stdout).Run()
	if errors.Is(err, huh.ErrUserAborted) {
		return errCancelled
	}
	return err
}

// confirm asks a yes-or-no question. Enter alone means no.
func confirm(p process.Process, question string) (confirmed bool, err error) {
	err = runPrompt(p, huh.NewConfirm().Title(question).Value(&confirmed).Inline(true))
	return confirmed && err == nil, err
}
