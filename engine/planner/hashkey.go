package planner

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// keyPart is a natural key's value.
type keyPart struct {
	t plans.Type
	x string
}

// normalized is a text key as the vault matches and stores it.
func (s Site) normalized(h model.Hash, text string) string {
	if h.Trim {
		text = s.Dialect.Trim(text)
	}
	if h.Upper {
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

// hashType is the type of a hash key.
func (s Site) hashType(h model.Hash) plans.Type {
	digits := 64
	if h.Algorithm == "md5" {
		digits = 32
	}
	if s.profile(h).binary {
		return s.Dialect.Local(plans.Type{Kind: plans.Binary, Size: digits / 2})
	}
	return s.Dialect.Digest(digits)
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

// keyless holds for a source row that lacks a part of its natural key. Where a profile takes blank
// text for NULL, a hub's key that is blank throughout has no hash either.
func (s Site) keyless(owner *model.Entity, natural columns) string {
	conditions := []string{natural.anyNull("s")}
	for i := 0; s.profile(owner.Hash).blankIsNull && len(natural) > 0; i++ {
		key := natural
		if owner.Kind == model.Link {
			key = natural[:len(owner.Roles[i].Hub.Key)]
		}
		blank := key.each(func(c column) string { return s.profileText(owner.Hash, keyPart{c.Type, c.input}) + " IS NULL" })
		conditions, natural = append(conditions, and(blank...)), natural[len(key):]
	}
	return or(conditions...)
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
