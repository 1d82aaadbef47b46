package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// KeyOwner is the hub or link whose hash key a vault entity has.
func KeyOwner(e *model.Entity) *model.Entity { return cmp.Or(e.Parent, e) }

// HashKeyName names the hash key of a hub or link.
func HashKeyName(owner *model.Entity) string { return cmp.Or(owner.HashKey, string(owner.Kind)+"_hk") }

// NaturalNames names a hub's or link's natural key columns, in the order of Source.Key.
func NaturalNames(owner *model.Entity) []string {
	names := slices.Clone(owner.Key)
	for _, role := range owner.Roles {
		for _, name := range role.Hub.Key {
			names = append(names, role.Name+"_"+name)
		}
	}
	return append(names, owner.DependentKey...)
}

// NaturalKey is a vault entity's natural key as its hub or link stores it, with that table. While there
// is no such table, the key is text.
func (l *Layout) NaturalKey() (natural sql.Columns, owner sql.Relation) {
	name := l.Object(KeyOwner(l.Entity), "")
	t, complete := Table{Stored: l.Found.Catalog.Find(l.Dialect, name)}, true
	for _, column := range NaturalNames(KeyOwner(l.Entity)) {
		c, ok := t.StoredColumn(column)
		if !ok {
			c, complete = plans.Column{Name: column, Type: sql.AnyText}, false
		}
		c.Type.Fixed = false
		natural = append(natural, l.Column(c.Name, c.Type))
	}
	if complete {
		owner = sql.Relation{SQL: l.Qualify(name), Columns: l.Key[:1].Plus(natural...)}
	}
	return natural, owner
}

// ShowKeys selects the identities of some rows as text for a user.
func (l *Layout) ShowKeys(identity sql.Columns, rows sql.Relation) string {
	shown, from := l.ShownKeys(identity, rows)
	return sql.SelectDistinct(shown, from)
}

// ShownKeys is the values and the FROM clause of that query, in which the rows are k. A hash key says nothing to
// a user, so it gives way to the natural key wherever the rows or the parent have that.
func (l *Layout) ShownKeys(identity sql.Columns, rows sql.Relation) (shown []string, from string) {
	if l.Kind.HoldsNaturalKey && len(l.Found.Sources) > 0 {
		return l.AsText(l.Compared(), "k"), rows.As("k")
	}
	shown = l.AsText(identity, "k")
	natural, owner := l.NaturalKey()
	if !l.Kind.Hashed || !owner.Present() {
		return shown, rows.As("k")
	}
	first := "COALESCE(" + l.Text(natural[0].Type, natural[0].Of("n")) + ", " + l.Text(l.Key[0].Type, l.Key[0].Of("k")) + ") AS ddrun_key"
	return slices.Concat([]string{first}, l.AsText(natural[1:], "n"), shown[1:]), rows.As("k") + sql.LeftJoin(owner.As("n"), l.Match(l.Key[:1], "n", "k"))
}

func hashColumn(t state.Target, e *model.Entity, name string) sql.Column {
	return t.OwnColumn(name, hashkey.Type(t.Speller, e.Hash))
}

// hashKeyColumn is the key of every vault entity.
func hashKeyColumn(t state.Target, e *model.Entity, natural sql.Columns) (sql.Column, error) {
	for _, c := range natural {
		if c.Type.Kind == plans.Float {
			return c, plans.Invalid(fmt.Sprintf("the key column %s is a float, whose text differs between platforms; cast it to a decimal", c.Name))
		}
	}
	owner := KeyOwner(e)
	return hashColumn(t, e, HashKeyName(owner)).With(hashkey.Of(t.Speller, owner, natural)), nil
}

func isDriving(role model.Role) bool { return role.Driving }

// drivingKeyColumn is absent unless the key is that of a link with a driving key.
func drivingKeyColumn(t state.Target, e *model.Entity) sql.Column {
	if !slices.ContainsFunc(KeyOwner(e).Roles, isDriving) {
		return sql.Column{}
	}
	return hashColumn(t, e, "drivingkeylink_hk")
}

// NullKey is the working column that is 1 where a vault row's natural key has a NULL, which its hash
// would hide.
var NullKey = sql.Working("ddrun_nullkey")

// NullKeyMark is that column for the nth source. It is absent for a store, whose key shows its NULLs.
func (l *Layout) NullKeyMark(n int) sql.Column {
	if !l.Kind.Hashed {
		return sql.Column{}
	}
	natural, _ := InputColumns(l.Target, l.Found, "", l.Found.Sources[n], l.Entity.Sources[n].Key) // the shape has found them
	return NullKey.With(sql.OneIf(hashkey.Missing(l.Speller, l.Entity, natural)))
}

// SkipsNullKeys reports whether rows with that mark are left out, and not refused.
func (l *Layout) SkipsNullKeys() bool { return l.Kind.Hashed && l.Entity.NullKey != model.RefuseNull }

// Ghost is the row that stands for every missing key, in some of a hub's columns. It is absent unless the hub has one.
func (l *Layout) Ghost(columns sql.Columns) sql.Relation {
	if l.Entity.Kind != model.Hub || l.Entity.NullKey != model.ZeroNull {
		return sql.Relation{}
	}
	return sql.Subquery(columns, l.OneRow(columns.As(func(c sql.Column) string {
		switch {
		case c.Is(l.Key[0]):
			return hashkey.Zero(l.Speller, l.Entity.Hash)
		case c.Type.Kind == "":
			return "0" // a mark
		}
		return l.NullOf(c)
	})...))
}

// CountNullKeys counts the tallied rows, called alias, that have no usable key and refuse the load.
func (l *Layout) CountNullKeys(rows *sql.Tally, alias string, where ...string) sql.Number {
	switch {
	case l.Entity.NullableKey:
		return sql.Number{}
	case l.Kind.Hashed:
		return rows.Count("null_keys", append(where, sql.Or(sql.When(!l.SkipsNullKeys(), NullKey.Of(alias)+" = 1"), l.Key[1:].AnyNull(alias)))...)
	}
	return rows.Count("null_keys", append(where, l.Key.AnyNull(alias))...)
}

// RefuseNullKeys refuses a load that has such rows.
func (l *Layout) RefuseNullKeys(b *sql.Script, count sql.Number) {
	b.Refuse("check for NULL keys", fmt.Sprintf("%s source row(s) have a NULL%s in the key (%s); fix the source%s", count,
		sql.When(hashkey.BlankIsNull(l.Speller, l.Entity.Hash), " or blank"), strings.Join(slices.Concat(l.Entity.Sources[0].Key, l.Entity.MultiActiveKey), ", "),
		sql.When(!l.Kind.Hashed, ", or set `nullable_key: true`")+sql.When(l.Entity.NullKey == model.RefuseNull, ", or set `null_key`")), count.Any())
}
