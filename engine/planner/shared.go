package planner

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

var auditColumns = []plans.Column{
	{Name: "load_id", Type: varchar(32)}, {Name: "entity", Type: varchar(400)},
	{Name: "command", Type: varchar(16)}, {Name: "status", Type: varchar(16)},
	{Name: "run_id", Type: varchar(MaxRunID)}, {Name: "load_time", Type: timestamp},
	{Name: "started_at", Type: timestamp}, {Name: "finished_at", Type: timestamp},
	{Name: SourceRows, Type: bigint}, {Name: Inserted, Type: bigint}, {Name: Updated, Type: bigint},
	{Name: Deleted, Type: bigint}, {Name: Restored, Type: bigint}, {Name: Suppressed, Type: bigint},
	{Name: "error", Type: varchar(2 * maxError)},
	{Name: "table_id", Type: varchar(32)}, {Name: "seq", Type: bigint}, {Name: "undo_limit", Type: timestamp},
}

var sharedColumns = map[string][]plans.Column{
	model.AuditTable:   auditColumns,
	model.PendingTable: auditColumns,
	model.RegistryTable: {
		{Name: "table_name", Type: varchar(600)}, {Name: "revision", Type: bigint}, {Name: "table_id", Type: varchar(32)},
		{Name: "format_version", Type: bigint}, {Name: "definition", Type: varchar(4000)}, {Name: "created_at", Type: timestamp},
	},
	model.LocksTable: {
		{Name: "lock_name", Type: varchar(64)}, {Name: "holder", Type: bigint},
		{Name: "seen_at", Type: timestamp}, {Name: "released", Type: smallint},
	},
}

func (s Site) sharedNames() []string {
	return given(model.RegistryTable, model.AuditTable, when(s.Dialect.Lease > 0, model.LocksTable), when(!s.Dialect.Transactions, model.PendingTable))
}

func (s Site) sharedName(name string) dialect.Name {
	return dialect.Name{Schema: s.ident(s.Project.Schema), Table: s.Dialect.Fold(name)}
}

// Shared names the tables that all entities share on this platform.
func (s Site) Shared() (names []dialect.Name) {
	for _, name := range s.sharedNames() {
		names = append(names, s.sharedName(name))
	}
	return names
}

// Ready reports whether the shared tables exist.
func (s Site) Ready(catalog dialect.Catalog) bool {
	for _, name := range s.Shared() {
		if catalog.Find(s.Dialect, name) == nil {
			return false
		}
	}
	return true
}

func (s Site) shared(name string) *table {
	t := &table{name: s.sharedName(name), q: s.Dialect.Qualify(s.sharedName(name))}
	for _, c := range sharedColumns[name] {
		t.columns = append(t.columns, s.own(c.Name, c.Type))
	}
	return t
}

// field is a shared table's column, under an alias.
func (s Site) field(alias, name string) string {
	return alias + "." + s.Dialect.Quote(s.Dialect.Fold(name))
}

// sharedRow inserts a row from values by column name; the others are NULL.
func (s Site) sharedRow(name string, values map[string]string) string {
	t := s.shared(name)
	var cs columns
	var row []string
	for i, c := range sharedColumns[name] {
		if values[c.Name] != "" {
			cs, row = append(cs, t.columns[i]), append(row, values[c.Name])
		}
	}
	return insertInto(t.q, cs, s.oneRow(row))
}

// Bootstrap creates the shared tables that are missing.
func (s Site) Bootstrap(catalog dialect.Catalog) (plans.Plan, error) {
	b, d := s.script("create ddrun's own tables", ""), s.Dialect
	b.defining("set up")
	if schema := s.ident(s.Project.Schema); !catalog.HasSchema(d, schema) {
		b.exec("create the schema", d.CreateSchema(d.Quote(schema)))
	}
	for _, name := range s.sharedNames() {
		t := s.shared(name)
		if found := catalog.Find(d, t.name); found != nil {
			if _, ok := lookup(found.Columns, t.columns[0].Name); !ok {
				return plans.Plan{}, foreign(t.name)
			}
			continue
		}
		b.exec("create "+name, d.CreateTable(t.q, s.definitions(t.columns, nil), ""))
		if name == model.AuditTable && d.CreateIndex != nil {
			b.exec("index "+name, d.CreateIndex(d, dialect.Index{
				Name: d.Fold(name + "_table"), Table: t.name, Columns: []plans.Column{s.own("table_id", varchar(32)).Column},
			}))
		}
	}
	return b.done(), nil
}

func foreign(name dialect.Name) error {
	return Refusal(fmt.Sprintf("%s exists, but ddrun did not create it, and leaves it untouched; "+
		"choose another `table:` or `schema:`, or bring its history in with `ddrun adopt`", name))
}
