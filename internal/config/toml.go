package config

import (
	"bytes"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// The syntax tree is used instead of toml.Unmarshal because it has each key's line, allows recovery
// after an invalid line, and needs no reflection.

// A table is the top level, whose key is empty, or a header with its settings.
type table struct {
	setting
	repeatable bool // written as [[name]]
	settings   []setting
}

type setting struct {
	key  string
	line int
	// value is a string, a bool, an integer, a []any, a []setting or, for any other type, nil.
	value any
}

type integer string

type scanner struct {
	parser       unstable.Parser
	tables       []table
	invalidLines []int

	line, counted int // the line at this offset of the parser's input
}

// scanTables splits data into tables, and returns the numbers of the lines that are not valid TOML.
func scanTables(data []byte) (tables []table, invalidLines []int) {
	s := scanner{tables: []table{{}}, line: 1}
	for len(data) > 0 {
		s.parser.Reset(data)
		s.counted = 0
		for s.parser.NextExpression() {
			s.addNode(s.parser.Expression())
		}
		failure, failed := errors.AsType[*unstable.ParserError](s.parser.Error())
		if !failed {
			break
		}
		data = s.skipLine(int(s.parser.Range(failure.Highlight).Offset))
	}
	return s.tables, s.invalidLines
}

// skipLine records the line at offset as invalid and returns the input after it.
func (s *scanner) skipLine(offset int) []byte {
	data := s.parser.Data()
	offset = min(offset, len(data)-1)
	s.invalidLines = append(s.invalidLines, s.lineAt(offset))
	line, rest, _ := bytes.Cut(data[bytes.LastIndexByte(data[:offset], '\n')+1:], []byte("\n"))
	if header := strings.TrimSpace(string(line)); strings.HasPrefix(header, "[") {
		// The keys under a mistyped header must not join the table before it.
		s.tables = append(s.tables, table{key: strings.Trim(header, "[] "), line: s.line, repeatable: true})
	}
	s.line++
	return rest
}

// lineAt returns the line number at offset. Offsets must not decrease, which keeps scanning linear.
func (s *scanner) lineAt(offset int) int {
	if offset > s.counted {
		s.line += bytes.Count(s.parser.Data()[s.counted:offset], []byte("\n"))
		s.counted = offset
	}
	return s.line
}

func (s *scanner) addNode(node *unstable.Node) {
	if node.Kind == unstable.KeyValue {
		last := &s.tables[len(s.tables)-1]
		last.settings = append(last.settings, s.parseSetting(node))
	} else {
		s.tables = append(s.tables, table{setting: s.parseSetting(node), repeatable: node.Kind == unstable.ArrayTable})
	}
}

func (s *scanner) parseSetting(node *unstable.Node) (set setting) {
	var parts []string
	for key := node.Key(); key.Next(); {
		parts = append(parts, string(key.Node().Data))
		set.line = s.lineAt(int(key.Node().Raw.Offset))
	}
	set.key = strings.Join(parts, ".")
	if node.Kind == unstable.KeyValue {
		set.value = s.parseValue(node.Value())
	}
	return set
}

func (s *scanner) parseValue(node *unstable.Node) any {
	switch node.Kind {
	case unstable.String:
		return string(node.Data)
	case unstable.Bool:
		return string(node.Data) == "true"
	case unstable.Integer:
		return integer(node.Data)
	case unstable.Array:
		var items []any
		for child := node.Children(); child.Next(); {
			items = append(items, s.parseValue(child.Node()))
		}
		return items
	case unstable.InlineTable:
		var settings []setting
		for child := node.Children(); child.Next(); {
			settings = append(settings, s.parseSetting(child.Node()))
		}
		return settings
	}
	return nil
}
