package rules

import "secrets-guard/internal/text/wordset"

var readers = []Reader{
	{Command: "cat|gcat", KeepsLines: true},
	{Command: "lolcat|zstdcat|lzcat|lz4cat|zmore|bzless|bzmore|xzless|xzmore|zstdless|mdcat|rich|moar|moor|ov|w3m|gnl|bat|batcat|nl|less|more|most|pr|expand|unexpand|strings|view|vi|vim|nvim|nano|zcat|gzcat|bzcat|xzcat|zless|pv|ccat|pygmentize|highlight|glow"},
	{Command: "type|gc|get-content|json.tool|import-csv|import-clixml"},
	{Command: "head|ghead", ValueFlags: "-n -c --lines --bytes", Effect: SelectsLines, End: Head},
	{Command: "tail|gtail", ValueFlags: "-n -c --lines --bytes", Effect: SelectsLines, End: Tail},
	{Command: "tac|gtac|uniq|guniq|comm|look|out-string|out-host|convertfrom-json|convertto-json|convertfrom-stringdata", Effect: SelectsLines},
	{Command: "sort|gsort|shuf|gshuf", ValueFlags: "-k -t -n", Effect: SelectsLines, KeepsLines: true, Quiet: "-c -C", Output: "-o --output"},
	{Command: "diff|zdiff|wdiff|dwdiff|colordiff|sdiff|diff3|delta|difft|icdiff|compare-object", ValueFlags: "-x --exclude", Effect: SelectsLines, Quiet: "-q --brief"},
	{Command: "column|paste|join|fold|fmt|rev|xxd|od|hexdump|hexyl|hd|base32|basenc|uuencode|format-hex|xmllint|xmlstarlet|plutil|gron", Effect: Transforms},
	{Command: "base64|gbase64|iconv", ValueFlags: "-w -f -t", Effect: Transforms, Output: "-o --output"},
}

// Listers print the names that they are given, and so any secret passed as one.
const Listers wordset.Set = "ls dir gci get-childitem gi get-item realpath readlink resolve-path cygpath wslpath"

// Counters print a size, a digest, metadata or nothing, whatever their input.
const Counters wordset.Set = `
	test [ : true false sleep date mkdir rm chmod chown touch stat file du which seq expr whoami id hostname uname return exit
	umask ulimit wait kill hash alias shopt getopts break continue sync chgrp
	wc cmp sum cksum md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum xxhsum
	measure measure-object test-path get-filehash get-member gm out-null set-clipboard convertto-securestring`

// InputFlags make any program consume a secret on stdin without printing it.
const InputFlags wordset.Set = "--*-stdin --stdin --stdin-* --with-token --with-api-key --*-fd --data-file=- --from-file=*/dev/stdin"

// argumentPrinters print or publish a message, such as one with accidental backticks in it.
var argumentPrinters = Patterns{
	"git commit|tag|notes|stash|merge",
	"gh|glab pr|mr|issue|release create|comment|edit|review|note",
	"figlet|cowsay|banner|logger|wall|invoke-command|icm",
}

// consumers read a secret on stdin and print no part of it.
var consumers = Patterns{
	"pbcopy|xclip|xsel|wl-copy|clip",
	"ssh-add|ssh-keygen|chpasswd|passwd|htpasswd|kinit|cryptsetup|keytool|secret-tool|age|age-keygen|gpg|gpg2|sops|kubeseal|cosign",
	"psql|mysql|mariadb|sqlite3|mongosh|mongo|redis-cli|sqlcmd|sqlplus|clickhouse-client|pg_restore",
	"wget|http|https|xh|nc|ncat|sendmail|mail|lftp|sftp|ftp",
	"dotenv-linter|shellcheck|yamllint|gitleaks|secretsctl",
	"openssl dgst|sha1|sha256|sha512|md5|x509|req|verify|passwd|s_client",
	"wg pubkey",
	"buildkite-agent redactor",
	"git credential approve|reject|store",
	"git hash-object",
	"kubectl|oc|k apply|create|replace|patch|delete",
	"docker|podman secret|config create",
	"docker|podman|nerdctl|helm|oras|crane|skopeo|npm|vault|az|argocd|hf|huggingface-cli|codex login",
	"docker|podman|docker-compose build|buildx|compose|up",
	"helm install|upgrade|registry",
	"gh|glab secret|variable|auth|api|ssh-key|gpg-key",
	"vercel|netlify|heroku|railway|eas|supabase|firebase|fly|flyctl|wrangler|doppler|infisical|pulumi env*|secret*|config*|variables|pages|functions:secrets:set",
	"aws|gcloud|gsutil|az|vault|bao|op|bw|terraform|tofu",
	"pass|gopass insert",
	"ansible-vault encrypt|encrypt_string",
}
