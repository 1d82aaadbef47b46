package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ddrun/ddrun/engine/internal/maintain"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// undoing is one run of UndoAll.
type undoing struct {
	UndoOptions
	// from has, for each entity concerned, the time of the first load to go.
	from map[*model.Entity]time.Time
	// known says that some entity has committed the run, even if that has been taken back since.
	known bool
}

// UndoAll takes back a run, or all loads after a time, from every entity concerned: those that come last in the
// project first. It changes nothing unless all can be undone. After a failure it leaves the rest, which a repeat
// then takes back. each is called for each entity concerned.
func (e *Engine) UndoAll(ctx context.Context, entities []*model.Entity, options UndoOptions, each func(Result)) error {
	u := &undoing{UndoOptions: options, from: map[*model.Entity]time.Time{}}
	catalog := e.catalogFor(entities)
	run := func(entity *model.Entity, dryRun bool) Result {
		j := e.undoJob(entity, dryRun, u.takeBack)
		j.catalog = catalog
		return e.perform(ctx, j)
	}
	var concerned []*model.Entity
	var checks []Result
	for _, entity := range slices.Backward(entities) {
		if check := run(entity, true); check.Status != Unchanged {
			concerned, checks = append(concerned, entity), append(checks, check)
		}
	}
	if !slices.ContainsFunc(checks, func(r Result) bool { return r.Err != nil }) {
		if options.RunID != "" && !u.known {
			return plans.Refusal("no load has the run id " + options.RunID + "; `ddrun status` shows those that do")
		}
		return u.finish(concerned, checks, run, each)
	}
	for _, check := range checks {
		if check.Err != nil {
			each(check)
		}
	}
	return u.nothingUndone(checks)
}

func (u *undoing) finish(concerned []*model.Entity, checks []Result, run func(*model.Entity, bool) Result, each func(Result)) error {
	var failure error
	for i, entity := range concerned {
		switch {
		case u.DryRun:
			each(checks[i])
		case failure != nil:
			each(Result{Entity: entity.Name, Status: Skipped, Err: failure})
		default:
			result := run(entity, false)
			if each(result); result.Err != nil {
				failure = fmt.Errorf("%s has to be undone first; run this command again", entity.Name)
			}
		}
	}
	return nil
}

// takeBack is one entity's share. It decides under the entity's lock, since a load may have run after the check.
func (u *undoing) takeBack(s *session, attempts maintain.Attempts) (err error) {
	from, note := u.To.UTC().Truncate(time.Microsecond).Add(time.Microsecond), "all loads after "+plans.Stamp(u.To)
	if u.RunID != "" {
		var known bool
		from, known, err = attempts.Run(u.RunID)
		u.known, note = u.known || known, "run "+u.RunID
	}
	if from.IsZero() || s.found.State.Last.Before(from) {
		s.result.Status = Unchanged
		return nil
	}
	if u.from[s.entity] = from; err != nil {
		return laterLoad{err}
	} else if !s.options.DryRun {
		return s.undo(attempts, from, note, nil)
	}
	return s.undo(attempts, from, note, u.from)
}

// laterLoad is the refusal of a run that a later load rests on.
type laterLoad struct{ error }

func (l laterLoad) Unwrap() error { return l.error }

// nothingUndone sums up the checks, with the exit status of the first that failed.
func (u *undoing) nothingUndone(checks []Result) error {
	if !slices.ContainsFunc(checks, func(r Result) bool { return is[laterLoad](r.Err) }) {
		first := checks[slices.IndexFunc(checks, func(r Result) bool { return r.Err != nil })]
		return summary{"nothing was undone, since " + first.Entity + " cannot be", first.Err}
	}
	earliest := slices.MinFunc(slices.Collect(maps.Values(u.from)), time.Time.Compare)
	return plans.Refusal("nothing was undone; to take back the run and all that came after it, use `ddrun undo --all --to " +
		plans.Stamp(earliest.Add(-time.Microsecond)) + "`")
}

// summary says in few words what follows from an error that has been reported.
type summary struct {
	text  string
	cause error
}

func (s summary) Error() string { return s.text }
func (s summary) Unwrap() error { return s.cause }
