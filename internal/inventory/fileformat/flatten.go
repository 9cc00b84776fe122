package fileformat

import (
	"encoding/json/jsontext"
	"fmt"
	"strconv"
)

// Every entry repeats its parents' keys, so these bound the memory that a file can take.
const (
	maxDepth  = 64
	maxKeyMiB = 32
)

// A flattener converts nested values to entries.
type flattener struct {
	entries  []Entry
	position keyPath
	keyBytes int
	err      error // once set, no more entries are added
}

// A keyPath is the sequence of keys that leads to a value.
type keyPath struct {
	pointer         jsontext.Pointer
	dottedKey, name string
	depth           int
}

func (f *flattener) visitMember(key string, visit func()) {
	parent := f.position
	if f.enterMember(key); f.err == nil {
		visit()
	}
	f.position = parent
}

func (f *flattener) visitItem(index int, visit func()) {
	parent := f.position
	if f.enterItem(index); f.err == nil {
		visit()
	}
	f.position = parent
}

func (f *flattener) enterMember(key string) { f.enter(key, key) }

// enterItem retains the list's name as the label of the item.
func (f *flattener) enterItem(index int) { f.enter(strconv.Itoa(index), f.position.name) }

func (f *flattener) enter(key, name string) {
	if f.keyBytes += len(f.position.pointer) + len(key); f.keyBytes > maxKeyMiB<<20 || f.position.depth == maxDepth {
		f.err = fmt.Errorf("past the limit of %d levels of nesting or %d MiB of keys", maxDepth, maxKeyMiB)
		return
	}
	pointer := f.position.pointer.AppendToken(key)
	if f.position.depth > 0 {
		key = f.position.dottedKey + "." + key
	}
	f.position = keyPath{pointer: pointer, dottedKey: key, name: name, depth: f.position.depth + 1}
}

// addLeaf ignores a value that has no key.
func (f *flattener) addLeaf(value string) {
	if f.position.depth > 0 {
		f.entries = append(f.entries, Entry{Key: string(f.position.pointer), Name: f.position.name, Value: value, dottedKey: f.position.dottedKey})
	}
}
