package install

import (
	"slices"
	"strings"
)

// clientSuffix separates the manifest record of an MCP server from that of the hooks, so that a
// reinstallation does not remove the server.
const clientSuffix = "-mcp"

func (h Host) baseName() string { return strings.TrimSuffix(h.Name, clientSuffix) }

// listClients returns the hosts as MCP clients: each describes its server entry instead of its hooks.
func listClients() []Host {
	hosts := append(Hosts(), newVSCode())
	for i, h := range hosts {
		hosts[i].Name, hosts[i].Title = h.Name+clientSuffix, h.Title+" (MCP server)"
		hosts[i].describe = func(location ConfigLocation) Integration {
			integration := h.describeServer(location)
			integration.Next = []string{"Restart " + h.Title + ", and approve the " + serverName + " server if it asks."}
			return integration
		}
	}
	return hosts
}

func listRemovableHosts() []Host { return slices.Concat(Hosts(), listClients()) }

// ClientNames lists the names that [Connect] accepts.
func ClientNames() []string { return listBaseNames(listClients()) }

// Connect plans to register the MCP server with the hosts that the options name.
func Connect(o Options) (*Plan, error) {
	plan, hosts, err := newPlan(o, listClients())
	for _, agent := range hosts {
		location := agent.Locate(o.Target)
		plan.Steps = append(plan.Steps, plan.reconcile(agent, location, agent.describe(location)))
	}
	return plan, err
}

// Disconnect plans to undo [Connect]. It keeps the hooks.
func Disconnect(o Options) (*Plan, error) {
	plan, hosts, err := newPlan(o, listClients())
	if err == nil {
		plan.planRemoval(hosts, o.Target)
	}
	return plan, err
}

// Servers returns the entries that [Connect] would write.
func Servers(o Options) (servers []Server, err error) {
	_, hosts, err := newPlan(o, listClients())
	for _, agent := range hosts {
		servers = append(servers, agent.describe(agent.Locate(o.Target)).Servers...)
	}
	return servers, err
}

// CommonServer returns the entry in the format that most other clients read.
func CommonServer(t Target) Server { return Server{List: "mcpServers", Entry: newLaunch(t, "")} }

func newLaunch(t Target, transport string, flags ...string) Launch {
	return Launch{Type: transport, Command: t.Command(Ctl), Args: append([]string{"mcp"}, flags...)}
}

func newServerIntegration(server Server) Integration { return Integration{Servers: []Server{server}} }
