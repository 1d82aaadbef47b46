package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/plans"
)

// fixedSettings lists what must stay as it is, under the name of its setting.
func (l *Layout) fixedSettings() map[string]string {
	e, n, owner := l.Entity, l.Project.Naming, KeyOwner(l.Entity)
	key := slices.Clone(owner.Key)
	for _, role := range hashkey.Roles(owner) {
		key = append(key, role.Name+sql.When(role.Driving, " (driving)"))
	}
	key = slices.Concat(key, owner.DependentKey, e.MultiActiveKey)
	for i := range key {
		key[i] = strings.ToLower(key[i])
	}
	hash := ""
	if h := e.Hash; l.Kind.Hashed {
		hash = strings.Join(sql.Given(h.Algorithm, h.Profile, sql.When(h.Trim, "trim"), sql.When(h.Upper, "upper")), " ")
	} else {
		slices.Sort(key) // only a hash depends on the order
	}
	return map[string]string{
		"kind":        string(e.Kind) + sql.When(e.Effectivity, " (effectivity)"),
		"hash_key":    strings.ToLower(owner.HashKey),
		"key":         strings.Join(key, ", "),
		"versions_by": strings.ToLower(e.VersionsBy),
		"storage":     cmp.Or(sql.When(e.Tracking.ChangesOnly, "changes"), "full"),
		"hash":        hash,
		"naming":      strings.ToLower(strings.Join([]string{n.IsDeleted, n.ValidFrom, n.ValidTo, n.LoadTime, n.RowHash, n.Appearance, n.SourceSystem}, " ")),
	}
}

func (l *Layout) checkFixedSettings() error {
	was, now := l.Found.Registration.Definition, l.Definition.Fixed
	if was == nil {
		return state.Foreign(l.History.Name)
	}
	for _, setting := range []string{"kind", "key", "versions_by", "storage", "hash", "hash_key", "naming"} {
		if was.Fixed[setting] != now[setting] {
			return plans.Refusal(fmt.Sprintf("`%s` changed from (%s) to (%s), which the rows in %s do not follow; "+
				"change it back, or load into a new `table:`", setting, was.Fixed[setting], now[setting], l.History.Name))
		}
	}
	if _, ok := l.History.StoredColumn(l.Project.Naming.LoadTime); !ok {
		return state.Foreign(l.History.Name)
	}
	return nil
}

// suffixes lists the side tables and views that the entity needs.
func (l *Layout) suffixes() (suffixes []string) {
	for _, t := range l.Sides {
		suffixes = append(suffixes, t.Suffix)
	}
	for _, v := range l.Kind.views(l) {
		suffixes = append(suffixes, v.suffix)
	}
	return suffixes
}

// checkObjects refuses to touch an object that the definition did not list before.
func (l *Layout) checkObjects() error {
	for _, suffix := range append([]string{""}, l.suffixes()...) {
		t := l.table(suffix)
		if err := l.checkLength(t.Name.Table); err != nil {
			return err
		}
		if suffix != "" && t.Stored != nil && !l.owns(suffix) {
			return state.Foreign(t.Name)
		}
	}
	return nil
}

// completeDefinition lists the objects, and fingerprints all that has to be built.
func (l *Layout) completeDefinition() {
	d, built, suffixes := &l.Definition, l.History.Columns.Names(), l.suffixes()
	for _, index := range l.indexes() {
		built = append(built, index.Name)
	}
	built = append(built, sql.Given(d.FirstValidFrom)...)
	if len(d.Lengths) > 0 {
		built = append(built, fmt.Sprint(d.Lengths))
	}
	d.Objects = slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Objects, suffixes))))
	d.Built, d.Shallow = sql.Digest(slices.Concat(built, suffixes, []string{fmt.Sprint(l.Entity.HashRows, d.Nullable)})...), false
}
