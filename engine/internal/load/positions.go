package load

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// A row's position is the values of its `order_by` terms. An incremental entity keeps each key's best
// position, so that an older row which arrives in a later load cannot overwrite a newer one.

// OrderProbe is a query with a column for each term of the source's `order_by`.
func OrderProbe(s sql.Speller, in layout.Input, source model.Source) string {
	var values []string
	for i, term := range sql.OrderTerms(source.OrderBy) {
		values = append(values, fmt.Sprintf("(%s) AS ddrun_term%d", term.SQL, i+1))
	}
	return sql.Finish(sql.Select(values, sql.Sub(in.Probe(s, source.Derived))+" s"))
}

// CheckOrderTypes refuses to order rows by a column that is text only because it has no better type here:
// as text, 98 comes after 100. terms has the type of each term of order.
func CheckOrderTypes(order string, terms []plans.Column, source model.Source, onlyText []string) error {
	advice := "cast it to a number or a time in a `query` source, or to text if that is meant"
	if source.File != nil {
		advice = "it has no declared type, so declare it under `types`, as text if that is meant"
	}
	for i, term := range sql.OrderTerms(order) {
		names := sql.NamesIn(term.SQL)
		for _, derived := range source.Derived {
			if slices.Contains(names, strings.ToLower(derived.Name)) {
				names = append(names, sql.NamesIn(derived.SQL)...)
			}
		}
		for _, name := range onlyText {
			if terms[i].Type.Kind == plans.Text && slices.Contains(names, strings.ToLower(name)) {
				return plans.Invalid(fmt.Sprintf("rows are ordered by %s, which would sort as text, with 98 after 100; %s", name, advice))
			}
		}
	}
	return nil
}

// CheckPositions refuses the terms whose values cannot be stored.
func CheckPositions(terms []plans.Column) error {
	if slices.ContainsFunc(terms, func(c plans.Column) bool { return c.Type.Native == "record" }) {
		return plans.Invalid("a row value cannot be kept from load to load; list its parts one by one, as in `a desc, b desc`")
	}
	return nil
}

// orderID tells one order from another, whatever its spacing and letter case. It is empty if the
// order does not hold across loads.
func orderID(l *layout.Layout) string {
	if !l.Entity.KeepsPositions() {
		return ""
	}
	var parts []string
	for i, term := range sql.OrderTerms(l.Entity.Sources[0].OrderBy) {
		parts = append(parts, strings.Fields(strings.Join(sql.NamesIn(term.SQL), " "))...)
		parts = append(parts, fmt.Sprint(term.Descending, sql.AsDecimal(l.Found.Sources[0].Order[i].Type).Kind))
	}
	return sql.Digest(parts...)
}

// positionsHold reports whether the stored positions belong to this load's order. A reading of the whole of a
// source that has a cursor starts them afresh.
func positionsHold(l *layout.Layout) bool {
	return l.Entity.OrdersAcrossLoads() && methodOf(l) != fullSet{} && orderID(l) == l.Found.Remembered().Order
}

// deliveredPositions is the position of a source row, with the types of its terms.
func deliveredPositions(l *layout.Layout) (positions sql.Columns) {
	if l.Entity.KeepsPositions() {
		for i, term := range sql.OrderTerms(l.Entity.Sources[0].OrderBy) {
			c := l.Positions()[i].With("(" + term.SQL + ")")
			c.Type = l.Found.Sources[0].Order[i].Type
			positions = append(positions, c)
		}
	}
	return positions
}

// parsePosition reads the stored text of the nth term.
func parsePosition(l *layout.Layout, n int, text string) string {
	t := l.Found.Sources[0].Order[n].Type
	if t.Kind == plans.Text {
		return comparedAs(l, t, l.Positions()[n].With(text))
	}
	return l.Parse(t, text)
}

// comparePositions gives the conditions for the source row s to lose to the stored position o, to tie
// with it and to beat it. A NULL decides nothing against the row, but a value beats a stored NULL.
func comparePositions(l *layout.Layout) (loses, ties, beats string) {
	loses, beats = sql.Never, sql.Never
	terms := sql.OrderTerms(l.Entity.Sources[0].OrderBy)
	for i, c := range deliveredPositions(l) {
		ours, text := c.Of("s"), c.Of("o")
		stored := parsePosition(l, i, text)
		worse, better := " > ", " < "
		if terms[i].Descending {
			worse, better = better, worse
		}
		loses = sql.Or(loses, "("+sql.And(ties, ours+worse+stored)+")")
		beats = sql.Or(beats, "("+sql.And(ties, sql.Or(ours+better+stored, ours+" IS NOT NULL AND "+text+" IS NULL"))+")")
		ties = sql.And(ties, sql.Or(ours+" = "+stored, ours+" IS NULL AND "+text+" IS NULL"))
	}
	return loses, ties, beats
}

// A row that only ties wins as the later delivery, but does not bring a deleted key back: a keep list
// alone decides that.
const staleQuery = `
SELECT {key}, s.ddrun_rank
FROM {delivered} s
JOIN {positions} o ON {same_key}
LEFT JOIN {current_rows} c ON {current_key}
WHERE {loses}
  OR {ties} AND {would_restore}`

// dropStale takes out the rows that lose to what earlier loads brought, and counts them.
func dropStale(b *sql.Script, l *layout.Layout, raw sql.Relation) (sql.Relation, sql.Number) {
	if !positionsHold(l) {
		return raw, sql.Number{}
	}
	loses, ties, _ := comparePositions(l)
	current, wouldRestore, _ := l.Standing()
	switch method := methodOf(l); {
	case wouldRestore == sql.Never || method == keepList{}:
		current, wouldRestore = sql.Relation{}, ""
	case method == sourceKeys{} || method == changedKeys{}:
		// The source itself has the key, so it returns with whatever row it has there.
		loses, wouldRestore = sql.And(loses, "NOT ("+wouldRestore+")"), ""
	case deleteMark(l).Present():
		wouldRestore = sql.And(wouldRestore, deleteMark(l).Of("s")+" = 0")
	}
	ranked := l.Key.Plus(rank)
	stale := b.Store(sql.Scratch{Name: "stale", Purpose: "find the rows that earlier loads have overtaken", Columns: ranked, Joined: l.Key},
		sql.Plain(sql.Fill(staleQuery, sql.Args{
			"key": l.Key.Of("s"), "delivered": raw, "positions": l.Rows(l.Side(model.OrderingTable)), "same_key": l.Match(l.Key, "o", "s"),
			"current_rows": current, "current_key": l.Match(l.Key, "c", "s"), "loses": loses, "ties": ties, "would_restore": wouldRestore,
		})))
	return raw.Where("s", l.NotAmong(ranked, "s", stale)), b.Tally(stale.As("s")).Count("stale")
}

const advancedQuery = `
SELECT {key},
  {positions}
FROM {delivered} s
LEFT JOIN {stored} o ON {same_key}
WHERE s.ddrun_rank = 1
  AND {has_position}
  AND {is_better}
GROUP BY {key}`

// positionChanges moves each key's position forward, and forgets those of another order.
func positionChanges(b *sql.Script, l *layout.Layout, t *layout.Table, in staged) write.ChangeSet {
	stored, delivered := l.Rows(t), deliveredPositions(l)
	if !l.Entity.OrdersAcrossLoads() {
		return write.ChangeSet{Table: t, Remove: sql.When(l.Found.Remembered().Order != "", sql.Select(l.Key.Of("h"), stored.As("h")))}
	}
	args := sql.Args{
		"key": l.Key.Of("s"), "delivered": in.fresh, "stored": "", "same_key": l.Match(l.Key, "o", "s"), "is_better": "",
		"has_position": sql.Or(delivered.Each(func(c sql.Column) string { return c.Of("s") + " IS NOT NULL" })...),
		"positions": l.Positions().As(func(c sql.Column) string {
			if i := delivered.Index(c); i >= 0 {
				return "MIN(" + l.Text(delivered[i].Type, c.Of("s")) + ")"
			}
			return l.NullOf(c)
		}),
	}
	if positionsHold(l) {
		_, _, beats := comparePositions(l)
		args["stored"], args["is_better"] = stored, sql.Or(l.Loaded.Of("o")+" IS NULL", beats)
	}
	advanced := b.Store(sql.Scratch{Name: "advanced", Purpose: "find the keys whose position moves on", Columns: l.Key.Plus(l.Positions()...), Joined: l.Key},
		sql.Plain(sql.Fill(advancedQuery, args)))
	rows := func(where string) string {
		return sql.Select(l.Values(t, l.Version("a", sql.From("a"))), advanced.As("a"), where)
	}
	if t.Stored == nil {
		return write.ChangeSet{Table: t, Insert: rows(""), Detached: true}
	}
	return write.ChangeSet{
		Table: t, Insert: rows(l.NotAmong(l.Key, "a", stored)), Update: rows(l.Among(l.Key, "a", stored)),
		Remove: sql.When(!positionsHold(l), sql.Select(l.Key.Of("h"), stored.As("h"), l.NotAmong(l.Key, "h", advanced))),
	}
}
