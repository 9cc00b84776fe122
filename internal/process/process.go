// Package process passes a command's arguments, environment and streams as values, so that only main
// accesses the real ones.
package process

import (
	"io"
	"os"
)

// Version is what every command prints for --version. A release sets it with
// the linker's -X flag.
var Version = "0.1.0"

// A Process is the input and output of one command.
type Process struct {
	Program        string   // argv[0]
	Args           []string // without the program's name
	Env            Env
	Dir            string // the working directory; empty if it has been deleted
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Exit           func(status int) // terminates work that cannot be cancelled
}

// Current describes the running process. Only main calls it.
func Current() Process {
	dir, _ := os.Getwd()
	return Process{
		Program: os.Args[0],
		Args:    os.Args[1:],
		Env:     os.Environ(),
		Dir:     dir,
		Stdin:   os.Stdin,
		Stdout:  os.Stdout,
		Stderr:  os.Stderr,
		Exit:    os.Exit,
	}
}
