package cli

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
	"secrets-guard/internal/vault"
)

// The terminal's bracketed paste mode.
const (
	pasteOn, pasteOff    = "\x1b[?2004h", "\x1b[?2004l"
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// readHidden reads a value from the terminal without echo, or else all of p.Stdin, less the final line break.
func readHidden(p process.Process, prompt string) (string, error) {
	fd, ok := getTerminalFD(p.Stdin)
	if !ok {
		data, err := io.ReadAll(io.LimitReader(filesystem.NewTextReader(p.Stdin), 2*vault.MaxValueBytes)) // the broker rejects a truncated value as too long
		return strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r"), err
	}
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, state) //nolint:errcheck // there is no other way to restore it
	fmt.Fprint(p.Stderr, pasteOn+prompt)
	defer fmt.Fprint(p.Stderr, pasteOff+"\r\n")
	return readKeys(p.Stdin)
}

// readKeys reads input up to Enter, and keeps the line breaks of a bracketed paste. term.ReadPassword
// would stop at the first line of a private key and leave the rest to the shell.
func readKeys(input io.Reader) (string, error) {
	const ctrlC, ctrlD, ctrlH, ctrlU, backspace = 3, 4, 8, 21, 127
	var buffer []byte
	for key, pasting := make([]byte, 1), false; ; {
		if _, err := io.ReadFull(input, key); err != nil || key[0] == ctrlC {
			return "", errCancelled
		}
		switch key := key[0]; {
		case !pasting && (key == '\r' || key == '\n' || key == ctrlD):
			return strings.TrimSuffix(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(buffer)), "\n"), nil
		case key == backspace || key == ctrlH:
			_, size := utf8.DecodeLastRune(buffer)
			buffer = buffer[:len(buffer)-size]
		case key == ctrlU:
			buffer = nil
		default:
			buffer = append(buffer, key)
		}
		for _, delimiter := range []string{pasteStart, pasteEnd} {
			if before, ok := bytes.CutSuffix(buffer, []byte(delimiter)); ok {
				buffer, pasting = before, delimiter == pasteStart
			}
		}
	}
}
