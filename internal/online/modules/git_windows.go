package modules

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// withoutTerminal leaves ssh nowhere to ask for a passphrase, or whether to trust a host.
func withoutTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
