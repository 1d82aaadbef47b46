package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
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

// Erase removes a key from an entity and its satellites. Each of them commits on its own, satellites
// first, so an erase that fails part of the way is simply run again.
func (e *Engine) Erase(ctx context.Context, entity *model.Entity, key []string) Result {
	var notes []string
	for _, other := range e.Project.Entities {
		values := key
		switch source := other.Sources[0]; {
		case source.Entity == entity:
			if values = reorder(key, entity.Key, source.Key); values == nil {
				notes = append(notes, other.Name+" has another key, so erase from it separately")
				continue
			}
		case slices.ContainsFunc(other.Roles, func(r model.Role) bool { return r.Hub == entity }):
			notes = append(notes, "the link "+other.Name+" may hold the key too; erase its rows separately")
			continue
		case other.Parent != entity:
			continue
		}
		r := e.erase(ctx, other, values)
		if notes = append(notes, r.Notes...); r.Err != nil {
			r.Entity, r.Notes, r.Err = entity.Name, notes, fmt.Errorf("%s: %w", other.Name, r.Err)
			return r
		}
	}
	r := e.erase(ctx, entity, key)
	r.Notes = append(notes, r.Notes...)
	return r
}

// reorder puts values for the columns named from into the order of to, if those are the same.
func reorder(values, from, to []string) (ordered []string) {
	if len(values) != len(from) || len(from) != len(to) {
		return nil
	}
	for _, name := range to {
		i := slices.IndexFunc(from, func(f string) bool { return strings.EqualFold(f, name) })
		if i < 0 {
			return nil
		}
		ordered = append(ordered, values[i])
	}
	return ordered
}

func (e *Engine) erase(ctx context.Context, entity *model.Entity, key []string) Result {
	return e.perform(ctx, &job{command: "erase", entity: entity, writes: true, body: func(s *session) error {
		if s.result.Status = Erased; !s.Stored(s.facts) {
			s.result.Notes = []string{entity.Name + " holds nothing yet"}
			return nil
		}
		plan, err := s.Site.Erase(s.facts, s.run, key)
		if err != nil {
			return err
		}
		return s.execute(plan, func(m plans.Measures) {
			s.result.Notes = []string{fmt.Sprintf("removed %d row(s) from %s", m[planner.Erased], entity.Name)}
		})
	}})
}

// AdoptOptions say where another tool's history is.
type AdoptOptions struct {
	From, Format, TimeZone string
	DryRun                 bool
}

// Adopt copies another tool's history into an entity that has none.
func (e *Engine) Adopt(ctx context.Context, entity *model.Entity, options AdoptOptions) Result {
	zone := cmp.Or(options.TimeZone, "UTC")
	from, err := model.ParseName(options.From)
	if err == nil {
		_, err = time.LoadLocation(zone)
	}
	if err != nil {
		return Result{Entity: entity.Name, Status: Failed, Err: planner.Invalid(err.Error())}
	}
	j := &job{command: "adopt", entity: entity, writes: !options.DryRun, also: from, run: planner.Run{DryRun: options.DryRun}}
	j.body = func(s *session) error {
		run := s.timed()
		history, err := relation(s.Site, s.ask, s.facts.Catalog, model.Source{Table: from}, run.Time)
		if err = cmp.Or(err, s.inputs(s.facts, run.Time)); err != nil {
			return err
		}
		adoption, err := s.Adopting(s.facts, history, options.Format, zone)
		if err != nil {
			return err
		}
		last, err := s.ask(adoption.LastTime())
		if err != nil {
			return fmt.Errorf("read %s: %w", options.From, err)
		}
		if run.Time, err = planner.ParseTime(last[0][0]); err != nil || run.Time.IsZero() {
			return cmp.Or[error](err, planner.Refusal("the history is empty"))
		} else if run.Time.After(s.facts.State.Now) {
			return planner.Refusal("the history has times in the future, up to " + planner.Stamp(run.Time) + "; check --time-zone")
		}
		plan, notes, err := adoption.Plan(run)
		if err != nil {
			return err
		}
		s.result.LoadTime, s.result.Notes = run.Time, notes
		return s.execute(plan, s.reportLoad)
	}
	return e.perform(ctx, j)
}
