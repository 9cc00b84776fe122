//go:build unix && !linux

package maskedio

import "syscall"

// setParentDeathSignal does nothing, because macOS has no such signal.
func setParentDeathSignal(*syscall.SysProcAttr) {}
