package layout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// settled reports whether the table is stored exactly as the layout has it.
func (l *Layout) settled(t *Table) bool {
	return t.Stored != nil && l.Found.Registration.Definition.Built == l.Definition.Built && !slices.ContainsFunc(t.Columns, t.lacks)
}

// Outdated reports whether anything has to be created or altered.
func (l *Layout) Outdated() bool {
	return slices.ContainsFunc(l.Tables(), func(t *Table) bool { return !l.settled(t) }) || l.Found.Registration.Definition.Shallow ||
		slices.ContainsFunc(l.Kind.views(l), func(v view) bool { return l.table(v.suffix).Stored == nil })
}

// indexesLast reports whether the table is new, and can get its indexes once it has its rows.
func (l *Layout) indexesLast() bool { return l.TransactionalDDL && l.History.Stored == nil }

// CreatesFilled reports whether the entity's tables are new, and can be created with their rows.
func (l *Layout) CreatesFilled() bool {
	return l.CreateFilled != nil && l.indexesLast() && l.tableOptions() == ""
}

// Evolve brings the objects to the layout, all but what Complete does. Where DDL commits, every step
// can be repeated after a kill, because the definition says "built" only at the end. firstRows has a
// query for each table that is created with its rows, which CreatesFilled has to allow.
func (l *Layout) Evolve(b *sql.Script, firstRows map[*Table]string) {
	if !l.Outdated() {
		return
	}
	if schema := l.History.Name.Schema; !l.Found.Catalog.HasSchema(l.Dialect, schema) && !l.Same(schema, l.Schema()) {
		b.Exec("create the schema", l.CreateSchema(l.Quote(schema)))
	}
	for _, suffix := range model.SideTables {
		if t := l.table(suffix); l.History.Stored == nil && t.Stored != nil && l.owns(suffix) {
			b.Exec("drop what is left of the dropped table", l.DropTable(t.SQL))
		}
	}
	registration := l.Found.Registration
	if !l.TransactionalDDL {
		unfinished := l.Definition
		unfinished.Built = ""
		registration = l.Register(b, "claim the entity's objects", l.Entity, registration, unfinished)
	}
	for _, t := range slices.Backward(l.Tables()) {
		switch {
		case firstRows[t] != "":
			b.Exec("create and fill "+t.Name.Table, l.CreateFilled(l.Dialect, t.SQL, t.Columns.Plain(), sql.Sub(firstRows[t])))
		case t.Stored == nil:
			l.create(b, t)
		default:
			l.alter(b, t)
		}
	}
	l.backfill(b)
	for _, v := range l.Kind.views(l) {
		l.defineView(b, v)
	}
	if !l.indexesLast() {
		l.finish(b, registration)
	}
}

// Complete follows Evolve and the writes.
func (l *Layout) Complete(b *sql.Script) {
	if l.indexesLast() {
		l.finish(b, l.Found.Registration)
	}
}

func (l *Layout) finish(b *sql.Script, registration state.Registration) {
	_, constraints := l.constraints()
	b.Exec("declare the keys", constraints...)
	for _, index := range l.indexes() {
		b.Exec("index "+index.Table.Table, l.CreateIndex(l.Dialect, index))
	}
	l.Register(b, "register the entity", l.Entity, registration, l.Definition)
}

func (l *Layout) create(b *sql.Script, t *Table) {
	definitions, options := l.Definitions(t.Columns, nil), ""
	if t == l.History {
		inline, _ := l.constraints()
		definitions, options = l.Definitions(t.Columns, l.primaryKey(), inline...), l.tableOptions()
	}
	b.Exec("create "+t.Name.Table, l.CreateTable(t.SQL, definitions, options))
	l.shield(b, t, l.History)
}

func (l *Layout) tableOptions() string {
	options, ok := l.Entity.TableOptions[l.Name]
	if !ok {
		options = l.Entity.TableOptions[""]
	}
	return sql.User(options)
}

func (l *Layout) alter(b *sql.Script, t *Table) {
	var extras dialect.Extras
	lacking := t.Columns.Where(t.lacks)
	for _, c := range lacking {
		if _, widens := t.StoredColumn(c.Name); widens && t.Stored.Extras != nil {
			extras = *t.Stored.Extras
		}
	}
	b.Exec("set aside what was added to "+t.Name.Table, extras.Before...)
	for _, c := range lacking {
		stored, widens := t.StoredColumn(c.Name)
		if l.BeforeAlter != nil {
			b.Exec("prepare "+t.Name.Table, l.BeforeAlter(l.Dialect, t.SQL, c.Column, widens))
		}
		if widens {
			b.Exec("widen "+c.Name+" in "+t.Name.Table, l.Widen(l.Dialect, t.SQL, c.Quoted, stored.Type, c.Type))
		} else {
			b.Exec("add "+c.Name+" to "+t.Name.Table, l.AddColumn(t.SQL, c.Quoted, l.ColumnType(c.Type)))
		}
	}
	b.Exec("restore what was added to "+t.Name.Table, extras.After...)
}

// defineView leaves a view alone while its table stays as it is, since not every platform can
// replace one without losing what was set on it.
func (l *Layout) defineView(b *sql.Script, v view) {
	t, define := l.table(v.suffix), l.CreateView
	if t.Stored == nil {
		b.Exec("define the view "+t.Name.Table, define(t.SQL, v.query))
		l.shield(b, t, l.table(model.CurrentView))
		return
	}
	if !slices.ContainsFunc(l.History.Columns, l.History.lacks) && l.Found.Registration.Definition.Built != "" {
		return
	}
	if l.AlterView != nil {
		define = l.AlterView
	}
	extras := cmp.Or(t.Stored.Extras, &dialect.Extras{})
	b.Exec("set aside what was added to "+t.Name.Table, extras.Before...)
	b.Exec("define the view "+t.Name.Table, define(t.SQL, v.query))
	b.Exec("restore what was added to "+t.Name.Table, extras.After...)
}

// shield keeps an object that joins a stored history from showing its rows to more readers.
func (l *Layout) shield(b *sql.Script, t, older *Table) {
	if l.Shield != nil && l.History.Stored != nil && older.Stored != nil {
		b.Exec("close "+t.Name.Table+" as "+older.Name.Table+" is", l.Shield(t.SQL, older.SQL))
	}
}

// filler is the value that rows get in one of ddrun's columns that was added after them, or else "".
func (l *Layout) filler(t *Table, c sql.Column) string {
	switch {
	case !l.Kind.backfills:
		return ""
	case c.Is(l.Flag):
		return l.Kind.liveFlag
	case c.Is(l.Event):
		return PlainEvent
	case c.Is(l.ValidFrom):
		if _, stored := t.StoredColumn(l.Opening.Name); stored {
			return l.Opening.Quoted
		}
		return l.Loaded.Quoted
	case c.Is(l.ValidTo):
		return l.OpenEnd()
	}
	return ""
}

// backfill gives old rows a value in ddrun's columns that are new, or were new to a killed run.
func (l *Layout) backfill(b *sql.Script) {
	if l.History.Stored == nil {
		return
	}
	const update = "UPDATE %s SET %s = %s WHERE %[2]s IS NULL"
	killed := l.Found.Registration.Definition.Built == ""
	for _, t := range []*Table{l.History, l.Side(model.DeliveredTable), l.Side(model.JournalTable)} {
		if t == nil || t.Stored == nil {
			continue
		}
		for _, c := range sql.Those(l.Flag, l.ValidFrom, l.ValidTo, l.Event).Where(t.Columns.Has) {
			if _, stored := t.StoredColumn(c.Name); (!stored || killed) && l.filler(t, c) != "" {
				b.Exec("fill "+c.Name+" in old rows", fmt.Sprintf(update, t.SQL, c.Quoted, l.filler(t, c)))
			}
		}
	}
	if l.Entity.HashRows {
		b.Exec("hash old rows", fmt.Sprintf(update, l.History.SQL, l.Hash.Quoted, l.RowHash(func(c sql.Column) string { return c.Quoted })))
	}
}
