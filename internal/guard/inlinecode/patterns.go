package inlinecode

import (
	"strings"

	"secrets-guard/rules"
)

func isURLComponent(name string) bool {
	return rules.URLPublicMembers.Contains(name) || rules.URLParts.Contains(name)
}

// evaluateSearch returns the result of a search for pattern in the tainted text.
func (ip *interpreter) evaluateSearch(text, pattern, lowerName string) value {
	name, rest, assigns := strings.Cut(strings.Replace(pattern, "(?==)", "=", 1), "=")
	hasWildcard := strings.Contains(name, ".") || strings.Contains(name, `\S`)
	findsName := (assigns || strings.HasPrefix(pattern, "^")) && !hasWildcard
	capturesName := findsName && strings.HasSuffix(strings.TrimSuffix(name, `\s*`), ")")
	switch {
	case !strings.ContainsAny(pattern, "*+{"):
		return ip.newUnknown()
	case strings.HasPrefix(pattern, "@"):
		return value{text: ip.RemovePasswords(text)}
	case findsName && rest == "":
		return value{text: ip.DropValues(text)}
	case capturesName && (lowerName == "findall" || lowerName == "scan"):
		return value{text: text, kind: splitAssignment}
	case capturesName:
		return value{text: text, kind: nameMatch}
	}
	return value{text: ip.MarkTransformed(text)}
}

// evaluateRegexpCall evaluates c if it takes a pattern and then a tainted text, as re.sub does.
func (ip *interpreter) evaluateRegexpCall(c call, lowerName string) (v value, ok bool) {
	switch {
	case rules.Replacers.Contains(lowerName) && ip.ExtractMarkers(c.arg(2)) != "":
		return value{text: ip.Replace(c.arg(2), trimPatternDelimiters(c.arg(0), lowerName), c.arg(1))}, true
	case lowerName == "preg_match" && ip.ExtractMarkers(c.arg(1)) != "" && len(c.args) > 2:
		ip.bindPattern(splitTokens(c.tokens, ",")[2], ip.evaluateSearch(c.arg(1), trimPatternDelimiters(c.arg(0), lowerName), lowerName))
		return ip.newUnknown(), true
	case rules.Searchers.Contains(lowerName) && strings.HasPrefix(c.path, "re.") && ip.ExtractMarkers(c.arg(1)) != "":
		return ip.evaluateSearch(c.arg(1), c.arg(0), lowerName), true
	}
	return value{}, false
}

// trimPatternDelimiters removes the delimiters from the pattern of a PHP preg_ function.
func trimPatternDelimiters(pattern, lowerName string) string {
	if !strings.HasPrefix(lowerName, "preg_") || len(pattern) < 2 {
		return pattern
	}
	return pattern[1:max(1, strings.LastIndexByte(pattern, pattern[0]))]
}
