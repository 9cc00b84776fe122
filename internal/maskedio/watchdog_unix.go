//go:build unix

package maskedio

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"secrets-guard/internal/process"
)

const (
	sentinelHelper       = "sentinel"
	sentinelPollInterval = 250 * time.Millisecond
)

// A watchdog propagates SIGKILL, which cannot be forwarded, from the caller's process group
// to the command's. Agents send it to cancel a command and to end its background jobs.
//
// It is a process outside both groups that reads a group ID from a pipe. A second line
// dismisses it; at EOF it kills that group. The methods of a nil watchdog do nothing.
type watchdog struct {
	pipe    *os.File
	groupID int
}

// startWatchdog returns nil if the process cannot be started.
func startWatchdog() *watchdog {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer reader.Close()
	cmd := exec.Command("/bin/sh", "-c", `read -r group && { read -r line || kill -s KILL -- "-$group"; }`)
	cmd.Stdin, cmd.Env, cmd.Dir = reader, []string{}, "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if cmd.Start() != nil {
		return nil
	}
	return &watchdog{pipe: writer}
}

func (w *watchdog) watchGroup(groupID int) {
	if w != nil {
		w.groupID = groupID
		fmt.Fprintln(w.pipe, groupID)
	}
}

// release lets the caller exit. If the group still has members, a sentinel
// process in the caller's group inherits the pipe.
func (w *watchdog) release() {
	if w != nil && (!hasMembers(w.groupID) || startSentinel(w.groupID, w.pipe) != nil) {
		fmt.Fprintln(w.pipe)
	}
}

func startSentinel(groupID int, watchdogPipe *os.File) error {
	helper, err := newHelper(sentinelHelper)
	if err != nil {
		return err
	}
	// The sentinel must ignore SIGHUP, as a job under nohup does. Only Notify undoes Ignore in this process.
	signal.Ignore(syscall.SIGHUP)
	defer signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	defer writer.Close()
	fmt.Fprintln(writer, groupID)
	helper.Stdin, helper.Stdout, helper.Env, helper.Dir = reader, watchdogPipe, []string{}, "/"
	return helper.Start()
}

// runSentinel reads a process group ID from stdin, and writes a line when that group is empty.
func runSentinel(p process.Process) int {
	var groupID int
	if _, err := fmt.Fscan(p.Stdin, &groupID); err != nil {
		return 1
	}
	for hasMembers(groupID) {
		time.Sleep(sentinelPollInterval)
	}
	fmt.Fprintln(p.Stdout)
	return 0
}

func hasMembers(groupID int) bool { return syscall.Kill(-groupID, 0) == nil }
