//go:build unix

package trial

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the command a process group, so that its children can be stopped with it.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// sweep kills what is left of the group, which would disturb the next run.
func sweep(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) } // usually nothing is left
