package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
)

// isolatedVar marks the restarted process, so that it never restarts again.
const isolatedVar = "CTXLS_RIG_ISOLATED"

// Isolate runs the program again, with the same arguments, in a new network
// namespace that has only loopback, and exits with its status. It returns nil
// only in that second process. Call it from main or TestMain.
func Isolate() error {
	if os.Getenv(isolatedVar) != "" {
		return checkIsolated()
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args := []string{"--net"}
	if os.Geteuid() != 0 {
		args = append(args, "--map-root-user")
	}
	args = append(args, "sh", "-c", `ip link set lo up && exec "$@"`, "sh", self)
	cmd := exec.Command("unshare", append(args, os.Args[1:]...)...)
	cmd.Env = append(os.Environ(), isolatedVar+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return fmt.Errorf("entering a network namespace: %w", err)
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

// checkIsolated fails unless loopback is the only interface that is up.
func checkIsolated() error {
	if os.Getenv(isolatedVar) == "" {
		return errors.New("not in a network namespace: call rig.Isolate first")
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, in := range interfaces {
		if in.Flags&net.FlagUp != 0 && in.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("interface %s is up; harnesses run with loopback only", in.Name)
		}
	}
	return nil
}
