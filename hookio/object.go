package hookio

import (
	"bufio"
	"io"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// An object is a JSON object in a reply. A [Content] or [fragments] in it is written as it is.
type object map[string]any

// fragments are the consecutive parts of one JSON value.
type fragments []string

// writeLine writes o and a newline. sjson copies the reply on every change, so it gets
// a placeholder for each Content, which may be hundreds of megabytes long.
func (o object) writeLine(w io.Writer) error {
	builder := replyBuilder{json: "{}"}
	if err := builder.setMembers("", o); err != nil {
		return err
	}
	out, offset := bufio.NewWriter(w), 0
	for _, member := range builder.contents {
		placeholder := gjson.Get(builder.json, member.path)
		_, _ = out.WriteString(builder.json[offset:placeholder.Index]) // Flush returns the error
		for _, fragment := range member.content {
			_, _ = out.WriteString(fragment)
		}
		offset = placeholder.Index + len(placeholder.Raw)
	}
	_, _ = out.WriteString(builder.json[offset:] + "\n")
	return out.Flush()
}

type replyBuilder struct {
	json     string
	contents []contentMember // in the order of their placeholders in json
}

type contentMember struct {
	path    string
	content fragments
}

// setMembers sets the members of o, sorted by key, under the path prefix.
func (b *replyBuilder) setMembers(prefix string, o object) (err error) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		path := prefix + gjson.Escape(key)
		switch value := o[key].(type) {
		case object:
			if b.json, err = sjson.SetRaw(b.json, path, "{}"); err == nil {
				err = b.setMembers(path+".", value)
			}
		case Content:
			err = b.setPlaceholder(path, fragments{string(value)})
		case fragments:
			err = b.setPlaceholder(path, value)
		case string: // sjson.Set would escape the angle brackets of a mask
			b.json, err = sjson.SetRaw(b.json, path, string(newTextContent(value)))
		default:
			b.json, err = sjson.Set(b.json, path, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *replyBuilder) setPlaceholder(path string, content fragments) (err error) {
	b.contents = append(b.contents, contentMember{path, content})
	b.json, err = sjson.SetRaw(b.json, path, "null")
	return err
}
