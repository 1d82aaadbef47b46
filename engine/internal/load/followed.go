package load

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/extract"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/plans"
)

// stageFollowed reads a source that has a cursor or a change feed. The keys come before the rows, so that a
// key which is written in between is among the rows, and is not taken for deleted.
func stageFollowed(b *sql.Script, l *layout.Layout, whole reading) (in staged) {
	source, window := extract.Source{Target: l.Target, Entity: l.Entity, Input: whole.input}, l.Found.Window
	changed := whole
	if whole.input.Feed == "" {
		changed.input = source.Changed(window)
	}
	var unknown sql.Relation
	switch method := methodOf(l); {
	case method == sourceKeys{} && window.Keys != nil && window.Keys.Bitmaps:
		in.doubted, unknown = compareWithList(b, l, stageBitmaps(b, *window.Keys), nil)
	case method == sourceKeys{}:
		keys := keyReading(l, source)
		in.doubted, unknown = compareWithList(b, l, keys.rows(b), keys.added, keys.input.From)
	case method == changedKeys{} && l.Entity.Cursor == nil:
		in.doubted = keyReading(l, source).copy(b)
	default:
		in.doubted = l.NoRows(l.Key)
	}
	if unknown.Present() {
		in.raw = changed.copy(b)
	} else {
		in.raw = changed.stage(b, false)
	}
	if l.Entity.Cursor != nil {
		takeMark(b, l, in.raw)
	}
	if unknown.Present() {
		fetchUnknown(b, l, whole, in.raw, unknown)
	}
	return in
}

// keyReading lists what a load takes from the source's keys: each as it is stored and, from another database,
// the values by which its row can be asked for.
func keyReading(l *layout.Layout, source extract.Source) reading {
	declared := l.Entity.Sources[0]
	r := reading{name: "keys", derived: extract.KeyDerived(declared), columns: l.Key, joined: l.Key}
	if keys := l.Found.Window.Keys; keys == nil {
		r.input = source.Keys(l.Found.Window)
	} else {
		r.input, r.added = *keys, locating(l)
	}
	return r
}

// locating has a working column for each of those values.
func locating(l *layout.Layout) (columns sql.Columns) {
	in := l.Found.Sources[0]
	picked, _ := layout.Pick(in.Columns, extract.Locating(l.Entity.Sources[0], in)) // they are part of the key
	for i, c := range l.SourceColumns(picked) {
		named := sql.Working(fmt.Sprint("ddrun_natural", i+1)).With(c.Input)
		named.Type = c.Type
		columns = append(columns, named)
	}
	return columns
}

// fetchUnknown adds the rows of the keys that the source has and history lacks or holds as deleted, unless the
// cursor has brought them.
func fetchUnknown(b *sql.Script, l *layout.Layout, whole reading, raw, unknown sql.Relation) {
	lacking := unknown.Where("u", l.Key.CanMatch("u"), l.NotAmong(l.Key, "u", raw))
	b.If(b.AnyRow("lacking", sql.SelectOne(lacking.As("k"))).Any(), func() {
		if whole.input.Feed != "" {
			asked := locating(l)
			if l.Found.Window.Keys.Bitmaps {
				asked = l.Key
			}
			if whole.input.Feed = "fetched"; len(asked) > 0 {
				whole.wanted = l.Top(sql.SelectDistinct(l.AsText(asked, "k"), lacking.As("k")), extract.MaxFetched+1)
			}
		}
		rows := copyInputs(b, sql.Scratch{Name: "fetched", Purpose: "fetch the rows of the keys that history lacks", Columns: raw.Columns},
			sql.Select(raw.Columns.Of("s"), whole.rows(b).As("s"), l.Among(l.Key, "s", lacking)), whole.input.From)
		b.Add("add them to the changed rows", raw, rows)
	})
}

// cursorColumn is the cursor among the staged columns: a stored one, or else one of its own.
func cursorColumn(l *layout.Layout) (sql.Column, error) {
	picked, err := layout.InputColumns(l.Target, l.Found, "`cursor` does not fit the source, which", l.Found.Sources[0], []string{l.Entity.Cursor.Column})
	if err != nil {
		return sql.Column{}, err
	}
	c := picked[0]
	if i, stored := sql.Lookup(l.Delivered().Plain(), c.Name); stored {
		c = l.Delivered()[i]
	}
	if !extract.IsNumber(c.Type) {
		_, err = l.AsTimestamp(c)
	}
	return c, err
}

const markQuery = `
SELECT {greatest} AS new_mark
FROM (
  SELECT MAX({value}) AS ddrun_mark
  FROM {rows} s
  WHERE {not_ahead}
  UNION ALL
  {last_mark}
) m`

// takeMark finds the greatest cursor value that has been read. A time ahead of the source's clock would put
// the mark past rows that are yet to be written.
func takeMark(b *sql.Script, l *layout.Layout, raw sql.Relation) {
	cursor, _ := cursorColumn(l) // staging has found it
	value, t, notAhead := cursor.Of("s"), cursor.Type, ""
	if !extract.IsNumber(t) {
		value, _ = l.AsTimestamp(cursor.With(value))
		t, notAhead = l.Local(sql.Timestamp), value+" <= "+plans.TimeParam(extract.ClockParam)
	}
	b.Read("find the cursor's new mark", sql.Plain(sql.Fill(markQuery, sql.Args{
		"greatest": l.Text(t, "MAX(m.ddrun_mark)"), "value": value, "rows": raw, "not_ahead": notAhead,
		"last_mark": l.OneRow(l.Parse(t, plans.TextParam(state.NewMark))),
	})), []string{state.NewMark}, []string{state.NewMark})
}
