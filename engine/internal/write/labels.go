package write

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
)

// Relabel gives every version the labels that it should have, whatever it has now. That destroys nothing, so it
// needs no journal and can be repeated.
func Relabel(b *sql.Script, l *layout.Layout) {
	t, labels := l.History, l.Labels()
	if len(labels) == 0 {
		return
	}
	start := l.ValidFrom.Of("h")
	isFirst := start + " = " + sql.Over("MIN("+start+")", l.Key.Of("h"), "")
	former := func(c sql.Column) sql.Column {
		return sql.Working(map[bool]string{true: "ddrun_opening", false: "ddrun_version"}[c.Is(l.Opening)])
	}
	columns := t.Address.Plus(labels...)
	right := sql.Select(slices.Concat(t.Address.Of("h"), labels.As(func(c sql.Column) string { return l.Label(c, "h", start, isFirst) }),
		labels.Each(func(c sql.Column) string { return former(c).As(c.Of("h")) })), t.As("h"))
	wrong := sql.Or(labels.Each(func(c sql.Column) string { return l.Differ(c.Type, c.Of("r"), former(c).Of("r")) })...)
	b.Exec("expect to join whole tables", b.BulkJoins)
	Apply(b, l, ChangeSet{Table: Some(t, t.Address, columns), Update: sql.Select(columns.Of("r"), sql.Sub(right)+" r", wrong)})
	b.Exec("expect small joins again", b.AnyJoins)
}
