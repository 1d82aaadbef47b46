package state

import (
	"fmt"
	"strconv"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// FormatVersion numbers the layout of all that ddrun stores.
const FormatVersion = 2

// MaxRunID is the longest run id, in bytes.
const MaxRunID = 500

const maxError = 1000

var auditColumns = []plans.Column{
	{Name: "load_id", Type: sql.Varchar(32)}, {Name: "entity", Type: sql.Varchar(400)},
	{Name: "command", Type: sql.Varchar(16)}, {Name: "status", Type: sql.Varchar(16)},
	{Name: "run_id", Type: sql.Varchar(MaxRunID)}, {Name: "load_time", Type: sql.Timestamp},
	{Name: "started_at", Type: sql.Timestamp}, {Name: "finished_at", Type: sql.Timestamp},
	{Name: "source_rows", Type: sql.Bigint}, {Name: "inserted", Type: sql.Bigint}, {Name: "updated", Type: sql.Bigint},
	{Name: "deleted", Type: sql.Bigint}, {Name: "restored", Type: sql.Bigint}, {Name: "suppressed", Type: sql.Bigint},
	{Name: "error", Type: sql.Varchar(2 * maxError)},
	{Name: "table_id", Type: sql.Varchar(32)}, {Name: "seq", Type: sql.Bigint}, {Name: "undo_limit", Type: sql.Timestamp},
	// Format 1 lacks the rest.
	{Name: "stale", Type: sql.Bigint}, {Name: "allow_deletes", Type: sql.Varchar(20)}, {Name: "memory", Type: sql.Varchar(1_000_000)},
	{Name: "skipped", Type: sql.Bigint}, {Name: "errors", Type: sql.Bigint},
	{Name: "cursor_mark", Type: sql.Varchar(200)}, {Name: "cursor_memory", Type: sql.Varchar(1000)},
}

var sharedColumns = map[string][]plans.Column{
	model.AuditTable:   auditColumns,
	model.PendingTable: auditColumns,
	model.RegistryTable: {
		{Name: "table_name", Type: sql.Varchar(600)}, {Name: "revision", Type: sql.Bigint}, {Name: "table_id", Type: sql.Varchar(32)},
		{Name: "format_version", Type: sql.Bigint}, {Name: "definition", Type: sql.Varchar(4000)}, {Name: "created_at", Type: sql.Timestamp},
	},
	model.LocksTable: {
		{Name: "lock_name", Type: sql.Varchar(64)}, {Name: "holder", Type: sql.Bigint},
		{Name: "seen_at", Type: sql.Timestamp}, {Name: "released", Type: sql.Smallint},
	},
}

// sharedTables lists the tables that all entities share on this platform.
func (t Target) sharedTables() []string {
	return sql.Given(model.RegistryTable, model.AuditTable, sql.When(t.Lease > 0, model.LocksTable), sql.When(!t.Transactions, model.PendingTable))
}

// SharedName is where one of those tables is.
func (t Target) SharedName(table string) dialect.Name {
	return dialect.Name{Schema: t.Schema(), Table: t.Fold(table)}
}

// SharedNames names all of them.
func (t Target) SharedNames() (names []dialect.Name) {
	for _, table := range t.sharedTables() {
		names = append(names, t.SharedName(table))
	}
	return names
}

// Shared describes them as a catalog would once they exist.
func (t Target) Shared() (tables []*dialect.Table) {
	for _, table := range t.sharedTables() {
		tables = append(tables, &dialect.Table{Name: t.SharedName(table), Columns: t.shared(table).Columns.Plain()})
	}
	return tables
}

// Ready reports whether they exist.
func (t Target) Ready(catalog dialect.Catalog) bool {
	for _, name := range t.SharedNames() {
		if catalog.Find(t.Dialect, name) == nil {
			return false
		}
	}
	return true
}

// shared is one of those tables. Their columns' names are plain on every platform, so that statements
// can name them without quotes.
func (t Target) shared(table string) sql.Relation {
	r := sql.Relation{SQL: t.Qualify(t.SharedName(table))}
	for _, c := range sharedColumns[table] {
		r.Columns = append(r.Columns, t.OwnColumn(c.Name, c.Type))
	}
	return r
}

// readable is a shared table for commands that only read, which may find it missing or of format 1.
func (t Target) readable(catalog dialect.Catalog, table string) sql.Relation {
	wanted, found := t.shared(table), catalog.Find(t.Dialect, t.SharedName(table))
	if found == nil {
		return t.NoRows(wanted.Columns)
	}
	missing := missingColumns(wanted, found)
	if len(missing) == 0 {
		return wanted
	}
	return sql.Subquery(wanted.Columns, sql.Select(append(wanted.Columns.Without(missing...).Of("a"), missing.As(t.NullOf)...), wanted.As("a")))
}

func missingColumns(wanted sql.Relation, found *dialect.Table) sql.Columns {
	return wanted.Columns.Where(func(c sql.Column) bool {
		_, ok := sql.Lookup(found.Columns, c.Name)
		return !ok
	})
}

// row is a query for a row of a shared table, from values by column name, with the columns that it has.
func (t Target) row(table string, values map[string]string) (columns sql.Columns, query string) {
	var row []string
	for i, c := range t.shared(table).Columns {
		if value := values[sharedColumns[table][i].Name]; value != "" {
			columns, row = append(columns, c), append(row, c.As(value))
		}
	}
	return columns, t.OneRow(row...)
}

// insertRow adds such a row. Its other columns are NULL.
func (t Target) insertRow(table string, values map[string]string) string {
	columns, row := t.row(table, values)
	return sql.Insert(t.shared(table).SQL, columns, row)
}

// SetUp creates the shared tables that are missing, and brings the others to the current format.
func (t Target) SetUp(catalog dialect.Catalog) (plans.Plan, error) {
	b := sql.NewScript(t.Speller, "set up ddrun's own tables", "", "")
	b.Defining("set up")
	if !catalog.HasSchema(t.Dialect, t.Schema()) {
		b.Exec("create the schema", t.CreateSchema(t.Quote(t.Schema())))
	}
	var additions []string
	for _, table := range t.sharedTables() {
		wanted, found := t.shared(table), catalog.Find(t.Dialect, t.SharedName(table))
		if found == nil {
			t.create(b, table)
			continue
		}
		missing := missingColumns(wanted, found)
		if missing.Has(wanted.Columns[0]) {
			return plans.Plan{}, Foreign(found.Name)
		}
		additions = append(additions, missing.Each(func(c sql.Column) string { return t.AddColumn(wanted.SQL, c.Quoted, t.ColumnType(c.Type)) })...)
	}
	if len(additions) > 0 {
		// This comes first, so that an earlier ddrun keeps out of a migration that was cut short too.
		b.Exec("record the new format", t.insertRow(model.RegistryTable, map[string]string{
			"table_name": t.String(model.AuditTable), "format_version": strconv.Itoa(FormatVersion), "created_at": t.Now,
		}))
		b.Exec("add a column of the new format", additions...)
	}
	return b.Plan(), nil
}

func (t Target) create(b *sql.Script, table string) {
	r := t.shared(table)
	b.Exec("create "+table, t.CreateTable(r.SQL, t.Definitions(r.Columns, nil), ""))
	if table == model.AuditTable && t.CreateIndex != nil {
		b.Exec("index "+table, t.CreateIndex(t.Dialect, dialect.Index{
			Name: t.Fold(table + "_table"), Table: t.SharedName(table), Columns: []plans.Column{t.OwnColumn("table_id", sql.Varchar(32)).Column},
		}))
	}
}

// Foreign refuses to touch a table that is not ddrun's.
func Foreign(name dialect.Name) error {
	return plans.Refusal(fmt.Sprintf("%s exists, but ddrun did not create it, and leaves it untouched; "+
		"choose another `table:` or `schema:`, or bring its history in with `ddrun adopt`", name))
}
