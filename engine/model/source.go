package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// sources reads `source` or `sources`. The key is the one that a source carries unless it maps its own.
func (d *declaration) sources(parent *declaration, key []string) {
	one, many := d.n.get("source"), d.n.get("sources")
	nodes := many.all()
	switch {
	case one != nil && many != nil:
		d.fail(many, "there are both source and sources; move the source into the list")
	case one != nil:
		nodes = []*node{one}
	case many != nil:
	case !d.takesParentsSource():
		d.fail(nil, "there is no source; add source: schema.table, {query: SQL} or {file: PATH}")
	case parent != nil && len(parent.Sources) > 1 && d.Effectivity:
		d.fail(nil, "the link has several sources; give the effectivity satellite the one that has its relationships")
	case parent != nil:
		d.n.dropDefault("source_system")
		if derived := d.n.get("derived"); derived != nil {
			derived.children = slices.DeleteFunc(derived.children, func(n *node) bool { return n.inherited })
		}
		for _, s := range parent.Sources {
			s.Changes = false
			d.refine(&s, d.n)
			d.Sources = append(d.Sources, s)
		}
		if d.sourceErr = parent.sourceErr; d.Renamed == nil {
			d.Renamed = parent.Renamed
		}
	}
	for _, n := range nodes {
		d.flatten(n)
		for _, f := range []field{hubsSetting, deduplicateSetting, systemSetting} {
			if !slices.Contains(f.kinds, d.Kind) {
				d.unused(n, "by a "+string(d.Kind), f.key)
			}
		}
		if d.Kind != Satellite && d.Kind != Tracking && many == nil {
			d.unused(n, "inside the source of a "+string(d.Kind)+", only directly under the entity", "key", "hubs")
		}
		s := d.origin(n)
		s.Key = key
		if s.Entity != nil && d.Parent != nil && len(s.Entity.Key) == len(key) && !sameNames(s.Entity.Key, key) {
			s.Key = s.Entity.Key
		}
		d.refine(&s, d.n)
		if d.refine(&s, n); d.Parent == nil && many != nil {
			s.Key = d.mapKey(s.Key, n)
		}
		d.Sources = append(d.Sources, s)
		d.sourceErr = cmp.Or(d.sourceErr, n.firstUnset(), d.n.get("derived").firstUnset(), d.n.get("source_system").firstUnset())
	}
}

// flatten rewrites an element of `sources` that is spelled {source: S, key: K} as one source map.
func (d *declaration) flatten(n *node) {
	inner := n.get("source")
	if inner == nil {
		return
	}
	n.drop(inner)
	children := inner.children
	if !inner.is(mapping) {
		table := *inner
		table.key, children = "table", []*node{&table}
	}
	for _, child := range children {
		d.unused(n, "beside a source that has its own", child.key)
		n.children = append(n.children, child)
	}
}

// sameNames holds for the same columns in any order. Those match by name, not by position.
func sameNames(a, b []string) bool {
	return !slices.ContainsFunc(a, func(name string) bool { return !HasName(b, name) })
}

// refine applies the settings that may stand both under an entity and inside its source.
func (d *declaration) refine(s *Source, n *node) {
	s.Derived = withDerived(s.Derived, n.get("derived"))
	if dedup := n.get("deduplicate"); dedup.is(mapping) {
		if dedup.get("order_by") == nil {
			d.fail(dedup, `deduplicate has no order_by; write {order_by: "updated_at desc"}`)
		}
		across := dedup.get("across_loads")
		s.OrderBy, s.WithinLoad = dedup.get("order_by").str(), across != nil && !across.yes()
	}
	if system := n.get("source_system"); system != nil {
		if system.is(mapping) && system.get("column") == nil {
			d.fail(system, "source_system has no column; write text, or {column: NAME}")
		}
		if s.System, s.SystemColumn = system.str(), unquote(system.get("column").str()).Text; len(s.System) > maxNameLength {
			d.fail(system, "source_system is longer than the %d bytes of its column; shorten it", maxNameLength)
		}
	}
	if d.Parent != nil {
		s.Key = d.mapKey(s.Key, n)
	}
}

func withDerived(derived []Derived, n *node) []Derived {
	derived = slices.Clone(derived)
	earlier := len(derived)
	for _, column := range n.all() {
		c := Derived{unquote(column.key).Text, column.text}
		if i := slices.IndexFunc(derived[:earlier], func(o Derived) bool { return strings.EqualFold(o.Name, c.Name) }); i >= 0 {
			derived[i] = c
		} else {
			derived = append(derived, c)
		}
	}
	return derived
}

var (
	looksLikeQuery = regexp.MustCompile(`(?i)^[\s(]*(select|with)\s`)
	looksLikeFile  = regexp.MustCompile(`(?i)^[^"\x60\[]*([/\\]|\.(csv|tsv|parquet|jsonl|ndjson|gz)$)`)
)

// origin reads where a source or a list takes its rows from.
func (d *declaration) origin(n *node) (s Source) {
	if n.is(scalar) {
		switch {
		case !n.known():
		case strings.Contains(n.text, "://"):
			d.fail(n, "a URL is not a table; write {database: URL, table: NAME}")
			return s
		case looksLikeQuery.MatchString(n.text):
			d.fail(n, "a query is not a table name; write {query: SQL}")
			return s
		case looksLikeFile.MatchString(n.text):
			d.fail(n, "%s looks like a file; write {file: PATH}, or {table: NAME} if it is a table", show(n.typed))
			return s
		}
		return Source{Table: d.tableName(n, true)}
	}
	if !n.is(mapping) {
		return s
	}
	var given []string
	for _, key := range []string{"table", "query", "file", "entity", "changes"} {
		if n.get(key) != nil {
			given = append(given, key)
		}
	}
	if len(given) != 1 {
		d.fail(n, "%s has %s; give it exactly one of table, query and file", cmp.Or(n.key, "a source"),
			cmp.Or(strings.Join(given, " and "), "nothing to read"))
		return s
	}
	value := n.get(given[0])
	if given[0] != "file" {
		for _, f := range fileFields {
			d.unused(n, "without file", f.key)
		}
	}
	switch given[0] {
	case "table", "changes":
		s.Table, s.Changes = d.tableName(value, n.get("database") == nil && n.get("connection") == nil), given[0] == "changes"
		if s.Changes && d.Kind == Tracking {
			d.fail(value, "a tracking satellite needs all the keys of each load; write table in place of changes")
		}
	case "query":
		s.Query = value.text
	case "file":
		d.unused(n, "with file", "database", "connection")
		s.File = d.file(n)
	case "entity":
		d.unused(n, "with entity", "database", "connection")
		if d.Kind == Store {
			d.fail(value, "only a vault entity can read from an entity; name a table or view, such as that entity's %s view", CurrentView)
		} else if other := d.refer(value, "the source entity", Store); other != nil {
			s.Entity = other.Entity
		}
	}
	s.Database = d.otherDatabase(n)
	return s
}

// otherDatabase is the URL that a source gives or names, if it does.
func (d *declaration) otherDatabase(n *node) string {
	name := n.get("connection")
	if !name.known() {
		return d.b.resolveURL(n.get("database").str())
	}
	d.unused(n, "together with connection", "database")
	connection, err := d.b.project.Connection(unquote(name.text).Text)
	if err != nil {
		d.fail(name, "%v", err)
	}
	name.unset = connection.Err
	return connection.URL
}

func (d *declaration) tableName(n *node, local bool) []Ident {
	if !n.known() {
		return []Ident{{Text: n.typed}}
	}
	parts, err := ParseName(n.text)
	if err != nil {
		d.fail(n, "the table %s: %v", show(n.typed), err)
	}
	if local && len(parts) == 2 && objectID(parts[0], parts[1].Text) == objectID(d.Schema, d.Table.Text) {
		d.fail(n, "%s is the entity's own history table; give the entity another schema or table", show(n.typed))
	}
	return parts
}
