//go:build hosts && linux

// Package hosts runs the real agent programs against a mock model and checks the requests that it
// receives. Run it with tests/hosts/run.
package hosts

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"secrets-guard/internal/testenv"
)

const isolatedVariable = "HOST_TESTS_ISOLATED"

func TestMain(f *testing.M) {
	var err error
	if os.Getenv(isolatedVariable) == "" {
		err = rerunIsolated()
	} else if err = raiseLoopback(); err == nil {
		testenv.Main(f)
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "host tests, in a network namespace of their own:", err)
		os.Exit(1)
	}
}

// rerunIsolated runs the tests again in a new network namespace, so that an agent can reach only the
// mock model.
func rerunIsolated() error {
	cmd := exec.Command("/proc/self/exe", os.Args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), isolatedVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Getuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	return cmd.Run()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
