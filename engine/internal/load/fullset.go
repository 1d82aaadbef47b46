package load

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// fullSet deletes the live keys that the source does not deliver.
type fullSet struct{}

func (fullSet) findDeletes(b *sql.Script, l *layout.Layout, in staged, _ Options) (deletion, error) {
	if l.History.Stored == nil {
		return deletion{}, nil
	}
	return undelivered(b, l, in, sql.Relation{}), nil
}

// undelivered is the live keys, among some if they are given, for which the load has no row.
func undelivered(b *sql.Script, l *layout.Layout, in staged, among sql.Relation) deletion {
	current, deletedBefore, _ := l.Standing()
	found := deletion{deleted: storeDeleted(b, l, sql.Select(deletedValues(l, "c", deletedBefore, sql.Never), current.As("c"),
		l.IsLive("c"), sql.When(among.Present(), l.Among(l.Key, "c", among)), l.NotAmong(l.Key, "c", in.raw)))}
	found.deletes = countDeletes(b, found.deleted, false)
	// Five times the keys that go are enough to show that those are less than a quarter.
	going, limit := found.deletes.live, l.Entity.Guard.MaxDeleted
	found.deletes.scopeIsAll = limit != nil && limit.Percent
	found.deletes.inScope = countLive(b, l, deleteCounts{}, sql.When(!found.deletes.scopeIsAll, going.Plus(going, going, going, going).String()))
	found.deletes.guardedScope = found.deletes.inScope
	return found
}

// compareWholeSource finds the keys that are not delivered in one statement with all other differences. Tombstones play no
// part in it until their keys return.
func compareWholeSource(b *sql.Script, l *layout.Layout, in staged) (delta, deletion) {
	table := storeDifferences(b, l, in, pairing{findsMissing: true})
	changed := table.Where("d", "d.ddrun_outcome NOT IN ('missing', 'total')")
	deleted := missingKeys(b, l, table)

	d, outcomes := countOutcomes(b, l, table)
	source := countSource(b, l, in, table)
	missing, stored := b.Tally(table.As("d")).Count("missing", is(gone)), b.Tally(l.LiveRows().As("c")).Count("live")
	deletes := deleteCounts{live: missing, guarded: missing, inScope: stored}
	if l.Unrecorded().Present() {
		deletes = countDeletes(b, deleted, false)
		deletes.inScope = b.CountRows("undeleted", undeletedKeys(l))
	}
	d.changed, deletes.guardedScope, deletes.scopeIsAll = changed, deletes.inScope, true

	var repeats sql.Number
	if in.whole {
		// The source's keys are the live ones, less those that go, plus those that come: no second join.
		repeats = source.usable().Minus(stored.Minus(missing).Plus(countKeys(b, l.Key, changed.Where("d", is(arrived, returned)))))
	} else {
		repeats = countRepeats(b, l.Key, in.rows, changed)
	}
	l.RefuseNullKeys(b, source.nullKeys)
	b.If(repeats.Any(), func() {
		b.Refill("keep one row of each key", table, "ddrun_outcome NOT IN ('missing', 'total')", collapse(b, l, l.Key, in.rows, changed))
		outcomes.Again()
	})
	return d.withSource(l, in, source), deletion{deleted: deleted, deletes: deletes}
}

// missingKeys is the deleted set within the differences.
func missingKeys(b *sql.Script, l *layout.Layout, differences sql.Relation) sql.Relation {
	from, before := differences.As("c"), sql.Never
	unrecorded := l.Unrecorded()
	if unrecorded.Present() {
		from, before = from+sql.LeftJoin(unrecorded.As("g"), l.Match(l.Key, "g", "c")), l.Loaded.Of("g")+" IS NOT NULL"
	}
	query := sql.Select(deletedValues(l, "c", before, sql.Never), from, "c.ddrun_outcome = 'missing'")
	if unrecorded.Present() {
		return storeDeleted(b, l, query)
	}
	return sql.Subquery(deletedColumns(l), query)
}

func (fullSet) refuseEmpty(b *sql.Script, l *layout.Layout, in staged, d delta) {
	const name = "check for an empty extract"
	live := d.deletes.inScope
	for i, rows := range in.rowsBySource {
		b.Refuse(name, fmt.Sprintf("source %d of %d has no rows, while %s key(s) are live%s", i+1, len(in.rowsBySource), live, d.howToAllow()),
			rows.None(), live.Any())
	}
	b.RefuseRows(name, fmt.Sprintf("the source is empty, which would delete all %s live key(s)%s", live, d.howToAllow()),
		showDeleted(l, d), d.counts.SourceRows.Minus(d.counts.Skipped).None(), live.Any())
}

func (fullSet) deletedEarlier(l *layout.Layout, _ staged, d delta) string {
	return sql.When(l.Flag.Present(), sql.Select(l.Key.Of("t"), l.Current(l.IsTombstone("h")).As("t"), l.NotAmong(l.Key, "t", d.changed.Where("d", is(returned)))))
}

func (fullSet) detectionID(l *layout.Layout) string { return sql.When(l.RecordsDeletes(), "full_set") }

func (fullSet) undeleted(l *layout.Layout, d delta) (string, sql.Number) {
	return sql.Select(l.Key.Of("d"), d.changed.As("d"), is(returned)), d.counts.Restored
}
