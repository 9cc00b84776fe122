package fileformat

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/titanous/json5"
)

func parseJSON(text []byte, output *flattener) (errorLine int) {
	decoder := json5.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	if err == nil || errors.Is(err, io.EOF) {
		output.addJSON(value)
		return 0
	}
	end := len(text)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		end = min(end, int(syntax.Offset))
	}
	return findLineNumber(text, end-1)
}

func (f *flattener) addJSON(value any) {
	switch value := value.(type) {
	case string:
		f.addLeaf(value)
	case json5.Number:
		f.addLeaf(string(value))
	case []any:
		for i, item := range value {
			f.visitItem(i, func() { f.addJSON(item) })
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			f.visitMember(key, func() { f.addJSON(value[key]) })
		}
	}
}
