package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const packageCount, secretsPerPackage = 30, 5

// inventoryGroup times the hooks in a monorepo of 30 packages, 9,000 files and 150 secrets, and in one of 100,000 files.
func inventoryGroup() group {
	guard, hook := []string{"secrets-guard"}, []string{"secrets-redact"}
	dotenv := generatePackageDotenv(packageCount - 1)
	leaking := bashResult(join(generateLogs(4*kB), literal(dotenv[strings.LastIndexByte(dotenv, '=')+1:])))
	monorepo, large := createMonorepo(9000), createMonorepo(100_000)
	removeIndex := func(s fixture) error { return os.RemoveAll(filepath.Join(s.dir, "runtime", "secrets-guard")) }
	// Backdating the index has the same effect as a pause between events: every directory is checked.
	ageIndex := func(s fixture) error {
		indexes, err := filepath.Glob(filepath.Join(s.dir, "runtime", "secrets-guard", "*.index"))
		for _, index := range indexes {
			err = errors.Join(err, os.Chtimes(index, time.Time{}, time.Now().Add(-time.Minute)))
		}
		return err
	}
	return group{name: "inventory", subject: program{label: "Hook"}, baseline: empty, rows: []row{
		{label: "Guard, `git status`", args: guard, prepare: monorepo, stdin: bashCall(literal("git status")), target: 1.5},
		{label: "Guard, `cd packages/p7 && npm start`", args: guard, prepare: monorepo, stdin: bashCall(literal("cd packages/p7 && npm start")), target: 1.5},
		{label: "Result of 4 KB, clean", args: hook, prepare: monorepo, stdin: bashResult(generateLogs(4 * kB)), target: 2.5},
		{label: "Result of 4 KB, with a known value", args: hook, prepare: monorepo, stdin: leaking, expectedOutput: nameMaskText, target: 2.5},
		{label: "The same, after a pause", args: hook, prepare: monorepo, reset: ageIndex, stdin: leaking, expectedOutput: nameMaskText},
		{label: "The same, first call", args: hook, prepare: monorepo, reset: removeIndex, stdin: leaking, expectedOutput: nameMaskText},
		{label: "100,000 files, after a pause", args: hook, prepare: large, reset: ageIndex, stdin: leaking, expectedOutput: nameMaskText},
		{label: "100,000 files, first call (target: 300 ms)", args: hook, prepare: large, reset: removeIndex, stdin: leaking, expectedOutput: nameMaskText},
	}}
}

func generatePackageDotenv(index int) string {
	return strings.Join(generateVariables(fmt.Sprint("P", index, "_"), 3*secretsPerPackage, secretsPerPackage), "\n") + "\n"
}

// createMonorepo returns a function that adds packages with fileCount source files in all to the project.
func createMonorepo(fileCount int) func(fixture) error {
	const filesPerDirectory = 20
	extensions := []string{".ts", ".test.ts", ".tsx", ".json", ".md", ".css", ".png"}
	return func(s fixture) (err error) {
		for i := range packageCount {
			root := filepath.Join(s.project, "packages", fmt.Sprint("p", i))
			for j := range (fileCount + packageCount - 1) / packageCount {
				dir := filepath.Join(root, "src", fmt.Sprint("feature", j/filesPerDirectory))
				if j%filesPerDirectory == 0 {
					err = errors.Join(err, os.MkdirAll(dir, 0o755))
				}
				err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprint("module", j, extensions[j%len(extensions)])), nil, 0o644))
			}
			err = errors.Join(err,
				os.WriteFile(filepath.Join(root, "package.json"), []byte("{}"), 0o644),
				os.WriteFile(filepath.Join(root, ".env"), []byte(generatePackageDotenv(i)), 0o644))
		}
		return err
	}
}
