package engine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// Attempt is a row of the audit table.
type Attempt = state.Attempt

// onWarehouse runs a job that is about no entity in particular, unless nothing has ever been stored.
func (e *Engine) onWarehouse(ctx context.Context, body func(*session) error) (now time.Time, err error) {
	if len(e.Project.Entities) == 0 {
		return now, nil
	}
	result := e.perform(ctx, &job{entity: e.Project.Entities[0], body: func(s *session) error {
		if now = s.started; !s.target.Ready(s.found.Catalog) {
			return nil
		}
		return body(s)
	}})
	return now, result.Err
}

// Status returns the database's clock, and each entity's latest n attempts, newest first. Loads go with their
// table, so an entity keeps them when it gets another name.
func (e *Engine) Status(ctx context.Context, n int) (now time.Time, recent map[*model.Entity][]Attempt, err error) {
	var attempts []Attempt
	now, err = e.onWarehouse(ctx, func(s *session) error {
		rows, err := s.ask(s.target.RecentQuery(s.found.Catalog, n))
		if err == nil {
			attempts, err = state.ParseAttempts(rows)
		}
		return err
	})
	byName, byTable, recent := map[string]*model.Entity{}, map[string]*model.Entity{}, map[*model.Entity][]Attempt{}
	for _, entity := range e.Project.Entities {
		byName[entity.Name], byTable[e.target().RegisteredName(entity)] = entity, entity
	}
	for _, a := range attempts {
		owner := byTable[a.Table]
		if a.Table == "" {
			owner = byName[a.Entity]
		}
		if owner != nil {
			recent[owner] = append(recent[owner], a)
		}
	}
	for entity, own := range recent {
		success := slices.MaxFunc(own, func(a, b Attempt) int { return a.LastSuccess.Compare(b.LastSuccess) }).LastSuccess
		for i := range own {
			own[i].Entity, own[i].LastSuccess = entity.Name, success
		}
		recent[entity] = own[:min(n, len(own))]
	}
	return now, recent, err
}

// Unclaimed names the histories in the warehouse that belong to no entity of the project.
func (e *Engine) Unclaimed(ctx context.Context) (tables []string, err error) {
	_, err = e.onWarehouse(ctx, func(s *session) error {
		rows, err := s.ask(s.target.RegisteredQuery(s.found.Catalog))
		var names []dialect.Name
		for _, row := range rows {
			if !slices.ContainsFunc(e.Project.Entities, func(entity *model.Entity) bool { return s.target.RegisteredName(entity) == row[0] }) {
				schema, table, _ := strings.Cut(row[0], ".")
				names = append(names, dialect.Name{Schema: schema, Table: table})
			}
		}
		if tables = nil; err != nil || names == nil {
			return err
		}
		catalog, err := readCatalog(s.target, s.ask, names)
		for _, name := range names {
			if catalog.Find(s.target.Dialect, name) != nil {
				tables = append(tables, name.String())
			}
		}
		return err
	})
	slices.Sort(tables)
	return tables, err
}
