package karpenter

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/kube"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/lookup"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
)

const defaultFamily = "al2023"

// releaseParameters are where Karpenter looks for one release of a family, by Kubernetes version and release.
var releaseParameters = map[string]string{
	"al2":          "/aws/service/eks/optimized-ami/%[1]s/amazon-linux-2/amazon-eks-node-%[1]s-%[2]s/image_id",
	"al2023":       "/aws/service/eks/optimized-ami/%[1]s/amazon-linux-2023/x86_64/standard/amazon-eks-node-al2023-x86_64-standard-%[1]s-%[2]s/image_id",
	"bottlerocket": "/aws/service/bottlerocket/aws-k8s-%[1]s/x86_64/%[2]s/image_id",
}

func (a *Args) givenKubernetesVersion() input.String {
	if a.Controller == nil {
		return input.String{}
	}
	return a.Controller.KubernetesVersion
}

// lookUpKubernetesVersion asks the cluster only if the answer is needed and not given.
func (b *builder) lookUpKubernetesVersion() lookup.Result[string] {
	needed := b.args.Controller != nil
	for _, class := range b.classes {
		needed = needed || !class.AmiSelectorTerms.Given() || class.alias().Given()
	}
	if given := b.args.givenKubernetesVersion(); given.Given() || !needed {
		return lookup.Ready(given)
	}
	return lookup.Field(b.env.LookUpCluster(b.args.ClusterName), func(cluster eks.LookupClusterResult) string { return cluster.Version })
}

// parameter starts to read an SSM parameter; one that does not exist is absent.
func (b *builder) parameter(name input.String, path input.Path) lookup.Result[string] {
	return b.once("parameter", name, func() lookup.Result[string] {
		return lookup.Field(awsenv.Call[findings](b.Scope, "aws:ssm/getParameter:getParameter", tree{"name": name.Get(), "withDecryption": false},
			lookup.Query{Path: path, What: "the image's SSM parameter", Arguments: []input.String{name}, Optional: true},
		), func(parameter findings) string { return parameter.Value })
	})
}

// newestAlias names the recommended release of the default family.
func (b *builder) newestAlias(path input.Path) input.String {
	release := b.parameter(input.Map(b.kubernetes, func(version string) string {
		return "/aws/service/eks/optimized-ami/" + version + "/amazon-linux-2023/x86_64/standard/recommended/release_version"
	}), path)()
	if !release.Present() {
		b.Fault(path, "has no default, because AWS lists no Amazon Linux 2023 image for Kubernetes %s; select an image", b.kubernetes)
	}
	// The release reads like 1.34.1-20260101. The provider marks every parameter as secret, even this public one.
	date := release.Get()[strings.LastIndex(release.Get(), "-")+1:]
	return input.Marked(defaultFamily+"@v"+date, input.Marks{Unknown: release.Marks().Unknown})
}

// holdImages gives each class without an image the release that it has had since its last roll, and
// checks every alias against the cluster's version.
func (b *builder) holdImages() error {
	var checks []func()
	for key, class := range input.Sorted(b.classes) {
		path := class.AmiSelectorTerms.Path()
		if class.AmiSelectorTerms.Given() {
			checks = append(checks, b.startAliasCheck(class, class.alias(), "use a version that AWS has published for it"))
			continue
		}
		newest := b.newestAlias(path)
		if b.Err() != nil {
			return nil
		}
		held, err := pin.Hold(b.Scope, classSuffix(key), input.Derive(func(r *input.Reader) string {
			return b.args.givenKubernetesVersion().Read(r) + "/" + class.AmiRollToken.Read(r)
		}), newest)
		if err != nil {
			return err
		}
		if held.Get() != newest.Get() && !held.Marks().Unknown && !newest.Marks().Unknown {
			b.Info("%s holds the image %s; change its amiRollToken to move its nodes to %s", class.Path, held, newest)
			checks = append(checks, b.startAliasCheck(class, held.At(class.AmiRollToken.Path()), "change amiRollToken to take the newest"))
		}
		class.AmiSelectorTerms = input.Of([]AmiSelectorTerm{{Alias: held}})
		b.classes[key] = class
	}
	for _, finish := range checks {
		finish()
	}
	return nil
}

// startAliasCheck refuses an alias that has no image for the cluster's version. Karpenter would launch nothing.
func (b *builder) startAliasCheck(class NodeClass, alias input.String, remedy string) (finish func()) {
	family, release, _ := strings.Cut(alias.Get(), "@")
	minor, known := kube.Minor(b.kubernetes)
	switch {
	case known && family == "al2" && minor >= 33:
		b.Fault(alias.Path(), "is Amazon Linux 2, which has no images from Kubernetes 1.33 on; use al2023 or bottlerocket")
	case known && family == "windows2025" && minor < 35:
		b.Fault(alias.Path(), "needs Kubernetes 1.35 or later; use windows2022")
	case known && release != "latest" && family != "" && class.checksInAWS("amiSelectorTerms"):
		if family == "bottlerocket" {
			release = strings.TrimPrefix(release, "v")
		}
		name := fmt.Sprintf(releaseParameters[family], b.kubernetes.Get(), release)
		image := b.parameter(input.Marked(name, alias.Marks().Join(b.kubernetes.Marks())), alias.Path())
		return func() {
			if !image().Present() {
				b.Fault(alias.Path(), "%s has no image for Kubernetes %s, so no node could launch; %s", alias, b.kubernetes, remedy)
			}
		}
	}
	return func() {}
}

// imageParameters are the SSM parameters that the controller may read.
func (b *builder) imageParameters(r *input.Reader) []string {
	arns, here := distinct(b.args.AmiIDSsmParameterArns.Read(r)), b.permissions.place
	public := len(arns) == 0
	for _, class := range input.Sorted(b.classes) {
		public = public || !class.AmiSelectorTerms.Given()
		for _, term := range class.AmiSelectorTerms.Read(r) {
			public = public || term.Alias.Given()
			switch name := term.SsmParameter.Read(r); {
			case strings.HasPrefix(name, "arn:"):
				arns = append(arns, name)
			case strings.HasPrefix(name, "/aws/service/"):
				arns = append(arns, here.public(r, "ssm", "parameter"+name))
			case name != "":
				arns = append(arns, here.owned(r, "ssm", "parameter/"+strings.TrimPrefix(name, "/")))
			}
		}
	}
	if public {
		arns = append(arns, here.public(r, "ssm", "parameter/aws/service/*"))
	}
	return distinct(arns)
}
