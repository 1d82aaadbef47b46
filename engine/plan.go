package engine

import (
	"context"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
	"github.com/ddrun/ddrun/plans"
)

// Plan is what a load would run now. With another dialect, it is what the load would run on that
// platform, given tables of the same shapes.
func (e *Engine) Plan(ctx context.Context, entity *model.Entity, options LoadOptions, other *dialect.Dialect) (plan plans.Plan, err error) {
	j, err := loadJob(entity, options)
	if err != nil {
		return plan, err
	}
	j.body = func(s *session) (err error) {
		run := s.timed()
		if err := s.inputs(s.facts, run.Time); err != nil {
			return err
		}
		site, facts := s.Site, s.facts
		if other != nil && other.Name != s.Dialect.Name {
			site.Dialect = other
			if facts, err = s.Translate(facts, site, run); err != nil {
				return err
			}
		}
		if plan, _, err = site.Load(facts, run); err != nil || run.DryRun {
			return err
		}
		plan, err = withBootstrap(site, facts, plan)
		return err
	}
	result := e.perform(ctx, j)
	return plan, result.Err
}

func withBootstrap(site planner.Site, f *planner.Facts, plan plans.Plan) (plans.Plan, error) {
	setUp, err := site.Bootstrap(f.Catalog)
	if len(setUp.Phases) > 0 {
		// The empty phase ends the set-up's transaction, as a load does before it takes the lock.
		plan.Phases = append(append(setUp.Phases, plans.Phase{Name: "lock"}), plan.Phases...)
	}
	return plan, err
}
