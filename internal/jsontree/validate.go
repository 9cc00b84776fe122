package jsontree

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"unsafe"
)

// The limits of a document.
const (
	MaxDepth   = 1000
	MaxScalars = 4_000_000 // strings, including keys, and numbers
)

// ErrSyntax reports text that is not exactly one JSON value. The decoder's error is
// discarded because it quotes the text.
var ErrSyntax = errors.New("invalid JSON")

// A LimitError names the limit that a document exceeds.
type LimitError struct {
	limit int
	unit  string
}

func (e *LimitError) Error() string { return fmt.Sprintf("limit of %d %s of JSON", e.limit, e.unit) }

// Validate returns nil if text may be passed to [Parse], and otherwise [ErrSyntax] or a
// [*LimitError]. It accepts duplicate keys and invalid UTF-8, as the hosts do.
func Validate(text string) error {
	// The decoder reads a bytes.Buffer in place, and only ReadToken is called, which does not write to it.
	input := bytes.NewBuffer(unsafe.Slice(unsafe.StringData(text), len(text))) //nolint:gosec // read only
	decoder := jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for scalarCount := 0; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return ErrSyntax
		}
		if kind := token.Kind(); kind == jsontext.KindString || kind == jsontext.KindNumber {
			scalarCount++
		}
		switch depth := decoder.StackDepth(); {
		case depth > MaxDepth:
			return &LimitError{MaxDepth, "levels"}
		case scalarCount > MaxScalars:
			return &LimitError{MaxScalars, "strings and numbers"}
		case depth == 0:
			if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
				return ErrSyntax
			}
			return nil
		}
	}
}
