package pathindex

import (
	"strconv"
	"strings"
)

// An encoder writes NUL-terminated fields.
type encoder struct{ data []byte }

func (e *encoder) writeText(text string) {
	e.data = append(append(e.data, strings.ReplaceAll(text, "\x00", "")...), 0)
}

func (e *encoder) writeInt(n int64) { e.data = append(strconv.AppendInt(e.data, n, 10), 0) }

func (e *encoder) writeHash(n uint64) { e.writeText(strconv.FormatUint(n, 16)) }

func (e *encoder) writeBool(b bool) { e.writeText(strconv.FormatBool(b)[:1]) }

func (e *encoder) writeStamp(s Stamp) {
	e.writeInt(s.modified)
	e.writeInt(s.size)
}

func writeList[T any](e *encoder, items []T, writeItem func(T)) {
	e.writeInt(int64(len(items)))
	for _, item := range items {
		writeItem(item)
	}
}

// A decoder reads the output of an encoder. After an error its results are meaningless.
type decoder struct {
	rest      string
	hasFailed bool
}

func (d *decoder) readText() string {
	field, rest, isTerminated := strings.Cut(d.rest, "\x00")
	if d.rest = rest; !isTerminated {
		d.hasFailed = true
		return ""
	}
	return field
}

func (d *decoder) readInt() int64 {
	n, err := strconv.ParseInt(d.readText(), 10, 64)
	d.hasFailed = d.hasFailed || err != nil
	return n
}

func (d *decoder) readHash() uint64 {
	n, err := strconv.ParseUint(d.readText(), 16, 64)
	d.hasFailed = d.hasFailed || err != nil
	return n
}

func (d *decoder) readBool() bool { return d.readText() == "t" }

func (d *decoder) readStamp() Stamp { return Stamp{d.readInt(), d.readInt()} }

func readList[T any](d *decoder, readItem func() T) []T {
	length := d.readInt()
	if d.hasFailed = d.hasFailed || length < 0 || length > int64(len(d.rest)); d.hasFailed {
		return nil
	}
	items := make([]T, length)
	for i := range items {
		items[i] = readItem()
	}
	return items
}
