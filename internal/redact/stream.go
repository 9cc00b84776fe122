package redact

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"secrets-guard/internal/mask"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/utf16map"
	"secrets-guard/internal/text/zerocopy"
)

const (
	chunkSize     = 256 << 10
	maxLineLength = 512 << 10             // a longer line is scanned in several windows
	windowOverlap = 2 * lex.MaxBlockBytes // what such a window leaves for the next
)

var errClosed = errors.New("redact: write after close")

// A Writer masks a stream. Its output is that of [Redactor.Mask] for the whole
// input, however the input is split, and its memory is bounded.
//
// A line is written as soon as it is complete, unless a later line decides
// whether it is secret. When the input goes idle, such lines are masked, and a
// prompt with no newline is written up to where a secret could start.
type Writer struct {
	mu  sync.Mutex
	dst io.Writer
	err error

	buffer        []byte // context, then the text to scan again, then the unwritten text
	scanOffset    int    // where the next scan starts
	flushedOffset int    // the end of the written text
	pendingSpans  []Span // found by an earlier scan, and not yet written
	pendingKey    lex.KeyState
	utf16State    utf16map.State // of the line in which buffer starts

	overflowLength   int                   // characters so far of a secret that is longer than the buffer
	overflowEncoding utf16map.MaskEncoding // has TrailingNUL while the last byte of that secret is a NUL

	redactor    *Redactor
	cursor      lex.Cursor
	output      []byte
	timer       *time.Timer
	lastWriteAt time.Time
	isTimerSet  bool
}

// NewWriter returns a Writer to dst. The caller must close it.
func (r *Redactor) NewWriter(dst io.Writer) *Writer {
	return &Writer{dst: dst, redactor: r, cursor: lex.Cursor{ScanText: r.scan}}
}

// Copy masks src into dst until src ends.
func (r *Redactor) Copy(dst io.Writer, src io.Reader) error {
	w := r.NewWriter(dst)
	// Hiding the WriteTo method of src makes the copy use a buffer of chunkSize.
	_, err := io.CopyBuffer(w, struct{ io.Reader }{src}, make([]byte, chunkSize))
	return cmp.Or(err, w.Close())
}

// Write masks p and writes the text that later input cannot affect. An error is final.
func (w *Writer) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for chunk := range slices.Chunk(p, chunkSize) {
		if w.err == nil {
			w.appendChunk(w.consumeOverflow(chunk))
		}
	}
	if w.err != nil {
		return 0, w.err
	}
	w.startIdleTimer()
	return len(p), nil
}

// Close masks and writes the buffered text. It does not close the destination.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.timer != nil {
		w.timer.Stop()
	}
	if w.err != nil {
		return w.err
	}
	w.writeOverflowMask()
	w.scanAndFlush(len(w.buffer), lex.WholeText(w.buffer), len(w.buffer))
	err := w.err
	w.err = errClosed
	return err
}

func (w *Writer) appendChunk(chunk []byte) {
	w.buffer = append(w.buffer, chunk...)
	if end := findLastLineStart(chunk); end > 0 {
		end += len(w.buffer) - len(chunk)
		w.scanAndFlush(end, lex.Window{To: end, PartialLineStart: end, Input: lex.InputStreaming}, end)
	} else if end := len(w.buffer); end-w.scanOffset > maxLineLength {
		w.scanAndFlush(end, lex.Window{To: end - windowOverlap, PartialLineStart: end}, end-windowOverlap)
	}
}

// findLastLineStart returns the offset after the last line break in text, or 0.
func findLastLineStart(text []byte) int {
	if bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0 {
		return 0 // much faster than the search from the end
	}
	return bytes.LastIndexAny(text, "\r\n") + 1
}

// scanAndFlush scans w.buffer[:end] and writes the text before limit that no matcher needs buffered.
func (w *Writer) scanAndFlush(end int, window lex.Window, limit int) {
	c := &w.cursor
	window.From, window.Key, window.Utf16 = w.scanOffset, w.pendingKey, w.utf16State
	c.ScanText(c, w.buffer[:end], window)
	spans := c.Spans
	if len(w.pendingSpans) > 0 {
		spans = lex.MergeSpans(append(spans, w.pendingSpans...))
	}
	spans = w.flush(spans, min(limit, c.BufferOffset))
	if window.To < end && len(spans) > 0 && w.fillsBuffer(spans[0]) {
		w.overflowEncoding = spans[0].Encoding
		w.countOverflow(w.buffer[w.flushedOffset:])
		w.scanOffset, w.flushedOffset, spans = len(w.buffer), len(w.buffer), nil
	}
	if window.PartialLineStart < end {
		return // the partial line will be scanned again
	}
	w.pendingSpans = append(w.pendingSpans[:0], spans...)
	w.scanOffset, w.pendingKey = max(w.scanOffset, min(c.RescanOffset, window.To)), c.PendingKey
	w.compactBuffer()
}

// flush writes the text before limit and returns the spans that are not written yet.
func (w *Writer) flush(spans []Span, limit int) (remaining []Span) {
	for len(spans) > 0 && spans[0].End <= w.flushedOffset {
		spans = spans[1:]
	}
	count := 0
	for count < len(spans) && spans[count].End <= limit {
		count++
	}
	if count < len(spans) {
		limit = min(limit, spans[count].Start)
	}
	if limit > w.flushedOffset {
		output := w.buffer[w.flushedOffset:limit]
		if masked := spans[:count]; count > 0 {
			if dropExempt := w.redactor.options.DropExempt; dropExempt != nil {
				masked = dropExempt(zerocopy.String(w.buffer), masked)
			}
			w.redactor.ReportMasked(zerocopy.String(w.buffer), masked)
			w.output = render(w.output[:0], w.buffer[:limit], w.flushedOffset, masked, w.redactor.key)
			output = w.output
		}
		w.writeOutput(output)
		w.flushedOffset = limit
	}
	return spans[count:]
}

func (w *Writer) writeOutput(output []byte) {
	if w.err == nil {
		_, w.err = w.dst.Write(output)
	}
}

// compactBuffer drops the written text that the next scan does not need as context.
func (w *Writer) compactBuffer() {
	n := min(w.scanOffset-lex.StreamContextBytes, w.flushedOffset)
	if n <= 0 {
		return
	}
	w.utf16State = w.cursor.Decoder.GetState(n)
	w.buffer = w.buffer[:copy(w.buffer, w.buffer[n:])]
	w.scanOffset, w.flushedOffset, w.pendingKey.Offset = w.scanOffset-n, w.flushedOffset-n, max(0, w.pendingKey.Offset-n)
	for i := range w.pendingSpans {
		w.pendingSpans[i].Start -= n
		w.pendingSpans[i].End -= n
	}
}

// fillsBuffer reports whether span covers all unwritten text, except for the last NUL of UTF-16.
func (w *Writer) fillsBuffer(span Span) bool {
	rest := w.buffer[span.End:]
	return span.Start <= w.flushedOffset && (len(rest) == 0 || span.Encoding != 0 && string(rest) == "\x00")
}

// consumeOverflow discards the prefix of chunk that continues a secret longer than the
// buffer, and returns the rest. It writes the mask if the secret ends within chunk.
func (w *Writer) consumeOverflow(chunk []byte) []byte {
	if w.overflowLength == 0 {
		return chunk
	}
	n := 0
	for n < len(chunk) && ((charset.Graphic &^ charset.Quote).Contains(chunk[n]) || chunk[n] == 0 && w.overflowEncoding != 0) {
		n++
	}
	if w.countOverflow(chunk[:n]); n < len(chunk) {
		w.writeOverflowMask()
	}
	return chunk[n:]
}

// countOverflow adds the characters of part to w.overflowLength.
func (w *Writer) countOverflow(part []byte) {
	w.overflowLength += utf8.RuneCount(part)
	if w.overflowEncoding == 0 || len(part) == 0 {
		return
	}
	w.overflowLength -= bytes.Count(part, []byte{0})
	if w.overflowEncoding &^= utf16map.TrailingNUL; part[len(part)-1] == 0 {
		w.overflowEncoding |= utf16map.TrailingNUL
	}
}

func (w *Writer) writeOverflowMask() {
	if w.overflowLength > 0 {
		placeholder := mask.AppendPlaceholder(nil, w.overflowLength, "") // the bytes to hash were discarded
		if w.overflowEncoding != 0 {
			placeholder = utf16map.AppendMask(nil, placeholder, w.overflowEncoding)
		}
		w.writeOutput(placeholder)
		w.overflowLength = 0
	}
}
