//go:build !unix

package cli

import (
	"os"

	"secrets-guard/internal/process"
)

func forwardedSignals() []os.Signal { return []os.Signal{os.Interrupt} }

// isTerminalSignal returns true, because Windows interrupts every process of a console.
func isTerminalSignal(process.Process, os.Signal) bool { return true }
