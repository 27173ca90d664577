// Command standin takes the place of the pulumi-aws and pulumi-gcp plugins, which the lab cannot
// build. It serves the real Terraform provider through Pulumi's bridge, under the tokens and
// property names of the real plugin.
//
// Install it as resource-<package>-v<version>/pulumi-resource-<package>. LAB_BRIDGE is the path of
// the bridge, and LAB_PROVIDER_<package> that of the Terraform provider. LAB_KEPT_BRIDGE is the
// address of a running bridge to use instead.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab/process"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	pkg := strings.TrimPrefix(filepath.Base(os.Args[0]), "pulumi-resource-")
	_, version, _ := strings.Cut(filepath.Base(filepath.Dir(os.Args[0])), "-v")
	engine := os.Args[len(os.Args)-1]
	address, kept := os.LookupEnv("LAB_KEPT_BRIDGE")
	if !kept {
		cmd := exec.Command(os.Getenv("LAB_BRIDGE"), engine)
		cmd.Stderr = os.Stderr
		var err error
		if _, address, err = process.StartPlugin(cmd); err != nil {
			return err
		}
	}
	bridge, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), rpcutil.GrpcChannelOptions())
	if err != nil {
		return err
	}
	client := rpc.NewResourceProviderClient(bridge)
	arguments := []string{os.Getenv("LAB_PROVIDER_" + pkg), "--provider-name", pkg, "--include", terraformTypes(pkg)}
	if err := load(client, arguments); err != nil {
		return fmt.Errorf("loading the Terraform provider: %w", err)
	}
	known, err := loadSchema(client, arguments)
	if err != nil {
		return err
	}
	forwarder := forwarder{bridge: bridge, version: version, schema: known, kept: kept}
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Options: []grpc.ServerOption{grpc.UnknownServiceHandler(forwarder.handle)},
	})
	if err != nil {
		return err
	}
	fmt.Println(handle.Port)
	process.AwaitEngineExit(engine)
	return nil
}

// load does nothing in a bridge that an earlier run has loaded.
func load(bridge rpc.ResourceProviderClient, arguments []string) error {
	_, err := bridge.Parameterize(context.Background(), &rpc.ParameterizeRequest{
		Parameters: &rpc.ParameterizeRequest_Args{Args: &rpc.ParameterizeRequest_ParametersArgs{Args: arguments}},
	})
	if err != nil && strings.Contains(err.Error(), "already parameterized") {
		return nil
	}
	return err
}
