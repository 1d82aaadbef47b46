package layout

import (
	"cmp"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Rows reads a table as it will be once it has evolved, so that a load can be judged before anything
// is created or altered.
func (l *Layout) Rows(t *Table) sql.Relation {
	switch {
	case t.Stored == nil:
		return l.NoRows(t.Columns)
	case l.settled(t):
		return t.Relation
	}
	return sql.Subquery(t.Columns, sql.Select(t.Columns.As(func(c sql.Column) string {
		switch stored, ok := t.StoredColumn(c.Name); {
		case ok && l.filler(t, c) != "":
			return "COALESCE(" + c.Of("h") + ", " + l.filler(t, c) + ")"
		case ok:
			return l.Converted(stored.Type, c.Type, c.Of("h"))
		}
		return cmp.Or(l.filler(t, c), l.NullOf(c))
	}), t.As("h")))
}

// Locator is the working column that, with the key, finds a current row again. It is never NULL.
var Locator = sql.Working("ddrun_row")

// ByRowID reports whether the locator is a row's physical address, which any change to the table's
// structure would move. Otherwise it is the row's valid-from, or its load time.
func (l *Layout) ByRowID() bool {
	return l.RowID != "" && l.Snapshot && l.TransactionalDDL && !l.Merge && l.settled(l.History) && l.History.Stored.RowID && l.ValidTo.Present()
}

// Current is the keys' current rows h that meet the conditions, with their locators.
func (l *Layout) Current(conditions ...string) sql.Relation {
	locator, current := sql.Those(l.ValidFrom, l.Loaded)[0].Of("h"), l.IsOpen("h")
	if l.ByRowID() {
		locator = "h." + l.RowID
	}
	if l.RowPerLoad() {
		current = l.ValidFrom.Of("h") + " = " + state.LastChange
	}
	columns := l.History.Columns.Without(l.ValidTo)
	return sql.Subquery(columns.Plus(Locator),
		sql.Select(append(columns.Of("h"), Locator.As(locator)), l.Rows(l.History).As("h"), append([]string{current}, conditions...)...))
}

// LiveRows is the current rows that are no tombstones.
func (l *Layout) LiveRows(conditions ...string) sql.Relation {
	return l.Current(append([]string{l.IsLive("h")}, conditions...)...)
}

// IsOpen holds for a row that no later one has closed.
func (l *Layout) IsOpen(alias string) string {
	return sql.When(l.ValidTo.Present(), l.ValidTo.Of(alias)+" = "+l.OpenEnd())
}

// IsLive holds for a row that is no tombstone.
func (l *Layout) IsLive(alias string) string {
	return sql.When(l.Flag.Present(), l.Flag.Of(alias)+" = "+l.Kind.liveFlag)
}

// IsTombstone holds for a row that records a delete.
func (l *Layout) IsTombstone(alias string) string {
	if !l.Flag.Present() {
		return sql.Never
	}
	return l.Flag.Of(alias) + " = " + l.Kind.deletedFlag
}

// Unrecorded is the table of the keys that are deleted although their rows stay live. It is absent
// where deletes become tombstones.
func (l *Layout) Unrecorded() sql.Relation {
	if t := l.Side(model.GoneTable); t != nil && !l.RecordsDeletes() {
		return l.Rows(t)
	}
	return sql.Relation{}
}

// Standing is the current rows as delete detection sees them, with the conditions for a row c to
// count as deleted already, and as not deleted.
func (l *Layout) Standing() (rows sql.Relation, deleted, undeleted string) {
	current, unrecorded := l.Current(), l.Unrecorded()
	if !unrecorded.Present() {
		return current, l.IsTombstone("c"), l.IsLive("c")
	}
	gone := sql.Working("ddrun_gone")
	mark := gone.As(sql.OneIf(sql.Or(l.Loaded.Of("g")+" IS NOT NULL", l.IsTombstone("c"))))
	return sql.Subquery(current.Columns.Plus(gone), sql.Select(append(current.Columns.Of("c"), mark),
		current.As("c")+sql.LeftJoin(unrecorded.As("g"), l.Match(l.Key, "g", "c")))), gone.Of("c") + " = 1", gone.Of("c") + " = 0"
}

// StoredSpelling prefers a text key as the row called stored has it, since the database may match
// another spelling of it.
func (l *Layout) StoredSpelling(stored, delivered string) func(sql.Column) string {
	return func(c sql.Column) string {
		if c.Type.Kind != plans.Text || l.Kind.Hashed {
			return c.Of(delivered)
		}
		return "COALESCE(" + c.Of(stored) + ", " + c.Of(delivered) + ")"
	}
}
