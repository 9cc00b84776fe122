package host

const cursorDirectory = ".cursor"

// Cursor describes Cursor. It has no Transcripts, because their format has not been verified.
var Cursor = Spec{
	Name: "cursor", Title: "Cursor", Program: "cursor",
	UserDirectory:    Location{Default: cursorDirectory},
	ProjectDirectory: ".cursor",
	SettingsFiles: []SettingsFile{
		{Scope: UserScope, Path: "hooks.json", ConfiguresHooks: true},
		{Scope: UserScope, Path: "mcp.json"},
		{Scope: UserScope, Path: "cli-config.json"},
		{Scope: ProjectScope, Path: ".cursor/hooks.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".cursor/mcp.json"},
	},
	CredentialFiles: []Location{
		{EnvVar: "XDG_CONFIG_HOME", Default: ".config", Path: "cursor/auth.json"},
		{EnvVar: "CURSOR_CONFIG_DIR", Default: cursorDirectory, Path: "auth.json"},
		{Default: cursorDirectory, Path: "projects/*/mcp-auth.json"},
	},
}
