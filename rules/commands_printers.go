package rules

import "secrets-guard/internal/text/wordset"

// opensslPublic are openssl's flags that leave a private key out of the output.
const opensslPublic wordset.Set = "-pubout -pubin -RSAPublicKey_out -nokeys"

// Tools are the programs that can print credentials. The first printer that
// matches decides; --help is always allowed.
var Tools = []Tool{
	// Clouds.
	{Command: "aws", Select: "--query", Prints: []Printer{
		{Command: "configure export-credentials", Encoding: Document},
		{Command: "configure get", IsKeyed: true},
		{Command: "secretsmanager get-secret-value|batch-get-secret-value"},
		{Command: "ssm get-parameter|get-parameters|get-parameters-by-path|get-parameter-history", With: "--with-decryption"},
		{Command: "sts assume-role*|get-session-token|get-federation-token", Encoding: Document},
		{Command: "iam create-access-key|create-service-specific-credential|reset-service-specific-credential", Encoding: Document},
		{Command: "sso get-role-credentials", Encoding: Document},
		{Command: "ecr|ecr-public get-login*|get-authorization-token"},
		{Command: "codeartifact|eks|rds|redshift|dsql get-authorization-token|get-token|generate-db-*auth-token|get-cluster-credentials*"},
		{Command: "cognito-idp|cognito-identity initiate-auth|admin-initiate-auth|get-credentials-for-identity|describe-user-pool-client"},
		{Command: "kms decrypt|generate-data-key"},
		{Command: "ec2 create-key-pair|get-password-data"},
		{Command: "apigateway get-api-key|get-api-keys", With: "--include-value --include-values"},
		{Command: "lambda get-function-configuration|get-function", Encoding: Document, SecretFields: "Configuration.Environment.Variables"},
	}},
	{Command: "aws-vault|saml2aws|granted", Prints: []Printer{
		{Command: "export|script|credential-process", Encoding: Document},
		{Command: "exec", With: "--json -j", Encoding: Document},
	}},
	{Command: "az", Select: "--query", Output: "--file -f", Quiet: "none --output=none -onone", Prints: []Printer{
		{Command: "account get-access-token", Encoding: Document},
		{Command: "keyvault secret show|set"},
		{Command: "ad sp create-for-rbac", Encoding: Document},
		{Command: "ad sp|app credential reset", Encoding: Document},
		{Command: "aks get-credentials", With: "--file=- -f=-", Encoding: Document},
		{Command: "acr login", With: "--expose-token -t"},
		{Command: "acr credential show|renew"},
		{Command: "* keys list|renew|regenerate"},
		{Command: "* * keys list|renew|regenerate"},
		{Command: "* * * keys list"},
		{Command: "* list-keys|show-connection-string|list-connection-strings|admin-key"},
		{Command: "* * show-connection-string|generate-sas|list-publishing-*"},
		{Command: "webapp|functionapp config appsettings|connection-string list"},
		{Command: "staticwebapp secrets|appsettings list"},
		{Command: "containerapp secret show"},
		{Command: "containerapp secret list", With: "--show-values"},
	}},
	{
		Command: "get-azaccesstoken|get-azstorageaccountkey|get-azcosmosdbaccountkey|get-azrediscachekey|get-secsecretvalue|get-ecrlogincommand",
		Prints:  []Printer{{}},
	},
	{Command: "azd", Prints: []Printer{
		{Command: "env get-values", Encoding: Pairs}, {Command: "env get-value", IsKeyed: true}, {Command: "auth token"},
	}},
	{Command: "gcloud", Select: "--format", Output: "--out-file", Prints: []Printer{
		{Command: "auth print-*-token"},
		{Command: "auth application-default print-access-token"},
		{Command: "secrets versions access"},
		{Command: "config config-helper", Encoding: Document},
		{Command: "services api-keys get-key-string"},
		{Command: "iam service-accounts keys create /dev/stdout", Encoding: Document},
		{Command: "sql generate-login-token"},
		{Command: "storage hmac create"},
	}},
	{Command: "gsutil", Prints: []Printer{{Command: "hmac create"}}},
	{Command: "doctl", Select: "--format", Prints: []Printer{
		{Command: "auth token"},
		{Command: "databases|db connection", Encoding: Document},
		{Command: "registry docker-config", Encoding: Document},
		{Command: "kubernetes|k8s cluster kubeconfig show", Encoding: Document},
	}},
	{Command: "ibmcloud", Prints: []Printer{{Command: "iam oauth-tokens|api-key-create"}}},
	{Command: "openstack", Prints: []Printer{{Command: "token issue"}}},
	{Command: "databricks", Prints: []Printer{
		{Command: "auth token|env"}, {Command: "secrets get-secret"}, {Command: "tokens create"},
	}},
	{Command: "rclone", View: KeysOnlyView, Prints: []Printer{{Command: "config show|dump", Encoding: Document}, {Command: "reveal"}}},

	// Kubernetes and containers.
	{Command: "kubectl|oc|k|microk8s.kubectl", Select: "-o --output --template", Prints: []Printer{
		{
			Command: "get secret|secrets|secret/*|secrets/*|secret,*|secrets,*|*,secret|*,secrets|*,secret,*|*,secrets,*",
			With:    "-o --output --template", SecretFields: "data metadata.annotations.last-applied-configuration",
			ListField: "items", NamePrefix: "secret/",
		},
		{Command: "create token"},
		{Command: "create secret", With: "-o --output", Echoes: true},
		{Command: "config view", With: "--raw --flatten", Encoding: Document, SecretFields: "users.user"},
		{Command: "view-secret|extract|serviceaccounts"},
		{Command: "whoami", With: "-t --show-token"},
	}},
	{Command: "kubeadm|kind|k3d|talosctl|argocd|kubelogin", Prints: []Printer{
		{Command: "token create|list"},
		{Command: "get kubeconfig", Encoding: Document},
		{Command: "kubeconfig get", Encoding: Document},
		{Command: "get-token"},
		{Command: "admin initial-password"},
		{Command: "account generate-token"},
	}},
	{Command: "helm", Prints: []Printer{{Command: "get values|manifest|all", Encoding: Document}}},
	{Command: "docker|podman|nerdctl", Select: "-f --format", Prints: []Printer{
		{Command: "inspect", Encoding: Document, SecretFields: "Config.Env"},
		{Command: "container|service inspect", Encoding: Document, SecretFields: "Config.Env Spec.TaskTemplate.ContainerSpec.Env"},
		{Command: "secret inspect", With: "--showsecret"},
		{Command: "swarm join-token|unlock-key"},
	}},
	{Command: "docker|podman|nerdctl", SafeFlag: "--no-interpolate", Output: "-o --output", Prints: []Printer{
		{Command: "compose|stack config|convert", Without: composeSummaries, Encoding: Document, SecretFields: composeSecrets},
	}},
	{Command: "docker-compose|podman-compose", SafeFlag: "--no-interpolate", Output: "-o --output", Prints: []Printer{
		{Command: "config|convert", Without: composeSummaries, Encoding: Document, SecretFields: composeSecrets},
	}},
	{
		Command: "docker-credential-desktop|docker-credential-osxkeychain|docker-credential-pass|docker-credential-secretservice|" +
			"docker-credential-wincred|docker-credential-ecr-login|docker-credential-gcloud|docker-credential-gcr",
		Prints: []Printer{{Command: "get", Encoding: Document}},
	},

	// Infrastructure as code.
	{Command: "terraform|tofu|terragrunt", Prints: []Printer{
		{Command: "output *", IsKeyed: true},
		{Command: "output", With: "-json --json"},
		{Command: "show", With: "-json --json", Encoding: Document},
		{Command: "state pull", Encoding: Document},
	}},
	{Command: "pulumi|esc", Prints: []Printer{
		{Command: "config get", IsKeyed: true},
		{Command: "env open"},
		{Command: "open"},
		{With: "--show-secrets"},
	}},
	{Command: "ansible-vault", View: KeysOnlyView, Prints: []Printer{
		{Command: "view", Encoding: Document}, {Command: "decrypt", With: "--output=- - /dev/stdout", Encoding: Document},
	}},

	// Git hosts and package registries.
	{Command: "gh|glab", Prints: []Printer{
		{Command: "auth token|git-credential"},
		{Command: "auth status", With: "-t --show-token", Encoding: Document},
		{Command: "config get", IsKeyed: true},
		{Command: "variable get|export"},
		{Command: "token create|rotate"},
	}},
	{Command: "git", Prints: []Printer{
		{Command: "credential fill", Encoding: Pairs},
		{Command: "credential-* get", Encoding: Pairs},
		{Command: "config *", Without: "--unset --unset-all --name-only unset", IsKeyed: true},
	}},
	{Command: "git-credential-manager|git-credential-osxkeychain|git-credential-store", Prints: []Printer{
		{Command: "get", Encoding: Pairs},
	}},
	{Command: "npm|pnpm|yarn", Prints: []Printer{
		{Command: "config get *", IsKeyed: true}, {Command: "token create"}, {Command: "run|run-script env", Encoding: Pairs},
	}},
	{Command: "poetry|pip|pip3|composer|bundle", Prints: []Printer{
		{Command: "config *", With: "pypi-token.* http-basic.* github-oauth.* gitlab-token.*", Without: "--unset set", IsKeyed: true},
	}},
	{Command: "hf|huggingface-cli|uv", Prints: []Printer{{Command: "auth token"}}},

	// Password and secret managers.
	{Command: "vault|bao", Select: "-field --field", Prints: []Printer{
		{Command: "kv get"},
		{Command: "read", Without: "sys/* auth/*/config */config */roles/* */role-id */cert/* */ca"},
		{Command: "print token"},
		{Command: "token create|lookup|renew", Without: "-accessor"},
		{Command: "login", Without: "-no-print"},
		{Command: "unwrap"},
		{Command: "operator init|generate-root"},
		{Command: "write", With: "*/secret-id */login */login/* */issue/* */decrypt/*"},
	}},
	{Command: "op", Select: "--fields --field", Output: "-o --out-file", Prints: []Printer{
		{Command: "read|inject"},
		{Command: "item get", With: "--reveal --otp --format --format=json"},
		{Command: "item get", With: "--fields --field"},
		{Command: "document get"},
		{Command: "signin", With: "--raw"},
		{Command: "service-account|connect create|token"},
	}},
	{Command: "bw|bws|rbw", Output: "--output", Prints: []Printer{
		{Command: "get", Without: "username uri folder collection organization template fingerprint"},
		{Command: "list items"},
		{Command: "secret get|list"},
		{Command: "unlock|login", Without: "--check"},
		{Command: "export", With: "--raw"},
	}},
	{Command: "pass|gopass|passage", Prints: []Printer{
		{Command: "show|cat|otp|grep|generate", Without: "-c --clip"},
		{Command: "*/*", Without: "-c --clip"},
	}},
	{Command: "lpass|keepassxc-cli", Prints: []Printer{{Command: "show|export", Without: "-c --clip --username --url --name --id"}}},
	{Command: "security", Prints: []Printer{
		{Command: "find-generic-password|find-internet-password", With: "-w -g"}, {Command: "dump-keychain", With: "-d"},
	}},
	{Command: "secret-tool|keyring|keyctl|systemd-creds", Prints: []Printer{
		{Command: "lookup|search|get|print|pipe|read|cat|decrypt"},
	}},
	{Command: "kwallet-query", Prints: []Printer{{With: "-r --read-password"}}},
	{Command: "doppler", View: KeysOnlyView, Prints: []Printer{
		{Command: "secrets get", IsKeyed: true},
		{Command: "secrets download", With: "--no-file", Encoding: Document},
		{Command: "secrets", Without: "--only-names set delete upload download notes --silent"},
		{Command: "configure get", IsKeyed: true},
		{Command: "configs tokens create"},
	}},
	{Command: "infisical|phase|teller", View: KeysOnlyView, Output: "--output-file", Prints: []Printer{
		{Command: "secrets get", IsKeyed: true},
		{Command: "secrets", Without: "set delete folders create update import generate-example-env"},
		{Command: "export|env|sh", Encoding: Pairs},
		{Command: "user get token"},
		{Command: "login", With: "--plain"},
	}},
	{Command: "chamber|berglas|credstash|conjur|akeyless", Output: "-o --output-file", Prints: []Printer{
		{Command: "read|export|env|access|get|getall|get-secret-value"}, {Command: "variable get"}, {Command: "list", With: "-e --expand"},
	}},
	{Command: "dotenvx|dotenv", Prints: []Printer{
		{Command: "get", IsKeyed: true}, {Command: "list|keypair", Encoding: Pairs}, {With: "--stdout", Without: "encrypt", Encoding: Pairs},
	}},
	{Command: "direnv|mise|rtx", Prints: []Printer{{Command: "export|dump|dotenv|env", Encoding: Pairs}}},
	{Command: "rails", View: KeysOnlyView, Prints: []Printer{
		{Command: "credentials:show|credentials:fetch|secrets:show|encrypted:show", Encoding: Document},
	}},
	{Command: "dotnet", View: KeysOnlyView, Prints: []Printer{{Command: "user-secrets list", Encoding: Pairs}}},

	// Encryption.
	{Command: "sops", View: KeysOnlyView, Output: "--output", Prints: []Printer{
		{With: "-d --decrypt decrypt", Without: "-i --in-place", Encoding: Document},
	}},
	{Command: "gpg|gpg2|age|rage", Output: "-o --output", Prints: []Printer{
		{With: "-d --decrypt --export-secret-keys --export-secret-key --export-secret-subkeys"},
	}},
	{Command: "age-keygen", Output: "-o --output", Prints: []Printer{{Without: "-y --version"}}},
	{Command: "openssl", Output: "-out", Prints: []Printer{
		{Command: "rsa|ec|pkey|dsa", With: "-text", Without: opensslPublic, PublicLines: "*private-key* *public-key* publicexponent asn1?oid nist?curve"},
		{Command: "rsa|ec|pkey|dsa|pkcs8|pkcs12", Without: opensslPublic + " -noout -export", Encoding: PEM},
		{Command: "genrsa|genpkey", Encoding: PEM},
		{Command: "enc|aes-*", With: "-d"},
		{Command: "base64|asn1parse|enc", Without: "-aes*", Echoes: true},
	}},
	{Command: "wg", Prints: []Printer{
		{Command: "showconf", Encoding: Document}, {Command: "show", With: "private-key preshared-keys dump"}, {Command: "genkey|genpsk"},
	}},
	{Command: "nmcli", Prints: []Printer{{With: "-s --show-secrets show-password"}}},

	// Hosting platforms.
	{Command: "heroku|dokku", View: KeysOnlyView, Prints: []Printer{
		{Command: "config|config:show|config:export", Encoding: Document},
		{Command: "config:get", IsKeyed: true},
		{Command: "auth:token|authorizations:create|pg:credentials:url|redis:credentials"},
	}},
	{Command: "netlify|ntl|netlify-cli", View: KeysOnlyView, Prints: []Printer{
		{Command: "env:get", IsKeyed: true}, {Command: "env:list", With: "--plain --json", Encoding: Document},
	}},
	{Command: "railway|zeabur|northflank", Prints: []Printer{
		{Command: "variables|variable|vars|var", Without: "--set set create update delete"},
	}},
	{Command: "fly|flyctl", Prints: []Printer{{Command: "auth token"}, {Command: "tokens create"}}},
	{Command: "cf|eb|platform|upsun|scalingo|clever", Prints: []Printer{
		{Command: "env|printenv|oauth-token|service-key|relationships|auth:token", Without: "set rm import", Encoding: Document},
	}},
	{Command: "supabase", Prints: []Printer{{Command: "projects api-keys"}}},
	{Command: "firebase|firebase-tools", Prints: []Printer{
		{Command: "functions:secrets:access|apphosting:secrets:access|functions:config:get|login:ci"},
	}},
	{Command: "wrangler", Prints: []Printer{{Command: "auth token"}}},
	{Command: "convex", View: KeysOnlyView, Prints: []Printer{{Command: "env list", Encoding: Pairs}, {Command: "env get", IsKeyed: true}}},
	{Command: "sst", Prints: []Printer{{Command: "secret|secrets list|get"}}},
	{Command: "eas|eas-cli", Prints: []Printer{{With: "--include-sensitive"}}},
	{Command: "turso|neon|neonctl|pscale", Prints: []Printer{
		{Command: "auth token"}, {Command: "db|group tokens create"}, {Command: "connection-string|cs"}, {Command: "password|service-token create"},
	}},
	{Command: "stripe", View: KeysOnlyView, Prints: []Printer{{Command: "config", With: "--list", Encoding: Pairs}, {With: "--print-secret"}}},
	{Command: "sf|sfdx", Prints: []Printer{{Command: "org display"}, {Command: "force:org:display"}}},
	{Command: "cloudflared", Prints: []Printer{{Command: "tunnel|access token"}}},

	// Processes and their environments.
	{Command: "systemctl", Select: "-p -P --property", Prints: []Printer{
		{Command: "show-environment", Encoding: Pairs},
		{Command: "show", Encoding: Pairs, SecretFields: "Environment"},
	}},
	{Command: "launchctl", Prints: []Printer{{Command: "getenv", IsKeyed: true}, {Command: "export|procinfo", Encoding: Document}}},
	{Command: "procstat|pargs", Prints: []Printer{{With: "-e environment", Encoding: Document}}},
	{Command: "penv", Prints: []Printer{{Encoding: Document}}},
	{Command: "tmux", Prints: []Printer{{Command: "show-environment|showenv", Encoding: Pairs, IsKeyed: true}}},
	{Command: "pm2", Prints: []Printer{
		{Command: "env", Encoding: Document}, {Command: "jlist|prettylist", Encoding: Document, SecretFields: "pm2_env.env"},
	}},
	{Command: "conda|mamba", Prints: []Printer{{Command: "env config vars list", Encoding: Pairs}}},
	{Command: "make|gmake", Prints: []Printer{{With: "-p --print-data-base", Encoding: Pairs}}},
	{Command: "php", Prints: []Printer{{With: "-i --info", Encoding: Document, SecretFields: "Environment"}}},
	{Command: "redis-cli|valkey-cli", Prints: []Printer{{Command: "config get requirepass|masterauth"}}},
	{Command: "my_print_defaults", Prints: []Printer{{With: "-s --show"}}},
	{Command: "netsh", Prints: []Printer{{Command: "wlan show", With: "key=clear"}}},
	{Command: "get-itemproperty|gp", Prints: []Printer{{With: "HKCU:?Environment *Manager?Environment", Without: "-Name", Encoding: Document}}},
	{Command: "reg", Prints: []Printer{{Command: "query *environment", Encoding: Document, IsKeyed: true}}},

	// Frameworks, build tools and servers.
	{Command: "wp", Prints: []Printer{{Command: "config get", IsKeyed: true}, {Command: "config list", Encoding: Document}}},
	{Command: "artisan|manage.py|django-admin|symfony|console", Prints: []Printer{
		{Command: "key:generate", With: "--show"},
		{Command: "config:show database*|services*|mail*|filesystems*", Encoding: Document},
		{Command: "diffsettings|print_settings", Encoding: Document},
		{With: "debug:dotenv secrets:reveal --reveal --env-vars", Encoding: Document},
	}},
	{Command: "mvn|mvnw", Prints: []Printer{{With: "help:system -DshowPasswords=true", Encoding: Document}}},
	{Command: "jupyter", Prints: []Printer{{Command: "server|notebook|lab list", Encoding: Document}}},
	{Command: "airflow", Prints: []Printer{
		{Command: "connections get|list", Encoding: Document}, {Command: "variables get", IsKeyed: true}, {Command: "config get-value", IsKeyed: true},
	}},
	{Command: "buildkite-agent|gitlab-runner", Prints: []Printer{
		{Command: "env get", IsKeyed: true}, {Command: "secret|env|oidc get|dump|request-token"}, {Command: "list", Encoding: Document},
	}},
	{Command: "mc|s3cmd", Prints: []Printer{{Command: "alias list|ls|export", Encoding: Document}, {With: "--dump-config", Encoding: Pairs}}},
	{Command: "consul|nomad|influx", Prints: []Printer{
		{Command: "acl bootstrap", Encoding: Document},
		{Command: "acl token read|create|self|info", Encoding: Document},
		{Command: "var get"},
		{Command: "kv get", IsKeyed: true},
		{Command: "auth list|create"},
	}},
	{Command: "sqlite3|duckdb", Prints: []Printer{{With: "select* SELECT* .dump*", Echoes: true}}},
	{Command: "unzip|7z", Prints: []Printer{{With: "-p -c -so", Echoes: true}}},
	{Command: "getent", Prints: []Printer{{Command: "shadow|gshadow"}}},

	// Clients that show the request they send.
	{Command: "http|https|xh", Prints: []Printer{{With: "-v --verbose --offline --print=*H*", Encoding: Document, Echoes: true}}},
	{Command: "wget", Prints: []Printer{{With: "-d --debug", Encoding: Document, Echoes: true}}},
}

// AnyTool lists the subcommands that many programs share. It applies to a program with no other row or handler.
var AnyTool = []Tool{{Command: "*", Select: "--query --format --field", Prints: []Printer{
	{Command: "auth|iam|oauth token|print-token|print-access-token|get-token|create-token"},
	{Command: "token|tokens|apikey|api-key|api-keys print|show|get|create|reveal"},
	{Command: "secret|secrets reveal|access|decrypt"},
	{Command: "config|env|secret|secrets|var|variable get|show|read *", IsKeyed: true},
	{Command: printingVerbs},
	{Command: "* " + printingVerbs, Without: "get-random-password"},
	{With: "--reveal --show-secret* --show-token* --show-password* --show-sensitive --allow-sensitive --include-secrets --with-secrets --unmask"},
	{With: "-AsPlainText -asplaintext -WithDecryption"},
}}}

const (
	printingVerbs = "get-*password|show-*password|default-password|get-*token|show-*token|print-*token|get-*api-key|kubeconfig-view"

	composeSummaries wordset.Set = "-q --quiet --services --volumes --networks --images --profiles --hash --no-interpolate --variables"
	composeSecrets   wordset.Set = "services.*.environment"
)

// CredentialURLs are the metadata endpoints that return the credentials of a cloud instance.
const CredentialURLs wordset.Set = `*/meta-data/iam/security-credentials/?* */service-accounts/*/token* */metadata/identity/oauth2/token*`

// ScopeFlags take a value that selects a setting's scope, not its name.
const ScopeFlags wordset.Set = "-a -p -c -e -s -t -f --app --project --config --env --stack --profile --context --host --file --region --service --environment"
