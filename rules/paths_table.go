package rules

import "secrets-guard/internal/text/wordset"

// Names that match a rule but usually contain no secret, and so require a content check.
const (
	templateWords wordset.Set = "example sample template"
	templateFiles wordset.Set = "*example* *sample* *template* *.tmpl *.tpl *.j2 *.dist *.default *.defaults *.schema *.schema.* *.skel"
	// exampleDomains are host names, which do not mark a template.
	exampleDomains wordset.Set = "*example.com* *example.org* *example.net*"
	// nonSecretFiles are public keys, encrypted copies, source code and prose.
	nonSecretFiles wordset.Set = `
		*.pub *.crt *.csr
		*.enc *.enc.* *.encrypted *.encrypted.* *.sops.* *.age .env*.gpg .env.vault
		*.md *.rst *.ts *.tsx *.js *.mjs *.cjs *.go *.rs *.java`
)

// sourceFiles are what a package or a repository called "secrets" contains, in addition to nonSecretFiles.
const sourceFiles wordset.Set = `
	*.py *.pyi *.rb *.php *.c *.h *.cc *.cpp *.hpp *.cs *.kt *.kts *.scala *.swift *.m *.dart *.ex *.exs *.erl *.hs *.lua *.pl *.pm *.clj
	*.zig *.jsx *.mts *.cts *.vue *.svelte *.sh *.bash *.ps1 *.bat *.sql *.proto *.graphql *.tf *.nix *.bzl *.bazel *.mk *.mod *.sum *.lock
	*.html *.htm *.css *.scss *.svg *.mdx *.adoc *.erb *.hbs *.snap *.golden *.map *.gpg *.typed
	.* readme* license* changelog* *owners authors version makefile dockerfile procfile gemfile build head requirements*.txt`

// copyExtensions are appended to the name of a file to name its backup or template.
const copyExtensions wordset.Set = ".bak .backup .old .orig .save .dist .tmpl .tpl"

const secretDirectories wordset.Set = `
	.ssh .aws .azure .gnupg .kube .oci .secrets .password-store ~/.docker .config/gcloud .config/gh .config/sops
	.config/rclone .terraform.d run/secrets run/secrets/* kubernetes.io/serviceaccount etc/secrets vault/secrets
	mnt/secrets* ssl/private letsencrypt letsencrypt/live letsencrypt/live/* etc/wireguard shell_snapshots shell-snapshots
	share/secrets-guard`

const secretPathVariables wordset.Set = `
	profile kubeconfig google_application_credentials pgpassfile netrc histfile npm_config_userconfig
	*ssh_key_file *ssh_key_path sops_age_key_file`

// ConfiguredPath is the rule for the files that secret_paths adds.
var ConfiguredPath = PathRule{ID: "configured-path", Description: "a file that secret_paths lists", Format: TextFormat}

// SessionFile is the rule for the files in the session directory.
var SessionFile = PathRule{ID: "session-store", Description: "a private file of a secrets-guard session", Format: BinaryFormat}

// pathRules is the table of secret files. Rows are tried in order.
var pathRules = []PathRule{
	{
		ID: "vault", Description: "the secrets-guard vault, or its key", Format: BinaryFormat, SafeAlternative: "secretsctl vault list",
		Patterns: "secrets-guard.vault secrets-guard.key .secrets-guard.vault.*.tmp .secrets-guard.key.*.tmp",
	},
	{ID: "session-store", Description: "a private file of a secrets-guard session", Format: BinaryFormat, Patterns: "*.secrets-guard-session"},
	{
		ID: "dotenv", Description: "a dotenv file", Encoding: Pairs, Format: DotenvFormat,
		Patterns: `.env.* .env-* .env_* .env~ *.env *.env.local *.env.bak .dev.vars .dev.vars.* .flaskenv .renviron
			.zeabur-env etc/environment`,
		InHome: ".env .secrets .secret .ssh/environment",
		Except: "process.env import.meta.env go.env",
	},
	{
		ID: "dotenv", Description: "a file of environment variables", Encoding: Pairs, Format: DotenvFormat, ContentCheck: UnlessClean,
		Patterns: ".envrc .envrc.* secrets.sh .secrets.sh secrets.properties keystore.properties key.properties",
	},
	{
		ID: "process-environment", Description: "a process's environment", Encoding: Pairs, Format: BinaryFormat,
		Patterns: "proc/*/environ proc/*/task/*/environ",
	},
	{
		ID: "shell-startup", Description: "a shell start-up file, where keys get exported", Encoding: Pairs, Format: ShellFormat,
		Patterns: "microsoft.*_profile.ps1 *powershell/profile.ps1 shell_snapshots/** shell-snapshots/**",
		InHome: `.bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .zlogin .kshrc .cshrc .tcshrc
			.bashrc.* .zshrc.* .zshenv.* .bash_profile.* .bash_secrets .zsh_secrets .zsh_env .bash_env .pam_environment
			~/.exports ~/.extra ~/.localrc`,
		InConfigHome: "fish/config.fish fish/fish_variables nushell/env.nu environment.d/*.conf",
	},
	{
		ID: "shell-history", Description: "a history file, where typed secrets stay", Format: TextFormat,
		Patterns: "fish_history consolehost_history.txt",
		InHome:   ".*_history .history .zhistory .histfile .dbshell",
	},

	{
		ID: "private-key", Description: "a private key", Encoding: PEM, Format: KeyFormat, SafeAlternative: "ssh-keygen -lf FILE",
		Patterns: `id_rsa id_dsa id_ecdsa id_ed25519 id_rsa.* id_rsa_* id_rsa-* id_ecdsa_* id_ed25519_* id_ed25519.* *_id_rsa *_id_ed25519
			ssh_host_*_key deploy_key`,
		InHome: ".ssh/**",
		Except: "config config.* *.conf known_hosts* authorized_keys* allowed_signers rc *.d *.sock *.py *.sh",
	},
	{ID: "private-key", Description: "a private key", Encoding: PEM, Format: KeyFormat, ContentCheck: IfSecretDetected, Patterns: "*pub*.pem *pub*.key *gpg*.key"},
	{
		ID: "private-key", Description: "a private key", Encoding: PEM, Format: KeyFormat, ContentCheck: UnlessPublic,
		Patterns: "*key*.pem *priv*.pem *priv*.asc *secret*.asc *.p8",
	},
	{
		ID: "private-key", Description: "a private key", Encoding: PEM, Format: KeyFormat, ContentCheck: IfSecretDetected,
		Patterns: `*cert*.pem *chain*.pem *crt*.pem *csr*.pem *crl*.pem *bundle*.pem *root*.pem ca.pem ca-*.pem ca_*.pem *-ca.pem
			*_ca.pem *.ca.pem intermediate*.pem dh*.pem ssl/certs/*.pem`,
	},
	{ID: "private-key", Description: "a private key", Encoding: PEM, Format: KeyFormat, ContentCheck: UnlessPublic, Patterns: "*.pem"},
	{ID: "private-key", Description: "a key file", Format: KeyFormat, ContentCheck: UnlessPublic, Patterns: "*.key"},
	{
		ID: "private-key", Description: "a store of private keys", Format: BinaryFormat,
		Patterns: "*.p12 *.pfx *.jks *.keystore *.kdbx *.keytab *.keychain *.keychain-db keyrings/*.keyring secring.* private-keys-v1.d/**",
	},
	{
		ID: "private-key", Description: "a store of private keys", Format: KeyFormat,
		Patterns: "*.ppk age/keys.txt age-key.txt *.agekey ssl/private/** privatekey",
		InHome:   ".age/key*.txt", InConfigHome: "sops/age/keys.txt solana/id.json",
	},

	{
		ID: "cloud-credentials", Description: "the AWS credential store", Encoding: Pairs, Format: INIFormat,
		Patterns: ".aws/credentials.*", InHome: ".aws/credentials",
	},
	{
		ID: "cloud-credentials", Description: "a cloud provider's credential store", Encoding: Document, Format: INIFormat,
		Patterns:     "rclone.conf",
		InHome:       ".s3cfg .boto .azure/credentials .ovh.conf .databrickscfg .snowsql/config .config/linode-cli",
		InConfigHome: "rclone/rclone.conf",
	},
	{
		ID: "cloud-credentials", Description: "a cloud provider's credential store", Encoding: Document, Format: TextFormat,
		Patterns: "application_default_credentials.json",
		InHome: `.aws/sso/cache/** .aws/cli/cache/** .aws/login/cache/**
			.azure/accesstokens.json .azure/msal_token_cache.* .azure/service_principal_entries.* .vultr-cli.yaml
			.aliyun/config.json .bluemix/config.json .cf/config.json .mc/config.json .civo.json .serverlessrc .oci/sessions/**
			.snowflake/connections.toml .snowflake/config.toml .dbt/profiles.yml`,
		InConfigHome: `gcloud/application_default_credentials.json gcloud/credentials.db gcloud/access_tokens.db gcloud/legacy_credentials/**
			configstore/firebase-tools.json doctl/config.yaml hcloud/cli.toml scw/config.yaml openstack/clouds.yaml
			exoscale/exoscale.toml yandex-cloud/config.yaml`,
	},
	{
		ID: "agent-credentials", Description: "a coding agent's login file", Encoding: Document, Format: TextFormat,
		hostFiles: hostCredentials, SecretKeys: "key access refresh",
		InHome: ".qwen/oauth_creds.json", InConfigHome: "io.datasette.llm/keys.json", InDataHome: "amp/secrets.json",
	},
	{
		ID: "cloud-credentials", Description: "a service account's key", Encoding: Document, Format: JSONFormat, ContentCheck: UnlessClean,
		Patterns: `*service?account*.json *serviceaccount*.json *adminsdk*.json client_secret*.json *credentials.json *-creds.json
			creds.json sa.json *-sa.json *-key.json *_key.json key.json keyfile.json token.json oauth_creds.json`,
		Except: "ar-sa.json en-sa.json", // the locales of Saudi Arabia
	},
	{
		ID: "kubeconfig", Description: "a kubeconfig, with its tokens and client keys", Encoding: Document, Format: YAMLFormat, SafeAlternative: "kubectl config view --kubeconfig FILE",
		Patterns: `.kube/config.* .kube/*.yaml .kube/*.yml .kube/*.conf .kube/*-config kubeconfig kubeconfig.y*ml kubeconfig-*
			*.kubeconfig *-kubeconfig *-kubeconfig.y*ml k3s/k3s.yaml rke2/rke2.yaml kubernetes/*admin.conf talosconfig`,
		InHome:     ".kube/config .talos/config",
		Except:     "*.sh *.py",
		SecretKeys: "client-key-data", PublicKeys: "*certificate* ca crt",
	},
	{
		ID: "registry-credentials", Description: "a registry's login file", Encoding: Document, Format: JSONFormat, SecretKeys: "auth identitytoken",
		Patterns: ".dockerconfigjson",
		InHome:   ".docker/config.json ~/.dockercfg", InConfigHome: "containers/auth.json helm/registry/config.json",
	},
	{
		ID: "registry-credentials", Description: "a registry's login file", Encoding: Document, Format: YAMLFormat,
		InHome: ".gem/credentials ~/.bundle/config ~/.yarnrc.yml", InConfigHome: "helm/repositories.yaml", InDataHome: "gem/credentials",
	},
	{
		ID: "registry-credentials", Description: "a registry's login file", Encoding: Document, Format: TextFormat,
		Patterns: "cachix.dhall pub-credentials.json pub-tokens.json apt/auth.conf apt/auth.conf.d/**",
		InHome: `~/.bunfig.toml .cargo/credentials* .composer/auth.json ~/.m2/settings.xml .m2/settings-security.xml .sbt/.credentials
			.ivy2/.credentials .hex/hex.config ~/.nuget/nuget/nuget.config .lein/credentials.clj .jfrog/jfrog-cli.conf*`,
		InConfigHome: "pypoetry/auth.toml composer/auth.json",
	},
	{ID: "registry-credentials", Description: "a package registry's login file", Encoding: Pairs, Format: NpmrcFormat, SecretKeys: "*_auth", InHome: "~/.npmrc"},
	{ID: "registry-credentials", Description: "a package registry's login file", Encoding: Pairs, Format: INIFormat, InHome: ".pypirc ~/.gradle/gradle.properties"},
	{
		ID: "git-credentials", Description: "a git host's login file", Encoding: Document, Format: URLListFormat,
		InHome: "~/.git-credentials .config/git/credentials",
	},
	{
		ID: "git-credentials", Description: "a git host's login file", Encoding: Document, Format: YAMLFormat,
		Patterns: "github?cli/hosts.yml", InHome: ".config/hub", InConfigHome: "gh/hosts.yml glab-cli/config.yml tea/config.yml",
	},
	{ID: "tool-credentials", Description: "a tool's login file", Encoding: Document, Format: NetrcFormat, InHome: ".netrc _netrc .authinfo"},
	{ID: "tool-credentials", Description: "a tool's login file", Encoding: Document, Format: URLListFormat, Patterns: ".git-credentials"},
	{
		ID: "tool-credentials", Description: "a tool's login file", Encoding: Document, Format: INIFormat,
		Patterns: "mysql/debian.cnf wireguard/*.conf system-connections/**",
		InHome:   ".my.cnf .pg_service.conf .smbcredentials .sentryclirc .dogrc .odbc.ini",
	},
	{ID: "tool-credentials", Description: "a tool's login file", Encoding: Document, Format: BinaryFormat, Patterns: ".mylogin.cnf key4.db default/login?data default/cookies"},
	{
		ID: "tool-credentials", Description: "a tool's login file", Encoding: Document, Format: TextFormat,
		Patterns: `terraform.rc credentials.tfrc.json kaggle.json .dbeaver/credentials-config.json gitlab-runner/config.toml
			bitwarden?cli/data.json logins.json wpa_supplicant.conf usersecrets/*/secrets.json`,
		InHome: `.msmtprc .terraformrc .terraform.d/credentials.tfrc.json .pulumi/credentials.json .doppler/.doppler.yaml .config/op/config
			.vercel/auth.json .fly/config.yml .railway/config.json .wrangler/config/*.toml .cloudflared/*.json .circleci/cli.yml
			.twilio-cli/config.json .ngrok2/ngrok.yml .expo/state.json .kaggle/kaggle.json .modal.toml .sfdx/*.json .subversion/auth/**
			.influxdbv2/configs .render/cli.yaml .fetchmailrc`,
		InConfigHome: `argocd/config netlify/config.json wrangler/config/*.toml stripe/config.toml ngrok/ngrok.yml atlascli/config.toml
			turso/settings.json configstore/snyk.json`,
		InDataHome: "com.vercel.cli/auth.json",
	},
	{ID: "token-file", Description: "a file of database passwords", Format: ColumnsFormat, Columns: 4, Patterns: "pgpass.conf", InHome: ".pgpass"},
	{ID: "token-file", Description: "a file of password hashes", Format: ColumnsFormat, Columns: 1, Patterns: ".htpasswd etc/shadow etc/gshadow"},
	{
		ID: "token-file", Description: "a file of bare passwords or tokens", Format: BareValueFormat,
		Patterns: `*.token huggingface/token huggingface/stored_tokens vault_pass.txt vault-pass.txt vault_password*
			k3s/server/*token initialadminpassword gitlab-secrets.json initial_root_password`,
		InHome: `.*-token .*_token .token .cache/huggingface/token .huggingface/token .supabase/access-token .vault_pass* .vault-pass*
			.passwd-s3fs .erlang.cookie .bitcoin/.cookie`,
		InConfigHome: "planetscale/access-token",
		Except:       "*.yml *.yaml *.sh *.py",
	},
	{
		ID: "mounted-secret", Description: "a mounted secret", Format: BareValueFormat,
		Patterns: "run/secrets/** run/credentials/** etc/secrets/** etc/secret-volume/** vault/secrets/** mnt/secrets*/** .password-store/**",
		InHome:   ".secrets/**",
		Except:   "namespace .gitignore .gitkeep .gpg-id *.gpg",
	},
	{
		ID: "terraform-state", Description: "Terraform state, which contains every secret in plaintext", Encoding: Document, Format: TextFormat,
		SafeAlternative: "terraform state list -state=FILE", Patterns: "*.tfstate *.tfstate.*",
	},
	{
		ID: "secrets-file", Description: "a file of Terraform variables", Encoding: Pairs, Format: TextFormat, ContentCheck: UnlessClean,
		Patterns: "terraform.tfvars *secret*.tfvars",
	},
	{
		ID: "secrets-file", Description: "a file of secrets", Encoding: Document, Format: TextFormat, ContentCheck: UnlessClean,
		Patterns: `secrets.json .secrets.json secrets.toml .secrets.toml config/secrets.yml credentials.yml credentials.yaml
			local.settings.json wp-config.php *accesskeys.csv credentials.csv *.ovpn
			claude_desktop_config.json my.cnf`,
	},
	{
		ID: "agent-settings", Description: "an agent's settings file that contains a secret", Encoding: Document, Format: JSONFormat,
		ContentCheck: IfSettingsSecret, hostFiles: hostSettings,
		Patterns: "mcp.json mcp_config.json *mcp_settings.json", InHome: ".qwen/settings.json",
	},
	{
		ID: "secrets-file", Description: "a file that contains a secret", ContentCheck: IfSecretDetected, Encoding: Document, Format: NpmrcFormat,
		Patterns: ".npmrc", SecretKeys: "*_auth",
	},
	{
		ID: "secrets-file", Description: "a file that contains a secret", ContentCheck: IfSecretDetected, Encoding: Document, Format: INIFormat,
		Patterns: "pip.conf", InHome: ".aws/config", InConfigHome: "pip/pip.conf",
	},
	{
		ID: "secrets-file", Description: "a file that contains a secret", ContentCheck: IfSecretDetected, Encoding: Document, Format: TextFormat,
		Patterns: ".yarnrc.yml auth.json mcp-auth.json secret.y*ml secrets.y*ml *.tfvars nuget.config gradle.properties",
	},
	{
		ID: "secrets-file", Description: "a file in a directory of secrets", Format: BareValueFormat,
		Patterns: "secrets/*password secrets/*password.txt secrets/*token secrets/*token.txt secrets/*secret.txt secrets/*api?key secrets/*api?key.txt",
	},
	{
		ID: "secrets-file", Description: "a file in a directory of secrets", ContentCheck: IfBareValue, Format: BareValueFormat,
		Patterns: "secrets/* secrets/*/*", Except: nonSecretFiles + " " + sourceFiles,
	},
}
