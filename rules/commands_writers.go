package rules

import "secrets-guard/internal/text/wordset"

// A Writer replaces the file that one of its flags names.
type Writer struct {
	Command Pattern
	Output  wordset.Set
}

// Writers are the programs with an output flag that are not also readers or printers.
var Writers = []Writer{
	{Command: "wget", Output: "-O --output-document"},
	{Command: "openssl", Output: "-out -keyout"},
	{Command: "op inject|read", Output: "-o --out-file"},
	{Command: "gpg|gpg2|age|sops", Output: "-o --output"},
	{Command: "invoke-webrequest|iwr|invoke-restmethod|irm", Output: "-outfile"},
}

// BackupSuffixes end the name of a copy of another file.
const BackupSuffixes wordset.Set = ".bak .backup .old .orig .save .tmp .new -e ~"

// TemplateSuffixes end the name of a file's template, whose values are placeholders.
const TemplateSuffixes wordset.Set = ".example .sample .template .dist"

// FixturePaths contain keys that tests generate and replace.
const FixturePaths wordset.Set = "*/test/* */tests/* */testdata/* */__tests__/* */fixtures/*"

// maskMentioners search for their arguments or record them as prose, so a mask in one replaces no value.
var maskMentioners = Patterns{
	"git|hg|jj|svn commit|ci|describe|tag|notes|stash|merge|revert|log|shortlog|rev-list|reflog|whatchanged|grep|show|diff|diff-tree|blame|apply",
	"gh|glab pr|mr|issue|release|gist|search|discussion",
	"gh|glab api *comments*|*issues*|*pulls*|search/*",
	"go|cargo|npm|pnpm|yarn|bun|deno|dotnet|mix|swift test",
	"pytest|unittest|jest|vitest|mocha|rspec|phpunit|bats",
	"ast-grep|semgrep|fzf|journalctl|pgrep|locate|mdfind|man",
	"pbcopy|xclip|xsel|wl-copy|clip|logger|notify-send|figlet|cowsay",
	"prettier|markdownlint|shellcheck|yamllint|gitleaks|pandoc|gofmt|aspell|codespell",
	"secrets-guard",
	"secretsctl scan",
}

// inputStores save their input, or a file that they are given, as live configuration or data.
var inputStores = Patterns{
	"crontab|chpasswd|psql|mysql|mariadb|sqlite3|mongosh|redis-cli",
	"kubectl|oc|k apply|create|replace|patch",
	"helm install|upgrade",
	"docker|podman secret|config create",
	"gh|glab secret|variable set",
	"vercel|netlify|heroku|railway|supabase|fly|flyctl|wrangler|doppler|infisical env*|secret*|config*|variables",
	"aws secretsmanager|ssm|configure",
	"dotenv|dotenvx set",
	"gcloud secrets",
	"vault|bao kv|write",
	"pass|gopass insert",
	"secretsctl vault add|import",
	"secretsctl env set",
}

// MessageFlags take prose in any program.
const MessageFlags wordset.Set = "--message --title --description --comment --note --summary --subject"

// ConnectingCode matches an inline program, in lower case, that sends or stores the credentials in it.
const ConnectingCode wordset.Set = `
	*requests.* *httpx.* *urlopen(* *fetch(* *axios* *net::http* *connect(* *client(* *create_engine(* *login(* *set_key(* *set_password(*
	*json.dump(* *yaml.dump(*`

// The functions of inline programs that change files, by dotted name or last name in lower case.
const (
	FileReplacers wordset.Set = "writefile writefilesync writetextfile writetextfilesync file_put_contents file.write bun.write createwritestream truncatesync os.truncate"
	FileCopiers   wordset.Set = "shutil.copy copy2 copyfile copyfilesync cpsync fileutils.cp fileutils.copy"
	FileMovers    wordset.Set = "shutil.move os.replace rename renamesync fileutils.mv"
	FileRemovers  wordset.Set = "os.remove unlink unlinksync rmsync file.delete fileutils.rm fileutils.rm_f"
	FileProbes    wordset.Set = "exists existssync exist? exists? isfile is_file file_exists"
)
