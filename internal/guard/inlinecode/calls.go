package inlinecode

import (
	"cmp"
	"strings"

	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// A call is a function call, a method call or a property access.
type call struct {
	receiver value
	variable string  // the name that the chain starts with
	path     string  // the dotted name so far, such as sys.stdout.write
	name     string  // the last component of path
	tokens   []token // the arguments and a trailing comma; nil for a property

	args           []value
	keywords       map[string][]token
	callbackResult *value // nil if no argument is a function
	hasYielded     bool   // the call was evaluated, and its result was passed to the callback
}

func (c call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i].text
	}
	return ""
}

func (c call) isQualified() bool { return c.path != c.name }

// fieldName returns the field that c reads: .password, .get("password") or .get_password(). Since .token
// is also a lexer term, it counts only if c.path contains "cred".
func (c call) fieldName() string {
	switch {
	case c.name == "get", c.name == "config", c.name == "fetch" && c.isQualified():
		return c.arg(0)
	case c.name == "dig" && len(c.args) > 0:
		return c.arg(len(c.args) - 1)
	case c.tokens != nil && !strings.HasPrefix(c.name, "get"), c.name == "token" && !strings.Contains(strings.ToLower(c.path), "cred"):
		return ""
	}
	return strings.TrimLeft(strings.TrimPrefix(c.name, "get"), "_")
}

// evaluateArguments fills in c.args and c.keywords, and runs any callback.
func (ip *interpreter) evaluateArguments(c *call) {
	parts := splitTokens(c.tokens, ",")
	if len(c.tokens) > 0 && indexToken(c.tokens, "for") >= 0 && ip.language.IsIndented { // a generator
		parts = [][]token{c.tokens[:len(c.tokens)-1]}
	}
	for _, part := range parts {
		if parameters, body, ok := ip.parseCallback(part); ok {
			defer ip.runCallback(c, parameters, body) // it may precede the arguments that it receives
		} else if len(part) > 2 && part[0].kind == nameToken && part[1].isAnyOf("=") {
			if c.keywords == nil {
				c.keywords = map[string][]token{}
			}
			c.keywords[part[0].text] = part[2:]
		} else {
			c.args = append(c.args, ip.evaluateExpression(part))
		}
	}
}

func (ip *interpreter) evaluateCall(c call) value {
	ip.evaluateArguments(&c)
	lowerName := strings.ToLower(c.name)
	owner := strings.TrimSuffix(c.path, "."+c.name)
	ip.reportFileChange(c, lowerName)
	isOutputMethod := rules.OutputObjects.Contains(owner)
	isUserMethod := c.isQualified() && ip.functions[methodPrefix+c.name] != nil
	switch {
	case ip.functions[c.path] != nil:
		return ip.invokeFunction(ip.functions[c.path], c.args)
	case isUserMethod && !isOutputMethod && !ip.isTainted(c.receiver):
		return ip.invokeFunction(ip.functions[methodPrefix+c.name], c.args)
	case isOutputMethod, !c.isQualified() && rules.Printers.Contains(lowerName), rules.PrintingCalls.Match(c.path) && lowerName != "pformat":
		if file, isRedirected := c.keywords["file"]; !isRedirected || indexToken(file, "stdout stderr") >= 0 {
			ip.Print(ip.joinValues(c.args, " ").text + "\n")
		}
		return ip.newUnknown()
	case wordset.Set("dump pipe copyfileobj fwrite fprintf").Contains(lowerName) && indexToken(c.tokens, "stdout stderr STDOUT STDERR") >= 0,
		(c.path == "os.write" || lowerName == "writesync") && tokenAt(c.tokens, 0).isAnyOf("1 2"):
		ip.Print(c.receiver.text + ip.joinValues(c.args, " ").text)
		return ip.newUnknown()
	case c.receiver.kind == writableFile || lowerName == "write_text":
		ip.WriteFile(c.receiver.text, c.arg(0))
		return ip.newUnknown()
	case wordset.Set("append push add extend update set setdefault insert").Contains(lowerName) && c.isQualified():
		ip.addTaint(c.variable, ip.joinValues(c.args, "\n"))
		return ip.newUnknown()
	case ip.isTainted(c.receiver):
		return ip.evaluateTaintedMethod(c, lowerName)
	case c.callbackResult != nil && (c.hasYielded || rules.Mappers.Contains(lowerName)):
		return *c.callbackResult
	case c.callbackResult != nil:
		return c.receiver
	}
	if c.path == "Promise.all" {
		return ip.joinValues(c.args, "\n")
	}
	if v, ok := ip.evaluatePathCall(c, lowerName); ok {
		return v
	}
	if v, ok := ip.evaluateIOCall(c, lowerName); ok {
		return v
	}
	if v, ok := ip.evaluateRegexpCall(c, lowerName); ok {
		return v
	}
	isLiteralURL := strings.Contains(c.receiver.text, "://") && !strings.Contains(c.receiver.text, ip.Unknown()) // its password is in the program
	if secret := ip.ExtractMarkers(ip.SelectField(c.receiver.text, c.fieldName())); secret != "" && !isLiteralURL {
		return value{text: secret}
	}
	if lowerName == "dict" || lowerName == "format" {
		for _, keyword := range c.keywords {
			c.args = append(c.args, ip.evaluateExpression(keyword))
		}
	}
	result := ip.evaluatePureFunction(lowerName, c.args)
	if wordset.Set("format join expanduser resolve replace strip split").Contains(lowerName) && c.receiver.text != ip.Unknown() {
		if lowerName == "replace" || lowerName == "join" {
			result = ip.iterateValue(ip.joinValues(c.args, "\n"))
		}
		return ip.joinValues([]value{c.receiver, {text: strings.TrimSuffix(result.text, ip.Unknown())}}, "")
	}
	return result
}

// evaluateTaintedMethod evaluates c on a tainted receiver. The result is tainted unless it is only a
// size or names.
func (ip *interpreter) evaluateTaintedMethod(c call, lowerName string) value {
	v := c.receiver
	switch {
	case rules.Reducers.Contains(lowerName):
		return ip.newUnknown()
	case rules.KeyListers.Contains(lowerName):
		return value{text: ip.Keys()}
	case c.callbackResult != nil && rules.Mappers.Contains(lowerName):
		return *c.callbackResult
	case rules.EntryListers.Contains(lowerName):
		return value{text: v.text, kind: entryList}
	case rules.FieldGetters.Contains(lowerName) && len(c.args) > 0:
		field := ip.selectField(v, c.arg(0))
		field.text += ip.ExtractMarkers(c.arg(1))
		return field
	case (lowerName == "split" || lowerName == "partition") && c.arg(0) == "=":
		return value{text: v.text, kind: splitAssignment}
	case wordset.Set("split rsplit partition rpartition").Contains(lowerName) && c.arg(0) == "@":
		return value{text: v.text, kind: splitURL}
	case v.kind == splitURL && (lowerName == "last" || lowerName == "pop"):
		return value{text: ip.RemovePasswords(v.text)}
	case lowerName == "first":
		return ip.getFirstElement(v)
	case wordset.Set("match matchall scan").Contains(lowerName) && len(c.args) == 1:
		return ip.evaluateSearch(v.text, c.arg(0), lowerName)
	case v.kind == nameMatch && lowerName == "group" && getFirstText(c.tokens) == "1" && len(c.args) == 1:
		return value{text: ip.DropValues(v.text)}
	case v.kind == nameMatch && (lowerName == "groups" || lowerName == "captures"):
		return value{text: v.text, kind: splitAssignment}
	case strings.HasPrefix(c.arg(0), "=.") && wordset.Set("replace replaceall sub gsub").Contains(lowerName):
		return value{text: ip.DropValues(v.text)}
	case len(c.args) == 2 && strings.Contains(c.arg(0), "@") && wordset.Set("replace replaceall sub gsub").Contains(lowerName):
		return value{text: ip.Replace(v.text, c.arg(0), c.arg(1))}
	case v.kind == mappingValue && c.tokens == nil && ip.language.HasArrowFunctions && c.name != "parsed":
		return ip.selectField(v, c.name)
	case lowerName == "values":
		return value{text: ip.MarkTransformed(v.text)}
	case c.tokens == nil && isURLComponent(c.name):
		return value{text: ip.SelectField(v.text, c.name)}
	default:
		return v
	}
}

// evaluateIOCall evaluates c if it accesses the environment, a file or a shell.
func (ip *interpreter) evaluateIOCall(c call, lowerName string) (v value, ok bool) {
	switch {
	case ip.language.EnvGetters.Contains(lowerName) && len(c.args) == 0:
		return value{text: ip.Environment(), kind: mappingValue}, true
	case ip.language.EnvGetters.Contains(lowerName):
		return value{text: ip.SelectField(ip.Environment(), c.arg(0))}, true
	case rules.DotenvLoaders.Contains(lowerName) || c.path == "dotenv.config" || c.path == "Dotenv.parse":
		return value{text: ip.ReadFile(cmp.Or(c.arg(0), ".env")), kind: mappingValue}, true
	case c.path == "phpinfo":
		ip.Print(ip.Environment())
		return ip.newUnknown(), true
	case lowerName == "get_key" && len(c.args) == 2:
		return value{text: ip.SelectField(ip.ReadFile(c.arg(0)), c.arg(1))}, true
	case rules.EnvironmentLoaders.Contains(lowerName):
		return value{text: ip.ReadFile(".env"), kind: mappingValue}, true
	case lowerName == "require" && strings.HasSuffix(c.arg(0), ".json"):
		return value{text: ip.ReadFile(c.arg(0)), kind: mappingValue}, true
	case rules.FileWriters.Contains(lowerName) || c.path == "File.write":
		ip.WriteFile(c.arg(0), c.arg(1))
		return ip.newUnknown(), true
	case lowerName == "open" && ip.language.HasSigils && len(c.args) > 0: // open(my $file, '<', path)
		handle, _, _ := cutTokens(c.tokens, ",")
		ip.bindPattern(handle, value{text: ip.ReadFile(strings.TrimPrefix(c.arg(len(c.args)-1), "<"))})
		return ip.newUnknown(), true
	case rules.FileOpeners.Contains(lowerName) && isWriteMode(c.arg(1)):
		return value{text: c.arg(0), kind: writableFile}, true
	case rules.FileOpeners.Contains(lowerName) && len(c.args) > 0:
		return ip.evaluateOpen(c, lowerName), true
	case rules.FileReaders.Contains(lowerName) && c.receiver.text != ip.Unknown():
		return value{text: ip.ReadFile(c.receiver.text)}, true
	case c.path == "netrc.netrc":
		return value{text: ip.ReadFile(cmp.Or(c.arg(0), "~/.netrc"))}, true
	case rules.PassthroughRunners.Contains(lowerName) || rules.PassthroughRunners.Contains(c.path) || rules.CapturingRunners.Contains(lowerName),
		ip.importsSubprocess && rules.PassthroughRunners.Contains("subprocess."+c.name):
		printed := ip.RunCommand(formatCommandLine(c.arg(0)))
		isCaptured := c.keywords["capture_output"] != nil || c.keywords["stdout"] != nil || rules.CapturingRunners.Contains(lowerName)
		if !isCaptured || strings.Contains(c.arg(1)+c.arg(2), "inherit") {
			ip.Print(printed)
			return ip.newUnknown(), true
		}
		return value{text: ip.Unknown() + ip.ExtractMarkers(printed)}, true
	default:
		return value{}, false
	}
}

func isWriteMode(mode string) bool { return len(mode) <= 2 && strings.ContainsAny(mode, "wax") }

func (ip *interpreter) evaluateOpen(c call, lowerName string) value {
	text := ip.Unknown() + ip.ExtractMarkers(ip.ReadFile(c.arg(0)))
	if getFirstText(c.tokens) == "0" {
		text = ip.Stdin()
	}
	switch {
	case lowerName == "read" && c.variable != "" && ip.getVariable(c.variable).text != "": // config.read(path)
		ip.setVariable(c.variable, value{text: text, kind: mappingValue})
	case lowerName == "readfile" && ip.language.HasSigils:
		ip.Print(text)
	}
	return value{text: text}
}

// formatCommandLine quotes text as a command line if it is a list of arguments.
func formatCommandLine(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	return "'" + strings.NewReplacer("'", `'\''`, "\n", "' '").Replace(text) + "'"
}

func (ip *interpreter) evaluatePureFunction(name string, args []value) value {
	v := ip.joinValues(args, "/") // as in os.path.join
	if len(args) > 0 && ip.isTainted(args[0]) {
		v.kind = args[0].kind
	}
	switch lowerName := strings.ToLower(name); {
	case rules.KeyListers.Contains(lowerName) && ip.isTainted(v):
		return value{text: ip.Keys()}
	case rules.KeyIterators.Contains(lowerName):
		return ip.iterateValue(v)
	case lowerName == "enumerate":
		return value{text: ip.iterateValue(v).text, kind: entryList}
	case rules.EntryListers.Contains(lowerName):
		return value{text: v.text, kind: entryList}
	case rules.MappingConstructors.Contains(lowerName) && ip.isTainted(v):
		return value{text: v.text, kind: mappingValue}
	case lowerName == "parse_url" && len(args) == 1:
		return v
	case lowerName == "explode" && len(args) > 1 && args[0].text == "=":
		return value{text: v.text, kind: splitAssignment}
	case rules.Converters.Match(lowerName):
		return value{text: v.text}
	default:
		return ip.newUnknown()
	}
}
