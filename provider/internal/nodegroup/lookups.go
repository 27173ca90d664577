package nodegroup

import (
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/awsenv"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/lookup"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/userdata"
)

// facts are what the children need to know of AWS, from an input or else a lookup. One that no child needs is absent.
type facts struct {
	partition, region                   input.String
	endpoint, ca, serviceCIDR, ipFamily input.String
	version, latestImage                input.String
	clusterSecurityGroup, vpc           input.String
	subnets, zones                      input.Strings
	instanceType                        input.Value[instanceTypeInfo]
	live                                input.Value[[]liveGroup]
}

// lookUp makes its calls in three rounds at most: each start comes before the first wait that could delay it.
func (b *builder) lookUp() error {
	f := &b.facts
	partition, region := lookup.Ready(f.partition), lookup.Ready(f.region)
	if b.hasRole() {
		partition = b.env.Partition()
	}
	if b.holdsImage() {
		region = b.env.Region()
	}
	if err := b.identify(); err != nil {
		return err
	}
	live := b.findLiveGroups()
	tagged := b.findClusterTaggedGroups()
	instanceType, checkArchitectures := b.describeInstanceTypes()

	cluster := &clusterLookup{builder: b}
	f.version = cluster.fill(b.findsImage(), b.KubernetesVersion, func(c eks.LookupClusterResult) string { return c.Version })
	latestImage := b.findLatestImage()
	f.subnets = b.chooseSubnets(cluster)
	subnets := b.describeSubnets()
	b.fillConnection(cluster)
	f.clusterSecurityGroup = b.chooseClusterSecurityGroup(cluster, tagged)
	b.fillPlace(cluster, subnets())

	f.partition, f.region, f.latestImage, f.instanceType, f.live = partition(), region(), latestImage(), instanceType(), live()
	checkArchitectures()
	cluster.checkAuthenticationMode()
	b.checkIPFamily()
	b.checkEFA()
	b.checkTagCounts()
	b.renderUserData()
	return nil
}

// clusterLookup describes the cluster when the first value is asked of it.
type clusterLookup struct {
	*builder
	result lookup.Result[eks.LookupClusterResult]
}

func (c *clusterLookup) get() input.Value[eks.LookupClusterResult] {
	if c.result == nil {
		c.result = c.env.LookUpCluster(c.ClusterName)
	}
	return c.result()
}

// fill gives the input if it is set, else the cluster's value if it is needed.
func (c *clusterLookup) fill(needed bool, given input.String, pick func(eks.LookupClusterResult) string) input.String {
	if given.Given() || !needed {
		return given
	}
	found := input.Map(c.get(), pick).At(given.Path())
	if text, known := found.Known(); known && text == "" {
		c.Fault(given.Path(), "is not set, and the cluster does not report it; wait until the cluster is active, or set it")
	}
	return found
}

func (c *clusterLookup) checkAuthenticationMode() {
	if c.result != nil && c.CreateAccessEntry.Get() && first(c.get().Get().AccessConfigs).AuthenticationMode == "CONFIG_MAP" {
		c.Fault(c.CreateAccessEntry.Path(), "the cluster's authentication mode is CONFIG_MAP, which has no access entries; "+
			"switch it to API_AND_CONFIG_MAP, or set this to false and map the role in aws-auth")
	}
}

func first[T any](list []T) (item T) {
	if len(list) > 0 {
		return list[0]
	}
	return item
}

func (b *builder) fillConnection(cluster *clusterLookup) {
	f, writesUserData := &b.facts, b.hasTemplate() && !b.UserDataOverride.Given()
	f.endpoint = cluster.fill(writesUserData, b.ClusterEndpoint, func(c eks.LookupClusterResult) string { return c.Endpoint })
	f.ca = cluster.fill(writesUserData, b.ClusterAuthBase64, func(c eks.LookupClusterResult) string {
		return first(c.CertificateAuthorities).Data
	})
	needsFamily := b.hasRole() && b.IAMRoleAttachCNIPolicy.Get() && !b.ClusterIPFamily.Given()
	f.serviceCIDR = cluster.fill(writesUserData || needsFamily, b.ClusterServiceCIDR, func(c eks.LookupClusterResult) string {
		if network := first(c.KubernetesNetworkConfigs); network.IpFamily == "ipv6" {
			return network.ServiceIpv6Cidr
		}
		return first(c.KubernetesNetworkConfigs).ServiceIpv4Cidr
	})
	f.ipFamily = b.ClusterIPFamily.Or(input.Map(f.serviceCIDR, familyOf))
}

func familyOf(cidr string) string { return userdata.Cluster{ServiceCIDR: cidr}.IPFamily() }

func (b *builder) chooseSubnets(cluster *clusterLookup) input.Strings {
	if !b.hasGroup() || b.SubnetIDs.Given() || b.AvailabilityZones.Given() {
		return b.SubnetIDs
	}
	b.Warn(b.SubnetIDs.Path(), "is not set, so nodes launch in the cluster's own subnets, which may have no route out; "+
		"list the subnets for nodes")
	return input.Map(cluster.get(), func(c eks.LookupClusterResult) []string {
		return slices.Sorted(slices.Values(c.VpcConfig.SubnetIds))
	}).At(b.SubnetIDs.Path())
}

type subnetInfo struct {
	Zone string `pulumi:"availabilityZone"`
	VPC  string `pulumi:"vpcId"`
}

func (b *builder) needsOneZone() bool {
	return b.hasGroup() && (b.hasEFA() || b.hasPlacementGroup() || b.isCapacityBlock())
}

func (b *builder) describeSubnets() lookup.Result[[]subnetInfo] {
	ids := input.Items(b.facts.subnets)
	switch {
	case b.needsOneZone() || b.hasAutoscaler():
	case b.hasSecurityGroup():
		ids = ids[:min(len(ids), 1)]
	default:
		return lookup.Ready(input.Value[[]subnetInfo]{})
	}
	var results []lookup.Result[subnetInfo]
	for _, id := range ids {
		results = append(results, call[subnetInfo](b, "aws:ec2/getSubnet:getSubnet", tree{"id": id.Get()}, lookup.Query{
			Path: id.Path(), What: "the subnet", Arguments: []input.String{id},
			IfMissing: "no subnet has this id in the provider's account and region; correct it",
		}))
	}
	return all(results, b.facts.subnets.Marks())
}

func (b *builder) fillPlace(cluster *clusterLookup, subnets input.Value[[]subnetInfo]) {
	f := &b.facts
	f.zones = b.AvailabilityZones
	if f.subnets.Present() {
		f.zones = input.Map(subnets, func(subnets []subnetInfo) (zones []string) {
			for _, subnet := range subnets {
				zones = append(zones, subnet.Zone)
			}
			return zones
		}).At(b.SubnetIDs.Path())
	}
	f.zones = input.Map(f.zones, sortedSet)
	if b.needsOneZone() && len(f.zones.Get()) > 1 {
		b.Fault(f.zones.Path(), "spans %d zones, and EFA, a cluster placement group and a Capacity Block each need one; "+
			"list only what is in one zone", len(f.zones.Get()))
	}
	switch {
	case !b.hasSecurityGroup():
	case f.subnets.Present():
		f.vpc = input.Map(subnets, func(subnets []subnetInfo) string { return first(subnets).VPC })
	default:
		f.vpc = input.Map(cluster.get(), func(c eks.LookupClusterResult) string { return c.VpcConfig.VpcId })
	}
}

func sortedSet(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

type idList struct {
	IDs []string `pulumi:"ids"`
}

// findClusterTaggedGroups matters because load balancer controllers reject a node that has two.
func (b *builder) findClusterTaggedGroups() lookup.Result[idList] {
	given := input.Derive(func(r *input.Reader) string {
		ids := slices.Clone(b.VPCSecurityGroupIDs.Read(r))
		for _, nic := range b.NetworkInterfaces {
			ids = append(ids, nic.SecurityGroups.Read(r)...)
		}
		return strings.Join(distinct(ids), ",")
	})
	none := given.Get() == "" && !given.Marks().Unknown
	if none || !b.hasTemplate() || b.ClusterPrimarySecurityGroupID.Given() || b.AttachClusterPrimarySecurityGroup.Given() {
		return lookup.Ready(input.Of(idList{}))
	}
	return call[idList](b, "aws:ec2/getSecurityGroups:getSecurityGroups", tree{"filters": []tree{
		{"name": "group-id", "values": strings.Split(given.Get(), ",")},
		{"name": "tag-key", "values": []string{clusterTagPrefix + b.ClusterName.Get()}},
	}}, lookup.Query{Path: b.VPCSecurityGroupIDs.Path(), What: "the security groups' tags", Arguments: []input.String{given, b.ClusterName}})
}

func (b *builder) chooseClusterSecurityGroup(cluster *clusterLookup, tagged lookup.Result[idList]) input.String {
	found := tagged()
	if found.Marks().Unknown {
		return input.Unknown[string]()
	}
	wanted := b.AttachClusterPrimarySecurityGroup.Or(input.Of(len(found.Get().IDs) == 0)).Get()
	return cluster.fill(b.hasTemplate() && wanted, b.ClusterPrimarySecurityGroupID, func(c eks.LookupClusterResult) string {
		return c.VpcConfig.ClusterSecurityGroupId
	})
}

func call[T any](b *builder, token string, arguments tree, query lookup.Query) lookup.Result[T] {
	return awsenv.Call[T](b.Scope, token, arguments, query)
}

// all joins lookups that are under way, leaving out those that found nothing.
func all[T any](results []lookup.Result[T], marks input.Marks) lookup.Result[[]T] {
	return sync.OnceValue(func() input.Value[[]T] {
		return input.Derive(func(r *input.Reader) (found []T) {
			for _, result := range results {
				if one := result(); one.Present() {
					found = append(found, one.Read(r))
				}
			}
			return found
		}).With(marks)
	})
}
