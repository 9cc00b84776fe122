package host

const copilotEnvVar, copilotDirectory = "COPILOT_HOME", ".copilot"

// Copilot describes GitHub Copilot CLI.
var Copilot = Spec{
	Name: "copilot", Title: "Copilot CLI", Program: "copilot",
	UserDirectory:    Location{EnvVar: copilotEnvVar, Default: copilotDirectory},
	ProjectDirectory: ".github", // shared with other tools: its existence does not imply Copilot
	SettingsFiles: []SettingsFile{
		{Scope: UserScope, Path: "hooks/*.json", ConfiguresHooks: true},
		{Scope: UserScope, Path: "config.json", ConfiguresHooks: true},
		{Scope: UserScope, Path: "settings.json", ConfiguresHooks: true},
		{Scope: UserScope, Path: "mcp-config.json"},
		{Scope: ProjectScope, Path: ".github/hooks/*.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".github/copilot/settings.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".github/copilot/settings.local.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".github/mcp.json"},
	},
	CredentialFiles: []Location{
		{EnvVar: copilotEnvVar, Default: copilotDirectory, Path: "config.json"},
		{EnvVar: copilotEnvVar, Default: copilotDirectory, Path: "mcp-oauth-config/**"},
		{EnvVar: copilotEnvVar, Default: copilotDirectory, Path: "mcp-secrets/**"},
		{EnvVar: "XDG_CONFIG_HOME", Default: ".config", Path: "github-copilot/hosts.json"},
		{EnvVar: "XDG_CONFIG_HOME", Default: ".config", Path: "github-copilot/apps.json"},
	},
	InstalledFiles: []string{"hooks/secrets-guard.json"},
	Transcripts: []Transcript{
		{
			Directory: Location{EnvVar: copilotEnvVar, Default: copilotDirectory},
			Globs: `session-state/*.jsonl session-state/*/{*.jsonl,*.yaml,*.md,*.db,*.db-wal,checkpoints/*}
				history-session-state/* command-history-state.json session-store.db{,-wal} logs/*.log`,
		},
		{Temporary: true, Globs: "*copilot-tool-output-*"},
	},
}
