package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

func (l *Layout) primaryKey() sql.Columns {
	if !l.Kind.primaryKey {
		return nil
	}
	return l.History.Address
}

// objectName is unique to this life of the table, since a renamed table keeps its indexes' names.
func (l *Layout) objectName(role string, parts ...string) string {
	return l.Fold("ddrun_" + sql.Digest(append(parts, l.Found.Registration.TableID, l.History.Name.Table)...) + "_" + role)
}

// constraints are those of a new table: inside its column list, and as statements that follow it.
func (l *Layout) constraints() (inline, after []string) {
	if l.Constrain == nil || !l.Kind.primaryKey || l.History.Stored != nil {
		return nil, nil
	}
	declare := func(role string, columns sql.Columns, references string, enforced bool) {
		own, statements := l.Constrain(dialect.Constraint{
			Name: l.Quote(l.objectName(role)), Table: l.History.SQL, Columns: strings.Join(columns.Quoted(), ", "),
			References: references, Enforced: enforced,
		})
		inline, after = append(inline, own), append(after, statements...)
	}
	declare("pk", l.primaryKey(), "", true)
	if parent, enforced := l.foreignKey(); parent != "" {
		declare("fk", l.Key, parent, enforced)
	}
	return inline, after
}

// indexes keep the cost of a small load, and of deep history, off the size of the table.
func (l *Layout) indexes() (indexes []dialect.Index) {
	if l.CreateIndex == nil {
		return nil
	}
	add := func(t *Table, role string, columns sql.Columns, index dialect.Index) {
		index.Name = l.objectName(role, append(columns.Quoted(), t.Suffix, fmt.Sprint(index.NullSafe), index.Where)...)
		index.Table, index.Columns = t.Name, columns.Plain()
		indexes = append(indexes, index)
	}
	open := sql.When(l.ValidTo.Present(), l.ValidTo.Quoted+" = "+l.OpenEnd())
	if !l.Kind.primaryKey {
		// One MERGE may open a version before it closes the last, and a partitioned table wants its
		// own columns in a unique index.
		add(l.History, "key", l.Key.Plus(l.ValidTo), dialect.Index{Unique: open != "" && !l.Merge && l.tableOptions() == ""})
	}
	if l.Definition.Nullable {
		add(l.History, "nullkey", l.Key, dialect.Index{NullSafe: true, Where: open, OnlyPartial: true})
	}
	if l.RowPerLoad() {
		add(l.History, "load", sql.Columns{l.ValidFrom}, dialect.Index{})
	} else if open != "" {
		// With the flag in it, this one leads to the live rows alone, and counts them by itself.
		add(l.History, "open", sql.Those(l.Flag, l.ValidTo)[:1], dialect.Index{Where: open, OnlyPartial: true})
	}
	if !l.RowPerLoad() {
		// This one finds what some loads have changed. Leaving out the first load's rows makes it cheap to build.
		add(l.History, "loaded", sql.Columns{l.Loaded}, dialect.Index{})
		first := state.LoadTime
		if at := l.Found.State.First; !at.IsZero() {
			first = l.Time(at)
		}
		indexes[len(indexes)-1].Where = l.Loaded.Quoted + " > " + first
	}
	if sliced := l.Sliced(); len(sliced) > 0 {
		add(l.History, "slice", sliced, dialect.Index{NullSafe: true, Where: open})
	}
	if l.Entity.Effectivity {
		add(l.History, "driving", l.Group(), dialect.Index{Where: open})
	}
	if len(l.Entity.Detection.SourceKey) > 0 {
		add(l.History, "listed", l.Listed(), dialect.Index{Where: open})
	}
	for _, t := range l.Sides {
		if slices.Contains([]string{model.HeldTable, model.GoneTable, model.DeliveredTable, model.OrderingTable}, t.Suffix) {
			add(t, "key", t.Address.Without(l.Event), dialect.Index{})
		}
	}
	return indexes
}

// FindsKeys reports whether one key's rows can be looked up in history as it is now.
func (l *Layout) FindsKeys() bool {
	return l.settled(l.History) && l.History.Stored.Indexed && !l.Definition.Nullable
}
