package faults_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/gkeapi"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
)

const gkeRegion = "europe-west1"

// project is a Google Cloud project with one regional cluster.
type project struct{ *lab.GKE }

func startProject(t *testing.T) project {
	gke := labtest.Start(t, lab.StartGKE)
	gke.AddCluster(gkeapi.Cluster{Name: clusterName, Location: gkeRegion})
	return project{gke}
}

func (p project) envFor(url string) []string { return redirected(p, url) }

func (project) parse(r *http.Request) call {
	collection := path.Base(r.URL.Path)
	if _, method, custom := strings.Cut(collection, ":"); custom {
		collection = method
	} else if r.Method != http.MethodPost {
		collection = path.Base(path.Dir(r.URL.Path))
	}
	return call{
		action: r.Method + " " + collection,
		step:   r.Method != http.MethodGet && collection != "getIamPolicy", reveals: collection == "operations",
		refuse: func(w http.ResponseWriter, throttle bool) {
			status := refusalStatus(throttle)
			http.Error(w, fmt.Sprintf(`{"error": {"code": %d, "message": %q}}`, status, http.StatusText(status)), status)
		},
	}
}

func refusalStatus(throttle bool) int {
	if throttle {
		return http.StatusTooManyRequests
	}
	return http.StatusForbidden
}

func (p project) observe(v *view) {
	short := strings.NewReplacer("@"+gkeapi.Project+".iam.gserviceaccount.com", "", "serviceAccount:", "to ", "roles/", "").Replace
	for name, pool := range p.Pools(clusterName) {
		nodes, config := p.Nodes(clusterName, name), pool.Config
		if pool.Status == "RUNNING" {
			v.running += nodes
		}
		v.add(fmt.Sprintf("pool %s of %d, spot %t, tags %v, runs as %s",
			config.Labels["kubenodes/pool"], nodes, config.Spot, config.Tags, short(config.ServiceAccount)))
	}
	for _, email := range p.Accounts() {
		v.add("account", short(email))
	}
	for _, grant := range p.Grants(gkeapi.Project) {
		v.add(short(grant))
	}
}

func (p project) repair(known func(string) bool, _ bool) {
	p.FinishOperations()
	for name := range p.Pools(clusterName) {
		if !known("/" + name) {
			p.RemovePool(clusterName, name)
		}
	}
	for _, email := range p.Accounts() {
		if !known(email) {
			p.RemoveAccount(email)
		}
	}
}

// scale does what the autoscaler does.
func (p project) scale(perZone int64) {
	for name, pool := range p.Pools(clusterName) {
		if pool.Autoscaling != nil {
			p.Scale(clusterName, name, perZone)
		}
	}
}
