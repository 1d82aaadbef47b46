package load

import (
	"cmp"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// An event lasts until the next one, which leaves all but the last of one time no time at all. A delete has the
// values of the last live event before it, if there is one.
const lastingQuery = `
WITH linked AS (
  SELECT {own_columns}, e.ddrun_nth,
    MAX(CASE WHEN {is_live} THEN e.ddrun_nth END) OVER (PARTITION BY {key} ORDER BY e.ddrun_nth ROWS UNBOUNDED PRECEDING) AS ddrun_real,
    LEAD({valid_from}) OVER (PARTITION BY {key} ORDER BY e.ddrun_nth) AS ddrun_next
  FROM {events} e
)
SELECT {own_columns},
  {attributes},
  ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY e.ddrun_nth) AS ddrun_nth,
  COUNT(*) OVER (PARTITION BY {key}) AS ddrun_events
FROM linked e
JOIN {events} v ON {same_key} AND v.ddrun_nth = COALESCE(e.ddrun_real, e.ddrun_nth)
WHERE e.ddrun_next IS NULL OR e.ddrun_next > {valid_from}`

// lasting leaves the events that have some time to themselves.
func lasting(b *sql.Script, l *layout.Layout, ordered sql.Relation) sql.Relation {
	own := l.Key.Plus(l.ValidFrom, l.Loaded, l.Flag)
	return b.Store(sql.Scratch{Name: "lasting", Purpose: "keep the last event of each time", Columns: own.Plus(l.Attrs...).Plus(nth, events), Joined: l.Key.Plus(nth)},
		sql.FillQuery(lastingQuery, sql.Args{
			"own_columns": own.Of("e"), "attributes": l.Attrs.Of("v"), "key": l.Key.Of("e"), "valid_from": l.ValidFrom.Of("e"),
			"is_live": cmp.Or(l.IsLive("e"), sql.Always), "events": ordered, "same_key": l.Match(l.Key, "v", "e"),
		}))
}

// An event e opens a version unless it only repeats the one before it, p. The first live event f has the scd0
// values, and the last event l the scd1 values.
const versionsQuery = `
SELECT {values}
FROM {events} e
LEFT JOIN {events} p ON {before} AND p.ddrun_nth = e.ddrun_nth - 1
JOIN {first_events} f ON {first}
JOIN {events} l ON {last} AND l.ddrun_nth = e.ddrun_events
WHERE e.ddrun_nth = 1
  OR {flag_differs}
  OR {differs}`

// timeline stores the versions that follow from all the events of some keys.
func timeline(b *sql.Script, l *layout.Layout, all sql.Relation) sql.Relation {
	ordered := storeInOrder(b, l, "events", all)
	if len(markable(l)) > 0 {
		// The log keeps its markers, so that a real value which arrives late still fills them.
		b.If(b.Tally(ordered.As("e")).Count("marked", anyMarked(l, "e")).Any(), func() {
			b.Refill("put the real values in", ordered, "", fillFromEarlier(b, l, ordered, ordered.Columns, ""))
		})
	}
	if l.Flag.Present() || len(l.Positions()) > 0 || !l.Found.State.Adopted.IsZero() {
		ordered = lasting(b, l, ordered)
	}
	firstEvents := ordered.Where("f", nth.Of("f")+" = 1")
	if l.Flag.Present() {
		firstEvents = sql.Subquery(ordered.Columns, l.FirstOfEach(ordered, l.Key, l.Flag.Of("r")+", "+nth.Of("r")))
	}

	// The time column itself differs in every row, and so must not open versions.
	treated := func(modes ...model.History) sql.Columns {
		return l.Treated(modes...).Where(func(c sql.Column) bool { return !strings.EqualFold(c.Name, l.Entity.VersionsBy) })
	}
	scd0, scd1 := treated(model.SCD0), treated(model.SCD1)
	// Rows that came before an attribute stopped making versions go on making them, and keep their values.
	cameBefore := func(c sql.Column) string {
		if since := l.ModeSince(c); !since.IsZero() {
			return l.Loaded.Of("e") + " <= " + l.Time(since)
		}
		return sql.Never
	}
	row := l.Version("e", func(c sql.Column) string {
		switch before := cameBefore(c); {
		case scd0.Has(c):
			return sql.Case(before, c.Of("e"), c.Of("f"))
		case scd1.Has(c) && before != sql.Never:
			closedBefore := l.ValidFrom.Of("e") + " < " + sql.Over("MAX("+sql.Case(before, l.ValidFrom.Of("e"))+")", l.Key.Of("e"), "")
			return sql.Case(closedBefore, c.Of("e"), c.Of("l"))
		case scd1.Has(c):
			return c.Of("l")
		}
		return c.Of("e")
	})
	if l.Flag.Present() {
		live, tombstone := row.Attr, l.Tombstone("e", func(c sql.Column) string { return c.Of(map[bool]string{true: "f", false: "e"}[scd0.Has(c)]) })
		row.Flag, row.Attr = l.Flag.Of("e"), func(c sql.Column) string { return sql.Case(l.IsLive("e"), live(c), tombstone.Attr(c)) }
	}
	row.ValidFrom, row.First = l.ValidFrom.Of("e"), nth.Of("e")+" = 1"
	row.ValidTo = "COALESCE(" + sql.Over("LEAD("+row.ValidFrom+")", l.Key.Of("e"), row.ValidFrom) + ", " + l.OpenEnd() + ")"
	differs := sql.Or(append(treated(model.SCD0, model.SCD1, model.Untracked).Each(func(c sql.Column) string {
		return sql.When(cameBefore(c) != sql.Never, "("+sql.And(cameBefore(c), l.AnyDiffers(sql.Columns{c}, "e", "p"))+")")
	}), l.AnyDiffers(treated(model.SCD2, model.Ignore), "e", "p"))...)
	return b.Store(sql.Scratch{Name: "wanted", Purpose: "work out those keys' versions", Columns: l.History.Columns, Joined: l.History.Address},
		sql.Plain(sql.Fill(versionsQuery, sql.Args{
			"values": l.Values(l.History, row), "events": ordered, "first_events": firstEvents, "before": l.Match(l.Key, "p", "e"),
			"first": sql.When(len(scd0) > 0, l.Match(l.Key, "f", "e")), "last": sql.When(len(scd1) > 0, l.Match(l.Key, "l", "e")),
			"flag_differs": l.AnyDiffers(sql.Those(l.Flag), "e", "p"), "differs": sql.And(l.IsLive("e"), differs),
		})))
}
