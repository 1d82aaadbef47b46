package layout

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// satellite is a store that always keeps versions, under its parent's hash key.
func satellite() Kind {
	k := store()
	k.Hashed, k.shape = true, satelliteShape
	k.addOwnColumns = func(l *Layout, own ownColumn) { addHistoryColumns(l, own, true) }
	return k
}

// satelliteShape leaves the natural key to the parent, unless a setting needs it stored.
func satelliteShape(t state.Target, e *model.Entity, _ model.Source, all, natural sql.Columns) (Shape, error) {
	key, err := hashKeyColumn(t, e, natural)
	needed := slices.Concat(e.Detection.Slice, e.Detection.SourceKey)
	unneeded := natural.Where(func(c sql.Column) bool { return !model.HasName(needed, c.Name) })
	members, missing := Pick(all.Plain(), e.MultiActiveKey)
	if missing != nil {
		return Shape{}, plans.Invalid("`multi_active_key` does not fit the source, which " + missing.Error())
	}
	s := Shape{Key: sql.Columns{key}.Plus(t.SourceColumns(members)...)}
	s.Attrs = notIgnored(e, all.Without(unneeded...).Without(s.Key...))
	return s, err
}

// effectivity is a satellite of a link that has only the driving key. Its live rows are the open relationships.
func effectivity() Kind {
	k := satellite()
	k.mode, k.keepsValues, k.shape, k.check = model.SCD0, true, trackingShape, func(*Layout) error { return nil }
	return k
}
