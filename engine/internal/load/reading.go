package load

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// reading is what a load takes from one input.
type reading struct {
	name    string
	input   layout.Input
	derived []model.Derived
	// columns are the input's own, and added those that are computed from them. Each has its value as
	// its input. Later steps join or filter on joined.
	columns, added, joined sql.Columns
	// hashes says that one of the columns is a hash.
	hashes bool
	// wanted is a query for the keys to fetch of a feed, if not all of its rows are needed.
	wanted string
}

// computes reports whether a copy would save work that several statements would else repeat.
func (r reading) computes() bool { return r.hashes || len(r.added)+len(r.derived) > 0 }

// isStable reports whether the input is a table that every statement of the load sees alike, as it is.
func (r reading) isStable(b *sql.Script) bool {
	return b.Snapshot && b.TransactionalDDL && isPlain(r.input) && !r.computes()
}

func isPlain(in layout.Input) bool { return in.Table != nil && in.Table.Plain }

// stage gives the relation to read: the input itself, or a copy.
func (r reading) stage(b *sql.Script, inPlace bool) sql.Relation {
	all := slices.Concat(r.columns, r.added)
	asItIs := !r.computes() && slices.Equal(all.Each(sql.Input), all.Of("s"))
	switch {
	case asItIs && inPlace:
		return sql.Relation{SQL: r.input.From, Columns: all}
	case asItIs && arrivesTyped(b, r.input):
		return sql.Relation{SQL: ingest(b, r.input, r.wanted, r.joined), Columns: all}
	}
	if inPlace {
		return r.rows(b)
	}
	return r.copy(b)
}

// rows reads the input as it is now.
func (r reading) rows(b *sql.Script) sql.Relation {
	return sql.Subquery(slices.Concat(r.columns, r.added), r.query(b))
}

func (r reading) query(b *sql.Script) string {
	in := r.input
	if in.Feed != "" {
		in.From, in.Feed = ingest(b, in, r.wanted, nil), ""
	}
	return sql.Select(slices.Concat(r.columns, r.added).As(sql.Input), Open(b, in, r.derived)+" s")
}

// copy stores the input's rows in a scratch table.
func (r reading) copy(b *sql.Script) sql.Relation {
	scratch := sql.Scratch{Name: r.name, Purpose: "read the " + r.name + " once", Columns: slices.Concat(r.columns, r.added), Joined: r.joined}
	return copyInputs(b, scratch, r.query(b), r.input.From)
}

// copyInputs stores a query on the user's own relations, which others may be refilling.
func copyInputs(b *sql.Script, scratch sql.Scratch, query string, relations ...string) sql.Relation {
	if relations = sql.Given(relations...); b.CheckRead == "" || len(relations) == 0 {
		return b.Store(scratch, sql.Plain(query))
	}
	awaitRefill(b, relations...)
	b.Reading("copy")
	copied := b.Store(scratch, sql.Plain(query))
	b.Exec("check that no table was replaced meanwhile", b.CheckRead)
	b.Preparing("stage")
	return copied
}

func awaitRefill(b *sql.Script, relations ...string) {
	if b.AwaitRefill != nil {
		b.Exec("wait for whoever is refilling the source", b.AwaitRefill(relations))
	}
}

// Open makes an input readable in SQL, with its derived columns.
func Open(b *sql.Script, in layout.Input, derived []model.Derived) string {
	relation := in.From
	if in.Feed != "" {
		relation = ingest(b, in, "", nil)
	}
	if len(derived) > 0 {
		relation = sql.Sub(in.Derive(b.Speller, relation, derived))
	}
	return relation
}

// arrivesTyped reports whether an input is a feed that ingest stores with nothing left to parse.
func arrivesTyped(b *sql.Script, in layout.Input) bool {
	return in.Feed != "" && b.IngestsAs != nil && !slices.ContainsFunc(in.Fed, func(c plans.Column) bool { return !b.IngestsAs(c.Type) })
}

// ingest streams a feed into a scratch table, and returns the relation that reads it. The table numbers
// its columns, since not every name suits a table.
func ingest(b *sql.Script, in layout.Input, keys string, joined sql.Columns) string {
	typed, usual := arrivesTyped(b, in), b.Local(sql.AnyText).Size
	var numbered, analyzed sql.Columns
	var values []string
	for i, c := range b.SourceColumns(in.Fed) {
		stored := b.OwnColumn(fmt.Sprint("c", i+1), sql.AnyText)
		if typed || usual > 0 && c.Type.Kind == plans.Text && c.Type.Size > usual {
			stored = b.OwnColumn(stored.Name, c.Type)
		}
		value := stored.Of("r")
		if !typed && c.Type != sql.AnyText {
			value = b.Parse(c.Type, value)
		}
		if numbered, values = append(numbered, stored), append(values, c.As(value)); joined.Has(c) {
			analyzed = append(analyzed, stored)
		}
	}
	return sql.Sub(sql.Select(values, b.Ingest(in.Feed, keys, numbered, analyzed).As("r")))
}
