package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/ddrun/ddrun/engine/model"
)

// Validate checks an entity's privileges, sources, lists and SQL against the warehouse, and reads no
// rows. The result's notes list the missing grants.
func (e *Engine) Validate(ctx context.Context, entity *model.Entity) Result {
	// Inspection itself needs privileges, so they are checked before it.
	if grants, err := e.missingGrants(ctx, entity); err != nil || len(grants) > 0 {
		if err == nil {
			err = errors.New("privileges are missing")
		}
		return Result{Entity: entity.Name, Status: Failed, Err: e.Warehouse.sort(err), Notes: grants}
	}
	return e.perform(ctx, &job{entity: entity, body: func(s *session) (err error) {
		if err := s.inputs(s.facts, s.timed().Time); err != nil {
			return err
		}
		if _, s.result.Notes, err = s.Site.Load(s.facts, s.timed()); err != nil {
			return err
		}
		for _, fragment := range s.Fragments(s.facts) {
			if _, err := s.Dialect.Describe(s.Dialect, s.ask, fragment[1]); err != nil {
				return fmt.Errorf("%s: %w", fragment[0], err)
			}
		}
		s.result.Status = Valid
		return nil
	}})
}

func (e *Engine) missingGrants(ctx context.Context, entity *model.Entity) (grants []string, err error) {
	site := e.site()
	if site.Dialect.Allowed == nil {
		return nil, nil
	}
	conn, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	ask := Ask(ctx, conn)
	found, err := catalog(site, ask, entity, nil)
	query := site.Grants(entity, found, sourceTables(site, entity))
	if err != nil || query == "" {
		return nil, err
	}
	rows, err := ask(query)
	for _, row := range rows {
		if row[0] != "" {
			grants = append(grants, row[0]+";")
		}
	}
	return grants, err
}
