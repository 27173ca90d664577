//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of any that a command leaves behind, as the engine does
// its providers, so that their CPU time is counted.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// timed gives the wall time of work, and the CPU time and summed peak memory of every process that it
// starts. It returns once they have all ended, so that none slows the next run.
func timed(work func() error) (sample, error) {
	earlier := childrenOf(os.Getpid())
	started := func() []int {
		return slices.DeleteFunc(childrenOf(os.Getpid()), func(pid int) bool { return slices.Contains(earlier, pid) })
	}
	memory, cpu, start := watchMemory(started), childrenCPU(), time.Now()
	err := work()
	result := sample{wall: time.Since(start).Seconds(), memory: memory()}
	for left := started(); len(left) > 0; left = started() {
		_, _ = unix.Wait4(left[0], nil, 0, nil) // It fails only if os/exec has just collected the process.
	}
	result.cpu = childrenCPU() - cpu
	return result, err
}

// watchMemory follows some processes and their descendants, until the function that it returns is called for the sum of their peaks.
func watchMemory(roots func() []int) func() float64 {
	stop, sum := make(chan struct{}), make(chan float64)
	go func() {
		peaks, total := map[int]float64{}, 0.0
		for {
			select {
			case <-stop:
				sum <- total
				return
			case <-time.After(100 * time.Millisecond):
			}
			for queue := roots(); len(queue) > 0; queue = append(queue[1:], childrenOf(queue[0])...) {
				if peak, err := peakMemory(queue[0]); err == nil { // A process may have ended since it was listed.
					total, peaks[queue[0]] = total+peak-peaks[queue[0]], peak
				}
			}
		}
	}()
	return func() float64 {
		close(stop)
		return <-sum
	}
}

func childrenOf(parent int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // A thread that has ended has no children.
		for field := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	return pids
}

func childrenCPU() float64 {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// peakMemory is a running process's, in megabytes. What wait4 reports is never below this process's own.
func peakMemory(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return megabytes(kibibytes * 1024), err
}

func megabytes(bytes float64) float64 { return bytes / 1e6 }
