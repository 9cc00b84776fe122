// Package zerocopy converts between strings and byte slices without copying.
package zerocopy

import "unsafe"

// String returns text as a string. text must not change while the string is in use.
func String(text []byte) string {
	return unsafe.String(unsafe.SliceData(text), len(text)) //nolint:gosec // read only
}

// Bytes returns the bytes of text without copying. They must not be modified.
func Bytes(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // read only
}
