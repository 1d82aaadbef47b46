package peers

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"
)

// Run is what one process did.
type Run struct {
	Wall time.Duration
	// SQL is the time that dbt waited for the database.
	SQL time.Duration
	// Memory is the process's peak resident size, and MachineMemory the peak rise in what all
	// processes use, the server included. Both are in bytes, and zero where there is no /proc.
	Memory, MachineMemory int64
	Stdout                string
}

// quiet turns off each tool's usage reporting.
var quiet = []string{
	"DO_NOT_TRACK=1",
	"DBT_SEND_ANONYMOUS_USAGE_STATS=false",
	"SQLMESH__DISABLE_ANONYMIZED_ANALYTICS=true",
	"RUNTIME__DLTHUB_TELEMETRY=false",
}

// run times a program in the project's folder, which is also its home.
func (p Project) run(ctx context.Context, program string, args ...string) (Run, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.Dir, &stdout, &stderr
	cmd.Env = append(append(cmd.Environ(), quiet...), "HOME="+p.Dir, "TZ=UTC", "DDRUN_DATABASE="+string(p.Database))
	idle, start := machineMemory(), time.Now()
	if err := cmd.Start(); err != nil {
		return Run{}, err
	}
	var run Run
	done := make(chan error)
	go func() {
		err := cmd.Wait()
		run.Wall = time.Since(start)
		done <- err
	}()
	// Sampled, because the peak that wait4 reports starts at this process's own.
	status := fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-tick:
			run.Memory = max(run.Memory, sumFields(status, peakField))
			run.MachineMemory = max(run.MachineMemory, machineMemory()-idle)
		case err := <-done:
			if run.Stdout = stdout.String(); err != nil {
				err = fmt.Errorf("%s %v: %w\n%s%s", program, args, err, &stdout, &stderr)
			}
			return run, err
		}
	}
}

var (
	peakField  = regexp.MustCompile(`\nVmHWM:\s*(\d+) kB`)
	usedFields = regexp.MustCompile(`\n(?:AnonPages|Shmem): *(\d+) kB`)
)

func machineMemory() int64 { return sumFields("/proc/meminfo", usedFields) }

func sumFields(path string, fields *regexp.Regexp) (total int64) {
	text, _ := os.ReadFile(path)
	for _, match := range fields.FindAllSubmatch(text, -1) {
		kilobytes, _ := strconv.ParseInt(string(match[1]), 10, 64)
		total += kilobytes << 10
	}
	return total
}
