package maintain

import (
	"fmt"
	"slices"
	"time"

	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Attempts are an entity's, oldest first. They decide what an undo may take back.
type Attempts []state.Attempt

// Changes lists the loads that changed history, still stand and are no earlier than a time.
func (all Attempts) Changes(from time.Time) Attempts {
	return slices.DeleteFunc(slices.Clone(all), func(a state.Attempt) bool { return !a.Stands() || a.Status != "loaded" || a.LoadTime.Before(from) })
}

// LatestLoad is the time of the load that an undo without --to takes back. That has to be the latest
// attempt: after any other, the user can hardly mean it, and a scheduler's retry must not reach it.
func (all Attempts) LatestLoad(e *model.Entity) (time.Time, error) {
	changes := all.Changes(time.Time{})
	if len(changes) == 0 {
		return time.Time{}, plans.Refusal("there is no load to take back")
	}
	load := changes[len(changes)-1]
	for _, a := range slices.Backward(all) {
		if !a.Committed && a.Command != "load" {
			continue
		}
		switch retry := a.Command == "load" && a.Status != "undone" && (a.LoadTime.Equal(load.LoadTime) || a.RunID != "" && a.RunID == load.RunID); {
		case a.Stands() && a.Status == "loaded":
			return load.LoadTime, nil
		case !retry:
			latest := "the latest attempt was " + a.Status
			if a.Status == "undone" {
				latest = "an undo has run since"
			}
			return time.Time{}, plans.Refusal(fmt.Sprintf("the last load that changed history is that of %s, but %s; to take that load back, run %s",
				plans.Stamp(load.LoadTime), latest, all.undoCommand(e, load.LoadTime)))
		}
	}
	return load.LoadTime, nil
}

// Run is the time of the first load that stands under a run id, or zero. known says that the id has ever committed.
// It refuses if taking that load back would take another run's changes with it.
func (all Attempts) Run(id string) (from time.Time, known bool, err error) {
	for _, a := range all {
		if known = known || a.Committed && a.RunID == id; a.Stands() && a.RunID == id && from.IsZero() {
			from = a.LoadTime
		}
	}
	for _, a := range all.Changes(from) {
		if !from.IsZero() && a.RunID != id {
			return from, known, plans.Refusal(fmt.Sprintf("another load has changed it since run %s, at %s", id, plans.Stamp(a.LoadTime)))
		}
	}
	return from, known, nil
}

// Before is the attempts that an undo from a time on would leave.
func (all Attempts) Before(from time.Time) Attempts {
	return slices.DeleteFunc(slices.Clone(all), func(a state.Attempt) bool { return !a.LoadTime.Before(from) })
}

// undoCommand takes back the load of a time and all after it.
func (all Attempts) undoCommand(e *model.Entity, from time.Time) string {
	to := from.Add(-time.Second)
	for _, a := range all {
		if a.Stands() && a.LoadTime.Before(from) {
			to = a.LoadTime
		}
	}
	return fmt.Sprintf("`ddrun undo --entity %s --to %s`", e.Name, plans.Stamp(to))
}

// SinceCopying judges a reader's attempts against the earliest load that an undo of what it reads is
// to take back. It refuses if the reader has copied changes since. Otherwise it returns the time from
// which the reader's own loads have to go too, or zero: they changed nothing, but their run ids and
// times would keep the corrected rows out.
func (all Attempts) SinceCopying(reader *model.Entity, undone state.Attempt) (from time.Time, err error) {
	var changed time.Time
	for _, a := range all {
		switch later := a.Finished.After(undone.Finished); {
		case !a.Stands():
		case a.Status == "loaded" && later:
			return from, plans.Refusal(fmt.Sprintf("%s has loaded since, and holds what would be taken back; first run %s",
				reader.Name, all.undoCommand(reader, a.LoadTime)))
		case a.Status == "loaded":
			changed = a.LoadTime
		case later && from.IsZero() && a.LoadTime.After(changed):
			from = a.LoadTime
		}
	}
	return from, nil
}

// FirstCopied is the earliest of the loads from a time on that a reader of the entity may have copied
// something from. A load that changes no row can still find deletes that only satellites record.
func (all Attempts) FirstCopied(e *model.Entity, from time.Time) (state.Attempt, bool) {
	for _, a := range all {
		if a.Stands() && !a.LoadTime.Before(from) && (a.Status == "loaded" || e.Wants(model.GoneTable)) {
			return a, true
		}
	}
	return state.Attempt{}, false
}
