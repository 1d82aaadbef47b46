package layout

import (
	"cmp"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// Hashable reports whether the platform can hash every value of the column without loss. Carried ones stay out.
func (l *Layout) Hashable(c sql.Column) bool {
	if l.IsCarried(c) {
		return false
	}
	limit := l.MaxConcat
	switch c.Type.Kind {
	case plans.Float, plans.Other:
		return false
	case plans.Text, plans.Binary, plans.JSON:
		return limit == 0 || c.Type.Size > 0 && c.Type.Size*4 <= limit
	}
	return true
}

// RowHash names each value and leaves NULLs out, so that equal hashes mean equal values even
// after columns were added or retired.
func (l *Layout) RowHash(value func(sql.Column) string) string {
	d := l.Dialect
	cs := l.Attrs.Where(l.Hashable)
	slices.SortFunc(cs, func(a, b sql.Column) int { return cmp.Compare(a.Name, b.Name) })
	parts := append([]string{d.String("|")}, cs.Each(func(c sql.Column) string {
		text := d.Text(c.Type, value(c))
		if d.MaxConcat > 0 {
			text = d.Hash("sha256", text)
		} else {
			text = l.Escaped(c.Type, text)
		}
		return sql.Case(value(c)+" IS NULL", d.String(""), d.Concat(d.String(sql.Digest(c.Name)), text, d.String("|")))
	})...)
	// Folding keeps a wide row within limits on the length of text and the number of arguments.
	const chunk = 50
	for {
		var hashes []string
		for some := range slices.Chunk(parts, chunk) {
			hashes = append(hashes, d.Hash("sha256", l.Concatenated(append([]string{d.String("|")}, some...)...)))
		}
		if parts = hashes; len(parts) == 1 {
			return parts[0]
		}
	}
}
