package model

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Needs lists the entities that must be loaded before this one, each once.
func (e *Entity) Needs() (needs []*Entity) {
	all := []*Entity{e.Parent}
	for _, role := range e.Roles {
		all = append(all, role.Hub)
	}
	for _, other := range slices.Concat(all, e.upstream()) {
		if other != nil && !slices.Contains(needs, other) {
			needs = append(needs, other)
		}
	}
	return needs
}

// upstream lists the entities whose rows this one copies.
func (e *Entity) upstream() (entities []*Entity) {
	for _, source := range e.Sources {
		if source.Entity != nil {
			entities = append(entities, source.Entity)
		}
	}
	return append(entities, e.Reads...)
}

// Copies reports whether the entity takes rows from another, by any of its sources or by `depends_on`.
func (e *Entity) Copies(other *Entity) bool { return slices.Contains(e.upstream(), other) }

// Readers lists the entities that copy rows from e, in project order.
func (p *Project) Readers(e *Entity) []*Entity {
	return p.Where(func(other *Entity) bool { return slices.Contains(other.upstream(), e) })
}

// Where lists the entities that meet a condition, in project order.
func (p *Project) Where(keep func(*Entity) bool) []*Entity {
	return slices.DeleteFunc(slices.Clone(p.Entities), func(e *Entity) bool { return !keep(e) })
}

// Related lists e and the entities that its keys may have reached: those that share a source or a
// parent with it, that copy from one another, whose query names one of these or its source, and the
// links of such hubs. It does not go on from a link to its other hubs, which would take in the
// whole vault.
func (p *Project) Related(e *Entity) []*Entity {
	related := []*Entity{e}
	for _, role := range e.Roles {
		related = append(related, role.Hub)
	}
	for i := 0; i < len(related); i++ {
		one := related[i]
		names := one.tableNames()
		mentions := func(s Source) bool { return names.MatchString(s.Query) }
		related = append(related, p.Where(func(other *Entity) bool {
			return !slices.Contains(related, other) && (slices.Contains(other.Needs(), one) ||
				other == one.Parent || slices.Contains(one.upstream(), other) || one.sharesInput(other) ||
				slices.ContainsFunc(other.Inputs(), mentions))
		})...)
	}
	return p.Where(func(other *Entity) bool { return slices.Contains(related, other) })
}

// tableNames matches the entity's table, views and source tables as whole words of a query. It
// ignores schemas, since a needless match costs less than a missed copy of a key.
func (e *Entity) tableNames() *regexp.Regexp {
	names := []string{regexp.QuoteMeta(e.Table.Text) + "(" + strings.Join(Views, "|") + ")?"}
	for _, source := range e.Sources {
		if n := len(source.Table); n > 0 {
			names = append(names, regexp.QuoteMeta(source.Table[n-1].Text))
		}
	}
	// A name from an environment variable may hold bytes that a pattern cannot.
	anyName := strings.ToValidUTF8(strings.Join(names, "|"), "\ufffd")
	return regexp.MustCompile(`(?i)(^|[^\pL\pN_])(` + anyName + `)($|[^\pL\pN_])`)
}

func (e *Entity) sharesInput(other *Entity) bool {
	place := func(s Source) []any {
		if s.File != nil {
			return []any{s.File.Pattern}
		}
		var table []string
		for _, part := range s.Table {
			table = append(table, fold(part.Text))
		}
		return []any{s.Database, table, s.Query}
	}
	return slices.ContainsFunc(e.Inputs(), func(ours Source) bool {
		return ours.Entity == nil && slices.ContainsFunc(other.Inputs(), func(theirs Source) bool {
			return reflect.DeepEqual(place(ours), place(theirs))
		})
	})
}

func (d *declaration) dependsOn() {
	names := d.n.get("depends_on")
	for _, name := range names.all() {
		if other := d.refer(name, "depends_on", Store, Hub, Link, Satellite, Tracking); other != nil {
			d.Reads = append(d.Reads, other.Entity)
		}
	}
}

// defaultSchemas are where the platforms look for a name that has no schema, unless told otherwise.
var defaultSchemas = []Ident{{Text: "public"}, {Text: "main"}, {Text: "dbo"}, {Text: "default"}}

// orderByReads makes each entity wait for those whose objects it names as tables. Where two read
// each other, the one that comes first in the file keeps reading the other's previous load.
func (b *builder) orderByReads(owners map[[2]string]*declaration) {
	for _, e := range slices.Backward(b.project.Entities) {
		for _, input := range e.Inputs() {
			n := len(input.Table)
			if n == 0 || input.Database != "" {
				continue
			}
			schemas := defaultSchemas
			if n > 1 {
				schemas = input.Table[n-2 : n-1]
			}
			for _, schema := range schemas {
				if owner := owners[objectID(schema, input.Table[n-1].Text)]; owner != nil && !slices.Contains(inOrder(owner.Entity), e) {
					e.Reads = append(e.Reads, owner.Entity)
				}
			}
		}
	}
	b.project.Entities = inOrder(b.project.Entities...)
}

// inOrder lists the entities and all that they need, each after its own needs.
func inOrder(entities ...*Entity) (ordered []*Entity) {
	seen := map[*Entity]bool{}
	var visit func([]*Entity)
	visit = func(some []*Entity) {
		for _, e := range some {
			if !seen[e] {
				seen[e] = true
				visit(e.Needs())
				ordered = append(ordered, e)
			}
		}
	}
	visit(entities)
	return ordered
}
