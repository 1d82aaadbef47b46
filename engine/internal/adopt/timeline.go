package adopt

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// The working columns of the history's rows.
var (
	from, to             = sql.Working("ddrun_from"), sql.Working("ddrun_to")
	wasInclusive, marker = sql.Working("ddrun_inclusive"), sql.Working("ddrun_marker")
)

// timelineQuery puts each key's rows one after the other.
//
//  1. A row that ends at most a second before the next one starts has an inclusive end, and so lasts
//     until that start. No tool runs often enough to see a delete and a return in between.
//  2. Rows take their turn by start, but the open version goes last whatever its start: dbt dates a
//     key that returns by its updated_at, which may be older than the delete or any other version.
//  3. A version starts no earlier than those before it end, and is kept if that leaves it any time.
//     Markers only fill the spaces between versions, so one is kept only if it is its key's first row.
//  4. Each kept row learns when the next one starts.
const timelineQuery = `
WITH neighbours AS (
  SELECT s.*,
    LAG(s.ddrun_from) OVER (PARTITION BY {key} ORDER BY s.ddrun_from, s.ddrun_to) AS ddrun_preceding,
    LEAD(s.ddrun_from) OVER (PARTITION BY {key} ORDER BY s.ddrun_from, s.ddrun_to) AS ddrun_following
  FROM {rows} s
),
extended AS (
  SELECT s.*,
    CASE WHEN s.ddrun_from <= s.ddrun_to AND s.ddrun_to < s.ddrun_following AND s.ddrun_following <= {second_after_end}
      THEN s.ddrun_following ELSE s.ddrun_to END AS ddrun_until
  FROM neighbours s
),
in_turn AS (
  SELECT s.*,
    MAX(CASE WHEN s.ddrun_marker = 0 AND s.ddrun_from < s.ddrun_until THEN s.ddrun_until END) OVER ({earlier_turns}) AS ddrun_covered,
    MAX(CASE WHEN s.ddrun_marker = 1 AND s.ddrun_to = {open_end} THEN s.ddrun_from END) OVER ({earlier_turns}) AS ddrun_gone
  FROM extended s
),
trimmed AS (
  SELECT s.*,
    CASE WHEN s.ddrun_marker = 0 AND s.ddrun_from < s.ddrun_covered THEN s.ddrun_covered ELSE s.ddrun_from END AS ddrun_start,
    CASE WHEN s.ddrun_marker = 0 THEN s.ddrun_until ELSE s.ddrun_from END AS ddrun_end,
    CASE WHEN s.ddrun_from >= s.ddrun_until THEN 0
      WHEN s.ddrun_marker = 1 THEN CASE WHEN s.ddrun_preceding IS NULL THEN 1 ELSE 0 END
      WHEN s.ddrun_covered >= s.ddrun_until THEN 0
      ELSE 1 END AS ddrun_kept
  FROM in_turn s
)
SELECT {columns},
  COALESCE(LEAD(s.ddrun_start) OVER (PARTITION BY {key}, s.ddrun_kept ORDER BY s.ddrun_start, s.ddrun_end), {open_end}) AS ddrun_next,
  MIN(s.ddrun_start) OVER (PARTITION BY {key}, s.ddrun_kept) AS ddrun_first
FROM trimmed s`

const earlierTurns = `
PARTITION BY {key}
  ORDER BY CASE WHEN s.ddrun_marker = 0 AND s.ddrun_to = {open_end} THEN 1 ELSE 0 END, s.ddrun_from, s.ddrun_until
  ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING`

// storeTimeline also keeps each row's own time under versions_by, which is absent otherwise.
func storeTimeline(b *sql.Script, l *layout.Layout, history string, ownTime sql.Column) sql.Relation {
	columns := l.Delivered().Plus(l.NullKeyMark(0), ownTime).Plus(sql.Columns{from, to, wasInclusive, marker}.Rebased("s")...)
	args := sql.Args{
		"key": l.Key.Of("s"), "open_end": l.OpenEnd(), "second_after_end": l.AddSeconds("s.ddrun_to", 1),
		"rows": sql.Subquery(columns, sql.Select(columns.As(sql.Input), history+" s")),
	}
	for _, name := range []string{"until", "covered", "gone", "start", "end", "kept"} {
		columns = append(columns, sql.Working("ddrun_"+name))
	}
	args["columns"], args["timeline"] = columns.Of("s"), sql.Relation{Columns: columns}
	args["earlier_turns"] = sql.Fill(earlierTurns, args)
	return b.Store(sql.Scratch{Name: "source", Purpose: "read the history, and put each key's rows in order", Columns: columns.Plus(sql.Working("ddrun_next"), sql.Working("ddrun_first"))},
		sql.FillQuery(timelineQuery, args))
}

// What holds for a row s of the timeline.
const (
	rowIsKept     = "s.ddrun_kept = 1"
	rowIsVersion  = rowIsKept + " AND s.ddrun_marker = 0"
	rowLeavesAGap = rowIsKept + " AND s.ddrun_end < s.ddrun_next"
)

func rowIsLast(l *layout.Layout) string { return sql.And(rowIsKept, "s.ddrun_next = "+l.OpenEnd()) }

// adjustments are the ways in which the adopted history can differ from the tool's.
var adjustments = []struct{ name, condition, note string }{
	{
		"moved", rowIsVersion + " AND s.ddrun_from < s.ddrun_start",
		"moved the start of %s version(s) to the end of the version before, which they overlapped",
	},
	{
		"dropped", "s.ddrun_kept = 0 AND (s.ddrun_marker = 0 OR s.ddrun_from >= s.ddrun_until)",
		"dropped %s row(s) that end no later than they start, or than the version before",
	},
	{
		"extended", rowIsVersion + " AND (s.ddrun_inclusive = 1 OR s.ddrun_to < s.ddrun_until)",
		"read the end of %s version(s) as inclusive, and stored the moment after it",
	},
}

// refuseContradictions refuses the keys whose rows contradict each other in a way that no rule can settle.
func refuseContradictions(b *sql.Script, l *layout.Layout, rows sql.Relation, dropped sql.Number) {
	open := l.OpenEnd()
	twoOpen := sql.And("s.ddrun_marker = 0", "s.ddrun_to = "+open, sql.Or("s.ddrun_covered = "+open, "s.ddrun_gone >= s.ddrun_from"))
	b.RefuseRows("check each key's rows", "the history is damaged: some keys have two open rows, or a row with no start",
		l.ShowKeys(l.Key, rows.Where("s", sql.Or("s.ddrun_from IS NULL", "("+twoOpen+")"))))

	rivals := sql.Select(l.Key.Of("s"), rows.As("s")+sql.Join(rows.As("o"), l.Match(l.Key.Plus(from, to), "o", "s")),
		rowIsVersion, "o.ddrun_kept = 0", "o.ddrun_marker = 0", l.AnyDiffers(l.Compared(), "s", "o"))
	b.RefuseRows("check the dropped rows", "the history is damaged: some keys have different rows for the very same period",
		l.ShowKeys(l.Key, sql.Subquery(l.Key, rivals)), dropped.Any())
}
