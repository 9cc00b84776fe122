package guard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"secrets-guard/shellparse"
)

// untaintedOutput is the output of a program that prints no secret, such as wc.
const untaintedOutput = "0\n"

// A stream is what a file descriptor points to.
type stream struct {
	text    string // what is left to read
	wasRead bool   // by the read builtin
	write   func(string)

	lines      lineSource // nil unless one command wrote all of the text, and its lines are known
	wasWritten bool

	// isConcurrent is true if a pipe or file supplies text while the command runs. The taint sources from firstSourceIndex
	// on were read to produce it.
	isConcurrent     bool
	firstSourceIndex int
}

// streams are a shell's file descriptors. Descriptors from 10 up share the last index.
type streams [11]*stream

func newInputStream(text string) *stream { return &stream{text: text} }

// drain returns and removes the unread text of s, which may be nil.
func (s *stream) drain() (text string) {
	if s != nil {
		text, s.text = s.text, ""
	}
	return text
}

func (sh *shell) getStream(fd int) *stream { return sh.streams[min(max(fd, 0), len(sh.streams)-1)] }

func (sh *shell) readStdin() string { return sh.streams[shellparse.Stdin].drain() }

// peekStdin returns the unread text of stdin without consuming it.
func (sh *shell) peekStdin() string { return cmp.Or(sh.streams[shellparse.Stdin], &stream{}).text }

func (sh *shell) write(to *stream, text string) {
	if to != nil && to.write != nil {
		if text != "" {
			to.lines, to.wasWritten = nil, true
			sh.recordOutput(text)
		}
		to.write(sh.consumeByteBudget(text))
	}
}

func (sh *shell) print(text string) { sh.write(sh.streams[shellparse.Stdout], text) }

func (sh *shell) printError(text string) { sh.write(sh.streams[shellparse.Stderr], text) }

// printTo writes text to the file name, or to stdout if name is "" or "-".
func (sh *shell) printTo(name, text string) {
	if name == "" || name == "-" {
		sh.print(text)
	} else {
		sh.write(sh.openOutput(name, false), text)
	}
}

// runRedirected calls run with redirects applied from left to right.
func (sh *shell) runRedirected(redirects []shellparse.Redirect, run func()) {
	saved := sh.streams
	sh.applyRedirects(redirects)
	run()
	for _, r := range redirects {
		fd := min(r.FD, len(saved)-1)
		sh.streams[fd] = saved[fd]
	}
}

func (sh *shell) applyRedirects(redirects []shellparse.Redirect) {
	for _, r := range redirects {
		var to *stream
		switch target := sh.expandText(r.Target); r.Op {
		case shellparse.ReadFile:
			to = &stream{isConcurrent: true, firstSourceIndex: len(sh.taints.Sources())}
			to.text, to.lines = sh.readFile(target), sh.openFileLines(target)
		case shellparse.ReadText:
			to = newInputStream(target)
		case shellparse.WriteFile, shellparse.AppendFile:
			to = sh.openOutput(target, r.Op == shellparse.AppendFile)
			if r.Op == shellparse.WriteFile {
				sh.checkConcurrentRead(target)
			}
		case shellparse.Duplicate:
			to = newInputStream("")
			if fd, err := strconv.Atoi(target); err == nil && sh.getStream(fd) != nil {
				to = sh.getStream(fd)
			} else if err != nil && target != "-" && r.FD == shellparse.Stdout {
				to = sh.openOutput(target, false)
			}
		}
		if r.Variable != "" {
			sh.setVariable(r.Variable, strconv.Itoa(r.FD))
		}
		sh.streams[min(r.FD, len(sh.streams)-1)] = to
	}
}

// lookupDevice returns the stream for a device path such as /dev/stderr.
func (sh *shell) lookupDevice(name string) (s *stream, isDevice bool) {
	if fd := slices.Index([]string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}, strings.ToLower(name)); fd >= 0 {
		return sh.getStream(fd), true
	}
	switch strings.ToLower(name) {
	case "/dev/null", "nul":
		return newInputStream(""), true
	case "/dev/tty", "/dev/console", "con":
		return &stream{write: sh.writeToSink}, true
	}
	for _, prefix := range []string{"/dev/fd/", "/proc/self/fd/"} {
		if number, ok := strings.CutPrefix(name, prefix); ok {
			fd, _ := strconv.Atoi(number)
			return sh.getStream(fd), true
		}
	}
	return nil, false
}
