package engine

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/files"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
	"github.com/ddrun/ddrun/plans"
)

// dated fills in {load_date}. A command that loads nothing only wants the columns, and takes them
// from the latest day that has a file.
func (s *session) dated(pattern string, at time.Time) string {
	if s.command != "load" && strings.Contains(pattern, "{load_date}") {
		if found, _ := filepath.Glob(strings.ReplaceAll(pattern, "{load_date}", "????-??-??")); len(found) > 0 {
			return slices.Max(found)
		}
	}
	return strings.ReplaceAll(pattern, "{load_date}", at.UTC().Format(time.DateOnly))
}

func (s *session) fileRows(source model.Source, want wanted, at time.Time) ([]plans.Column, drivers.Rows, error) {
	file := source.File
	spec := files.Spec{
		Pattern: s.dated(file.Pattern, at),
		Types:   slices.Clone(file.Types), Format: file.Format, Delimiter: file.Delimiter, Encoding: file.Encoding,
		Decimal: file.Decimal, DateFormat: file.DateFormat, SkipRows: file.SkipRows,
	}
	// Two roles of a link may share a column.
	spec.Expect, spec.KeysOnly = slices.Compact(slices.Sorted(slices.Values(planner.Underived(source, source.Key)))), want.keysOnly
	for _, c := range want.keyTypes {
		if _, err := planner.Pick(spec.Types, []string{c.Name}); err != nil {
			spec.Types = append(spec.Types, c)
		}
	}
	opened, err := files.Open(s.ctx, spec)
	if err != nil {
		return nil, nil, elsewhere{err}
	}
	s.afterwards = append(s.afterwards, opened.Notes)
	return opened.Columns(), outside(opened.Rows(s.ctx), func(err error) error { return elsewhere{err} }), nil
}

// elsewhere marks an error of a file or of another database, which the warehouse must not classify.
type elsewhere struct{ error }

func (e elsewhere) Unwrap() error { return e.error }

// outside passes the errors of the rows' own origin through mark.
func outside(rows drivers.Rows, mark func(error) error) drivers.Rows {
	return func(emit func(drivers.Row) error) error {
		var ours error
		err := rows(func(row drivers.Row) error {
			ours = emit(row)
			return ours
		})
		if err == nil || ours != nil {
			return ours
		}
		return mark(err)
	}
}

func (s *session) remoteRows(source model.Source, want wanted, at time.Time) (delivered []plans.Column, rows drivers.Rows, err error) {
	remote, err := Open(source.Database)
	if err != nil {
		return nil, nil, err
	}
	remote.OnlyLook()
	mark := func(err error) error { return elsewhere{remote.sort(err)} }
	conn, err := remote.Connect(s.ctx)
	if err != nil {
		return nil, nil, errors.Join(mark(err), remote.DB.Close())
	}
	s.closers = append(s.closers, conn.Close, remote.DB.Close)
	site, ask := planner.Site{Dialect: remote.Dialect, Project: s.Site.Project}, Ask(s.ctx, conn)
	in, err := describe(site, ask, source, at)
	if err != nil {
		return nil, nil, mark(err)
	}
	delivered = slices.DeleteFunc(slices.Clone(in.Columns), func(c plans.Column) bool {
		isKey := slices.ContainsFunc(source.Key, func(k string) bool { return strings.EqualFold(k, c.Name) })
		return !isKey && (want.keysOnly || want.ignored != nil && want.ignored(c.Name))
	})
	if len(delivered) == 0 {
		delivered = in.Columns
	}
	return delivered, outside(func(emit func(drivers.Row) error) error {
		return conn.Query(s.ctx, site.Extract(in, delivered), emit)
	}, mark), nil
}
