package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// sideChanges keeps up the side tables that remember something about keys between loads.
func sideChanges(b *sql.Script, l *layout.Layout, in staged, d delta) (sets []write.ChangeSet) {
	if l.Entity.VersionsBy != "" {
		sets = append(sets, d.events)
	}
	if t := l.Side(model.HeldTable); t != nil {
		sets = append(sets, heldChanges(l, t, in, d))
	}
	if t := l.Side(model.EarlyTable); t != nil && l.Entity.Detection.RememberEarly {
		sets = append(sets, earlyChanges(l, t, in))
	}
	if t := l.Side(model.GoneTable); t != nil {
		sets = append(sets, goneChanges(l, t, in, d))
	}
	if t := l.Side(model.OrderingTable); t != nil {
		sets = append(sets, positionChanges(b, l, t, in))
	}
	return sets
}

// heldChanges keeps the latest real values of the keys that a keep list deleted. It lets go of a key that
// returns even under another method, so that it never holds stale values.
func heldChanges(l *layout.Layout, t *layout.Table, in staged, d delta) write.ChangeSet {
	set := write.ChangeSet{Table: t}
	if l.Entity.Wants(model.HeldTable) {
		rows := func(attr func(sql.Column) string, from sql.Relation, where ...string) string {
			return sql.Select(l.Values(t, l.Version("d", attr)), from.As("d"), where...)
		}
		set = write.Reconcile(l, t, sql.Subquery(t.Columns, sql.UnionAll(
			rows(l.AsDelivered("d"), d.changed, d.counts.Suppressed.IsPositive(), is(suppressed)),
			sql.When(l.History.Stored != nil, rows(sql.From("d"), d.deleted, wasLive, l.NotAmong(deliveredAs(l), "d", d.changed))))), l.Rows(t))
	}
	if t.Stored == nil {
		return write.ChangeSet{Table: t, Insert: set.Insert, Detached: true}
	}
	set.Remove = sql.Select(l.Key.Of("d"), d.changed.As("d"), is(returned), l.Among(l.Key, "d", l.Rows(t)))
	if l.Entity.MultiActiveKey != nil {
		set.Remove = sql.UnionAll(set.Remove, sql.Select(l.Key.Of("h"), l.Rows(t).As("h"), l.Among(l.Group(), "h", in.rows), l.NotAmong(l.Key, "h", in.rows)))
	}
	return set
}

// goneChanges remembers deletes that the store does not record, so that a satellite which skips a load
// still gets them, and the guard counts each of them once.
func goneChanges(l *layout.Layout, t *layout.Table, in staged, d delta) write.ChangeSet {
	// FullSet names all that is deleted, whenever it sees all keys. Otherwise a key has to come back.
	delivered := sql.When(l.Entity.Detection.Method != model.FullSet || methodOf(l) == changedKeys{}, l.Among(l.Key, "h", in.rows))
	set := write.ChangeSet{Table: t, Remove: sql.Select(l.Key.Of("h"), l.Rows(t).As("h"), delivered, l.NotAmong(l.Key, "h", deletedOrNone(l, d)))}
	if d.deleted.Present() && !l.RecordsDeletes() {
		set.Insert = sql.Select(l.Values(t, l.Version("d", nil)), d.deleted.As("d"), l.NotAmong(l.Key, "d", l.Rows(t)))
	}
	return set
}

func deletedOrNone(l *layout.Layout, d delta) sql.Relation {
	if !d.deleted.Present() {
		return l.NoRows(l.Key)
	}
	return d.deleted
}

// detectionChanges gives the delete detection table the keys of this load's deleted set. While that is
// the entity's tombstones from load to load, only the keys that come and go are looked at.
func detectionChanges(l *layout.Layout, m method, in staged, d delta) []write.ChangeSet {
	t := l.Side(model.DetectionTable)
	if t == nil || l.History.Stored == nil && !d.deleted.Present() {
		return nil
	}
	set := write.ChangeSet{Table: t, Added: write.Detected, Dropped: write.Undetected}
	if id := m.detectionID(l); l.History.Stored == nil || id != "" && id == l.Found.Remembered().Detection {
		entering, leaving := set, set
		entering.Insert, entering.Detached = sql.Select(l.Key.Of("d"), d.deleted.As("d"), newlyDeleted), true
		if entering.Only = []plans.Condition{d.deletes.all().Plus(d.replaced).Any()}; l.History.Stored == nil {
			return []write.ChangeSet{entering}
		}
		query, count := m.undeleted(l, d)
		leaving.Remove, leaving.Only = query, []plans.Condition{count.Any()}
		return []write.ChangeSet{leaving, entering}
	}
	wanted := deletedOrNone(l, d)
	if earlier := m.deletedEarlier(l, in, d); earlier != "" {
		wanted = sql.Union(l.Key, wanted, sql.Subquery(l.Key, earlier))
	}
	set.Insert = sql.Select(l.Key.Of("w"), wanted.As("w"), l.NotAmong(l.Key, "w", t.Relation))
	set.Remove, set.Bulk = sql.Select(l.Key.Of("h"), t.As("h"), l.NotAmong(l.Key, "h", wanted)), true
	return []write.ChangeSet{set}
}
