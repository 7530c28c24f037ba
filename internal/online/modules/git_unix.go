//go:build unix

package modules

import "syscall"

// withoutTerminal leaves ssh nowhere to ask for a passphrase, or whether to trust a host.
func withoutTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
