package fileformat

import (
	"encoding/json/jsontext"
	"errors"

	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML reads the syntax tree, because toml.Unmarshal takes quadratic time
// in the number of keys, and rejects a whole file for a repeated one.
func parseTOML(text []byte, output *flattener) (errorLine int) {
	var parser unstable.Parser
	parser.Reset(text)
	lengths := make(map[jsontext.Pointer]int) // of each [[array]] so far
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			output.addTOML(node)
			continue
		}
		output.position = keyPath{}
		for key := node.Key(); key.Next(); {
			output.enterMember(string(key.Node().Data))
			if node.Kind == unstable.ArrayTable && key.IsLast() {
				lengths[output.position.pointer]++
			}
			if length := lengths[output.position.pointer]; length > 0 {
				output.enterItem(length - 1)
			}
		}
	}
	if parseErr, failed := errors.AsType[*unstable.ParserError](parser.Error()); failed {
		return findLineNumber(text, int(parser.Range(parseErr.Highlight).Offset))
	}
	return 0
}

func (f *flattener) addTOML(node *unstable.Node) {
	switch node.Kind {
	case unstable.String, unstable.Integer:
		f.addLeaf(string(node.Data))
	case unstable.Array:
		for i, item := 0, node.Children(); item.Next(); i++ {
			f.visitItem(i, func() { f.addTOML(item.Node()) })
		}
	case unstable.InlineTable:
		for member := node.Children(); member.Next(); {
			f.addTOML(member.Node())
		}
	case unstable.KeyValue:
		parent := f.position
		for key := node.Key(); key.Next(); {
			f.enterMember(string(key.Node().Data))
		}
		f.addTOML(node.Value())
		f.position = parent
	}
}
