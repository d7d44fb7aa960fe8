//go:build !unix

package mcptools

import "os/exec"

// cancelWithChildren has no process groups to use here. Children end when their
// input closes.
func cancelWithChildren(*exec.Cmd) {}
