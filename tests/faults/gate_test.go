package faults_test

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
)

// call is a request, as the cloud that it goes to understands it.
type call struct {
	action string
	// step is a request for a change. reveals is a read at which an earlier change takes effect.
	step, reveals bool
	refuse        func(w http.ResponseWriter, throttle bool)
}

// gate stands between one run of the engine and the clouds.
type gate struct {
	fault fault
	// changed is called after each change, before the next can begin.
	changed func(action string)
	kill    func()

	// dead shuts out what is left of a run that has ended.
	dead atomic.Bool
	// changing lets one change through at a time.
	changing sync.Mutex

	mu     sync.Mutex
	seen   map[string]int
	steps  map[string]int
	struck bool
}

// judge counts a call, and gives the kind of fault that strikes it, if any.
func (g *gate) judge(c call) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.seen[c.action]++
	nth := g.seen[c.action]
	if g.fault.kind == throttled && nth == 1 || g.fault.action == c.action && nth >= g.fault.nth {
		g.struck = true
		return g.fault.kind
	}
	if c.step {
		g.steps[c.action]++
	}
	return ""
}

func (g *gate) before(target cloud) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		c := target.parse(r)
		changes := c.step || c.reveals
		if changes {
			g.changing.Lock()
			defer g.changing.Unlock()
		}
		if g.dead.Load() {
			c.refuse(w, false)
			return
		}
		switch kind := g.judge(c); kind {
		case throttled, denied:
			c.refuse(w, kind == throttled)
		case killedBefore, killedAfter:
			g.dead.Store(true)
			if kind == killedAfter {
				target.ServeHTTP(httptest.NewRecorder(), r)
				g.changed(c.action)
			}
			g.kill()
			c.refuse(w, false)
		default:
			target.ServeHTTP(w, r)
			if changes {
				g.changed(c.action)
			}
		}
	}
}

// shut waits for the change under way, and allows no more.
func (g *gate) shut() {
	g.changing.Lock()
	defer g.changing.Unlock()
	g.dead.Store(true)
}
