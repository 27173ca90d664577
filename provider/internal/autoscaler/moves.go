package autoscaler

import (
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/pin"
)

// Disabling the component deletes its records, so any edit may follow that.
const viaDisabled = "run one update with enabled: false, then make the change"

// refuseMoves stops the edits that give the workload another owner or place, since they could end
// without one. Every mode records the same names, so that a refused edit leaves the record as it was.
func (b *builder) refuseMoves() error {
	a, mode := b.args, b.args.deliveryMode()
	current := map[string]input.String{
		"deliveryMode": input.Of(mode), "namespace": b.namespace(), "releaseName": b.releaseName(),
		"applicationName": b.applicationName(), "argoNamespace": a.ArgoNamespace, "destination": b.destination(),
		"wrapperRelease": a.HelmReleaseName, "role": input.Of("").At(a.K8sIrsaRoleCreate.Path()),
	}
	if a.makesRole() {
		current["role"] = a.roleName()
	}
	recorded, err := pin.Guard(b.Scope, "install", current)
	if err != nil {
		return err
	}
	b.install = recorded
	if first := recorded.First("deliveryMode").Get(); first != mode {
		path := a.ArgoApplicationEnabled.Path()
		if first != byHelm && a.usesArgo() {
			path = a.ArgoApplicationUseHelm.Path()
		}
		b.Fault(path, "changes the delivery mode from %s to %s, and removing the old owner would delete the autoscaler; %s",
			first, mode, viaDisabled)
		return nil
	}
	fixed := []string{"namespace", "releaseName"}
	if a.usesArgo() {
		fixed = append(fixed, "applicationName", "argoNamespace", "destination")
	}
	if mode == byArgoHelm {
		fixed = append(fixed, "wrapperRelease")
	}
	for _, name := range fixed {
		if now, known := current[name].Known(); known && recorded.First(name).Get() != now {
			b.Fault(current[name].Path(), "moves the autoscaler from %q to %q, which takes the running one away before the new one "+
				"is known to work; %s. If it does not run, accept the change with: pulumi up --replace '%s'",
				recorded.First(name), current[name], viaDisabled, recorded.URN())
		}
	}
	if now, known := current["role"].Known(); known && a.usesArgo() && recorded.First("role").Get() != now {
		b.Fault(current["role"].Path(), "would delete the role %q while the autoscaler uses it, since the update does not wait for Argo CD; %s. "+
			"If it can do without a role until the next sync, accept the change with: pulumi up --replace '%s'",
			recorded.First("role"), viaDisabled, recorded.URN())
	}
	return nil
}

// refuseLeavingPodIdentity stops a change to IRSA while the association exists. EKS gives an association
// precedence when it admits a pod, and Pulumi deletes it only after the pod has restarted.
func (b *builder) refuseLeavingPodIdentity() error {
	a := b.args
	// An absent value keeps what is recorded; a name that is left out is forgotten.
	current := map[string]input.String{}
	if a.hasAssociation() {
		current["association"] = input.Of("exists")
	} else if !a.usesPodIdentity() {
		current["association"] = input.String{}
	}
	recorded, err := pin.Guard(b.Scope, "identity", current)
	b.identity = recorded
	if err == nil && !a.usesPodIdentity() && recorded.First("association").Get() != "" {
		b.Fault(a.IdentityMode.Path(), "changes from podIdentity to irsa, and the new pod would start with an association "+
			"that is then deleted; %s", viaDisabled)
	}
	return err
}

func (b *builder) confirmIdentity() error { return b.identity.Confirm(b.access...) }

// confirmInstall lets a first install that failed be corrected freely.
func (b *builder) confirmInstall() error { return b.install.Confirm(b.delivery) }
