package edit

import (
	"fmt"
	"slices"
	"strings"
)

// A presetPath is a secret file that the built-in rules omit, because its name is not secret in other
// kinds of project.
type presetPath struct{ glob, description string }

type preset struct {
	name  string
	paths []presetPath
}

func listPresets() []preset {
	android := []presetPath{
		{"local.properties", "API keys, beside the SDK's path"},
		{"{key,signing}.properties", "keystore passwords"},
		{"google-services.json", "Firebase keys"},
	}
	return []preset{
		{"default", nil},
		{"node", []presetPath{
			{"**/config/local{,-*}.{json,yml,yaml}", "node-config overrides"},
			{"cypress.env.json", "Cypress variables"},
			{"**/playwright/.auth", "saved browser sessions"},
			{".runtimeconfig.json", "Firebase functions' settings"},
		}},
		{"python", []presetPath{
			{"local_settings.py", "Django overrides"},
			{"**/instance/config.py", "Flask instance settings"},
			{"**/conf/local/credentials*", "Kedro credentials"},
		}},
		{"android", android},
		{"mobile-ai", slices.Concat(android, []presetPath{
			{"GoogleService-Info.plist", "Firebase keys"},
			{"{Secrets,APIKeys,GenerativeAI-Info}.{plist,xcconfig}", "model providers' keys"},
			{"{apikey,apikeys}.properties", "model providers' keys"},
			{"dart_defines*.json", "Flutter build variables"},
		})},
	}
}

// PresetNames lists the presets.
func PresetNames() (names []string) {
	for _, p := range listPresets() {
		names = append(names, p.name)
	}
	return names
}

// PresetText returns the project file for one of [PresetNames].
func PresetText(name string) string {
	var paths strings.Builder
	for _, p := range listPresets()[slices.Index(PresetNames(), name)].paths {
		fmt.Fprintf(&paths, "  %q, # %s\n", p.glob, p.description)
	}
	return fmt.Sprintf(presetTemplate, paths.String())
}

const presetTemplate = `# secrets-guard: what is secret in this project. Commit this file.
# It can only add protection, and never contains a value.
version = 1

# Files that agents must not print. Dotenv files, private keys and the usual
# credential files are covered already.
secret_paths = [
%s  # "config/prod/*.yml",
]

# A value to mask wherever it appears. "secretsctl setup" finds these for you.
# [[source]]
# file = "config/auth.json"
# key = "/tokens/access_token"

# An exception to propose to the team. It has no effect until each user
# accepts it with "secretsctl allow --from-project".
# [[allow]]
# path = "testdata/*.pem"
`
