//go:build unix

package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func ownGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Both signals fail only when the group is already gone.
func interruptGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGTERM) }
func killGroup(leader *os.Process)      { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// guard kills the group if we die with no chance to, as by kill -9: a shell
// waits on a pipe that only our death closes. It returns what dismisses the shell.
func guard(leader *os.Process) (release func()) {
	shell := exec.Command("/bin/sh", "-c", `read _; kill -s KILL -- "-$0"`, strconv.Itoa(leader.Pid))
	ownGroup(shell) // out of reach of the terminal's Ctrl-C
	if _, err := shell.StdinPipe(); err != nil || shell.Start() != nil {
		return func() {} // a system with no shell goes unguarded
	}
	return func() {
		_ = shell.Process.Kill()
		_ = shell.Wait()
	}
}
