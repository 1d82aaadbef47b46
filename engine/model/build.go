package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// declaration is an entity's settings and the Entity that is being built from them.
type declaration struct {
	*Entity
	b *builder
	// n holds the settings: a private copy, with the defaults merged in once building starts.
	n       *node
	started bool
	// sourceErr is the part of Err that a tracking satellite takes over with its parent's source.
	sourceErr error
}

// fail reports a problem at a setting. A setting that is absent or inherited has the entity's line.
func (d *declaration) fail(at *node, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if at != nil && at.inherited {
		message += fmt.Sprintf(" (%s comes from the defaults, at %s)", cmp.Or(at.key, "the value"), at.position)
	}
	if !at.own() {
		at = d.n
	}
	d.b.fail(at.position, "entity %s: %s", show(d.Name), message)
}

func (b *builder) declare(entities *node) {
	for _, n := range entities.all() {
		id := unquote(n.key)
		d := &declaration{b: b, n: n, Entity: &Entity{Name: id.Text, Where: fmt.Sprint(n.position), Table: id}}
		if other := b.byName[fold(d.Name)]; other != nil {
			d.fail(nil, "the name is taken by the entity at %s; rename one", other.Where)
			continue
		}
		if len(b.declared) == maxEntities {
			d.fail(nil, "the project has more than the limit of %d entities; split it", maxEntities)
			return
		}
		// An entity whose kind is unknown gets no kind and no further checks.
		if kind := n.get("kind"); n.is(mapping) && !kind.is(broken) {
			if d.Kind = Kind(kind.or(string(Store))); d.Kind == effectivitySatellite {
				d.Kind, d.Effectivity = Satellite, true
			}
		}
		b.declared, b.byName[fold(d.Name)] = append(b.declared, d), d
	}
}

// entity builds d after all that it refers to, which puts the project in dependency order.
func (b *builder) entity(d *declaration) {
	if d.started || d.Kind == "" || b.full() || !b.countValues(b.defaults, d.n.position) {
		return
	}
	d.started, b.path = true, append(b.path, d)
	d.n = merge(d.n, b.defaults.clone())
	for _, f := range entityShape.fields {
		if f.kinds != nil && !slices.Contains(f.kinds, d.Kind) {
			d.unused(d.n, fmt.Sprintf("by a %s, only by a %s", d.Kind, oneOf(f.kinds)), f.key)
		}
	}
	if d.Effectivity {
		d.unused(d.n, "by an effectivity satellite, which has no attributes", "history", "columns", "versions_by", "tombstone", "change_detection",
			"on_new_column", "partial_updates", "multi_active_key", "source_key")
	}
	d.place()
	switch d.Kind {
	case Store, Hub:
		d.keyed()
	case Link:
		d.link()
	case Satellite, Tracking:
		d.satellite()
	}
	d.cursor()
	d.attributes()
	d.detection()
	d.Tombstone = d.n.get("tombstone").or("placeholders")
	d.quality()
	d.guard()
	d.vault()
	if d.fed() && !d.Fed() && slices.ContainsFunc(d.Sources, func(s Source) bool { return s.Entity != nil && s.Entity.Detection.Vault }) {
		d.Detection.Method = FullSet // a key of its own is gone when no live row of the store has it
	}
	d.tracking()
	d.dependsOn()
	// By now only the settings in use are left.
	d.Err = cmp.Or(d.sourceErr, d.n.firstUnset())
	b.path = b.path[:len(b.path)-1]
	b.project.Entities = append(b.project.Entities, d.Entity)
}

// refer builds and returns the entity that n names, or nil after a problem.
func (d *declaration) refer(n *node, what string, kinds ...Kind) *declaration {
	if !n.is(scalar) {
		return nil
	}
	if n.unset != nil {
		d.fail(n, "%s needs an environment variable that is not set; set it, since the order of loads depends on it", what)
		return nil
	}
	b := d.b
	other := b.byName[fold(unquote(n.text).Text)]
	if other == nil {
		var names []string
		for _, c := range b.declared {
			if slices.Contains(kinds, c.Kind) {
				names = append(names, c.Name)
			}
		}
		fix := fmt.Sprintf("declare it as a %s", oneOf(kinds))
		if names != nil {
			fix = suggest(n.text, names)
		}
		d.fail(n, "%s %s is not an entity; %s", what, show(n.typed), fix)
		return nil
	}
	if i := slices.Index(b.path, other); i >= 0 {
		var cycle []string
		for _, c := range b.path[i:] {
			cycle = append(cycle, c.Name)
		}
		d.fail(n, "%s closes the cycle %s -> %s; name a %s instead", what, strings.Join(cycle, " -> "), other.Name, oneOf(kinds))
		return nil
	}
	b.entity(other)
	if !other.started {
		return nil
	}
	if !slices.Contains(kinds, other.Kind) {
		d.fail(n, "%s %s is a %s; name a %s", what, show(other.Name), other.Kind, oneOf(kinds))
		return nil
	}
	return other
}

// place reads the settings that say where and how the table is kept.
func (d *declaration) place() {
	n := d.n
	if n.get("table") == nil && !d.Table.Quoted && strings.Contains(d.Name, ".") {
		d.fail(nil, "a name with a dot cannot be the table's; set table, and schema if it differs")
	}
	d.Schema = d.b.ident(n.get("schema"), d.b.project.Schema)
	d.Table = d.b.ident(n.get("table"), d.Table)
	d.KeepUndo = n.get("keep_undo").number(7)
	d.Tags = n.get("tags").names()
	for _, c := range n.get("renamed").all() {
		rename := Rename{unquote(c.key).Text, unquote(c.text).Text}
		if slices.ContainsFunc(d.Renamed, func(r Rename) bool { return strings.EqualFold(r.Source, rename.Source) }) {
			d.fail(c, "renamed takes two columns from %s; copy it with derived", show(rename.Source))
		}
		d.Renamed = append(d.Renamed, rename)
	}
	d.Incremental = n.get("load").str() == "incremental"
	options := n.get("table_options")
	if options != nil {
		d.TableOptions = map[string]string{}
	}
	if options.is(scalar) {
		d.TableOptions[""] = options.text
	}
	for _, platform := range options.all() {
		d.TableOptions[strings.TrimPrefix(platform.key, "default")] = platform.text
	}
}

// keyed reads the key and source of a store or hub.
func (d *declaration) keyed() {
	key := d.n.get("key")
	if key == nil {
		d.fail(nil, "there is no key; add key: [the columns that identify a row]")
	}
	d.Key, d.NullableKey = d.distinct(key), d.n.get("nullable_key").yes()
	for _, c := range d.b.project.Naming.columns() {
		if HasName(d.Key, *c.name) {
			d.fail(key, "the key column %s has the name of a column that ddrun adds; rename that one under naming", show(*c.name))
		}
	}
	if d.Kind == Hub {
		d.Hash, d.HashKey = Hash{Algorithm: "sha256"}.with(d.n.get("hash")), unquote(d.n.get("hash_key").str()).Text
		if HasName(d.Key, d.HashKey) {
			d.fail(d.n.get("hash_key"), "hash_key %s is also a key column; choose another name", show(d.HashKey))
		}
	}
	d.sources(nil, d.Key)
}

// distinct reads a list of names in which none may repeat.
func (d *declaration) distinct(n *node) []string {
	names, seen := n.names(), map[string]bool{}
	for _, name := range names {
		if seen[fold(name)] {
			d.fail(n, "%s names %s twice; remove one", n.key, show(name))
		}
		seen[fold(name)] = true
	}
	return names
}

// attributes reads how the columns beside the key are kept.
func (d *declaration) attributes() {
	n := d.n
	if d.fed() {
		d.unused(n, "with source: {entity: ...}, which brings that entity's current rows and deletes", "load", "versions_by", "delete_detection", "source_key", "partial_updates")
		d.Incremental = false
	}
	// Of `versions_by` and delete detection, an entity that sets one does not get the other from the defaults.
	if method := n.get("delete_detection").get("method"); method.own() && method.text != string(None) {
		n.dropDefault("versions_by")
	}
	d.History = History(n.get("history").or(string(SCD2)))
	d.PartialUpdates = n.get("partial_updates").yes()
	d.HashRows = n.get("change_detection").str() == "hash"
	d.OnNewColumn = n.get("on_new_column").or("add")
	d.VersionsBy = unquote(n.get("versions_by").str()).Text
	d.columnRules(n.get("columns"))

	switch history := n.get("history"); {
	case d.mayTreat(SCD2):
	case d.Kind == Satellite && !history.own():
		d.History = SCD2
	case d.Kind == Satellite:
		d.fail(history, "a satellite always keeps versions, and history: %s leaves no scd2 column; use scd2, and list exceptions under columns", d.History)
	case n.get("versions_by").own():
		d.fail(n.get("versions_by"), "versions_by needs versions, and history: %s leaves no scd2 column; use history: scd2", d.History)
	default:
		d.VersionsBy = ""
	}
	d.versionLabels()
	if d.VersionsBy != "" && HasName(d.sourceKey(), d.VersionsBy) {
		d.fail(n.get("versions_by"), "versions_by %s is a key column, so no key could have two versions; take it out of the key", show(d.VersionsBy))
	}
}

// versionLabels reads the settings by which others join to versions.
func (d *declaration) versionLabels() {
	if !d.mayTreat(SCD2) {
		d.unused(d.n, "by an entity that keeps no versions", "version_key", "first_valid_from")
	}
	d.VersionKey = unquote(d.n.get("version_key").str()).Text
	if from := d.n.get("first_valid_from"); from.known() {
		text := strings.NewReplacer("T", " ", "Z", "").Replace(from.text)
		at, err := time.Parse(time.DateTime[:len(text)], text)
		if err != nil || at.Year() < 1 {
			d.fail(from, "first_valid_from %s is not in the calendar; write a date such as 1900-01-01", show(from.typed))
		}
		d.FirstValidFrom = &at
	}
}

func (d *declaration) columnRules(columns *node) {
	var ranked [4][]ColumnRule
	for _, n := range columns.all() {
		rule := ColumnRule{Pattern: unquote(n.key).Text, History: History(n.or(string(SCD2)))}
		rank := 0
		if n.inherited {
			rank = 2
		}
		switch {
		case isGlob(rule.Pattern):
			rank++
		case HasName(d.sourceKey(), rule.Pattern):
			if n.own() {
				d.fail(n, "%s is a key column, which takes no treatment; remove it from columns", show(rule.Pattern))
			}
			continue
		default:
			rule.Required = n.own()
		}
		ranked[rank] = append(ranked[rank], rule)
	}
	d.Columns = slices.Concat(ranked[:]...)
}

// mayTreat says whether any column could get one of the treatments.
func (e *Entity) mayTreat(treatments ...History) bool {
	return slices.Contains(treatments, e.History) ||
		slices.ContainsFunc(e.Columns, func(r ColumnRule) bool { return slices.Contains(treatments, r.History) })
}

// fed says whether the rows come from another entity.
func (d *declaration) fed() bool {
	return d.Kind == Satellite && !d.Effectivity && d.n.get("source").get("entity") != nil
}

// sourceKey is the first source's key, or nil after a problem with it.
func (e *Entity) sourceKey() []string {
	if len(e.Sources) == 0 {
		return nil
	}
	return e.Sources[0].Key
}
