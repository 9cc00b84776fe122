package host

const codexEnvVar, codexDirectory = "CODEX_HOME", ".codex"

// Codex describes OpenAI's Codex CLI.
var Codex = Spec{
	Name: "codex", Title: "Codex", Program: "codex",
	UserDirectory:    Location{EnvVar: codexEnvVar, Default: codexDirectory},
	ProjectDirectory: ".codex",
	SettingsFiles: []SettingsFile{
		{Scope: UserScope, Path: "config.toml", ConfiguresHooks: true},
		{Scope: UserScope, Path: "hooks.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".codex/config.toml", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".codex/hooks.json", ConfiguresHooks: true},
	},
	CredentialFiles: []Location{
		{EnvVar: codexEnvVar, Default: codexDirectory, Path: "auth.json"},
		{EnvVar: codexEnvVar, Default: codexDirectory, Path: ".credentials.json"}, // MCP OAuth tokens
		{EnvVar: codexEnvVar, Default: codexDirectory, Path: ".env"},
	},
	InstalledFiles: []string{"secrets-guard.sh", "rules/secrets-guard.rules"},
	Transcripts: []Transcript{
		{Directory: Location{EnvVar: codexEnvVar, Default: codexDirectory}, Globs: "sessions/** archived_sessions/**", Indexed: true},
		{Directory: Location{EnvVar: codexEnvVar, Default: codexDirectory}, Globs: "history.jsonl session_index.jsonl log/*"},
		{OverrideEnvVar: "CODEX_SQLITE_HOME", Directory: Location{EnvVar: codexEnvVar, Default: codexDirectory}, Globs: "*.sqlite{,-wal}"},
	},
}
