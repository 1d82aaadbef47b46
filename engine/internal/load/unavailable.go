package load

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// unavailable is what Debezium sends in place of a long value that an update did not touch.
const unavailable = "__debezium_unavailable_value"

// nth is the working column that numbers each key's events in their order.
var nth = sql.Working("ddrun_nth")

// isAvailable holds where a column has a real value. It is empty for a column that always does.
func isAvailable(l *layout.Layout, c sql.Column, alias string) string {
	return sql.And(sql.When(l.Entity.PartialUpdates, c.Of(alias)+" IS NOT NULL"), isNoMarker(l, c, alias))
}

func isNoMarker(l *layout.Layout, c sql.Column, alias string) string {
	t, value := c.Type, c.Of(alias)
	switch {
	case !l.Entity.Incremental || !l.Kind.LoadsAttributes() || t.Size > 0 && t.Size < len(unavailable):
	case t.Kind == plans.Text:
		return l.Differ(t, value, l.Literal(t, unavailable))
	case t.Kind == plans.JSON:
		return l.Differ(t, value, l.Literal(t, strconv.Quote(unavailable)))
	case t.Kind == plans.Binary:
		return l.Differ(t, value, l.Literal(t, hex.EncodeToString([]byte(unavailable))))
	case t.Kind == plans.Other && (strings.HasSuffix(t.Native, "[]") || strings.EqualFold(t.Native, "xml")):
		// An array has the marker as its only element.
		return fmt.Sprintf("(%s IS NULL OR %s NOT IN ('%s', '{%[3]s}', '[%[3]s]'))", value, l.Text(t, value), unavailable)
	}
	return ""
}

// markable is the attributes that can hold the marker, which under `partial_updates` includes NULL.
func markable(l *layout.Layout) sql.Columns {
	return l.Compared().Where(func(c sql.Column) bool { return isAvailable(l, c, "s") != "" })
}

func allAvailable(l *layout.Layout, alias string) string {
	return sql.And(l.Compared().Each(func(c sql.Column) string { return isAvailable(l, c, alias) })...)
}

func anyMarked(l *layout.Layout, alias string) string {
	return sql.OneIf(allAvailable(l, alias)) + " = 0"
}

// A key's stored versions come first, then its held row, then the load's rows from the worst rank to the
// best, and last the rows that are to be filled.
const earlierValuesQuery = `
WITH events AS (
  SELECT {stored_values}, 1 AS ddrun_place, {valid_from} AS ddrun_time, 0 AS ddrun_rank
  FROM {history} h
  WHERE {is_marked_key}
    AND {has_real_values}
  UNION ALL SELECT {stored_values}, 2, {load_time}, 0 FROM {held} h WHERE {is_marked_key}
  UNION ALL
  SELECT {values}, 3, {load_time}, {rank}
  FROM {delivered} h
  WHERE {is_marked_key}
    AND {is_no_delete}
  UNION ALL
  SELECT {values}, 4, {load_time}, 0 FROM {marked} h
)
SELECT {values}, h.ddrun_place,
  ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY h.ddrun_place, h.ddrun_time, h.ddrun_rank DESC) AS ddrun_nth
FROM events h`

// fillUnavailable gives each marker in the source's rows the key's latest real value. With versions_by
// that is a matter of time instead, and the timeline does it.
func fillUnavailable(b *sql.Script, l *layout.Layout, in staged) sql.Relation {
	if len(markable(l)) == 0 || l.Entity.VersionsBy != "" {
		return in.rows
	}
	columns, origin := l.Delivered().Plus(deleteMark(l)), sql.Working("ddrun_place")
	marked := b.Store(sql.Scratch{Name: "marked", Purpose: "set aside the rows with unavailable values", Columns: columns, Joined: l.Key},
		sql.Plain(sql.Select(columns.Of("s"), in.rows.As("s"), anyMarked(l, "s"))))
	count := b.Tally(marked.As("m")).Count("marked")
	b.If(count.Any(), func() {
		var held sql.Relation
		if t := l.Side(model.HeldTable); t != nil {
			held = l.Rows(t)
		}
		events := b.Store(sql.Scratch{Name: "earlier", Purpose: "put those keys' values in order", Columns: columns.Plus(origin, nth), Joined: l.Key},
			sql.FillQuery(earlierValuesQuery, sql.Args{
				"history": l.Rows(l.History), "held": held, "delivered": in.fresh, "marked": marked,
				"key": l.Key.Of("h"), "values": columns.Of("h"), "valid_from": sql.Those(l.ValidFrom, l.Loaded)[0].Of("h"), "load_time": state.LoadTime,
				"stored_values":   append(l.Delivered().Of("h"), sql.Those(deleteMark(l)).As(func(sql.Column) string { return "0" })...),
				"rank":            cmp.Or(sql.When(in.fresh.Columns.Has(rank), rank.Of("h")), "0"),
				"is_marked_key":   l.Among(l.Key, "h", marked),
				"has_real_values": sql.When(l.Entity.Tombstone != "last_known" || l.ValidFrom.Present(), l.IsLive("h")),
				"is_no_delete":    sql.When(deleteMark(l).Present(), deleteMark(l).Of("h")+" = 0"),
			}))
		b.Refill("put the real values in", marked, "", fillFromEarlier(b, l, events, columns, origin.Of("e")+" = 4"))
	})
	return sql.Union(columns, in.rows.Pick(columns, "s", sql.Or(count.IsZero(), allAvailable(l, "s"))), marked.Where("m", count.IsPositive()))
}

const latestRealQuery = `
WITH latest_real AS (
  SELECT {key}, e.ddrun_nth,
    {numbers}
  FROM {events} e
)
SELECT {values}
FROM {events} e
JOIN latest_real r ON {same_key} AND r.ddrun_nth = e.ddrun_nth
{joins}
WHERE {wanted}`

// fillFromEarlier stores the events e that are wanted, with each marker replaced by the latest real value
// among the key's earlier events, or else by NULL.
func fillFromEarlier(b *sql.Script, l *layout.Layout, events sql.Relation, columns sql.Columns, wanted string) sql.Relation {
	var numbers, joins []string
	values, isNoDelete := map[string]string{}, sql.When(events.Columns.Has(l.Flag), l.IsLive("e"))
	for i, c := range markable(l) {
		number, alias := fmt.Sprint("ddrun_real", i+1), fmt.Sprint("v", i+1)
		numbers = append(numbers, sql.Over("MAX("+sql.Case(sql.And(isAvailable(l, c, "e"), isNoDelete), nth.Of("e"))+")", l.Key.Of("e"), nth.Of("e")+" ROWS UNBOUNDED PRECEDING")+" AS "+number)
		joins = append(joins, "LEFT JOIN "+events.As(alias)+" ON "+sql.And(l.Match(l.Key, alias, "r"), nth.Of(alias)+" = r."+number))
		values[c.Quoted] = sql.Case(isAvailable(l, c, "e"), c.Of("e"), c.Of(alias))
	}
	return b.Store(sql.Scratch{Name: "filled", Purpose: "find their latest real values", Columns: columns}, sql.FillQuery(latestRealQuery, sql.Args{
		"key": l.Key.Of("e"), "numbers": numbers, "events": events, "same_key": l.Match(l.Key, "r", "e"), "joins": strings.Join(joins, sql.Break),
		"values": columns.As(func(c sql.Column) string { return cmp.Or(values[c.Quoted], c.Of("e")) }), "wanted": wanted,
	}))
}
