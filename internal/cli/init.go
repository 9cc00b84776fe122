package cli

import (
	"fmt"
	"path/filepath"

	"secrets-guard/internal/config"
	"secrets-guard/internal/config/edit"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

type initCmd struct {
	Preset string `enum:"${presets}" default:"default" help:"The kind of project: ${presets}."`
	Print  bool   `help:"Print the file instead of writing it."`
}

func (c initCmd) Run(p process.Process) error {
	text := edit.PresetText(c.Preset)
	if c.Print {
		_, err := fmt.Fprint(p.Stdout, text)
		return err
	}
	root := findProjectRoot(p)
	if root == "" {
		return errNoProject
	}
	path := filepath.Join(root, config.ProjectFileName)
	if filesystem.Exists(path) {
		if old, err := filesystem.ReadLimited(path, len(text)); err != nil || string(old) != text {
			return fmt.Errorf("%s already exists and is unchanged; add --print to see the preset", path)
		}
		printLine(p, "Nothing to change in %s", path)
		return nil
	}
	if err := filesystem.ReplaceAtomic(path, []byte(text), 0o644); err != nil {
		return err
	}
	printLine(p, "Created %s. Commit it, so that it protects the whole team.", path)
	return nil
}
