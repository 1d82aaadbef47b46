package engine

import (
	"context"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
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
		if err := s.inspectForLoad(); err != nil {
			return err
		}
		target, found := s.target, s.found.Inspection
		if other != nil && other.Name != target.Name {
			target = state.NewTarget(other, s.Project)
			if found, err = layout.Translate(found, s.target, target); err != nil {
				return err
			}
		}
		if options.DryRun {
			plan, err = load.Whole(target, found, s.options)
			return err
		}
		setUp, err := printedSetUp(target, &found.Catalog)
		if err == nil {
			plan, err = load.Whole(target, found, s.options)
		}
		plan = setUp.Then(plan)
		return err
	}
	result := e.perform(ctx, j)
	return plan, result.Err
}

// printedSetUp plans ddrun's own tables, and puts them into the catalog as the next plan would find them.
func printedSetUp(t state.Target, catalog *dialect.Catalog) (plans.Plan, error) {
	setUp, err := t.SetUp(*catalog)
	if len(setUp.Phases) > 0 {
		// The empty phase ends the set-up's transaction, as a load does before it takes the lock.
		setUp.Phases = append(setUp.Phases, plans.Phase{Name: "lock"})
		catalog.Tables = append(t.Shared(), catalog.Tables...)
	}
	return setUp, err
}
