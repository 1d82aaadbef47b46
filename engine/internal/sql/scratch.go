package sql

import "github.com/ddrun/ddrun/plans"

// Scratch describes a table that holds a query's rows for the rest of the plan.
type Scratch struct {
	// Name is a word for the table, and Purpose names the step that fills it.
	Name, Purpose string
	// Columns are those that the query selects, and Joined those of them that later steps join or
	// filter on.
	Columns, Joined Columns
}

// Store creates a scratch table.
func (b *Script) Store(s Scratch, query Query) Relation {
	prefix := "ddrun_"
	if b.LastingScratch {
		prefix = b.prefix
	}
	table := Relation{b.ScratchName(b.unused(prefix + s.Name)), s.Columns}
	if b.LastingScratch {
		b.plan.Cleanup = append(b.plan.Cleanup, b.DropScratch(table.SQL))
		b.Exec("drop what a killed run left", When(!b.ReplacesScratch, b.DropScratch(table.SQL)))
	}
	b.Exec(s.Purpose, b.CreateScratch(table.SQL, query.With, query.Select))
	b.GatherStatistics(table.SQL, s.Joined)
	return table
}

// ScratchName quotes and qualifies the name of a scratch table.
func (b *Script) ScratchName(name string) string {
	return b.Scratch(b.Dialect, b.Quote(b.schema), name)
}

// Refill replaces those of a scratch table's rows that meet a condition, which names no alias, by the
// rows of another.
func (b *Script) Refill(name string, table Relation, condition string, rows Relation) {
	b.TakeCounts()
	b.Exec(name, "DELETE FROM "+table.SQL+When(condition != "", " WHERE "+condition),
		Insert(table.SQL, table.Columns, Select(table.Columns.Of("r"), rows.As("r"))))
}

// Add adds a query's rows to a scratch table.
func (b *Script) Add(name string, table Relation, rows Relation) {
	b.TakeCounts()
	b.Exec(name, Insert(table.SQL, rows.Columns, Select(rows.Columns.Of("r"), rows.As("r"))))
}

// GatherStatistics helps the optimizer with the columns that later steps join or filter on.
func (b *Script) GatherStatistics(table string, columns Columns) {
	if b.Analyze != nil && len(columns) > 0 {
		b.Exec("gather statistics", b.Analyze(table, columns.Quoted()))
	}
}

// Ingest streams a feed into a new scratch table. keys, if given, is a query for the keys of the rows to fetch.
func (b *Script) Ingest(feed, keys string, columns, joined Columns) Relation {
	table := b.Store(Scratch{Name: feed + "_text", Purpose: "make room for the " + feed, Columns: columns},
		Plain(Select(columns.Of("z"), Sub(b.OneRow(columns.As(b.NullOf)...))+" z", Never)))
	b.add(plans.Step{
		Action: plans.Ingest, Name: "read the " + feed, Table: table.SQL, Columns: columns.Quoted(), Feed: feed, Keys: Finish(keys),
		SQL: Select([]string{"COUNT(*) AS n_arrived"}, table.SQL),
	})
	b.GatherStatistics(table.SQL, joined)
	return table
}

// BorrowSchema creates the schema for scratch tables until the plan ends, where they need one.
func (b *Script) BorrowSchema() {
	if b.ScratchInSchema {
		b.Exec("make room for scratch tables", b.CreateSchema(b.Quote(b.schema)))
		b.plan.Cleanup = append(b.plan.Cleanup, Given(b.DropSchema(b.Quote(b.schema)))...)
	}
}

// SizeMemory readies the session for joins of whole tables.
func (b *Script) SizeMemory(sessions Number) {
	if b.Memory != nil {
		b.Exec("size the working memory", b.Memory(sessions.String()))
	}
}
