package load

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// blankingFloor is how many keys may lose an attribute's value however small the entity is.
const blankingFloor = 10

// blankable is the attributes that a broken extract could wipe. A satellite that an entity feeds has
// none, since its store has been judged.
func blankable(l *layout.Layout) sql.Columns {
	if !l.Kind.LoadsAttributes() || l.Entity.Sources[0].Entity != nil || l.History.Stored == nil {
		return nil
	}
	return l.Compared().Without(l.Treated(model.SCD0)...)
}

// turnsToNull holds if a new row s lacks a value that the live row c has.
func turnsToNull(c sql.Column) string {
	return "(" + c.Of("s") + " IS NULL AND " + c.Of("c") + " IS NOT NULL)"
}

// judgeBlanking refuses a load that turns one attribute to NULL in most keys. pairs joins the new rows to
// the live ones, and written says in which of them an attribute is written. The attributes are counted one
// by one only if bound, which none of them can exceed, is too high.
func judgeBlanking(b *sql.Script, l *layout.Layout, bound sql.Number, known deleteCounts, pairs string, written func(sql.Column) string) {
	if len(blankable(l)) == 0 {
		return
	}
	floor, percent, allowed, enough := float64(blankingFloor), 50.0, "half of the live keys", bound.Plus(bound).String()
	if limit := l.Entity.Guard.MaxBlanked; limit != nil {
		floor, percent, allowed, enough = limit.Value, 0, "`guard.max_blanked` allows ("+spellLimit(*limit)+")", ""
		if limit.Percent {
			floor, percent = 0, limit.Value
		}
	}
	b.IfAll([]plans.Condition{state.AllowAny.None(), bound.Above(floor)}, func() {
		var live sql.Number
		if percent > 0 {
			live = countLive(b, l, known, enough)
		}
		b.If(bound.AbovePercent(percent, live), func() {
			rows, counts := b.Tally(pairs), []sql.Number{}
			for _, c := range blankable(l) {
				counts = append(counts, rows.Count("blanked", turnsToNull(c), written(c)))
			}
			for i, c := range blankable(l) {
				b.Refuse("check that "+c.Name+" keeps its values", fmt.Sprintf("the load would turn %s to NULL in %s keys, more than %s; "+
					"if the source is right, load once with --allow-deletes, without a number, or set `guard.max_blanked`", c.Name, counts[i], allowed),
					counts[i].Above(floor), counts[i].AbovePercent(percent, live))
			}
		})
	})
}
