package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
)

// deletedSet deletes the stored and the delivered keys that a list names. The list may be the rows that
// match `deleted_when`, or the deletes of the entity that feeds this one.
type deletedSet struct{ none }

// A delivered row is judged by its own values, which under `source_key` can differ from the stored ones.
const deletedByNameQuery = `
SELECT {stored_values}
FROM {current_rows} c
WHERE {stored_is_listed}
  AND {not_delivered}
UNION ALL
SELECT {delivered_values}
FROM {delivered_and_listed} s
LEFT JOIN {current_rows} c ON {same_key}
WHERE {not_found_above}`

func (deletedSet) findDeletes(b *sql.Script, l *layout.Layout, in staged, _ Options) (deletion, error) {
	list, byValue := withEarlyKeys(l, in.list), len(l.Entity.Detection.SourceKey) > 0
	current, deletedBefore, _ := l.Standing()
	deleted := storeDeleted(b, l, sql.Fill(deletedByNameQuery, sql.Args{
		"current_rows": current, "same_key": l.Match(l.Key, "c", "s"),
		"stored_values":        deletedValues(l, "c", deletedBefore, sql.Never),
		"stored_is_listed":     l.Among(l.Listed(), "c", list),
		"not_delivered":        sql.When(byValue, l.NotAmong(l.Key, "c", in.rows)),
		"delivered_values":     deletedValues(l, "s", deletedBefore, sql.Never),
		"delivered_and_listed": sql.Sub(sql.SelectDistinct(l.Key.Of("s"), in.rows.As("s"), l.Among(l.Listed(), "s", list))),
		"not_found_above":      sql.When(!byValue, layout.Locator.Of("c")+" IS NULL"),
	}))
	return deletion{deleted: deleted, deletes: countNamedDeletes(b, l, deleted), suppresses: l.RecordsDeletes()}, nil
}

// countNamedDeletes counts a deleted set that does not come from absence, and so has no share rule.
func countNamedDeletes(b *sql.Script, l *layout.Layout, deleted sql.Relation) deleteCounts {
	deletes := countDeletes(b, deleted, false)
	if limit := l.Entity.Guard.MaxDeleted; limit != nil && limit.Percent {
		deletes.inScope, deletes.scopeIsAll = b.CountRows("live", undeletedKeys(l)), true
	}
	return deletes
}

// withEarlyKeys adds the keys that `remember_early` has kept. On a repeat of the last load's time, those
// that the last load applied count again.
func withEarlyKeys(l *layout.Layout, list sql.Relation) sql.Relation {
	if !l.Entity.Detection.RememberEarly {
		return list
	}
	applied := l.Current(state.Repeated.String()+" = 1", l.IsTombstone("h"), l.Loaded.Of("h")+" = "+state.LoadTime)
	return sql.Union(l.Listed(), list, l.Rows(l.Side(model.EarlyTable)), applied)
}

// earlyChanges keeps a listed key that was never seen until its row arrives.
func earlyChanges(l *layout.Layout, t *layout.Table, in staged) write.ChangeSet {
	listed := l.Listed()
	unseen := sql.SelectDistinct(listed.Of("k"), in.list.As("k"), listed.CanMatch("k"),
		l.NotAmong(listed, "k", l.Current()), l.NotAmong(listed, "k", in.rows), l.NotAmong(listed, "k", l.Rows(t)))
	return write.ChangeSet{
		Table:  t,
		Insert: sql.Select(l.Values(t, l.Version("k", sql.From("k"))), sql.Sub(unseen)+" k"),
		Remove: sql.Select(listed.Of("h"), l.Rows(t).As("h"), l.Among(listed, "h", in.rows)),
	}
}
