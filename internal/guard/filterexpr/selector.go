package filterexpr

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"secrets-guard/rules"
)

type selectorPatterns struct{ conditions, reductions, namesOnly, chain, field *regexp.Regexp }

var compileSelectorPatterns = sync.OnceValue(func() selectorPatterns {
	const (
		reducer       = `(?:keys|length|len|type|starts_with|ends_with|contains)\b`
		chain         = `(?:[\w$@*-]|\\?\.|\[(?:\d*|\*|"[^"]*"|'[^']*')\]\??)+`
		parenthesized = `\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`
	)
	return selectorPatterns{
		conditions: regexp.MustCompile(`\[\?[^\]]*\]|\{"[^"]*"\}`),
		reductions: regexp.MustCompile(chain + `\s*\|\s*` + reducer + `(?:` + parenthesized + `)?|\b` + reducer + `(?:` + parenthesized + `|\s+\.` + chain + `)|` +
			chain + `\s*[!=]=\s*(?:"[^"]*"|\w+)`),
		namesOnly: regexp.MustCompile(`^\{\{range [\w.]+\}\}(?:[^{}]|\{\{[\w ]*\(?index \(split \. "="\) 0\)?[\w |]*\}\}|\{\{(?:println|"[^"]*")\}\})*\{\{end\}\}$`),
		chain:     regexp.MustCompile(`(range\s+|if\s+)?(` + chain + `)(\s*:(?:[^=]|$)|\()?`),
		field:     regexp.MustCompile(`\$?[A-Za-z_][\w-]*`),
	}
})

// AnalyzeSelector returns what the output option of a program selects from a document. It reads Go templates,
// JSONPath, JMESPath and lists of fields alike, by their dotted paths. An expression without one selects the whole document.
func AnalyzeSelector(expression string) (outputs []Output) {
	patterns := compileSelectorPatterns()
	if patterns.namesOnly.MatchString(strings.NewReplacer("{{ ", "{{", " }}", "}}").Replace(expression)) || rangesOverKeys(expression) {
		return nil
	}
	var ancestors, results []Path
	expression = patterns.reductions.ReplaceAllString(patterns.conditions.ReplaceAllString(expression, " "), ".count")
	for _, stage := range splitPipeline(expression) {
		stageAncestors, stageResults := findPaths(stage)
		if ancestors = append(ancestors, stageAncestors...); len(stageResults) > 0 {
			ancestors, results = append(ancestors, results...), stageResults
		}
	}
	if len(results) == 0 {
		ancestors, results = nil, ancestors
	}
	if len(results) == 0 {
		return []Output{{Form: Intact}}
	}
	prefix := slices.Concat(ancestors...)
	if len(prefix)*len(results) > maxSteps {
		return []Output{{}}
	}
	for _, path := range results {
		outputs = append(outputs, Output{Path: prefix.extend(path...), Form: Intact})
	}
	return outputs
}

// splitPipeline splits expression at the pipes that are outside brackets and quotes.
func splitPipeline(expression string) (stages []string) {
	depth, quoted, start := 0, false, 0
	for i, char := range expression {
		switch {
		case char == '"':
			quoted = !quoted
		case quoted:
		case strings.ContainsRune("([{", char):
			depth++
		case strings.ContainsRune(")]}", char):
			depth--
		case char == '|' && depth == 0:
			stages, start = append(stages, expression[start:i]), i+1
		}
	}
	return append(stages, expression[start:])
}

// rangesOverKeys recognizes {{range $k, $v := .data}} with a body that uses neither $v nor a path.
func rangesOverKeys(template string) bool {
	header, rest, isRange := strings.Cut(template, ":=")
	_, valueVariable, hasTwoVariables := strings.Cut(header, ",")
	_, body, _ := strings.Cut(rest, "}}")
	return isRange && hasTwoVariables && !strings.Contains(body, strings.TrimSpace(valueVariable)) && !strings.Contains(body, ".")
}

// findPaths returns the paths that stage descends into, and those that it prints.
func findPaths(stage string) (ancestors, results []Path) {
	patterns := compileSelectorPatterns()
	matches := patterns.chain.FindAllStringSubmatch(stage, -1)
	// Where paths start with a dot, a word without one is text or a function.
	dotted := slices.ContainsFunc(matches, func(match []string) bool { return match[2][0] == '.' && patterns.field.MatchString(match[2]) })
	for _, match := range matches {
		chain, hasKeyword, isLabel := match[2], match[1] != "", match[3] != ""
		if !strings.Contains(chain, ".") && (dotted || isLabel || chain[0] == '@' || rules.QueryWords.Contains(chain)) {
			continue
		}
		path := Path(slices.DeleteFunc(patterns.field.FindAllString(chain, -1), func(field string) bool { return field[0] == '$' }))
		switch {
		case len(path) == 0:
		case hasKeyword || strings.HasSuffix(chain, "."):
			ancestors = append(ancestors, path)
		default:
			results = append(results, path)
		}
	}
	return ancestors, results
}
