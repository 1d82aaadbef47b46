package load

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/plans"
)

// compareVersions is compare under versions_by. The keys that get new events have their versions worked out afresh.
func compareVersions(b *sql.Script, l *layout.Layout, in staged, found deletion) (d delta) {
	source := countSource(b, l, in, sql.Relation{})
	badTimes := b.Tally(in.raw.As("s")).Count("bad_times", sql.Or(l.ValidFrom.Of("s")+" IS NULL", l.ValidFrom.Of("s")+" >= "+l.OpenEnd()))
	checkSource := func() {
		l.RefuseNullKeys(b, source.nullKeys)
		b.Refuse("check the version times", fmt.Sprintf("%s source row(s) have no usable time in %s: it is NULL, or not before the open end",
			badTimes, l.Entity.VersionsBy), badTimes.Any())
	}
	if l.History.Stored == nil && !found.deleted.Present() && !deleteMark(l).Present() && !l.Entity.KeepsPositions() {
		d = firstVersions(b, l, in, checkSource)
	} else {
		d = reviseVersions(b, l, freshEvents(b, l, in, found, checkSource))
	}
	if deleteMark(l).Present() {
		deleted := d.changed.Where("d", l.IsTombstone("d"))
		found = deletion{deleted: deleted, deletes: countNamedDeletes(b, l, deleted), suppresses: true}
	}
	if d = d.withSource(l, in, source); found.suppresses {
		d.counts.Suppressed = b.Tally(found.deleted.Where("d", l.Among(l.Key, "d", in.rows)).As("d")).Count("suppressed")
	}
	return d.withDeletes(l, found)
}

func inserting(t *layout.Table, rows sql.Relation) write.ChangeSet {
	return write.ChangeSet{Table: t, Insert: sql.Select(t.Columns.Of("w"), rows.As("w")), Detached: true}
}

// firstVersions fills a new table that gets no deletes yet. A feed often starts with one whole row for each
// key, and then those rows are the versions, with nothing to sort.
func firstVersions(b *sql.Script, l *layout.Layout, in staged, checkSource func()) (d delta) {
	delivered, identity := b.Tally(in.rows.As("s")), l.Key.Plus(l.ValidFrom)
	tangled := delivered.Count("kept_rows").Minus(countKeys(b, l.Key, in.rows))
	if len(markable(l)) > 0 {
		tangled = tangled.Plus(delivered.Count("marked", anyMarked(l, "s")))
	}
	checkSource()
	var repeats sql.Number
	b.If(tangled.Any(), func() { repeats = b.Tally(in.rows.As("s")).Count("events").Minus(countKeys(b, identity, in.rows)) })
	distinct, _ := withoutRepeats(b, l, identity, in.rows.Pick(identity.Plus(l.Active()...), "s"), repeats)
	arrivals, only := asEvents(l, distinct), l.Version("e", sql.From("e"))
	only.ValidFrom, only.First = l.ValidFrom.Of("e"), sql.Always
	wanted := sql.Union(l.History.Columns,
		timeline(b, l, arrivals.Where("e", tangled.IsPositive())).Where("w", tangled.IsPositive()),
		sql.Subquery(l.History.Columns, sql.Select(l.Values(l.History, only), arrivals.As("e"), tangled.IsZero())))

	d.versions, d.events = inserting(l.History, wanted), inserting(eventLog(l), arrivals)
	d.changed = sql.Subquery(l.Key.Plus(outcome), sql.Select(append(l.Key.Of("w"), outcome.As(arrived)), wanted.As("w"), l.IsOpen("w")))
	d.counts.Inserted = b.Tally(d.changed.As("d")).Count("inserted")
	return d
}

// A key whose history changes is judged by its current row as it was, c, and as it will be, w.
const outcomesQuery = `
SELECT {columns},
  CASE
    WHEN {stays_deleted} THEN 'corrected'
    WHEN {ends_deleted} THEN 'missing'
    WHEN {is_new} THEN 'new'
    WHEN {was_deleted} THEN 'returned'
    ELSE 'revised'
  END AS ddrun_outcome,
  {was} AS ddrun_was, 0 AS ddrun_exempt
FROM {wanted} w
LEFT JOIN {had} c ON {same_key}
WHERE {is_current}
  AND {is_touched}`

func reviseVersions(b *sql.Script, l *layout.Layout, fresh sql.Relation) (d delta) {
	t, log := l.History, eventLog(l)
	anyFresh, all := b.AnyRow("fresh", sql.SelectOne(fresh.As("d"))), fresh
	if log.Stored != nil {
		all = sql.Union(log.Columns, fresh, l.Rows(log).Where("o", l.Among(l.Key, "o", fresh), l.NotAmong(log.Address, "o", fresh)))
	}
	wanted, have, isTouched := timeline(b, l, all), l.Rows(t), ""
	if d.versions, d.events = inserting(t, wanted), inserting(log, fresh); t.Stored != nil {
		have = b.Store(sql.Scratch{Name: "have", Purpose: "fetch those keys' versions", Columns: t.Columns, Joined: t.Address},
			sql.Plain(sql.Select(t.Columns.Of("h"), l.Rows(t).As("h"), l.Among(l.Key, "h", fresh))))
		d.versions, d.events = write.Reconcile(l, t, wanted, have), write.Reconcile(l, log, fresh, l.Rows(log))
		d.versions.Remove, d.versions.Detached = sql.Select(t.Address.Of("h"), have.As("h"), l.NotAmong(t.Address, "h", wanted)), true
		d.events.Only = []plans.Condition{anyFresh.Any()}
		isTouched = l.Among(l.Key, "w", sql.Subquery(t.Address, d.versions.Touched(d.versions.Insert, d.versions.Update, d.versions.Remove)))
	}

	columns, isNew, staysDeleted := slices.Concat(l.Key, blankable(l)).Plus(l.Flag), l.ValidFrom.Of("c")+" IS NULL", sql.Never
	if l.Flag.Present() {
		staysDeleted = sql.And(l.IsTombstone("w"), l.IsTombstone("c"))
	}
	d.changed = b.Store(sql.Scratch{Name: "touched", Purpose: "find the keys whose history changes", Columns: columns.Plus(outcome, was, exempt), Joined: l.Key},
		sql.Plain(sql.Fill(outcomesQuery, sql.Args{
			"columns": columns.Of("w"), "wanted": wanted, "had": have.Where("h", l.IsOpen("h")), "same_key": l.Match(l.Key, "c", "w"),
			"stays_deleted": staysDeleted, "ends_deleted": l.IsTombstone("w"), "is_new": isNew, "was_deleted": l.IsTombstone("c"),
			"was": sql.Case(isNew, "'new'", l.IsTombstone("c"), "'deleted'", "'live'"), "is_current": l.IsOpen("w"), "is_touched": isTouched,
		})))
	keys := b.Tally(d.changed.As("d"))
	d.counts.Inserted, d.counts.Updated = keys.Count("inserted", is(arrived)), keys.Count("updated", is(revised, corrected))
	d.counts.Restored, d.blanking = keys.Count("restored", is(returned)), d.counts.Updated
	return d
}
