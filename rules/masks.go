package rules

import "secrets-guard/internal/text/wordset"

// A FileSyntax is how a kind of file assigns a setting, and refers to the environment variable NAME.
type FileSyntax struct {
	Files     wordset.Set
	IsSource  bool
	Reference string // empty if the format has none
	// Assignment and Value are a sed pattern for a line up to the value of NAME, and a sample value.
	Assignment, Value string
}

const (
	jsonAssignment   = `"NAME": *`
	yamlAssignment   = `^ *NAME: *`
	spacedAssignment = `NAME *= *`
	quotedValue      = `"new-value"`
)

var fileSyntaxes = [...]FileSyntax{
	{Files: "mcp.json .mcp.json", Reference: "${NAME}", Assignment: jsonAssignment, Value: quotedValue},
	{Files: "*.json *.jsonc *.json5", Assignment: jsonAssignment, Value: quotedValue},
	{Files: "*.yml *.yaml", Reference: "${NAME}", Assignment: yamlAssignment, Value: "new-value"},
	{Files: "*.properties .npmrc", Reference: "${NAME}", Assignment: spacedAssignment, Value: "new-value"},
	{Files: "*.ini *.cfg *.cnf *.conf", Assignment: spacedAssignment, Value: "new-value"},
	{Files: "*.toml *.tfvars *.hcl", Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.tf", Reference: "var.NAME", Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.py", IsSource: true, Reference: `os.environ["NAME"]`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.vue *.svelte", IsSource: true, Reference: "process.env.NAME", Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.go", IsSource: true, Reference: `os.Getenv("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.rb", IsSource: true, Reference: `ENV.fetch("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.php *.c *.cc *.cpp *.h", IsSource: true, Reference: `getenv("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.java *.kt *.kts *.scala *.groovy *.gradle", IsSource: true, Reference: `System.getenv("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.cs", IsSource: true, Reference: `Environment.GetEnvironmentVariable("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.rs", IsSource: true, Reference: `std::env::var("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.ex *.exs", IsSource: true, Reference: `System.fetch_env!("NAME")`, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.swift *.dart *.lua *.pl *.r *.sql", IsSource: true, Assignment: spacedAssignment, Value: quotedValue},
	{Files: "*.sh *.bash *.zsh", IsSource: true, Reference: `"$NAME"`},
	{Files: "makefile *.mk", IsSource: true, Reference: "$(NAME)", Assignment: spacedAssignment, Value: "new-value"},
	{Files: "*.ps1", IsSource: true, Reference: "$env:NAME", Assignment: spacedAssignment, Value: quotedValue},
}

// LookupFileSyntax returns the syntax of the file with the lower-case base name name, or the zero value.
func LookupFileSyntax(name string) FileSyntax {
	for _, syntax := range &fileSyntaxes {
		if syntax.Files.Match(name) {
			return syntax
		}
	}
	return FileSyntax{}
}

// ProseArguments are the arguments of a tool, in lower case and without separators, whose text is for a reader.
const ProseArguments wordset.Set = `
	prompt message description title subject summary comment note notes content activeform question
	label reason explanation plan step thought pattern regex search fact justification`

// RequestArguments are the arguments of a tool, in the same form, that a service or a program interprets.
const RequestArguments wordset.Set = "url urls uri endpoint header headers authorization cookie sql statement code script expression env"
