package load

import (
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
)

// delta is how a load's inputs differ from what is stored. All later cost follows its size.
type delta struct {
	// changed has a row for each delivered key that is more than its live row again: the key, the locator
	// of its current row, its outcome and the attributes to write.
	changed sql.Relation
	deletion

	counts state.Counts[sql.Number]
	// blanking counts the keys in which some attribute turns to NULL.
	blanking sql.Number
	// failures counts the delivered rows that fail each quality rule.
	failures []sql.Number
	// ended is the live keys outside the deleted set that a delivered row has replaced, in that set's columns.
	// replaced counts those within it, which are no deletes to the guard.
	ended    sql.Relation
	replaced sql.Number
	// absent is the live rows that are not delivered, where the comparison has found them and they are no deletes.
	absent sql.Relation
	// versions and events are the changes to history and to the table of delivered rows, under versions_by.
	versions, events write.ChangeSet
}

// deletion is what a method has found.
type deletion struct {
	// deleted is the deleted set, but may leave out the keys that earlier loads have deleted. It has the
	// columns of deletedColumns, and is absent where nothing can be deleted.
	deleted sql.Relation
	deletes deleteCounts
	// suppresses says that a delivered key can be in the deleted set, and gets a tombstone then.
	suppresses bool
	// relisted is the keys on a keep list that are not live, and relistings how many there are.
	relisted   sql.Relation
	relistings sql.Number
}

// deleteCounts is what the guard judges.
type deleteCounts struct {
	// live counts the live keys in the deleted set, and guarded those of them outside the slices that
	// were given by hand.
	live, guarded sql.Number
	// arriving counts the keys that are new and deleted at once, and suspect those that the guard counts.
	arriving, suspect sql.Number
	// inScope counts the live keys that the load could delete, and guardedScope those outside such slices.
	inScope, guardedScope sql.Number
	// scopeIsAll says that inScope is all the live keys.
	scopeIsAll bool
	// listed is 1 if a keep list has any key.
	listed sql.Number
}

func (d delta) changedKeys() sql.Number {
	return d.counts.Inserted.Plus(d.counts.Updated, d.counts.Deleted, d.counts.Restored)
}

// The working columns of the changed rows.
var (
	outcome = sql.Working("ddrun_outcome")
	// overwritesMark is 1 where an scd1 value differs, and blanksMark where a value turns to NULL.
	overwritesMark, blanksMark = sql.Working("ddrun_overwrites"), sql.Working("ddrun_blanks")
)

// The outcomes.
const (
	arrived    = "'new'"
	revised    = "'revised'"    // an scd2 value differs
	corrected  = "'corrected'"  // an scd1 value differs, and no scd2 value
	returned   = "'returned'"   // the key was deleted
	suppressed = "'suppressed'" // the key is in the deleted set
	gone       = "'missing'"    // the key has no row any more
)

// is holds for a row d that has one of the outcomes.
func is(outcomes ...string) string {
	return outcome.Of("d") + " IN (" + strings.Join(outcomes, ", ") + ")"
}

// The working columns of the deleted set: what the key was before this load, which is 'live', 'deleted'
// or 'new', and 1 if it lies in a slice that was given by hand.
var was, exempt = sql.Working("ddrun_was"), sql.Working("ddrun_exempt")

// Conditions on a row d of the deleted set.
const (
	wasLive      = "d.ddrun_was = 'live'"
	newlyDeleted = "d.ddrun_was <> 'deleted'"
)

// neededAfterDelete is the attributes whose stored values go into a tombstone or a held row.
func neededAfterDelete(l *layout.Layout) sql.Columns {
	held := l.Side(model.HeldTable) != nil
	return l.Attrs.Where(func(c sql.Column) bool { return held || l.SurvivesDelete(c) })
}

func deletedColumns(l *layout.Layout) sql.Columns {
	return slices.Concat(l.Key, sql.Columns{layout.Locator, was, exempt}, neededAfterDelete(l))
}

// deletedValues selects those columns for a key whose current row c may be missing. The key is spelled as
// stored, or else as the row called alias has it.
func deletedValues(l *layout.Layout, alias, deletedBefore, isExempt string) []string {
	key := l.Key.Of("c")
	if alias != "c" {
		key = l.Key.As(l.StoredSpelling("c", alias))
	}
	return slices.Concat(key, []string{
		layout.Locator.Of("c"),
		was.As(sql.Case(layout.Locator.Of("c")+" IS NULL", "'new'", deletedBefore, "'deleted'", "'live'")),
		exempt.As(sql.OneIf(isExempt)),
	}, neededAfterDelete(l).Of("c"))
}

func storeDeleted(b *sql.Script, l *layout.Layout, query string) sql.Relation {
	return b.Store(sql.Scratch{Name: "deleted", Purpose: "find the deleted keys", Columns: deletedColumns(l), Joined: l.Key.Plus(was)}, sql.Plain(query))
}

// countDeletes counts the deleted set. Keys that arrive deleted are suspect under a keep list and on a
// first load, and otherwise not, since a queue's insert and delete in one batch are ordinary.
func countDeletes(b *sql.Script, deleted sql.Relation, underKeepList bool) deleteCounts {
	const isNew = "d.ddrun_was = 'new'"
	rows := b.Tally(deleted.As("d"))
	return deleteCounts{
		live:     rows.Count("deleted_live", wasLive),
		guarded:  rows.Count("deleted_guarded", wasLive, exempt.Of("d")+" = 0"),
		arriving: rows.Count("deleted_arriving", isNew),
		suspect:  rows.Count("deleted_suspect", isNew, sql.When(!underKeepList, state.Changes.IsZero())),
	}
}

// withDeletes completes a delta.
func (d delta) withDeletes(l *layout.Layout, found deletion) delta {
	if d.deletion = found; l.RecordsDeletes() {
		d.counts.Deleted = found.deletes.all()
	}
	return d
}

// undeletedKeys is a query with a row for each key that counts as live.
func undeletedKeys(l *layout.Layout) string {
	rows, _, undeleted := l.Standing()
	return sql.SelectOne(rows.As("c"), undeleted)
}
