package process

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
)

// StartPlugin starts a Pulumi plugin, and gives the address that it serves.
func StartPlugin(cmd *exec.Cmd) (*Process, string, error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, "", err
	}
	plugin, err := Start(cmd)
	if err != nil {
		return nil, "", err
	}
	port, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		plugin.Stop()
		return nil, "", fmt.Errorf("reading the port of %s: %w", cmd.Path, err)
	}
	return plugin, "127.0.0.1:" + strings.TrimSpace(port), nil
}
