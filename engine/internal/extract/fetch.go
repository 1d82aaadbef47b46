package extract

import (
	dbsql "database/sql"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// MaxFetched is the most keys that are asked for by name. Beyond it, reading all rows is cheaper.
const MaxFetched = 50_000

// keysPerQuery is the longest IN list that Oracle takes.
const keysPerQuery = 1000

// Locating is those of an input's key columns by which another database can be asked for a row: the ones that
// it has itself, and whose text is exact.
func Locating(source model.Source, in layout.Input) (names []string) {
	for _, name := range layout.Underived(source, source.Key) {
		if i, ok := sql.Lookup(in.Remote, name); ok && !slices.Contains([]plans.Kind{plans.Float, plans.JSON, plans.Other}, in.Remote[i].Type.Kind) {
			names = append(names, name)
		}
	}
	return names
}

// WithKeys narrows the source to the rows that have some values in the named columns, in one or more parts.
func (s Source) WithKeys(names []string, keys [][]dbsql.NullString) (parts []layout.Input) {
	if len(keys) > MaxFetched {
		return []layout.Input{s.Input}
	}
	picked, _ := layout.Pick(s.Input.Columns, names) // Locating has found them
	columns := s.SourceColumns(picked)
	literal := func(c sql.Column, text string) string {
		if c.Type.Kind == plans.Text {
			return s.String(text) // a cast would cut
		}
		return s.Literal(c.Type, text)
	}
	for some := range slices.Chunk(keys, keysPerQuery) {
		var listed, matches []string
		for _, key := range some {
			if len(key) == 1 && key[0].Valid {
				listed = append(listed, literal(columns[0], key[0].String))
				continue
			}
			equalities := columns.Each(func(c sql.Column) string { return c.Input + " IS NULL" })
			for i, value := range key {
				if value.Valid {
					equalities[i] = columns[i].Input + " = " + literal(columns[i], value.String)
				}
			}
			matches = append(matches, "("+strings.Join(equalities, " AND ")+")")
		}
		matches = append(matches, sql.When(listed != nil, columns[0].Input+" IN ("+strings.Join(listed, ", ")+")"))
		parts = append(parts, layout.Input{From: sql.Sub(sql.Select([]string{"s.*"}, s.Input.From+" s", sql.Or(matches...)))})
	}
	return parts
}
