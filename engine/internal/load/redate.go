package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
)

// Under versions_by, a delete that shows by absence or on a list has no time of its own, and nor has the return
// of a row that is older than that delete. Both become events that are dated to the load.

// loadTimeAfter is the load's time, unless that would not come after the event z.
func loadTimeAfter(l *layout.Layout) string {
	at := l.ValidFrom.Of("z")
	tooEarly := sql.Or(at+" > "+state.LoadTime, at+" = "+state.LoadTime+" AND "+l.Event.Of("z")+" = "+layout.FoundEvent)
	return sql.Case(tooEarly, l.AddSeconds(at, 1), state.LoadTime)
}

// foundDeletes is an event for each key of the deleted set that its other events would leave live.
func foundDeletes(l *layout.Layout, fresh, deleted sql.Relation) sql.Relation {
	log := eventLog(l)
	columns := log.Address.Plus(l.Flag)
	known := sql.Union(columns, l.Rows(log), fresh).Where("k", l.Among(l.Key, "k", deleted))
	last := l.FirstOfEach(known, l.Key, l.ValidFrom.Of("r")+" DESC, "+sql.OneIf(l.Event.Of("r")+" = "+layout.FoundEvent)+" DESC")
	row := l.Tombstone("z", l.NullOf)
	row.Attr, row.ValidFrom = l.NullOf, loadTimeAfter(l)
	return sql.Subquery(log.Columns, sql.Select(l.EventValues(row, map[string]string{l.Event.Quoted: layout.FoundEvent}), sql.Sub(last)+" z", l.IsLive("z")))
}

// A key's newest row n takes effect now if, at its own time, it would not come after the key's last event z,
// and z is a delete or a row that was itself moved and is older.
const returningQuery = `
SELECT {key}, {own_time} AS {origin}, {now} AS {valid_from}
FROM {newest} n
JOIN {past} z ON {same_key} AND z.ddrun_nth = z.ddrun_events
WHERE {own_time} <= z.{valid_from}
  AND {yields}
  AND {not_deleted}`

// redate gives delivered events the time at which they take effect. moved does the same for others.
func redate(b *sql.Script, l *layout.Layout, delivered sql.Relation, found deletion) (_ sql.Relation, moved func(sql.Relation) sql.Relation) {
	log := eventLog(l)
	if log.Stored == nil || !l.Flag.Present() && l.Found.State.Adopted.IsZero() {
		return delivered, func(rows sql.Relation) sql.Relation { return rows }
	}
	// A delete event is overtaken only by a later event.
	isDeleted := func(alias string) string { return sql.When(!deleteMark(l).Present(), l.IsTombstone(alias)) }
	concerned := sql.Or(l.Among(l.Key, "o", delivered), sql.When(found.relisted.Present(), l.Among(l.Listed(), "o", found.relisted)))
	marked := l.Rows(log).Pick(l.Key, "o", sql.Or(l.Origin.Of("o")+" IS NOT NULL", isDeleted("o")))
	past := storeInOrder(b, l, "past", l.Rows(log).Where("o", l.Among(l.Key, "o", marked), concerned))
	if recalled := recall(l, past, delivered, found); recalled.Present() {
		delivered = sql.Union(delivered.Columns, delivered, recalled)
	}

	times := l.Key.Plus(l.ValidFrom)
	returning := sql.Subquery(l.Key.Plus(l.Origin, l.ValidFrom), sql.Fill(returningQuery, sql.Args{
		"key": l.Key.Of("n"), "own_time": l.ValidFrom.Of("n"), "origin": l.Origin.Quoted, "now": loadTimeAfter(l), "valid_from": l.ValidFrom.Quoted,
		"newest": sql.Sub(l.FirstOfEach(delivered.Pick(times, "s", l.Among(l.Key, "s", past)), l.Key, l.ValidFrom.Of("r")+" DESC")),
		"past":   past, "same_key": l.Match(l.Key, "z", "n"), "yields": sql.Or(isDeleted("z"), l.Origin.Of("z")+" < "+l.ValidFrom.Of("n")),
		"not_deleted": sql.When(found.deleted.Present(), l.NotAmong(l.Key, "n", found.deleted)),
	}))
	all := sql.Union(returning.Columns, returning, past.Where("p", l.Origin.Of("p")+" IS NOT NULL"))
	moves := b.Store(sql.Scratch{Name: "moves", Purpose: "find the rows that take effect after their own time", Columns: all.Columns, Joined: l.Key},
		sql.Plain(l.FirstOfEach(all, l.Key.Plus(l.Origin), l.ValidFrom.Of("r")+" DESC")))
	moved = func(rows sql.Relation) sql.Relation {
		values := rows.Columns.As(func(c sql.Column) string {
			switch {
			case c.Is(l.ValidFrom):
				return "COALESCE(" + c.Of("m") + ", " + c.Of("s") + ")"
			case c.Is(l.Origin):
				return c.Of("m")
			case c.Is(l.Event):
				return sql.Case(l.Origin.Of("m")+" IS NULL", c.Of("s"), layout.FoundEvent)
			}
			return c.Of("s")
		})
		return sql.Subquery(rows.Columns, sql.Select(values,
			rows.As("s")+sql.LeftJoin(moves.As("m"), sql.And(l.Match(l.Key, "m", "s"), l.Origin.Of("m")+" = "+l.ValidFrom.Of("s")))))
	}
	return moved(delivered), moved
}

// recall delivers a deleted key's last live event again, where the load brings the key back without its newest
// row: by a keep list, or by an older row of a source that sends each row once.
func recall(l *layout.Layout, past, delivered sql.Relation, found deletion) sql.Relation {
	sendsOnce := l.Entity.Incremental && l.Entity.Cursor == nil
	if !l.Flag.Present() || deleteMark(l).Present() || !sendsOnce && !found.relisted.Present() {
		return sql.Relation{}
	}
	ownTime := "COALESCE(" + l.Origin.Of("p") + ", " + l.ValidFrom.Of("p") + ")"
	row := l.Version("p", l.AsDelivered("p"))
	row.ValidFrom = ownTime
	own := map[string]string{}
	for _, c := range l.Positions().Plus(l.Event) {
		own[c.Quoted] = c.Of("p")
	}
	stillDeleted := past.Where("z", nth.Of("z")+" = "+events.Of("z"), l.IsTombstone("z"))
	lastLive := l.FirstOfEach(past.Where("p", l.IsLive("p"), l.Among(l.Key, "p", stillDeleted)), l.Key, nth.Of("r")+" DESC")
	newer := sql.SelectOne(delivered.As("x"), l.Match(l.Key, "x", "p"), sql.When(sendsOnce, l.ValidFrom.Of("x")+" >= "+ownTime))
	return sql.Subquery(delivered.Columns, sql.Select(l.EventValues(row, own), sql.Sub(lastLive)+" p", "NOT EXISTS "+sql.Sub(newer)))
}
