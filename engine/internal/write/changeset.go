// Package write plans all changes to an entity's rows: change sets, the journal that lets undo take
// them back, and the commit of a load.
package write

import (
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// ChangeSet is the one write contract: a query for each action, each of them optional, and no row in two
// of them. Inserts and updates have all of the table's columns with their final values. Removals
// have the address, and closings the address and the new valid-to.
type ChangeSet struct {
	Table                         *layout.Table
	Insert, Update, Close, Remove string
	// ByRowID says that the closings have a locator in place of the address, and all end with this load.
	// Closings is at least how many there are.
	ByRowID  bool
	Closings sql.Number
	// Detached says that no query reads the table itself, and Bulk that they join whole tables.
	Detached, Bulk bool
	// Only holds the conditions under which the set has anything to do.
	Only []plans.Condition
	// Added and Dropped, if set, are the journal's parts for the keys that the set inserts and removes,
	// in a table whose rows do not show which load wrote them.
	Added, Dropped string
}

// onlyInserts reports whether the set adds rows without reading its table, and needs no journal.
func (set ChangeSet) onlyInserts() bool {
	return set.Insert != "" && set.Detached && set.Update+set.Close+set.Remove+set.Added == ""
}

// Touched is the addresses of the rows that some of a set's queries write.
func (set ChangeSet) Touched(queries ...string) string {
	var parts []string
	for _, query := range sql.Given(queries...) {
		parts = append(parts, sql.Select(set.Table.Address.Of("p"), sql.Sub(query)+" p"))
	}
	return sql.UnionAll(parts...)
}

// Reconcile is the change set that gives a table the wanted rows. It compares with have, which is the
// table's rows or those of them that matter. A row keeps its load time unless its values change.
func Reconcile(l *layout.Layout, t *layout.Table, wanted, have sql.Relation) ChangeSet {
	compared := t.Changeable().Without(l.Loaded, l.Hash).Without(l.Verdict()...)
	if l.NeedsLabels() {
		compared = compared.Without(l.Labels()...) // Relabel follows
	}
	set := ChangeSet{Table: t, Insert: sql.Select(t.Columns.Of("w"), wanted.As("w"), l.NotAmong(t.Address, "w", have))}
	if len(compared) == 0 {
		return set
	}
	updated := t.Columns.As(func(c sql.Column) string {
		if c.Is(l.Loaded) {
			// A row that now lasts longer has swallowed another, which would else leave no trace of this load.
			extended := sql.When(compared.Has(l.ValidTo), l.ValidTo.Of("w")+" > "+l.ValidTo.Of("h"))
			return sql.Case(sql.Or(l.AnyDiffers(compared.Without(l.ValidTo), "w", "h"), extended), c.Of("w"), c.Of("h"))
		}
		return c.Of("w")
	})
	set.Update = sql.Select(updated, wanted.As("w")+sql.Join(have.As("h"), l.Match(t.Address, "h", "w")), l.AnyDiffers(compared, "w", "h"))
	return set
}

// ByKey is a table as a change set sees it that removes all the rows with some values.
func ByKey(name dialect.Name, table string, key sql.Columns) *layout.Table {
	return &layout.Table{Relation: sql.Relation{SQL: table, Columns: key}, Name: name, Address: key}
}

// Some is a table as a change set sees it that updates some columns in all the rows with some values.
func Some(t *layout.Table, by, columns sql.Columns) *layout.Table {
	some := ByKey(t.Name, t.SQL, by)
	some.Columns, some.Partial = by.Plus(columns...), true
	return some
}
