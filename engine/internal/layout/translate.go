package layout

import (
	"slices"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Translate restates an inspection as another platform would have it, for `plan --dialect`. The user's
// own SQL stays as it is.
func Translate(found *Inspection, from, to state.Target) (_ *Inspection, err error) {
	t := translator{from, to}
	out := *found
	out.Catalog, out.Sources, out.List = dialect.Catalog{}, nil, nil
	key := slices.Clone(found.Entity.Sources[0].Key)
	if was := found.Registration.Definition; was != nil {
		definition := *was
		out.Registration.Definition, key = &definition, append(key, definition.Key...)
	}
	for _, schema := range found.Catalog.Schemas {
		out.Catalog.Schemas = append(out.Catalog.Schemas, t.name(schema))
	}
	for _, table := range found.Catalog.Tables {
		out.Catalog.Tables = append(out.Catalog.Tables, t.table(table, key))
	}
	for _, shared := range to.Shared() {
		if from.Ready(found.Catalog) && out.Catalog.Find(to.Dialect, shared.Name) == nil {
			out.Catalog.Tables = append(out.Catalog.Tables, shared)
		}
	}
	for i, in := range found.Inputs() {
		if in, err = t.input(in, found.Entity.Inputs()[i]); err != nil {
			return nil, err
		} else if i < len(found.Sources) {
			out.Sources = append(out.Sources, in)
		} else {
			out.List = &in
		}
	}
	if keys := found.Window.Keys; keys != nil {
		translated, _ := t.input(*keys, found.Entity.Sources[0]) // a feed always translates
		out.Window.Keys = &translated
	} else if source := found.Entity.Sources[0]; source.Changes && to.ChangeFeed == nil {
		return nil, plans.Invalid(to.Name + " has no change feed for `changes` to read")
	}
	if found.Parent != nil {
		out.Parent, err = Translate(found.Parent, from, to)
	}
	if len(found.Sources) > 0 && Exists(from, found) {
		// What is built here counts as built there, though its fingerprint has other names. The plan
		// itself reports what does not fit.
		here, _ := ForLoad(from, found)
		if there, _ := ForLoad(to, &out); here != nil && there != nil && !here.Outdated() {
			out.Registration.Definition.Built = there.Definition.Built
		}
	}
	return &out, err
}

type translator struct{ from, to state.Target }

func (t translator) name(name string) string {
	if name == t.from.Fold(name) {
		return t.to.FoldPlain(name)
	}
	return name
}

func (t translator) columns(in []plans.Column, key []string) []plans.Column {
	out := FeedInput(t.to.Speller, "", in, key).Columns
	for i := range out {
		out[i].Name = t.name(in[i].Name)
	}
	return out
}

func (t translator) table(table *dialect.Table, key []string) *dialect.Table {
	out := *table
	out.Name = dialect.Name{Schema: t.name(table.Name.Schema), Table: t.name(table.Name.Table)}
	out.Columns, out.Extras, out.Indexed = t.columns(table.Columns, key), nil, true
	return &out
}

func (t translator) input(in Input, source model.Source) (out Input, err error) {
	switch {
	case in.Upstream != nil:
		upstream, err := Translate(in.Upstream, t.from, t.to)
		if err != nil {
			return out, err
		}
		if out, err = EntityInput(t.to, upstream, in.Marks != nil); err != nil {
			return out, err
		}
	case in.Feed != "":
		out = FeedInput(t.to.Speller, in.Feed, in.Fed, source.Key)
	case in.Table != nil:
		out.Table = t.table(in.Table, source.Key)
		out.From = t.to.Qualify(out.Table.Name)
	default:
		out = QueryInput(t.to, source, state.LoadTime)
	}
	if in.Feed == "" && in.Renames != nil {
		out.Columns, out.Renames = t.columns(in.OwnColumns(), source.Key), map[string]string{}
		for stored, former := range in.Renames {
			out.Renames[t.name(stored)] = t.name(former)
		}
		out.From = out.Renaming(t.to.Speller, out.Columns, out.From)
	}
	if out.Columns == nil {
		out.Columns = t.columns(in.OwnColumns(), source.Key)
	}
	if in.Own != nil && len(source.Derived) > 0 {
		out = out.WithDerived(t.columns(in.Columns[len(in.Columns)-len(source.Derived):], source.Key))
	}
	out.Remote, out.Bitmaps, out.Ending, out.Order = in.Remote, in.Bitmaps, in.Ending, t.columns(in.Order, nil)
	return out, nil
}
