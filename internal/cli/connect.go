package cli

import (
	"cmp"
	"errors"
	"fmt"

	"secrets-guard/install"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/process"
)

type connectCmd struct {
	Agents []string `arg:"" optional:"" name:"agent" help:"One or more of ${clients}."`
	Print  bool     `xor:"action" help:"Print the settings and change nothing. With no agent, print them as most clients read them."`
	Remove bool     `xor:"action" help:"Unregister the server, and keep the hooks."`
	targetFlags
	planFlags
}

func (c connectCmd) Run(p process.Process) error {
	if len(c.Agents) == 0 && !c.Print && !c.Remove {
		return errors.New("name an agent, as in secretsctl connect claude; for another client, use --print")
	}
	// connect installs nothing, so it registers the existing executable.
	executableDir, err := findExecutableDir()
	if err != nil {
		return err
	}
	c.BinDir = cmp.Or(c.BinDir, install.InstalledBinDir(p.Env), executableDir)
	target, err := c.resolveTarget(p)
	if err != nil {
		return err
	}
	options := install.Options{Target: target, Hosts: c.Agents}
	if c.Print {
		return printServers(p, options)
	}

	makePlan := install.Connect
	if c.Remove {
		makePlan = install.Disconnect
	} else if !filesystem.IsFile(install.Executable(target.BinDir, install.Ctl)) {
		return fmt.Errorf("there is no %s in %s; install it there, or leave out --bin-dir", install.Ctl, target.BinDir)
	}
	plan, err := makePlan(options)
	if err != nil {
		return err
	}
	return c.reportResult(p, c.applyPlan(plan))
}

func printServers(p process.Process, options install.Options) error {
	if len(options.Hosts) == 0 {
		_, err := fmt.Fprint(p.Stdout, install.CommonServer(options.Target).Snippet())
		return err
	}
	servers, err := install.Servers(options)
	for _, server := range servers {
		fmt.Fprintf(p.Stderr, "For %s:\n", server.File)
		fmt.Fprint(p.Stdout, server.Snippet())
	}
	return err
}
