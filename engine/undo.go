package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/maintain"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// UndoOptions are the flags of an undo.
type UndoOptions struct {
	// To is the time after which all loads are taken back. The zero time takes back the latest attempt.
	To time.Time
	// RunID names the scheduler's run to take back instead, for UndoAll.
	RunID  string
	DryRun bool
}

// listedLoads is how many loads a dry run of undo describes one by one.
const listedLoads = 20

// Undo takes loads back.
func (e *Engine) Undo(ctx context.Context, entity *model.Entity, options UndoOptions) Result {
	to := options.To.UTC().Truncate(time.Microsecond)
	return e.perform(ctx, e.undoJob(entity, options.DryRun, func(s *session, attempts maintain.Attempts) error {
		switch {
		// Running a killed undo again must not take back a second load.
		case s.repaired != nil && s.repaired.Undo && (to.IsZero() || !s.found.State.Last.After(to)):
			s.result.Status, s.result.Notes = Undone, []string{"finished the undo that was interrupted"}
			return nil
		case to.IsZero():
			from, err := attempts.LatestLoad(entity)
			if s.result.LoadTime = from; err != nil {
				return err
			}
			return s.undo(attempts, from, "the load of "+plans.Stamp(from), nil)
		case !s.found.State.Last.After(to):
			return plans.Refusal("there is no load after " + plans.Stamp(to) + " to take back")
		}
		return s.undo(attempts, to.Add(time.Microsecond), "all loads after "+plans.Stamp(to), nil)
	}))
}

func (e *Engine) undoJob(entity *model.Entity, dryRun bool, body func(*session, maintain.Attempts) error) *job {
	return &job{
		command: "undo", entity: entity, writes: !dryRun, options: load.Options{DryRun: dryRun}, alsoLocks: e.Project.Readers(entity),
		body: func(s *session) error {
			attempts, err := s.attempts(s.found)
			if err != nil {
				return err
			}
			return body(s, attempts)
		},
	}
}

// undo takes back the loads from a time on, which the note describes. A dry run supposes that the loads of some
// other entities have gone before.
func (s *session) undo(attempts maintain.Attempts, from time.Time, note string, others map[*model.Entity]time.Time) error {
	plan, err := maintain.Undo(s.target, s.found.Inspection, from, s.options.DryRun, others)
	if err != nil {
		return err
	}
	if first, ok := attempts.FirstCopied(s.entity, from); ok {
		if err := s.releaseReaders(first, others); err != nil {
			return err
		}
	}
	err = s.execute(plan, func(drivers.Findings) {
		if s.result.Status, s.result.Notes = Undone, []string{"took back " + note}; s.options.DryRun {
			s.describeUndo(note, attempts.Changes(from))
		}
	})
	if err != nil {
		s.result = Result{}
	}
	return err
}

// releaseReaders refuses while another entity holds rows that it copied from the load, and else takes
// back the loads in which readers have found nothing to copy since.
func (s *session) releaseReaders(undone Attempt, others map[*model.Entity]time.Time) error {
	var releases []func() error
	for _, reader := range s.alsoLocks {
		found, _, err := s.settle(reader)
		if err != nil {
			return err
		}
		attempts, err := s.attempts(found)
		if err != nil {
			return err
		}
		if from, goes := others[reader]; goes {
			attempts = attempts.Before(from)
		}
		from, err := attempts.SinceCopying(reader, undone)
		if err != nil {
			return err
		} else if from.IsZero() || s.options.DryRun {
			continue
		}
		plan, err := maintain.Undo(s.target, found.Inspection, from, false, nil)
		if err != nil {
			return fmt.Errorf("%s: %w", reader.Name, err)
		}
		releases = append(releases, func() error {
			_, err := s.runPlan(plan, found.values)
			return err
		})
	}
	for _, release := range releases {
		if err := release(); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) describeUndo(what string, changes maintain.Attempts) {
	r := &s.result
	r.Status, r.Notes = DryRun, []string{"would take back " + what}
	for i, c := range changes {
		if r.Counts = state.Plus(r.Counts, c.Counts); i < listedLoads {
			r.Notes = append(r.Notes, fmt.Sprintf("%s: %d inserted, %d updated, %d deleted, %d restored",
				plans.Stamp(c.LoadTime), c.Inserted, c.Updated, c.Deleted, c.Restored))
		} else if i == listedLoads {
			r.Notes = append(r.Notes, fmt.Sprintf("and %d more", len(changes)-listedLoads))
		}
	}
	r.LoadTime = time.Time{}
}

func (s *session) attempts(found inspected) (maintain.Attempts, error) {
	rows, err := s.ask(s.target.AttemptsQuery(found.Catalog, found.Entity, found.Registration))
	if err != nil {
		return nil, fmt.Errorf("read the audit table: %w", err)
	}
	slices.Reverse(rows)
	return state.ParseAttempts(rows)
}
