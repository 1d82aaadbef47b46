package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
)

// guard refuses a load that looks broken, before anything lasting happens.
func guard(b *sql.Script, l *layout.Layout, m method, in staged, d delta, sides []write.ChangeSet, o Options) {
	b.Reading("judge")
	show := func(change string, count sql.Number, keys string) {
		if b.Sample(change, count, keys); o.ListKeys {
			b.ListRows(change, count, keys)
		}
	}
	if o.DryRun {
		show("inserted", d.counts.Inserted, l.ShowKeys(l.Key, d.changed.Where("d", is(arrived))))
		show("updated", d.counts.Updated, l.ShowKeys(l.Key, d.changed.Where("d", is(revised, corrected))))
		show("restored", d.counts.Restored, l.ShowKeys(l.Key, d.changed.Where("d", is(returned))))
		show("deleted", d.counts.Deleted, showDeleted(l, d.withEnded(l)))
	}
	refuseOtherData(b, d.changedKeys(), sides)
	if d.deleted.Present() {
		judgeDeletes(b, l, m, in, d)
	}
	judgeBlanking(b, l, d.blanking, d.deletes, d.changed.As("s")+sql.Join(l.LiveRows().As("c"), l.Match(l.Key, "c", "s")), func(c sql.Column) string {
		// An untracked value is written only with a new version.
		return outcome.Of("s") + " IN (" + revised + sql.When(l.Mode(c) != model.Untracked || !l.ValidFrom.Present(), ", "+corrected) + ")"
	})
	judgeQuality(b, l, d)
	usersRules(b, l, in, judgedRows(b, l, d))
	b.Note("every row is stale: earlier loads brought later ones. If the source's sequence was reset, "+
		"load once with `deduplicate: {across_loads: false}`", d.counts.Stale.Any(), d.counts.SourceRows.Minus(d.counts.Stale).None())
}

// refuseOtherData lets a scheduler's retry through, and nothing else with the last load's time.
func refuseOtherData(b *sql.Script, changes sql.Number, sides []write.ChangeSet) {
	b.If(state.Repeated.Any(), func() {
		for _, set := range sides {
			if touched := set.Touched(set.Insert, set.Update, set.Remove); touched != "" {
				changes = changes.Plus(b.CountRows("changes_"+write.Part(set.Table), touched))
			}
		}
		b.Refuse("check that a repeat changes nothing", "the last load had this same time, "+state.LoadTime+", and other data; "+
			"use a later time, or take that load back with `ddrun undo` first", changes.Any())
	})
}

// usersRules are those that --allow-deletes does not lift.
func usersRules(b *sql.Script, l *layout.Layout, in staged, sourceRows sql.Number) {
	if least := l.Entity.Guard.MinRows; least > 0 {
		b.Refuse("check the number of rows", fmt.Sprintf("the source has %s row(s), fewer than `guard.min_rows` (%d)", sourceRows, least),
			sourceRows.Above(float64(least-1)).Negated())
	}
	for _, check := range l.Entity.Guard.Checks {
		// Not every query can be a subquery on every platform.
		b.RefuseAllRows("check "+check.Name, "the check "+check.Name+" returned rows", checkQuery(check, in.raw.SQL))
	}
	for _, input := range l.Found.Inputs() {
		if input.Ending == layout.NoLineBreak {
			b.Note("the " + input.Feed + " file does not end with a line break, so its last value may be cut")
		}
	}
}

func checkQuery(check model.Check, source string) string {
	return sql.User(strings.ReplaceAll(layout.WithLoadTime(check.SQL, state.LoadTime), "{source}", source))
}

func checksReadSource(l *layout.Layout) bool {
	return slices.ContainsFunc(l.Entity.Guard.Checks, func(check model.Check) bool { return strings.Contains(check.SQL, "{source}") })
}

// checkedColumns are the source's columns that are staged only for the user's checks to read.
func checkedColumns(l *layout.Layout, staged sql.Columns) sql.Columns {
	return commonColumns(l).Where(func(c sql.Column) bool {
		_, taken := sql.Lookup(staged.Plain(), c.Name)
		return checksReadSource(l) && !taken && !strings.HasPrefix(strings.ToLower(c.Name), "ddrun_")
	})
}

// commonColumns are those that all of the entity's sources have alike.
func commonColumns(l *layout.Layout) sql.Columns {
	return l.SourceColumns(l.Found.Sources[0].Columns).Where(func(c sql.Column) bool {
		return !slices.ContainsFunc(l.Found.Sources, func(in layout.Input) bool { return !slices.Contains(in.Columns, c.Column) })
	})
}
