package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
	"github.com/ddrun/ddrun/plans"
)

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
