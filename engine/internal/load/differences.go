package load

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// pairing says what the comparison of the source with the live rows looks for.
type pairing struct {
	// findsMissing adds the live rows that are not delivered, with the outcome 'missing'.
	findsMissing bool
	// deleted, if present, is the deleted set, whose delivered keys are suppressed.
	deleted sql.Relation
}

// pairsQuery pairs source rows with live rows, and keeps the pairs that are not alike. Only an scd0 value
// differs in one whose outcome is 'same'. The attributes come last, since a row store would step over
// them in each later count.
const pairsQuery = `
SELECT {key}, c.ddrun_row,
  CASE
    WHEN {not_delivered} THEN 'missing'
    WHEN {in_deleted_set} THEN 'suppressed'
    WHEN c.ddrun_row IS NULL THEN 'new'
    WHEN {scd2_differs} THEN 'revised'
    WHEN {scd1_differs} THEN 'corrected'
    ELSE 'same'
  END AS ddrun_outcome,
  {values}
FROM {source} s
{join} {live_rows} c ON {same_key}
LEFT JOIN {deleted} x ON {deleted_key}
WHERE c.ddrun_row IS NULL
  OR {not_delivered}
  OR {in_deleted_set}
  OR {differs}`

// differencesQuery looks for a tombstone only where a delivered key has no live row.
const differencesQuery = `
WITH differing AS (
  {pairs}
)
SELECT {key}, {locator},
  {outcome},
  {values}
FROM differing d
{join_tombstones}
{and_the_total}`

// storeDifferences reads the source and the live rows once, and stores how they differ.
func storeDifferences(b *sql.Script, l *layout.Layout, in staged, p pairing) sql.Relation {
	marks := sql.Those(overwritesMark, blanksMark, deleteMark(l), sourceMark(l))
	if in.readOnce && l.Kind.Hashed {
		marks = append(marks, layout.NullKey)
	}
	attrs := l.Attrs.Where(func(c sql.Column) bool { return l.Mode(c) != model.Ignore || l.StaysAsStored(c) })
	if p.findsMissing {
		attrs = attrs.Plus(neededAfterDelete(l)...)
	}
	pairs, tuning := pairsOf(l, in, p, marks, attrs)
	args := withTombstones(l, marks, attrs)
	columns := slices.Concat(l.Key, sql.Columns{layout.Locator, outcome}, marks, attrs)
	if args["pairs"], args["and_the_total"] = pairs, ""; in.readOnce {
		values := slices.Concat(l.Key.Each(l.NullOf), []string{"NULL", "'total'"}, slices.Repeat([]string{"0"}, len(marks)), attrs.Each(l.NullOf))
		for _, t := range takenTotals(l) {
			columns, values = append(columns, t.column()), append(values, sql.CountWhere(t.condition))
			args["values"] = append(args["values"].([]string), t.column().As("0"))
		}
		args["and_the_total"] = "UNION ALL" + sql.Break + sql.Select(values, in.raw.As("s"))
	}
	b.Exec("join the halves side by side", tuning)
	table := b.Store(sql.Scratch{Name: "differences", Purpose: "find the rows that differ", Columns: columns, Joined: l.Key.Plus(outcome)},
		sql.FillQuery(differencesQuery, args))
	b.Exec("expect small joins again", sql.When(tuning != "", b.AnyJoins))
	if in.readOnce {
		b.Exec("check that no table was replaced meanwhile", b.CheckRead)
		b.ConfirmShapes()
	}
	return table
}

func comparesHashes(l *layout.Layout) bool { return l.Entity.HashRows && !l.ReadsWholeRows }

// joinsFully reports whether one join can find the missing keys with all other differences.
func joinsFully(l *layout.Layout) bool { return l.FullJoin && !comparesHashes(l) && !l.Key[0].Nullable }

// pairsOf is pairsQuery in the form that suits the platform, with the statement that has to precede it.
func pairsOf(l *layout.Layout, in staged, p pairing, marks, attrs sql.Columns) (query, tuning string) {
	compared := l.Treated(model.SCD0, model.SCD1, model.SCD2)
	if l.Kind.HoldsNaturalKey {
		compared = nil // the hash key stands for all of them
	}
	notDelivered, inDeletedSet := sql.Never, sql.Never
	fullJoin := p.findsMissing && joinsFully(l)
	if fullJoin {
		notDelivered = "(" + l.Key[0].Of("s") + " IS NULL AND c.ddrun_row IS NOT NULL)"
	}
	if p.deleted.Present() {
		inDeletedSet = was.Of("x") + " IS NOT NULL"
	}
	args := sql.Args{
		"key": l.Key.As(l.StoredSpelling("c", "s")), "values": pairValues(l, marks, attrs, notDelivered, inDeletedSet),
		"source": in.rows, "join": "LEFT JOIN", "live_rows": l.LiveRows(), "same_key": l.Match(l.Key, "c", "s"),
		"deleted": p.deleted, "deleted_key": l.Match(l.Key, "x", "s"), "not_delivered": notDelivered, "in_deleted_set": inDeletedSet,
		"scd2_differs": l.AnyDiffers(l.Treated(model.SCD2), "s", "c"), "scd1_differs": l.AnyDiffers(l.Treated(model.SCD1), "s", "c"),
		"differs": l.AnyDiffers(compared, "s", "c"),
	}
	if comparesHashes(l) {
		args["source"] = withOtherHashes(l, in.rows, compared, args)
	}
	if !fullJoin {
		return sql.UnionAll(sql.Fill(pairsQuery, args), sql.When(p.findsMissing, missingRows(l, in, marks, attrs))), ""
	}
	args["join"], args["key"] = "FULL JOIN", l.Key.As(func(c sql.Column) string { return "COALESCE(" + c.Of("c") + ", " + c.Of("s") + ")" })
	fingerprint := func(alias string) string { return l.Fingerprint(l.Key.Plain(), l.Key.Of(alias)) }
	if !in.inPlace || !isPlain(l.Found.Sources[0]) || l.SideBySide == "" || fingerprint("s") == "" {
		return sql.Fill(pairsQuery, args), ""
	}
	rows := in.rows
	if l.Kind.Hashed && l.Once != nil {
		rows = sql.Subquery(rows.Columns, l.Once(sql.Select(rows.Columns.Of("s"), rows.As("s"))))
	}
	var halves []string
	for _, half := range []string{" < 0", " >= 0"} {
		args["source"], args["live_rows"] = rows.Where("s", fingerprint("s")+half), l.LiveRows(fingerprint("h")+half)
		halves = append(halves, sql.Fill(pairsQuery, args))
	}
	return sql.UnionAll(halves...), l.SideBySide
}

// pairValues gives the marks, and each attribute's value to write: the delivered one, or the stored one
// where that stays or is needed after a delete.
func pairValues(l *layout.Layout, marks, attrs sql.Columns, notDelivered, inDeletedSet string) []string {
	needed := neededAfterDelete(l)
	computed := map[string]string{
		overwritesMark.Quoted: sql.OneIf(l.AnyDiffers(l.Treated(model.SCD1), "s", "c")),
		blanksMark.Quoted:     sql.OneIf(sql.Or(blankable(l).Each(turnsToNull)...)),
	}
	return append(marks.As(func(c sql.Column) string { return cmp.Or(computed[c.Quoted], c.Of("s")) }), attrs.As(func(c sql.Column) string {
		switch {
		case l.Mode(c) == model.Ignore:
			return c.Of("c")
		case l.StaysAsStored(c):
			return sql.Case(sql.Or("c.ddrun_row IS NULL", inDeletedSet), "COALESCE("+c.Of("c")+", "+c.Of("s")+")", c.Of("c"))
		case needed.Has(c):
			return sql.Case(notDelivered, c.Of("c"), c.Of("s"))
		}
		return c.Of("s")
	})...)
}

// missingRows finds by a join of its own the live rows that are not delivered.
func missingRows(l *layout.Layout, in staged, marks, attrs sql.Columns) string {
	needed := neededAfterDelete(l)
	values := slices.Concat(l.Key.Of("c"), []string{layout.Locator.Of("c"), "'missing'"}, slices.Repeat([]string{"0"}, len(marks)),
		attrs.Each(func(c sql.Column) string { return cmp.Or(sql.When(needed.Has(c), c.Of("c")), l.NullOf(c)) }))
	return sql.Select(values, l.LiveRows().As("c"), l.NotAmong(l.Key, "c", in.rows))
}

const otherHashesQuery = `
SELECT {columns}
FROM {source} s
LEFT JOIN {live_rows} c ON {same_key}
LEFT JOIN {deleted} x ON {deleted_key}
WHERE c.{hash} IS NULL
  OR {in_deleted_set}
  OR c.{hash} <> {row_hash}
  OR {unhashed_differs}`

// withOtherHashes leaves out the source rows whose stored hash shows them to be unchanged, so that a
// column store reads few of history's columns for them.
func withOtherHashes(l *layout.Layout, rows sql.Relation, compared sql.Columns, pair sql.Args) sql.Relation {
	args := maps.Clone(pair)
	args["columns"], args["hash"], args["row_hash"] = rows.Columns.Of("s"), l.Hash.Quoted, l.RowHash(l.AsDelivered("s"))
	args["unhashed_differs"] = l.AnyDiffers(compared.Where(func(c sql.Column) bool { return !l.Hashable(c) }), "s", "c")
	return sql.Subquery(rows.Columns, sql.Fill(otherHashesQuery, args))
}

// withTombstones gives the parts of differencesQuery by which a key that has a tombstone t returns.
func withTombstones(l *layout.Layout, marks, attrs sql.Columns) sql.Args {
	if !l.Flag.Present() {
		return sql.Args{
			"key": l.Key.Of("d"), "locator": layout.Locator.Of("d"), "outcome": outcome.Of("d"),
			"values": slices.Concat(marks, attrs).Of("d"), "join_tombstones": "",
		}
	}
	join := sql.LeftJoin(l.Current(l.IsTombstone("h")).As("t"), l.Match(l.Key, "t", "d"))
	if l.LookUp != nil && l.FindsKeys() && !l.RowPerLoad() {
		join = sql.Break + l.LookUp(l.Current("d.ddrun_row IS NULL", l.IsTombstone("h"), l.Match(l.Key, "h", "d")).SQL, "t")
	}
	values := attrs.As(func(c sql.Column) string {
		if !l.StaysAsStored(c) {
			return c.Of("d")
		}
		// A tombstone from before the attribute became scd0 may hold a placeholder.
		kept := c.Of("t")
		if since := l.ModeSince(c); !since.IsZero() && l.Mode(c) == model.SCD0 {
			kept = sql.Case(sql.Or(l.Loaded.Of("t")+" > "+l.Time(since), l.Differ(c.Type, kept, l.Placeholder(c))), kept)
		}
		return "COALESCE(" + kept + ", " + c.Of("d") + ")"
	})
	return sql.Args{
		"key": l.Key.As(l.StoredSpelling("t", "d")), "locator": layout.Locator.As("COALESCE(d.ddrun_row, t.ddrun_row)"),
		"outcome": outcome.As(sql.Case(sql.And(is(arrived), "t.ddrun_row IS NOT NULL"), returned, outcome.Of("d"))),
		"values":  append(marks.Of("d"), values...), "join_tombstones": strings.TrimPrefix(join, sql.Break),
	}
}
