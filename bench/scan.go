package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

func scanGroup() group {
	const found = "settings.txt:"
	leak := map[string]string{"settings.txt": generateDotenv(10)}
	return group{
		name: "scan", subject: program{"Scan", []string{"secretsctl", "scan"}},
		baseline: program{"rg", slices.Concat(ripgrep.argv, []string{"."})},
		rows: []row{
			{label: "100,000 files of 2 KB, untracked", files: leak, prepare: createSourceTree(100_000, 2*kB, false), expectedOutput: found, target: 3},
			{label: "100,000 files of 2 KB, tracked", files: leak, prepare: createSourceTree(100_000, 2*kB, true), expectedOutput: found, target: 3},
			{label: "5,000 files of 40 KB, tracked", files: leak, prepare: createSourceTree(5000, 40*kB, true), expectedOutput: found},
			{label: "200 files of 2 KB, tracked", files: leak, prepare: createSourceTree(200, 2*kB, true), expectedOutput: found},
		},
	}
}

// createSourceTree returns a function that fills a git repository with excerpts of Go's source, 25 files
// per directory.
func createSourceTree(files, size int, tracked bool) func(fixture) error {
	const perDirectory, distinct = 25, 8 * mB
	const ignored = ".env\n*.log\n*.tmp\n/dist/\nnode_modules/\ncoverage/\n**/cache/*.bin\n!keep.log\n"
	return func(s fixture) error {
		source, err := readGoSource(distinct)()
		err = errors.Join(err, os.WriteFile(filepath.Join(s.project, ".gitignore"), []byte(ignored), 0o644))
		for i := 0; i < files && err == nil; i++ {
			dir := filepath.Join(s.project, fmt.Sprint("module", i/perDirectory/perDirectory), fmt.Sprint("package", i/perDirectory))
			content := source[i%(distinct/size)*size:][:size]
			err = errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, fmt.Sprint("file", i, ".go")), content, 0o644))
		}
		err = errors.Join(err, s.runGit("init"))
		if tracked {
			err = errors.Join(err, s.runGit("add", "."))
		}
		return err
	}
}

func (s fixture) runGit(args ...string) error {
	out, err := s.run(append([]string{"git"}, args...), nil)
	if err == nil && out.status != 0 {
		return fmt.Errorf("git %s exited with %d", args[0], out.status)
	}
	return err
}
