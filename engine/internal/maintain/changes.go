package maintain

import (
	"cmp"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
)

// A moment m is a key and a load that changed it. Each state s of that key was stored at ddrun_born and is valid
// from ddrun_at. The one that is valid last, among those stored by a time, says whether the key was live then.
const changesQuery = `
WITH moments AS (
  SELECT DISTINCT {key}, m.ddrun_time
  FROM {moments} m
  WHERE m.ddrun_time >= {since}
),
compared AS (
  SELECT {key}, m.ddrun_time,
    MAX(CASE WHEN s.ddrun_born < m.ddrun_time AND s.ddrun_deleted = 0 THEN s.ddrun_at END) AS ddrun_was_live,
    MAX(CASE WHEN s.ddrun_born < m.ddrun_time AND s.ddrun_deleted = 1 THEN s.ddrun_at END) AS ddrun_was_deleted,
    MAX(CASE WHEN s.ddrun_born <= m.ddrun_time AND s.ddrun_deleted = 0 THEN s.ddrun_at END) AS ddrun_live,
    MAX(CASE WHEN s.ddrun_born <= m.ddrun_time AND s.ddrun_deleted = 1 THEN s.ddrun_at END) AS ddrun_deleted
  FROM moments m
  JOIN {states} s ON {same_key}
  GROUP BY {key}, m.ddrun_time
),
named AS (
  SELECT {key}, m.ddrun_time,
    CASE
      WHEN {is_deleted} THEN CASE WHEN {was_deleted} THEN 'updated' ELSE 'deleted' END
      WHEN {was_deleted} THEN 'restored'
      WHEN {past_is_lost} THEN 'updated'
      WHEN m.ddrun_was_live IS NULL THEN 'inserted'
      ELSE 'updated'
    END AS ddrun_change
  FROM compared m
)
SELECT {time} AS ddrun_shown, k.ddrun_change, {shown}
FROM {named}
WHERE {wanted}
ORDER BY k.ddrun_time, {order}`

// The working columns of a moment and of a state.
var (
	moment            = sql.Working("ddrun_time")
	born, at, deleted = sql.Working("ddrun_born"), sql.Working("ddrun_at"), sql.Working("ddrun_deleted")
)

// Changes is the query for the load time, the change and the key of each change since a time, oldest first. complete
// says that the journal still has all that those loads overwrote.
func Changes(t state.Target, found *layout.Inspection, since time.Time, onlyDeleted bool) (query string, complete bool, err error) {
	l, err := layout.Stored(t, found)
	if err != nil {
		return "", false, err
	}
	rows := l.History.Relation
	overwrites := l.Side(model.JournalTable) != nil && l.Kind.LoadsAttributes() && (len(l.Treated(model.SCD1)) > 0 || !l.ValidFrom.Present() || l.Entity.VersionsBy != "")
	if overwrites {
		rows = sql.Union(l.Key.Plus(l.Flag, l.ValidFrom, l.Loaded), rows, l.Side(model.JournalTable).Where("j", l.JournalPart().Of("j")+" = '"+write.Part(l.History)+"'"))
	}
	complete, pastIsLost := !overwrites || since.After(found.State.UndoLimit), sql.Never
	if !complete && !l.ValidFrom.Present() {
		pastIsLost = sql.And("m.ddrun_time > "+l.Time(found.State.First), "m.ddrun_time <= "+l.Time(found.State.UndoLimit))
	}
	wanted := sql.When(l.Entity.Kind == model.Tracking, "k.ddrun_change <> 'updated'") // it has a row for each load
	if onlyDeleted {
		wanted = "k.ddrun_change = 'deleted'"
	}
	shown, from := l.ShownKeys(l.Key, sql.Relation{SQL: "named"})
	return sql.Finish(sql.FillQuery(changesQuery, sql.Args{
		"key": l.Key.Of("m"), "moments": moments(l, rows, overwrites, since), "since": l.Time(since), "states": states(l, rows), "same_key": l.Match(l.Key, "s", "m"),
		"is_deleted":   "m.ddrun_deleted >= COALESCE(m.ddrun_live, m.ddrun_deleted)",
		"was_deleted":  "m.ddrun_was_deleted >= COALESCE(m.ddrun_was_live, m.ddrun_was_deleted)",
		"past_is_lost": pastIsLost, "time": l.Text(sql.Timestamp, "k.ddrun_time"), "shown": shown, "named": from, "wanted": wanted, "order": l.Key.Of("k"),
	}).String()), complete, nil
}

// moments are the starts of versions, and the load times of rows that were overwritten or put in their place in time.
// No row is loaded before it starts, so the index of load times finds both.
func moments(l *layout.Layout, rows sql.Relation, overwrites bool, since time.Time) sql.Relation {
	indexed := l.Loaded
	if l.RowPerLoad() {
		indexed = l.ValidFrom
	}
	times := func(c sql.Column, where string) string {
		return sql.Select(append(l.Key.Of("h"), moment.As(c.Of("h"))), rows.As("h"), indexed.Of("h")+" >= "+l.Time(since), where)
	}
	byStart, adopted := l.ValidFrom.Present() && l.Entity.VersionsBy == "", l.Found.State.Adopted
	return sql.Subquery(l.Key.Plus(moment), sql.UnionAll(
		sql.When(byStart, times(l.ValidFrom, "")),
		sql.When(!byStart || overwrites, times(l.Loaded, sql.When(byStart && !adopted.IsZero(), l.Loaded.Of("h")+" > "+l.Time(adopted))))))
}

func states(l *layout.Layout, rows sql.Relation) sql.Relation {
	start := cmp.Or(l.ValidFrom, l.Loaded).Of("h")
	stored, from := start, rows.As("h")
	if log := l.Side(model.DeliveredTable); log != nil {
		// An overwrite moves a version's load time, but not that of the event which opened it.
		stored, from = l.Loaded.Of("e"), l.History.As("h")+sql.Join(log.As("e"), l.Match(l.History.Address, "e", "h"))
	}
	return sql.Subquery(l.Key.Plus(born, at, deleted), sql.Select(append(l.Key.Of("h"), born.As(stored), at.As(start), deleted.As(sql.OneIf(l.IsTombstone("h")))), from))
}
