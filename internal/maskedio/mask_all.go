package maskedio

import (
	"fmt"
	"io"
	"os/exec"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/inventory"
	"secrets-guard/internal/keysonly"
	"secrets-guard/internal/process"
)

const maxDocumentMiB = 16

// MaskAll prints the keys of the document on stdin with every value masked. It returns the exit status.
func MaskAll(p process.Process) (status int) {
	defer func() {
		if recover() != nil { // the panic value may quote the input, so it is not printed
			fmt.Fprintln(p.Stderr, "secrets-redact: internal error, the text is withheld")
			status = 1
		}
	}()
	data, err := io.ReadAll(io.LimitReader(p.Stdin, maxDocumentMiB<<20+1))
	if len(data) > maxDocumentMiB<<20 {
		err = fmt.Errorf("the input is larger than the limit of %d MiB", maxDocumentMiB)
	}
	if err == nil {
		masked := keysonly.Mask(string(filesystem.DecodeText(data)), func(name string) bool {
			_, err := exec.LookPath(name)
			return err == nil
		})
		redactor, _ := inventory.NewRedactor(p.Env, config.Load(p.Env, p.Dir), p.Dir) // a key may be a known value
		_, err = io.WriteString(p.Stdout, redactor.MaskString(masked))
	}
	if err != nil {
		fmt.Fprintln(p.Stderr, "secrets-redact:", err)
		return 1
	}
	return 0
}
