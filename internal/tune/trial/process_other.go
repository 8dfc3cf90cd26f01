//go:build !unix

package trial

import (
	"os"
	"os/exec"
	"strconv"
)

// isolate has the command's children stopped with it. If taskkill fails, package
// exec still kills the command itself.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// sweep does nothing: without process groups, the children of an ended process cannot be found.
func sweep(*os.Process) {}
