package load

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

const (
	// The share rule refuses more than shareFloor keys that are more than sharePercent of those in scope.
	shareFloor, sharePercent = 10, 25
	// The majority rule refuses at least majorityFloor tombstones that are more than half of all keys.
	majorityFloor = 5
)

// all counts the keys that the load newly deletes.
func (c deleteCounts) all() sql.Number { return c.live.Plus(c.arriving) }

func (d delta) howToAllow() string {
	return "; if the source is right, load once with --allow-deletes=" + d.deletes.all().String()
}

func showDeleted(l *layout.Layout, d delta, conditions ...string) string {
	if !d.deleted.Present() {
		return ""
	}
	return l.ShowKeys(l.Key, d.deleted.Where("d", append(conditions, newlyDeleted)...))
}

func judgeDeletes(b *sql.Script, l *layout.Layout, m method, in staged, d delta) {
	b.RefuseRows("check how many keys would go", fmt.Sprintf("the load would delete %s keys, more than the %s that were allowed%s",
		d.deletes.all(), state.AllowUpTo, d.howToAllow()), showDeleted(l, d), state.AllowCounted.Any(), d.deletes.all().Exceeds(state.AllowUpTo))
	if !slices.ContainsFunc(l.Found.Sources, func(in layout.Input) bool { return in.Upstream == nil }) {
		return // its store has been judged
	}
	b.If(state.AllowAny.Plus(state.AllowCounted).None(), func() {
		m.refuseEmpty(b, l, in, d)
		refuseCutFiles(b, l, d)
		if limit := l.Entity.Guard.MaxDeleted; limit != nil {
			refusePastLimit(b, l, d, *limit)
		} else {
			refuseLargeShare(b, l, d)
			refuseMajority(b, l, d)
		}
	})
}

// refuseCutFiles takes a missing line break for a cut, where the exporter used to write one.
func refuseCutFiles(b *sql.Script, l *layout.Layout, d delta) {
	for _, in := range l.Found.Inputs() {
		if in.Ending == layout.NoLineBreak && slices.Contains(l.Found.Remembered().LineBreaks, in.Feed) {
			b.RefuseRows("check for a cut file", fmt.Sprintf("the %s file seems cut off: unlike the previous one it does not end with a line break, "+
				"and the load would delete %s key(s)%s", in.Feed, d.deletes.all(), d.howToAllow()), showDeleted(l, d), d.deletes.all().Any())
		}
	}
}

// refuseLargeShare applies to the methods that conclude from absence, which are those with a guarded scope.
func refuseLargeShare(b *sql.Script, l *layout.Layout, d delta) {
	going, scope := d.deletes.guarded, d.deletes.guardedScope
	b.RefuseRows("check how many keys would go", fmt.Sprintf("the load would delete %s of %s live keys, more than %d%%%s, or set `guard.max_deleted`",
		going, scope, sharePercent, d.howToAllow()), showDeleted(l, d, exempt.Of("d")+" = 0"),
		scope.Any(), going.Above(shareFloor), going.AbovePercent(sharePercent, scope))
}

// arrivingKeys counts the keys that come with this load, of those that arrive deleted only the suspect ones.
func arrivingKeys(l *layout.Layout, d delta) sql.Number {
	if !l.RecordsDeletes() {
		return d.counts.Inserted.Plus(d.counts.Restored) // the deleted ones are inserted too
	}
	return d.counts.Inserted.Plus(d.counts.Restored, d.deletes.suspect)
}

func refuseMajority(b *sql.Script, l *layout.Layout, d delta) {
	going := d.deletes.guarded.Plus(d.deletes.suspect)
	b.If(going.Above(majorityFloor-1), func() {
		keys := countLive(b, l, d.deletes, going.Plus(going).String()).Plus(arrivingKeys(l, d))
		b.RefuseRows("check that most keys stay", fmt.Sprintf("the load would delete %s of %s live and arriving keys, more than half%s, or set `guard.max_deleted`",
			going, keys, d.howToAllow()), showDeleted(l, d, exempt.Of("d")+" = 0"), going.AbovePercent(50, keys))
	})
}

// countLive counts the entity's live keys, unless that has been done. A small load must not pay for
// counting a large table, so it stops at a number that is enough for the rule, if one is given.
func countLive(b *sql.Script, l *layout.Layout, known deleteCounts, enough string) sql.Number {
	switch {
	case known.scopeIsAll:
		return known.inScope
	case enough == "":
		return b.CountRows("live", undeletedKeys(l))
	}
	b.TakeCounts() // which enough is made of
	return b.CountRows("live", b.Limit(undeletedKeys(l), enough))
}

func refusePastLimit(b *sql.Script, l *layout.Layout, d delta, limit model.Limit) {
	refuse := func(going, among sql.Number) {
		tooMany := going.Above(limit.Value)
		if limit.Percent {
			tooMany = going.AbovePercent(limit.Value, among)
		}
		b.RefuseRows("check how many keys would go", fmt.Sprintf("the load would delete %s%s keys, more than `guard.max_deleted` allows (%s)%s",
			going, sql.When(limit.Percent, " of "+among.String()), spellLimit(limit), d.howToAllow()), showDeleted(l, d), tooMany)
	}
	// New keys must not make room for deleting live ones, so a share is judged without them too.
	if limit.Percent {
		refuse(d.deletes.live, d.deletes.inScope)
	}
	refuse(d.deletes.live.Plus(d.deletes.suspect), d.deletes.inScope.Plus(arrivingKeys(l, d)))
}

func spellLimit(limit model.Limit) string {
	return strconv.FormatFloat(limit.Value, 'f', -1, 64) + sql.When(limit.Percent, "%")
}
