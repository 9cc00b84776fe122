package hookio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/text/zerocopy"
)

// MaxSize is the size limit of a payload. A hook denies one that exceeds it, or a limit of [jsontree.Validate].
const MaxSize = 256 << 20

// readPayload returns the payload on stdin. If it exceeds a limit, limit describes that limit and
// payload is valid only for identifying the event.
func readPayload(stdin io.Reader) (payload gjson.Result, limit string, err error) {
	if isDevice(stdin) { // reading from a terminal would block
		return payload, "", errors.New("no hook event on stdin (see --help)")
	}
	data, err := readAll(stdin)
	if err != nil {
		return payload, "", errors.New("cannot read stdin")
	}
	if len(data) > MaxSize {
		const head = 1 << 20 // hosts name the event before they give its content
		return gjson.ParseBytes(data[:head]), fmt.Sprintf("size limit of %d MiB", MaxSize>>20), nil
	}
	text := strings.TrimPrefix(zerocopy.String(data), "\ufeff") // PowerShell's pipes add a BOM
	payload, err = gjson.Parse(text), jsontree.Validate(text)
	if limitErr, ok := errors.AsType[*jsontree.LimitError](err); ok {
		return payload, limitErr.Error(), nil
	}
	if err != nil || !payload.IsObject() {
		return payload, "", errors.New("stdin is not a JSON object")
	}
	return payload, "", nil
}

// readAll reads at most MaxSize+1 bytes. Untouched pages of a buffer cost nothing, so it uses three
// large buffers where io.ReadAll would copy dozens.
func readAll(r io.Reader) (data []byte, err error) {
	for _, size := range [...]int{64 << 10, 32 << 20, MaxSize + 1} {
		buffer := jsontree.NewBuffer(size)[:size]
		copiedCount := copy(buffer, data)
		n, err := io.ReadFull(r, buffer[copiedCount:])
		if data = buffer[:copiedCount+n]; errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

func isDevice(stdin io.Reader) bool {
	file, ok := stdin.(fs.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice != 0
}
