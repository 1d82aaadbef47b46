package load

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
)

// qualityChanges adds each rule's count to the quality table.
func qualityChanges(l *layout.Layout, d delta) []write.ChangeSet {
	if l.Entity.Quality == nil {
		return nil
	}
	t := l.Side(model.QualityTable)
	var rows []string
	for i, rule := range l.Entity.Quality {
		values := []string{state.AttemptID, l.String(rule.Name), d.failures[i].String(), d.counts.SourceRows.String(), state.LoadTime}
		rows = append(rows, l.OneRow(t.Columns.As(func(c sql.Column) string { return values[t.Columns.Index(c)] })...))
	}
	return []write.ChangeSet{{Table: t, Insert: sql.UnionAll(rows...), Detached: true}}
}

// judgeQuality names each rule that fails, and refuses the load past `guard.max_errors`.
func judgeQuality(b *sql.Script, l *layout.Layout, d delta) {
	for i, rule := range l.Entity.Quality {
		b.Note(fmt.Sprintf("%s row(s) fail the rule %s", d.failures[i], rule.Name), d.failures[i].Any())
	}
	if limit := l.Entity.Guard.MaxErrors; limit != nil {
		tooMany := d.counts.Errors.Above(limit.Value)
		if limit.Percent {
			tooMany = d.counts.Errors.AbovePercent(limit.Value, d.counts.SourceRows)
		}
		b.Refuse("check how many rows fail", fmt.Sprintf("%s of %s delivered rows fail a quality rule, more than `guard.max_errors` allows (%s)",
			d.counts.Errors, d.counts.SourceRows, spellLimit(*limit)), tooMany)
	}
}
