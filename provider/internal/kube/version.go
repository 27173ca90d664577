package kube

import (
	"strconv"
	"strings"

	"github.com/kubenodes/pulumi-kubenodes/provider/internal/check"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/input"
)

// Version is the rule for a Kubernetes version as EKS names it.
var Version = check.Matches(`1\.\d{1,3}`, `is not a Kubernetes version; write major and minor alone, like "1.34"`)

// Minor is the minor of such a version, if that is known and valid.
func Minor(version input.String) (int, bool) {
	minor, err := strconv.Atoi(strings.TrimPrefix(version.Get(), "1."))
	return minor, err == nil
}
