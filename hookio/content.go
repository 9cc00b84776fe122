package hookio

import (
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/jsontree"
)

// Content is a JSON value whose strings are text for the model.
type Content string

func newTextContent(text string) Content { return Content(jsontree.Quote(text)) }

func (c Content) isText() bool { return strings.HasPrefix(string(c), `"`) }

// asText returns c if it is a string, and otherwise its JSON text as a string.
func (c Content) asText() Content {
	if c.isText() {
		return c
	}
	return newTextContent(string(c))
}

// getContent returns the member of object that has key. gjson would decode a long string only for it to be discarded.
func getContent(object gjson.Result, key string) Content {
	return Content(jsontree.FindMember(object.Raw, key))
}

// concat joins two strings without decoding or copying them.
func (c Content) concat(next Content) fragments {
	return fragments{string(c[:len(c)-1]), string(next[1:])}
}

// Mask passes each string and key, except encoded media, through mask, which returns
// the masked text and the number of secrets. If there are none, Mask returns "" and 0.
func (c Content) Mask(mask func(label, text string) (masked string, count int)) (Content, int) {
	total := 0
	masked := jsontree.Parse(string(c)).ReplaceScalars(func(scalar *jsontree.Scalar) string {
		if scalar.Kind == jsontree.Number {
			return scalar.Text
		}
		text, count := mask(scalar.Label, scalar.Text)
		total += count
		return text
	})
	if total == 0 {
		return "", 0
	}
	return Content(masked), total
}
