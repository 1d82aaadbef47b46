package layout

import (
	"cmp"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// Under versions_by, the table of delivered rows holds each key's events, from which its versions follow.
// The column Event tells those of one time apart. Origin is the time that the source gave an event, if it
// takes effect at another.

// The values of Event that stand for no position under `order_by`.
const (
	// PlainEvent is a row that the source delivered and dated.
	PlainEvent = "'-'"
	// FoundEvent is dated by ddrun: a key was found missing or found again, or a version was adopted.
	FoundEvent = "'found'"
)

func (l *Layout) addEventColumns(loading bool) {
	t := l.table(model.DeliveredTable)
	own := func(c sql.Column) sql.Column {
		if _, stored := t.StoredColumn(c.Name); l.Entity.VersionsBy == "" || !stored && !loading {
			return sql.Column{}
		}
		return c
	}
	l.Event, l.Origin = own(l.OwnColumn("ddrun_event", sql.Varchar(44))), own(l.OwnColumn("ddrun_origin", sql.Timestamp))
}

// EventValues spells a row for the table of delivered rows. own gives the values of Event, of Origin and of
// the positions, by their quoted names; the last two may be left out.
func (l *Layout) EventValues(r Row, own map[string]string) []string {
	attribute := r.Attr
	r.Attr = func(c sql.Column) string {
		if l.Attrs.Has(c) {
			return attribute(c)
		}
		return cmp.Or(own[c.Quoted], l.NullOf(c))
	}
	return l.Values(l.Side(model.DeliveredTable), r)
}

// VersionTime is valid-from, with the source's value of `versions_by` as its input.
func (l *Layout) VersionTime() (sql.Column, error) {
	at, err := InputColumns(l.Target, l.Found, "`versions_by` does not fit the source, which", l.Found.Sources[0], []string{l.Entity.VersionsBy})
	if err != nil {
		return sql.Column{}, err
	}
	value, err := l.AsTimestamp(at[0])
	return l.ValidFrom.With(value), err
}
