// Package hashkey spells the hash keys of a Data Vault, in ddrun's own form and in those of other tools.
// A natural key is its columns in the order of Source.Key, each with its value as the input.
package hashkey

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Normalized is a text key as the vault matches and stores it.
func Normalized(s sql.Speller, h model.Hash, text string) string {
	if h.Trim {
		text = s.Trim(text)
	}
	if h.Upper {
		text = "UPPER(" + text + ")"
	}
	return text
}

// keyText is a key's canonical text without padding or a fraction's trailing zeros, so that the
// hash does not depend on how wide a source declares the column.
func keyText(s sql.Speller, part sql.Column) string {
	t, text := part.Type, s.Text(part.Type, part.Input)
	rtrim := func(x, character string) string {
		return s.Replaced("RTRIM("+s.Replaced(x, character, " ")+")", " ", character)
	}
	switch {
	case t.Fixed:
		return "RTRIM(" + text + ")"
	case t.Kind == plans.Decimal && (t.Scale > 0 || t.Size == 0):
		return sql.Case(text+" LIKE '%.%'", rtrim(rtrim(text, "0"), "."), text)
	case t.Kind == plans.Time || t.Kind == plans.Timestamp || t.Kind == plans.TimestampTZ:
		text = s.Replaced(text, " ", "T")
		return sql.Case(text+" LIKE '%.%'", rtrim(rtrim(text, "0"), "."), text)
	}
	return text
}

func digits(h model.Hash) int {
	if h.Algorithm == "md5" {
		return 32
	}
	return 64
}

// Type is the type of a hash key.
func Type(s sql.Speller, h model.Hash) plans.Type {
	if profileOf(s, h).binary {
		return s.Local(plans.Type{Kind: plans.Binary, Size: digits(h) / 2})
	}
	return s.Digest(digits(h))
}

// Zero is the hash key that stands for no key.
func Zero(s sql.Speller, h model.Hash) string {
	return s.Literal(Type(s, h), strings.Repeat("0", digits(h)))
}

// Of is the hash key of a hub's or link's natural key.
func Of(s sql.Speller, owner *model.Entity, natural sql.Columns) string {
	if len(owner.Roles) == 0 {
		return hash(s, owner.Hash, natural)
	}
	parts := ofRoles(owner, natural, func(model.Role) bool { return true })
	key := hash(s, owner.Hash, slices.Concat(slices.Concat(parts...), natural[len(natural)-len(owner.DependentKey):]))
	if owner.NullKey == model.ZeroNull && owner.Hash.Profile != "" {
		return "COALESCE(" + key + ", " + Zero(s, owner.Hash) + ")"
	}
	return key
}

// OfRoles is the hash key of those of a link's roles that keep accepts. Under `null_key: zero`, it is zero if one of
// them has no key.
func OfRoles(s sql.Speller, link *model.Entity, natural sql.Columns, keep func(model.Role) bool) string {
	parts := ofRoles(link, natural, keep)
	key := hash(s, link.Hash, slices.Concat(parts...))
	if link.NullKey != model.ZeroNull {
		return key
	}
	return sql.Case(anyMissing(s, link.Hash, link.NullKey, parts), Zero(s, link.Hash), key)
}

// ofRoles is the natural key of each of those roles, in the order of the hash.
func ofRoles(link *model.Entity, natural sql.Columns, keep func(model.Role) bool) (parts []sql.Columns) {
	keys := hubKeys(link, natural)
	for _, role := range Roles(link) {
		if keep(role) {
			parts = append(parts, keys[slices.Index(link.Roles, role)])
		}
	}
	return parts
}

func hash(s sql.Speller, h model.Hash, parts sql.Columns) string {
	if h.Profile != "" {
		return profileKey(s, h, parts)
	}
	return s.Hash(h.Algorithm, s.Joined(parts.Each(func(part sql.Column) string {
		text := keyText(s, part)
		if part.Type.Kind == plans.Text || part.Type.Kind == plans.UUID {
			text = Normalized(s, h, text)
		}
		return "COALESCE(" + s.Escaped(part.Type, text) + ", " + s.String(`\N`) + ")"
	}), "|"))
}

// hubKeys splits a natural key into that of each hub: one for a hub itself, and one for each of a link's roles.
func hubKeys(owner *model.Entity, natural sql.Columns) (keys []sql.Columns) {
	if len(owner.Roles) == 0 {
		return []sql.Columns{natural}
	}
	for _, role := range owner.Roles {
		keys, natural = append(keys, natural[:len(role.Hub.Key)]), natural[len(role.Hub.Key):]
	}
	return keys
}

// BlankIsNull reports whether a value that is empty once trimmed counts as NULL.
func BlankIsNull(s sql.Speller, h model.Hash) bool { return profileOf(s, h).blankIsNull }

// Missing holds for a source row that an entity cannot load for want of a key. A link under `null_key: zero` has a
// key in any case, and so have its satellites, but for an effectivity satellite that lacks the driving key.
func Missing(s sql.Speller, e *model.Entity, natural sql.Columns) string {
	owner := cmp.Or(e.Parent, e)
	switch {
	case len(owner.Roles) == 0:
		return anyMissing(s, owner.Hash, e.NullKey, []sql.Columns{natural})
	case e.NullKey != model.ZeroNull || owner.NullKey != model.ZeroNull:
		dependent := slices.Collect(slices.Chunk(natural[len(natural)-len(owner.DependentKey):], 1))
		return anyMissing(s, owner.Hash, e.NullKey, append(hubKeys(owner, natural), dependent...))
	}
	return anyMissing(s, owner.Hash, e.NullKey, ofRoles(owner, natural, func(r model.Role) bool { return r.Driving && e.Effectivity }))
}

// anyMissing holds if one of some hubs' keys has a NULL part or, where blank text counts as NULL, is blank throughout.
// A profile's tool hashes a key with only some NULL parts, so such a key counts unless NULLs are refused.
func anyMissing(s sql.Speller, h model.Hash, mode model.NullKey, keys []sql.Columns) string {
	var conditions []string
	for _, key := range keys {
		nulls := key.Each(func(c sql.Column) string { return c.Input + " IS NULL" })
		if h.Profile == "" || mode == model.RefuseNull {
			conditions = append(conditions, nulls...)
		}
		if BlankIsNull(s, h) {
			conditions = append(conditions, sql.And(key.Each(func(c sql.Column) string { return profileText(s, h, c) + " IS NULL" })...))
		} else if h.Profile != "" && mode != model.RefuseNull {
			conditions = append(conditions, sql.And(nulls...))
		}
	}
	return sql.Or(conditions...)
}

// Roles gives a link's roles in the order that its hash takes them: by name, so that the
// order in ddrun.yaml is free, except under a profile, whose tool hashes them as listed.
func Roles(link *model.Entity) []model.Role {
	roles := slices.Clone(link.Roles)
	if link.Hash.Profile == "" {
		slices.SortFunc(roles, func(a, b model.Role) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	}
	return roles
}
