package faults_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubenodes/pulumi-kubenodes/tests/lab"
	"github.com/kubenodes/pulumi-kubenodes/tests/lab/labtest"
)

// cloud is an emulated service, as the harness needs it.
type cloud interface {
	lab.Service
	http.Handler
	// envFor makes a stack reach the service at another URL.
	envFor(url string) []string
	parse(r *http.Request) call
	observe(v *view)
	// repair does what docs/recovery.md asks of an operator, given whether the stack knows an id.
	repair(known func(id string) bool, killed bool)
}

// view is what the clouds hold at one moment.
type view struct {
	facts []string
	// running counts the nodes or controllers.
	running int
}

func (v *view) add(words ...string) { v.facts = append(v.facts, strings.Join(words, " ")) }

var generatedSuffix = regexp.MustCompile(`-\d{18}[0-9a-f]{8}`)

func withoutSuffix(fact string) string { return generatedSuffix.ReplaceAllString(fact, "") }

type trip struct {
	component
	t      *testing.T
	clouds []cloud
	stack  *lab.Stack
	// gate is the one before the present connection, and stopProvider ends that connection's provider.
	gate         *atomic.Pointer[gate]
	stopProvider func()
}

func startTrip(t *testing.T, c component) *trip {
	tr := &trip{component: c, t: t, clouds: c.start(t)}
	var services []lab.Service
	for _, service := range tr.clouds {
		services = append(services, service)
	}
	tr.stack = labtest.Stack(t, lab.Options{Services: services})
	// Much of a trip's CPU time would go to collecting garbage, and to logs that nobody reads.
	tr.stack.Env = append(tr.stack.Env, "GOGC=300", "TF_LOG_SDK=off", "TF_LOG_PROVIDER=off")
	tr.connect()
	return tr
}

// connect gives later runs new addresses for the clouds and a new provider. Whatever outlives a
// killed engine stays behind that run's gate.
func (tr *trip) connect() {
	current := new(atomic.Pointer[gate])
	for _, target := range tr.clouds {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().before(target)(w, r) }))
		tr.t.Cleanup(func() {
			server.CloseClientConnections()
			server.Close()
		})
		tr.stack.Env = append(tr.stack.Env, target.envFor(server.URL)...)
	}
	stop, err := tr.stack.KeepProvider()
	require.NoError(tr.t, err)
	tr.gate, tr.stopProvider = current, sync.OnceFunc(stop)
	tr.t.Cleanup(tr.stopProvider)
}

func (tr *trip) travel(faults []fault) {
	for i, p := range tr.phases {
		if !slices.ContainsFunc(faults[i:], func(f fault) bool { return f != fault{} }) {
			return
		}
		if p.before != nil {
			p.before(tr.clouds)
		}
		if p.declare != nil {
			tr.stack.SetProgram(func(ctx *pulumi.Context) error { return p.declare(ctx, tr.clouds) })
		}
		if !tr.t.Run(p.name+" "+faults[i].String(), func(t *testing.T) { tr.pass(t, p, faults[i]) }) {
			return
		}
	}
}

// poolInDoubt is the one message that needs an answer. No fault here keeps a pool from becoming ready.
var poolInDoubt = regexp.MustCompile(`if its nodes are Ready, run: pulumi up --replace '([^']+)'`)

// pass takes the stack through one phase.
func (tr *trip) pass(t *testing.T, p phase, f fault) {
	check := tr.invariant(t, p)
	operate := func() *lab.Run {
		if p.declare == nil {
			return tr.stack.Destroy()
		}
		return tr.stack.Up()
	}
	g := tr.open(f, check)
	run := operate()
	g.shut()
	if f.kills() {
		tr.stopProvider()
		tr.connect()
	}
	require.True(t, g.struck || f == fault{}, "the run never got to the fault: %v", run.Err)
	if f.action == "" && run.Err == nil {
		assert.Equal(tr.t, p.steps, g.steps, "the table must list every step of %s", p.name)
	}

	tr.open(fault{}, check)
	tr.recoverFrom(t, f)
	check("the recovery")
	if run.Err != nil {
		require.NotZero(t, f, run.Err)
		run = operate()
		if advice := poolInDoubt.FindStringSubmatch(run.Output); advice != nil {
			t.Log("the update asked for the new pool to be checked")
			run = tr.stack.Up(optup.Replace(advice[1:]))
		}
		labtest.OK(t, run)
	}

	// A controller may still be acting on the last change.
	assert.EventuallyWithT(t, func(attempt *assert.CollectT) {
		var facts []string
		for _, fact := range tr.observe().facts {
			facts = append(facts, withoutSuffix(fact))
		}
		assert.ElementsMatch(attempt, p.want, facts)
	}, time.Minute, time.Second)
	state := tr.state(t)
	assert.Empty(t, state.PendingOperations)
	if p.declare == nil {
		assert.Empty(t, state.Resources)
	} else if f != (fault{}) {
		again := labtest.OK(t, tr.stack.Preview(optpreview.Refresh(), optpreview.Diff()))
		assert.Empty(t, again.Changes(), again.Output)
	}
}

// open puts a new gate before the clouds, for the runs that follow.
func (tr *trip) open(f fault, changed func(action string)) *gate {
	g := &gate{fault: f, changed: changed, kill: tr.stack.Kill, seen: map[string]int{}, steps: map[string]int{}}
	tr.gate.Store(g)
	return g
}

func (tr *trip) recoverFrom(t *testing.T, f fault) {
	resources := tr.state(t).Resources
	for _, target := range slices.Backward(tr.clouds) {
		target.repair(func(id string) bool {
			return slices.ContainsFunc(resources, func(r apitype.ResourceV3) bool { return strings.HasSuffix(string(r.ID), id) })
		}, f.kills())
	}
	if !f.kills() {
		return
	}
	for _, command := range [][]string{{"cancel"}, {"refresh", "--clear-pending-creates", "--skip-preview"}} {
		output, err := tr.stack.Pulumi(append(command, "--yes", "--stack", lab.StackName)...)
		require.NoError(t, err, output)
	}
}

func (tr *trip) state(t *testing.T) apitype.DeploymentV3 {
	text, err := tr.stack.StateFile()
	require.NoError(t, err)
	var file struct {
		Checkpoint struct{ Latest apitype.DeploymentV3 }
	}
	require.NoError(t, json.Unmarshal([]byte(text), &file))
	return file.Checkpoint.Latest
}

func (tr *trip) observe() (v view) {
	for _, target := range tr.clouds {
		target.observe(&v)
	}
	return v
}

// invariant gives the check that follows every change. Whatever runs has what it needs. In an update,
// moreover, no fewer run than at its start, and what is true both before and after is true throughout.
func (tr *trip) invariant(t *testing.T, p phase) func(action string) {
	start := tr.observe()
	kept := slices.DeleteFunc(start.facts, func(fact string) bool { return !slices.Contains(p.want, withoutSuffix(fact)) })
	return func(action string) {
		now := tr.observe()
		needed := slices.Clone(kept)
		for pattern, needs := range tr.needs {
			user := regexp.MustCompile("^" + pattern + "$")
			for _, fact := range now.facts {
				for _, need := range needs {
					if user.MatchString(fact) {
						needed = append(needed, user.ReplaceAllString(fact, need))
					}
				}
			}
		}
		assert.Empty(t, slices.DeleteFunc(needed, func(fact string) bool { return slices.Contains(now.facts, fact) }), "lost after %s", action)
		if p.declare != nil {
			assert.GreaterOrEqual(t, now.running, start.running, "running after %s", action)
		}
	}
}

var loopback = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

// redirected is a service's environment with another URL for its endpoints.
func redirected(service lab.Service, url string) (env []string) {
	for _, entry := range service.Access().Env {
		env = append(env, loopback.ReplaceAllString(entry, url))
	}
	return env
}
