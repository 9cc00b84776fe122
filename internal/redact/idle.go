package redact

import (
	"bytes"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"secrets-guard/internal/redact/format"
	"secrets-guard/internal/redact/lex"
	"secrets-guard/internal/redact/privatekey"
	"secrets-guard/internal/text/charset"
	"secrets-guard/internal/text/textmap"
	"secrets-guard/internal/text/utf16map"
	"secrets-guard/internal/text/zerocopy"
)

const idleTimeout = 100 * time.Millisecond

var errInternal = errors.New("redact: internal error, text withheld")

// startIdleTimer starts the timer if text is buffered. The caller must have locked w.mu.
func (w *Writer) startIdleTimer() {
	w.lastWriteAt = time.Now()
	if w.isTimerSet || w.flushedOffset == len(w.buffer) {
		return
	}
	w.isTimerSet = true
	if w.timer == nil {
		w.timer = time.AfterFunc(idleTimeout, w.handleTimer)
	} else {
		w.timer.Reset(idleTimeout)
	}
}

func (w *Writer) handleTimer() {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer func() {
		if recover() != nil { // no caller can recover on the timer's goroutine
			w.err = errInternal
		}
	}()
	if elapsed := time.Since(w.lastWriteAt); w.err == nil && elapsed < idleTimeout {
		w.timer.Reset(idleTimeout - elapsed)
		return
	}
	w.isTimerSet = false
	w.flushIdle()
}

// flushIdle writes the buffered text that no further input could turn into a secret.
func (w *Writer) flushIdle() {
	if w.err != nil || w.flushedOffset == len(w.buffer) {
		return
	}
	end, lineStart := len(w.buffer), max(findLastLineStart(w.buffer), w.scanOffset)
	line := w.buffer[lineStart:]
	limit := findPartialToken(line)
	// The line may be too short for detection, and its Latin characters are the same in both byte orders.
	if decoder := new(utf16map.Decoder); decoder.Decode(zerocopy.String(line), utf16map.State{Order: utf16map.LittleEndian}) {
		limit = min(limit, decoder.ToInputOffset(findPartialToken(decoder.Text)))
	}
	w.scanAndFlush(end, lex.Window{To: end, PartialLineStart: lineStart, Input: lex.InputIdle}, lineStart+limit)
}

// findPartialToken returns the offset from which the end of line could be the first bytes
// of a token, too few for a prefilter hit. If there is none, it returns len(line).
func findPartialToken(line []byte) int {
	end := len(line)
	if i := bytes.LastIndexByte(line, textmap.EscapeByte); i >= 0 && textmap.ControlSequenceLength(zerocopy.String(line[i:])) == 0 {
		end = i // a partial control sequence
	}
	var stripped textmap.MappedText
	stripped.Strip(zerocopy.String(line[:end]))
	c := lex.Cursor{Text: zerocopy.String(stripped.Text)}
	wordStart := len(c.Text) - lex.CountValueBytesBack(c.Lookbehind(len(c.Text)), charset.Graphic)
	if colon := strings.IndexByte(c.Text[wordStart:], ':'); colon > 0 {
		if next := c.ByteAt(wordStart + colon + 1); charset.Letter.Contains(next) || next >= utf8.RuneSelf {
			return stripped.OriginalOffset(wordStart + colon + 1) // user:password@tcp(…) is identified by its end
		}
	}
	for start := wordStart; start < len(c.Text); start++ {
		if c.StartsWord(start) && (format.IsPartialToken(c.Text[start:]) || privatekey.IsPartialPrefix(c.Text[start:])) {
			return stripped.OriginalOffset(start)
		}
	}
	return end
}
