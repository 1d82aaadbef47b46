package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/maintain"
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
	return e.perform(ctx, &job{command: "validate", entity: entity, body: func(s *session) error {
		if err := s.inspectForLoad(); err != nil {
			return err
		}
		planned, err := load.Plan(s.target, s.found.Inspection, s.options)
		if err != nil {
			return err
		}
		s.result.Notes = append(s.result.Notes, planned.Notes...)
		probes, err := load.Probes(s.target, s.found.Inspection)
		if err != nil {
			return err
		}
		for _, probe := range probes {
			if _, err := s.describe(probe.Query); err != nil {
				return fmt.Errorf("%s: %w", probe.Setting, err)
			}
		}
		s.result.Status = Valid
		return nil
	}})
}

func (e *Engine) missingGrants(ctx context.Context, entity *model.Entity) (grants []string, err error) {
	target := e.target()
	if target.Allowed == nil {
		return nil, nil
	}
	conn, err := e.connect(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	ask := Ask(ctx, conn)
	catalog, err := readCatalog(target, ask, touchedNames(target, entity))
	query := maintain.Grants(target, entity, catalog, sourceTables(target, entity))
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
