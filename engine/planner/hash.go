package planner

import (
	"cmp"
	"slices"

	"github.com/ddrun/ddrun/plans"
)

// escaped is a value's canonical text, in which "|" can only be a separator.
func (s Site) escaped(t plans.Type, text string) string {
	if t.Kind != plans.Text && t.Kind != plans.JSON && t.Kind != plans.Other {
		return text
	}
	return s.replace(s.replace(text, `\`, `\\`), "|", `\|`)
}

func (s Site) replace(x, from, to string) string {
	return s.Dialect.Replace(x, s.Dialect.String(from), s.Dialect.String(to))
}

func (s Site) concat(parts ...string) string {
	if len(parts) == 1 {
		return parts[0]
	}
	return s.Dialect.Concat(parts...)
}

func (s Site) joined(parts []string, separator string) string {
	var all []string
	for _, part := range parts {
		all = append(all, s.Dialect.String(separator), part)
	}
	return s.concat(all[1:]...)
}

// hashable reports whether the platform can hash every value of the column without loss.
func (l *layout) hashable(c column) bool {
	limit := l.Dialect.MaxConcat
	switch c.Type.Kind {
	case plans.Float, plans.Other:
		return false
	case plans.Text, plans.Binary, plans.JSON:
		return limit == 0 || c.Type.Size > 0 && c.Type.Size*4 <= limit
	}
	return true
}

// rowHash names each value and leaves NULLs out, so that equal hashes mean equal values even
// after columns were added or retired.
func (l *layout) rowHash(value func(column) string) string {
	d := l.Dialect
	cs := l.attrs.where(l.hashable)
	slices.SortFunc(cs, func(a, b column) int { return cmp.Compare(a.Name, b.Name) })
	parts := append([]string{d.String("|")}, cs.each(func(c column) string {
		text := d.Text(c.Type, value(c))
		if d.MaxConcat > 0 {
			text = d.Hash("sha256", text)
		} else {
			text = l.escaped(c.Type, text)
		}
		return choose(value(c)+" IS NULL", d.String(""), d.Concat(d.String(digest(c.Name)), text, d.String("|")))
	})...)
	// Folding keeps a wide row within limits on the length of text and the number of arguments.
	const chunk = 50
	for {
		var hashes []string
		for some := range slices.Chunk(parts, chunk) {
			hashes = append(hashes, d.Hash("sha256", l.concat(append([]string{d.String("|")}, some...)...)))
		}
		if parts = hashes; len(parts) == 1 {
			return parts[0]
		}
	}
}
