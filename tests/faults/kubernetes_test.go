package faults_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
)

// cluster is an API server, and the repository of the chart that goes on it.
type cluster struct {
	*lab.Kubernetes
	http.Handler
	t      *testing.T
	charts *lab.Charts
}

func startCluster(t *testing.T) *cluster {
	server, charts := labtest.Start(t, lab.StartKubernetes), labtest.Start(t, lab.StartCharts)
	return &cluster{server, server.Proxy(), t, charts}
}

func (c *cluster) envFor(url string) []string {
	file := filepath.Join(c.t.TempDir(), "kubeconfig")
	require.NoError(c.t, os.WriteFile(file, fmt.Appendf(nil, `{"apiVersion": "v1", "kind": "Config", "current-context": "lab",
		"clusters": [{"name": "lab", "cluster": {"server": %q}}], "contexts": [{"name": "lab", "context": {"cluster": "lab"}}]}`, url), 0o600))
	return []string{"KUBECONFIG=" + file}
}

func (*cluster) parse(r *http.Request) call {
	collection := path.Base(r.URL.Path)
	if r.Method != http.MethodPost {
		collection = path.Base(path.Dir(r.URL.Path))
	}
	step := r.Method != http.MethodGet && !r.URL.Query().Has("dryRun")
	if !step {
		collection = "anything"
	}
	return call{
		action: r.Method + " " + collection, step: step,
		refuse: func(w http.ResponseWriter, throttle bool) {
			if throttle {
				w.Header().Set("Retry-After", "1")
			}
			http.Error(w, "the test refuses this call", refusalStatus(throttle))
		},
	}
}

func (c *cluster) observe(v *view) {
	list := func(path string) []lab.Object {
		objects, err := c.List(path)
		if !errors.Is(err, lab.ErrNotFound) {
			assert.NoError(c.t, err)
		}
		return objects
	}
	for _, deployment := range list("/apis/apps/v1/deployments") {
		if deployment.At("metadata", "deletionTimestamp") != nil {
			continue
		}
		v.running++
		if team := deployment.Text("spec", "template", "metadata", "annotations", "team"); team != "" {
			v.add("team", team)
		}
		identity := deployment.Text("spec", "template", "metadata", "annotations", "kubenodes/identity")
		if role, isIRSA := strings.CutPrefix(identity, "irsa:"); isIRSA {
			v.add("controller runs as", path.Base(role))
		} else {
			v.add("controller runs")
		}
	}
	for kind, objects := range map[string]string{"node": lab.NodeClaimsPath, "pool": lab.NodePoolsPath, "class": lab.NodeClassesPath} {
		for _, object := range list(objects) {
			v.add(kind, object.Text("metadata", "name"))
		}
	}
	for _, account := range list("/api/v1/serviceaccounts") {
		if role := account.Text("metadata", "annotations", "eks.amazonaws.com/role-arn"); role != "" {
			v.add("service account of", path.Base(role))
		}
	}
}

// repair removes a release that the stack does not know, and frees one that Helm takes to be busy.
func (c *cluster) repair(known func(string) bool, killed bool) {
	helm := func(args ...string) string {
		output, err := c.Run("", "helm", args...)
		assert.NoError(c.t, err)
		return output
	}
	var releases []struct{ Name, Namespace, Revision, Status string }
	assert.NoError(c.t, json.Unmarshal([]byte(helm("list", "--all-namespaces", "--deployed", "--failed", "--pending", "--output=json")), &releases))
	for _, release := range releases {
		switch pending := strings.HasPrefix(release.Status, "pending"); {
		case !known(release.Namespace + "/" + release.Name):
			helm("uninstall", release.Name, "--namespace", release.Namespace)
		case pending && killed:
			helm("rollback", release.Name, "--namespace", release.Namespace)
		case pending:
			helm("rollback", release.Name, release.Revision, "--namespace", release.Namespace)
		}
	}
}
