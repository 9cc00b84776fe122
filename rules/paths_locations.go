package rules

import (
	"path"
	"slices"
	"strings"
	"sync"

	"secrets-guard/internal/host"
	"secrets-guard/internal/text/wordset"
)

// toolRelocations are the environment variables that move a secret file or its directory. Each Default
// is a prefix of a default location in [pathRules] or secretDirectories.
var toolRelocations = []Relocation{
	{EnvVar: "XDG_CONFIG_HOME", Default: ".config"},
	{EnvVar: "XDG_DATA_HOME", Default: ".local/share"},
	{EnvVar: "XDG_CACHE_HOME", Default: ".cache"},
	{EnvVar: "HISTFILE", Default: ".history"},
	{EnvVar: "GNUPGHOME", Default: ".gnupg"},
	{EnvVar: "PASSWORD_STORE_DIR", Default: ".password-store"},
	{EnvVar: "SOPS_AGE_KEY_FILE", Default: ".config/sops/age/keys.txt"},

	{EnvVar: "AWS_SHARED_CREDENTIALS_FILE", Default: ".aws/credentials"},
	{EnvVar: "AWS_CONFIG_FILE", Default: ".aws/config"},
	{EnvVar: "AZURE_CONFIG_DIR", Default: ".azure"},
	{EnvVar: "CLOUDSDK_CONFIG", Default: ".config/gcloud"},
	{EnvVar: "GOOGLE_APPLICATION_CREDENTIALS", Default: ".config/gcloud/application_default_credentials.json"},
	{EnvVar: "BOTO_CONFIG", Default: ".boto"},
	{EnvVar: "DATABRICKS_CONFIG_FILE", Default: ".databrickscfg"},
	{EnvVar: "SNOWFLAKE_HOME", Default: ".snowflake"},
	{EnvVar: "HCLOUD_CONFIG", Default: ".config/hcloud/cli.toml"},
	{EnvVar: "OS_CLIENT_CONFIG_FILE", Default: ".config/openstack/clouds.yaml"},
	{EnvVar: "RCLONE_CONFIG", Default: ".config/rclone/rclone.conf"},
	{EnvVar: "KUBECONFIG", Default: ".kube/config"},
	{EnvVar: "TALOSCONFIG", Default: ".talos/config"},

	{EnvVar: "DOCKER_CONFIG", Default: ".docker"},
	{EnvVar: "REGISTRY_AUTH_FILE", Default: ".config/containers/auth.json"},
	{EnvVar: "HELM_CONFIG_HOME", Default: ".config/helm"},
	{EnvVar: "HELM_REGISTRY_CONFIG", Default: ".config/helm/registry/config.json"},
	{EnvVar: "HELM_REPOSITORY_CONFIG", Default: ".config/helm/repositories.yaml"},
	{EnvVar: "NPM_CONFIG_USERCONFIG", Default: ".npmrc"},
	{EnvVar: "npm_config_userconfig", Default: ".npmrc"},
	{EnvVar: "PIP_CONFIG_FILE", Default: ".config/pip/pip.conf"},
	{EnvVar: "POETRY_CONFIG_DIR", Default: ".config/pypoetry"},
	{EnvVar: "CARGO_HOME", Default: ".cargo"},
	{EnvVar: "COMPOSER_HOME", Default: ".composer"},
	{EnvVar: "GRADLE_USER_HOME", Default: ".gradle"},
	{EnvVar: "BUNDLE_USER_CONFIG", Default: ".bundle/config"},
	{EnvVar: "HEX_HOME", Default: ".hex"},

	{EnvVar: "GH_CONFIG_DIR", Default: ".config/gh"},
	{EnvVar: "APPDATA", Default: ".config/gh", Subdirectory: "GitHub CLI"},
	{EnvVar: "GLAB_CONFIG_DIR", Default: ".config/glab-cli"},
	{EnvVar: "NETRC", Default: ".netrc"},
	{EnvVar: "PGPASSFILE", Default: ".pgpass"},
	{EnvVar: "PGSERVICEFILE", Default: ".pg_service.conf"},
	{EnvVar: "TF_CLI_CONFIG_FILE", Default: ".terraformrc"},
	{EnvVar: "PULUMI_HOME", Default: ".pulumi"},
	{EnvVar: "FLY_CONFIG_DIR", Default: ".fly"},
	{EnvVar: "HF_HOME", Default: ".cache/huggingface"},
	{EnvVar: "HF_TOKEN_PATH", Default: ".cache/huggingface/token"},
	{EnvVar: "ANSIBLE_VAULT_PASSWORD_FILE", Default: ".vault_pass"},
	{EnvVar: "QWEN_HOME", Default: ".qwen"},
	{EnvVar: "OPENCODE_CONFIG", Default: ".config/opencode/opencode.json"},
}

// A Relocation states that the value of EnvVar, joined with Subdirectory,
// replaces Default, which is relative to the home directory.
type Relocation struct{ EnvVar, Subdirectory, Default string }

// ListRelocations returns the relocations of all tools and hosts.
var ListRelocations = sync.OnceValue(func() []Relocation {
	relocations := append(make([]Relocation, 0, 64), toolRelocations...)
	for _, spec := range host.All {
		for _, location := range append([]host.Location{spec.UserDirectory}, spec.CredentialFiles...) {
			relocation := Relocation{EnvVar: location.EnvVar, Default: location.Default}
			if location.Default == "" { // the variable replaces the home directory
				relocation.Subdirectory, relocation.Default = spec.UserDirectory.Path, spec.UserDirectory.Path
			}
			if relocation.EnvVar != "" && !slices.Contains(relocations, relocation) {
				relocations = append(relocations, relocation)
			}
		}
	}
	return relocations
})

// ListUserLocations returns the default location of each secret file that belongs to a user. Paths
// may contain * and end in **. A [Relocation] may apply to a location that has no EnvVar too.
func ListUserLocations() (locations []host.Location) {
	add := func(directory string, patterns wordset.Set) {
		for pattern := range patterns.All() {
			locations = append(locations, host.Location{Default: directory, Path: strings.TrimPrefix(pattern, "~/")})
		}
	}
	for i := range pathRules {
		rule := &pathRules[i]
		add("", rule.InHome)
		add(".config", rule.InConfigHome)
		add(".local/share", rule.InDataHome)
		locations = append(locations, listHostLocations(rule.hostFiles)...)
	}
	return locations
}

// listHostLocations returns the per-user files of the given kind for all hosts.
func listHostLocations(kind hostFileKind) (locations []host.Location) {
	for _, spec := range host.All {
		switch kind {
		case hostCredentials:
			locations = append(locations, spec.CredentialFiles...)
		case hostSettings:
			for _, file := range spec.SettingsFiles {
				if location, ok := spec.Locate(file); ok {
					locations = append(locations, location)
				}
			}
		}
	}
	return locations
}

// listHostPatterns returns path patterns for the files of the given kind, in every scope.
func listHostPatterns(kind hostFileKind) (patterns []string) {
	for _, location := range listHostLocations(kind) {
		patterns = append(patterns, trimBaseDirectory(location))
	}
	if kind != hostSettings {
		return patterns
	}
	for _, spec := range host.All {
		for _, file := range spec.SettingsFiles {
			switch file.Scope {
			case host.ProjectScope:
				patterns = append(patterns, file.Path)
			case host.SystemScope: // the directory on Windows has the base name of one of these two
				for _, directory := range [...]string{spec.SystemDirectory.Linux, spec.SystemDirectory.Darwin} {
					patterns = append(patterns, strings.ToLower(path.Base(directory))+"/"+file.Path)
				}
			case host.UserScope, host.HomeScope: // added above
			}
		}
	}
	return patterns
}

// trimBaseDirectory returns the default path of location without its XDG base
// directory, which differs between operating systems.
func trimBaseDirectory(location host.Location) string {
	if strings.HasPrefix(location.EnvVar, "XDG_") {
		return location.Path
	}
	return location.DefaultPath()
}
