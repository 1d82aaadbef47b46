package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// With versions_by, every delivered row is kept as an event, because a late one can split a version at a row
// that had collapsed into it.

func eventLog(l *layout.Layout) *layout.Table { return l.Side(model.DeliveredTable) }

// eventColumns are those of the log, and the mark by which the rows of one event have to agree about a delete.
func eventColumns(l *layout.Layout) sql.Columns { return eventLog(l).Columns.Plus(deleteMark(l)) }

// asEvents gives delivered rows those columns. Rows of one key and time are different events if their
// positions under `order_by` differ, and such an event's name starts with that of the order.
func asEvents(l *layout.Layout, rows sql.Relation) sql.Relation {
	row, own := l.Version("d", l.AsDelivered("d")), map[string]string{l.Event.Quoted: l.Literal(l.Event.Type, strings.Trim(layout.PlainEvent, "'"))}
	if row.ValidFrom = l.ValidFrom.Of("d"); deleteMark(l).Present() {
		row.Flag = deleteMark(l).Of("d")
	}
	var texts []string
	for _, c := range deliveredPositions(l) {
		own[c.Quoted] = l.Text(c.Type, c.Of("d"))
		texts = append(texts, "COALESCE("+l.Escaped(c.Type, own[c.Quoted])+", "+l.String(`\0`)+")")
	}
	if texts != nil {
		own[l.Event.Quoted] = "CAST(" + l.Concatenated(l.String(orderID(l)), l.Dialect.Hash("md5", l.Joined(texts, "|"))) + " AS " + l.Cast(l.Event.Type) + ")"
	}
	return sql.Subquery(eventColumns(l), sql.Select(append(l.EventValues(row, own), sql.Those(deleteMark(l)).Of("d")...), rows.As("d")))
}

// eventOrder sorts a key's events e: by time, then those that ddrun has dated last, and then from the worst
// position to the best.
func eventOrder(l *layout.Layout) string {
	order := []string{l.ValidFrom.Of("e"), sql.OneIf(l.Event.Of("e") + " = " + layout.FoundEvent)}
	terms := sql.OrderTerms(l.Entity.Sources[0].OrderBy)
	for i, c := range deliveredPositions(l) {
		// The positions of an earlier `order_by` may be of other types.
		text := sql.Case(l.Event.Of("e")+" LIKE '"+orderID(l)+"%'", c.Of("e"))
		order = append(order, sql.OneIf(text+" IS NULL")+sql.When(!terms[i].NullsFirst, " DESC"), parsePosition(l, i, text)+sql.When(!terms[i].Descending, " DESC"))
	}
	return strings.Join(append(order, l.Event.Of("e")), ", ")
}

// events is the working column that has the number of a key's events.
var events = sql.Working("ddrun_events")

const numberedQuery = `
SELECT {columns},
  ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY {order}) AS ddrun_nth,
  COUNT(*) OVER (PARTITION BY {key}) AS ddrun_events
FROM {events} e`

// storeInOrder numbers each key's events.
func storeInOrder(b *sql.Script, l *layout.Layout, name string, rows sql.Relation) sql.Relation {
	columns := eventLog(l).Columns
	return b.Store(sql.Scratch{Name: name, Purpose: "put those keys' events in order", Columns: columns.Plus(nth, events), Joined: l.Key.Plus(nth)},
		sql.Plain(sql.Fill(numberedQuery, sql.Args{"columns": columns.Of("e"), "key": l.Key.Of("e"), "order": eventOrder(l), "events": rows})))
}

const freshQuery = `
SELECT {columns},
  {replaces} AS ddrun_replaces
FROM {source} s
LEFT JOIN {log} o ON {same_event}
WHERE o.{loaded} IS NULL
  OR {differs}`

// freshEvents stores the events that the log does not have yet, each once. checkSource comes between the
// counting and all that relies on sound keys and times.
func freshEvents(b *sql.Script, l *layout.Layout, in staged, found deletion, checkSource func()) sql.Relation {
	log, replaces := eventLog(l), sql.Working("ddrun_replaces")
	delivered, moved := redate(b, l, asEvents(l, in.rows), found)
	compared := l.Compared().Plus(l.Flag)
	fresh := b.Store(sql.Scratch{Name: "fresh", Purpose: "find the rows not delivered before", Columns: eventColumns(l).Plus(replaces), Joined: log.Address},
		sql.Plain(sql.Fill(freshQuery, sql.Args{
			"columns": eventColumns(l).Of("s"), "source": delivered, "log": l.Rows(log), "same_event": l.Match(log.Address, "o", "s"),
			"loaded": l.Loaded.Quoted, "differs": l.AnyDiffers(compared, "s", "o"),
			// A value may be filled in, as for a new column, but never replaced.
			"replaces": sql.OneIf(sql.Or(compared.Each(func(c sql.Column) string {
				return "(" + c.Of("o") + " IS NOT NULL AND " + l.AnyDiffers(sql.Columns{c}, "s", "o") + ")"
			})...)),
		})))
	replacing, repeats := b.Tally(fresh.As("d")).Count("replacing", replaces.Of("d")+" = 1"), countRepeats(b, log.Address, delivered, fresh)
	checkSource()
	b.If(repeats.Any(), func() { b.Refill("keep one row of each key", fresh, "", collapse(b, l, log.Address, delivered, fresh)) })
	b.RefuseRows("check against earlier loads", fmt.Sprintf("the source has other values for a key and %s than an earlier load; give the correction "+
		"a time of its own%s, or take that load back with `ddrun undo`", l.Entity.VersionsBy, sql.When(l.Entity.Incremental, " or a place under `deduplicate.order_by`")),
		sql.Select(l.AsText(l.Key.Plus(l.ValidFrom), "d"), fresh.As("d"), replaces.Of("d")+" = 1"), replacing.Any())

	add := func(purpose string, rows sql.Relation) {
		b.Add(purpose, fresh, sql.Subquery(fresh.Columns, sql.Select(slices.Concat(log.Columns.Of("a"),
			fresh.Columns.Without(log.Columns...).As(func(sql.Column) string { return "0" })), rows.As("a"))))
	}
	if l.Entity.KeepsPositions() {
		// They may have the values that the winner leaves out, and a later batch may bring them in any case.
		losers := moved(asEvents(l, in.raw.Where("s", rank.Of("s")+" > 1"))).Where("n", l.NotAmong(log.Address, "n", l.Rows(log)), l.NotAmong(log.Address, "n", fresh))
		add("add the rows that lose to another of their time", sql.Subquery(losers.Columns, l.FirstOfEach(losers, log.Address, l.Key[0].Of("r"))))
	}
	if found.deleted.Present() {
		add("add the deletes that this load has found", foundDeletes(l, fresh, found.deleted))
	}
	return fresh
}
