package karpenter_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

// A change of the default spec would replace users' nodes.
func TestTheDefaultClass(t *testing.T) {
	result := up(t, withClass(nil), obj{"tags": obj{"team": "a"}})
	discovery := list{obj{"tags": obj{"karpenter.sh/discovery": "prod"}}}
	annotations := stub.FieldManager()
	annotations["pulumi.com/waitFor"] = "condition=Ready"
	assert.Equal(t, obj{
		"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass",
		"metadata": obj{"name": "default", "annotations": annotations},
		"spec": obj{
			"amiSelectorTerms": list{obj{"alias": "al2023@v20260101"}}, "role": result.Outputs["nodeIamRoleName"],
			"subnetSelectorTerms": discovery, "securityGroupSelectorTerms": discovery,
		},
	}, inputsOf(t, result, classID))
	assert.False(t, result.Child(classID).Secret("spec"), "a public parameter does not hide the diff")
}

func TestAClassTakesItsIdentityFromTheComponent(t *testing.T) {
	existing := obj{"createNodeIamRole": false, "nodeIamRoleArn": roleARN}
	assert.Equal(t, "n", at(t, up(t, withClass(nil), existing), classID, "spec.role"))
	withProfile := up(t, withClass(nil), obj{"createInstanceProfile": true})
	assert.Equal(t, withProfile.Outputs["instanceProfileName"], at(t, withProfile, classID, "spec.instanceProfile"))
	assert.Nil(t, at(t, withProfile, classID, "spec.role"))
	assert.Nil(t, at(t, up(t, withClass(obj{"instanceProfile": "mine"})), classID, "spec.role"))
}

func TestClassFieldsGetTheCRDsSpelling(t *testing.T) {
	result := up(t, obj{"clusterIpFamily": "ipv6", "tags": obj{"team": "a", "env": "b", "kubernetes.io/cluster/x": "owned"}}, withClass(obj{
		"inheritTags": true, "tags": obj{"team": "c"}, "associatePublicIpAddress": false, "userData": "\ufeff#!/bin/sh\r\necho\r\n",
		"metadataOptions":     obj{"httpPutResponseHopLimit": 2},
		"kubelet":             obj{"clusterDns": list{"10.0.0.10"}, "cpuCfsQuota": false, "imageGcHighThresholdPercent": 90},
		"blockDeviceMappings": list{obj{"deviceName": "/dev/xvda", "ebs": obj{"snapshotId": "snap-1", "kmsKeyId": keyID}}},
		"subnetSelectorTerms": list{obj{"id": "subnet-1", "tags": obj{}}},
		"extraSpec":           obj{"kubelet": obj{"maxPods": 9}, "context": "c", "detailedMonitoring": nil}, "detailedMonitoring": true,
	}))
	assert.Subset(t, at(t, result, classID, "spec"), obj{
		"tags": obj{"team": "c", "env": "b"}, "associatePublicIPAddress": false, "userData": "#!/bin/sh\necho\n", "context": "c",
		"metadataOptions":     obj{"httpPutResponseHopLimit": 2.0, "httpProtocolIPv6": "enabled"},
		"kubelet":             obj{"clusterDNS": list{"10.0.0.10"}, "cpuCFSQuota": false, "imageGCHighThresholdPercent": 90.0, "maxPods": 9.0},
		"blockDeviceMappings": list{obj{"deviceName": "/dev/xvda", "ebs": obj{"snapshotID": "snap-1", "kmsKeyID": keyID, "encrypted": true}}},
		"subnetSelectorTerms": list{obj{"id": "subnet-1"}},
	})
	assert.NotContains(t, at(t, result, classID, "spec"), "detailedMonitoring")
	assert.Equal(t, keyARN, statement(result, "AllowVolumeKeyGrants")["Resource"])
}

func TestSecretAndUnknownValuesReachTheSpec(t *testing.T) {
	secret := up(t, whole(nil, obj{"userData": stub.Secret("hush")}, obj{"taints": list{obj{"key": stub.Secret("k"), "effect": "NoSchedule"}}}))
	assert.True(t, secret.Child(classID).Secret("spec"))
	assert.True(t, secret.Child(poolID).Secret("spec"))
	for _, value := range []any{stub.Unknown, list{obj{"id": stub.Unknown}}} {
		class := obj{"subnetSelectorTerms": value, "amiSelectorTerms": value, "amiFamily": "Custom", "blockDeviceMappings": stub.Unknown}
		result := ok(t, newEngine().Preview(prod(whole(nil, class, obj{"requirements": stub.Unknown}))))
		assert.Equal(t, []any{stub.Unknown, stub.Unknown}, []any{at(t, result, classID, "spec"), at(t, result, poolID, "spec")})
		assert.Empty(t, result.Warnings)
	}
}

func TestTheControllerMayReadTheParametersThatClassesUse(t *testing.T) {
	const ssm = "arn:aws:ssm:us-east-1:"
	own := obj{"amiIdSsmParameterArns": list{ssm + "111122223333:parameter/own"}}
	readable := func(inputs obj) any { return statement(up(t, own, inputs), "AllowSSMReadActions")["Resource"] }
	for _, inputs := range []obj{withClass(nil), withImages(obj{"alias": "bottlerocket@latest"})} {
		assert.Equal(t, list{ssm + "111122223333:parameter/own", ssm + ":parameter/aws/service/*"}, readable(inputs))
	}
	assert.Equal(t, list{ssm + "111122223333:parameter/own", ssm + "111122223333:parameter/a/b", ssm + ":parameter/aws/service/c"},
		readable(withClass(obj{"amiFamily": "Custom", "amiSelectorTerms": list{obj{"ssmParameter": "/a/b"}, obj{"ssmParameter": "/aws/service/c"}}})))
}

func TestANewImageReleaseRollsNothingUntilTheTokenChanges(t *testing.T) {
	e := newEngine()
	image := func(controller, class obj) any {
		return at(t, ok(t, e.Up(prod(whole(controller, class, nil)))), classID, "spec.amiSelectorTerms").(list)[0].(obj)["alias"]
	}
	assert.Equal(t, "al2023@v20260101", image(nil, nil))
	e.Functions[parameterLookup] = releases("20260101", "20260202")
	assert.Equal(t, "al2023@v20260101", image(obj{"version": "1.13.0"}, obj{"tags": obj{"a": "b"}}))
	e.Functions[clusterLookup] = stub.Answer(obj{"version": "1.35"})
	assert.Equal(t, "al2023@v20260101", image(nil, nil))
	assert.Equal(t, "al2023@v20260202", image(nil, obj{"amiRollToken": "1"}))

	e.Functions[parameterLookup] = releases("20260303")
	assert.Equal(t, []string{`nodeClasses["default"].amiRollToken`}, e.Preview(prod(withClass(obj{"amiRollToken": "1"}))).FaultPaths(),
		"the held release has no image for the cluster's version")
	assert.Equal(t, "al2023@v20260303", image(obj{"kubernetesVersion": "1.35"}, obj{"amiRollToken": "1"}))
	assert.Equal(t, "al2023@latest", image(nil, obj{"amiSelectorTerms": list{obj{"alias": "al2023@latest"}}}))
}

func TestWhatIsMissingInAWSWarnsInAPreviewAndStopsAnUpdate(t *testing.T) {
	const class = `nodeClasses["default"].`
	nothing := stub.Answer(obj{"id": "region", "ids": list{}})
	custom := func(term obj) obj { return obj{"amiFamily": "Custom", "amiSelectorTerms": list{term}} }
	for _, tc := range []struct {
		token        string
		answer       stub.Function
		class        obj
		path, advice string
	}{
		{subnetLookup, nothing, nil, class + "subnetSelectorTerms", "tag each subnet of the nodes with karpenter.sh/discovery=prod"},
		{groupLookup, nothing, nil, class + "securityGroupSelectorTerms", "tag each security group"},
		{imageLookup, missing, custom(obj{"name": "mine-*"}), class + "amiSelectorTerms", "matches no image"},
		{imageLookup, missing, custom(obj{"tags": obj{"stage": "none"}}), class + "amiSelectorTerms", "matches no image"},
		{parameterLookup, missing, custom(obj{"ssmParameter": "/mine"}), class + "amiSelectorTerms", "matches no image"},
		{agentLookup, missing, nil, "controller", "no add-on eks-pod-identity-agent; install that add-on"},
	} {
		e := newEngine()
		e.Functions[tc.token] = tc.answer
		assert.Equal(t, []string{tc.path}, ok(t, e.Preview(prod(withClass(tc.class)))).WarningPaths())
		stopped := e.Up(prod(withClass(tc.class)))
		assert.Equal(t, []string{tc.path}, stopped.FaultPaths())
		assert.ErrorContains(t, stopped.Err, tc.advice)
		assert.Empty(t, stopped.Children)
	}
}

func TestSelectorsAreLookedUpAsKarpenterReadsThem(t *testing.T) {
	e := newEngine()
	e.Functions[subnetLookup] = func(args obj) (obj, error) {
		if assert.ObjectsAreEqual(args["filters"], list{obj{"name": "tag:a", "values": list{"b"}}, obj{"name": "tag-key", "values": list{"c"}}}) {
			return obj{"ids": list{"subnet-1"}}, nil
		}
		return obj{"id": "region"}, nil
	}
	class := obj{"subnetSelectorTerms": list{obj{"id": "subnet-0"}, obj{"tags": obj{"a": "b", "c": "*"}}}}
	one := ok(t, e.Up(prod(obj{"nodeClasses": obj{"a": class}})))
	assert.Len(t, ok(t, e.Up(prod(obj{"nodeClasses": obj{"a": class, "b": class}}))).Calls, len(one.Calls), "classes share their lookups")
}

func TestTheChecksInAWSCanBeLeftOut(t *testing.T) {
	for _, inputs := range []obj{{"prerequisites": obj{"checkPodIdentityAgent": false}}, {"irsa": obj{"oidcProviderArn": oidcARN}}} {
		e := newEngine()
		e.Functions = stub.AWS("aws", "us-east-1")
		class := obj{"waitForReady": false, "amiSelectorTerms": list{obj{"alias": "al2023@v20200101"}}}
		result := ok(t, e.Up(prod(inputs, whole(obj{"kubernetesVersion": "1.34"}, class, nil))))
		assert.Equal(t, stub.FieldManager(), at(t, result, classID, "metadata.annotations"))
	}
}

func TestClassWarnings(t *testing.T) {
	const class = `nodeClasses["default"]`
	for path, inputs := range map[string]obj{
		class + ".role":         withClass(obj{"role": "other"}),
		class + ".amiRollToken": withClass(obj{"amiRollToken": "1", "amiSelectorTerms": list{obj{"alias": "al2023@latest"}}}),
		class:                   withController(obj{"isolatedVpc": true}),
	} {
		assert.Equal(t, []string{path}, up(t, inputs).WarningPaths())
	}
	assert.Empty(t, up(t, withClass(obj{"role": "n"}), obj{"prerequisites": obj{"additionalNodeRoleArns": list{roleARN}}}).Warnings)
}

func TestClassRefusals(t *testing.T) {
	const c = `nodeClasses["default"].`
	alias := func(text string) obj { return obj{"alias": text} }
	subnets := func(terms ...any) obj { return withClass(obj{"subnetSelectorTerms": append(list{}, terms...)}) }
	volume := func(device string, ebs obj) obj { return obj{"deviceName": device, "rootVolume": true, "ebs": ebs} }
	ebs := func(fields obj) obj { return withClass(obj{"blockDeviceMappings": list{volume("a", fields)}}) }
	kubelet := func(fields obj) obj { return withClass(obj{"kubelet": fields}) }
	sized := obj{"volumeSize": "20Gi"}
	testRefusals(t, []refusal{
		{"key", obj{"nodeClasses": obj{"GPU": obj{}}}, `nodeClasses["GPU"]`},
		{"long key", obj{"nodeClasses": obj{text(64): obj{}}}, `nodeClasses["` + text(64) + `"]`},
		{"role and profile", withClass(obj{"role": "a", "instanceProfile": "b"}), c + "role"},
		{"role ARN", withClass(obj{"role": roleARN}), c + "role"},
		{"no role to default to", prod(withClass(nil), obj{"createNodeIamRole": false, "createIamRole": false, "createAccessEntry": false}), "nodeIamRoleArn"},
		{"Windows with a Linux entry", withImages(alias("windows2022@latest")), "accessEntryType"},

		{"alias beside a field", withImages(obj{"alias": "al2023@latest", "owner": "self"}), c + "amiSelectorTerms[0]"},
		{"alias beside a term", withImages(alias("al2023@latest"), obj{"id": "ami-1"}), c + "amiSelectorTerms[0]"},
		{"alias without a version", withImages(alias("al2023")), c + "amiSelectorTerms[0].alias"},
		{"unknown family", withImages(alias("ubuntu@latest")), c + "amiSelectorTerms[0].alias"},
		{"pinned Windows", prod(withImages(alias("windows2022@v1")), obj{"accessEntryType": "EC2_WINDOWS"}), c + "amiSelectorTerms[0].alias"},
		{"AL2 on a new cluster", withImages(alias("al2@latest")), c + "amiSelectorTerms[0].alias"},
		{"release that does not exist", withImages(alias("al2023@v20200101")), c + "amiSelectorTerms[0].alias"},
		{"no family", withImages(obj{"id": "ami-1"}), c + "amiFamily"},
		{"another family", withClass(obj{"amiFamily": "AL2023", "amiSelectorTerms": list{alias("bottlerocket@latest")}}), c + "amiFamily"},
		{"another family than the default's", withClass(obj{"amiFamily": "Bottlerocket"}), c + "amiFamily"},

		{"no terms", subnets(), c + "subnetSelectorTerms"},
		{"empty term", subnets(obj{}), c + "subnetSelectorTerms[0]"},
		{"31 terms", subnets(repeated(31, func(i string) any { return obj{"id": "subnet-" + i} })...), c + "subnetSelectorTerms"},
		{"id beside tags", subnets(obj{"id": "subnet-1", "tags": obj{"a": "b"}}), c + "subnetSelectorTerms[0]"},
		{"id of another kind", subnets(obj{"id": "sg-1"}), c + "subnetSelectorTerms[0].id"},
		{"empty tag value", subnets(obj{"tags": obj{"a": ""}}), c + `subnetSelectorTerms[0].tags["a"]`},
		{"name beside id", withClass(obj{"securityGroupSelectorTerms": list{obj{"id": "sg-1", "name": "a"}}}), c + "securityGroupSelectorTerms[0]"},
		{"owner alone", withClass(obj{"capacityReservationSelectorTerms": list{obj{"ownerId": stub.Account}}}), c + "capacityReservationSelectorTerms[0]"},
		{
			"too new for the controller", whole(obj{"version": "1.2.0"}, obj{"capacityReservationSelectorTerms": list{obj{"id": "cr-1"}}}, nil),
			c + "capacityReservationSelectorTerms",
		},

		{"reserved tag", withClass(obj{"tags": obj{"kubernetes.io/cluster/prod": "owned"}}), c + `tags["kubernetes.io/cluster/prod"]`},
		{"second root", withClass(obj{"blockDeviceMappings": list{volume("a", sized), volume("b", sized)}}), c + "blockDeviceMappings[1]"},
		{"no size", ebs(obj{}), c + "blockDeviceMappings[0].ebs"},
		{"size without a unit", ebs(obj{"volumeSize": "100"}), c + "blockDeviceMappings[0].ebs.volumeSize"},
		{"io2 without iops", ebs(obj{"volumeSize": "1Ti", "volumeType": "io2"}), c + "blockDeviceMappings[0].ebs.iops"},
		{"key without encryption", ebs(obj{"volumeSize": "1T", "kmsKeyId": keyID, "encrypted": false}), c + "blockDeviceMappings[0].ebs.kmsKeyId"},

		{"signal", kubelet(obj{"evictionHard": obj{"memory": "5%"}}), c + `kubelet.evictionHard["memory"]`},
		{"soft eviction without grace", kubelet(obj{"evictionSoft": obj{"pid.available": "5%"}}), c + `kubelet.evictionSoft["pid.available"]`},
		{"negative reservation", kubelet(obj{"kubeReserved": obj{"cpu": "-1"}}), c + `kubelet.kubeReserved["cpu"]`},
		{"image collection", kubelet(obj{"imageGcHighThresholdPercent": 70}), c + "kubelet.imageGcHighThresholdPercent"},
		{"long user data", withClass(obj{"userData": text(16385)}), c + "userData"},
		{"a script for Bottlerocket", withClass(obj{"userData": "#!/bin/sh\necho a", "amiSelectorTerms": list{alias("bottlerocket@latest")}}), c + "userData"},
		{"timeout", withClass(obj{"deleteTimeout": "1d"}), c + "deleteTimeout"},
	})
}
