package load

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// partialSet deletes the live keys that lie in one of the load's slices and are not delivered.
type partialSet struct{ none }

// byHand is the working column that is 1 for a slice which --slice names.
var byHand = sql.Working("ddrun_by_hand")

func (partialSet) findDeletes(b *sql.Script, l *layout.Layout, in staged, o Options) (deletion, error) {
	sliced := l.Sliced()
	for i := range sliced {
		sliced[i].Nullable = true
	}
	parts := []string{sql.SelectDistinct(append(sliced.Of("s"), byHand.As("0")), in.rows.As("s"))}
	for _, slice := range o.Slices {
		values, err := sliceValues(l, sliced, slice)
		if err != nil {
			return deletion{}, err
		}
		parts = append(parts, l.OneRow(append(values, "1")...))
	}
	if l.History.Stored == nil {
		return deletion{}, nil
	}
	table := b.Store(sql.Scratch{Name: "slices", Purpose: "find the slices of this load", Columns: sliced.Plus(byHand), Joined: sliced}, sql.Plain(sql.UnionAll(parts...)))
	current, _, undeleted := l.Standing()
	joins, inScope, isExempt := joinSlices(l, table, sliced)
	scope := b.Store(sql.Scratch{Name: "scope", Purpose: "find the live rows in those slices", Columns: deletedColumns(l), Joined: l.Key},
		sql.Plain(sql.Select(deletedValues(l, "c", sql.Never, isExempt), current.As("c")+joins, undeleted, inScope)))
	deleted := storeDeleted(b, l, sql.Select(scope.Columns.Of("c"), scope.As("c"), l.NotAmong(l.Key, "c", in.rows)))

	deletes, scoped := countDeletes(b, deleted, false), b.Tally(scope.As("c"))
	deletes.inScope, deletes.guardedScope = scoped.Count("live"), scoped.Count("live_guarded", exempt.Of("c")+" = 0")
	uncovered := b.AnyRow("uncovered", sql.SelectOne(current.As("c")+joins, undeleted, "NOT ("+inScope+")"))
	b.Note("this load's slices cover every live key, so PartialSet is acting as FullSet", deletes.inScope.Any(), uncovered.None())
	return deletion{deleted: deleted, deletes: deletes}, nil
}

const sliceValuesQuery = `
SELECT {columns}, MAX(s.ddrun_by_hand) AS ddrun_by_hand
FROM {slices} s
GROUP BY {columns}`

// joinSlices returns the joins that attach the slices to a stored row c, and the conditions for that row
// to be in scope and to be in a slice that was given by hand.
func joinSlices(l *layout.Layout, table sql.Relation, sliced sql.Columns) (joins, inScope, isExempt string) {
	operator, groups := l.Entity.Detection.Operator, []sql.Columns{sliced}
	if operator != "tuple" {
		groups = slices.Collect(slices.Chunk(sliced, 1))
	}
	var matched, manual []string
	for i, group := range groups {
		alias := fmt.Sprint("v", i+1)
		joins += sql.LeftJoin(sql.Sub(sql.Fill(sliceValuesQuery, sql.Args{"columns": group.Of("s"), "slices": table}))+" "+alias, l.Match(group, "c", alias))
		matched, manual = append(matched, byHand.Of(alias)+" IS NOT NULL"), append(manual, byHand.Of(alias)+" = 1")
	}
	if operator == "or" {
		return joins, sql.Or(matched...), sql.Or(manual...)
	}
	return joins, sql.And(matched...), sql.And(manual...)
}

func sliceValues(l *layout.Layout, sliced sql.Columns, slice map[string]string) ([]string, error) {
	values := make([]string, len(sliced))
	for _, name := range slices.Sorted(maps.Keys(slice)) {
		if i, ok := sql.Lookup(sliced.Plain(), name); ok {
			value, err := l.Typed(sliced[i], slice[name])
			if err != nil {
				return nil, err
			}
			// A bare literal would neither pad nor unite with Oracle's CHAR and NVARCHAR2.
			if t := sliced[i].Type; t.Kind == plans.Text && slice[name] != "" && len(slice[name]) <= t.Size && (t.Fixed || !t.Narrow) {
				value = l.Literal(t, slice[name])
			}
			values[i] = value
		}
	}
	if len(slice) != len(sliced) || slices.Contains(values, "") {
		return nil, plans.Invalid("--slice must name each slice column once: " + strings.Join(sliced.Names(), "=…,") + "=…")
	}
	return values, nil
}
