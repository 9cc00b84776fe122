package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"secrets-guard/internal/jsontree"
	"secrets-guard/internal/text/wordset"
)

const (
	maxRecordBytes = 512 << 20 // of a line of JSON, or of a whole file in another format
	bufferSize     = 1 << 20

	// opaqueKeys name the fields that a provider has signed or encrypted.
	opaqueKeys wordset.Set = "signature thinkingSignature thoughtSignature reasoningOpaque encrypted_content encryptedContent"
)

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", maxRecordBytes>>20)

// A reader makes one pass over a file, recording and masking its secrets.
type reader struct {
	file
	finder
	matches map[string]*match // by identity

	line       int
	json       string    // the JSON text being read, if any
	recordTime time.Time // of json, cached by getRecordTime
}

// readFile records the matches in the file and discards the masked content.
func (r *reader) readFile() error {
	f, err := os.Open(r.path)
	if err != nil {
		return err
	}
	defer f.Close()
	return r.copyMasked(io.Discard, f)
}

// copyMasked writes the masked content of in to out, unless the file is a database.
func (r *reader) copyMasked(out io.Writer, in io.Reader) error {
	switch r.format {
	case database:
		return r.scanDatabase(in)
	case jsonLines:
		return r.copyLines(out, in)
	case compressedLines:
		plain, err := zstd.NewReader(in)
		if err != nil {
			return err
		}
		defer plain.Close()
		return r.copyLines(out, plain)
	}
	if r.size > maxRecordBytes {
		return errTooLarge
	}
	content, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	if text := string(content); r.format == jsonDocument && jsontree.Validate(text) == nil {
		_, err = io.WriteString(out, r.maskJSON(text))
	} else {
		r.line = 1
		_, err = io.WriteString(out, r.maskText(text))
	}
	return err
}

func (r *reader) copyLines(out io.Writer, in io.Reader) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRecordBytes)
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) { // keeps the line's end
		n, _, err := bufio.ScanLines(data, atEOF)
		if n == 0 {
			return 0, nil, err
		}
		return n, data[:n], err
	})
	for r.line = 1; lines.Scan(); r.line++ {
		if _, err := io.WriteString(out, r.maskLine(lines.Text())); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLarge
	}
	return lines.Err()
}

func (r *reader) maskLine(line string) string {
	body, mask := strings.TrimRight(line, "\r\n"), r.maskJSON
	if jsontree.Validate(body) != nil || !utf8.ValidString(body) { // as when cut off by a crash
		mask = r.maskText
	}
	masked := mask(body)
	if r.indexed {
		masked += strings.Repeat(" ", max(0, len(body)-len(masked)))
	}
	return masked + line[len(body):]
}

func (r *reader) maskText(text string) string {
	r.json, r.recordTime = "", r.modified
	return r.maskString("", text, r.redactor.FindField("", text))
}

func (r *reader) maskJSON(json string) string {
	r.json, r.recordTime = json, time.Time{}
	document := jsontree.Parse(json)
	document.FindSecrets(r.redactor)
	return document.ReplaceScalars(func(scalar *jsontree.Scalar) string {
		key := scalar.Label
		if opaqueKeys.Contains(key) || key == "data" && strings.Contains(json, `"redacted_thinking"`) {
			return scalar.Text
		}
		if scalar.Kind == jsontree.Number {
			return r.maskNumber(scalar)
		}
		return r.maskString(key, scalar.Text, scalar.Spans)
	})
}

// maskNumber returns the text of the string that replaces number, or number.Text if it is not secret.
func (r *reader) maskNumber(number *jsontree.Scalar) string {
	masked := r.replaceSpans(number.Label, number.Text, number.Spans, false)
	if available := len(number.Text) - len(`""`); r.indexed && masked != number.Text && len(masked) > available {
		return strings.Repeat("*", max(0, available))
	}
	return masked
}

// isSigned reports whether the provider would reject the conversation if the value of key changed.
func (r *reader) isSigned(key string) bool {
	switch key {
	case "thinking":
		return strings.Contains(r.json, `"signature"`)
	case "reasoningText":
		return strings.Contains(r.json, `"reasoningOpaque"`)
	}
	return false
}

// getRecordTime returns the timestamp of the current record, or else the file's modification time.
func (r *reader) getRecordTime() time.Time {
	if r.recordTime.IsZero() {
		r.recordTime = cmp.Or(parseTimestamp(r.json), r.modified)
	}
	return r.recordTime.UTC().Truncate(time.Second)
}

func parseTimestamp(json string) time.Time {
	stamps := gjson.GetMany(json, "timestamp", "ts")
	switch {
	case stamps[0].Type == gjson.Number:
		return time.UnixMilli(stamps[0].Int())
	case stamps[1].Type == gjson.Number:
		return time.Unix(stamps[1].Int(), 0)
	default:
		return stamps[0].Time()
	}
}

// scanDatabase scans the NUL-separated text in a SQLite file. Unlike a query it takes no lock, writes
// nothing, and also reads deleted rows.
func (r *reader) scanDatabase(in io.Reader) error {
	const minLength = 8
	runs := bufio.NewReaderSize(in, bufferSize)
	for {
		run, err := runs.ReadSlice(0)
		if len(run) > minLength {
			r.maskText(string(bytes.TrimSuffix(run, []byte{0})))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}
