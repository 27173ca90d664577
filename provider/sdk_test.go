package provider_test

import (
	"go/ast"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/provider"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/nodegroup"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/serve"
	"github.com/kubenodes/pulumi-kubenodes/provider/internal/stub"
)

// readers are the structs into which each package reads what it calls by token, as "<struct>" or,
// where one struct serves many functions, "<struct> <the field that is read>".
var readers = map[string]map[string]string{
	"nodegroup": {
		"aws:autoscaling/group:Group":                 "groupState",
		"aws:ec2/launchTemplate:LaunchTemplate":       "template",
		"aws:ec2/securityGroup:SecurityGroup":         "group",
		"aws:autoscaling/getAmiIds:getAmiIds":         "groupList",
		"aws:autoscaling/getGroup:getGroup":           "liveGroup",
		"aws:ec2/getInstances:getInstances":           "instanceList",
		"aws:ec2/getInstanceType:getInstanceType":     "instanceTypeInfo",
		"aws:ec2/getSecurityGroups:getSecurityGroups": "idList",
		"aws:ec2/getSubnet:getSubnet":                 "subnetInfo",
		"aws:ssm/getParameter:getParameter":           "parameterInfo",
	},
	"nodepools": {
		"gcp:container/nodePool:NodePool":                             "nodePool",
		"gcp:container/getCluster:getCluster":                         "cluster",
		"gcp:compute/getInstanceGroupManager:getInstanceGroupManager": "instanceGroup",
	},
	"karpenter": {
		"aws:ec2/getAmi:getAmi":                       "findings id",
		"aws:ec2/getSecurityGroups:getSecurityGroups": "findings ids",
		"aws:ec2/getSubnets:getSubnets":               "findings ids",
		"aws:eks/getAddon:getAddon":                   "findings id",
		"aws:kms/getKey:getKey":                       "findings arn",
		"aws:ssm/getParameter:getParameter":           "findings value",
	},
	"autoscaler": {},
}

var cloudToken = regexp.MustCompile(`(aws|gcp):(\w+)/(\w+):(\w+)`)

// sdks reads the Go SDKs in go.mod.
type sdks struct {
	t        *testing.T
	roots    map[string]string
	packages map[string]source
}

func newSDKs(t *testing.T) *sdks {
	s := &sdks{t, map[string]string{}, map[string]source{}}
	for cloud, module := range map[string]string{"aws": "pulumi-aws/sdk/v6", "gcp": "pulumi-gcp/sdk/v7"} {
		dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/pulumi/"+module).Output()
		require.NoError(t, err)
		s.roots[cloud] = filepath.Join(strings.TrimSpace(string(dir)), "go", cloud)
	}
	return s
}

// shapes are what a resource or function takes and gives.
func (s *sdks) shapes(token string) (args, result *shape) {
	parts := cloudToken.FindStringSubmatch(token)
	dir, member := filepath.Join(s.roots[parts[1]], strings.TrimSuffix(parts[2], "index")), parts[4]
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	require.NoError(s.t, err)
	own := slices.IndexFunc(files, func(file string) bool { return strings.EqualFold(filepath.Base(file), member+".go") })
	require.NotEqual(s.t, -1, own, "the SDK has no %s", token)
	text, err := os.ReadFile(files[own])
	require.NoError(s.t, err)
	require.True(s.t, strings.Contains(string(text), strconv.Quote(token)), "the SDK spells %s otherwise", token)

	if _, read := s.packages[dir]; !read {
		blocks, _ := filepath.Glob(filepath.Join(dir, "pulumiTypes*.go"))
		s.packages[dir] = readSource(s.t, blocks...)
	}
	pkg, declared := s.packages[dir], readSource(s.t, files[own]).structs
	maps.Copy(pkg.structs, declared)
	for name := range declared {
		switch plain := !strings.Contains(name, "Output"); {
		case plain && strings.HasSuffix(name, "Args") && (!ast.IsExported(name) || !ast.IsExported(member)):
			args = pkg.named(name)
		case name == member, plain && strings.HasSuffix(name, "Result"):
			result = pkg.named(name)
		}
	}
	return args, result
}

func ownFiles(t *testing.T, pkg string) []string {
	files, err := filepath.Glob(filepath.Join("internal", pkg, "*.go"))
	require.NoError(t, err)
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
}

// The components' own tests set every field of the launch template, the group and the node pool.
func TestWhatIsSentByTokenFitsTheSDKs(t *testing.T) {
	sdk, unsent := newSDKs(t), map[string]bool{}
	for pkg, byToken := range readers {
		for token := range byToken {
			unsent[token] = true
		}
		for _, file := range ownFiles(t, pkg) {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			for _, token := range cloudToken.FindAllString(string(text), -1) {
				unsent[token] = true
			}
		}
	}
	takes := map[string]*shape{}
	fits := func(token string, sent obj) {
		if delete(unsent, token); cloudToken.MatchString(token) && len(sent) > 0 {
			if takes[token] == nil {
				takes[token], _ = sdk.shapes(token)
			}
			assert.Empty(t, misfits(token, shapeOfValue(sent), takes[token]))
		}
	}
	for _, component := range provider.Components {
		t.Run(shortName(component), func(t *testing.T) {
			all := samples(t, component)
			t.Chdir(t.TempDir())
			for _, sample := range all {
				result := newEngine(component, stub.Account).Up(fill(sample, publicText))
				require.NoError(t, result.Err)
				for _, child := range result.Children {
					fits(child.Request.GetType(), child.Inputs)
				}
				for _, call := range result.Calls {
					fits(call.Token, call.Args)
				}
			}
		})
	}
	for _, child := range withAnUnsentSize(t).Children {
		fits(child.Request.GetType(), child.Inputs)
	}
	assert.Empty(t, unsent, "no sample in testdata uses these")
}

// withAnUnsentSize is an update after which the group is still at its live size, which has a child of its own.
func withAnUnsentSize(t *testing.T) *stub.Result {
	engine := newEngine(serve.Define(nodegroup.Token, nodegroup.New), stub.Account)
	engine.Outputs = func(child *stub.Child) obj {
		outputs := derivedOutputs(child, stub.Account)
		outputs["desiredCapacity"] = 2
		return outputs
	}
	result := engine.Up(obj{"clusterName": publicText, "desiredSize": 3})
	require.ErrorContains(t, result.Err, "still at 2")
	return result
}

func TestWhatIsReadByTokenFitsTheSDKs(t *testing.T) {
	sdk := newSDKs(t)
	for pkg, byToken := range readers {
		ours := readSource(t, ownFiles(t, pkg)...)
		for token, reader := range byToken {
			name, only, _ := strings.Cut(reader, " ")
			read := ours.named(name)
			maps.DeleteFunc(read.fields, func(field string, _ *shape) bool { return only != "" && field != only })
			require.NotEmpty(t, read.fields, reader)
			_, result := sdk.shapes(token)
			assert.Empty(t, misfits(token, read, result))
		}
		for name, block := range ours.structs {
			assert.True(t, ours.used[name] || !slices.ContainsFunc(block.Fields.List, readsAProvider), "add %s.%s to readers", pkg, name)
		}
	}
}

var plainOrOutput = regexp.MustCompile(`^(\[\]|\*|map\[string\])*(string|int|bool|float64|pulumi\.\w+Output)$`)

// readsAProvider is false for a component's own inputs and outputs, which have other types.
func readsAProvider(field *ast.Field) bool {
	return propertyName(field) != "" && plainOrOutput.MatchString(types.ExprString(field.Type))
}
