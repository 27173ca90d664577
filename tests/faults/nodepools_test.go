package faults_test

import (
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/kubenodes/pulumi-kubenodes/sdk/go/kubenodes/gke"
)

func declarePools(spot bool, tag string) program {
	return func(ctx *pulumi.Context, _ []cloud) error {
		_, err := gke.NewNodePools(ctx, "pools", &gke.NodePoolsArgs{
			ClusterName: pulumi.String(clusterName), ClusterLocation: pulumi.String(gkeRegion),
			NodeServiceAccount: &gke.NodePoolsNodeServiceAccountArgs{AccountId: pulumi.String("workers")},
			NodePools: map[string]gke.NodePoolsPoolArgs{
				"web":   {Autoscaling: pulumi.Bool(true), MinNodeCount: pulumi.Int(1), MaxNodeCount: pulumi.Int(5), Spot: pulumi.Bool(spot)},
				"batch": {NodeCount: pulumi.Int(1), Tags: pulumi.ToStringArray([]string{tag})},
			},
			WindowsNodePools: map[string]gke.NodePoolsPoolArgs{"asp": {NodeCount: pulumi.Int(1)}},
		})
		return err
	}
}

const gkeGrant = "container.defaultNodeServiceAccount to "

func poolFacts(web, batch string) []string {
	return []string{
		"account workers", gkeGrant + "workers", "pool web " + web + ", runs as workers", "pool batch " + batch + ", runs as workers",
		"pool asp of 3, spot false, tags [], runs as workers",
	}
}

var nodePools = component{
	name:  "nodepools",
	start: func(t *testing.T) []cloud { return []cloud{startProject(t)} },
	needs: map[string][]string{`pool .* runs as (.*)`: {"account $1", gkeGrant + "$1"}},
	phases: []phase{{
		name: "create", declare: declarePools(false, "a"),
		steps: map[string]int{"POST serviceAccounts": 1, "POST setIamPolicy": 1, "POST nodePools": 3},
		want:  poolFacts("of 3, spot false, tags []", "of 3, spot false, tags [a]"),
	}, {
		name: "update", before: func(clouds []cloud) { clouds[0].(project).scale(4) }, declare: declarePools(true, "b"),
		steps:   map[string]int{"POST nodePools": 1, "PUT nodePools": 1, "DELETE nodePools": 1},
		lookups: []string{"GET clusters", "GET instanceGroupManagers"},
		want:    poolFacts("of 12, spot true, tags []", "of 3, spot false, tags [b]"),
	}, {
		name:  "destroy",
		steps: map[string]int{"DELETE nodePools": 3, "POST setIamPolicy": 1, "DELETE serviceAccounts": 1},
	}},
}
