// Package maintain plans the commands on a history that is stored: undo, repair, erase, verify and history.
package maintain

import (
	"fmt"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Undo plans taking back all loads from a time on. A dry run only checks that they can go, once the loads of
// some other entities have gone, each from its own time on.
func Undo(t state.Target, found *layout.Inspection, from time.Time, dryRun bool, others map[*model.Entity]time.Time) (plans.Plan, error) {
	l, err := layout.Stored(t, found)
	if err != nil {
		return plans.Plan{}, err
	}
	if limit := found.State.UndoLimit; !from.After(limit) {
		return plans.Plan{}, plans.Refusal(fmt.Sprintf("the load of %s and those before it are out of reach: `keep_undo` is %d", plans.Stamp(limit), l.Entity.KeepUndo))
	}
	b, loads := t.Script("undo", l.Entity), period{t.Time(from), state.LastTime}
	b.Reading("judge")
	refuseKeysInUse(b, l, loads, others)
	if dryRun {
		return b.Plan(), nil
	}
	sets, entry := reversals(b, l, loads), t.Undo(l.Entity, found.Registration, loads.from)
	b.ConfirmLease()
	b.Writing("write")
	entry.Announce(b)
	takeBack(b, l, sets, loads)
	entry.Record(b)
	return b.Plan(), nil
}

// period is the load times that are taken back, in SQL. Both ends belong to it.
type period struct{ from, until string }

func (p period) has(time string) string { return sql.And(time+" >= "+p.from, time+" <= "+p.until) }

// Satellites lists the satellites of both kinds that hang on a hub or link.
func Satellites(p *model.Project, parent *model.Entity) []*model.Entity {
	return p.Where(func(e *model.Entity) bool { return parent != nil && e.Parent == parent })
}

// needsParentKeys reports whether a satellite counts on its parent to have all of its keys.
func needsParentKeys(e *model.Entity) bool {
	return e.Tracking.ForeignKey == "enforced" || e.Tracking.Embryo
}

// storedRows is a satellite's table, which is absent if it does not exist.
func storedRows(l *layout.Layout, satellite *model.Entity) sql.Relation {
	if name := l.Object(satellite, ""); l.Found.Catalog.Find(l.Dialect, name) != nil {
		return sql.Relation{SQL: l.Qualify(name), Columns: l.Key.Plus(l.Loaded)}
	}
	return sql.Relation{}
}

// refuseKeysInUse keeps a satellite's rows from losing their parent's. Where it may hold keys that the
// parent lacks, the rows that it had before those loads do not count.
func refuseKeysInUse(b *sql.Script, l *layout.Layout, loads period, undone map[*model.Entity]time.Time) {
	for _, satellite := range Satellites(l.Project, l.Entity) {
		if rows := storedRows(l, satellite); rows.Present() {
			from, goes := undone[satellite]
			rows = rows.Where("s", sql.When(!needsParentKeys(satellite), l.Loaded.Of("s")+" >= "+loads.from), sql.When(goes, l.Loaded.Of("s")+" < "+l.Time(from)))
			b.RefuseRows("check the satellites", "a satellite uses keys of those loads; undo "+satellite.Name+" first",
				l.ShowKeys(l.Key, l.History.Where("h", loads.has(l.Loaded.Of("h")), l.Among(l.Key, "h", rows))))
		}
	}
}

// reversals prepares the change sets that take loads back. They can be applied again from any point at
// which they were cut short.
func reversals(b *sql.Script, l *layout.Layout, loads period) (sets []write.ChangeSet) {
	b.Reading("gather")
	if adopted := l.Found.State.Adopted; l.Kind.HoldsNaturalKey && !adopted.IsZero() {
		// An adopted key has the time at which the other tool first saw it.
		loads.from = sql.Case(loads.from+" <= "+l.Time(adopted), l.Time(time.Time{}), loads.from)
	}
	for _, t := range l.Tables() {
		switch t.Suffix {
		case model.JournalTable:
		case model.DetectionTable:
			sets = append(sets, detectionReversal(b, l, t, loads))
		default:
			sets = append(sets, reversal(b, l, t, loads))
		}
	}
	if l.Entity.Tracking.Embryo && l.Side(model.JournalTable) != nil && layout.Exists(l.Target, l.Found.Parent) {
		sets = append(sets, embryoReversal(l, loads))
	}
	return sets
}

func takeBack(b *sql.Script, l *layout.Layout, sets []write.ChangeSet, loads period) {
	for _, set := range sets {
		write.Apply(b, l, set)
	}
	write.Relabel(b, l) // the journal may be older than the labels
	write.Forget(b, l, loads.from)
}

// earliestEntries is each address's first entry in the journal since a time, among some of its parts.
func earliestEntries(l *layout.Layout, columns, address sql.Columns, since, condition string, parts ...string) sql.Relation {
	at, part := l.JournalTime(), l.JournalPart()
	entries := l.Side(model.JournalTable).Pick(columns.Plus(at, part), "j",
		part.Of("j")+" IN ('"+strings.Join(parts, "', '")+"')", at.Of("j")+" >= "+since, condition)
	return sql.Subquery(entries.Columns, l.FirstOfEach(entries, address, at.Of("r")))
}

// reversal removes what the loads wrote, reopens what they closed and restores what they destroyed.
func reversal(b *sql.Script, l *layout.Layout, t *layout.Table, loads period) write.ChangeSet {
	older := func(alias string) string { return l.Loaded.Of(alias) + " < " + loads.from }
	// With versions_by, validity is the source's time, and every change to it is in the journal.
	reopens := t == l.History && l.ValidTo.Present() && l.Entity.VersionsBy == ""
	closed := func(alias string) string {
		return sql.And(l.ValidTo.Of(alias)+" >= "+loads.from, l.ValidTo.Of(alias)+" < "+l.OpenEnd())
	}
	set, notRestored := write.ChangeSet{Table: t}, ""
	if l.Side(model.JournalTable) != nil && len(t.Changeable()) > 0 {
		values := t.Columns.As(func(c sql.Column) string {
			if reopens && c.Is(l.ValidTo) {
				return sql.Case(closed("j"), l.OpenEnd(), c.Of("j"))
			}
			return c.Of("j")
		})
		old := b.Store(sql.Scratch{Name: "was_" + write.Part(t), Purpose: "fetch the old rows of " + t.Name.Table, Columns: t.Columns, Joined: t.Address},
			sql.Plain(sql.Select(values, earliestEntries(l, t.Columns, t.Address, loads.from, older("j"), write.Part(t)).As("j"))))
		set.Update = sql.Select(t.Columns.Of("w"), old.As("w"), l.Among(t.Address, "w", t.Relation))
		set.Insert = sql.Select(t.Columns.Of("w"), old.As("w"), l.NotAmong(t.Address, "w", t.Relation))
		notRestored = l.NotAmong(t.Address, "h", old)
	}
	set.Remove = sql.Select(t.Address.Of("h"), t.As("h"), loads.has(l.Loaded.Of("h")), notRestored)
	if reopens {
		set.Close = sql.Select(append(t.Address.Of("h"), l.ValidTo.As(l.OpenEnd())), t.As("h"), older("h"), closed("h"))
	}
	return set
}

// detectionReversal gives each key the place that it had before its first entry in the journal.
func detectionReversal(b *sql.Script, l *layout.Layout, t *layout.Table, loads period) write.ChangeSet {
	first := earliestEntries(l, l.Key, l.Key, loads.from, "", write.Detected, write.Undetected)
	first = b.Store(sql.Scratch{Name: "was_detected", Purpose: "fetch the changes to the deleted set", Columns: first.Columns, Joined: l.Key},
		sql.Plain(sql.Select(first.Columns.Of("j"), first.As("j"))))
	inPart := func(part string) string { return l.JournalPart().Of("j") + " = '" + part + "'" }
	return write.ChangeSet{
		Table:  t,
		Remove: sql.Select(l.Key.Of("j"), first.As("j"), inPart(write.Detected)),
		Insert: sql.Select(l.Key.Of("j"), first.As("j"), inPart(write.Undetected), l.NotAmong(l.Key, "j", t.Relation)),
	}
}

// embryoReversal leaves the keys that the parent's own loads may have delivered since, whatever their
// load times, and those that another tracking satellite counts on.
func embryoReversal(l *layout.Layout, loads period) write.ChangeSet {
	var unclaimed []string
	if finished := l.Found.Parent.State.Finished; !finished.IsZero() {
		unclaimed = append(unclaimed, "NOT "+l.FinishedBy(l.Found.Catalog, l.Found.Registration, l.JournalTime().Of("j"), finished))
	}
	for _, other := range Satellites(l.Project, l.Entity.Parent) {
		if rows := storedRows(l, other); other.Name != l.Entity.Name && needsParentKeys(other) && rows.Present() {
			unclaimed = append(unclaimed, l.NotAmong(l.Key, "j", rows))
		}
	}
	parent := l.Object(l.Entity.Parent, "")
	return write.ChangeSet{
		Table:  write.ByKey(parent, l.Qualify(parent), l.Key),
		Remove: sql.Select(l.Key.Of("j"), earliestEntries(l, l.Key, l.Key, loads.from, "", write.Embryos).As("j"), unclaimed...),
	}
}
