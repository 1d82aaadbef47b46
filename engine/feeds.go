package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/files"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

var isoDay = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// dated fills in {load_date}. A command that loads nothing only wants the columns, and takes them
// from the latest day that has a file.
func (s *session) dated(pattern string) string {
	on := func(day string) string { return strings.ReplaceAll(pattern, "{load_date}", day) }
	if s.command != "load" && strings.Contains(pattern, "{load_date}") {
		found, _ := files.Find(on("????-??-??"))
		days := slices.Compact(slices.Sorted(slices.Values(isoDay.FindAllString(strings.Join(found, " "), -1))))
		for _, day := range slices.Backward(days) {
			if _, err := files.Find(on(day)); err == nil {
				return on(day)
			}
		}
	}
	return on(s.timed().Time.UTC().Format(time.DateOnly))
}

func (s *session) fileSpec(source model.Source, want wanted) files.Spec {
	file := source.File
	spec := files.Spec{
		Pattern: s.dated(file.Pattern),
		Types:   slices.Clone(file.Types), Format: file.Format, Delimiter: file.Delimiter, Encoding: file.Encoding,
		Decimal: file.Decimal, DateFormat: file.DateFormat, SkipRows: file.SkipRows, SkipFooter: file.SkipFooter,
		Header: file.Header, Quote: file.Quote, Escaped: file.Escaped, NullValues: file.NullValues, KeepsQuotedEmpty: file.KeepsQuotedEmpty,
		MaxFraction: map[plans.Kind]int{}, EndlessTime: s.target.EndlessTime,
		OpenDuckDB: func(url string) (drivers.Database, error) {
			w, err := Open(s.Warehouse.Opener, url)
			if err != nil {
				return nil, err
			}
			return w.DB, nil
		},
	}
	for _, kind := range []plans.Kind{plans.Time, plans.Timestamp, plans.TimestampTZ} {
		spec.MaxFraction[kind] = min(s.target.Local(plans.Type{Kind: kind, Size: 9}).Size, 9)
	}
	// Two roles of a link may share a column.
	spec.Expect, spec.KeysOnly = slices.Compact(slices.Sorted(slices.Values(layout.Underived(source, source.Key)))), want.keysOnly && source.SystemColumn == ""
	for _, c := range want.keyTypes {
		if _, err := layout.Pick(spec.Types, []string{c.Name}); err != nil {
			spec.Types = append(spec.Types, c)
		}
	}
	if s.entity.Incremental && slices.ContainsFunc(s.entity.Sources, func(own model.Source) bool { return own.File == file }) {
		spec.Batch, spec.Usual = true, s.usualColumns(source)
	}
	return spec
}

// usualColumns are those that earlier batches of the job's entity have brought: the stored ones, and the
// ignored ones, which `deleted_when` or `order_by` may need.
func (s *session) usualColumns(source model.Source) (usual []plans.Column) {
	if l, err := layout.Stored(s.target, s.found.Inspection); err == nil && l.Kind.LoadsAttributes() {
		for _, c := range l.Compared() {
			usual = append(usual, plans.Column{Name: layout.SourceNames([]string{c.Name}, s.entity.Renamed)[0], Type: c.Type.Portable()})
		}
	}
	for _, rule := range s.entity.Columns {
		// A name that no load has seen may be misspelt, which the planner has to find.
		seen := !rule.Required || slices.Contains(s.found.Remembered().Ignored, rule.Pattern)
		if rule.History == model.Ignore && seen && !strings.ContainsAny(rule.Pattern, "*?[") && s.entity.Treatment(rule.Pattern) == model.Ignore {
			usual = append(usual, plans.Column{Name: rule.Pattern, Type: sql.AnyText})
		}
	}
	for _, c := range source.File.Types {
		if s.entity.Treatment(c.Name) == model.Ignore {
			usual = append(usual, c)
		}
	}
	return slices.DeleteFunc(usual, func(c plans.Column) bool { return len(layout.Underived(source, []string{c.Name})) == 0 })
}

func (s *session) fileInput(name string, source model.Source, want wanted) (in layout.Input, err error) {
	opened, err := files.Open(s.ctx, s.fileSpec(source, want))
	if err != nil {
		return in, elsewhere{err}
	}
	if note := opened.Note(); note != "" {
		s.result.Notes = append(s.result.Notes, note)
	}
	in, s.onlyText[name] = layout.FeedInput(s.target.Speller, name, opened.Columns(), source.Key), opened.Untyped()
	if direct, ok := s.directInput(opened, in.Columns); ok {
		return direct, nil
	}
	switch plain, lineBreak, err := opened.Ending(); {
	case err != nil:
		return in, elsewhere{err}
	case plain && lineBreak:
		in.Ending = layout.LineBreak
	case plain:
		in.Ending = layout.NoLineBreak
	}
	rows := outside(opened.Rows(s.ctx), func(err error) error { return elsewhere{err} })
	s.feeds[name] = exactly(s.target.Dialect, rows, opened.Columns(), in.Columns)
	return in, nil
}

// directInput has a DuckDB warehouse read Parquet by itself, where passing the rows through text would change nothing.
func (s *session) directInput(opened *files.Source, columns []plans.Column) (layout.Input, bool) {
	conn, able := drivers.As[interface{ ReadsFiles(context.Context) bool }](s.conn)
	relation := opened.Relation(s.target.String)
	if !able || relation == "" || !conn.ReadsFiles(s.ctx) {
		return layout.Input{}, false
	}
	var values []string
	for i, c := range opened.Columns() {
		values = append(values, "CAST(f."+s.target.Quote(c.Name)+" AS "+s.target.Cast(columns[i].Type)+") AS "+s.target.Quote(columns[i].Name))
	}
	s.rechecks = append(s.rechecks, opened.CheckUnchanged)
	return layout.Input{Columns: columns, From: sql.Sub(sql.Select(values, relation+" f"))}, true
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
