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

// loadTracking loads a tracking satellite, which gains a row for each key that appears and each that is
// missing. parent is set if the load first inserts the keys that the parent lacks.
func loadTracking(b *sql.Script, l, parent *layout.Layout, o Options) (write.Load, error) {
	in, err := stageSources(b, l, parent)
	if err != nil {
		return write.Load{}, err
	}
	method := methodOf(l)
	var stillMissing sql.Number
	if method == (fullSet{}) {
		stillMissing = b.AnyRow("still_missing", sql.SelectOne(l.Current(l.IsTombstone("h")).As("c")))
	}
	d, err := compare(b, l, in, o)
	if err != nil {
		return write.Load{}, err
	}
	guard(b, l, method, in, d, nil, o)
	if parent == nil && l.Entity.Tracking.ForeignKey == "enforced" {
		refuseUnknownKeys(b, l, d)
	}
	load := write.Load{Counts: d.counts, Parent: parent}
	b.If(state.Repeated.None(), func() {
		rows := d.counts.SourceRows.Plus(d.deletes.live, stillMissing).Minus(d.counts.Skipped)
		load.Changed = b.Tally(sql.Sub(b.OneRow("1 AS ddrun_one"))+" o").Count("has_rows", rows.String()+" > 0")
	})
	if o.DryRun {
		return load, nil
	}
	load.Sets = slices.Concat(detectionChanges(l, method, in, d), qualityChanges(l, d))
	if parent != nil {
		load.Sets = append(load.Sets, embryos(b, l, parent, in))
	}
	only := []plans.Condition{load.Changed.Any()}
	if l.RowPerLoad() {
		load.Sets = append(load.Sets, appearances(l, in, d, only))
		return load, nil
	}
	// A load's time is all that `storage: changes` keeps of the rows that did not flip.
	times := write.ChangeSet{Table: l.Side(model.LoadTimesTable), Insert: b.OneRow(l.Loaded.As(state.LoadTime)), Detached: true, Only: only}
	load.Sets = append(load.Sets, times, historyChanges(b, l, d, d.changedKeys()))
	return load, nil
}

// stageSources hashes every source's rows, and keeps for each key those of the first source that has
// it. Rows of one key cannot differ here, so `deduplicate` has nothing to pick.
func stageSources(b *sql.Script, l, parent *layout.Layout) (in staged, err error) {
	if in.raw, err = copySources(b, l, parent); err != nil {
		return in, err
	}
	in.rows, in.whole = withUsableKeys(l, in.raw), len(l.Found.Sources) == 1 && l.Entity.Sources[0].SystemColumn == "" && l.Entity.Quality == nil
	b.ConfirmShapes()
	if !in.whole {
		in.rows = b.Store(sql.Scratch{Name: "first", Purpose: "keep each key's first source", Columns: in.raw.Columns, Joined: l.Key},
			sql.Plain(b.FirstOfEach(in.rows, l.Key, precedence(l, in.rows))))
	}
	b.Reading("compare")
	in.rowsBySource = countBySource(b, l, in.raw)
	return in, nil
}

// appearances adds a row for every key of this load and, under FullSet, of the last.
func appearances(l *layout.Layout, in staged, d delta, only []plans.Condition) write.ChangeSet {
	delivered := sql.Sub(sql.SelectDistinct(l.Delivered().Of("s"), in.rows.As("s")))
	set := write.ChangeSet{Table: l.History, Only: only, Detached: l.History.Stored == nil}
	set.Insert = sql.Select(l.Values(l.History, l.Version("s", l.AsDelivered("s"))), delivered+" s")
	if l.History.Stored == nil {
		return set
	}
	succeeded := l.Among(l.Key, "h", in.rows)
	if d.deleted.Present() {
		missing := sql.Union(l.Key.Plus(neededAfterDelete(l)...), d.deleted, l.Current(l.IsTombstone("h"), l.NotAmong(l.Key, "h", d.changed)))
		set.Insert = sql.UnionAll(set.Insert, sql.Select(l.Values(l.History, l.Tombstone("d", sql.From("d"))), missing.As("d")))
		succeeded = l.Among(l.Key, "h", sql.Union(l.Key, in.rows, missing))
	}
	if l.ValidTo.Present() {
		set.Close = sql.Select(append(l.History.Address.Of("h"), l.ValidTo.As(state.LoadTime)), l.History.As("h"), l.IsOpen("h"), succeeded)
	}
	return set
}

func refuseUnknownKeys(b *sql.Script, l *layout.Layout, d delta) {
	known := l.NoRows(l.Key)
	if layout.Exists(l.Target, l.Found.Parent) {
		known.SQL = l.Qualify(l.Object(l.Entity.Parent, ""))
	}
	b.RefuseRows("check the foreign key", "the source has keys that "+l.Entity.Parent.Name+" lacks; load that first, or set `embryo: true`",
		sql.Select(l.AsText(l.Key, "d"), d.changed.As("d"), l.NotAmong(l.Key, "d", known)))
}

// embryos inserts the keys that the parent lacks, with the source system of the source that brought them.
func embryos(b *sql.Script, l, parent *layout.Layout, in staged) write.ChangeSet {
	t := parent.History
	values := parent.Values(t, parent.Version("s", func(c sql.Column) string {
		return cmp.Or(sql.When(!parent.IsCarried(c) || c.Is(parent.System()), c.Of("s")), l.NullOf(c))
	}))
	unknown := in.rows.Where("s", l.NotAmong(l.Key, "s", parent.Rows(t)))
	rows := b.Store(sql.Scratch{Name: "embryos", Purpose: "find the keys that the parent lacks", Columns: t.Columns},
		sql.Plain(sql.Select(values, sql.Sub(b.FirstOfEach(unknown, l.Key, nthSource.Of("r")))+" s")))
	return write.ChangeSet{Table: t, Insert: sql.Select(t.Columns.Of("e"), rows.As("e")), Detached: true, Added: write.Embryos}
}
