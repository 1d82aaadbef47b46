package sql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// Number is a number that is known once the plan runs. Only counting and Parameter make one, so a
// condition cannot name a number that nothing takes. The zero Number is 0.
type Number struct{ terms plans.Sum }

// Parameter is a number that the caller of a plan gives.
func Parameter(name string) Number { return Number{plans.Sum{name}} }

// Plus adds numbers.
func (n Number) Plus(others ...Number) Number {
	for _, other := range others {
		n.terms = slices.Concat(n.terms, other.terms)
	}
	return n
}

// Minus takes a number off.
func (n Number) Minus(other Number) Number { return n.Plus(Number{other.terms.Negated()}) }

// String stands for the number in SQL or in a refusal.
func (n Number) String() string { return n.terms.Param() }

// IsZero and IsPositive are conditions in SQL. They are constant by the time that the optimizer sees them,
// so a branch that they rule out costs nothing, and does not keep a query from running in parallel.
func (n Number) IsZero() string { return n.String() + " = 0" }

// IsPositive is the opposite, for a count.
func (n Number) IsPositive() string { return n.String() + " > 0" }

// In is the number's value after a run.
func (n Number) In(values plans.Values) int64 { return values.Sum(n.terms) }

// Any holds if the number is above zero.
func (n Number) Any() plans.Condition { return n.Above(0) }

// None holds if it is not.
func (n Number) None() plans.Condition { return n.Any().Negated() }

// Above holds if the number exceeds a bound.
func (n Number) Above(bound float64) plans.Condition {
	return plans.Condition{Sum: n.terms, Above: bound}
}

// Exceeds holds if the number is greater than another.
func (n Number) Exceeds(other Number) plans.Condition { return n.Minus(other).Any() }

// AbovePercent holds if the number exceeds a percentage of another.
func (n Number) AbovePercent(percent float64, of Number) plans.Condition {
	if len(of.terms) == 0 {
		return n.Any()
	}
	return plans.Condition{Sum: n.terms, Above: percent, PercentOf: of.terms}
}

// Tally counts in the rows of one FROM clause. The script takes all the counts that are waiting in one
// statement, and one pass over each FROM clause's rows, before the next step that may depend on them.
type Tally struct {
	script *Script
	from   string
	// names and counted are parallel.
	names, counted []string
}

// Tally starts to count in the rows of a FROM clause.
func (b *Script) Tally(from string) *Tally { return &Tally{script: b, from: from} }

// CountRows counts the rows of a query.
func (b *Script) CountRows(name, query string) Number { return b.Tally(Sub(query) + " q").Count(name) }

// AnyRow is 1 if a query has a row, and else 0.
func (b *Script) AnyRow(name, query string) Number { return b.CountRows(name, b.Top(query, 1)) }

// Count counts the rows that meet the conditions.
func (t *Tally) Count(name string, conditions ...string) Number {
	if slices.Contains(conditions, Never) {
		return Number{}
	}
	return t.Aggregate(name, CountWhere(And(conditions...)))
}

// CountWhere is the aggregate that counts the rows which meet a condition.
func CountWhere(condition string) string {
	if condition == "" {
		return "COUNT(*)"
	}
	return "COUNT(" + Case(condition, "1") + ")"
}

// CountDistinct counts the different values of an expression, NULL aside.
func (t *Tally) CountDistinct(name, value string) Number {
	return t.Aggregate(name, "COUNT(DISTINCT "+value+")")
}

// Aggregate takes any integer that sums up the rows.
func (t *Tally) Aggregate(name, aggregate string) Number {
	name = t.script.unused(name)
	t.names, t.counted = append(t.names, name), append(t.counted, aggregate+" AS n_"+name)
	t.Again()
	return Number{plans.Sum{name}}
}

// Again takes the tally's counts anew, after its rows have changed.
func (t *Tally) Again() {
	if b := t.script; !slices.Contains(b.waiting, t) {
		b.waiting = append(b.waiting, t)
	}
}

// unused is a name that no other number or scratch table of the plan has.
func (b *Script) unused(name string) string {
	if b.names[name]++; b.names[name] > 1 {
		return name + "_" + strconv.Itoa(b.names[name])
	}
	return name
}

// TakeCounts takes the counts that are waiting.
func (b *Script) TakeCounts() {
	var names, picked, froms, relations []string
	counted := map[string][]string{}
	for _, t := range b.waiting {
		if counted[t.from] = append(counted[t.from], t.counted...); !slices.Contains(froms, t.from) {
			froms = append(froms, t.from)
		}
		for _, name := range t.names {
			names, picked = append(names, name), append(picked, "n_"+name)
		}
	}
	for i, from := range froms {
		relations = append(relations, Sub(Select(counted[from], from))+" m"+strconv.Itoa(i+1))
	}
	if b.waiting = nil; len(names) > 0 {
		b.add(plans.Step{Action: plans.Measure, Name: "count", Columns: names, SQL: Select(picked, strings.Join(relations, Break+"CROSS JOIN "))})
	}
}
