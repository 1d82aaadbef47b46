package load

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// nthSource is the working column that says which of an entity's sources a row comes from.
var nthSource = sql.Working("ddrun_source")

// copySources hashes the rows of all of an entity's sources. parent is set if its natural key is needed too.
func copySources(b *sql.Script, l, parent *layout.Layout) (sql.Relation, error) {
	var columns sql.Columns
	var parts, relations []string
	for i, input := range l.Found.Sources {
		var err error
		if columns, err = columnsOfSource(l, parent, i); err != nil {
			return sql.Relation{}, err
		}
		parts = append(parts, sql.Select(columns.As(sql.Input), Open(b, input, l.Entity.Sources[i].Derived)+" s"))
		relations = append(relations, input.From)
	}
	joined := l.Key.Plus(columns.Where(layout.NullKey.Is)...)
	return copyInputs(b, sql.Scratch{Name: "source", Purpose: "read and hash the source once", Columns: columns, Joined: joined}, sql.UnionAll(parts...), relations...), nil
}

// columnsOfSource lists what a load takes from its nth source.
func columnsOfSource(l, parent *layout.Layout, n int) (sql.Columns, error) {
	asStored := func(stored, delivered sql.Columns) (columns sql.Columns) {
		for i, c := range delivered {
			columns = append(columns, stored[i].With(l.Converted(c.Type, stored[i].Type, c.Input)))
		}
		return columns
	}
	own, err := layout.ShapeOf(l.Target, l.Found, l.Entity, n)
	if err != nil {
		return nil, err
	}
	columns := slices.Concat(own.Key, asStored(l.Attrs, slices.Concat(own.Attrs, own.Carried)), layout.Failures(l.Entity)).Plus(l.NullKeyMark(n), nthSource.With(strconv.Itoa(n+1)))
	if parent != nil {
		natural, _ := layout.ShapeOf(l.Target, l.Found, parent.Entity, n) // the parent's layout has found it
		columns = append(columns, asStored(parent.Attrs, natural.Attrs)...)
	}
	return append(columns, checkedColumns(l, columns)...), nil
}

// countBySource counts the rows of each source, if there are several.
func countBySource(b *sql.Script, l *layout.Layout, raw sql.Relation) (counts []sql.Number) {
	rows := b.Tally(raw.As("s"))
	for i := 0; len(l.Found.Sources) > 1 && i < len(l.Found.Sources); i++ {
		counts = append(counts, rows.Count(fmt.Sprint("rows_of_source", i+1), fmt.Sprint(nthSource.Of("s"), " = ", i+1)))
	}
	return counts
}

// sourceMark is nthSource where it has to travel with a changed row.
func sourceMark(l *layout.Layout) sql.Column {
	if len(l.Found.Sources) == 1 {
		return sql.Column{}
	}
	return nthSource
}

// precedence orders the rows r of one key that are otherwise the same: the first source's, and the one that fails most rules.
func precedence(l *layout.Layout, rows sql.Relation) string {
	var order []string
	for _, c := range sql.Those(sourceMark(l), l.System()).Where(rows.Columns.Has) {
		order = append(order, sql.When(c.Own, sql.OneIf(c.Of("r")+" IS NULL")), c.Of("r"))
	}
	if verdict := l.Verdict().Where(rows.Columns.Has); len(verdict) > 0 {
		order = append(order, verdict[0].Of("r")+" DESC")
	}
	return strings.Join(append(sql.Given(order...), l.Key[0].Of("r")), ", ")
}

// withUsableKeys leaves out the rows that `null_key` skips.
func withUsableKeys(l *layout.Layout, rows sql.Relation) sql.Relation {
	return rows.Where("s", sql.When(l.SkipsNullKeys(), layout.NullKey.Of("s")+" = 0"))
}
