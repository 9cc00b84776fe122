package fileformat

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"go.yaml.in/yaml/v4"
)

// parseYAML reads nodes rather than values, so that 0123 and 1e5 stay as written.
func parseYAML(text []byte, output *flattener) (errorLine int) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return 0
		}
		if err != nil {
			return getYAMLErrorLine(err)
		}
		output.addYAML(&document)
	}
}

func getYAMLErrorLine(err error) int {
	parseErr, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return 1
	}
	// The scanner detects a missing colon or quote only on a later line.
	if parseErr.Stage == yaml.ScannerStage {
		return cmp.Or(parseErr.ContextMark.Line, parseErr.Mark.Line, 1)
	}
	return max(parseErr.Mark.Line, 1)
}

func (f *flattener) addYAML(node *yaml.Node) {
	switch node.Kind {
	case yaml.ScalarNode:
		if tag := node.ShortTag(); tag != "!!null" && tag != "!!bool" {
			f.addLeaf(node.Value)
		}
	case yaml.AliasNode:
		// Following an alias to a collection could multiply the file's size.
		if node.Alias.Kind == yaml.ScalarNode {
			f.addYAML(node.Alias)
		}
	case yaml.DocumentNode:
		f.addYAML(node.Content[0])
	case yaml.SequenceNode:
		for i, item := range node.Content {
			f.visitItem(i, func() { f.addYAML(item) })
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			f.visitMember(pair[0].Value, func() { f.addYAML(pair[1]) })
		}
	}
}
