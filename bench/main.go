// Command bench times the built commands as whole processes, beside a baseline,
// and prints the tables of docs/performance.md. Run it from the repository's root.
package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"secrets-guard/internal/process"
)

type options struct {
	Groups []string      `name:"group" enum:"${groups}" default:"${groups}" help:"Groups to run."`
	Peers  bool          `help:"Also time other tools, installed from npm."`
	Agents bool          `help:"Also time tool calls in the real agents, installed from npm (Linux only)."`
	Time   time.Duration `default:"2s" help:"Time to spend on each row."`
	Write  bool          `help:"Replace the groups' tables in ${doc}."`
}

func main() {
	var names []string
	for _, g := range listGroups() {
		names = append(names, g.name)
	}
	var opts options
	cli := kong.Parse(&opts, kong.Vars{"groups": strings.Join(names, ","), "doc": docPath})
	cli.FatalIfErrorf(run(process.Current(), opts))
}

func run(p process.Process, opts options) error {
	dir, err := os.MkdirTemp("", "bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	r := harness{dir: dir, path: p.Env.Get("PATH"), budget: opts.Time, peers: opts.Peers}
	if err := r.install(); err != nil {
		return err
	}
	if err := publish(p.Stdout, opts, "machine", describeSystem()); err != nil {
		return err
	}
	for _, g := range listGroups() {
		var results []result
		switch isAgents := g.name == agentGroup().name; {
		case !slices.Contains(opts.Groups, g.name), isAgents && !opts.Agents:
			continue
		case isAgents:
			g.rows, results, err = measureAgents()
		default:
			results, err = r.measureGroup(g)
		}
		if err != nil {
			return err
		}
		if err := publish(p.Stdout, opts, g.name, formatTable(g, results)); err != nil {
			return err
		}
	}
	return nil
}

func publish(out io.Writer, opts options, name, text string) error {
	fmt.Fprintf(out, "## %s\n\n%s\n", name, text)
	if !opts.Write {
		return nil
	}
	doc, err := os.ReadFile(docPath)
	if err != nil {
		return err
	}
	updated, err := replaceSection(string(doc), name, text)
	if err != nil {
		return err
	}
	return os.WriteFile(docPath, []byte(updated), 0o644)
}
