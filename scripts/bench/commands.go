//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
)

// timeCommands runs the commands in turn, so that they share any noise, and
// leaves out the first round. A command with no program gets an empty series.
func timeCommands(dir string, rounds int, commands ...[]string) ([]series, error) {
	forgetOwnPeak()
	results := make([]series, len(commands))
	for round := range rounds + 1 {
		for i, args := range commands {
			if args[0] == "" {
				continue
			}
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Dir = dir
			start := time.Now()
			err := cmd.Run()
			wall, state := time.Since(start), cmd.ProcessState
			if err != nil && state.ExitCode() != 1 { // 1 means findings
				return nil, fmt.Errorf("%s in %s: %w", strings.Join(args, " "), dir, err)
			}
			if s := &results[i]; round > 0 {
				s.wall, s.cpu = append(s.wall, wall), append(s.cpu, state.UserTime()+state.SystemTime())
				s.peak = max(s.peak, peakMemory(state))
			}
		}
	}
	return results, nil
}

// forgetOwnPeak is for Linux, where a child's peak memory starts at its parent's.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file
}

func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

func (b *bench) check() error {
	single, err := b.write(promptFile(5_600))
	if err != nil {
		return err
	}
	for _, c := range []struct {
		work, dir string
		ms        float64
	}{{"`check` on wshobson/agents", b.agents, 54}, {"`check` on one 5.6 KB CLAUDE.md", single, 10}} {
		s, err := timeCommands(c.dir, 21, []string{b.ctxls, "check", "."}, []string{b.agnix, "."})
		if err != nil {
			return err
		}
		report(c.work, s[0], s[1], target{50, c.ms})
	}
	return nil
}

// countTokens uses real Markdown, since the counter remembers text that repeats.
func (b *bench) countTokens() error {
	var all strings.Builder
	err := filepath.WalkDir(b.agents, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".md" {
			return err
		}
		data, err := os.ReadFile(path)
		all.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	dir, err := b.write(project{"all.txt": all.String()})
	if err != nil {
		return err
	}
	s, err := timeCommands(dir, 7, []string{"env", "GOMAXPROCS=1", b.ctxls, "tokens", "all.txt"})
	if err != nil {
		return err
	}
	size := float64(all.Len()) / 1e6
	speed := size / percentile(s[0].wall, 50).Seconds()
	report(fmt.Sprintf("`tokens` on %.1f MB, one core: %.0f MB/s", size, speed), s[0], series{}, target{}, verdict("32 MB/s", speed >= 32))
	return nil
}

// growth compares each kind of input at its usual size and at ten times that.
func (b *bench) growth() error {
	for _, c := range []struct {
		work     string
		size     int
		generate func(int) project
		args     []string
	}{
		{"`check` on %d Python files", 2_000, python.project, []string{"check"}},
		{"`check` on %d Python files that each make a request", 500, requests, []string{"check"}},
		{"`check` on a prompt of %d bytes", 500_000, manifest, []string{"check"}},
		{"`prefix` on a prompt of %d bytes", 500_000, manifest, []string{"prefix", "agent.yaml"}},
		{"`check` on %d skills", 500, skills, []string{"check"}},
	} {
		var usual series
		for _, size := range []int{c.size, 10 * c.size} {
			dir, err := b.write(c.generate(size))
			if err != nil {
				return err
			}
			s, err := timeCommands(dir, 7, append([]string{b.ctxls}, c.args...))
			if err != nil {
				return err
			}
			if size == c.size {
				usual = s[0]
				report(fmt.Sprintf(c.work, size), usual, series{}, target{})
				continue
			}
			ratio := percentile(s[0].wall, 50).Seconds() / percentile(usual.wall, 50).Seconds()
			report(fmt.Sprintf(c.work, size), s[0], series{}, target{},
				verdict(fmt.Sprintf("×10 (is ×%.1f)", ratio), ratio <= 10 && s[0].peak <= 10*usual.peak))
		}
	}
	return nil
}
