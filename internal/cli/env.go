package cli

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/process"
	"secrets-guard/internal/safeenv"
	"secrets-guard/internal/vault"
)

type envCmd struct {
	Set   envSetCmd   `cmd:"" help:"Set a variable, from an argument, a hidden prompt or stdin."`
	Unset envUnsetCmd `cmd:"" help:"Delete a variable."`
	Diff  envDiffCmd  `cmd:"" help:"Show the variables that differ between two files, with secrets masked."`
}

type envSetCmd struct {
	File       string `arg:"" help:"The dotenv file or shell profile. It is created if it does not exist."`
	Assignment string `arg:"" name:"name[=value]" help:"Without a value, it is read from a hidden prompt or stdin."`
	Generate   bool   `help:"Use 32 random bytes, in hex, as the value."`
}

func (c envSetCmd) Run(p process.Process) error {
	name, value, hasValue := strings.Cut(c.Assignment, "=")
	if hasValue && c.Generate {
		return errors.New("give either a value or --generate")
	}
	edit, err := beginEnvEdit(p, c.File, name)
	if err != nil {
		return err
	}
	userCommand := edit.formatCommand("set")
	switch {
	case c.Generate:
		key := make([]byte, 32)
		_, _ = rand.Read(key) // it never fails
		value, userCommand = hex.EncodeToString(key), userCommand+" --generate"
	case !hasValue:
		if value, err = readHidden(p, "Value of "+name+" (hidden): "); err != nil {
			return err
		}
		if value == "" && isTerminal(p.Stdin) {
			return errors.New("the value is empty; nothing was changed")
		} else if value == "" {
			return errors.New("there is no value on stdin, and no terminal to ask at; ask the user to run this in their own terminal, and not to paste the value into the chat: " + userCommand)
		}
	}
	switch old := edit.editor.Values(); {
	case mask.ContainsMask(value):
		return errors.New(`the value contains a mask, which is not the secret; pass the secret as "$NAME" or on stdin, or ask the user to run: ` + userCommand)
	case len(value) > vault.MaxValueBytes:
		return fmt.Errorf("the value is longer than the limit of %d KiB", vault.MaxValueBytes>>10)
	case slices.Equal(slices.Compact(old), []string{value}):
		printLine(p, "%s already has that value in %s.", name, edit.displayPath)
		return nil
	}
	if err := edit.apply("replace", userCommand, func(e envEditor) ([]byte, error) { return e.Set(value) }); err != nil {
		return err
	}
	printLine(p, "Set %s in %s.", name, edit.displayPath)
	return nil
}

type envUnsetCmd struct {
	File string `arg:"" help:"The dotenv file or shell profile."`
	Name string `arg:"" help:"The variable to delete."`
}

func (c envUnsetCmd) Run(p process.Process) error {
	edit, err := beginEnvEdit(p, c.File, c.Name)
	switch {
	case err != nil:
		return err
	case !edit.exists:
		return errors.New(edit.displayPath + ": no such file")
	case edit.editor.Values() == nil:
		printLine(p, "%s is not set in %s.", c.Name, edit.displayPath)
		return nil
	}
	if err := edit.apply("delete", edit.formatCommand("unset"), envEditor.Unset); err != nil {
		return err
	}
	printLine(p, "Deleted %s from %s.", c.Name, edit.displayPath)
	return nil
}

type envDiffCmd struct {
	First  string `arg:"" name:"file" help:"Its variables are marked -."`
	Second string `arg:"" name:"other" help:"Its variables are marked +."`
}

// Run has the exit statuses of diff: 1 if the files differ, and 2 if one cannot be read.
func (c envDiffCmd) Run(p process.Process) error {
	paths := [...]string{c.First, c.Second}
	var listings [2]safeenv.Listing
	var errs [2]error
	for i, path := range paths {
		var data []byte
		data, errs[i] = safeenv.ReadFile(path, p.Stdin)
		listings[i] = safeenv.Parse(data)
	}
	m, _ := safeenv.NewMasker(p, safeenv.ListEnvironment(p.Env), listings[0], listings[1])
	for i, path := range paths {
		if errs[i] != nil {
			printError(p, m.FormatPath(path)+": "+errs[i].Error())
		} else if lines := listings[i].InvalidLines; len(lines) > 0 {
			printError(p, m.FormatPath(path)+": not NAME=value, so not shown: "+safeenv.FormatLineNumbers(lines))
		}
	}
	if cmp.Or(errs[:]...) != nil {
		return exitUsage
	}
	lines := m.Diff(listings[0], listings[1])
	if !listings[0].HasSameInvalidLines(listings[1]) {
		lines = append(lines, "The lines that are not NAME=value differ.")
	}
	if lines == nil {
		return nil
	}
	fmt.Fprintf(p.Stdout, "--- %s\n+++ %s\n%s\n", m.FormatPath(c.First), m.FormatPath(c.Second), strings.Join(lines, "\n"))
	return exitFailure
}
