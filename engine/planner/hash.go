package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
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

// keyPart is a natural key's value.
type keyPart struct {
	t plans.Type
	x string
}

// normalized is a text key as the vault matches and stores it.
func (s Site) normalized(h model.Hash, text string) string {
	if h.Trim || h.Profile != "" {
		text = s.Dialect.Trim(text)
	}
	if h.Upper || h.Profile != "" {
		text = "UPPER(" + text + ")"
	}
	return text
}

// keyText is a key's canonical text without padding or a fraction's trailing zeros, so that the
// hash does not depend on how wide a source declares the column.
func (s Site) keyText(part keyPart) string {
	t, text := part.t, s.Dialect.Text(part.t, part.x)
	rtrim := func(x, character string) string {
		return s.replace("RTRIM("+s.replace(x, character, " ")+")", " ", character)
	}
	switch {
	case t.Fixed:
		return "RTRIM(" + text + ")"
	case t.Kind == plans.Decimal && (t.Scale > 0 || t.Size == 0):
		return choose(text+" LIKE '%.%'", rtrim(rtrim(text, "0"), "."), text)
	case t.Kind == plans.Time || t.Kind == plans.Timestamp || t.Kind == plans.TimestampTZ:
		text = s.replace(text, " ", "T")
		return choose(text+" LIKE '%.%'", rtrim(rtrim(text, "0"), "."), text)
	}
	return text
}

func hashLength(h model.Hash) int {
	if h.Algorithm == "md5" {
		return 32
	}
	return 64
}

// hashKey is the hash key of some natural key values.
func (s Site) hashKey(h model.Hash, parts []keyPart) string {
	if h.Profile != "" {
		return s.profileKey(h, parts)
	}
	var texts []string
	for _, part := range parts {
		text := s.keyText(part)
		if part.t.Kind == plans.Text || part.t.Kind == plans.UUID {
			text = s.normalized(h, text)
		}
		texts = append(texts, "COALESCE("+s.escaped(part.t, text)+", "+s.Dialect.String(`\N`)+")")
	}
	return s.Dialect.Hash(h.Algorithm, s.joined(texts, "|"))
}

// hashedRoles gives a link's roles in the order that its hash takes them: by name, so that the
// order in ddrun.yaml is free, except under a profile, whose tool hashes them as listed.
func hashedRoles(link *model.Entity) []model.Role {
	roles := slices.Clone(link.Roles)
	if link.Hash.Profile == "" {
		slices.SortFunc(roles, func(a, b model.Role) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	}
	return roles
}
