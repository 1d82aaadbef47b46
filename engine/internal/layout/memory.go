package layout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// Remembered is the last load's memory, which is empty if there is none.
func (found *Inspection) Remembered() state.Memory {
	return *cmp.Or(found.State.Memory, &state.Memory{})
}

// ModeSince is the time of the last load that treated an attribute otherwise than now, or of the adoption. It is zero if none
// did, and for an attribute that makes versions, whose past is never touched.
func (l *Layout) ModeSince(c sql.Column) time.Time {
	if _, stored := l.History.StoredColumn(c.Name); !stored || l.Mode(c) == model.SCD2 {
		return time.Time{}
	}
	if mode := l.Found.Remembered().Modes[c.Name]; mode.History == l.Mode(c) {
		return slices.MaxFunc([]time.Time{mode.Since, l.Found.State.Adopted}, time.Time.Compare)
	}
	return l.Found.State.Last
}

// Memory is what a load has to remember of the columns and the inputs. since gives each mode's time.
func (l *Layout) Memory(since func(sql.Column) time.Time) state.Memory {
	m := state.Memory{Labels: l.LabelsID(), Modes: map[string]state.Mode{}, Ignored: slices.Clone(l.Found.Remembered().Ignored)}
	for _, c := range l.withModes() {
		m.Modes[c.Name] = state.Mode{History: l.Mode(c), Since: since(c)}
	}
	for _, rule := range l.Entity.Columns {
		if rule.Required && rule.History == model.Ignore && !model.HasName(m.Ignored, rule.Pattern) {
			m.Ignored = append(m.Ignored, rule.Pattern)
		}
	}
	for _, in := range l.Found.Inputs() {
		if in.Ending == LineBreak {
			m.LineBreaks = append(m.LineBreaks, in.Feed)
		}
	}
	return m
}

// withModes is the attributes whose past depends on when they got their mode.
func (l *Layout) withModes() sql.Columns {
	switch {
	case !l.Kind.LoadsAttributes():
		return nil
	case !l.ValidTo.Present():
		return l.Treated(model.SCD0)
	}
	return l.Treated(model.SCD0, model.SCD1, model.Untracked)
}

// overwritten is the attributes that have one value in all of a key's versions.
func (l *Layout) overwritten() sql.Columns {
	return l.withModes().Where(func(c sql.Column) bool {
		return l.ValidTo.Present() && (l.Mode(c) == model.SCD1 || l.Mode(c) == model.SCD0 && l.Entity.VersionsBy != "")
	})
}

const disagreementsQuery = `
WITH versions AS (
  SELECT {columns},
    ROW_NUMBER() OVER (PARTITION BY {key} ORDER BY {valid_from}) AS ddrun_nth
  FROM {history} h
  WHERE {is_live}
)
SELECT {counts}
FROM versions a
JOIN versions b ON {same_key} AND b.ddrun_nth = a.ddrun_nth + 1`

// DisagreementsQuery counts, for each overwritten attribute, the neighbouring versions that disagree about
// it. It is empty if there is no such attribute.
func (l *Layout) DisagreementsQuery() string {
	var counts []string
	for i, c := range l.overwritten() {
		counts = append(counts, fmt.Sprintf("COUNT(%s) AS n%d", sql.Case(l.AnyDiffers(sql.Columns{c}, "a", "b"), "1"), i+1))
	}
	if counts == nil {
		return ""
	}
	return sql.Finish(sql.FillQuery(disagreementsQuery, sql.Args{
		"columns": l.Key.Plus(l.overwritten()...).Of("h"), "key": l.Key.Of("h"), "valid_from": l.ValidFrom.Of("h"),
		"history": l.History.Relation, "is_live": l.IsLive("h"), "counts": counts, "same_key": l.Match(l.Key, "b", "a"),
	}).String())
}

// InferMemory stands in for what a load of format 1 did not record, given the row of that query. An
// attribute about which versions disagree has been treated otherwise up to now.
func (l *Layout) InferMemory(disagreements []string) *state.Memory {
	overwritten := l.overwritten()
	memory := l.Memory(func(c sql.Column) time.Time {
		if i := overwritten.Index(c); i >= 0 && disagreements[i] != "0" {
			return l.Found.State.Last
		}
		return time.Time{}
	})
	return &state.Memory{Modes: memory.Modes}
}
