package load

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// sourceCounts count the rows as they were delivered.
type sourceCounts struct {
	rows, nullKeys, keyless, errors sql.Number
	byRule                          []sql.Number
}

// usable counts the rows that have a key.
func (s sourceCounts) usable() sql.Number { return s.rows.Minus(s.keyless) }

// sourceTotal is one of those counts: that of the source's rows s which meet a condition.
type sourceTotal struct {
	name, condition string
}

// column holds the count in the one row of the differences whose outcome is 'total'.
func (t sourceTotal) column() sql.Column { return sql.Working("ddrun_" + t.name) }

// sourceTotals lists the rows, those without a key, those that fail any quality rule, and those that fail each.
func sourceTotals(l *layout.Layout) []sourceTotal {
	failures, keyless := layout.Failures(l.Entity).Each(func(c sql.Column) string { return c.Of("s") + " = 1" }), sql.Never
	if l.SkipsNullKeys() {
		keyless = layout.NullKey.Of("s") + " = 1"
	}
	totals := []sourceTotal{{"source_rows", sql.When(l.Entity.Fed(), layout.DeleteMark.Of("s")+" = 0")}, {"keyless", keyless}, {"errors", sql.Or(failures...)}}
	for i, fails := range failures {
		totals = append(totals, sourceTotal{fmt.Sprint("failing", i+1), fails})
	}
	return totals
}

// takenTotals leaves out those that are zero in any case.
func takenTotals(l *layout.Layout) []sourceTotal {
	return slices.DeleteFunc(sourceTotals(l), func(t sourceTotal) bool { return t.condition == sql.Never })
}

// countSource takes the counts in one pass. A source that one statement alone may read has left its totals among
// the differences, where a row without a usable key is new.
func countSource(b *sql.Script, l *layout.Layout, in staged, differences sql.Relation) (s sourceCounts) {
	rows := b.Tally(in.raw.As("s"))
	if in.readOnce {
		rows = b.Tally(differences.As("d"))
	}
	var counts []sql.Number
	for _, t := range sourceTotals(l) {
		if in.readOnce && t.condition != sql.Never {
			counts = append(counts, rows.Aggregate(t.name, "MAX("+t.column().Of("d")+")"))
		} else {
			counts = append(counts, rows.Count(t.name, t.condition))
		}
	}
	if s.rows, s.keyless, s.errors, s.byRule = counts[0], counts[1], counts[2], counts[3:]; in.readOnce {
		s.nullKeys = l.CountNullKeys(rows, "d", is(arrived))
	} else {
		s.nullKeys = l.CountNullKeys(rows, "s")
	}
	return s
}

// withSource completes a delta. A hub's rows without a key are not skipped if its ghost row stands for them.
func (d delta) withSource(l *layout.Layout, in staged, s sourceCounts) delta {
	d.counts.SourceRows, d.counts.Stale, d.counts.Errors, d.failures = s.rows, in.stale, s.errors, s.byRule
	if !l.Ghost(l.Key).Present() {
		d.counts.Skipped = s.keyless
	}
	return d
}
