package load

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// keepList deletes the stored and the delivered keys that are not on a list. It holds the latest real
// values of those keys, and restores them once they are listed again.
type keepList struct{}

func (keepList) findDeletes(b *sql.Script, l *layout.Layout, in staged, _ Options) (found deletion, _ error) {
	b.Exec("expect to join whole tables", b.BulkJoins)
	var unlisted sql.Relation
	if l.History.Stored != nil {
		unlisted, found.relisted = compareWithList(b, l, in.list, nil)
	}
	found.deleted, found.suppresses = storeDeleted(b, l, deletedByList(l, in, unlisted)), l.RecordsDeletes()
	b.Exec("expect small joins again", b.AnyJoins)

	found.deletes = countDeletes(b, found.deleted, true)
	found.deletes.inScope = b.CountRows("live", undeletedKeys(l))
	found.deletes.guardedScope, found.deletes.scopeIsAll = found.deletes.inScope, true
	found.deletes.listed = b.AnyRow("list_keys", sql.SelectOne(in.list.As("k"), sql.When(!isBitmaps(in.list), l.Listed().CanMatch("k"))))
	if found.relisted.Present() {
		// Only a key with a tombstone can be in the delete detection table.
		found.relistings = b.AnyRow("relisted", sql.SelectOne(found.relisted.As("k"), l.Among(l.Listed(), "k", l.Current(l.IsTombstone("h")))))
	}
	return found, nil
}

// withHeldRows delivers the held rows of the keys that are listed again.
func withHeldRows(b *sql.Script, l *layout.Layout, in staged, relisted sql.Relation) staged {
	if held := l.Side(model.HeldTable); held != nil && relisted.Present() {
		restorable := b.Store(sql.Scratch{Name: "restorable", Purpose: "find the held rows that are listed again", Columns: l.Delivered(), Joined: l.Key},
			sql.Plain(sql.Select(l.Delivered().Of("h"), l.Rows(held).As("h"), l.Among(l.Listed(), "h", relisted), l.NotAmong(deliveredAs(l), "h", in.rows))))
		in.rows, in.whole = sql.Union(l.Delivered(), in.rows, restorable), false
	}
	return in
}

// deliveredAs is the columns by which a delivered row speaks for a held one. A parent key brings its whole set.
func deliveredAs(l *layout.Layout) sql.Columns {
	if l.Entity.MultiActiveKey != nil {
		return l.Group()
	}
	return l.Key
}

// deletedByList is the unlisted live keys, and the delivered keys that are not on the list.
func deletedByList(l *layout.Layout, in staged, unlisted sql.Relation) string {
	current, deletedBefore, _ := l.Standing()
	delivered := sql.Subquery(l.Key, sql.SelectDistinct(l.Key.Of("s"), in.rows.As("s"), "NOT "+isListed(l, "s", in.list)))
	keys := delivered
	if unlisted.Present() {
		// A delivered row is judged by its own values, which under `source_key` can differ from the stored ones.
		keys = sql.Union(l.Key, delivered, unlisted.Where("k", l.NotAmong(l.Key, "k", in.rows)))
	}
	return sql.Select(deletedValues(l, "k", deletedBefore, sql.Never), keys.As("k")+sql.LeftJoin(current.As("c"), l.Match(l.Key, "c", "k")))
}

func (keepList) refuseEmpty(b *sql.Script, _ *layout.Layout, _ staged, d delta) {
	live, rows := d.deletes.inScope, d.counts.SourceRows
	b.Refuse("check for an empty extract", fmt.Sprintf("the keep list has no key, while %s key(s) are live and %s row(s) delivered%s", live, rows, d.howToAllow()),
		d.deletes.listed.None(), live.Plus(rows).Any())
}

func (keepList) deletedEarlier(l *layout.Layout, in staged, _ delta) string {
	return sql.When(l.Flag.Present(), sql.Select(l.Key.Of("t"), l.Current(l.IsTombstone("h")).As("t"),
		"NOT "+isListed(l, "t", in.list), l.NotAmong(l.Key, "t", in.rows)))
}

// Under `source_key`, a delivered row can bring a key back that the list names by other values.
func (keepList) detectionID(l *layout.Layout) string {
	return sql.When(l.RecordsDeletes() && len(l.Entity.Detection.SourceKey) == 0 && !l.Entity.HasGroups(), "keep_list")
}

func (keepList) undeleted(l *layout.Layout, d delta) (string, sql.Number) {
	return sql.Select(l.Key.Of("h"), l.Side(model.DetectionTable).As("h"), l.Among(l.Key, "h", d.relisted)), d.relistings
}
