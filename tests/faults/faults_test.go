// Package faults_test breaks each step of each component's life, recovers as docs/recovery.md says,
// and checks the cloud at every change on the way.
package faults_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// The kinds of fault.
const (
	// throttled turns away the first call of every action, so one case covers all steps of a phase.
	throttled = "throttled"
	// denied refuses a step, and every later call of its action in that run.
	denied = "denied"
	// killedBefore ends the engine as a call arrives, and killedAfter once the cloud has acted on it.
	killedBefore = "killed-before"
	killedAfter  = "killed-after"
)

// fault is one case. The zero fault breaks nothing.
type fault struct {
	kind, action string
	// nth counts the calls of the action, from 1.
	nth int
}

func (f fault) kills() bool { return f.kind == killedBefore || f.kind == killedAfter }

func (f fault) String() string {
	if f.action == "" {
		return cmp.Or(f.kind, "unbroken")
	}
	return fmt.Sprintf("%s %s %d", f.kind, f.action, f.nth)
}

var iamAction = regexp.MustCompile(`Role|Policy`)

// cases are the faults of single steps, in a seeded order.
func (p phase) cases(seed uint64) (cases []fault) {
	for _, action := range slices.Sorted(maps.Keys(p.steps)) {
		if p.sharedIAM && iamAction.MatchString(action) {
			continue
		}
		for nth := 1; nth <= p.steps[action]; nth++ {
			for _, kind := range []string{denied, killedBefore, killedAfter} {
				cases = append(cases, fault{kind, action, nth})
			}
		}
	}
	for _, action := range p.lookups {
		cases = append(cases, fault{denied, action, 1})
	}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(cases), func(i, j int) { cases[i], cases[j] = cases[j], cases[i] })
	return cases
}

// trips cover every case once. A trip takes one stack through all phases, with one fault in each.
// Trip 0 is the throttled one.
func (c component) trips(seed uint64) (trips [][]fault, cases int) {
	for at, p := range c.phases {
		for i, f := range append([]fault{{kind: throttled}}, p.cases(seed)...) {
			if i == len(trips) {
				trips = append(trips, make([]fault, len(c.phases)))
			}
			trips[i][at] = f
			cases++
		}
	}
	return trips, cases
}

func number(t *testing.T, variable string) int {
	value, err := strconv.Atoi(cmp.Or(os.Getenv(variable), "1"))
	require.NoError(t, err, variable)
	return value
}

// TestFaults runs trips 1 to FAULTS of each component, or with FAULTS=all every trip.
func TestFaults(t *testing.T) {
	for _, c := range components {
		trips, cases := c.trips(uint64(number(t, "FAULTS_SEED")))
		t.Logf("%s has %d cases in %d trips", c.name, cases, len(trips))
		for i, faults := range trips {
			if os.Getenv("FAULTS") == "all" || i > 0 && i <= number(t, "FAULTS") {
				t.Run(fmt.Sprintf("%s-%d", c.name, i), func(t *testing.T) {
					t.Parallel()
					startTrip(t, c).travel(faults)
				})
			}
		}
	}
}
