package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine"
)

// tally sums up a load of several entities.
type tally struct {
	started  time.Time
	entities map[string][]string
	counts   engine.Counts
	n        int
}

func newTally() *tally { return &tally{started: time.Now(), entities: map[string][]string{}} }

func (t *tally) add(r engine.Result) {
	t.n, t.entities[r.Status] = t.n+1, append(t.entities[r.Status], r.Entity)
	if r.Err == nil {
		t.counts = engine.AddCounts(t.counts, r.Counts)
	}
}

// String names the entities that need attention.
func (t *tally) String() string {
	var parts []string
	for _, status := range []string{engine.Loaded, engine.DryRun, engine.Unchanged, engine.Refused, engine.Failed, engine.Skipped} {
		names := t.entities[status]
		if part := fmt.Sprint(len(names), " ", strings.ReplaceAll(status, "_", " ")); names == nil {
			continue
		} else if status == engine.Refused || status == engine.Failed {
			parts = append(parts, part+" ("+strings.Join(names, ", ")+")")
		} else {
			parts = append(parts, part)
		}
	}
	return fmt.Sprintf("%d entities in %s: %s; %s", t.n, time.Since(t.started).Round(time.Millisecond), strings.Join(parts, ", "), summary(t.counts))
}
