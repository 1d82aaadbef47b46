package layout

import (
	"cmp"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// tracking records in which loads each key of its parent appeared.
func tracking() Kind {
	return Kind{
		Hashed: true, mode: model.SCD2, primaryKey: true, liveFlag: "1", deletedFlag: "0", keepsValues: true,
		shape:         trackingShape,
		ownNames:      func(n model.Naming) []string { return []string{n.Appearance, n.ValidFrom, n.ValidTo, n.LoadTime} },
		addOwnColumns: addTrackingColumns,
		views: func(l *Layout) []view {
			if !l.Entity.Tracking.ResultView {
				return nil
			}
			return []view{{model.ResultView, resultView(l)}}
		},
		timeline: func(l *Layout) (sql.Relation, sql.Column) {
			return sql.Subquery(resultColumns(l), resultView(l)), resultValidTo(l)
		},
		check: func(l *Layout) error {
			if options := l.Entity.Tracking; !l.ValidTo.Present() && (!options.ResultView || options.PersistValidity != nil && *options.PersistValidity) {
				return plans.Refusal("the table was created without stored validity, which cannot be added later; keep `result_view`, or load into a new `table:`")
			}
			return nil
		},
	}
}

// RowPerLoad reports whether this is a tracking satellite that stores a row for each key and load.
func (l *Layout) RowPerLoad() bool {
	return l.Entity.Kind == model.Tracking && !l.Entity.Tracking.ChangesOnly
}

// trackingShape is also that of an effectivity satellite.
func trackingShape(t state.Target, e *model.Entity, _ model.Source, _, natural sql.Columns) (Shape, error) {
	key, err := hashKeyColumn(t, e, natural)
	driving := drivingKeyColumn(t, e)
	if driving.Present() {
		driving.Input = hashkey.OfRoles(t.Speller, e.Parent, natural, isDriving)
	}
	return Shape{Key: sql.Columns{key}, Attrs: sql.Those(driving)}, err
}

func addTrackingColumns(l *Layout, own ownColumn) {
	n, options, persist := l.Project.Naming, l.Entity.Tracking, l.PersistValidity
	if options.PersistValidity != nil {
		persist = *options.PersistValidity
	}
	l.Flag, l.ValidFrom = own(n.Appearance, sql.Smallint, true), own(n.ValidFrom, sql.Timestamp, true)
	// Rows that are stored already keep their validity in the view alone.
	l.ValidTo = own(n.ValidTo, sql.Timestamp, l.History.Stored == nil && (persist || options.ChangesOnly || !options.ResultView))
}

func resultValidTo(l *Layout) sql.Column { return l.OwnColumn(l.Project.Naming.ValidTo, sql.Timestamp) }

func resultColumns(l *Layout) sql.Columns {
	return slices.Concat(l.Key, l.Attrs).Plus(l.Flag, l.ValidFrom, resultValidTo(l), l.Loaded)
}

// Under `storage: changes`, a stored row stands for all the loads within its validity.
const rowsPerLoadQuery = `
SELECT {values}
FROM {history} h
JOIN (
  SELECT t.{loaded}, COALESCE(LEAD(t.{loaded}) OVER (ORDER BY t.{loaded}), {open_end}) AS ddrun_next
  FROM {load_times} t
) t ON t.{loaded} >= h.{valid_from} AND t.{loaded} < h.{valid_to}`

// resultView is a row for each key and load, however it is stored.
func resultView(l *Layout) string {
	values := func(computed map[string]string) []string {
		return resultColumns(l).As(func(c sql.Column) string { return cmp.Or(computed[c.Quoted], c.Of("h")) })
	}
	validTo := resultValidTo(l).Quoted
	if times := l.Side(model.LoadTimesTable); times != nil {
		at := l.Loaded.Of("t")
		return sql.Fill(rowsPerLoadQuery, sql.Args{
			"values":  values(map[string]string{l.ValidFrom.Quoted: at, validTo: "t.ddrun_next", l.Loaded.Quoted: at}),
			"history": l.History.Relation, "load_times": times.Relation, "open_end": l.OpenEnd(),
			"loaded": l.Loaded.Quoted, "valid_from": l.ValidFrom.Quoted, "valid_to": l.ValidTo.Quoted,
		})
	}
	next := "COALESCE(" + sql.Over("LEAD("+l.ValidFrom.Of("h")+")", l.Key.Of("h"), l.ValidFrom.Of("h")) + ", " + l.OpenEnd() + ")"
	return sql.Select(values(map[string]string{validTo: sql.When(!l.ValidTo.Present(), next)}), l.History.As("h"))
}

// foreignKey is the table that a new tracking satellite declares a foreign key to, or else "".
func (l *Layout) foreignKey() (parent string, enforced bool) {
	options := l.Entity.Tracking
	if l.Found.Parent == nil || options.ForeignKey == "none" || !options.Embryo && !Exists(l.Target, l.Found.Parent) {
		return "", false
	}
	return l.Qualify(l.Object(l.Entity.Parent, "")), options.ForeignKey == "enforced"
}

// ForEmbryos is the layout of the parent that a tracking satellite inserts keys into, or else nil.
func ForEmbryos(t state.Target, found *Inspection) (*Layout, error) {
	if !found.Entity.Tracking.Embryo {
		return nil, nil
	}
	all, err := commonShape(t, found, found.Entity.Parent)
	if err != nil {
		return nil, err
	}
	return ForShape(t, found.Parent, all)
}
