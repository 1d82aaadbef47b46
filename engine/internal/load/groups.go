package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// endReplaced ends the live rows of each delivered group that are not delivered themselves: a driving key's former
// relationship, or the members that have left a parent key's set.
func endReplaced(b *sql.Script, l *layout.Layout, in staged, d delta) delta {
	group := l.Group()
	if group == nil {
		return d
	}
	standing := in.rows
	if d.suppresses {
		standing = in.rows.Where("s", l.NotAmong(l.Key, "s", d.deleted))
	}
	if l.Entity.Effectivity {
		refuseTwoPartners(b, l, standing, d)
		// History has one partner for each driving key, so only a relationship that starts can end another.
		standing = d.changed.Where("d", is(arrived, returned))
	}
	if l.History.Stored == nil {
		return d
	}
	if d.deleted.Present() {
		d.replaced = b.Tally(d.deleted.Where("d", l.Among(group, "d", standing)).As("d")).Count("replaced", wasLive)
		d.deletes.live, d.deletes.guarded = d.deletes.live.Minus(d.replaced), d.deletes.guarded.Minus(d.replaced)
	}
	if methodOf(l) != (fullSet{}) {
		d.ended = findEnded(b, l, in, standing, d)
		d.counts.Deleted = d.counts.Deleted.Plus(b.Tally(d.ended.As("d")).Count("ended"))
	}
	return d
}

// deliversWholeSets reports whether a multi-active satellite's source has all of its rows, so that few live ones are absent.
func deliversWholeSets(l *layout.Layout) bool {
	return l.Entity.MultiActiveKey != nil && !l.Entity.Incremental
}

// findEnded stores the live rows of the standing groups that are neither delivered nor deleted. Each statement has one
// join, the narrower first: Postgres takes what an anti join leaves for one row, and would loop over the next relation.
func findEnded(b *sql.Script, l *layout.Layout, in staged, standing sql.Relation, d delta) sql.Relation {
	// A member that is delivered and stale is still there. A partner that loses under `order_by` is not.
	delivered := in.raw
	if l.Entity.Effectivity {
		delivered = in.rows
	}
	candidates, columns := d.absent, deletedColumns(l)
	first, second := l.Among(l.Group(), "c", standing), l.NotAmong(l.Key, "c", sql.Union(l.Key, delivered, d.deleted))
	if deliversWholeSets(l) {
		first, second = second, first
	}
	if !d.absent.Present() {
		candidates = b.Store(sql.Scratch{Name: "members", Purpose: "find the rows that may have been replaced", Columns: columns, Joined: l.Key.Plus(l.Group()...)},
			sql.Plain(sql.Select(deletedValues(l, "c", sql.Never, sql.Never), l.LiveRows().As("c"), first)))
	}
	return b.Store(sql.Scratch{Name: "ended", Purpose: "find the rows that others have replaced", Columns: columns, Joined: l.Key},
		sql.Plain(sql.Select(columns.Of("c"), candidates.As("c"), second)))
}

// withEnded has all the keys that get a tombstone as its deleted set.
func (d delta) withEnded(l *layout.Layout) delta {
	if d.ended.Present() {
		d.deleted = sql.Union(deletedColumns(l), d.deleted, d.ended)
	}
	return d
}

const twoPartnersQuery = `
SELECT {driving}
FROM {rows} s
GROUP BY {driving}
HAVING COUNT(DISTINCT {link}) > 1`

// refuseTwoPartners looks only where a relationship is new, since history has one partner for each driving key.
func refuseTwoPartners(b *sql.Script, l *layout.Layout, standing sql.Relation, d delta) {
	group, suspects := l.Group(), d.counts.Inserted.Plus(d.counts.Restored)
	if l.History.Stored == nil {
		suspects = suspects.Minus(countKeys(b, group, standing))
	} else {
		standing = standing.Where("s", l.Among(group, "s", d.changed))
	}
	shared := sql.Subquery(group, sql.Fill(twoPartnersQuery, sql.Args{"driving": group.Of("s"), "rows": standing, "link": l.Key[0].Of("s")}))
	b.RefuseRows("check that each driving key has one partner",
		"the source has two partners for one driving key; pick one with `deduplicate: {order_by: ...}`",
		l.ShowKeys(l.Key, standing.Where("s", l.Among(group, "s", shared))), suspects.Any())
}
