package nodegroup

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/check"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/kube"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/lookup"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/to"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/userdata"
)

const (
	x86          = "x86_64"
	arm          = "arm64"
	lastAL2Minor = 32
)

// imageType is one value of amiType. <version> in its SSM parameter stands for the Kubernetes version.
type imageType struct {
	family                  userdata.Family
	architecture, parameter string
}

func al2(architecture, variant string) imageType {
	return imageType{userdata.AL2, architecture, "/aws/service/eks/optimized-ami/<version>/amazon-linux-2" + variant + "/recommended/image_id"}
}

func al2023(architecture, variant string) imageType {
	return imageType{userdata.AL2023, architecture,
		"/aws/service/eks/optimized-ami/<version>/amazon-linux-2023/" + architecture + "/" + variant + "/recommended/image_id"}
}

func bottlerocket(architecture, variant string) imageType {
	return imageType{userdata.Bottlerocket, architecture,
		"/aws/service/bottlerocket/aws-k8s-<version>" + variant + "/" + architecture + "/latest/image_id"}
}

func windows(year, edition string) imageType {
	return imageType{userdata.Windows, x86,
		"/aws/service/ami-windows-latest/Windows_Server-" + year + "-English-" + edition + "-EKS_Optimized-<version>/image_id"}
}

var imageTypes = map[string]imageType{
	"AL2_x86_64":                      al2(x86, ""),
	"AL2_x86_64_GPU":                  al2(x86, "-gpu"),
	"AL2_ARM_64":                      al2(arm, "-arm64"),
	"AL2023_x86_64_STANDARD":          al2023(x86, "standard"),
	"AL2023_x86_64_NVIDIA":            al2023(x86, "nvidia"),
	"AL2023_x86_64_NEURON":            al2023(x86, "neuron"),
	"AL2023_ARM_64_STANDARD":          al2023(arm, "standard"),
	"AL2023_ARM_64_NVIDIA":            al2023(arm, "nvidia"),
	"BOTTLEROCKET_x86_64":             bottlerocket(x86, ""),
	"BOTTLEROCKET_ARM_64":             bottlerocket(arm, ""),
	"BOTTLEROCKET_x86_64_FIPS":        bottlerocket(x86, "-fips"),
	"BOTTLEROCKET_ARM_64_FIPS":        bottlerocket(arm, "-fips"),
	"BOTTLEROCKET_x86_64_NVIDIA":      bottlerocket(x86, "-nvidia"),
	"BOTTLEROCKET_ARM_64_NVIDIA":      bottlerocket(arm, "-nvidia"),
	"BOTTLEROCKET_x86_64_NVIDIA_FIPS": bottlerocket(x86, "-nvidia-fips"),
	"BOTTLEROCKET_ARM_64_NVIDIA_FIPS": bottlerocket(arm, "-nvidia-fips"),
	"WINDOWS_CORE_2019_x86_64":        windows("2019", "Core"),
	"WINDOWS_CORE_2022_x86_64":        windows("2022", "Core"),
	"WINDOWS_CORE_2025_x86_64":        windows("2025", "Core"),
	"WINDOWS_FULL_2019_x86_64":        windows("2019", "Full"),
	"WINDOWS_FULL_2022_x86_64":        windows("2022", "Full"),
	"WINDOWS_FULL_2025_x86_64":        windows("2025", "Full"),
	"CUSTOM":                          {family: userdata.Custom},
}

var imageID = check.Matches(`ami-\w+|resolve:ssm:\S+`, "is not an image; write ami-<id> or resolve:ssm:<parameter>")

func (b *builder) findsImage() bool { return b.hasTemplate() && !b.AMIID.Given() }

func (b *builder) holdsImage() bool { return b.findsImage() && b.AMIUpdatePolicy.Get() == "hold" }

func (b *builder) launchesFromParameter() bool {
	return strings.HasPrefix(b.AMIID.Get(), "resolve:ssm:")
}

func (b *builder) checkImage() {
	name, known := b.AMIType.Known()
	if b.image = imageTypes[name]; known && b.image.family == "" {
		b.Fault(b.AMIType.Path(), "%.80q is not an image type; use one of %s", b.AMIType,
			strings.Join(slices.Sorted(maps.Keys(imageTypes)), ", "))
	}
	if !b.hasTemplate() {
		return
	}
	b.Check(b.AMIID, imageID)
	if b.Check(b.KubernetesVersion, kube.Version) && b.findsImage() && b.isPastAL2(b.KubernetesVersion) {
		b.refuseMissingImage(b.KubernetesVersion)
	}
	ownUserData := check.CountGiven(b.UserDataTemplatePath, b.UserDataTemplate, b.UserDataOverride) > 0
	if b.image.family == userdata.Custom && (!b.AMIID.Given() || !ownUserData) {
		b.Fault(b.AMIType.Path(), "CUSTOM has no image or user data of its own; set amiId and one of userDataTemplate, "+
			"userDataTemplatePath and userDataOverride, or use the type that your image was built from")
	}
	switch {
	case b.AMIID.Given():
		b.Ignored("with amiId", b.KubernetesVersion, b.AMIUpdatePolicy, b.AMIRollToken)
	case b.AMIUpdatePolicy.Get() == "latest":
		b.Ignored("with amiUpdatePolicy latest", b.AMIRollToken)
	}
	if b.findsImage() && b.image.family == userdata.AL2 {
		b.Warn(b.AMIType.Path(), "AWS stopped publishing Amazon Linux 2 images for EKS on 2025-11-26; move to AL2023 or Bottlerocket")
	}
}

func (b *builder) isPastAL2(version input.String) bool {
	minor, _ := kube.Minor(version)
	return b.image.family == userdata.AL2 && minor > lastAL2Minor
}

func (b *builder) parameter(version input.String) input.String {
	return input.Map(version, func(version string) string { return strings.Replace(b.image.parameter, "<version>", version, 1) })
}

func (b *builder) refuseMissingImage(version input.String) {
	b.Fault(b.AMIType.Path(), "AWS has no %s image for Kubernetes %s (no SSM parameter %s); "+
		"choose another amiType or kubernetesVersion, or set amiId", b.AMIType, version, b.parameter(version))
}

type parameterInfo struct {
	Value string `pulumi:"value"`
}

// findLatestImage gives an absent value if AWS has none. That is no fault yet if the version is the
// cluster's, because a group that holds an image must survive a control-plane upgrade.
func (b *builder) findLatestImage() lookup.Result[string] {
	if !b.findsImage() {
		return lookup.Ready(input.String{})
	}
	name := b.parameter(b.facts.version)
	found := lookup.Ready(input.Value[parameterInfo]{})
	if !b.isPastAL2(b.facts.version) {
		found = call[parameterInfo](b, "aws:ssm/getParameter:getParameter", tree{"name": name.Get()}, lookup.Query{
			Path: b.AMIType.Path(), What: "the image in SSM", Arguments: []input.String{name}, Optional: true,
		})
	}
	return func() input.String {
		parameter := found()
		if !parameter.Present() && (b.KubernetesVersion.Given() || !b.holdsImage()) {
			b.refuseMissingImage(b.facts.version)
		}
		// The provider marks every parameter secret, but these are public.
		return when(parameter.Present(), input.Marked(parameter.Get().Value, input.Marks{Unknown: parameter.Marks().Unknown}))
	}
}

func (b *builder) chooseImage() error {
	if !b.hasTemplate() {
		return nil
	}
	b.imageID = b.AMIID.Or(b.facts.latestImage)
	if b.holdsImage() {
		if err := b.holdImage(); err != nil {
			return err
		}
	}
	b.out.ImageID, b.out.LatestImageID = to.String(b.imageID), to.String(b.facts.latestImage)
	return nil
}

// holdImage keeps "<image> <the cluster's version then>". A version that was given is in the key instead.
func (b *builder) holdImage() error {
	latest, version := b.facts.latestImage, b.facts.version
	key := input.Derive(func(r *input.Reader) string {
		return strings.Join([]string{b.facts.region.Read(r), b.AMIType.Get(), b.KubernetesVersion.Read(r), b.AMIRollToken.Read(r)}, " ")
	})
	clusterVersion := when(!version.Given(), version).Get()
	candidate := input.Map(latest, func(image string) string { return image + " " + clusterVersion })
	held, err := pin.Hold(b.Scope, "ami", key, candidate.Or(input.Of("")))
	if err != nil {
		return err
	}
	image, heldVersion, _ := strings.Cut(held.Get(), " ")
	b.imageID = input.Marked(image, input.Marks{Unknown: held.Marks().Unknown})
	switch {
	case held.Marks().Unknown || latest.Marks().Unknown || image == latest.Get() && image != "":
	case image == "":
		b.refuseMissingImage(version)
	case !latest.Present():
		b.Warn(b.AMIType.Path(), "AWS has no %s image for the cluster's Kubernetes %s, so the nodes stay on %s; "+
			"move to another amiType", b.AMIType, version, image)
	case b.image.family == userdata.Windows:
		b.Warn(b.AMIRollToken.Path(), "the nodes stay on %s though %s is newer, and AWS withdraws Windows images after "+
			"four months, after which launches fail; change this input to roll", image, latest)
	case heldVersion != clusterVersion:
		b.Info("The nodes are behind the control plane: they stay on %s, and %s is the image for Kubernetes %s. "+
			"Change amiRollToken to roll them.", image, latest, version)
	default:
		b.Info("The nodes stay on %s, though %s is newer. Change amiRollToken to roll them.", image, latest)
	}
	return nil
}
