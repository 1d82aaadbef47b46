package layout

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// store keeps a source's rows under their own key.
func store() Kind {
	return Kind{
		liveFlag: "0", deletedFlag: "1", backfills: true,
		shape: func(_ state.Target, e *model.Entity, _ model.Source, all, key sql.Columns) (Shape, error) {
			return Shape{Key: key, Attrs: notIgnored(e, all.Without(key...))}, nil
		},
		ownNames: func(n model.Naming) []string {
			return []string{n.IsDeleted, n.ValidFrom, n.ValidTo, n.LoadTime, n.RowHash}
		},
		addOwnColumns: func(l *Layout, own ownColumn) {
			onlyKey := len(l.Attrs) == len(l.Treated(model.Untracked))
			addHistoryColumns(l, own, l.Entity.VersionsBy != "" || len(l.Treated(model.SCD2)) > 0 || onlyKey && l.Entity.History == model.SCD2)
		},
		views:    historyViews,
		timeline: func(l *Layout) (sql.Relation, sql.Column) { return l.History.Relation, l.ValidTo },
		check: func(l *Layout) error {
			if active := l.Compared(); l.RecordsDeletes() && len(active) > 0 && len(active) == len(l.Treated(model.SCD0)) {
				return plans.Invalid("every attribute is scd0, which leaves delete detection nothing to record; make one scd1 or scd2")
			}
			return nil
		},
	}
}

func notIgnored(e *model.Entity, columns sql.Columns) sql.Columns {
	return columns.Where(func(c sql.Column) bool { return e.Treatment(c.Name) != model.Ignore })
}

func addHistoryColumns(l *Layout, own ownColumn, versions bool) {
	n := l.Project.Naming
	l.Flag = own(n.IsDeleted, sql.Smallint, l.RecordsDeletes())
	l.ValidFrom, l.ValidTo = own(n.ValidFrom, sql.Timestamp, versions), own(n.ValidTo, sql.Timestamp, versions)
	l.Hash = own(n.RowHash, l.Digest(64), l.Entity.HashRows)
}

// view lists its columns in the table's order, so that a new one only ever comes last: that is the
// one change that Postgres makes without dropping the view and all that depends on it.
type view struct{ suffix, query string }

func historyViews(l *Layout) []view {
	views := []view{{model.CurrentView, sql.Select(l.History.Columns.Of("c"), l.History.As("c"), l.IsOpen("c"), l.IsLive("c"))}}
	if l.Flag.Present() && l.ValidTo.Present() {
		views = append(views, view{model.LatestView, latestView(l)})
	}
	return views
}

// deletedTime is the one column that the latest view adds.
const deletedTime = "bg_deletedtimestamp"

// A deleted key takes its values from the version that its tombstone closed.
const latestQuery = `
SELECT {live_values}
FROM {history} c
WHERE {is_open} AND {is_live}
UNION ALL
SELECT {last_values}
FROM {history} c
LEFT JOIN {history} p ON {same_key} AND p.{valid_to} = c.{valid_from}
WHERE {is_open} AND {is_tombstone}`

func latestView(l *Layout) string {
	deletedAt := l.OwnColumn(deletedTime, sql.Timestamp)
	// Only a retired column can have the name of the view's own.
	shown := l.History.Columns.Where(func(c sql.Column) bool {
		return (l.Key.Has(c) || l.Attrs.Has(c) || c.Is(l.Flag)) && !l.Same(c.Name, deletedAt.Name)
	})
	shown = slices.Insert(shown, shown.Index(l.Flag)+1, deletedAt)
	values := func(attrsFrom, deleted string) []string {
		return shown.As(func(c sql.Column) string {
			switch {
			case c.Is(deletedAt):
				return deleted
			case l.Attrs.Has(c):
				return c.Of(attrsFrom)
			}
			return c.Of("c")
		})
	}
	return sql.Fill(latestQuery, sql.Args{
		"history": l.History.Relation, "live_values": values("c", l.NullOf(deletedAt)), "last_values": values("p", l.ValidFrom.Of("c")),
		"same_key": l.Match(l.Key, "p", "c"), "valid_from": l.ValidFrom.Quoted, "valid_to": l.ValidTo.Quoted,
		"is_open": l.IsOpen("c"), "is_live": l.IsLive("c"), "is_tombstone": l.IsTombstone("c"),
	})
}
