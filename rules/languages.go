package rules

import (
	"strings"

	"secrets-guard/internal/text/wordset"
)

// A Language describes an interpreter's command line and syntax.
type Language struct {
	Programs         wordset.Set
	CodeFlags        wordset.Set // flags whose value is code
	ValueFlags       wordset.Set // other flags that take a value
	Subcommands      wordset.Set // that are followed by code
	PrintResultFlags wordset.Set // flags that print the last expression
	LineLoopFlags    wordset.Set // flags that run the code on each line of the files

	Comment           string
	Interpolation     string      // the delimiter that opens an expression inside a string
	HasSigils         bool        // variables start with $, @ or %, and strings expand them
	IsIndented        bool        // a colon, not a brace, opens a block
	HasArrowFunctions bool        // as in JavaScript: a => b is a function, and a.b is a key of a mapping
	HasBlockArguments bool        // as in Ruby: a call may end in a block, and a name in "?"
	EnvGetters        wordset.Set // functions that return a variable, or with no argument all of them
	PrintKeywords     wordset.Set // output functions that need no parentheses
}

var languages = []Language{
	{Programs: "python py pypy ipython", CodeFlags: "-c", ValueFlags: "-m -W -X", Comment: "#", Interpolation: "{", IsIndented: true, EnvGetters: "getenv getenvb"},
	{
		Programs: "node nodejs bun deno tsx ts-node zx", CodeFlags: "-e -p -pe --eval --print", Subcommands: "eval",
		ValueFlags: "-r --require --import --loader --env-file --input-type", PrintResultFlags: "-p -pe --print",
		Comment: "//", Interpolation: "${", HasArrowFunctions: true,
	},
	{
		Programs: "ruby jruby rails", CodeFlags: "-e", ValueFlags: "-r -I", Subcommands: "runner r", LineLoopFlags: "-n -p",
		Comment: "#", Interpolation: "#{", HasBlockArguments: true, PrintKeywords: "puts print p pp warn abort raise",
	},
	{Programs: "perl", CodeFlags: "-e -E", ValueFlags: "-M -I -F", LineLoopFlags: "-n -p", Comment: "#", HasSigils: true, PrintKeywords: "print say printf warn die"},
	{Programs: "php", CodeFlags: "-r", ValueFlags: "-d", Comment: "//", HasSigils: true, EnvGetters: "getenv env", PrintKeywords: "echo print"},
	{Programs: "lua luajit", CodeFlags: "-e", ValueFlags: "-l", Comment: "--", EnvGetters: "getenv"},
	{Programs: "r rscript", CodeFlags: "-e", PrintResultFlags: "-e", Comment: "#", EnvGetters: "getenv"},
	{Programs: "julia", CodeFlags: "-e -E --eval --print", ValueFlags: "-t -p -L", PrintResultFlags: "-E --print", Comment: "#"},
	{Programs: "elixir", CodeFlags: "-e --eval", ValueFlags: "-r -S", Comment: "#", Interpolation: "#{", EnvGetters: "get_env fetch_env"},
}

// LookupLanguage returns the language that a program such as python3.12 runs, or nil.
func LookupLanguage(program string) *Language {
	program = strings.TrimRight(program, "0123456789.")
	for i := range languages {
		if languages[i].Programs.Contains(program) {
			return &languages[i]
		}
	}
	return nil
}

// FrameworkScripts are run by an interpreter, and are evaluated as separate programs.
const FrameworkScripts wordset.Set = "manage.py artisan console"

// A Console is a REPL that takes code from a flag, an operand or stdin.
type Console struct {
	Command      Pattern
	Language     string      // one of the language's programs
	CodeFlags    wordset.Set // flags whose value is code
	PrintsResult bool        // it prints the last expression of its input
}

var consoles = []Console{
	{Command: "manage.py|django-admin shell|shell_plus", Language: "python", CodeFlags: "-c --command"},
	{Command: "flask shell", Language: "python", PrintsResult: true},
	{Command: "rails console|c", Language: "ruby", PrintsResult: true},
	{Command: "irb|pry", Language: "ruby", CodeFlags: "-e", PrintsResult: true},
	{Command: "artisan tinker", Language: "php", CodeFlags: "--execute", PrintsResult: true},
	{Command: "wp|drush eval|ev|php:eval|php-eval", Language: "php"},
	{Command: "mix run|eval", Language: "elixir", CodeFlags: "-e --eval"},
}

// LookupSettingsObject returns the secret fields of the framework settings object at the dotted path.
func LookupSettingsObject(path string) (secretFields wordset.Set, ok bool) {
	switch path {
	case "settings.DATABASES":
		return "default.PASSWORD", true
	case "connection.settings_dict":
		return "PASSWORD", true
	}
	return "", path == "Rails.application.credentials.config"
}

// The built-ins of all languages. Functions and methods are listed by their unqualified name in lower
// case. An unlisted function is assumed not to print its arguments.
const (
	// EnvironmentObjects keep their letter case and their qualifiers.
	EnvironmentObjects wordset.Set = `os.environ os.environb environ process.env Bun.env Deno.env import.meta.env ENV %ENV $ENV $_ENV $_SERVER`
	InputObjects       wordset.Set = "sys.stdin STDIN $stdin ARGF process.stdin"
	OutputObjects      wordset.Set = "sys.stdout sys.stderr process.stdout process.stderr STDOUT STDERR $stdout $stderr console logging logger log Bun.stdout"
	ArgumentObjects    wordset.Set = "sys.argv process.argv $argv"

	FieldGetters        wordset.Set = "get fetch pop dig"
	DotenvLoaders       wordset.Set = "dotenv_values"
	EnvironmentLoaders  wordset.Set = "loadenv loadenvconfig createimmutable createunsafeimmutable" // they find the dotenv files themselves
	FileOpeners         wordset.Set = "createreadstream binread open fopen file readfile readfilesync readtextfile readtextfilesync file_get_contents read readlines foreach load_file read_file parse_ini_file"
	FileReaders         wordset.Set = "read_text read_bytes open read readlines binread slurp slurp_utf8 slurp_raw" // as methods of a path
	FileWriters         wordset.Set = "writefile writefilesync appendfilesync writetextfile file_put_contents"
	Printers            wordset.Set = "print println writelines cat display pprint pp puts p printf say print_r var_dump var_export exit die dd dump abort warn ic"
	PrintingCalls       wordset.Set = "pprint.* rich.print click.echo click.secho typer.echo IO.puts IO.inspect io.write sys.exit *Error *Exception SystemExit"
	Mappers             wordset.Set = "map flatmap flat_map collect transform_values then"
	PassthroughRunners  wordset.Set = "system passthru check_call subprocess.run subprocess.call"
	CapturingRunners    wordset.Set = "popen spawn execsync execfilesync spawnsync check_output getoutput shell_exec"
	CallbackRunners     wordset.Set = "exec execfile" // without a callback, exec is as often a regular expression's
	EntryListers        wordset.Set = "items entries each each_pair to_a"
	MappingConstructors wordset.Set = "dict load loads safe_load parse json_decode to_h to_hash toobject assign fromentries copy deepcopy ordereddict structuredclone parseenv map expand array_diff_assoc"
	// Converters return another representation of their argument. KeyIterators yield a mapping's keys.
	Converters wordset.Set = `str string repr format sprintf dumps dump stringify json_encode generate pretty_generate pformat inspect dumper values
		join implode *b64* *base64* *encode64 btoa atob *urlencode encodeuri* hexlify tostring from substr trim quote* url
		path purepath expanduser expand_path resolve abspath reversed sort
		bytes ascii shorten safe_dump urlparse urlsplit unquote headers urlsearchparams createinterface reader
		array_filter array_values array_slice htmlspecialchars nl2br strtoupper strtolower ltrim rtrim bin2hex uc lc
		hex ord uri glob globsync unified_diff ndiff array_diff`
	KeyIterators wordset.Set = "list sorted set tuple iter next islice"
	Searchers    wordset.Set = "search match fullmatch findall"
	Replacers    wordset.Set = "sub preg_replace str_replace"
	// URLPublicMembers are the members of a URL that are never secret. URLParts are not secret if the password is.
	URLPublicMembers wordset.Set = "scheme protocol host hostname port"
	URLParts         wordset.Set = "path pathname user username database"

	HomeGetters wordset.Set = "home homedir user_home pw_dir my_home"
	// WorkingDirectoryGetters keep their letter case and their qualifiers.
	WorkingDirectoryGetters wordset.Set = "*Path.cwd *getcwd process.cwd Deno.cwd Dir.pwd Dir.getwd Pathname.pwd File.cwd getwd"
	PathConstructors        wordset.Set = "path purepath posixpath pureposixpath windowspath pathname"
	// PathJoiners join their arguments, of which there may be only one.
	PathJoiners   wordset.Set = "join joinpath catfile catdir resolve normpath normalize normalizepath canonpath realpath realpathsync abspath fspath expanduser"
	PathExpanders wordset.Set = "expand_path absolute_path rel2abs"
	// PathExtenders and PathNormalizers are methods of a path object.
	PathExtenders   wordset.Set = "joinpath join child glob rglob"
	PathNormalizers wordset.Set = "expanduser resolve absolute as_posix expand_path realpath cleanpath to_s to_path stringify __str__"
)
