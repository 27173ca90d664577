package nodepools

import "github.com/kubenodes/pulumi-kubenodes/provider/internal/input"

// Pool is one node pool.
type Pool struct {
	Path input.Path

	// Pins the pool's name in GKE, for imports. A pinned pool cannot be replaced. Without it the name is the
	// key and a hash of the settings that need a new pool. It becomes part of the pool's id, which Pulumi cannot encrypt.
	Name input.String `pulumi:"name"`
	// Any text; none by default. A change replaces the pool. Use it in place of `pulumi up --replace`.
	ReplaceToken input.String `pulumi:"replaceToken"`

	// Whether GKE's autoscaler sizes the pool. Without it the pool has a fixed size.
	Autoscaling input.Bool `pulumi:"autoscaling"`
	// Nodes per zone. A fixed pool needs it, and an autoscaled one does not use it.
	NodeCount input.Int `pulumi:"nodeCount" min:"0"`
	// Nodes per zone when an autoscaled pool is created; the minimum by default. A replacement starts at the
	// old pool's size if that is larger.
	InitialNodeCount input.Int `pulumi:"initialNodeCount" min:"0"`
	// The fewest nodes per zone; 0 by default.
	MinNodeCount input.Int `pulumi:"minNodeCount" min:"0"`
	// The most nodes per zone. An autoscaled pool needs this or `totalMaxNodeCount`.
	MaxNodeCount input.Int `pulumi:"maxNodeCount" min:"0"`
	// Another name for `minNodeCount`, with the same default.
	MinCount input.Int `pulumi:"minCount" min:"0"`
	// Another name for `maxNodeCount`; none by default.
	MaxCount input.Int `pulumi:"maxCount" min:"0"`
	// The fewest nodes in all zones together; 0 by default. It goes with `totalMaxNodeCount`.
	TotalMinNodeCount input.Int `pulumi:"totalMinNodeCount" min:"0"`
	// The most nodes in all zones together. Without it the limits are per zone.
	TotalMaxNodeCount input.Int `pulumi:"totalMaxNodeCount" min:"0"`
	// How the autoscaler spreads nodes over zones. Without it GKE decides.
	LocationPolicy input.String `pulumi:"locationPolicy" oneof:"BALANCED,ANY"`
	// The pool's zones; the cluster's by default. Removing it from an existing pool keeps the present zones.
	NodeLocations input.Strings `pulumi:"nodeLocations"`

	// The complete version of a pool without auto-upgrade; `minMasterVersion` by default.
	Version input.String `pulumi:"version"`
	// Whether GKE upgrades the nodes. True by default, except in a zonal cluster with no release channel.
	AutoUpgrade input.Bool `pulumi:"autoUpgrade"`
	// Whether GKE repairs unhealthy nodes.
	AutoRepair input.Bool `pulumi:"autoRepair" default:"true"`
	// How nodes are rolled.
	Strategy input.String `pulumi:"strategy" default:"SURGE" oneof:"SURGE,BLUE_GREEN"`
	// Extra nodes during a `SURGE` roll. With `maxUnavailable` it adds up to between 1 and 20.
	MaxSurge input.Int `pulumi:"maxSurge" default:"1" min:"0"`
	// Nodes that may be down during a `SURGE` roll.
	MaxUnavailable input.Int `pulumi:"maxUnavailable" default:"0" min:"0"`
	// How long a `BLUE_GREEN` roll keeps the drained nodes, in seconds, such as `600s`. Without it, GKE's one hour.
	NodePoolSoakDuration input.String `pulumi:"nodePoolSoakDuration"`
	// The pause after each batch of a `BLUE_GREEN` roll, in seconds, such as `60s`; none by default.
	BatchSoakDuration input.String `pulumi:"batchSoakDuration"`
	// The fraction of nodes in each batch of a `BLUE_GREEN` roll, above 0. Without it `batchNodeCount` applies.
	BatchPercentage input.Float `pulumi:"batchPercentage" min:"0" max:"1"`
	// The nodes in each batch of a `BLUE_GREEN` roll; 1 by default.
	BatchNodeCount input.Int `pulumi:"batchNodeCount" min:"1"`

	// The machine type; `e2-medium` by default, and `e2-standard-2` for Windows. A change rolls the nodes.
	MachineType input.String `pulumi:"machineType"`
	// The node image; `COS_CONTAINERD` by default, and `WINDOWS_LTSC_CONTAINERD` for Windows. A change rolls the nodes.
	ImageType input.String `pulumi:"imageType"`
	// The oldest CPU platform allowed, such as `Intel Ice Lake`; any by default. A change replaces the pool.
	MinCPUPlatform input.String `pulumi:"minCpuPlatform"`
	// Threads on each core, where 1 turns simultaneous multithreading off; the machine's own by default. A
	// change replaces the pool.
	ThreadsPerCore input.Int `pulumi:"threadsPerCore" min:"0" max:"2"`
	// Whether nodes can run VMs; false by default. A change replaces the pool.
	EnableNestedVirtualization input.Bool `pulumi:"enableNestedVirtualization"`
	// Whether nodes are Spot VMs; false by default. It adds no taint. A change replaces the pool.
	Spot input.Bool `pulumi:"spot"`
	// Whether nodes are preemptible VMs; false by default. A change replaces the pool.
	Preemptible input.Bool `pulumi:"preemptible"`

	// The size of the boot disk. A change rolls the nodes.
	DiskSizeGb input.Int `pulumi:"diskSizeGb" default:"100" min:"10"`
	// The type of the boot disk. Without it GKE picks one that suits the machine. A change rolls the nodes.
	DiskType input.String `pulumi:"diskType"`
	// The Cloud KMS key of the boot disk; a key of Google's by default. A change replaces the pool.
	BootDiskKmsKey input.String `pulumi:"bootDiskKmsKey"`
	// Local SSDs on SCSI; none by default. A change replaces the pool.
	LocalSsdCount input.Int `pulumi:"localSsdCount" min:"0"`
	// Local SSDs that back ephemeral storage; none by default. A change replaces the pool.
	LocalSsdEphemeralStorageCount input.Int `pulumi:"localSsdEphemeralStorageCount" min:"0"`
	// Local SSDs as raw NVMe block devices; none by default. A change replaces the pool.
	LocalNvmeSsdCount input.Int `pulumi:"localNvmeSsdCount" min:"0"`
	// A disk image with preloaded data, such as `global/images/models`; none by default. It needs image
	// streaming on the pool or the cluster. A change replaces the pool.
	SecondaryBootDisk input.String `pulumi:"secondaryBootDisk"`
	// What the secondary boot disk holds: container images (the default), or with `MODE_UNSPECIFIED` plain
	// data. A change replaces the pool.
	SecondaryBootDiskMode input.String `pulumi:"secondaryBootDiskMode" oneof:"CONTAINER_IMAGE_CACHE,MODE_UNSPECIFIED"`
	// Whether to turn image streaming on. Without it the cluster's setting applies. A change replaces the pool.
	EnableGcfs input.Bool `pulumi:"enableGcfs"`

	// GPUs on each node; none by default, apart from those built into the machine type. A change replaces the pool.
	AcceleratorCount input.Int `pulumi:"acceleratorCount" min:"0"`
	// The GPU model, such as `nvidia-l4`; none by default. A change replaces the pool.
	AcceleratorType input.String `pulumi:"acceleratorType"`
	// The size of multi-instance GPU partitions, such as `1g.5gb`; whole GPUs by default. A change replaces the pool.
	GpuPartitionSize input.String `pulumi:"gpuPartitionSize"`
	// The GPU driver to install. Without it GKE decides. A change replaces the pool.
	GpuDriverVersion input.String `pulumi:"gpuDriverVersion" oneof:"DEFAULT,LATEST,INSTALLATION_DISABLED"`
	// How containers share a GPU; not at all by default. A change replaces the pool.
	GpuSharingStrategy input.String `pulumi:"gpuSharingStrategy" oneof:"TIME_SHARING,MPS"`
	// The most containers on a shared GPU; 2 by default. A change replaces the pool.
	MaxSharedClientsPerGpu input.Int `pulumi:"maxSharedClientsPerGpu" min:"2"`

	// `COMPACT` puts the nodes close together in one zone; no placement by default. A change replaces the pool.
	PlacementPolicy input.String `pulumi:"placementPolicy"`
	// A Compute Engine resource policy to place the nodes by; none by default. A change replaces the pool.
	PolicyName input.String `pulumi:"policyName"`
	// The shape of a TPU slice, such as `2x2x2`; none by default. A change replaces the pool.
	TpuTopology input.String `pulumi:"tpuTopology"`
	// Whether nodes come only from ProvisioningRequests; false by default. Such a pool is autoscaled, starts
	// empty and uses no reservation. A change replaces the pool.
	QueuedProvisioning input.Bool `pulumi:"queuedProvisioning"`
	// Which reservations the nodes use. Without it GKE decides. A change replaces the pool.
	ConsumeReservationType input.String `pulumi:"consumeReservationType" oneof:"NO_RESERVATION,ANY_RESERVATION,SPECIFIC_RESERVATION"`
	// For `SPECIFIC_RESERVATION`, which needs it: `compute.googleapis.com/reservation-name`. A change replaces the pool.
	ReservationAffinityKey input.String `pulumi:"reservationAffinityKey"`
	// For `SPECIFIC_RESERVATION`, which needs it: the names of the reservations. A change replaces the pool.
	ReservationAffinityValues input.Strings `pulumi:"reservationAffinityValues"`
	// The sole-tenant nodes to run on; shared hosts by default. A change replaces the pool.
	NodeAffinity *NodeAffinity `pulumi:"nodeAffinity"`

	// The most pods on a node; the cluster's limit by default. A change replaces the pool.
	MaxPodsPerNode input.Int `pulumi:"maxPodsPerNode" min:"8"`
	// The name of an existing secondary range for pod addresses; the cluster's by default. A change replaces the pool.
	PodRange input.String `pulumi:"podRange"`
	// Whether nodes have internal addresses only; the cluster's setting by default.
	EnablePrivateNodes input.Bool `pulumi:"enablePrivateNodes"`
	// Whether to ask for the Google Virtual NIC; false by default. A change replaces the pool.
	EnableGvnic input.Bool `pulumi:"enableGvnic"`
	// Whether NCCL Fast Socket is on; false by default. It needs `enableGvnic`. To turn it off again, set it to false.
	EnableFastSocket input.Bool `pulumi:"enableFastSocket"`
	// `TIER_1` raises the egress bandwidth, and needs `enableGvnic`. Without it, the standard bandwidth.
	TotalEgressBandwidthTier input.String `pulumi:"totalEgressBandwidthTier" oneof:"TIER_1,TIER_UNSPECIFIED"`
	// Network tags besides `baseTags`; none by default.
	Tags input.Strings `pulumi:"tags"`

	// The e-mail address of this pool's service account, or `default`; the component's account by default. A
	// change replaces the pool.
	ServiceAccount input.String `pulumi:"serviceAccount"`
	// OAuth scopes besides `baseOauthScopes`; none by default. A change replaces the pool.
	OauthScopes input.Strings `pulumi:"oauthScopes"`
	// Which metadata server pods see; the component's `nodeMetadata` by default.
	NodeMetadata input.String `pulumi:"nodeMetadata" oneof:"GKE_METADATA,GCE_METADATA,GKE_METADATA_SERVER,EXPOSE,UNSPECIFIED"`
	// Whether nodes use Secure Boot. A change replaces the pool.
	EnableSecureBoot input.Bool `pulumi:"enableSecureBoot" default:"false"`
	// Whether the nodes' boot integrity is monitored. A change replaces the pool.
	EnableIntegrityMonitoring input.Bool `pulumi:"enableIntegrityMonitoring" default:"true"`
	// Whether to ask for Confidential VMs. Without it the cluster's setting applies. A change replaces the pool.
	EnableConfidentialNodes input.Bool `pulumi:"enableConfidentialNodes"`
	// Whether the boot disk is a Hyperdisk in confidential mode; false by default. It needs `bootDiskKmsKey`. A
	// change replaces the pool.
	EnableConfidentialStorage input.Bool `pulumi:"enableConfidentialStorage"`

	// Kubernetes labels, which win over `baseLabels`; none by default.
	Labels input.StringMap `pulumi:"labels"`
	// Google Cloud labels, which win over `baseResourceLabels`; none by default.
	ResourceLabels input.StringMap `pulumi:"resourceLabels"`
	// Instance metadata, which wins over `baseMetadata`; none by default. A change replaces the pool.
	Metadata input.StringMap `pulumi:"metadata"`
	// Taints by key, which win over `baseTaints`; none by default.
	Taint input.Value[map[string]Taint] `pulumi:"taint"`

	// The logging agent's throughput; the cluster's setting by default.
	LoggingVariant input.String `pulumi:"loggingVariant" oneof:"DEFAULT,MAX_THROUGHPUT"`
	// Kernel settings; GKE's by default. A change rolls the nodes. An empty `sysctls` clears them.
	LinuxNodeConfig LinuxNodeConfig `pulumi:"linuxNodeConfig"`
	// The kubelet's CPU manager policy; `none` by default. A change rolls the nodes.
	CPUManagerPolicy input.String `pulumi:"cpuManagerPolicy" oneof:"none,static"`
	// Whether the kubelet enforces CPU limits; true by default. A change rolls the nodes.
	CPUCfsQuota input.Bool `pulumi:"cpuCfsQuota"`
	// The period over which CPU limits are enforced; the kubelet's `100ms` by default. A change rolls the nodes.
	CPUCfsQuotaPeriod input.String `pulumi:"cpuCfsQuotaPeriod"`
	// The most processes in a pod; GKE's limit by default. A change rolls the nodes.
	PodPidsLimit input.Int `pulumi:"podPidsLimit" min:"1024" max:"4194303"`
}

// LinuxNodeConfig holds the kernel settings of a Linux pool.
type LinuxNodeConfig struct {
	// Kernel parameters by name, such as `net.core.somaxconn`; none by default.
	Sysctls input.StringMap `pulumi:"sysctls"`
	// The cgroup version. Without it GKE decides.
	CgroupMode input.String `pulumi:"cgroupMode" oneof:"CGROUP_MODE_V1,CGROUP_MODE_V2"`
}

// NodeAffinity selects sole-tenant nodes by a label.
type NodeAffinity struct {
	// The label, such as `compute.googleapis.com/node-group-name`.
	Key input.String `pulumi:"key,required"`
	// Whether the label must have one of the values, or none of them.
	Operator input.String `pulumi:"operator,required" oneof:"IN,NOT_IN"`
	// The values to compare the label with.
	Values input.Strings `pulumi:"values,required"`
}

func (p *Pool) kubeletKeys() []input.Any {
	return []input.Any{p.CPUManagerPolicy, p.CPUCfsQuota, p.CPUCfsQuotaPeriod, p.PodPidsLimit}
}

func (p *Pool) blueGreenKeys() []input.Any {
	return []input.Any{p.NodePoolSoakDuration, p.BatchSoakDuration, p.BatchPercentage, p.BatchNodeCount}
}
