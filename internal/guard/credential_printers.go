package guard

import (
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

const (
	credentialRule = "credential-command"
	usageHint      = " To use a secret, pipe it to a program or assign it: NAME=$(COMMAND)."
)

// printCredentials prints the output of the first printer in tools that matches args, and reports whether one did.
func (sh *shell) printCredentials(tools []rules.Tool, args []string) bool {
	if len(tools) == 0 || isHelpRequest(args) {
		return false
	}
	for _, tool := range tools {
		o := parseOptions(args, tool.Select+" "+tool.Output)
		for _, printer := range tool.Prints {
			_, matches := tool.GetPattern(printer).Match(args)
			matches = matches && (printer.With == "" || o.matchesAny(printer.With))
			if matches && !o.matchesAny(printer.Without+" "+tool.Quiet+" "+rules.NamesOnlyFlags) {
				output := taint.Unknown + sh.getPrinterOutput(tool, printer, args, o)
				if !taint.IsTainted(output) {
					output = printer.NamePrefix + output
				}
				if sh.lowerCertainty(filesUnknown); printer.PublicLines != "" && !o.has(tool.Output) {
					sh.printLines(output, newHeaderLines(printer.PublicLines))
				} else {
					sh.printTo(o.getValue(tool.Output), output)
				}
				return true
			}
		}
	}
	return false
}

func isHelpRequest(args []string) bool {
	return slices.Contains(args, "--help") || len(args) > 0 && wordset.Set("-h -help help").Contains(args[len(args)-1])
}

func (sh *shell) getPrinterOutput(tool rules.Tool, printer rules.Printer, args []string, o options) string {
	if printer.Echoes {
		return sh.taints.Reencode(sh.collectInputTaint(args), printer.Encoding)
	}
	if printer.IsKeyed && !namesSecretSetting(tool.GetPattern(printer), args) {
		return ""
	}
	source := taint.Source{
		RuleID: credentialRule, Description: "the credentials that this command shows",
		Hint:            usageHint,
		SafeAlternative: "COMMAND | " + string(rules.KeysOnlyView), View: tool.View, SafeFlag: tool.SafeFlag,
		IsCreated: slices.ContainsFunc(o.operands, rules.CreatingVerbs.Match),
		Encoding:  printer.Encoding, SecretFields: qualifySecretFields(printer, args),
	}
	if source.View == "" && printer.Encoding == rules.Pairs {
		source.View = rules.PairsView
	}
	if source.IsCreated {
		source.Hint = " They may be shown only once, so save them to a file."
	}
	text := sh.taints.Intern(source)
	if queries := o.getValues(tool.Select); len(queries) > 0 {
		return sh.applySelector(text, strings.Join(queries, ","))
	}
	return text
}

// qualifySecretFields returns the paths of the secrets in the output of printer, for `get KIND [NAME]` or `get KIND/NAME`.
func qualifySecretFields(printer rules.Printer, args []string) wordset.Set {
	if printer.ListField == "" {
		return printer.SecretFields
	}
	operands := parseOptions(args, rules.ScopeFlags+" -n --namespace -o --output -l --selector --template --field-selector --kubeconfig").operands
	if target := strings.Join(operands, "/"); strings.Count(target, "/") == 2 && !strings.Contains(target, ",") {
		return printer.SecretFields
	}
	prefix := " ." + printer.ListField + "."
	return wordset.Set(strings.ReplaceAll(" "+string(printer.SecretFields), " ", prefix))
}

// collectInputTaint returns the taint of stdin, of args and of the files that args name.
func (sh *shell) collectInputTaint(args []string) string {
	tainted := taint.Extract(sh.readStdin())
	for _, arg := range args {
		if tainted = taint.Extract(tainted, arg); !taint.IsTainted(arg) {
			tainted = taint.Extract(tainted, sh.readFile(extractPath(arg)))
		}
	}
	return tainted
}

// namesSecretSetting reports whether NAME in `tool get NAME` is secret. With no name, the tool prints every setting.
func namesSecretSetting(pattern rules.Pattern, args []string) bool {
	rest, _ := rules.Pattern(strings.TrimSuffix(string(pattern), " *")).Match(args)
	names := parseOptions(rest, rules.ScopeFlags).operands
	if strings.HasSuffix(string(pattern), " *") { // it gets one setting, or with one more operand sets it
		names = names[max(0, len(names)-1):]
		if len(names) == 0 || strings.ContainsAny(names[0], " =") {
			return false
		}
	}
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool {
		return strings.Contains(name, taint.AnyName) || rules.IsSecretSetting(name)
	})
}

// runCurl models curl, which prints the secrets in its request only with -v or --trace.
func (sh *shell) runCurl(args []string) {
	const body wordset.Set = "-d -F -T --data --data-raw --data-binary --data-urlencode --json --form --upload-file"
	o := parseOptions(args, body+" -H -u -b -o -X -w -A -K -x --header --user --cookie --output --oauth2-bearer --config --proxy --trace --trace-ascii")
	sh.readStdin()
	sh.checkStrictMode(args)

	request := taint.Extract(o.operands...)
	for _, f := range o.flags {
		if !body.Contains(f.name) || o.has("--trace --trace-ascii") {
			request = taint.Extract(request, f.value)
		}
	}
	request = sh.taints.MapSources(request, func(source taint.Source) string {
		source.Description += ", because curl shows the request that it sends"
		source.SafeAlternative = "curl -sS -o /dev/null -w '%{http_code}\\n' URL"
		return sh.taints.Intern(source.WithEncoding(rules.Document))
	})
	if o.has("-v --verbose") {
		sh.printError(request)
	} else if o.has("--trace --trace-ascii") {
		sh.printTo(strings.Replace(o.getValue("--trace --trace-ascii"), "%", "/dev/stderr", 1), sh.taints.Transform(request))
	}

	response := []string{taint.Unknown}
	for _, url := range o.operands {
		if name, isFile := strings.CutPrefix(url, "file://"); isFile {
			response = append(response, sh.readFile(name))
		} else if rules.CredentialURLs.Match(url) {
			source := taint.Source{
				RuleID: credentialRule, Description: "this machine's cloud credentials",
				SafeAlternative: "safe-env --names", Encoding: rules.Document,
			}
			response = append(response, sh.taints.Intern(source))
		}
	}
	sh.printTo(o.getValue("-o --output"), strings.Join(response, ""))
}
