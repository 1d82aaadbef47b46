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
	}
	if l.History.Stored == nil {
		return d
	}
	// A member that is delivered and stale is still there. A partner that loses under `order_by` is not.
	delivered := in.raw
	if l.Entity.Effectivity {
		delivered = in.rows
	}
	isReplaced := func(alias string) string {
		return sql.And(l.Among(group, alias, standing), l.NotAmong(l.Key, alias, delivered))
	}
	if d.deleted.Present() {
		d.replaced = b.CountRows("replaced", sql.SelectOne(d.deleted.As("d"), wasLive, isReplaced("d")))
		d.deletes.live, d.deletes.guarded = d.deletes.live.Minus(d.replaced), d.deletes.guarded.Minus(d.replaced)
	}
	if methodOf(l) != (fullSet{}) {
		d.ended = b.Store(sql.Scratch{Name: "ended", Purpose: "find the rows that others have replaced", Columns: deletedColumns(l), Joined: l.Key},
			sql.Plain(sql.Select(deletedValues(l, "c", sql.Never, sql.Never), l.LiveRows().As("c"), isReplaced("c"), l.NotAmong(l.Key, "c", deletedOrNone(l, d)))))
		d.counts.Deleted = d.counts.Deleted.Plus(b.Tally(d.ended.As("d")).Count("ended"))
	}
	return d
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
