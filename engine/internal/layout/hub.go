package layout

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// hubOrLink keeps each natural key once, under its hash.
func hubOrLink() Kind {
	k := store()
	k.Hashed, k.HoldsNaturalKey, k.mode, k.primaryKey, k.shape = true, true, model.SCD0, true, hubShape
	k.addOwnColumns = func(l *Layout, own ownColumn) { addHistoryColumns(l, own, false) }
	k.views = func(*Layout) []view { return nil }
	return k
}

func hubShape(t state.Target, e *model.Entity, source model.Source, _, natural sql.Columns) (Shape, error) {
	key, err := hashKeyColumn(t, e, natural)
	s := Shape{Key: sql.Columns{key}}
	for i, name := range NaturalNames(e) {
		c := natural[i]
		if !slices.Equal(source.Key, e.Key) {
			c = t.Column(t.FoldPlain(name), c.Type).With(c.Input)
		}
		if c.Type.Kind == plans.Text {
			c.Input = hashkey.Normalized(t.Speller, e.Hash, c.Input)
		}
		s.Attrs = append(s.Attrs, c)
	}
	// Only the few new rows need the other hashes.
	hashOfRoles := func(c sql.Column, keep func(model.Role) bool) Computed {
		return Computed{c, func(alias string, attrs sql.Columns) string {
			return hashkey.OfRoles(t.Speller, e, attrs[:len(natural)].Rebased(alias), keep)
		}}
	}
	for _, role := range e.Roles {
		s.Computed = append(s.Computed, hashOfRoles(hashColumn(t, e, role.Name+"_hk"), func(r model.Role) bool { return r.Name == role.Name }))
	}
	if driving := drivingKeyColumn(t, e); driving.Present() {
		s.Computed = append(s.Computed, hashOfRoles(driving, isDriving))
	}
	return s, err
}
