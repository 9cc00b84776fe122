package cli

import (
	"embed"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"secrets-guard/install"
	"secrets-guard/internal/process"
)

// The completion scripts run "secretsctl __complete WORD...", where the last word is
// the one being completed. The output is one line per candidate, with an optional
// description after a tab, or else one directive that makes the shell complete paths.
const (
	completeCommand      = "__complete"
	filesDirective       = ":files"
	directoriesDirective = ":directories"
)

//go:embed completions
var completionScripts embed.FS

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"One of ${enum}."`
}

func (c completionCmd) Run(p process.Process) error {
	script, err := completionScripts.ReadFile("completions/secretsctl." + strings.Replace(c.Shell, "powershell", "ps1", 1))
	if err == nil {
		_, err = p.Stdout.Write(script)
	}
	return err
}

// listCompletions returns the output lines for the last of words, which must not be empty.
func listCompletions(node *kong.Node, words []string) (lines []string) {
	var usedFlags []*kong.Flag
	var pendingFlag *kong.Flag // its value is the next word
	flagsEnded, current := false, words[len(words)-1]
	for _, word := range words[:len(words)-1] {
		name, _, hasValue := strings.Cut(word, "=")
		flag, childIndex := findFlag(node, name), slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word })
		switch {
		case pendingFlag != nil || flagsEnded:
			pendingFlag = nil
		case word == "--":
			flagsEnded = true
		case flag != nil:
			if usedFlags = append(usedFlags, flag); !flag.IsBool() && !hasValue {
				pendingFlag = flag
			}
		case childIndex >= 0:
			node = node.Children[childIndex]
		}
	}
	name, _, hasValue := strings.Cut(current, "=")
	switch flag := findFlag(node, name); {
	case pendingFlag != nil:
		lines = listValues(pendingFlag.Value, "")
	case !flagsEnded && hasValue && flag != nil:
		lines = listValues(flag.Value, name+"=")
	case !flagsEnded && strings.HasPrefix(current, "-"):
		lines = listFlags(node, usedFlags)
	case len(node.Positional) > 0:
		lines = listValues(node.Positional[0], "")
	default:
		for _, child := range node.Children {
			lines = append(lines, child.Name+"\t"+child.Help)
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line[0] != ':' && !strings.HasPrefix(line, current) })
}

// findFlag returns the flag of node or its ancestors that word names, or nil.
func findFlag(node *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(node.AllFlags(false)...) {
		if word == "--"+flag.Name || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

// listFlags returns the visible flags of node, except those in usedFlags that are not repeatable.
func listFlags(node *kong.Node, usedFlags []*kong.Flag) (lines []string) {
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if flag.IsCumulative() || !slices.Contains(usedFlags, flag) {
			if lines = append(lines, "--"+flag.Name+"\t"+flag.Help); flag.Short != 0 {
				lines = append(lines, "-"+string(flag.Short)+"\t"+flag.Help)
			}
		}
	}
	return lines
}

// listValues returns a directive, or the possible values of a flag or argument with prefix prepended.
func listValues(value *kong.Value, prefix string) (lines []string) {
	switch {
	case value.Enum != "":
		lines = value.EnumSlice()
	case value.Name == "ide":
		lines = install.HostNames()
	case value.Name == "agent":
		lines = install.ClientNames()
	case value.Tag.PlaceHolder == "DIR":
		return []string{directoriesDirective}
	case value.Name == "path", value.Name == "file", value.Name == "command":
		return []string{filesDirective}
	}
	for i := range lines {
		lines[i] = prefix + lines[i]
	}
	return lines
}
