package guard

import (
	"slices"
	"strconv"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/rules"
	"secrets-guard/shellparse"
)

// fieldSeparator delimits the fields of an array or of an unquoted expansion.
const fieldSeparator = "\x1f"

// sanitizeInput replaces the characters of external text that would be read as a taint marker or fieldSeparator.
func sanitizeInput(text string) string {
	return strings.ReplaceAll(taint.ReplaceMarkers(text, '_'), fieldSeparator, "_")
}

// expandFields expands words into arguments. Globs stay unexpanded until a command reads them.
func (sh *shell) expandFields(words []shellparse.Word) []string {
	fields := make([]string, 0, len(words))
	for _, word := range words {
		if word.SourceText != "" && sh.paths.ClassifyName(word.SourceText) != nil {
			fields = append(fields, word.SourceText)
			continue
		}
		for _, text := range sh.expandWord(word) {
			if !strings.Contains(text, fieldSeparator) {
				fields = append(fields, text)
				continue
			}
			fields = slices.AppendSeq(fields, strings.FieldsFuncSeq(text, func(char rune) bool { return string(char) == fieldSeparator }))
		}
	}
	return fields
}

// expandText expands word without field splitting.
func (sh *shell) expandText(word shellparse.Word) string {
	return strings.ReplaceAll(strings.Join(sh.expandWord(word), " "), fieldSeparator, " ")
}

// expandWord returns one text for each brace alternative of word.
func (sh *shell) expandWord(word shellparse.Word) []string {
	texts := []string{""}
	var tail strings.Builder // what follows the last braces
	for _, part := range word.Parts {
		switch part := part.(type) {
		case shellparse.Text:
			tail.WriteString(sh.consumeByteBudget(string(part)))
		case shellparse.Variable:
			tail.WriteString(sh.consumeByteBudget(splitUnquoted(part.Quoted, sh.expandVariable(part))))
		case shellparse.Substitution:
			tail.WriteString(sh.consumeByteBudget(splitUnquoted(part.Quoted, sh.expandSubstitution(part))))
		case shellparse.BraceExpansion:
			var choices []string
			for _, choice := range part {
				choices = append(choices, sh.expandWord(choice)...)
			}
			texts = sh.combineAlternatives(texts, tail.String(), choices)
			tail.Reset()
		}
	}
	if len(texts) == 1 {
		texts[0] += tail.String()
		return texts
	}
	return sh.combineAlternatives(texts, tail.String(), []string{""})
}

func (sh *shell) combineAlternatives(heads []string, middle string, tails []string) (texts []string) {
	if len(heads)*len(tails) > maxBraceWords {
		sh.denyOverLimit(maxBraceWords, "words from one brace expansion")
		return []string{""}
	}
	for _, head := range heads {
		for _, tail := range tails {
			sh.stepCount++
			texts = append(texts, sh.consumeByteBudget(head+middle+tail))
		}
	}
	return texts
}

// splitUnquoted applies field splitting to text unless isQuoted. An empty unquoted expansion produces no field.
func splitUnquoted(isQuoted bool, text string) string {
	switch {
	case isQuoted:
		return text
	case text == "":
		return fieldSeparator
	}
	return strings.Join(strings.Fields(text), fieldSeparator)
}

func (sh *shell) expandSubstitution(s shellparse.Substitution) string {
	output := func() string { return sh.captureOutput(func(child *shell) { child.run(s.Body) }) }
	if s.Kind == shellparse.Output {
		return strings.TrimRight(output(), "\n")
	}
	name := "/pipe/" + strconv.Itoa(len(sh.files))
	pipe := sh.getFileState(name)
	if s.Kind == shellparse.ReadsFrom {
		pipe.written.WriteString(output())
		return name
	}
	reader := sh.fork()
	pipe.pipe = func(text string) {
		reader.streams[shellparse.Stdin] = newInputStream(text)
		reader.run(s.Body)
	}
	return name
}

func (sh *shell) expandVariable(v shellparse.Variable) string {
	value := sh.getVariable(v.Name)
	if taint.IsTainted(value) {
		sh.taintedVariables[v.Name] = value
	}
	if v.Indirect {
		value = sh.getIndirectVariable(value)
	}
	operand := strings.Join(sh.expandWord(v.Operand), fieldSeparator)
	switch v.Op {
	case shellparse.Length:
		return "0"
	case shellparse.Names:
		return taint.AnyName
	case shellparse.Alternative:
		return operand
	case shellparse.Default, shellparse.SetDefault:
		value = applyDefault(value, operand)
		if v.Op == shellparse.SetDefault {
			sh.setVariable(v.Name, value)
		}
		return value
	case shellparse.TrimPrefix:
		if operand == "*@" {
			value = sh.taints.RemovePasswords(value)
		}
		return sh.taints.Transform(strings.TrimPrefix(value, operand))
	case shellparse.TrimSuffix, shellparse.TrimLongest:
		if v.Op == shellparse.TrimLongest && operand == "=*" {
			return sh.dropValues(value)
		}
		if v.Op == shellparse.TrimLongest && (operand == ":*" || operand == "://*") {
			value = sh.taints.RemovePasswords(value)
		}
		return sh.taints.Transform(strings.TrimSuffix(value, operand))
	case shellparse.Transform:
		return sh.taints.Transform(value + taint.Extract(operand))
	default:
		return value
	}
}

// applyDefault evaluates ${value:-fallback}. An unknown value is treated as unset.
func applyDefault(value, fallback string) string {
	isUnset := value == "" || value == taint.Unknown && fallback != ""
	if isUnset || value == taint.SecretPath && rules.MatchPath(strings.ToLower(fallback)) != nil {
		return fallback
	}
	return value + taint.Extract(fallback)
}
