package maintain

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// BuiltOn reports whether a vault entity has the keys of another: those of its parent, of a link's hub, or of a
// store that it reads under that store's own key.
func BuiltOn(e, base *model.Entity) bool {
	return e.Parent == base || slices.ContainsFunc(e.Roles, func(r model.Role) bool { return r.Hub == base }) ||
		e.Kind != model.Store && base.Kind == model.Store && e.Copies(base) && sharesKey(base, e)
}

// keysBuiltOn is a query for the entity's keys that stand for those which go from others. It may be empty.
func keysBuiltOn(l *layout.Layout, erasures []Erasure) string {
	var queries []string
	for _, base := range erasures {
		switch {
		case !BuiltOn(l.Entity, base.Entity):
		case base.Entity.Kind == model.Store:
			queries = append(queries, sql.Select([]string{hashOfStoreKey(l, base.Key.Rebased("k"))}, base.keys.As("k")))
		case base.Entity == l.Entity.Parent:
			queries = append(queries, sql.Select([]string{l.Key[0].As(base.Key[0].Of("k"))}, base.keys.As("k")))
		default:
			for _, role := range l.Entity.Roles {
				if i, ok := sql.Lookup(l.Attrs.Plain(), role.Name+"_hk"); ok && role.Hub == base.Entity {
					queries = append(queries, sql.Select(l.Key.Of("h"), l.History.As("h")+sql.Join(base.keys.As("k"), base.Key[0].Of("k")+" = "+l.Attrs[i].Of("h"))))
				}
			}
		}
	}
	return sql.UnionAll(queries...)
}

// keysThatHold is a query for the keys that have had a value in a column, in any of the entity's tables. It is empty if
// none can. A key whose latest live version has another value now belongs to someone else, and is counted as spared.
func (e *Erasure) keysThatHold(b *sql.Script, r Request) string {
	stored := e.Key.Plus(e.Attrs...)
	i, ok := sql.Lookup(stored.Plain(), r.Column)
	if !ok || !slices.Contains(r.Holders, e.Entity) {
		return ""
	}
	c := stored[i]
	value, err := e.Typed(c, r.Value)
	if err != nil {
		return "" // it is no value of the column's type
	} else if e.Kind.HoldsNaturalKey && c.Type.Kind == plans.Text {
		value = hashkey.Normalized(e.Speller, e.Entity.Hash, value)
	}
	holds := func(alias string) string { return c.Of(alias) + " = " + value }
	var parts []string
	for _, t := range keyed(e.Layout) {
		isReal := ""
		if t.Columns.Has(e.Flag) && !e.Key.Has(c) {
			isReal = sql.Or(e.Flag.Of("h")+" IS NULL", e.IsLive("h"), e.Differ(c.Type, c.Of("h"), e.Placeholder(c)))
		}
		parts = append(parts, sql.When(t.Columns.Has(c), sql.Select(e.Key.Of("h"), t.As("h"), holds("h"), isReal)))
	}
	if natural, _ := e.NaturalKey(); e.Entity.Kind == model.Hub && len(natural) == 1 && natural.Has(c) {
		// A link or a satellite may have a key that the hub lacks.
		parts = append(parts, e.OneRow(e.Key[0].As(hashkey.Of(e.Speller, e.Entity, sql.Columns{c.With(value)}))))
	}
	if e.Key.Has(c) || e.Kind.HoldsNaturalKey {
		return sql.UnionAll(parts...)
	}
	holders := b.Store(sql.Scratch{Name: "holders", Purpose: "find who has held the value in " + e.Entity.Name, Columns: e.Key, Joined: e.Key},
		sql.Plain(sql.SelectDistinct(e.Key.Of("k"), sql.Sub(sql.UnionAll(parts...))+" k")))
	start := sql.Those(e.ValidFrom, e.Loaded)[0]
	versions := e.History.Pick(e.Key.Plus(c, start), "h", e.IsLive("h"), e.Among(e.Key, "h", holders))
	spared := sql.Subquery(versions.Columns, e.FirstOfEach(versions, e.Key, start.Of("r")+" DESC")).Pick(e.Key, "v", sql.OneIf(holds("v"))+" = 0")
	e.Spared = b.Tally(spared.As("v")).Count("spared")
	b.SampleMany(e.Entity.Name, e.Spared, e.ShowKeys(e.Key, spared))
	return sql.Select(e.Key.Of("k"), holders.As("k"), e.NotAmong(e.Key, "k", spared))
}
