package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// remote is a session with the other database that a source lies in.
type remote struct {
	warehouse *Warehouse
	target    state.Target
	conn      drivers.Conn
	ask       dialect.Ask
}

// remoteRelation is a source or a list in that database.
type remoteRelation struct {
	remote
	source model.Source
	// there is the input as that database has it. original are its columns before any is renamed, and delivered
	// those that travel.
	there               layout.Input
	original, delivered []plans.Column
}

func (r remote) mark(err error) error { return elsewhere{r.warehouse.sort(err)} }

func (s *session) connectRemote(url string) (r remote, err error) {
	if r.warehouse, err = openAny(s.Warehouse.Opener, url); err != nil {
		return r, err
	}
	r.warehouse.OnlyLook()
	if r.conn, err = r.warehouse.Connect(s.ctx); err != nil {
		return r, errors.Join(r.mark(err), r.warehouse.DB.Close())
	}
	s.closers = append(s.closers, r.conn.Close, r.warehouse.DB.Close)
	r.target = state.NewTarget(r.warehouse.Dialect, s.Project)
	r.ask = asker(s.ctx, r.conn, r.target, s.timed().Values())
	if err := r.exec(s.ctx, r.target.Yield, sql.When(s.entity.Guard.AllowRowSecurity, r.target.AllowRowSecurity)); err != nil {
		return r, r.mark(err)
	}
	return r, nil
}

// exec runs each statement that is not empty.
func (r remote) exec(ctx context.Context, statements ...string) error {
	for _, statement := range sql.Given(statements...) {
		if err := r.conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) remoteInput(found *layout.Inspection, name string, source model.Source, want wanted) (in layout.Input, err error) {
	r, err := s.connectRemote(source.Database)
	if err != nil {
		return in, err
	}
	there, err := lookUp(r.target, r.ask, source)
	if err == nil && s.command == "validate" {
		// The catalog does not show that a row security policy is in the way.
		_, err = r.target.Describe(r.target.Dialect, r.ask, there.Probe(r.target.Speller, nil))
	}
	if err != nil {
		return in, r.mark(err)
	}
	original := there.Columns
	there = there.Renamed(r.target.Speller, want.renames)
	delivered := want.among(there.Columns, source.Key)
	if err := refuseMasked(r.target, r.ask, there, delivered); err != nil {
		return in, r.mark(err)
	}
	in = layout.FeedInput(s.target.Speller, name, delivered, source.Key)
	if in.Remote = there.Columns; r.target.Name == s.target.Name && s.target.HasTypes != nil {
		var natives []string
		for _, c := range delivered {
			natives = append(natives, c.Type.Native)
		}
		available, err := s.target.HasTypes(s.target.Dialect, s.ask, natives)
		if err != nil {
			return in, fmt.Errorf("look up its types: %w", err)
		}
		in = in.WithNativeTypes(s.target, found, source, delivered, available)
	}
	relation := remoteRelation{r, source, there, original, delivered}
	s.remotes[name], s.onlyText[name] = relation, turnedToText(delivered, in.Columns)
	s.feeds[name] = s.remoteRows(relation, in, there)
	return in, nil
}

// remoteRows streams the delivered columns of some parts of a relation, for the input that they become.
func (s *session) remoteRows(r remoteRelation, in layout.Input, parts ...layout.Input) drivers.Rows {
	var queries []string
	for _, part := range parts {
		queries = append(queries, part.Extract(r.target.Speller, r.delivered))
	}
	return exactly(s.target.Dialect, s.remoteQueries(r, queries...), r.delivered, in.Columns)
}

// remoteQueries streams the rows of some queries on a relation, and then makes sure that it has not changed its shape.
func (s *session) remoteQueries(r remoteRelation, queries ...string) drivers.Rows {
	return outside(func(emit func(drivers.Row) error) error {
		for _, query := range queries {
			if err := r.extract(s.ctx, r.there, s.found.values.Bind(query, r.target.Spell), emit); err != nil {
				return err
			}
		}
		return recheck(r.target, r.ask, r.source, r.original)
	}, r.mark)
}

// among picks the columns that are worth fetching.
func (want wanted) among(all []plans.Column, key []string) []plans.Column {
	picked := slices.DeleteFunc(slices.Clone(all), func(c plans.Column) bool {
		isKey := model.HasName(slices.Concat(key, want.also), c.Name)
		return !isKey && (want.keysOnly || want.ignored != nil && want.ignored(c.Name))
	})
	if len(picked) == 0 {
		return all // the planner then reports the key as missing
	}
	return picked
}

// extract runs the query that reads an input, and fails if a table behind it was replaced meanwhile.
func (r remote) extract(ctx context.Context, in layout.Input, query string, emit func(drivers.Row) error) error {
	if r.target.CheckRead == "" {
		return r.read(ctx, query, emit)
	}
	if _, err := r.ask(sql.Finish(r.target.AwaitRefill([]string{in.From}))); err != nil {
		return err
	}
	if err := r.conn.Begin(ctx); err != nil {
		return err
	}
	if err := r.conn.Query(ctx, query, emit); err != nil {
		return err
	}
	if err := r.conn.Exec(ctx, r.target.CheckRead); err != nil {
		return err
	}
	return r.conn.Commit(ctx)
}

// read streams a query's rows, unless the database's writers would wait for as long as that takes.
func (r remote) read(ctx context.Context, query string, emit func(drivers.Row) error) error {
	if r.target.ReadsLock == "" {
		return r.conn.Query(ctx, query, emit)
	}
	if locks, err := r.ask(r.target.ReadsLock); err != nil {
		return err
	} else if len(locks) > 0 {
		return r.readCopy(ctx, query, emit)
	}
	begun := false
	err := r.conn.Query(ctx, query, func(row drivers.Row) error {
		begun = true
		return emit(row)
	})
	if err == nil || begun || r.warehouse.DB.Classify(err).Code != r.target.YieldRefused {
		return err
	}
	if err := r.exec(ctx, r.target.Session...); err != nil {
		return err
	}
	return r.readCopy(ctx, query, emit)
}

// readCopy holds the query's locks only while the server copies its rows aside.
func (r remote) readCopy(ctx context.Context, query string, emit func(drivers.Row) error) error {
	copied := r.target.Scratch(r.target.Dialect, "", "ddrun_extract")
	if err := r.conn.Exec(ctx, r.target.CreateScratch(copied, "", query)); err != nil {
		return err
	}
	if err := r.conn.Query(ctx, "SELECT * FROM "+copied, emit); err != nil {
		return err
	}
	return r.conn.Exec(ctx, r.target.DropScratch(copied))
}

// refuseMasked keeps masks out of history, where they would pass for changed values or merge keys.
func refuseMasked(t state.Target, ask dialect.Ask, in layout.Input, read []plans.Column) error {
	if t.Masked == nil {
		return nil
	}
	masked, err := t.Masked(t.Dialect, ask, in.Probe(t.Speller, nil))
	for _, c := range read {
		if slices.Contains(masked, c.Name) {
			return plans.Refusal(fmt.Sprintf("the column %s is masked for this login, so its masks would be stored as values; "+
				"grant UNMASK, or leave the column out", c.Name))
		}
	}
	return err
}
