package karpenter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

// Child names are part of the stack format.
var clusterChildren = []string{classID, poolID, "Pin nodeclass-default", releaseID, "Release crds"}

func TestAWholeKarpenter(t *testing.T) {
	result := up(t, whole(nil, nil, nil))
	assert.ElementsMatch(t, clusterChildren, without(result.IDs(), defaultChildren))
	assert.Empty(t, result.Warnings)
	assert.Subset(t, result.Outputs, obj{
		"controllerVersion": "1.14.1", "nodeClassNames": obj{"default": "default"}, "nodePoolNames": obj{"default": "default"},
	})
	first := ok(t, newEngine().Preview(prod(whole(nil, nil, nil), obj{"clusterName": stub.From(clusterURN, stub.Unknown)})))
	assert.Equal(t, result.IDs(), first.IDs())

	assert.Subset(t, inputsOf(t, result, "Release crds"), obj{
		"name": "karpenter-crd", "chart": "oci://public.ecr.aws/karpenter/karpenter-crd", "version": "1.14.1", "namespace": "kube-system",
		"values": obj{"additionalAnnotations": obj{"helm.sh/resource-policy": "keep"}},
	})
	assert.Subset(t, inputsOf(t, result, releaseID), obj{
		"name": "karpenter", "chart": "oci://public.ecr.aws/karpenter/karpenter", "version": "1.14.1", "namespace": "kube-system",
		"skipCrds": true, "skipAwait": false, "createNamespace": false, "timeout": 600.0,
	})
	assert.Equal(t, obj{
		"dnsPolicy":      "Default",
		"settings":       obj{"clusterName": "prod", "interruptionQueue": "Karpenter-prod", "eksControlPlane": true},
		"serviceAccount": obj{"name": "karpenter"},
		"controller":     obj{"env": list{obj{"name": "AWS_REGION", "value": "us-east-1"}}},
		"podAnnotations": obj{"kubenodes/identity": "6c10c24c4a22d362"},
	}, at(t, result, releaseID, "values"))
}

func TestEverythingInTheClusterGoesBeforeWhatItNeeds(t *testing.T) {
	result := up(t, whole(nil, nil, obj{"deleteTimeout": "2h"}), obj{
		"createInstanceProfile": true, "clusterIpFamily": "ipv6", "prerequisites": obj{"spotServiceLinkedRole": "create"},
		"iamRolePolicies": obj{"a": policyARN}, "nodeIamRoleAdditionalPolicies": obj{"a": policyARN},
	})
	order := []string{"Release crds", releaseID, classID, poolID}
	for i, id := range order {
		for _, other := range result.Children {
			if strings.Contains(other.URN, "$aws:") {
				assert.True(t, result.Child(id).DependsOn(other), "%s needs %s", id, other.ID)
			}
		}
		for _, earlier := range order[:i] {
			assert.True(t, result.Child(id).DependsOn(result.Child(earlier)), "%s needs %s", id, earlier)
		}
	}
	assert.Equal(t, "30m", result.Child(classID).Request.GetCustomTimeouts().GetDelete())
	assert.Equal(t, "2h", result.Child(poolID).Request.GetCustomTimeouts().GetDelete())
	assert.Equal(t, stub.FieldManager(), at(t, result, poolID, "metadata.annotations"), "no annotation shortens the wait for a drain")
}

func TestChartRoleAndAssociationAgreeOnTheServiceAccount(t *testing.T) {
	result := up(t, withController(obj{"releaseName": "nodes", "version": "v1.13.0", "keepCrds": false, "wait": false}), obj{
		"serviceAccount": "sa", "namespace": "ns", "irsa": obj{"oidcProviderArn": oidcARN}, "createPodIdentityAssociation": true,
	})
	assert.Equal(t, obj{"name": "sa", "annotations": obj{"eks.amazonaws.com/role-arn": result.Outputs["iamRoleArn"]}},
		at(t, result, releaseID, "values.serviceAccount"))
	assert.Subset(t, inputsOf(t, result, "PodIdentityAssociation pod-identity"), obj{"namespace": "ns", "serviceAccount": "sa"})
	assert.Contains(t, fmt.Sprint(statement(result, "IRSA")), "system:serviceaccount:ns:sa")
	assert.Subset(t, inputsOf(t, result, releaseID), obj{"name": "nodes", "version": "1.13.0", "createNamespace": true, "skipAwait": true})
	assert.Subset(t, inputsOf(t, result, "Release crds"), obj{"name": "nodes-crd", "version": "1.13.0", "namespace": "ns", "values": obj{}})
}

func TestANewIdentityRestartsThePods(t *testing.T) {
	seen := map[any]bool{}
	for _, inputs := range []obj{nil, {"iamRoleName": "other"}, {"irsa": obj{"oidcProviderArn": oidcARN}}, {"createIamRole": false}} {
		seen[fmt.Sprint(at(t, up(t, withController(nil), inputs), releaseID, "values.podAnnotations"))] = true
	}
	assert.Len(t, seen, 4)
}

func TestValuesAreLayered(t *testing.T) {
	result := up(t, withController(obj{
		"replicas": 1, "logLevel": "debug", "nodeSelector": obj{"a": "b"}, "tolerations": list{}, "isolatedVpc": true,
		"resources": obj{"limits": obj{"memory": "1Gi"}}, "clusterEndpoint": "https://api.example", "enableZonalShift": true,
		"featureGates": obj{"nodeRepair": true},
		"values": obj{
			"replicas": 3, "hostNetwork": true, "settings": obj{"clusterName": "prod"},
			"controller": obj{"env": list{obj{"name": "A", "value": "b"}}, "image": obj{"tag": "mine"}},
		},
		"valuesYaml": "\ufeff# Saved on Windows\r\nreplicas: 4\r\naffinity: null",
	}))
	assert.Subset(t, at(t, result, releaseID, "values"), obj{
		"replicas": 4.0, "logLevel": "debug", "nodeSelector": obj{"a": "b"}, "tolerations": list{}, "hostNetwork": true, "dnsPolicy": "Default",
		"settings": obj{
			"clusterName": "prod", "interruptionQueue": "Karpenter-prod", "eksControlPlane": true, "isolatedVPC": true,
			"clusterEndpoint": "https://api.example", "enableZonalShift": true, "featureGates": obj{"nodeRepair": true},
		},
		"controller": obj{
			"resources": obj{"limits": obj{"memory": "1Gi"}}, "image": obj{"tag": "mine", "digest": ""},
			"env": list{obj{"name": "A", "value": "b"}, obj{"name": "AWS_REGION", "value": "us-east-1"}},
		},
	})
	assert.Contains(t, result.Child(releaseID).Request.GetObject().GetFields()["valueYamlFiles"].String(), `affinity: null\ntolerations: []`)

	own := obj{"env": list{obj{"name": "AWS_REGION", "value": "mine"}}, "image": obj{"tag": "t", "digest": "d"}}
	assert.Equal(t, own, at(t, up(t, withController(obj{"values": obj{"controller": own}})), releaseID, "values.controller"))
}

func TestAQueueOfTheCallersOwnCanBeNamed(t *testing.T) {
	result := up(t, withController(obj{"valuesYaml": "settings: {interruptionQueue: mine}"}), obj{"enableSpotTermination": false})
	assert.Equal(t, "mine", at(t, result, releaseID, "values.settings.interruptionQueue"))
}

func TestASecretInValuesStaysSecret(t *testing.T) {
	nested := obj{"controller": obj{"env": list{obj{"name": "A", "value": stub.Secret("hush")}}}}
	result := up(t, withController(obj{"values": nested, "repositoryUsername": "u", "repositoryPassword": "p"}))
	assert.True(t, result.Child(releaseID).Secret("values"))
	assert.True(t, result.Child("Release crds").Secret("repositoryOpts"))
	err := newEngine().Preview(prod(withController(obj{"values": obj{"settings": obj{"clusterName": stub.Secret("hush")}}}))).Err
	assert.ErrorContains(t, err, "controller.values.settings.clusterName: ")
	assert.NotContains(t, err.Error(), "hush")
}

func TestControllerRefusals(t *testing.T) {
	c := withController
	testRefusals(t, []refusal{
		{"unknown block", obj{"controller": stub.Unknown}, "controller"},
		{"range", c(obj{"version": "^1.14"}), "controller.version"},
		{"minor alone", c(obj{"version": "1.14"}), "controller.version"},
		{"too old", c(obj{"version": "1.0.9"}), "controller.version"},
		{"too old for the cluster", c(obj{"version": "1.8.2", "kubernetesVersion": "1.35"}), "controller.version"},
		{"too new for the cluster", c(obj{"kubernetesVersion": "1.25"}), "controller.version"},
		{"Kubernetes patch", c(obj{"kubernetesVersion": "1.34.1"}), "controller.kubernetesVersion"},
		{"zonal shift", c(obj{"version": "1.11.0", "enableZonalShift": true}), "controller.enableZonalShift"},
		{"long release name", c(obj{"releaseName": text(50)}), "controller.releaseName"},
		{"repository", c(obj{"repository": "public.ecr.aws/karpenter"}), "controller.repository"},
		{"half a login", c(obj{"repositoryUsername": "u"}), "controller.repositoryPassword"},
		{"endpoint", c(obj{"clusterEndpoint": "api.example"}), "controller.clusterEndpoint"},
		{"feature gate", c(obj{"featureGates": obj{"NodeRepair": true}}), `controller.featureGates["NodeRepair"]`},
		{"resources", c(obj{"resources": obj{"limits": obj{"memory": "1GB"}}}), `controller.resources.limits["memory"]`},
		{"toleration without a key", c(obj{"tolerations": list{obj{}}}), "controller.tolerations[0]"},
		{"another cluster", c(obj{"values": obj{"settings": obj{"clusterName": "x"}}}), "controller.values.settings.clusterName"},
		{"another queue", c(obj{"values": obj{"settings": obj{"interruptionQueue": "x"}}}), "controller.values.settings.interruptionQueue"},
		{"another account", c(obj{"valuesYaml": "serviceAccount: {name: x}"}), "controller.valuesYaml"},
		{
			"another role", prod(c(obj{"valuesYaml": "serviceAccount: {annotations: {eks.amazonaws.com/role-arn: x}}"}), obj{"irsa": obj{"oidcProviderArn": oidcARN}}),
			"controller.valuesYaml",
		},
		{"variables as a map", c(obj{"values": obj{"controller": obj{"env": obj{"A": "b"}}}}), "controller.values.controller.env"},
		{"no mapping", c(obj{"valuesYaml": "values.yaml"}), "controller.valuesYaml"},
	})
}

func TestControllerWarnings(t *testing.T) {
	for _, controller := range []obj{{"version": "1.8.4"}, {"version": "1.15.0"}, {"version": "1.5.0"}, {"kubernetesVersion": "1.37"}} {
		assert.Equal(t, []string{"controller.version"}, up(t, obj{"controller": controller}).WarningPaths(), "%v", controller)
	}
}

func TestCRDsThatAreNotKeptCannotBeUninstalledByAccident(t *testing.T) {
	e := newEngine()
	ok(t, e.Up(prod(withController(obj{"keepCrds": false}))))
	for _, edit := range []obj{
		withController(obj{"keepCrds": false, "releaseName": "other"}), withController(obj{"installCrds": false}), {"nodeClasses": obj{"a": obj{}}},
	} {
		assert.Equal(t, []string{"controller"}, e.Preview(prod(edit)).FaultPaths(), "%v", edit)
	}
	ok(t, e.Up(prod(withController(nil))))
	assert.Nil(t, ok(t, e.Up(prod(withController(obj{"installCrds": false})))).Child("Release crds"))
}
