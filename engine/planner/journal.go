package planner

import (
	"slices"
	"time"

	"github.com/ddrun/ddrun/engine/model"
)

// The journal holds only what a load destroys: rows as they were before it overwrote or removed
// them. Rows that it inserted or closed carry its time, which is enough to take them back.

// The journal's parts that are not a table's suffix.
const (
	historyPart = "history"
	addedPart   = "detected"   // keys that entered the delete detection table
	droppedPart = "undetected" // keys that left it
	embryoPart  = "embryo"     // keys inserted into the parent
)

func (l *layout) journalColumns() columns {
	return columns{l.own("ddrun_loadtime", timestamp), l.own("ddrun_part", varchar(16))}
}

func (t *table) part() string {
	if t.suffix == "" {
		return historyPart
	}
	return t.suffix[1:]
}

// entries selects the rows called h for the journal.
func (l *layout) entries(at time.Time, part string, cs columns, relation string, where ...string) string {
	own := l.journalColumns()
	return selectFrom(slices.Concat([]string{l.at(at) + " AS " + own[0].q, "'" + part + "' AS " + own[1].q}, cs.of("h")), relation+" h", where...)
}

func (l *layout) record(b *script, purpose string, cs columns, entries string) {
	b.exec(purpose, insertInto(l.side(model.JournalTable).q, l.journalColumns().plus(cs...), entries))
}

// write journals a change set and applies it.
func (l *layout) write(b *script, at time.Time, set changeSet) {
	t := set.table
	if lost := t.addresses(set.update, set.remove); lost != "" {
		l.record(b, "journal the old rows of "+t.name.Table, t.columns,
			l.entries(at, t.part(), t.columns, t.q, l.among(t.address, "h", sub(lost))))
	}
	l.apply(b, set)
}

// rebuildDetection replaces the delete detection table, and journals the difference.
func (l *layout) rebuildDetection(b *script, at time.Time, deleted string) {
	t := l.side(model.DetectionTable)
	b.exec("expect to join whole tables", l.Dialect.BulkJoins)
	l.record(b, "journal the changes to the deleted set", l.key, unionAll(
		l.entries(at, addedPart, l.key, deleted, "NOT "+l.among(l.key, "h", t.q)),
		l.entries(at, droppedPart, l.key, t.q, "NOT "+l.among(l.key, "h", deleted))))
	b.exec("expect small joins again", l.Dialect.AnyJoins)
	l.rebuild(b, t, deleted)
}

// forget deletes the journal's entries whose time compares so with at.
func (l *layout) forget(b *script, purpose, comparison string, at time.Time) {
	if t := l.side(model.JournalTable); t != nil {
		b.exec(purpose, "DELETE FROM "+t.q+" WHERE "+l.journalColumns()[0].q+" "+comparison+" "+l.at(at))
	}
}
