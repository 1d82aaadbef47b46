package layout

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Kind holds all in which the kinds of entity differ once they are stored. A vault entity is a store
// whose key is a hash: a hub or link has only scd0 attributes, a satellite keeps versions, and a
// tracking satellite's flag is its appearance.
type Kind struct {
	// Hashed says that the key is the hash of a natural key.
	Hashed bool
	// HoldsNaturalKey says that the attributes are that natural key, so that rows never change.
	HoldsNaturalKey bool
	// mode is that of all attributes. Where it is empty, they come from the source under `columns`.
	mode model.History
	// primaryKey says that the columns which address a row are declared as such.
	primaryKey bool
	// liveFlag and deletedFlag are the flag's values, and keepsValues says that a tombstone has the real ones.
	liveFlag, deletedFlag string
	keepsValues           bool
	// backfills says that old rows get a value in an own column that is added later.
	backfills bool

	// shape sorts a source's columns, among which are those of the natural key.
	shape func(t state.Target, e *model.Entity, source model.Source, all, natural sql.Columns) (Shape, error)
	// ownNames lists the names of the columns that addOwnColumns may add.
	ownNames      func(model.Naming) []string
	addOwnColumns func(l *Layout, own ownColumn)
	views         func(l *Layout) []view
	// timeline is the rows that `history` shows, with the column that ends each.
	timeline func(l *Layout) (sql.Relation, sql.Column)
	// check rejects what only shows once the columns are known.
	check func(l *Layout) error
}

// ownColumn gives a column that is stored or wanted, and else the absent one.
type ownColumn func(name string, t plans.Type, wanted bool) sql.Column

// KindOf is the entity's kind.
func KindOf(e *model.Entity) Kind {
	if e.Effectivity {
		return effectivity()
	}
	return map[model.Kind]func() Kind{
		model.Store: store, model.Hub: hubOrLink, model.Link: hubOrLink, model.Satellite: satellite, model.Tracking: tracking,
	}[e.Kind]()
}

// LoadsAttributes reports whether the attributes are a source's own columns.
func (k Kind) LoadsAttributes() bool { return k.mode == "" }

// Timeline is each key's rows, with the column that ends each where there are versions.
func (l *Layout) Timeline() (sql.Relation, sql.Column) { return l.Kind.timeline(l) }

// ShapeOf is what the nth source of the inspected entity would deliver to an entity: to itself, or to
// the parent that it inserts keys into.
func ShapeOf(t state.Target, found *Inspection, e *model.Entity, n int) (Shape, error) {
	in, source, kind := found.Sources[n], found.Entity.Sources[n], KindOf(e)
	all := t.SourceColumns(in.Columns)
	for i, c := range all {
		if slices.ContainsFunc(all[:i], func(other sql.Column) bool { return t.Same(other.Name, c.Name) }) {
			return Shape{}, plans.Invalid("the source has two columns named " + c.Name)
		}
	}
	natural, err := InputColumns(t, found, "the source", in, source.Key)
	if err == nil && kind.LoadsAttributes() {
		err = checkNamedColumns(t, found, in)
	}
	if err != nil {
		return Shape{}, err
	}
	s, err := kind.shape(t, e, source, all, natural)
	if err != nil {
		return s, err
	}
	system, err := sourceSystemColumn(t, found, n)
	switch {
	case e.Kind == model.Tracking:
		s.Attrs = append(s.Attrs, system) // another source system is a change there
	case hasSystem(e):
		s.Carried = sql.Columns{system}
	}
	if e == found.Entity {
		s.Carried = append(s.Carried, verdictColumns(t, e)...)
	}
	return s, err
}

// commonShape is ShapeOf for all sources. A natural key gets the types that hold every source's. Converting one
// instead would store a key under the hash of another spelling, such as 7 under that of "007".
func commonShape(t state.Target, found *Inspection, e *model.Entity) (all Shape, _ error) {
	for i := range found.Sources {
		delivered, err := ShapeOf(t, found, e, i)
		if err != nil {
			return all, err
		} else if i == 0 {
			all = delivered
			continue
		}
		for j, c := range delivered.Attrs {
			var ok bool
			if all.Attrs[j].Type, ok = t.Common(all.Attrs[j].Type, c.Type); !ok {
				return all, plans.Invalid(fmt.Sprintf("source %d has %s as %s, and an earlier one as %s; declare its type, or cast it",
					i+1, c.Name, c.Type, all.Attrs[j].Type))
			}
		}
	}
	return all, nil
}
