package write

import (
	"cmp"
	"slices"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/plans"
)

// maxRowList is how many row ids a statement may hold in memory, at some 40 bytes each.
const maxRowList = 5_000_000

// Apply writes a change set with the statements that the platform does best, and journals nothing.
func Apply(b *sql.Script, l *layout.Layout, set ChangeSet) {
	t := set.Table
	// Without a transaction, an INSERT that is sent again would add its rows again, unless it looks at its table.
	if b.Merge && (set.Update+set.Close+set.Remove != "" || set.Insert != "" && set.Detached && !b.Transactions) {
		b.Exec("merge into "+t.Name.Table, merge(b, l, set))
		return
	}
	if set.Remove != "" {
		b.Exec("remove rows from "+t.Name.Table, b.Delete(t.SQL, sql.Sub(set.Remove), b.Match(t.Address, "t", "c")))
	}
	if set.Update != "" {
		overwrite(b, t, set.Update)
	}
	if set.Close != "" {
		closeRows(b, l, set)
	}
	if set.Insert != "" {
		b.Exec("insert rows into "+t.Name.Table, sql.Insert(t.SQL, t.Columns, b.Fenced(t.Columns, sortedInserts(b, l, set))))
	}
}

// sortedInserts sorts the new rows where that pays.
func sortedInserts(b *sql.Script, l *layout.Layout, set ChangeSet) string {
	t, order := set.Table, ""
	switch first := t.Address[0]; {
	case b.RescansInserted && !set.Detached:
		order = sql.List(t.Address.Of("n")) // sorting ends the reading first
	case b.IndexOrder != nil && t == l.History && t.Stored != nil:
		order = b.IndexOrder(first.Type, first.Of("n")) // neighbours share the index's pages
	}
	if order == "" {
		return set.Insert
	}
	return sql.Select(t.Columns.Of("n"), sql.Sub(set.Insert)+" n") + sql.Break + "ORDER BY " + order
}

// overwrite gives stored rows the values of a query. Where an UPDATE would skip a value that only looks
// like the stored one, it replaces the rows instead.
func overwrite(b *sql.Script, t *layout.Table, query string) {
	purpose, on := "overwrite rows in "+t.Name.Table, b.Match(t.Address, "t", "c")
	if !b.LazyUpdate || t.Partial || !slices.ContainsFunc(t.Changeable(), func(c sql.Column) bool { return c.Type.Kind == plans.Other }) {
		b.Exec(purpose, b.Update(t.SQL, sql.Sub(query), on, assignments(t.Changeable())))
		return
	}
	rows := b.Store(sql.Scratch{Name: "replacing", Purpose: "store the new rows of " + t.Name.Table, Columns: t.Columns},
		sql.Plain(sql.Select(t.Columns.Of("n"), sql.Sub(query)+" n", b.Among(t.Address, "n", t.Relation))))
	b.Exec(purpose, b.Delete(t.SQL, rows.SQL, on), sql.Insert(t.SQL, t.Columns, sql.Select(t.Columns.Of("n"), rows.As("n"))), b.DropScratch(rows.SQL))
}

func closeRows(b *sql.Script, l *layout.Layout, set ChangeSet) {
	t, purpose := set.Table, "close rows in "+set.Table.Name.Table
	if !set.ByRowID {
		b.Exec(purpose, b.Update(t.SQL, sql.Sub(set.Close), b.Match(t.Address, "t", "c"), assignments(sql.Columns{l.ValidTo})))
		return
	}
	ending := [][2]string{{l.ValidTo.Quoted, state.LoadTime}}
	byJoin := b.Update(t.SQL, sql.Sub(set.Close), "t."+b.RowID+" = "+layout.Locator.Of("c"), ending)
	if b.UpdateRows == nil {
		b.Exec(purpose, byJoin)
		return
	}
	many := set.Closings.Above(maxRowList)
	b.If(many.Negated(), func() { b.Exec(purpose, b.UpdateRows(t.SQL, sql.Sub(set.Close), ending)) })
	b.If(many, func() { b.Exec(purpose, byJoin) })
}

// assignments sets each column to its value in the row c.
func assignments(columns sql.Columns) (set [][2]string) {
	for _, c := range columns {
		set = append(set, [2]string{c.Quoted, c.Of("c")})
	}
	return set
}

const mergeStatement = `
MERGE INTO {table} t
USING {changes} c
ON {same_address}
WHEN MATCHED AND c.ddrun_action = 'remove' THEN {remove}
WHEN MATCHED AND c.ddrun_action = 'update' THEN UPDATE SET {update}
WHEN MATCHED AND c.ddrun_action = 'close' THEN UPDATE SET {close}
WHEN NOT MATCHED AND c.ddrun_action = 'insert' THEN INSERT {insert}`

// merge does all actions in one statement, which is atomic even without a transaction.
func merge(b *sql.Script, l *layout.Layout, set ChangeSet) string {
	t, action := set.Table, sql.Working("ddrun_action")
	args := sql.Args{"table": t.Relation, "same_address": b.Match(t.Address, "t", "c")}
	var parts []string
	add := func(name, query string, has sql.Columns, clause string) {
		if args[name] = sql.When(query != "", clause); query == "" {
			return
		}
		values := t.Columns.As(func(c sql.Column) string { return cmp.Or(sql.When(has.Has(c), c.Of("p")), b.NullOf(c)) })
		parts = append(parts, sql.Select(slices.Insert(values, 0, action.As("'"+name+"'")), sql.Sub(query)+" p"))
	}
	add("remove", set.Remove, t.Address, "DELETE")
	add("update", set.Update, t.Columns, dialect.Assignments(assignments(t.Changeable())))
	add("close", set.Close, t.Address.Plus(l.ValidTo), dialect.Assignments(assignments(sql.Those(l.ValidTo))))
	add("insert", set.Insert, t.Columns, "("+sql.List(t.Columns.Quoted())+")"+sql.Break+"VALUES ("+sql.List(t.Columns.Of("c"))+")")
	changes := sql.Subquery(sql.Columns{action}.Plus(t.Columns...), sql.UnionAll(parts...))
	if b.MergeCannotReadTarget && !set.Detached {
		changes = b.Store(sql.Scratch{Name: "merged_" + Part(t), Purpose: "store the changes to " + t.Name.Table, Columns: changes.Columns}, sql.Plain(sql.UnionAll(parts...)))
	}
	args["changes"] = changes.Where("f", b.Fence)
	return sql.Fill(mergeStatement, args)
}
