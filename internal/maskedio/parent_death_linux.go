package maskedio

import "syscall"

// setParentDeathSignal covers the interval between the command's start and [watchdog.watchGroup].
func setParentDeathSignal(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
