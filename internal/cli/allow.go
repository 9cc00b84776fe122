package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"secrets-guard/internal/config"
	"secrets-guard/internal/config/edit"
	"secrets-guard/internal/config/exception"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

type allowCmd struct {
	Path        string         `xor:"action" placeholder:"GLOB" help:"Let agents read this file, directory or glob."`
	Command     string         `xor:"action" placeholder:"WORDS" help:"Let agents run this command; * is a wildcard."`
	Pattern     string         `xor:"action" placeholder:"REGEXP" help:"Do not mask the values that match."`
	Last        bool           `xor:"action,scope" help:"Let the agent repeat the call that was denied last. Its output is still masked."`
	For         *time.Duration `placeholder:"DURATION" help:"With --last, how long the call is allowed (default: 15m)."`
	FromProject bool           `xor:"action,scope" help:"Review the exceptions that this project's file proposes."`
	List        bool           `xor:"action" help:"List the exceptions (the default)."`
	Remove      []int          `xor:"action" placeholder:"N" help:"Remove the exceptions with these numbers in the list."`
	Global      bool           `xor:"scope" help:"Add the exception for every project, not only this one."`
}

func (c allowCmd) Run(p process.Process) error {
	isAddition := c.Path+c.Command+c.Pattern != ""
	isChange := isAddition || c.Last || c.FromProject || len(c.Remove) > 0
	if isChange && !isInteractive(p) {
		return errors.New("exceptions lower protection, so only a user at a terminal may change them; run this in your own terminal")
	}
	if c.Last {
		return c.approveLastDenial(p)
	}
	file, err := edit.OpenUser(p.Env, config.ProjectRoot(p.Dir))
	switch {
	case err != nil:
		return err
	case isAddition:
		return c.addException(p, file)
	case c.FromProject:
		return acceptProposals(p, file)
	case len(c.Remove) > 0:
		return removeExceptions(p, file, c.Remove)
	}
	listExceptions(p, file)
	return nil
}

func (c allowCmd) addException(p process.Process, file *edit.File) error {
	allow := config.Allow{Path: toProjectGlob(p, c.Path), Command: strings.TrimSpace(c.Command), Pattern: c.Pattern}
	if !c.Global {
		if allow.Project = findProjectRoot(p); allow.Project == "" {
			return fmt.Errorf("%w, or add --global", errNoProject)
		}
	}
	if slices.Contains(file.Allow, allow) {
		printLine(p, "Allowed already: %s", describeException(allow))
		return nil
	}
	warning, err := exception.Review(p.Env, config.ProjectRoot(p.Dir), allow)
	if err != nil {
		return err
	}
	// Validate before the prompt. Only Save writes to disk.
	if err := file.AddAllow(allow); err != nil {
		return err
	}
	if confirmed, err := confirmException(p, allow, warning); !confirmed {
		return cmp.Or(err, errCancelled)
	}
	return saveExceptions(p, file)
}

// toProjectGlob converts argument, which is relative to p.Dir, to a glob relative to the project root.
func toProjectGlob(p process.Process, argument string) config.Glob {
	if argument == "" {
		return ""
	}
	root, path := config.ProjectRoot(p.Dir), resolvePath(p, argument)
	exists := filesystem.Exists(path)
	if local, ok := filesystem.RelativeWithin(root, path); ok {
		path = local
	}
	path = filepath.ToSlash(path)
	if exists { // app/[id] is then a literal name
		path = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", "}", "[}]").Replace(path)
	}
	if path == "." || path == "/" {
		return config.Glob(strings.TrimPrefix(path, ".") + "**")
	}
	isNamePattern := !exists && strings.Contains(argument, "*") && path == argument
	if !strings.Contains(path, "/") && !isNamePattern {
		path = "./" + path // a name without a slash would match in every directory
	}
	return config.Glob(path)
}

// acceptProposals confirms each of the project's exceptions separately, so that none is overlooked.
func acceptProposals(p process.Process, file *edit.File) error {
	root := findProjectRoot(p)
	if root == "" {
		return errNoProject
	}
	project, err := edit.OpenProject(p.Env, root)
	if err != nil {
		return err
	}
	printLine(p, "Exceptions proposed by %s: %d", project.Path, len(project.Allow))
	for _, allow := range project.Allow {
		if err := acceptProposal(p, file, allow); err != nil {
			return err
		}
	}
	return saveExceptions(p, file)
}

func acceptProposal(p process.Process, file *edit.File, allow config.Allow) error {
	if slices.Contains(file.Allow, allow) {
		printLine(p, "Allowed already: %s", describeException(allow))
		return nil
	}
	warning, err := exception.Review(p.Env, allow.Project, allow)
	if err != nil {
		printLine(p, "Refused: %s", describeException(allow))
		printLine(p, "  %s", err)
		return nil
	}
	if confirmed, err := confirmException(p, allow, warning); !confirmed {
		return err
	}
	return file.AddAllow(allow)
}

func confirmException(p process.Process, allow config.Allow, warning string) (confirmed bool, err error) {
	printLine(p, "Exception: %s", describeException(allow))
	if warning != "" {
		printLine(p, "  WARNING: %s", warning)
	}
	return confirm(p, "Allow this? ")
}

func removeExceptions(p process.Process, file *edit.File, numbers []int) error {
	listed := file.Allow
	for _, n := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		if n < 1 || n > len(listed) {
			return fmt.Errorf("there is no exception %d, so none was removed; see secretsctl allow --list", n)
		}
		if err := file.RemoveAllow(listed[n-1]); err != nil {
			return err
		}
		printLine(p, "Removing %s", describeException(listed[n-1]))
	}
	return saveExceptions(p, file)
}

func saveExceptions(p process.Process, file *edit.File) error {
	if !file.Changed() {
		printLine(p, "Nothing was changed.")
		return nil
	}
	if err := file.Save(); err != nil {
		return err
	}
	printLine(p, "Saved in %s. It applies from the next call.", file.Path)
	return nil
}

func listExceptions(p process.Process, file *edit.File) {
	if len(file.Allow) == 0 {
		printLine(p, "No exceptions. Add one with --path, --command or --pattern.")
	}
	for i, allow := range file.Allow {
		printLine(p, "%2d  %s", i+1, describeException(allow))
	}
	proposed := config.Load(p.Env, p.Dir).Proposed
	if pending := slices.DeleteFunc(proposed, func(a config.Allow) bool { return slices.Contains(file.Allow, a) }); len(pending) > 0 {
		printLine(p, "This project proposes %d more. Review them with: secretsctl allow --from-project", len(pending))
	}
}

func describeException(allow config.Allow) string {
	subject, scope := "path "+string(allow.Path), cmp.Or(allow.Project, "every project")
	if allow.Command != "" {
		subject = "command " + exception.MaskCommand(allow.Command)
	} else if allow.Pattern != "" {
		subject = "pattern " + allow.Pattern
	}
	return subject + "  (in " + scope + ")"
}
