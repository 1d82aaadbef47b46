package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// countKeys counts the different keys of some rows. Keys that share a fingerprint count as one, which at
// worst starts a search for repeats that finds none.
func countKeys(b *sql.Script, key sql.Columns, rows sql.Relation) sql.Number {
	number := ""
	if c := key[0]; len(key) == 1 && !c.Nullable && c.Type.Kind == plans.Int {
		number = c.Of("d")
	} else if b.Fingerprint != nil {
		number = b.Fingerprint(key.Plain(), key.Of("d"))
	}
	if number == "" {
		return b.CountRows("keys", sql.SelectDistinct(key.Of("d"), rows.As("d")))
	}
	return b.Tally(rows.As("d")).CountDistinct("keys", number)
}

// countRepeats is above zero if a source row shares its identity with one of the changed rows that is
// not itself. Only those identities matter: the rows of any other equal its stored row, and so each other.
func countRepeats(b *sql.Script, identity sql.Columns, source, changed sql.Relation) sql.Number {
	rows := b.CountRows("key_rows", sql.SelectOne(source.As("s"), b.Among(identity, "s", changed)))
	return rows.Minus(countKeys(b, identity, changed))
}

// collapse stores one of the changed rows for each identity, and refuses if the source's rows of one disagree.
func collapse(b *sql.Script, l *layout.Layout, identity sql.Columns, source, changed sql.Relation) sql.Relation {
	unique := storeUnique(b, l, identity, changed)
	// The changed rows may have stored values in place of the source's, so the source is held against itself.
	columns := identity.Plus(l.Compared()...).Plus(deleteMark(l))
	first := sql.Subquery(columns, b.FirstOfEach(source.Pick(columns, "s", b.Among(identity, "s", unique)), identity, identity[0].Of("r")))
	refuseConflicts(b, l, identity, source, first)
	return unique
}

// withoutRepeats is one row for each identity: the rows themselves if none repeats, and else those of
// unique, a scratch table that is otherwise empty.
func withoutRepeats(b *sql.Script, l *layout.Layout, identity sql.Columns, rows sql.Relation, repeats sql.Number) (distinct, unique sql.Relation) {
	unique = storeUnique(b, l, identity, rows.Where("s", repeats.IsPositive()))
	b.If(repeats.Any(), func() { refuseConflicts(b, l, identity, rows, unique) })
	return sql.Union(rows.Columns, rows.Where("s", repeats.IsZero()), unique.Where("u", repeats.IsPositive())), unique
}

func storeUnique(b *sql.Script, l *layout.Layout, identity sql.Columns, rows sql.Relation) sql.Relation {
	return b.Store(sql.Scratch{Name: "unique", Purpose: "collapse repeated keys", Columns: rows.Columns},
		sql.Plain(b.FirstOfEach(rows, identity, precedence(l, rows))))
}

// refuseConflicts refuses if a source row says something else than the one that was picked for its identity.
func refuseConflicts(b *sql.Script, l *layout.Layout, identity sql.Columns, source, picked sql.Relation) {
	advice := "pick one with `deduplicate: {order_by: ...}`"
	if l.Entity.Sources[0].OrderBy != "" {
		advice = "they tie under `deduplicate.order_by`, so add a column to it"
	} else if l.Kind.HoldsNaturalKey {
		advice = "different natural keys have one hash under this `hash` profile"
	}
	conflicting := sql.Select(picked.Columns.Of("u"), source.As("s")+sql.Join(picked.As("u"), l.Match(identity, "u", "s")),
		l.AnyDiffers(l.Compared().Plus(deleteMark(l)), "s", "u"))
	b.Exec("expect to join whole tables", b.BulkJoins)
	b.RefuseRows("check that repeated keys agree", "the source has conflicting rows for one key; "+advice,
		l.ShowKeys(identity, sql.Subquery(picked.Columns, conflicting)))
	b.Exec("expect small joins again", b.AnyJoins)
}
