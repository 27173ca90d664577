package lab

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/blang/semver"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab/process"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/tools"
)

// Workspace is a private Pulumi home with a file backend. It is also the CLI of the Automation API,
// whose own would pass on the caller's environment.
type Workspace struct {
	// Dir is the project's directory.
	Dir string
	// Env is the whole environment of the CLI and its plugins.
	Env []string

	home, cli string
	remove    func()
	running   atomic.Pointer[process.Process]
}

// NewWorkspace is a workspace with no plugin of its own, which reaches these services.
func NewWorkspace(services ...Service) (*Workspace, error) {
	cli, err := tools.Pulumi()
	if err != nil {
		return nil, err
	}
	home, remove, err := process.TempDir()
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: filepath.Join(home, "project"), home: home, cli: cli, remove: remove}
	w.Env = append(sealedEnv(),
		"HOME="+home, "TMPDIR="+home, "PULUMI_HOME="+filepath.Join(home, ".pulumi"), "PULUMI_BACKEND_URL=file://"+home,
		"PULUMI_CONFIG_PASSPHRASE=lab", "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_REGISTRY_RESOLVE=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true", "KUBECONFIG="+filepath.Join(home, "no-kubeconfig"))
	err = os.Mkdir(w.Dir, 0o755)
	for _, service := range services {
		w.Env = append(w.Env, service.Access().Env...)
		err = errors.Join(err, w.Install(service.Access().Plugins...))
	}
	return w, err
}

// Install links plugins into the workspace.
func (w *Workspace) Install(plugins ...Plugin) (err error) {
	for _, p := range plugins {
		dir := filepath.Join(w.home, ".pulumi", "plugins", p.Kind+"-"+p.Name+"-v"+p.Version)
		err = errors.Join(err, os.MkdirAll(dir, 0o755), os.Symlink(p.Path, filepath.Join(dir, "pulumi-"+p.Kind+"-"+p.Name)))
	}
	return err
}

// KeepProvider starts the Terraform provider of the workspace's one cloud, with the present environment, for all
// later runs, which halves their cost. It goes on with the work of a run that is killed.
func (w *Workspace) KeepProvider() (stop func(), err error) {
	path, err := tools.Bridge()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path)
	cmd.Dir, cmd.Env = w.Dir, w.Env
	bridge, address, err := process.StartPlugin(cmd)
	if err != nil {
		return nil, err
	}
	w.Env = append(w.Env, "LAB_KEPT_BRIDGE="+address)
	return bridge.Stop, nil
}

// Close removes the workspace.
func (w *Workspace) Close() { w.remove() }

// Kill kills the running CLI, as a power cut would.
func (w *Workspace) Kill() {
	if cli := w.running.Load(); cli != nil {
		cli.Stop()
	}
}

// Pulumi runs the CLI in the project's directory, and returns all that it printed.
func (w *Workspace) Pulumi(args ...string) (string, error) {
	stdout, stderr, _, err := w.Run(context.Background(), w.Dir, nil, nil, nil, nil, args...)
	return stdout + stderr, err
}

// Version implements auto.PulumiCommand.
func (*Workspace) Version() semver.Version { return semver.MustParse(tools.PulumiVersion) }

// Run implements auto.PulumiCommand.
func (w *Workspace) Run(
	ctx context.Context, dir string, stdin io.Reader, moreStdout, moreStderr []io.Writer, env []string, args ...string,
) (string, string, int, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, w.cli, append([]string{"--non-interactive"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Env = dir, stdin, slices.Concat(w.Env, env)
	cmd.Stdout = io.MultiWriter(append(moreStdout, &stdout)...)
	cmd.Stderr = io.MultiWriter(append(moreStderr, &stderr)...)
	cli, err := process.Start(cmd)
	if err != nil {
		return "", "", -1, err
	}
	w.running.Store(cli)
	if err = cli.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return stdout.String(), stderr.String(), cmd.ProcessState.ExitCode(), err
}
