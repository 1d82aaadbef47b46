package load

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// changedKeys is FullSet for a load that reads only what has changed. It deletes the keys that a change feed
// names and for which the table has no row. Under a cursor, between two comparisons of keys, those are none.
type changedKeys struct{ fullSet }

// sourceKeys is FullSet under a cursor. It deletes the live keys that are not among the source's own, unless
// their rows, which are read later, show them to be back.
type sourceKeys struct{ changedKeys }

func (changedKeys) findDeletes(b *sql.Script, l *layout.Layout, in staged, _ Options) (deletion, error) {
	return undelivered(b, l, in, in.doubted), nil
}

func (changedKeys) refuseEmpty(b *sql.Script, l *layout.Layout, in staged, d delta) {
	going := d.deletes.live
	b.RefuseRows("check for an empty extract", fmt.Sprintf("the source is empty, which would delete all %s live key(s)%s", going, d.howToAllow()),
		showDeleted(l, d), going.Any(), d.deletes.inScope.Minus(going).Plus(d.counts.SourceRows).None())
}

func (changedKeys) deletedEarlier(l *layout.Layout, in staged, d delta) string {
	current, deletedBefore, _ := l.Standing()
	return sql.Select(l.Key.Of("c"), current.As("c"), deletedBefore, l.NotAmong(l.Key, "c", in.rows), l.NotAmong(l.Key, "c", d.deleted))
}

// judgedRows is the number that `guard.min_rows` is about. Of a source whose deletes show by absence, that is
// its size, however little of it the load reads.
func judgedRows(b *sql.Script, l *layout.Layout, d delta) sql.Number {
	if m := methodOf(l); l.Entity.Guard.MinRows == 0 || m != (sourceKeys{}) && m != (changedKeys{}) {
		return d.counts.SourceRows
	}
	return countLive(b, l, d.deletes, "").Minus(d.deletes.live).Plus(d.counts.Inserted, d.counts.Restored)
}
