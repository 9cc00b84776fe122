package host

// geminiEnvVar replaces the home directory, not .gemini itself.
const geminiEnvVar = "GEMINI_CLI_HOME"

// Gemini describes Gemini CLI.
var Gemini = Spec{
	Name: "gemini", Title: "Gemini CLI", Program: "gemini",
	UserDirectory:    Location{EnvVar: geminiEnvVar, Path: ".gemini"},
	ProjectDirectory: ".gemini",
	SystemDirectory: SystemDirectory{
		Linux: "/etc/gemini-cli", Darwin: "/Library/Application Support/GeminiCli", Windows: `C:\ProgramData\gemini-cli`,
	},
	SettingsFiles: []SettingsFile{
		{Scope: UserScope, Path: "settings.json", ConfiguresHooks: true},
		{Scope: ProjectScope, Path: ".gemini/settings.json", ConfiguresHooks: true},
		{Scope: SystemScope, Path: "settings.json", ConfiguresHooks: true},
	},
	CredentialFiles: []Location{
		{EnvVar: geminiEnvVar, Path: ".gemini/oauth_creds.json"},
		{EnvVar: geminiEnvVar, Path: ".gemini/*-oauth-tokens.json"},
		{EnvVar: geminiEnvVar, Path: ".gemini/gemini-credentials.json"},
		{EnvVar: geminiEnvVar, Path: ".gemini/.env"},
	},
	Transcripts: []Transcript{{
		Directory: Location{EnvVar: geminiEnvVar, Path: ".gemini"},
		Globs:     "tmp/*/{chats,tool-outputs}/** tmp/*/{logs.json,shell_history,checkpoint-*.json} tmp/background-processes/*",
	}},
}
