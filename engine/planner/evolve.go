package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
)

func (s Site) definitions(cs, notNull columns, more ...string) string {
	lines := cs.each(func(c column) string {
		return c.q + " " + s.Dialect.ColumnType(c.Type) + when(notNull.has(c), " NOT NULL")
	})
	return indent(nl+strings.Join(append(lines, given(more...)...), ","+nl)) + nl
}

func (l *layout) tables() []*table { return append([]*table{l.main}, l.sides...) }

// claim completes the definition, and refuses to touch an object that it did not list before.
func (l *layout) claim() error {
	var wanted []string
	for _, t := range l.sides {
		wanted = append(wanted, t.suffix)
	}
	built := l.main.columns.plainNames()
	for _, v := range l.views() {
		wanted = append(wanted, v.suffix)
	}
	for _, suffix := range append([]string{""}, wanted...) {
		t := l.table(suffix)
		if err := l.nameFits(t.name.Table); err != nil {
			return err
		}
		if suffix != "" && t.stored != nil && !l.owned(suffix) {
			return foreign(t.name)
		}
	}
	for _, index := range l.indexes() {
		built = append(built, index.Name)
	}
	l.definition.Objects = slices.Compact(slices.Sorted(slices.Values(slices.Concat(l.definition.Objects, wanted))))
	l.definition.Built = digest(slices.Concat(built, wanted, []string{fmt.Sprint(l.e.HashRows, l.definition.Nullable)})...)
	return nil
}

// outdated reports whether anything has to be created or altered.
func (l *layout) outdated() bool {
	return slices.ContainsFunc(l.tables(), func(t *table) bool { return !l.settled(t) }) ||
		slices.ContainsFunc(l.views(), func(v view) bool { return l.table(v.suffix).stored == nil })
}

// evolve brings the objects to the layout. Where DDL commits, every step can be repeated after a
// kill, because the definition says "built" only at the end. It returns the steps that are better
// done once a new table has its rows.
func (l *layout) evolve(b *script) (later func()) {
	if !l.outdated() {
		return func() {}
	}
	d := l.Dialect
	if schema := l.main.name.Schema; !l.f.Catalog.HasSchema(d, schema) && !d.Same(schema, l.ident(l.Project.Schema)) {
		b.exec("create the schema", d.CreateSchema(d.Quote(schema)))
	}
	if l.main.stored == nil {
		l.dropRemains(b)
	}
	if !d.TransactionalDDL {
		unfinished := l.definition
		unfinished.Built = ""
		b.exec("claim the entity's objects", l.register(unfinished, 1))
	}
	var freed, regrant []string
	if d.FreeViews != nil && len(l.widening()) > 0 {
		for _, v := range l.views() {
			freed = append(freed, l.table(v.suffix).q)
		}
	}
	if len(freed) > 0 {
		freed, regrant = d.FreeViews(d, freed)
		b.exec("drop the views to widen "+strings.Join(l.widening().plainNames(), ", ")+" (views of your own have to go first)", freed...)
	}
	inline, constraints := l.constraints()
	for _, t := range slices.Backward(l.tables()) {
		l.shapeTable(b, t, inline)
	}
	l.backfill(b)
	for _, v := range l.views() {
		t, define := l.table(v.suffix), d.CreateView
		if t.stored != nil && d.AlterView != nil {
			define = d.AlterView
		}
		b.exec("define the view "+t.name.Table, define(t.q, v.query))
	}
	b.exec("grant on the views again", regrant...)
	complete := func() {
		b.exec("declare the keys", constraints...)
		for _, index := range l.indexes() {
			b.exec("index "+index.Table.Table, when(!l.waits(index), d.CreateIndex(d, index)))
		}
		b.exec("register the entity", l.register(l.definition, 2))
	}
	if d.TransactionalDDL && l.main.stored == nil {
		return complete
	}
	complete()
	return func() {}
}

// dropRemains removes the side tables of a history table that the user has dropped.
func (l *layout) dropRemains(b *script) {
	for _, suffix := range model.SideTables {
		if t := l.table(suffix); t.stored != nil && l.owned(suffix) {
			b.exec("drop what is left of the dropped table", l.Dialect.DropTable(t.q))
		}
	}
}

// owned reports whether the registry lists an object as ddrun's.
func (l *layout) owned(suffix string) bool {
	return l.f.State.Definition != nil && slices.Contains(l.f.State.Definition.Objects, suffix)
}

func (l *layout) widening() columns {
	return l.main.columns.where(func(c column) bool {
		_, ok := l.main.storedColumn(c.Name)
		return ok && l.main.lacks(c)
	})
}

func (l *layout) shapeTable(b *script, t *table, constraints []string) {
	d := l.Dialect
	if t.stored == nil {
		definitions, options := l.definitions(t.columns, nil), ""
		if t == l.main {
			definitions, options = l.definitions(t.columns, l.primaryKey(), constraints...), l.tableOptions()
		}
		b.exec("create "+t.name.Table, d.CreateTable(t.q, definitions, options))
		return
	}
	for _, c := range t.columns.where(t.lacks) {
		stored, ok := t.storedColumn(c.Name)
		if d.BeforeAlter != nil {
			b.exec("prepare "+t.name.Table, d.BeforeAlter(d, t.q, c.Column, ok))
		}
		if !ok {
			b.exec("add "+c.Name+" to "+t.name.Table, d.AddColumn(t.q, c.q, d.ColumnType(c.Type)))
		} else {
			b.exec("widen "+c.Name+" in "+t.name.Table, d.Widen(d, t.q, c.q, stored.Type, c.Type))
		}
	}
}

func (l *layout) tableOptions() string {
	options, ok := l.e.TableOptions[l.Dialect.Name]
	if !ok {
		options = l.e.TableOptions[""]
	}
	return userSQL(options)
}

// backfill gives old rows a value in ddrun's columns that are new, or were new to a killed run.
func (l *layout) backfill(b *script) {
	if l.main.stored == nil || l.e.Kind == model.Tracking {
		return
	}
	killed := l.f.State.Definition.Built == ""
	for _, t := range []*table{l.main, l.side(model.JournalTable)} {
		if t == nil || t.stored == nil {
			continue
		}
		for _, c := range (columns{}).plus(l.flag, l.validFrom, l.validTo) {
			if _, ok := t.storedColumn(c.Name); !ok || killed {
				b.exec("fill "+c.Name+" in old rows", fmt.Sprintf("UPDATE %s SET %s = %s WHERE %[2]s IS NULL", t.q, c.q, l.fill(c)))
			}
		}
	}
	if l.e.HashRows {
		hash := l.rowHash(func(c column) string { return c.q })
		b.exec("hash old rows", fmt.Sprintf("UPDATE %s SET %s = %s WHERE %[2]s IS NULL", l.main.q, l.hash.q, hash))
	}
}
