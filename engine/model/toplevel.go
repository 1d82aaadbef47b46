package model

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

func (b *builder) database(n *node) {
	switch p := b.project; {
	case n == nil:
		p.Database = b.resolveURL("duckdb:ddrun.duckdb")
	case n.unset != nil:
		p.DatabaseErr = n.unset
	case strings.TrimSpace(n.text) == "":
		p.DatabaseErr = fmt.Errorf("%s: database is empty; give it a URL, or remove the line to use the embedded DuckDB", n.position)
	default:
		p.Database = b.resolveURL(n.text)
	}
}

func (b *builder) connections(n *node) {
	if n != nil {
		b.project.Connections = map[string]Connection{}
	}
	for _, c := range n.all() {
		b.project.Connections[fold(unquote(c.key).Text)] = Connection{b.resolveURL(c.text), c.unset}
	}
}

// Connection finds the URL that has a name. Its error for an unknown name suggests a known one.
func (p *Project) Connection(name string) (Connection, error) {
	c, ok := p.Connections[fold(name)]
	switch {
	case ok:
		return c, nil
	case len(p.Connections) == 0:
		return c, fmt.Errorf(`there is no connection %s; add connections: {%s: "${URL}"} at the top level`, show(name), name)
	}
	return c, fmt.Errorf("there is no connection %s; %s", show(name), suggest(name, slices.Sorted(maps.Keys(p.Connections))))
}

// resolveURL anchors a relative DuckDB path at the project's folder.
func (b *builder) resolveURL(url string) string {
	url = strings.TrimSpace(url)
	scheme, rest, _ := strings.Cut(url, ":")
	path, options, hasOptions := strings.Cut(strings.TrimPrefix(rest, "//"), "?")
	if !strings.EqualFold(scheme, "duckdb") || path == "" || strings.HasPrefix(path, ":memory:") || filepath.IsAbs(path) {
		return url
	}
	url = "duckdb:" + filepath.Join(b.project.Dir, path)
	if hasOptions {
		url += "?" + options
	}
	return url
}

// ident reads the name of a schema or table.
func (b *builder) ident(n *node, fallback Ident) Ident {
	if !n.known() {
		return fallback
	}
	id := unquote(n.text)
	if !id.Quoted && strings.Contains(id.Text, ".") {
		b.fail(n.position, `%s %s has several parts; give schema and table separately and the database in the URL, or write '"a.b"' for a name with a dot`,
			n.key, show(n.typed))
	}
	return id
}

type addedColumn struct {
	key  string
	name *string
}

func (n *Naming) columns() []addedColumn {
	return []addedColumn{
		{"isdeleted", &n.IsDeleted}, {"validfromtimestamp", &n.ValidFrom}, {"validtotimestamp", &n.ValidTo},
		{"loadtimestamp", &n.LoadTime}, {"rowhash", &n.RowHash}, {"appearance", &n.Appearance}, {"sourcesystem", &n.SourceSystem},
	}
}

func (b *builder) naming(n *node) {
	type owner struct {
		key string
		set *node
	}
	owners := map[string]owner{}
	for _, c := range b.project.Naming.columns() {
		long, short := n.get("bg_"+c.key), n.get(c.key)
		if long != nil && short != nil {
			b.fail(short.position, "naming sets bg_%s twice (also on line %d); remove one", c.key, long.line)
		}
		set := cmp.Or(long, short)
		*c.name = unquote(set.or("bg_" + c.key)).Text
		if other, taken := owners[fold(*c.name)]; taken {
			b.fail(cmp.Or(set, other.set).position, "naming gives bg_%s and bg_%s the same name; choose another for one", other.key, c.key)
		}
		owners[fold(*c.name)] = owner{c.key, set}
	}
}
