package dotenv

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"secrets-guard/internal/text/charset"
)

// maxShellWordBytes bounds the parser's recursion.
const maxShellWordBytes = 64 << 10

// A shellReader reads assignments as bash does. It parses single words, because a dotenv file, or one
// line of a script, is often not a valid program.
type shellReader struct{ parser *syntax.Parser }

// readAssignments calls add for each NAME=word and ${NAME:=word} in source.
func (r *shellReader) readAssignments(source string, add func(name, value string)) {
	for offset := 0; ; {
		index := strings.IndexByte(source[offset:], '=')
		if index < 0 {
			return
		}
		before := source[offset : offset+index]
		left := strings.TrimSuffix(before, ":")
		start := len(left)
		for start > 0 && charset.Word.ContainsAll(left[start-1:start]) {
			start--
		}
		isDefault := strings.HasSuffix(left[:start], "${")
		isWordStart := start == 0 && offset == 0 || start > 0 && strings.IndexByte(" \t\n;&|(){", left[start-1]) >= 0
		if !isName(left[start:]) || !isDefault && (left != before || !isWordStart) {
			offset += index + 1
			continue
		}
		name, wordStart := left[start:], offset+start
		if isDefault {
			wordStart -= len("${")
		}
		word := r.parseWord(source[wordStart:min(len(source), wordStart+maxShellWordBytes)], isDefault)
		if word == nil {
			return
		}
		if value, err := ExpandShellWord(word); err == nil {
			value = strings.TrimPrefix(value, name+"=")
			add(name, value)
			if strings.HasSuffix(left[:start], "alias ") && !strings.Contains(value, "alias ") {
				r.readAssignments(value, add)
			}
		}
		offset = min(len(source), max(offset+index+1, wordStart+int(word.End().Offset())))
	}
}

// parseWord returns the word that text starts with, or nil. If isDefault is set, text starts with
// ${NAME:=word}, and the result is the inner word.
func (r *shellReader) parseWord(text string, isDefault bool) *syntax.Word {
	if r.parser == nil {
		r.parser = syntax.NewParser()
	}
	if isDefault { // the rest may contain the closing quote of "${NAME:=word}"
		text = text[:indexClosingBrace(text)+1]
	}
	for word, err := range r.parser.WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil
		}
		if param, ok := word.Parts[0].(*syntax.ParamExp); ok && param.Exp != nil && param.Exp.Word != nil {
			return param.Exp.Word
		}
		return word
	}
	return nil
}

// decodeANSIQuotes decodes text if it is one $'...' string, which is how shells print control characters.
func decodeANSIQuotes(text string) (value string, ok bool) {
	if !strings.HasPrefix(text, "$'") || len(text) > maxShellWordBytes {
		return "", false
	}
	word := new(shellReader).parseWord(text, false)
	if word == nil || len(word.Parts) > 1 || int(word.End().Offset()) != len(text) {
		return "", false
	}
	value, err := ExpandShellWord(word)
	return value, err == nil
}

// indexClosingBrace returns the index of the "}" that matches the first "{" of text, or -1.
func indexClosingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
