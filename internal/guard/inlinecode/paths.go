package inlinecode

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/rules"
)

// maxPathAlternatives bounds the paths that joining several lists of segments produces.
const maxPathAlternatives = 64

// evaluatePathCall evaluates a call that builds or transforms a path.
// It returns false for any other call, and if an argument is secret.
func (ip *interpreter) evaluatePathCall(c call, lowerName string) (v value, ok bool) {
	if slices.ContainsFunc(c.args, ip.isTainted) {
		return value{}, false
	}
	if indexToken(c.tokens, "* ...") >= 0 { // the items of an unpacked list are consecutive arguments
		c.args = []value{{text: joinItems(ip.joinValues(c.args, "\n").text)}}
	}
	hasReceiver := c.receiver.text != ip.Unknown() && c.receiver.text != ""
	switch {
	case rules.HomeGetters.Contains(lowerName):
		return value{text: "~", kind: pathObject}, true
	case rules.WorkingDirectoryGetters.Match(c.path):
		return value{text: ".", kind: pathObject}, true
	case lowerName == "sep" || lowerName == "separator":
		return value{text: "/"}, true
	case lowerName == "concat" && hasReceiver && !strings.Contains(c.receiver.text, "\n") && strings.HasPrefix(c.arg(0), "/"):
		return ip.joinValues(slices.Concat([]value{c.receiver}, c.args), ""), true
	case c.receiver.kind == pathObject || lowerName == "joinpath" && c.isQualified():
		return ip.evaluatePathMethod(c, lowerName)
	case len(c.args) == 0:
		return value{}, false
	case lowerName == "join" && c.receiver.text == "/": // "/".join(segments)
		return value{text: joinItems(c.arg(0))}, true
	case lowerName == "join" && hasReceiver && c.arg(0) == "/": // segments.join("/")
		return value{text: joinItems(c.receiver.text)}, true
	case (c.path == "join" || c.path == "implode") && c.arg(0) == "/":
		return value{text: joinItems(ip.joinValues(c.args[1:], "\n").text)}, true
	case lowerName == "format" && isPathTemplate(c.receiver.text):
		return value{text: fillTemplate(c.receiver.text, c.args)}, true
	case (lowerName == "sprintf" || lowerName == "format") && isPathTemplate(c.arg(0)):
		return value{text: fillTemplate(c.arg(0), c.args[1:])}, true
	case hasReceiver || c.path == "Promise.resolve":
		return value{}, false
	case rules.PathExpanders.Contains(lowerName) || lowerName == "url" && len(c.args) == 2: // the base directory is the second argument
		slices.Reverse(c.args)
		return value{text: ip.joinPaths(c.args, true)}, true
	case rules.PathConstructors.Contains(lowerName) || c.path == "Pathname.new":
		return value{text: ip.joinPaths(c.args, true), kind: pathObject}, true
	case rules.PathJoiners.Contains(lowerName) && (c.path != "join" || !ip.language.HasSigils):
		return value{text: ip.joinPaths(c.args, lowerName == "resolve" || ip.language.IsIndented)}, true
	case lowerName == "dirname":
		return value{text: ip.getParent(c.arg(0))}, true
	case lowerName == "expandvars":
		return value{text: os.Expand(c.arg(0), func(variable string) string { return ip.SelectField(ip.Environment(), variable) })}, true
	default:
		return value{}, false
	}
}

// evaluatePathMethod evaluates a method of a path object, such as pathlib.Path or Ruby's Pathname.
func (ip *interpreter) evaluatePathMethod(c call, lowerName string) (v value, ok bool) {
	file := c.receiver.text
	switch {
	case rules.PathExtenders.Contains(lowerName):
		file = ip.joinPaths(slices.Concat([]value{c.receiver}, c.args), true)
	case lowerName == "iterdir" || lowerName == "children":
		file += "/*"
	case lowerName == "parent" || lowerName == "dirname":
		file = ip.getParent(file)
	case lowerName == "with_name" || lowerName == "sibling":
		file = ip.getParent(file) + "/" + c.arg(0)
	case lowerName == "with_suffix" || lowerName == "sub_ext":
		if extension := path.Ext(file); extension != path.Base(file) {
			file = strings.TrimSuffix(file, extension)
		}
		file += c.arg(0)
	case lowerName == "open" && isWriteMode(c.arg(0)):
		return value{text: file, kind: writableFile}, true
	case rules.FileReaders.Contains(lowerName):
		return value{text: ip.Unknown() + ip.ExtractMarkers(ip.ReadFile(file))}, true
	case !rules.PathNormalizers.Contains(lowerName):
		return value{}, false
	}
	return value{text: file, kind: pathObject}, true
}

// joinPaths joins segments with "/". Each line of a segment is an alternative, as in a loop
// over names. If absoluteRestarts is set, an absolute segment discards those before it.
func (ip *interpreter) joinPaths(segments []value, absoluteRestarts bool) string {
	paths := []string{""}
	for _, segment := range segments {
		if len(paths)*(strings.Count(segment.text, "\n")+1) > maxPathAlternatives || (len(paths[0])+len(segment.text))*maxPathAlternatives > maxValueBytes {
			return ip.joinValues(segments, "/").text
		}
		var joined []string
		for _, prefix := range paths {
			for name := range strings.SplitSeq(segment.text, "\n") {
				if isAbsolute := strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~"); prefix != "" && (!absoluteRestarts || !isAbsolute) {
					name = prefix + "/" + name
				}
				joined = append(joined, name)
			}
		}
		paths = joined
	}
	return strings.Join(paths, "\n")
}

func (ip *interpreter) getParent(file string) string {
	if strings.HasSuffix(file, ip.Unknown()) {
		return ip.Unknown()
	}
	return cmp.Or(file, ".") + "/.."
}

// joinItems joins the items of a list with "/".
func joinItems(list string) string { return strings.ReplaceAll(list, "\n", "/") }

// isPathTemplate reports whether text is a format string for a path.
func isPathTemplate(text string) bool {
	hasPlaceholder := strings.Contains(text, "%s") || strings.Contains(text, "{}") || strings.Contains(text, "{0}")
	return hasPlaceholder && strings.Contains(text, "/") && len(text) < maxValueBytes
}

// fillTemplate replaces the %s, {} and {N} placeholders in template with args.
func fillTemplate(template string, args []value) string {
	for i, arg := range args[:min(len(args), maxPathAlternatives)] {
		for _, placeholder := range [...]string{"{" + strconv.Itoa(i) + "}", "{}", "%s"} {
			if before, after, found := strings.Cut(template, placeholder); found && len(template) < maxValueBytes {
				template = before + arg.text + after
				break
			}
		}
	}
	return template
}

// applyPathOperator evaluates `left operator right` if it builds a path: a path
// object with / or Ruby's +, or a format string with %.
func (ip *interpreter) applyPathOperator(left value, operator token, right value) (v value, ok bool) {
	switch isRubyPathname := left.kind == pathObject && ip.language.HasBlockArguments; {
	case ip.isTainted(left) || ip.isTainted(right):
		return value{}, false
	case operator.isAnyOf("/"), operator.isAnyOf("+") && isRubyPathname && !strings.HasPrefix(right.text, "/"):
		return value{text: ip.joinPaths([]value{left, right}, true), kind: pathObject}, true
	case operator.isAnyOf("%") && isPathTemplate(left.text):
		var args []value
		for item := range strings.SplitSeq(right.text, "\n") {
			args = append(args, value{text: item})
		}
		return value{text: fillTemplate(left.text, args)}, true
	default:
		return value{}, false
	}
}
