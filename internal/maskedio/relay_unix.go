//go:build unix

package maskedio

import (
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"secrets-guard/internal/process"
)

const (
	relayHelper = "relay"

	drainRequestFD = 3 // reaches EOF when the command has exited
	drainReplyFD   = 4 // closed when the command's output has been written

	// maxBufferedBytes is the largest capacity that a process can give a pipe by default.
	maxBufferedBytes = 1 << 20
	// drainDelay exceeds the idle timeout after which redact.Writer writes an unterminated line.
	drainDelay = 200 * time.Millisecond
)

// A relay is a process that masks one output stream of a command. It is a separate
// process because a background job can keep the stream open after the command has exited.
type relay struct{ drainRequest, drainReply *os.File }

func startRelay(p process.Process, source *os.File, destination io.Writer, options Options) (*relay, error) {
	helper, err := newHelper(relayHelper)
	if err != nil {
		return nil, err
	}
	requestReader, requestWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer requestReader.Close()
	replyReader, replyWriter, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer replyWriter.Close()
	helper.Args = append(helper.Args, "--quiet="+strconv.FormatBool(options.Quiet), "--session="+options.SessionID)
	helper.Env = append(slices.Clip(p.Env), commandVariable+"="+options.command)
	helper.Stdin, helper.Stdout, helper.Stderr = source, destination, p.Stderr
	helper.ExtraFiles = []*os.File{requestReader, replyWriter}
	helper.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // no signal to a process group reaches it
	return &relay{drainRequest: requestWriter, drainReply: replyReader}, helper.Start()
}

// drain blocks until the relay has written the output that it had received before the call.
func (r *relay) drain() {
	_ = r.drainRequest.Close()
	_, _ = io.Copy(io.Discard, r.drainReply)
}

// runRelay is the main function of a relay.
func runRelay(p process.Process, options Options) int {
	syscall.CloseOnExec(drainRequestFD)
	syscall.CloseOnExec(drainReplyFD)
	p.Stdin = &relayInput{remainingBytes: maxBufferedBytes}
	return Filter(p, options)
}

// A relayInput reads stdin, and answers the drain request if stdin stays open after it.
// Otherwise the exit of the relay is the answer.
type relayInput struct {
	isRequested, isAnswered bool
	remainingBytes          int // upper bound on the unread bytes that precede the request
}

func (in *relayInput) Read(buffer []byte) (int, error) {
	if !in.isRequested {
		in.isRequested = selectReadable(nil, syscall.Stdin, drainRequestFD).IsSet(drainRequestFD)
	}
	if in.isRequested && !in.isAnswered &&
		(in.remainingBytes <= 0 || !selectReadable(&unix.Timeval{}, syscall.Stdin).IsSet(syscall.Stdin)) {
		in.isAnswered = true
		time.AfterFunc(drainDelay, func() { _ = syscall.Close(drainReplyFD) })
	}
	count, err := syscall.Read(syscall.Stdin, buffer)
	switch {
	case count == 0 || errors.Is(err, syscall.EIO): // Linux reports the EOF of a pseudo-terminal as EIO
		return 0, io.EOF
	case errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.EAGAIN):
		selectReadable(nil, syscall.Stdin)
		return 0, nil
	case err != nil:
		return 0, err
	case in.isRequested && !in.isAnswered:
		in.remainingBytes -= count
	}
	return count, nil
}

// selectReadable returns the descriptors that a read would not block on. A nil timeout waits for one.
// It uses select because poll does not support terminals on macOS.
func selectReadable(timeout *unix.Timeval, descriptors ...int) *unix.FdSet {
	for {
		var readable unix.FdSet
		for _, descriptor := range descriptors {
			readable.Set(descriptor)
		}
		if _, err := unix.Select(drainRequestFD+1, &readable, nil, nil, timeout); !errors.Is(err, syscall.EINTR) {
			return &readable
		}
	}
}
