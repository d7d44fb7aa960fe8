//go:build unix

package mcptools

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren makes cmd.Cancel end the processes that cmd starts too.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
