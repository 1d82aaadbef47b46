package load

import (
	"cmp"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// loadHistory loads a store, a satellite, a hub or a link.
func loadHistory(b *sql.Script, l *layout.Layout, o Options) (write.Load, error) {
	in, err := stage(b, l)
	if err != nil {
		return write.Load{}, err
	}
	method := methodOf(l)
	d, err := compare(b, l, in, o)
	if err != nil {
		return write.Load{}, err
	}
	sides := sideChanges(b, l, in, d)
	guard(b, l, method, in, d, sides, o)
	load := write.Load{Counts: d.counts, Changed: d.changedKeys()}
	if !o.DryRun {
		load.Sets = slices.Concat(detectionChanges(l, method, in, d), sides, qualityChanges(l, d),
			[]write.ChangeSet{historyChanges(b, l, d.withEnded(l), load.Changed)})
	}
	return load, nil
}

// historyChanges turns the changed rows and the deleted set into the change set of the history table.
func historyChanges(b *sql.Script, l *layout.Layout, d delta, changed sql.Number) write.ChangeSet {
	if l.Entity.VersionsBy != "" {
		d.versions.Only = []plans.Condition{changed.Any()}
		return d.versions
	}
	rows := func(r layout.Row, from sql.Relation, where ...string) string {
		return sql.Select(l.Values(l.History, r), from.As("d"), where...)
	}
	versions := func(outcomes ...string) string {
		version := l.Version("d", func(c sql.Column) string {
			return cmp.Or(sql.When(l.StaysAsStored(c), c.Of("d")), l.AsDelivered("d")(c))
		})
		version.First = is(arrived)
		return rows(version, d.changed, is(outcomes...))
	}
	var tombstones, deletedOnArrival string
	if d.deleted.Present() && l.RecordsDeletes() {
		tombstones = rows(l.Tombstone("d", sql.From("d")), d.deleted, wasLive)
	}
	if d.suppresses {
		tombstone := l.Tombstone("d", l.AsDelivered("d"))
		tombstone.First = is(suppressed)
		deletedOnArrival = rows(tombstone, d.changed,
			d.deletes.arriving.IsPositive(), is(suppressed), layout.Locator.Of("d")+" IS NULL")
	}
	set := write.ChangeSet{Table: l.History, Detached: true, Only: []plans.Condition{changed.Any()}}
	switch {
	case l.History.Stored == nil:
		set.Insert = sql.UnionAll(versions(arrived), deletedOnArrival)
	case !l.ValidFrom.Present():
		set.Insert = sql.UnionAll(versions(arrived), deletedOnArrival)
		set.Update = sql.When(l.Flag.Present() || len(l.Treated(model.SCD1)) > 0, sql.UnionAll(versions(corrected, returned), tombstones))
	default:
		set.Insert = sql.UnionAll(versions(arrived, revised, returned), tombstones, deletedOnArrival)
		set.Update = overwrites(b, l, d, changed)
		// A row that is overwritten too is closed by that update.
		set.Close = sql.UnionAll(closings(l, d.changed, sql.Or(is(returned), "("+sql.And(is(revised), overwritesMark.Of("d")+" = 0")+")")),
			sql.When(tombstones != "", closings(l, d.deleted, wasLive)))
		set.ByRowID, set.Closings = l.ByRowID(), changed
	}
	return set
}

// closings ends the current rows that some rows d locate.
func closings(l *layout.Layout, rows sql.Relation, where string) string {
	if l.ByRowID() {
		return sql.Select([]string{layout.Locator.Of("d")}, rows.As("d"), where)
	}
	return sql.Select(append(l.Key.Of("d"), l.ValidFrom.As(layout.Locator.Of("d")), l.ValidTo.As(state.LoadTime)), rows.As("d"), where)
}

const overwritesQuery = `
SELECT {values}
FROM {changed} d
JOIN {history} h ON {same_key}
WHERE (d.ddrun_outcome = 'returned' OR d.ddrun_outcome IN ('revised', 'corrected') AND d.ddrun_overwrites = 1)
  AND {is_live}
  AND {has_other_values}`

// overwrites puts new scd1 values into a key's versions, but not into its tombstones, nor into the
// versions that were closed before the column became scd1.
func overwrites(b *sql.Script, l *layout.Layout, d delta, changed sql.Number) string {
	scd1 := l.Treated(model.SCD1)
	if len(scd1) == 0 {
		return ""
	}
	overwritable := func(c sql.Column) string {
		since := l.ModeSince(c)
		return sql.When(!since.IsZero(), l.ValidTo.Of("h")+" > "+l.Time(since))
	}
	row := l.Version("h", func(c sql.Column) string {
		switch {
		case l.Verdict().Has(c):
			return sql.Case(sql.And(is(corrected), l.IsOpen("h")), c.Of("d"), c.Of("h"))
		case !scd1.Has(c):
			return c.Of("h")
		case overwritable(c) == "":
			return c.Of("d")
		}
		return sql.Case(overwritable(c), c.Of("d"), c.Of("h"))
	})
	row.ValidFrom, row.ValidTo = l.ValidFrom.Of("h"), sql.Case(sql.And(is(revised), l.IsOpen("h")), state.LoadTime, l.ValidTo.Of("h"))
	row.First = sql.When(l.Opening.Present(), l.Opening.Of("h")+" < "+l.ValidFrom.Of("h"))
	var rows sql.Relation
	b.If(changed.Any(), func() {
		rows = b.Store(sql.Scratch{Name: "overwritten", Purpose: "find the versions whose scd1 values change", Columns: l.History.Columns, Joined: l.History.Address},
			sql.Plain(sql.Fill(overwritesQuery, sql.Args{
				"values": l.Values(l.History, row), "changed": d.changed, "history": l.Rows(l.History),
				"same_key": l.Match(l.Key, "h", "d"), "is_live": l.IsLive("h"),
				"has_other_values": sql.Or(scd1.Each(func(c sql.Column) string {
					return "(" + sql.And(overwritable(c), l.AnyDiffers(sql.Columns{c}, "d", "h")) + ")"
				})...),
			})))
	})
	return sql.Select(rows.Columns.Of("o"), rows.As("o"))
}
