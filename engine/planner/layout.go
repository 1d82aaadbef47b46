package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// table is a lasting table as it will be after this plan.
type table struct {
	suffix string
	name   dialect.Name
	q      string
	// columns are in the table's own order, and address is those that identify a row.
	columns, address columns
	// stored is the table as it is now, or nil.
	stored *dialect.Table
}

// shape is what a source delivers.
type shape struct {
	key, attrs, computed columns
}

// layout is an entity's columns and tables.
type layout struct {
	Site
	e *model.Entity
	f *Facts
	shape
	// The columns that ddrun adds, where the entity has them.
	flag, validFrom, validTo, loaded, hash column
	main                                   *table
	sides                                  []*table
	definition                             Definition
	// notes tell the user what evolves.
	notes []string
}

// storedLayout describes an entity from its table alone.
func (s Site) storedLayout(f *Facts) (*layout, error) {
	if !s.Stored(f) {
		return nil, fmt.Errorf("%s does not exist yet: load the entity first", s.Object(f.Entity, ""))
	}
	return s.layout(f, nil)
}

// layout reconciles what the source delivers, if it is read at all, with what is stored.
func (s Site) layout(f *Facts, delivered *shape) (*layout, error) {
	if err := s.admit(f); err != nil {
		return nil, err
	}
	l := &layout{Site: s, e: f.Entity, f: f, definition: Definition{Fixed: s.fixed(f.Entity)}}
	l.main = l.table("")
	if was := f.State.Definition; l.main.stored != nil {
		l.definition = *was
	}
	l.definition.Nullable = l.definition.Nullable || l.e.NullableKey && l.e.Kind == model.Store
	if delivered == nil {
		l.readShape()
	} else if err := l.fit(*delivered); err != nil {
		return nil, err
	}
	for i := range l.key {
		l.key[i].nullable = l.definition.Nullable
	}
	l.definition.Key = l.key.plainNames()
	l.addOwnColumns(delivered != nil)
	return l, l.addSides(delivered != nil)
}

func (l *layout) table(suffix string) *table {
	name := l.Object(l.e, suffix)
	return &table{suffix: suffix, name: name, q: l.Dialect.Qualify(name), stored: l.f.Catalog.Find(l.Dialect, name)}
}

// side returns a side table, or nil.
func (l *layout) side(suffix string) *table {
	if i := slices.IndexFunc(l.sides, func(t *table) bool { return t.suffix == suffix }); i >= 0 {
		return l.sides[i]
	}
	return nil
}

// storedColumn finds a column in the table as it is now.
func (t *table) storedColumn(name string) (plans.Column, bool) {
	if t.stored != nil {
		if i, ok := lookup(t.stored.Columns, name); ok {
			return t.stored.Columns[i], true
		}
	}
	return plans.Column{}, false
}

func (l *layout) ownNames() []string {
	n := l.Project.Naming
	if l.e.Kind == model.Tracking {
		return []string{n.Appearance, n.ValidFrom, n.ValidTo, n.LoadTime}
	}
	return []string{n.IsDeleted, n.ValidFrom, n.ValidTo, n.LoadTime, n.RowHash}
}

func (l *layout) isOwn(name string) bool {
	return slices.ContainsFunc(l.ownNames(), func(own string) bool { return strings.EqualFold(own, name) })
}

func (l *layout) readShape() {
	for _, name := range l.definition.Key {
		c, _ := l.main.storedColumn(name)
		l.key = append(l.key, l.column(c.Name, c.Type))
	}
	for _, stored := range l.main.stored.Columns {
		if c := l.column(stored.Name, stored.Type); !l.isOwn(c.Name) && !l.key.has(c) {
			c.history = l.e.Treatment(c.Name)
			l.attrs = append(l.attrs, c)
		}
	}
}

// fit gives each delivered column the name and type under which it is stored.
func (l *layout) fit(delivered shape) error {
	for _, group := range []struct{ from, to *columns }{
		{&delivered.key, &l.key}, {&delivered.attrs, &l.attrs}, {&delivered.computed, &l.computed},
	} {
		for _, c := range *group.from {
			if c, err := l.fitColumn(c); err != nil {
				return err
			} else if c.present() {
				*group.to = append(*group.to, c)
			}
		}
	}
	if l.main.stored == nil {
		return nil
	}
	for _, stored := range l.main.stored.Columns {
		c := l.column(stored.Name, stored.Type)
		if l.isOwn(c.Name) || slices.Concat(l.key, l.attrs, l.computed).has(c) {
			continue
		}
		if c.history = l.e.Treatment(c.Name); c.history != model.Ignore {
			return Refusal(fmt.Sprintf("the source no longer has the column %s; bring it back, "+
				"or set `columns: {%[1]s: ignore}` to retire it and keep its history", c.Name))
		}
		l.attrs = append(l.attrs, c)
	}
	return nil
}

// fitColumn returns no column for a new one that is to be ignored.
func (l *layout) fitColumn(c column) (column, error) {
	if l.isOwn(c.Name) || strings.HasPrefix(strings.ToLower(c.Name), "ddrun_") {
		return c, Refusal(fmt.Sprintf("the source's column %s has a name that ddrun uses; rename it or set `columns: {%[1]s: ignore}`", c.Name))
	}
	if err := l.nameFits(c.Name); err != nil {
		return c, err
	}
	stored, ok := l.main.storedColumn(c.Name)
	switch {
	case l.main.stored == nil:
		return c, nil
	case !ok && l.e.OnNewColumn == "ignore":
		l.notes = append(l.notes, "ignored the new column "+c.Name)
		return column{}, nil
	case !ok && l.e.OnNewColumn == "refuse":
		return c, Refusal(fmt.Sprintf("the source has a new column %s, and `on_new_column` is refuse; "+
			"set `columns: {%[1]s: ignore}`, or `on_new_column: add`", c.Name))
	case !ok:
		l.notes = append(l.notes, fmt.Sprintf("new column %s (%s)", c.Name, c.Type))
		return c, nil
	}
	common, ok := l.common(stored.Type, c.Type)
	if widens := !holds(stored.Type, common); !ok || widens && l.Dialect.Widen(l.Dialect, "", "", stored.Type, common) == "" {
		return c, Refusal(fmt.Sprintf("the column %s is stored as %s and cannot take the source's %s; cast it in a query source", c.Name, stored.Type, c.Type) +
			when(c.history != "" && (l.e.Kind == model.Store || l.e.Kind == model.Satellite),
				", or deliver it under a new name and set `columns: {"+c.Name+": ignore}`"))
	} else if widens {
		l.notes = append(l.notes, fmt.Sprintf("column %s widens from %s to %s", c.Name, stored.Type, common))
	}
	c.input = l.convert(c.Type, common, c.input)
	c.Name, c.q, c.Type = stored.Name, l.Dialect.Quote(stored.Name), common
	return c, nil
}

func (l *layout) nameFits(name string) error {
	if limit := l.Dialect.MaxName; limit > 0 && len(name) > limit {
		return Invalid(fmt.Sprintf("the name %s is longer than the %d bytes that %s allows; shorten it", name, limit, l.Dialect.Name))
	}
	return nil
}

// addOwnColumns keeps those that are stored, and for a load adds those that the model asks for.
func (l *layout) addOwnColumns(loading bool) {
	e, n := l.e, l.Project.Naming
	own := func(name string, t plans.Type, wanted bool) column {
		if stored, ok := l.main.storedColumn(name); ok {
			return l.column(stored.Name, stored.Type)
		} else if wanted && loading {
			return l.own(name, t)
		}
		return column{}
	}
	versions := e.Kind == model.Satellite || e.VersionsBy != "" || e.Kind == model.Store &&
		(len(l.attrs.treated(model.SCD2)) > 0 || len(l.attrs) == 0 && e.History == model.SCD2)
	if e.Kind == model.Tracking {
		persist := l.Dialect.PersistValidity
		if e.Tracking.PersistValidity != nil {
			persist = *e.Tracking.PersistValidity
		}
		l.flag, l.validFrom = own(n.Appearance, smallint, true), own(n.ValidFrom, timestamp, true)
		// Rows that are stored already keep their validity in the view alone.
		l.validTo = own(n.ValidTo, timestamp, l.main.stored == nil && (persist || e.Tracking.ChangesOnly || !e.Tracking.ResultView))
	} else {
		l.flag = own(n.IsDeleted, smallint, l.recordsDeletes())
		l.validFrom, l.validTo = own(n.ValidFrom, timestamp, versions), own(n.ValidTo, timestamp, versions)
		l.hash = own(n.RowHash, l.Dialect.Digest(64), e.HashRows)
	}
	l.loaded = own(n.LoadTime, timestamp, true)
	l.arrange(l.main, slices.Concat(l.key, l.attrs, l.computed).plus(l.flag, l.validFrom, l.validTo, l.loaded, l.hash), l.key.plus(l.validFrom))
}

// arrange puts the columns in the order that the table has, with new ones last.
func (l *layout) arrange(t *table, all, address columns) {
	t.columns, t.address = slices.Clone(all), address
	if t.stored == nil {
		return
	}
	position := func(c column) int {
		if i, ok := lookup(t.stored.Columns, c.Name); ok {
			return i
		}
		return len(t.stored.Columns)
	}
	slices.SortStableFunc(t.columns, func(a, b column) int { return position(a) - position(b) })
}

// recordsDeletes reports whether deletes become tombstones in this entity.
func (l *layout) recordsDeletes() bool {
	if upstream := l.e.Sources[0].Entity; upstream != nil {
		return upstream.Detection.Vault
	}
	return l.e.Detection.Method != model.None && (l.e.Detection.Store || l.e.Kind != model.Store)
}

// listed is the columns that a list carries.
func (l *layout) listed() columns {
	if len(l.e.Detection.SourceKey) == 0 {
		return l.key
	}
	cs, _ := l.named(l.e.Detection.SourceKey, "")
	return cs
}

// earlyColumns are wide enough for listed keys that the entity's own types could not hold yet.
func (l *layout) earlyColumns() columns {
	cs := slices.Clone(l.listed())
	var carried []plans.Column
	if l.f.List != nil {
		carried, _ = Pick(l.f.List.Columns, l.e.Detection.List.Key) // staging reports a missing one
	}
	for i, c := range cs {
		if stored, ok := l.table(model.EarlyTable).storedColumn(c.Name); ok {
			cs[i].Type, _ = l.common(c.Type, stored.Type)
		}
		if len(carried) == len(cs) && (l.e.Kind == model.Store || len(l.e.Detection.SourceKey) > 0) {
			cs[i].Type, _ = l.common(cs[i].Type, carried[i].Type)
		}
	}
	return cs
}

// named finds the stored columns that a setting names.
func (l *layout) named(names []string, setting string) (cs columns, err error) {
	all := slices.Concat(l.key, l.attrs.treated(model.SCD0, model.SCD1, model.SCD2))
	for _, name := range names {
		i, ok := lookup(all.plain(), name)
		if !ok {
			return nil, Invalid(fmt.Sprintf("`%s` names %s, which is not one of the stored columns (%s)",
				setting, name, strings.Join(all.plainNames(), ", ")))
		}
		cs = append(cs, all[i])
	}
	return cs, nil
}

// addSides keeps the side tables that exist, and for a load adds those that the model needs.
func (l *layout) addSides(loading bool) error {
	detection, records := l.e.Detection, l.recordsDeletes()
	if _, err := l.named(detection.SourceKey, "source_key"); err != nil {
		return err
	}
	detects := detection.Method != model.None
	wide := slices.Concat(l.key, l.attrs)
	add := func(suffix string, wanted bool, all, address columns) {
		t := l.table(suffix)
		if l.main.stored == nil {
			t.stored = nil
		}
		if wanted && loading || t.stored != nil && l.owned(suffix) {
			l.arrange(t, all, address)
			l.sides = append(l.sides, t)
		}
	}
	add(model.DetectionTable, detects, l.key, l.key)
	add(model.HeldTable, records && detection.Method == model.FullSet && detection.List != nil, wide.plus(l.loaded), l.key)
	add(model.EarlyTable, detection.RememberEarly, l.earlyColumns().plus(l.loaded), l.listed())
	add(model.GoneTable, detects && !records, l.key.plus(l.loaded), l.key)
	add(model.DeliveredTable, l.e.VersionsBy != "", wide.plus(l.validFrom, l.loaded), l.key.plus(l.validFrom))
	add(model.LoadTimesTable, l.e.Tracking.ChangesOnly, columns{l.loaded}, columns{l.loaded})
	overwrites := len(l.attrs.treated(model.SCD1)) > 0 || l.flag.present() && !l.validFrom.present()
	add(model.JournalTable, overwrites || len(l.sides) > 0 || l.e.Tracking.Embryo, l.journalColumns().plus(l.main.columns...), nil)
	return nil
}
