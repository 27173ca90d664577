//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/kubenodes/pulumi-kubenodes/tests/cmd/bench/declared"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/process"
)

// starter makes the command that starts a plugin, given the engine's address.
type starter func(engine string) (*exec.Cmd, error)

func startOurs(engine string) (*exec.Cmd, error) {
	path, err := plugin()
	return exec.Command(path, engine), err
}

func onStub(start starter, components []declared.Resource) contender {
	return func() (sample, error) { return new(stub).run(start, components) }
}

// run starts a plugin and asks for all the components at once, as the engine does. CPU time and
// memory are the plugin's alone.
func (s *stub) run(start starter, components []declared.Resource) (sample, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return sample{}, err
	}
	s.position = map[string]int{}
	address, server := listener.Addr().String(), grpc.NewServer(grpc.MaxRecvMsgSize(400<<20))
	rpc.RegisterResourceMonitorServer(server, s)
	rpc.RegisterEngineServer(server, stubLog{})
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()
	cmd, err := start(address)
	if err != nil {
		return sample{}, err
	}
	cmd.Stderr = os.Stderr

	began := time.Now()
	running, served, err := process.StartPlugin(cmd)
	if err != nil {
		return sample{}, err
	}
	err = s.constructAll(served, address, components)
	wall := time.Since(began)
	memory, memoryErr := peakMemory(cmd.Process.Pid)
	running.Stop()
	if err == nil && len(s.registered) < len(components) {
		err = errors.New("it registered fewer children than components")
	}
	if err := errors.Join(err, memoryErr); err != nil {
		return sample{}, fmt.Errorf("%s: %w", cmd, err)
	}
	return sample{wall.Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), memory}, nil
}

func (s *stub) constructAll(address, monitor string, components []declared.Resource) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), rpcutil.GrpcChannelOptions())
	if err != nil {
		return err
	}
	defer conn.Close()
	s.plugin = rpc.NewResourceProviderClient(conn)
	if _, err := s.plugin.Configure(context.Background(), &rpc.ConfigureRequest{AcceptSecrets: true, AcceptResources: true}); err != nil {
		return err
	}
	var all sync.WaitGroup
	failures := make(chan error, len(components))
	for _, component := range components {
		all.Go(func() {
			inputs, err := structpb.NewStruct(component.Inputs)
			if err == nil {
				_, err = s.plugin.Construct(context.Background(), &rpc.ConstructRequest{
					Project: "project", Stack: "stack", Type: component.Type, Name: component.Name, Inputs: inputs, DryRun: true,
					Parent: "urn:pulumi:stack::project::pulumi:pulumi:Stack::project-stack", MonitorEndpoint: monitor, AcceptsOutputValues: true,
				})
			}
			if err != nil {
				failures <- err
			}
		})
	}
	all.Wait()
	close(failures)
	return <-failures
}
