package engine

import (
	"context"
	"errors"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/maintain"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Verify checks an entity's stored history.
func (e *Engine) Verify(ctx context.Context, entity *model.Entity) Result {
	return e.perform(ctx, &job{entity: entity, body: func(s *session) error {
		if !layout.Exists(s.target, s.found.Inspection) {
			s.result.Status, s.result.Notes = Skipped, []string{"not loaded yet"}
			return nil
		}
		plan, err := maintain.Verify(s.target, s.found.Inspection)
		if err != nil {
			return err
		}
		return s.execute(plan, func(drivers.Findings) { s.result.Status = Verified })
	}})
}

// History streams one key's rows in time order, or the row that held at a time. Without a key, it streams the rows
// of all keys that were live at that time.
func (e *Engine) History(ctx context.Context, entity *model.Entity, key []string, asOf time.Time, each func([]plans.Column, drivers.Row) error) error {
	return e.perform(ctx, &job{entity: entity, body: func(s *session) error {
		query, columns, err := maintain.History(s.target, s.found.Inspection, key, asOf)
		if err != nil {
			return err
		}
		return s.stream(query, func(row drivers.Row) error { return each(columns, row) })
	}}).Err
}

// stream hands a query's rows to the caller, who cannot give them back for a second try.
func (s *session) stream(query string, each func(drivers.Row) error) error {
	return s.conn.Query(s.ctx, s.found.values.Bind(query, s.target.Spell), func(row drivers.Row) error {
		s.streamed = true
		return each(row)
	})
}

// Change is what one load did, or would do, to one key.
type Change struct {
	Entity string
	// Key has the key's values, which for a vault entity are the natural ones. It is valid during the call.
	Key drivers.Row
	// Kind is inserted, updated, deleted or restored.
	Kind     string
	LoadTime time.Time
}

// ChangesOptions choose among the changes. Since counts back from the database's clock if Within is set.
type ChangesOptions struct {
	Since       time.Time
	Within      time.Duration
	OnlyDeleted bool
}

// Changes streams the changes to the entities, each entity's oldest first.
func (e *Engine) Changes(ctx context.Context, entities []*model.Entity, options ChangesOptions, each func(Change) error, done func(Result)) {
	catalog := e.catalogFor(entities)
	for _, entity := range entities {
		done(e.perform(ctx, &job{entity: entity, catalog: catalog, body: func(s *session) error {
			if options.Since.IsZero() {
				options.Since = s.started.Add(-options.Within)
			}
			if !layout.Exists(s.target, s.found.Inspection) || s.found.State.Last.Before(options.Since) {
				return nil
			}
			query, complete, err := maintain.Changes(s.target, s.found.Inspection, options.Since, options.OnlyDeleted)
			if err != nil {
				return err
			} else if !complete {
				s.result.Notes = []string{"up to " + plans.Stamp(s.found.State.UndoLimit) + ", only the last change of a row that was overwritten is known"}
			}
			return s.stream(query, func(row drivers.Row) error {
				at, err := plans.ParseTime(row[0].String)
				return errors.Join(err, each(Change{entity.Name, row[2:], row[1].String, at}))
			})
		}}))
	}
}
