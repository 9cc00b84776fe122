package host

const claudeEnvVar, claudeDirectory, claudeStateFileName = "CLAUDE_CONFIG_DIR", ".claude", ".claude.json"

// ClaudeStateFile contains the user's MCP servers and trusted projects.
var ClaudeStateFile = Location{EnvVar: claudeEnvVar, Path: claudeStateFileName}

// Claude describes Claude Code.
var Claude = Spec{
	Name: "claude", Title: "Claude Code", Program: "claude",
	UserDirectory:    Location{EnvVar: claudeEnvVar, Default: claudeDirectory},
	ProjectDirectory: ".claude",
	SystemDirectory: SystemDirectory{
		Linux: "/etc/claude-code", Darwin: "/Library/Application Support/ClaudeCode", Windows: `C:\Program Files\ClaudeCode`,
	},
	SettingsFiles: []SettingsFile{
		{Scope: UserScope, Path: "settings.json", ConfiguresHooks: true},
		{Scope: UserScope, Path: "backups/.claude.json.backup*"},
		{Scope: HomeScope, Path: claudeStateFileName},
		{Scope: ProjectScope, Path: ".claude/settings.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".claude/settings.local.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".mcp.json"},
		{Scope: SystemScope, Path: "managed-settings.json", ConfiguresHooks: true},
		{Scope: SystemScope, Path: "managed-settings.d/*.json", ConfiguresHooks: true},
		{Scope: SystemScope, Path: "managed-mcp.json"},
	},
	CredentialFiles: []Location{
		{EnvVar: claudeEnvVar, Default: claudeDirectory, Path: ".credentials.json"},
		{EnvVar: "CLAUDE_SECURESTORAGE_CONFIG_DIR", Default: claudeDirectory, Path: ".credentials.json"},
	},
	InstalledFiles: []string{"skills/secrets-guard-plugin"},
	Transcripts: []Transcript{
		{Directory: Location{EnvVar: claudeEnvVar, Default: claudeDirectory}, Globs: "projects/** history.jsonl paste-cache/* plans/* debug/*"},
		{OverrideEnvVar: "CLAUDE_CODE_TMPDIR", Temporary: true, PerProject: true, Globs: "**/*.output"},
	},
}
