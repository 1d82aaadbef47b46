package load

import (
	"cmp"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// compare finds and counts all that differs.
func compare(b *sql.Script, l *layout.Layout, in staged, o Options) (delta, error) {
	method, byVersions := methodOf(l), l.Entity.VersionsBy != ""
	if method == (fullSet{}) && l.History.Stored != nil && !byVersions {
		d, absent := compareWholeSource(b, l, in)
		return endReplaced(b, l, in, d.withDeletes(l, absent)), nil
	}
	if method == (none{}) && l.History.Stored != nil && deliversWholeSets(l) {
		d, absent := compareWholeSource(b, l, in)
		d.absent = absent.deleted
		return endReplaced(b, l, in, d), nil
	}
	found, err := method.findDeletes(b, l, in, o)
	if err != nil {
		return delta{}, err
	} else if byVersions {
		return compareVersions(b, l, in, found), nil
	}
	var suppressing sql.Relation
	if found.suppresses {
		suppressing = found.deleted
	}
	return endReplaced(b, l, in, compareDelivered(b, l, withHeldRows(b, l, in, found.relisted), suppressing).withDeletes(l, found)), nil
}

// compareDelivered finds and counts the delivered rows that change something, given the deleted set if
// a delivered key can be in it.
func compareDelivered(b *sql.Script, l *layout.Layout, in staged, deleted sql.Relation) (d delta) {
	if l.History.Stored == nil {
		return compareWithNothing(b, l, in, deleted)
	}
	changed := storeDifferences(b, l, in, pairing{deleted: deleted})
	d, outcomes := countOutcomes(b, l, changed)
	source, repeats := countSource(b, l, in, changed), countRepeats(b, l.Key, in.rows, changed)
	l.RefuseNullKeys(b, source.nullKeys)
	b.If(repeats.Any(), func() {
		b.Refill("keep one row of each key", changed, "", collapse(b, l, l.Key, in.rows, changed))
		outcomes.Again()
	})
	return d.withSource(l, in, source)
}

const allNewQuery = `
SELECT {key}, NULL AS ddrun_row,
  {outcome} AS ddrun_outcome,
  {attributes}
FROM {rows} s
LEFT JOIN {deleted} x ON {same_key}`

// compareWithNothing is compareDelivered for a new table. Every row is new, so none is copied aside.
func compareWithNothing(b *sql.Script, l *layout.Layout, in staged, deleted sql.Relation) (d delta) {
	source := countSource(b, l, in, sql.Relation{})
	rows, keys := source.usable(), countKeys(b, l.Key, in.rows)
	if !in.whole {
		rows = b.Tally(in.rows.As("s")).Count("kept_rows")
	}
	if deleted.Present() {
		d.counts.Suppressed = b.Tally(deleted.As("d")).Count("suppressed")
	}
	l.RefuseNullKeys(b, source.nullKeys)

	repeats := rows.Minus(keys)
	distinct, unique := withoutRepeats(b, l, l.Key, in.rows.Pick(l.Delivered().Plus(deleteMark(l), sourceMark(l)), "s"), repeats)
	b.If(repeats.Any(), func() {
		keys = keys.Plus(b.Tally(unique.As("u")).Aggregate("uncounted_keys", "COUNT(*) - "+keys.String()))
	})
	columns := slices.Concat(l.Key, sql.Columns{layout.Locator, outcome}, l.Active())
	d.changed = sql.Subquery(columns, sql.Fill(allNewQuery, sql.Args{
		"key": l.Key.Of("s"), "attributes": append(l.Active().Of("s"), blanksMark.As("0")), "deleted": deleted, "same_key": l.Match(l.Key, "x", "s"),
		"outcome": sql.Case(cmp.Or(sql.When(deleted.Present(), was.Of("x")+" IS NOT NULL"), sql.Never), suppressed, arrived),
		"rows":    distinct,
	}))
	d.counts.Inserted = keys.Minus(d.counts.Suppressed)
	return d.withSource(l, in, source)
}

// countOutcomes starts a delta from the differences.
func countOutcomes(b *sql.Script, l *layout.Layout, changed sql.Relation) (delta, *sql.Tally) {
	rows, d := b.Tally(changed.As("d")), delta{changed: changed}
	d.counts.Inserted, d.counts.Updated = rows.Count("inserted", is(arrived)), rows.Count("updated", is(revised, corrected))
	d.counts.Restored, d.counts.Suppressed = rows.Count("restored", is(returned)), rows.Count("suppressed", is(suppressed))
	if len(blankable(l)) > 0 {
		d.blanking = rows.Count("blanking", is(revised, corrected), blanksMark.Of("d")+" = 1")
	}
	return d, rows
}
