package scan

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"secrets-guard/internal/classify"
	"secrets-guard/internal/exemption"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/redact"
	"secrets-guard/internal/scan/walk"
	"secrets-guard/internal/text/utf16map"
	"secrets-guard/internal/text/zerocopy"
)

// A file of any size is read through a sliding window. The margin on each side contains the label, or
// the remaining lines, of a secret near the edge.
const (
	windowSize = 1 << 20
	margin     = 64 << 10

	allowMarker = "secrets-guard:allow"

	sniffSize = 8000 // the prefix in which git searches for a NUL to classify a file as binary
)

var windowPool = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, windowSize) }}

// A fileResult is the result of scanning one file.
type fileResult struct {
	findings        []Finding
	binary, skipped bool
}

// A match is one secret in a file.
type match struct {
	span           redact.Span
	value          string
	line           int
	hasAllowMarker bool
}

// scanContent classifies entry by its path and content. It reports the secrets that include accepts.
// isNew is set for content that is not committed yet.
func (s *Scanner) scanContent(entry walk.Entry, content io.Reader, isNew bool, include func(secret string) bool) (result fileResult, err error) {
	if s.Policy.Config.AllowsPath(entry.Path) {
		return fileResult{skipped: true}, nil
	}
	window := windowPool.Get().(*bufio.Reader)
	defer windowPool.Put(window)
	window.Reset(content)
	if firstByte, _ := window.Peek(1); len(firstByte) > 0 && firstByte[0] >= 0xEF { // only these can start a byte order mark
		window = bufio.NewReaderSize(filesystem.NewTextReader(window), windowSize)
	}
	prefix, err := window.Peek(windowSize)
	rule := s.Policy.ClassifyContent(entry.Path, prefix)

	hasNoMatch := true
	isSample := sync.OnceValue(func() bool { return entry.Status == walk.Tracked && s.isSamplePath(entry.Path) })
	if result.binary = isBinary(prefix[:min(len(prefix), sniffSize)]); !result.binary {
		err = s.findMatches(window, prefix, err, func(m match) {
			isLabelOnly := redact.IsLabelOnly(m.span) || m.span.Rule == "jwt"
			isSampleValue := isLabelOnly && isSample() && (m.span.Rule == "jwt" || !exemption.ContainsCertainSecret(s.Redactor, m.value))
			if isSampleValue && !classify.MayBeGenerated(m.value) {
				return
			}
			if hasNoMatch = false; include(m.value) {
				result.findings = append(result.findings, newValueFinding(m, entry.Status, isSampleValue && !isNew))
			}
		})
	}
	if rule != nil {
		finding := newFileFinding(rule, entry.Status, hasNoMatch && !result.binary)
		if !isNew && !result.binary && isSample() { // each secret in it has a finding of its own
			finding.Severity = Low
		}
		result.findings = append(result.findings, finding)
	}
	if errors.Is(err, io.EOF) {
		return result, nil
	}
	return result, err
}

// isSamplePath applies [rules.IsSamplePath] to the absolute path of a file in a repository.
func (s *Scanner) isSamplePath(path string) bool {
	_, local := exemption.LocateSample(s.Env, path)
	return local != ""
}

// isBinary reports whether sample has NUL bytes that are not part of UTF-16 text.
func isBinary(sample []byte) bool {
	const maxSeparatorShare = 100 // the decoder leaves a NUL where 8-bit text follows UTF-16 on one line
	nul := []byte{0}
	count := bytes.Count(sample, nul)
	return count > 0 && (bytes.Contains(sample, []byte{0, 0, 0}) || bytes.Count(utf16map.Decode(sample), nul) > count/maxSeparatorShare)
}

// findMatches calls onMatch for each secret in window. text and err are the results of the first Peek.
// It returns the error that ends the stream.
func (s *Scanner) findMatches(window *bufio.Reader, text []byte, err error, onMatch func(match)) error {
	for from, line := 0, 1; ; from = margin {
		to := len(text)
		if err == nil {
			to -= margin
		}
		for lines := range redact.GroupSpans(redact.DropAccountNames(zerocopy.String(text), s.Redactor.Find(text))) {
			if span := lines[0]; from <= span.Start && span.Start < to {
				line += bytes.Count(text[from:span.Start], []byte("\n"))
				from = span.Start
				end := lines[len(lines)-1].End
				onMatch(match{span, string(text[span.Start:end]), line, hasAllowMarker(text[end:])})
			}
		}
		if err != nil {
			return err
		}
		line += bytes.Count(text[from:to], []byte("\n"))
		_, _ = window.Discard(to - margin) // cannot fail within the buffer
		text, err = window.Peek(windowSize)
	}
}

// hasAllowMarker reports whether allowMarker occurs on the first line of rest.
func hasAllowMarker(rest []byte) bool {
	const maxDistance = 200
	rest, _, _ = bytes.Cut(rest[:min(len(rest), maxDistance)], []byte("\n"))
	return bytes.Contains(utf16map.Decode(rest), []byte(allowMarker))
}
