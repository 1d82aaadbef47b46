package engine

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// SourceTable is a table that could become an entity.
type SourceTable struct {
	// Name is quoted where the platform would otherwise read it as another.
	Name    []model.Ident
	Columns []plans.Column
	// Key is the declared primary key or, if Guessed, a column whose values are all there and all different.
	Key     []string
	Guessed bool
	// Err says why the table cannot be read.
	Err error
}

// Survey describes the table or view that has a name, or the tables whose names match a pattern in its last part. They
// lie in the warehouse, or in the database at the URL. It passes over those that wanted rejects.
func (e *Engine) Survey(ctx context.Context, url string, name []model.Ident, wanted func([]model.Ident) bool) (tables []SourceTable, err error) {
	w := e.Warehouse
	if url != "" {
		if w, err = openAny(w.Opener, url); err != nil {
			return nil, err
		}
		w.OnlyLook()
		defer func() { err = errors.Join(err, w.DB.Close()) }()
	}
	conn, err := w.Connect(ctx)
	if err != nil {
		return nil, w.sort(err)
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	s := surveyor{state.NewTarget(w.Dialect, e.Project), Ask(ctx, conn)}
	if IsPattern(name) {
		tables, err = s.matching(name)
	} else {
		tables = []SourceTable{{Name: name}}
	}
	tables = slices.DeleteFunc(tables, func(t SourceTable) bool { return !wanted(t.Name) })
	for i := range tables {
		tables[i].Err = s.describe(&tables[i], !IsPattern(name))
	}
	return tables, errors.Join(err, ctx.Err())
}

// IsPattern reports whether a name stands for many tables.
func IsPattern(name []model.Ident) bool {
	last := name[len(name)-1]
	return !last.Quoted && strings.ContainsAny(last.Text, "*?")
}

type surveyor struct {
	state.Target
	ask dialect.Ask
}

// matching lists a schema's tables with their declared keys.
func (s surveyor) matching(pattern []model.Ident) (tables []SourceTable, err error) {
	if len(pattern) != 2 {
		return nil, plans.Invalid("a pattern of tables has two parts, as in public.*")
	}
	rows, err := s.Tables(s.Dialect, s.ask, s.Resolve(pattern).Schema)
	if err != nil {
		return nil, fmt.Errorf("list the tables: %w", err)
	}
	for _, row := range rows {
		if matches, _ := path.Match(strings.ToLower(pattern[1].Text), strings.ToLower(strings.ReplaceAll(row[0], "/", "_"))); !matches {
			continue
		}
		if n := len(tables); n == 0 || tables[n-1].Name[1].Text != row[0] {
			tables = append(tables, SourceTable{Name: []model.Ident{pattern[0], {Text: row[0], Quoted: !s.Same(s.Fold(row[0]), row[0]) || !sql.IsPlain(row[0])}}})
		}
		last := &tables[len(tables)-1]
		last.Key = append(last.Key, sql.Given(row[1])...)
	}
	if tables == nil {
		return nil, plans.Invalid("no table matches " + s.Resolve(pattern).String())
	}
	return tables, nil
}

// describe finds a table's columns, and a key if it declares none.
func (s surveyor) describe(t *SourceTable, findDeclaredKey bool) error {
	in, err := lookUp(s.Target, s.ask, model.Source{Table: t.Name})
	if t.Columns = in.Columns; err != nil {
		return err
	}
	if findDeclaredKey && in.Table != nil {
		rows, _ := s.Tables(s.Dialect, s.ask, in.Table.Name.Schema) // where keys cannot be listed, a guess will do
		for _, row := range rows {
			if row[0] == in.Table.Name.Table {
				t.Key = append(t.Key, sql.Given(row[1])...)
			}
		}
	}
	if t.Key != nil {
		return nil
	}
	base := t.Name[len(t.Name)-1].Text
	for _, likely := range []string{base + "_id", strings.TrimSuffix(base, "s") + "_id", "id", base + "id", base + "_key", base + "_code", in.Columns[0].Name} {
		i, ok := sql.Lookup(in.Columns, likely)
		if !ok || slices.Contains([]plans.Kind{plans.JSON, plans.Other, plans.Float, plans.Bool}, in.Columns[i].Type.Kind) {
			continue
		}
		rows, err := s.ask(sql.Finish(sql.Select([]string{"COUNT(*) - COUNT(DISTINCT s." + s.Quote(in.Columns[i].Name) + ") AS n_repeats"}, in.From+" s")))
		if err != nil {
			return err
		} else if rows[0][0] == "0" {
			t.Key, t.Guessed = []string{in.Columns[i].Name}, true
			break
		}
	}
	return nil
}
