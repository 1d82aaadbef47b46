// Package adopt plans the copying of a history that another tool has kept. How that history records its
// versions and deletes shows only in its rows, so the caller first has it surveyed.
package adopt

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Origin is another tool's history, and what the user says about it.
type Origin struct {
	History layout.Input
	// Zone is that of the times which carry none.
	Format, Zone string
	// Columns maps valid_from, valid_to and is_deleted to the history's own names for them.
	Columns map[string]string
}

// Adoption is another tool's history, read in the shape of the entity's source.
type Adoption struct {
	state.Target
	found   layout.Inspection
	history layout.Input
	zone    string
	// shaped selects the source's columns from the history, whose alias is h.
	shaped []string
	// marker is the column that marks deletes, if the history has one. Without it, unnamed says that
	// the user has not ruled one out.
	validFrom, validTo, marker sql.Column
	unnamed                    bool
	// start and end are the validity as timestamps.
	start, end string
	notes      []string
	// hasSystem says that the history has the column recordSource. orphans is a query for the hash keys of a
	// vault's satellite that its parent lacks.
	hasSystem bool
	orphans   string
}

// Read finds the history's columns.
func Read(t state.Target, found *layout.Inspection, origin Origin) (*Adoption, error) {
	e, a := found.Entity, &Adoption{Target: t, found: *found, history: origin.History, unnamed: origin.Columns[roleDeleted] == ""}
	if e.Quality != nil {
		unjudged := *e // the rules are for delivered rows
		unjudged.Quality, a.found.Entity = nil, &unjudged
	}
	preset, ok := formats[strings.ToLower(origin.Format)]
	var err error
	switch a.zone, err = zoneName(t, origin.Zone); {
	case !ok:
		return nil, plans.Invalid("--format must be one of " + strings.Join(Formats(), ", "))
	case err != nil:
		return nil, err
	case !layout.KindOf(e).LoadsAttributes():
		return nil, plans.Invalid("--format " + origin.Format + " is for a store entity or a satellite with attributes")
	}
	if err := a.findRoles(preset, origin.Columns); err != nil {
		return nil, err
	}
	source := layout.Input{Remote: found.Sources[0].Remote, Order: found.Sources[0].Order}
	if source.Columns, a.shaped, err = a.inSourceShape(); err != nil {
		return nil, err
	}
	if columns, derived := found.Sources[0].Columns, len(e.Sources[0].Derived); derived > 0 {
		source = source.WithDerived(columns[len(columns)-derived:])
	}
	for _, c := range a.leftOut() {
		if preset.prefix == "" || !strings.HasPrefix(strings.ToLower(c.Name), preset.prefix) {
			a.notes = append(a.notes, "left out the column "+c.Name+", which the source does not have")
		}
	}
	a.found.Sources = []layout.Input{source}
	if a.start, err = t.AsTimestamp(a.validFrom.With(a.validFrom.Of("h"))); err != nil {
		return nil, err
	}
	a.end, err = t.AsTimestamp(a.validTo.With(a.validTo.Of("h")))
	return a, err
}

// Survey plans the steps that read how the history's rows are meant. inclusive is then above zero if its
// ends are.
func (a *Adoption) Survey() (_ plans.Plan, inclusive sql.Number, err error) {
	b := a.Script("survey the history for", a.found.Entity)
	b.Preparing("survey")
	if refuseHistory(b); a.orphans != "" {
		b.RefuseRows("check the parent", "the history has hash keys that "+a.found.Entity.Parent.Name+" lacks; adopt that first, from the same vault", a.orphans)
	}
	if a.marker.Present() {
		a.refuseUnclearMarker(b)
	} else if a.unnamed {
		a.refuseRenamedMarker(b)
	}
	inclusive, err = a.countInclusive(b)
	return b.Plan(), inclusive, err
}

func refuseHistory(b *sql.Script) {
	b.Refuse("check that the entity is empty",
		"the entity has history already; adopt into a new `table:`, or take its loads back with `ddrun undo --to`", state.Changes.Any())
}

const latestTimeQuery = `
WITH latest AS (
  SELECT MAX({change_time}) AS ddrun_time
  FROM {history} s
)
SELECT {time_as_text} AS load_time,
  CASE WHEN l.ddrun_time IS NULL THEN 1 ELSE 0 END AS is_empty,
  CASE WHEN l.ddrun_time > {now} THEN 1 ELSE 0 END AS in_future
FROM latest l`

// takeLatestTime makes the latest time of a history's rows s the load time, so that any later one can follow.
func takeLatestTime(b *sql.Script, time, history string) {
	b.Read("find the history's latest time", sql.FillQuery(latestTimeQuery, sql.Args{
		"change_time": time, "history": history, "time_as_text": b.Text(sql.Timestamp, "l.ddrun_time"), "now": state.StartedAt,
	}), []string{"load_time", "is_empty", "in_future"}, []string{"load_time"})
	b.Refuse("check that there are rows", "the history is empty", sql.Parameter("is_empty").Any())
	b.Refuse("check the times", "the history has times in the future, up to "+state.LoadTime+"; check --time-zone", state.InFuture.Any())
}

// Plan copies the live versions, and makes a tombstone wherever none follows.
func (a *Adoption) Plan(inclusive bool, o load.Options) (load.Planned, error) {
	values := slices.Concat(a.shaped, a.validity(inclusive), []string{marker.As(sql.OneIf(a.isMarker()))})
	marks := sql.Columns{from, to, wasInclusive, marker}
	if a.hasSystem {
		values, marks = append(values, recordSource.Of("h")), append(marks, recordSource)
	}
	a.found.Sources[0].From = sql.Sub(sql.Select(values, a.history.From+" h"))
	a.found.Sources[0].Marks = marks
	l, err := layout.ForLoad(a.Target, &a.found)
	if err != nil {
		return load.Planned{}, err
	} else if !l.ValidTo.Present() {
		return load.Planned{}, plans.Invalid("the entity keeps no versions, so it cannot hold history; make an attribute scd2")
	}
	if a.hasSystem {
		l.Attrs[l.Attrs.Index(l.System())].Input = recordSource.Of("s")
	}
	b, source := load.Begin(l, "adopt", o), a.found.Sources[0]
	takeLatestTime(b, a.changeTime(), source.From)

	var ownTime sql.Column
	if l.Entity.VersionsBy != "" {
		if ownTime, err = l.VersionTime(); err != nil {
			return load.Planned{}, err
		}
		ownTime = l.Origin.With(ownTime.Input)
	}
	rows := storeTimeline(b, l, load.Open(b, source, l.Entity.Sources[0].Derived), ownTime)
	counts := a.judge(b, l, rows, o.DryRun)
	changed := counts.Inserted.Plus(counts.Deleted)
	if !o.DryRun {
		write.Commit(b, l, write.Load{
			Command: "adopt", Sets: changes(l, rows), Counts: counts, Changed: changed,
			Memory: l.Memory(func(sql.Column) time.Time { return time.Time{} }),
		})
	}
	return load.Planned{Plan: b.Plan(), Counts: counts, Changed: changed, Notes: append(a.notes, l.Notes...)}, nil
}

// judge counts the timeline's rows, and refuses one that the entity cannot hold.
func (a *Adoption) judge(b *sql.Script, l *layout.Layout, rows sql.Relation, dryRun bool) state.Counts[sql.Number] {
	b.Reading("judge")
	all := b.Tally(rows.As("s"))
	counts := state.Counts[sql.Number]{SourceRows: all.Count("source_rows"), Inserted: all.Count("inserted", rowIsLast(l)), Deleted: all.Count("deleted", rowLeavesAGap)}
	nullKeys, newer := l.CountNullKeys(all, "s"), all.Count("newer", a.changeTime()+" > "+state.LoadTime)
	adjusted := map[string]sql.Number{}
	for _, adjustment := range adjustments {
		adjusted[adjustment.name] = all.Count(adjustment.name, adjustment.condition)
	}
	b.Refuse("check that the history stood still", "the history changed while it was read; stop the tool that writes it, and adopt again", newer.Any())
	l.RefuseNullKeys(b, nullKeys)
	refuseContradictions(b, l, rows, adjusted["dropped"])
	if !l.Flag.Present() {
		b.RefuseRows("check for deletes", fmt.Sprintf("the history holds %s delete(s), which need `delete_detection` on the entity", counts.Deleted),
			l.ShowKeys(l.Key, rows.Where("s", rowLeavesAGap)), counts.Deleted.Any())
	}
	for _, adjustment := range adjustments {
		count := adjusted[adjustment.name]
		if b.Note(fmt.Sprintf(adjustment.note, count), count.Any()); dryRun {
			b.Sample(adjustment.name, count, l.ShowKeys(l.Key, rows.Where("s", adjustment.condition)))
		}
	}
	return counts
}

func changes(l *layout.Layout, rows sql.Relation) (sets []write.ChangeSet) {
	version, tombstone := l.Version("s", l.AsDelivered("s")), l.Tombstone("s", l.AsDelivered("s"))
	version.ValidFrom, version.ValidTo, tombstone.ValidFrom, tombstone.ValidTo = "s.ddrun_start", "s.ddrun_end", "s.ddrun_end", "s.ddrun_next"
	version.First, tombstone.First = "s.ddrun_start = s.ddrun_first", "s.ddrun_end = s.ddrun_first"
	selected := func(t *layout.Table, r layout.Row, where ...string) string {
		return sql.Select(l.Values(t, r), rows.As("s"), where...)
	}
	if held := l.Side(model.HeldTable); held != nil {
		sets = append(sets, write.ChangeSet{Table: held, Insert: selected(held, version, rowLeavesAGap, rowIsLast(l)), Detached: true})
	}
	if log := l.Side(model.DeliveredTable); log != nil {
		// A version that starts at another time than its own is stored as one that a load has moved.
		moved := sql.Or(l.Origin.Of("s")+" IS NULL", l.Origin.Of("s")+" <> s.ddrun_start")
		events := func(r layout.Row, own map[string]string, where string) string {
			return sql.Select(l.EventValues(r, own), rows.As("s"), where)
		}
		sets = append(sets, write.ChangeSet{Table: log, Detached: true, Insert: sql.UnionAll(
			events(version, map[string]string{
				l.Event.Quoted: sql.Case(moved, layout.FoundEvent, layout.PlainEvent), l.Origin.Quoted: sql.Case(moved, l.Origin.Of("s")),
			}, rowIsVersion),
			sql.When(l.Flag.Present(), events(tombstone, map[string]string{l.Event.Quoted: layout.FoundEvent}, rowLeavesAGap)))})
	}
	// Later loads read fewer pages or files if the live rows lie together.
	return append(sets, write.ChangeSet{Table: l.History, Detached: true, Insert: sql.UnionAll(
		selected(l.History, version, rowIsVersion, "s.ddrun_end < "+l.OpenEnd()),
		sql.When(l.Flag.Present(), selected(l.History, tombstone, rowLeavesAGap)),
		selected(l.History, version, rowIsVersion, "s.ddrun_end = "+l.OpenEnd()))})
}
