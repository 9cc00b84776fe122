package guard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/filterexpr"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/rules"
)

// jqArguments is the variable that contains all the others.
const jqArguments = "ARGS"

func (sh *shell) runJq(args []string) {
	args, variables := sh.extractJqVariables(args)
	o := parseOptions(args, "-f -o -p -I -L --from-file --indent --output-format --input-format")
	if len(o.operands) > 1 && wordset.Set("e eval ea eval-all").Contains(o.operands[0]) {
		o.operands = o.operands[1:]
	}
	filters, files := o.splitScript("", "-f --from-file")
	filter := strings.Join(filters, "")
	if len(files) == 0 && sh.peekStdin() == "" && sh.paths.ClassifyName(sh.resolvePath(filter)) != nil {
		filter, files = ".", filters // yq FILE
	}
	if o.has("-i --inplace --in-place") {
		sh.editInPlace(files, variables[jqArguments]+filter)
		return
	}

	slurps := o.has("-s --slurp")
	isRaw := o.has("-R --raw-input")
	readsRawLines := isRaw && !slurps
	result := filterexpr.AnalyzeJq(filter, o.has("-n --null-input"), slurps && !isRaw)
	if o.has("-f --from-file") {
		result.Outputs = []filterexpr.Output{{}, {Source: jqArguments}}
	} else if o.has("--stream --stream-errors") { // keys and values arrive as array elements
		result.Outputs = append(result.Outputs, filterexpr.Output{})
	}
	var input string
	if !o.has("-n --null-input") || strings.Contains(filter, "input") || o.has("-f --from-file") {
		input = taint.Extract(sh.readFiles(files))
	}

	printed := sh.findIncidentalOutput(input, result)
	for _, container := range result.Containers { // a variable of the environment and a raw line are always strings
		isVariable := container.Source == filterexpr.EnvironmentSource && len(container.Path) > 0
		if isVariable || isRaw && container.IsWholeDocument() {
			result.Outputs = append(result.Outputs, container)
		}
	}
	for _, output := range result.Outputs {
		switch {
		case output.Source == filterexpr.EnvironmentSource:
			printed += sh.selectEnvironment(output)
		case output.Source != filterexpr.InputSource:
			printed += sh.selectOutput(variables[output.Source], output)
		case input == "" && !output.HasLabel():
			printed += sh.taintSecretField("." + output.Path.LastField())
		case readsRawLines && output.Form == filterexpr.NamePrefix && len(output.Path) == 0:
			printed += sh.dropValues(input)
		default:
			printed += sh.selectOutput(input, output)
		}
	}
	if input != "" && !taint.IsTainted(printed) {
		printed += taint.AnyName
	}
	sh.print(taint.Unknown + printed + extractLiterals(filter))
}

// extractJqVariables removes the flags with two values, such as --arg NAME VALUE, and returns the secrets of each variable.
func (sh *shell) extractJqVariables(args []string) (rest []string, variables map[string]string) {
	variables = map[string]string{}
	for i := 0; i < len(args); i++ {
		if i+2 >= len(args) || !wordset.Set("--arg --argjson --rawfile --slurpfile --argfile").Contains(args[i]) {
			rest = append(rest, args[i])
			continue
		}
		name, value := args[i+1], args[i+2]
		if strings.HasSuffix(args[i], "file") {
			value = sh.readFile(value)
		}
		variables[name], variables[jqArguments] = taint.Extract(variables[name], value), taint.Extract(variables[jqArguments], value)
		i += 2
	}
	return rest, variables
}

// selectEnvironment returns the part of the environment that output selects.
func (sh *shell) selectEnvironment(output filterexpr.Output) string {
	switch {
	case output.IsWholeDocument():
		return sh.taints.Reencode(sh.dumpEnvironment(), rules.Document)
	case len(output.Path) > 0 && filterexpr.IsFieldName(output.Path[0]):
		return taint.Extract(sh.getIndirectVariable(output.Path[0]))
	}
	return sh.taints.Transform(sh.dumpEnvironment())
}

// selectOutput returns the secrets of a document that output contains.
func (sh *shell) selectOutput(document string, output filterexpr.Output) string {
	return sh.taints.MapSources(taint.Extract(document), func(source taint.Source) string {
		switch {
		case !output.ContainsSecret(source.SecretFields):
			return taint.AnyName
		case output.IsWholeDocument():
			return sh.taints.Intern(source)
		case output.Path.IsEnvironmentList() && output.Form == filterexpr.Intact:
			return sh.taints.Intern(source.WithEncoding(rules.Pairs))
		default:
			return sh.taints.Intern(source.WithEncoding(rules.Unlabeled))
		}
	})
}

// findIncidentalOutput returns the secrets that a filter prints because of their JSON type. It reads the local files of document.
func (sh *shell) findIncidentalOutput(document string, result filterexpr.JqResult) string {
	if len(result.Containers)+len(result.Numbers) == 0 {
		return ""
	}
	return sh.taints.MapSources(document, func(source taint.Source) string {
		content, err := filesystem.ReadLimited(source.File, maxReadBytes)
		if err != nil || !gjson.ValidBytes(content) {
			return ""
		}
		selectsSecret := func(outputs []filterexpr.Output, valueType gjson.Type) bool {
			return slices.ContainsFunc(outputs, func(output filterexpr.Output) bool {
				return output.Source == filterexpr.InputSource && sh.hasSecretAt(gjson.ParseBytes(content), "", output.Path, valueType)
			})
		}
		switch {
		case selectsSecret(result.Containers, gjson.String):
			source.Description += ": the filter can fail on a secret string, which jq quotes in its error message"
		case selectsSecret(result.Numbers, gjson.Number):
			source.Description += ": a secret in it is a number, which the filter does not hide"
		default:
			return ""
		}
		return sh.taints.Intern(source.WithEncoding(rules.Unlabeled))
	})
}

// hasSecretAt reports whether path leads from value, the field called name, to a secret of valueType.
func (sh *shell) hasSecretAt(value gjson.Result, name string, path filterexpr.Path, valueType gjson.Type) (found bool) {
	if len(path) == 0 {
		return value.Type == valueType && redact.IsSecretVariable(name, value.String())
	}
	rest := path[1:]
	if path[0] == filterexpr.AnyDescendant {
		found, rest = sh.hasSecretAt(value, name, rest, valueType), path
	}
	if value.Type != gjson.JSON {
		return found
	}
	for key, child := range value.ForEach {
		if found || !sh.consumeStep() {
			break
		}
		if !filterexpr.IsFieldName(path[0]) || key.Str == path[0] {
			found = sh.hasSecretAt(child, cmp.Or(key.Str, name), rest, valueType)
		}
	}
	return found
}

// taintSecretField returns a taint marker if the last field of the dotted path has a secret name. Selecting such a field,
// as `jq -r .access_token` does, separates the value from its label in any document.
func (sh *shell) taintSecretField(path string) string {
	field := strings.TrimSpace(path[strings.LastIndexByte(path, '.')+1:])
	isSetting := field == "secret" && strings.IndexByte(path, '.') > 0 && charset.Dotted.ContainsAll(path) // services.stripe.secret
	if !isIdentifier(field) || !rules.IsSecretField(field) && !isSetting {
		return ""
	}
	return sh.taints.Intern(taint.Source{RuleID: "secret-field", Description: "the field " + field + ", a secret", Hint: usageHint, SafeAlternative: `jq 'has("` + field + `")'`})
}

// applySelector returns what expression (a template, JSONPath, JMESPath or a list of fields) selects from text.
func (sh *shell) applySelector(text, expression string) string {
	if !taint.IsTainted(text) {
		return text
	}
	var selected string
	for _, output := range filterexpr.AnalyzeSelector(expression) {
		selected = taint.Extract(selected, sh.selectOutput(text, output))
	}
	return cmp.Or(selected, taint.AnyName)
}
