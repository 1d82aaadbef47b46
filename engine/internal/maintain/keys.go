package maintain

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/plans"
)

// typedKey gives each of the key's columns the value that a user typed as its input, and the
// condition that finds those values as the database compares them.
func typedKey(l *layout.Layout, key sql.Columns, values []string) (typed sql.Columns, matches string, err error) {
	if len(values) != len(key) {
		return nil, "", plans.Invalid(fmt.Sprintf("--key needs %d value(s), for %s", len(key), strings.Join(key.Names(), ", ")))
	}
	conditions := make([]string, len(key))
	for i, c := range key {
		if c.Input, err = l.Typed(c, values[i]); err != nil {
			return nil, "", err
		}
		// Nothing typed is NULL where the key may be, and else the empty text.
		if values[i] == "" && c.Type.Kind == plans.Text && !c.Nullable {
			c.Input = l.String("")
		}
		conditions[i] = c.Quoted + " = " + c.Input
		if values[i] == "" && c.Nullable {
			conditions[i] = c.Quoted + " IS NULL"
		}
		typed = append(typed, c)
	}
	return typed, sql.And(conditions...), nil
}

// hashesOf is a query for the hash keys of a natural key that a user typed. Hashes tell spellings
// apart, so it adds those that the hub or link holds and takes for the same value.
func hashesOf(l *layout.Layout, values []string) (string, error) {
	natural, owner := l.NaturalKey()
	typed, matches, err := typedKey(l, natural, values)
	if err != nil {
		return "", err
	}
	return sql.UnionAll(l.OneRow(l.Key[0].As(hashkey.Of(l.Speller, layout.KeyOwner(l.Entity), typed))),
		sql.When(owner.Present(), sql.Select(l.Key[:1].Quoted(), owner.SQL, matches))), nil
}

// History is the query for a key's rows in time order, or for the one that held at a time. A vault key is
// given by its natural values. Without a key, it is for all the keys that were live at that time.
func History(t state.Target, found *layout.Inspection, key []string, asOf time.Time) (query string, shown []plans.Column, err error) {
	l, err := layout.Stored(t, found)
	if err != nil {
		return "", nil, err
	}
	var wanted, held, order string
	switch {
	case key == nil:
		wanted = l.IsLive("h")
	case l.Kind.Hashed:
		wanted, err = hashesOf(l, key)
		wanted = l.Key[0].Quoted + " IN " + sql.Sub(wanted)
	default:
		_, wanted, err = typedKey(l, l.Key, key)
	}
	if err != nil {
		return "", nil, err
	}
	rows, validTo := l.Timeline()
	validFrom := cmp.Or(l.Opening, l.ValidFrom)
	switch {
	case !asOf.IsZero() && !validFrom.Present():
		return "", nil, plans.Invalid("--as-of needs an entity that keeps versions")
	case !asOf.IsZero():
		held = sql.And(validFrom.Of("h")+" <= "+l.Time(asOf), validTo.Of("h")+" > "+l.Time(asOf))
	case validFrom.Present():
		order = sql.Break + "ORDER BY " + l.ValidFrom.Of("h")
	}
	columns := sql.Those(validFrom, validTo, l.Flag).Plus(l.Key...).Plus(l.Attrs...).Plus(l.Loaded, l.ValidFrom, l.VersionKey)
	return sql.Finish(sql.Select(l.AsText(columns, "h"), rows.As("h"), wanted, held) + order), columns.Plain(), nil
}
