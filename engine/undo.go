package engine

import (
	"context"
	"time"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
	"github.com/ddrun/ddrun/plans"
)

// Undo takes back all loads after a time or, with the zero time, the latest that changed the entity.
func (e *Engine) Undo(ctx context.Context, entity *model.Entity, to time.Time) Result {
	return e.perform(ctx, &job{command: "undo", entity: entity, writes: true, body: func(s *session) error {
		// Running a killed undo again must not take back a second load.
		if s.repaired != nil && s.repaired.Undo && (to.IsZero() || !s.facts.State.Last.After(to)) {
			s.result.Status, s.result.Notes = Undone, []string{"finished the undo that was interrupted"}
			return nil
		}
		plan, from, err := s.Site.Undo(s.facts, s.run, to.UTC().Truncate(time.Microsecond))
		if err != nil {
			return err
		}
		return s.execute(plan, func(plans.Measures) {
			note := "took back all loads after " + planner.Stamp(to)
			if to.IsZero() {
				note, s.result.LoadTime = "took back the load of "+planner.Stamp(from), from
			}
			s.result.Status, s.result.Notes = Undone, []string{note}
		})
	}})
}
