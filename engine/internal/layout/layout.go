// Package layout describes what is stored for an entity: its columns, tables, views and indexes, and
// how they evolve when the model or the source changes. Each kind of entity has a file of its own.
package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Inspection is what the caller has found out about an entity.
type Inspection struct {
	Entity       *model.Entity
	Catalog      dialect.Catalog
	Registration state.Registration
	State        state.State
	// Sources and List are set only for the commands that read them.
	Sources []Input
	List    *Input
	// Window is set for a load that follows its source.
	Window Window
	// Parent is set for a tracking satellite.
	Parent *Inspection
}

// Exists reports whether the entity's table does.
func Exists(t state.Target, found *Inspection) bool {
	return found.Catalog.Find(t.Dialect, t.Object(found.Entity, "")) != nil
}

// Layout is an entity's columns and tables, as they will be once they have evolved.
type Layout struct {
	state.Target
	Entity *model.Entity
	Kind   Kind
	Found  *Inspection
	Shape
	// The columns that ddrun adds, where the entity has them.
	Flag, ValidFrom, ValidTo, Loaded, Hash sql.Column
	// Opening and VersionKey are the labels: see labels.go.
	Opening, VersionKey sql.Column
	// Event and Origin are those of the table of delivered rows: see events.go.
	Event, Origin sql.Column

	History *Table
	Sides   []*Table
	// Notes tell the user what evolves.
	Notes []string
	// Definition is what the registry will hold.
	Definition state.Definition
}

// Shape is the columns that come from a source.
type Shape struct {
	Key, Attrs sql.Columns
	// Carried are among the attributes of a Layout, and apart from those of a source: see carried.go.
	Carried sql.Columns
	// Computed columns follow from the rest of a new row.
	Computed []Computed
}

// Computed is a column with the function that gives its value for the row called alias.
type Computed struct {
	sql.Column
	Value func(alias string, attrs sql.Columns) string
}

func (s Shape) columns() sql.Columns {
	all := slices.Concat(s.Key, s.Attrs.Without(s.Carried...))
	for _, c := range s.Computed {
		all = append(all, c.Column)
	}
	return append(all, s.Carried...)
}

// Stored describes an entity from its tables alone.
func Stored(t state.Target, found *Inspection) (*Layout, error) {
	if !Exists(t, found) {
		return nil, fmt.Errorf("%s does not exist yet: load the entity first", t.Object(found.Entity, ""))
	}
	l, err := begin(t, found)
	if err != nil {
		return nil, err
	}
	l.Shape = l.storedShape()
	return l, l.arrange(false)
}

// ForLoad is the layout that a load of the entity's source leads to.
func ForLoad(t state.Target, found *Inspection) (*Layout, error) {
	if _, err := begin(t, found); err != nil {
		return nil, err // a changed key or kind explains more than the columns that then seem to be missing
	}
	delivered, err := commonShape(t, found, found.Entity)
	if err != nil {
		return nil, err
	}
	return ForShape(t, found, delivered)
}

// ForShape is the layout that a load of rows of some shape leads to.
func ForShape(t state.Target, found *Inspection, delivered Shape) (*Layout, error) {
	l, err := begin(t, found)
	if err != nil {
		return nil, err
	}
	if err := l.noteLabels(); err != nil {
		return nil, err
	}
	if l.Shape, err = l.reconcile(delivered); err != nil {
		return nil, err
	}
	if err := l.arrange(true); err != nil {
		return nil, err
	}
	if err := cmp.Or(l.checkSettings(), l.Kind.check(l), l.checkNames(), l.checkObjects()); err != nil {
		return nil, err
	}
	l.completeDefinition()
	return l, nil
}

// begin refuses a table that is not ddrun's, or that was filled under other settings.
func begin(t state.Target, found *Inspection) (*Layout, error) {
	e := found.Entity
	l := &Layout{Target: t, Entity: e, Kind: KindOf(e), Found: found}
	l.History, l.Definition = l.table(""), state.Definition{Fixed: l.fixedSettings()}
	if l.History.Stored != nil {
		if err := l.checkFixedSettings(); err != nil {
			return nil, err
		}
		l.Definition = *found.Registration.Definition
	}
	l.Definition.Nullable = l.Definition.Nullable || e.NullableKey
	return l, nil
}

func (l *Layout) storedShape() (s Shape) {
	for _, name := range l.Definition.Key {
		c, _ := l.History.StoredColumn(name)
		s.Key = append(s.Key, l.Column(c.Name, c.Type))
	}
	for _, stored := range l.History.Stored.Columns {
		if c := l.Column(stored.Name, stored.Type); !l.isOwn(c.Name) && !s.Key.Has(c) {
			s.Attrs = append(s.Attrs, c)
		}
	}
	return s
}

// arrange adds ddrun's own columns and the side tables: those that are stored, and for a load those
// that the model asks for.
func (l *Layout) arrange(loading bool) error {
	for i := range l.Key {
		l.Key[i].Nullable = l.Definition.Nullable
	}
	l.Definition.Key = l.Key.Names()
	own := func(name string, t plans.Type, wanted bool) sql.Column {
		if stored, ok := l.History.StoredColumn(name); ok {
			return l.Column(stored.Name, stored.Type)
		} else if wanted && loading {
			return l.OwnColumn(name, t)
		}
		return sql.Column{}
	}
	l.Kind.addOwnColumns(l, own)
	l.addLabels(own)
	l.Loaded = own(l.Project.Naming.LoadTime, sql.Timestamp, true)
	l.History.setColumns(l.columns().Plus(l.Flag, cmp.Or(l.Opening, l.ValidFrom), l.ValidTo, l.Loaded, l.Hash, l.ValidFrom, l.VersionKey), l.Key.Plus(l.ValidFrom))
	if _, err := l.named(l.Entity.Detection.SourceKey, "source_key"); err != nil {
		return err
	}
	l.addSides(loading)
	return nil
}

// Mode says how an attribute is kept. Ignore marks one that is stored but no longer loaded.
func (l *Layout) Mode(c sql.Column) model.History {
	if l.IsCarried(c) {
		return l.carriedMode(c)
	}
	return l.declaredMode(c)
}

func (l *Layout) declaredMode(c sql.Column) model.History {
	return cmp.Or(l.Kind.mode, l.Entity.Treatment(c.Name))
}

// Treated is the attributes that have one of the modes.
func (l *Layout) Treated(modes ...model.History) sql.Columns {
	return l.Attrs.Where(func(c sql.Column) bool { return slices.Contains(modes, l.Mode(c)) })
}

// Active is the attributes that are loaded.
func (l *Layout) Active() sql.Columns {
	return l.Treated(model.SCD0, model.SCD1, model.SCD2, model.Untracked)
}

// Delivered is the stored columns that a source row brings.
func (l *Layout) Delivered() sql.Columns { return slices.Concat(l.Key, l.Active()) }

// Listed is the columns that a list carries.
func (l *Layout) Listed() sql.Columns {
	switch detection := l.Entity.Detection; {
	case len(detection.SourceKey) > 0:
	case l.Kind.Hashed && detection.List != nil:
		return l.Key[:1] // a list names a multi-active satellite's parents
	default:
		return l.Key
	}
	listed, _ := l.named(l.Entity.Detection.SourceKey, "") // arrange has found them
	return listed
}

// Sliced is the columns whose values make a slice.
func (l *Layout) Sliced() sql.Columns {
	sliced, _ := l.named(l.Entity.Detection.Slice, "") // checkSettings has found them
	return sliced
}

// named finds the stored columns that a setting names.
func (l *Layout) named(names []string, setting string) (found sql.Columns, err error) {
	if len(names) == 0 {
		return nil, nil
	}
	all := slices.Concat(l.Key, l.Treated(model.SCD0, model.SCD1, model.SCD2))
	for _, name := range names {
		i, ok := sql.Lookup(all.Plain(), name)
		if !ok {
			return nil, plans.Invalid(fmt.Sprintf("`%s` names %s, which is not one of the stored columns (%s)",
				setting, name, strings.Join(all.Names(), ", ")))
		}
		found = append(found, all[i])
	}
	return found, nil
}

// Group is the columns whose delivered rows end the others that share their values. Few entities have any.
func (l *Layout) Group() sql.Columns {
	switch {
	case l.Entity.Effectivity:
		return l.Attrs.Where(drivingKeyColumn(l.Target, l.Entity).Is)
	case l.Entity.HasGroups():
		return l.Key[:1]
	}
	return nil
}

// RecordsDeletes reports whether deletes become tombstones in this entity.
func (l *Layout) RecordsDeletes() bool { return l.Entity.RecordsDeletes() }
