package load

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// staged is a load's inputs under the names of the stored columns. Their rows stay the same throughout
// the load, so that the guard and the writes judge the same ones.
type staged struct {
	// raw is the source's rows as delivered, fresh those that are not stale, and rows those that
	// deduplication leaves, with their real values.
	raw, fresh, rows sql.Relation
	// whole says that rows is all of raw that has a usable key.
	whole bool
	// inPlace says that raw is the user's own table or view, and readOnce that only the rows which one
	// statement sees of it belong together.
	inPlace, readOnce bool
	// list has the columns that a list carries, if the method has one.
	list sql.Relation
	// doubted is the keys that may be gone, if the load reads only what has changed.
	doubted sql.Relation
	stale   sql.Number
	// rowsBySource counts the rows of each source, if there are several.
	rowsBySource []sql.Number
}

// rank is the working column that is 1 for the rows which come first under `order_by` or `latest_by`. RANK
// keeps ties, which then collapse or conflict like any other repeat.
var rank = sql.Working("ddrun_rank")

// deleteMark is the column that says whether a row matches `deleted_when`, if the entity has that.
func deleteMark(l *layout.Layout) sql.Column {
	if l.Entity.Detection.DeletedWhen == "" {
		return sql.Column{}
	}
	mark := layout.DeleteMark.With(sql.OneIf("(" + sql.User(l.Entity.Detection.DeletedWhen) + ")"))
	mark.Type = sql.Smallint
	return mark
}

// stage makes the source and the list readable, and starts the phase that reads history.
func stage(b *sql.Script, l *layout.Layout) (in staged, err error) {
	source, err := sourceReading(l)
	if err != nil {
		return in, err
	}
	var pinned []string
	switch {
	case len(l.Found.Sources) > 1:
		if in.raw, err = copySources(b, l, nil); err != nil {
			return in, err
		}
	case l.Entity.Follows():
		in = stageFollowed(b, l, source)
	default:
		in.readOnce = !source.isStable(b) && suitsOneStatement(l)
		if in.inPlace = in.readOnce || source.isStable(b); in.readOnce {
			awaitRefill(b, source.input.From)
		}
		if in.raw = source.stage(b, in.inPlace); source.isStable(b) {
			pinned = append(pinned, b.Qualify(source.input.Table.Name))
		}
	}
	if list := l.Found.List; list != nil && list.Bitmaps {
		in.list = stageBitmaps(b, *list)
	} else if list != nil {
		list, err := listReading(l)
		if err != nil {
			return in, err
		}
		if in.list = listedKeys(b, l, list.stage(b, list.isStable(b))); list.isStable(b) {
			pinned = append(pinned, b.Qualify(list.input.Table.Name))
		}
	}
	b.Reading("compare")
	if len(pinned) > 0 && b.Pin != nil {
		b.Exec("keep the source in place", b.Pin(pinned))
	}
	if !in.readOnce {
		b.ConfirmShapes()
	}
	return settle(b, l, in), nil
}

// suitsOneStatement reports whether the one statement that compares a table or view with history is all
// that the load has to read of it. A view can give other rows each time it is named, even within one
// statement, so all of its differences must come from one join.
func suitsOneStatement(l *layout.Layout) bool {
	source := l.Entity.Sources[0]
	return methodOf(l) == fullSet{} && l.History.Stored != nil && len(source.Table) > 0 && source.Database == "" &&
		source.OrderBy+l.Entity.VersionsBy == "" && !l.Entity.PartialUpdates && !l.Entity.HasGroups() &&
		!checksReadSource(l) && (isPlain(l.Found.Sources[0]) || joinsFully(l))
}

// sourceReading lists what a load takes from its source.
func sourceReading(l *layout.Layout) (reading, error) {
	in, source := l.Found.Sources[0], l.Entity.Sources[0]
	r := reading{name: "source", input: in, derived: source.Derived, columns: slices.Concat(l.Delivered(), layout.Failures(l.Entity))}
	identity := l.Key.Each(sql.Input)
	r.added = sql.Those(l.NullKeyMark(0), deleteMark(l))
	if l.Entity.Effectivity && !deleteMark(l).Present() {
		identity = l.Group().Each(sql.Input) // `order_by` picks the driving key's partner
	}
	if l.Entity.Fed() {
		r.added = append(r.added, layout.DeleteMark.With(layout.DeleteMark.Of("s")))
	}
	if l.Entity.VersionsBy != "" {
		validFrom, err := l.VersionTime()
		if err != nil {
			return r, err
		}
		r.columns, identity = append(r.columns, validFrom), append(identity, validFrom.Input)
	}
	if source.OrderBy != "" {
		r.added = slices.Concat(r.added, sql.Columns{rank.With(sql.Over("RANK()", identity, sql.NullsLast(source.OrderBy)))}, deliveredPositions(l))
	}
	if l.Entity.Cursor != nil {
		cursor, err := cursorColumn(l)
		if err != nil {
			return r, err
		} else if !r.columns.Has(cursor) {
			r.columns = append(r.columns, cursor)
		}
	}
	r.columns = append(r.columns, checkedColumns(l, slices.Concat(r.columns, r.added))...)
	r.joined = l.Key.Plus(l.Group()...).Plus(l.Listed()...).Plus(l.Sliced()...).Plus(r.added.Where(sql.Columns{layout.DeleteMark, layout.NullKey, rank}.Has)...)
	return r, nil
}

// settle leaves the rows that count, with their real values, and finds the keys that the source itself
// marks as deleted.
func settle(b *sql.Script, l *layout.Layout, in staged) staged {
	fed, marked := l.Entity.Fed(), layout.DeleteMark.Of("s")
	in.fresh, in.stale = dropStale(b, l, withUsableKeys(l, in.raw))
	in.rows = in.fresh.Where("s", sql.When(in.raw.Columns.Has(rank), rank.Of("s")+" = 1"), sql.When(fed, marked+" = 0"))
	in.whole = !fed && !in.raw.Columns.Has(rank)
	in.rows = fillUnavailable(b, l, in)
	if ghost := l.Ghost(l.Delivered().Plus(sourceMark(l))); ghost.Present() {
		in.rows, in.whole = sql.Union(ghost.Columns, in.rows, ghost), false
	}
	switch {
	case fed:
		in.list = in.raw.Pick(l.Key, "s", marked+" = 1")
	case deleteMark(l).Present():
		in.list = in.rows.Pick(l.Listed(), "s", marked+" = 1")
	}
	return in
}
