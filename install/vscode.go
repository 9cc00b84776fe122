package install

import (
	"runtime"

	"secrets-guard/internal/host"
)

// newVSCode returns VS Code, which is an MCP client only and so is not in [host.All].
func newVSCode() Host {
	settings := host.Location{EnvVar: "XDG_CONFIG_HOME", Default: ".config"}
	switch runtime.GOOS {
	case "darwin":
		settings = host.Location{Default: "Library/Application Support"}
	case "windows":
		settings = host.Location{EnvVar: "APPDATA", Default: "AppData/Roaming"}
	}
	return Host{
		Name: "vscode", Title: "VS Code", Program: "code", UserDirectory: settings.Join("Code/User"), ProjectDirectory: ".vscode",
		describeServer: func(location ConfigLocation) Integration {
			return newServerIntegration(Server{File: location.Path("mcp.json"), List: "servers", Entry: newLaunch(location.Target, "stdio")})
		},
	}
}
