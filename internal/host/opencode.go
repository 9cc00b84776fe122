package host

// OpenCode describes OpenCode.
var OpenCode = Spec{
	Name: "opencode", Title: "OpenCode", Program: "opencode",
	UserDirectory:    Location{EnvVar: "XDG_CONFIG_HOME", Default: ".config", Path: "opencode"},
	ProjectDirectory: ".opencode",
	SettingsFiles: []SettingsFile{
		{Scope: UserScope, Path: "config.json"},
		{Scope: UserScope, Path: "opencode.json"},
		{Scope: UserScope, Path: "opencode.jsonc"},
		{Scope: ProjectScope, Path: "opencode.json"},
		{Scope: ProjectScope, Path: "opencode.jsonc"},
		{Scope: ProjectScope, Path: ".opencode/opencode.json"},
		{Scope: ProjectScope, Path: ".opencode/opencode.jsonc"},
	},
	CredentialFiles: []Location{
		{EnvVar: "XDG_DATA_HOME", Default: ".local/share", Path: "opencode/auth.json"},
		{EnvVar: "XDG_DATA_HOME", Default: ".local/share", Path: "opencode/mcp-auth.json"},
	},
	InstalledFiles: []string{"plugins/secrets-guard.js"},
	Transcripts: []Transcript{
		{
			Directory: Location{EnvVar: "XDG_DATA_HOME", Default: ".local/share", Path: "opencode"},
			Globs:     "*.db{,-wal} tool-output/* shell/*/*.out storage/{session,message,part}/** log/*",
		},
		{Directory: Location{EnvVar: "XDG_STATE_HOME", Default: ".local/state", Path: "opencode"}, Globs: "prompt-*.jsonl"},
	},
}
