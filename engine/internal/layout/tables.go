package layout

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Table is a lasting table, with the columns that it will have in its own order.
type Table struct {
	sql.Relation
	Suffix string
	Name   dialect.Name
	// Address is the columns that identify a row.
	Address sql.Columns
	// Stored is the table as it is now, or nil.
	Stored *dialect.Table
	// Partial says that Columns are only some of the table's.
	Partial bool
}

// Changeable is the columns that are no part of the address.
func (t *Table) Changeable() sql.Columns { return t.Columns.Without(t.Address...) }

// StoredColumn finds a column in the table as it is now.
func (t *Table) StoredColumn(name string) (plans.Column, bool) {
	if t.Stored != nil {
		if i, ok := sql.Lookup(t.Stored.Columns, name); ok {
			return t.Stored.Columns[i], true
		}
	}
	return plans.Column{}, false
}

// lacks reports whether the column has to be added or widened.
func (t *Table) lacks(c sql.Column) bool {
	stored, ok := t.StoredColumn(c.Name)
	return !ok || !sql.Holds(stored.Type, c.Type)
}

// setColumns puts the columns in the order that the table has, with new ones last.
func (t *Table) setColumns(all, address sql.Columns) {
	t.Columns, t.Address = slices.Clone(all), address
	if t.Stored == nil {
		return
	}
	position := func(c sql.Column) int {
		if i, ok := sql.Lookup(t.Stored.Columns, c.Name); ok {
			return i
		}
		return len(t.Stored.Columns)
	}
	slices.SortStableFunc(t.Columns, func(a, b sql.Column) int { return position(a) - position(b) })
}

func (l *Layout) table(suffix string) *Table {
	name := l.Object(l.Entity, suffix)
	return &Table{Relation: sql.Relation{SQL: l.Qualify(name)}, Suffix: suffix, Name: name, Stored: l.Found.Catalog.Find(l.Dialect, name)}
}

// Tables lists the history table, and then the side tables.
func (l *Layout) Tables() []*Table { return append([]*Table{l.History}, l.Sides...) }

// Side returns a side table, or nil.
func (l *Layout) Side(suffix string) *Table {
	if i := slices.IndexFunc(l.Sides, func(t *Table) bool { return t.Suffix == suffix }); i >= 0 {
		return l.Sides[i]
	}
	return nil
}

// owns reports whether the registry lists an object as ddrun's.
func (l *Layout) owns(suffix string) bool {
	was := l.Found.Registration.Definition
	return was != nil && slices.Contains(was.Objects, suffix)
}

func (l *Layout) addSides(loading bool) {
	addIf := func(wanted bool, suffix string, all, address sql.Columns) {
		t := l.table(suffix)
		if l.History.Stored == nil {
			t.Stored = nil // what a dropped history has left is dropped too
		}
		if wanted && loading || t.Stored != nil && l.owns(suffix) {
			t.setColumns(all, address)
			l.Sides = append(l.Sides, t)
		}
	}
	add := func(suffix string, all, address sql.Columns) { addIf(l.Entity.Wants(suffix), suffix, all, address) }
	l.addEventColumns(loading)
	wide, positions := slices.Concat(l.Key, l.Attrs), l.Positions()
	add(model.DetectionTable, l.Key, l.Key)
	add(model.HeldTable, wide.Plus(l.Loaded), l.Key)
	add(model.EarlyTable, l.earlyColumns().Plus(l.Loaded), l.Listed())
	add(model.GoneTable, l.Key.Plus(l.Loaded), l.Key)
	add(model.DeliveredTable, wide.Plus(l.ValidFrom, l.Loaded, l.Flag, l.Event, l.Origin).Plus(positions...), l.Key.Plus(l.ValidFrom, l.Event))
	add(model.LoadTimesTable, sql.Columns{l.Loaded}, sql.Columns{l.Loaded})
	add(model.OrderingTable, l.Key.Plus(positions...).Plus(l.Loaded), l.Key)
	add(model.QualityTable, l.qualityColumns(), l.qualityColumns())
	overwrites := len(l.Treated(model.SCD1)) > 0 || l.Flag.Present() && !l.ValidFrom.Present()
	addIf(overwrites || len(l.Sides) > 0 || l.Entity.Tracking.Embryo, model.JournalTable,
		slices.Concat(sql.Columns{l.JournalTime(), l.JournalPart()}, l.History.Columns, sql.Those(l.Event, l.Origin), positions), nil)
}

// JournalTime is the journal's column for the load that made an entry.
func (l *Layout) JournalTime() sql.Column { return l.OwnColumn("ddrun_loadtime", sql.Timestamp) }

// JournalPart is its column for the table that an entry is about.
func (l *Layout) JournalPart() sql.Column { return l.OwnColumn("ddrun_part", sql.Varchar(16)) }

// earlyColumns are wide enough for listed keys that the entity's own types could not hold yet.
func (l *Layout) earlyColumns() sql.Columns {
	listed := slices.Clone(l.Listed())
	var carried []plans.Column
	if l.Found.List != nil && !l.ListsHashes() {
		carried, _ = Pick(l.Found.List.Columns, l.Entity.Detection.List.Key) // staging reports a missing one
	}
	for i, c := range listed {
		if stored, ok := l.table(model.EarlyTable).StoredColumn(c.Name); ok {
			listed[i].Type, _ = l.Common(c.Type, stored.Type)
		}
		if len(carried) == len(listed) {
			listed[i].Type, _ = l.Common(listed[i].Type, carried[i].Type)
		}
	}
	return listed
}

// ListsHashes reports whether a list's natural keys have to be hashed to find their rows.
func (l *Layout) ListsHashes() bool { return l.Kind.Hashed && len(l.Entity.Detection.SourceKey) == 0 }

// Positions is a side table's columns for the terms of `order_by`: those that are stored, and as
// many more as the order needs. They hold canonical text, so that no type changes when the order does.
func (l *Layout) Positions() (positions sql.Columns) {
	t, terms := l.table(model.OrderingTable), 0
	if l.Entity.VersionsBy != "" {
		t = l.table(model.DeliveredTable)
	}
	if l.Entity.KeepsPositions() && len(l.Found.Sources) > 0 {
		terms = len(l.Found.Sources[0].Order)
	}
	for {
		next := l.OwnColumn(fmt.Sprint("ddrun_position", len(positions)+1), sql.AnyText)
		if _, stored := t.StoredColumn(next.Name); len(positions) >= terms && (!stored || l.History.Stored == nil) {
			return positions
		}
		positions = append(positions, next)
	}
}
