package layout

import (
	"cmp"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Row says where the values of a row to be written come from.
type Row struct {
	// Alias has the key, and Attr gives each attribute.
	Alias                            string
	Attr                             func(sql.Column) string
	Flag, ValidFrom, ValidTo, Loaded string
	// First is the condition that this is its key's first version. Without one, it never is.
	First string
}

// Version is a live row that starts with this load.
func (l *Layout) Version(alias string, attr func(sql.Column) string) Row {
	return Row{Alias: alias, Attr: attr, Flag: l.Kind.liveFlag, ValidFrom: state.LoadTime, ValidTo: l.OpenEnd(), Loaded: state.LoadTime}
}

// Tombstone is the row that records a delete with this load, given the key's real values.
func (l *Layout) Tombstone(alias string, real func(sql.Column) string) Row {
	r := l.Version(alias, func(c sql.Column) string {
		switch {
		case l.SurvivesDelete(c):
			return real(c)
		case l.Entity.Tombstone == "nulls" || l.Mode(c) == model.Ignore || l.IsCarried(c):
			return l.NullOf(c)
		}
		return l.Placeholder(c)
	})
	r.Flag = l.Kind.deletedFlag
	return r
}

// SurvivesDelete reports whether a tombstone keeps the attribute's real value. A source key does,
// because lists go on finding the row by it.
func (l *Layout) SurvivesDelete(c sql.Column) bool {
	if l.IsCarried(c) {
		return l.isSystem(c)
	}
	return l.Kind.keepsValues || l.Entity.Tombstone == "last_known" || l.StaysAsStored(c) || l.Listed().Has(c)
}

// StaysAsStored reports whether a delivered row leaves the attribute as it is.
func (l *Layout) StaysAsStored(c sql.Column) bool {
	return l.Kind.LoadsAttributes() && (l.Mode(c) == model.SCD0 || l.Mode(c) == model.Ignore && !l.ValidFrom.Present())
}

// AsDelivered takes attributes from a delivered row, which has none that are retired.
func (l *Layout) AsDelivered(alias string) func(sql.Column) string {
	return func(c sql.Column) string {
		if l.Mode(c) == model.Ignore {
			return l.NullOf(c)
		}
		return c.Of(alias)
	}
}

// Values spells a row for each of a table's columns.
func (l *Layout) Values(t *Table, r Row) []string {
	values := map[string]string{l.Flag.Quoted: r.Flag, l.ValidFrom.Quoted: r.ValidFrom, l.ValidTo.Quoted: r.ValidTo, l.Loaded.Quoted: r.Loaded}
	for _, c := range l.Key {
		values[c.Quoted] = c.Of(r.Alias)
	}
	for _, c := range l.Computed {
		values[c.Quoted] = c.Value(r.Alias, l.Attrs)
	}
	for _, c := range l.Labels() {
		values[c.Quoted] = l.Label(c, r.Alias, r.ValidFrom, r.First)
	}
	return t.Columns.As(func(c sql.Column) string {
		switch value, ok := values[c.Quoted]; {
		case ok:
			return value
		case !c.Is(l.Hash):
			return r.Attr(c)
		case l.Entity.HashRows:
			return l.RowHash(r.Attr)
		}
		return l.NullOf(c) // a hash that is not kept up must not survive the values it stood for
	})
}

var placeholders = map[plans.Kind]string{
	plans.Text: "Unknown", plans.Int: "0", plans.Decimal: "0", plans.Float: "0", plans.Bool: "0",
	plans.Date: "1900-01-01", plans.Time: "00:00:00.000000",
	plans.Timestamp: "1900-01-01 00:00:00.000000", plans.TimestampTZ: "1900-01-01 00:00:00.000000",
	plans.UUID: "00000000-0000-0000-0000-000000000000",
}

// Placeholder is what a tombstone holds in place of the attribute's value.
func (l *Layout) Placeholder(c sql.Column) string {
	text, ok := placeholders[c.Type.Kind]
	kind := c.Type.Kind
	if kind == plans.Decimal && c.Type.Size > 0 && c.Type.Scale == 0 && l.Local(sql.Bigint).Kind == plans.Decimal {
		kind = plans.Int // the platform has no other integers
	}
	if own, set := l.Project.Placeholders[kind]; set {
		if ok = own != nil; ok {
			text = *own
		}
	}
	if !ok {
		return l.NullOf(c)
	}
	if runes, length := []rune(text), cmp.Or(c.Type.Size, l.Definition.Lengths[c.Name]); c.Type.Kind == plans.Text && length > 0 && len(runes) > length {
		text = string(runes[:length])
	}
	return l.Literal(c.Type, text)
}
