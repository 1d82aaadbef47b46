package write

import (
	"cmp"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// The journal holds only what a load destroys: rows as they were before it overwrote or removed
// them. Rows that it inserted or closed carry its time, which is enough to take them back.

// The journal's parts that are not named after a table.
const (
	Detected   = "detected"   // keys that entered the delete detection table
	Undetected = "undetected" // keys that left it
	Embryos    = "embryo"     // keys inserted into the parent
)

// Part is the journal's part for a table's old rows.
func Part(t *layout.Table) string { return cmp.Or(strings.TrimPrefix(t.Suffix, "_"), "history") }

// journal records what undo will need to take a change set back.
func journal(b *sql.Script, l *layout.Layout, set ChangeSet) {
	t, columns := set.Table, l.Key
	entries := func(part, from string, where ...string) string {
		own := []string{l.JournalTime().As(state.LoadTime), l.JournalPart().As("'" + part + "'")}
		return sql.Select(append(own, columns.Of("h")...), from+" h", where...)
	}
	var query string
	if lost := set.Touched(set.Update, set.Remove); set.Added != "" {
		query = sql.UnionAll(sql.When(set.Insert != "", entries(set.Added, sql.Sub(set.Insert))), sql.When(set.Remove != "", entries(set.Dropped, sql.Sub(set.Remove))))
	} else if lost != "" {
		columns = t.Columns
		query = entries(Part(t), t.SQL, b.Among(t.Address, "h", sql.Subquery(t.Address, lost)))
	}
	if query != "" {
		columns = sql.Columns{l.JournalTime(), l.JournalPart()}.Plus(columns...)
		b.Exec("journal the changes to "+t.Name.Table, sql.Insert(l.Side(model.JournalTable).SQL, columns, b.Fenced(columns, query)))
	}
}

// Prune deletes the journal's entries up to a time, which no undo can reach any more.
func Prune(b *sql.Script, l *layout.Layout, until string) {
	if t := l.Side(model.JournalTable); t != nil {
		b.Exec("prune the journal", "DELETE FROM "+t.SQL+" WHERE "+l.JournalTime().Quoted+" <= "+until)
	}
}

// A DELETE on Delta can have no subquery, and so no fence.
const forgetStatement = `
MERGE INTO {journal} t
USING {since} c
ON t.{time} >= c.{time}
WHEN MATCHED THEN DELETE`

// Forget deletes the journal's entries from a time on, once their loads have been taken back.
func Forget(b *sql.Script, l *layout.Layout, from string) {
	t, at := l.Side(model.JournalTable), l.JournalTime()
	if t == nil {
		return
	}
	statement := "DELETE FROM " + t.SQL + " WHERE " + at.Quoted + " >= " + from
	if b.Fence != "" {
		statement = sql.Fill(forgetStatement, sql.Args{"journal": t.Relation, "time": at.Quoted, "since": sql.Sub(b.Fenced(sql.Columns{at}, b.OneRow(at.As(from))))})
	}
	b.Exec("drop the journal of those loads", statement)
}
