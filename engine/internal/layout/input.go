package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Input is a source or a list as inspection found it.
type Input struct {
	// Columns include the derived ones, once Probe has been described.
	Columns []plans.Column
	// Own are the columns without the derived ones, which may take their names. It is set only beside those.
	Own []plans.Column
	// From is the relation in the warehouse, and Table its entry if the catalog has one.
	From  string
	Table *dialect.Table
	// Feed names the rows that come from outside instead, and Fed holds the types that their text stands for.
	Feed string
	Fed  []plans.Column
	// Marks are the working columns that its rows have beside those.
	Marks sql.Columns
	// Renames has the name that a column has in the table or query itself, if that is another.
	Renames map[string]string
	// Bitmaps says that the feed is a list of integer keys in that form.
	Bitmaps bool
	// Remote has the columns as another database has them, ignored ones included.
	Remote []plans.Column
	// Ending is how plain text files end.
	Ending Ending
	// Order has the types of the terms of `order_by`, where they matter.
	Order []plans.Column
	// Upstream is the entity that the rows come from. Those of a fed satellite then have the column DeleteMark.
	Upstream *Inspection
}

// Window says which of a source's rows a load reads, under a cursor or a change feed.
type Window struct {
	// ID fingerprints all that the marks depend on.
	ID string
	// Narrowed says that the load reads only what has changed, and ComparesKeys that it also reads all keys.
	Narrowed, ComparesKeys bool
	// After and Until are positions in a change feed.
	After, Until int64
	// Keys is the feed of those keys, or of the changed ones, if the source is in another database.
	Keys *Input
}

// Ending is how an input's files end. It is 0 for any input that shows by itself when it is cut.
type Ending int

// The endings of plain text.
const (
	LineBreak Ending = iota + 1
	NoLineBreak
)

// DeleteMark is the working column that is 1 where an input's row stands for a delete.
var DeleteMark = sql.Working("ddrun_listed")

// Inputs lists the sources, and then the list if there is one.
func (found *Inspection) Inputs() []Input {
	if found.List == nil {
		return found.Sources
	}
	return append(slices.Clone(found.Sources), *found.List)
}

// TableInput reads a table or view.
func TableInput(s sql.Speller, table *dialect.Table) Input {
	return Input{Columns: table.Columns, Table: table, From: s.Qualify(table.Name)}
}

// QueryInput reads a query, or a table that the catalog cannot see. Its columns are those of Probe.
// loadTime is the SQL that stands for {load_time}.
func QueryInput(t state.Target, source model.Source, loadTime string) Input {
	if source.Query == "" {
		return Input{From: t.Qualify(t.Resolve(source.Table))}
	}
	return Input{From: sql.Sub(sql.User(WithLoadTime(source.Query, loadTime)))}
}

// WithLoadTime fills in {load_time}, which users write with quotes round it as often as without.
func WithLoadTime(query, loadTime string) string {
	return strings.NewReplacer("'{load_time}'", loadTime, "{load_time}", loadTime).Replace(query)
}

// FeedInput reads rows of canonical text from outside.
func FeedInput(s sql.Speller, feed string, delivered []plans.Column, key []string) Input {
	in := Input{Feed: feed}
	for _, c := range delivered {
		if c.Type = c.Type.Portable(); c.Type == sql.AnyText && model.HasName(key, c.Name) {
			c.Type.Size = s.MaxKeyText
		}
		c.Name = s.FoldPlain(c.Name)
		in.Fed, in.Columns = append(in.Fed, c), append(in.Columns, plans.Column{Name: c.Name, Type: s.Local(c.Type)})
	}
	return in
}

// EntityInput reads another entity's live rows, and perhaps its deletes, in one statement and so from one
// commit. An entity that is not stored yet has the columns of its source, and no rows.
func EntityInput(t state.Target, upstream *Inspection, withDeletes bool) (Input, error) {
	open := Stored
	if !Exists(t, upstream) {
		open = ForLoad
	}
	l, err := open(t, upstream)
	if err != nil {
		return Input{}, fmt.Errorf("%s: %w", upstream.Entity.Name, err)
	}
	columns := slices.Concat(l.Key, l.Compared())
	rows, deleted, undeleted := l.Standing()
	query := sql.Select(columns.Of("c"), rows.As("c"), undeleted)
	var marks sql.Columns
	if withDeletes {
		marks = sql.Columns{DeleteMark}
		query = sql.Select(append(columns.Of("c"), DeleteMark.As(sql.OneIf(deleted))), rows.As("c"))
	}
	for i, c := range columns {
		columns[i].Type.Size = cmp.Or(c.Type.Size, l.Definition.Lengths[c.Name])
	}
	return Input{Columns: columns.Plain(), From: sql.Sub(query), Upstream: upstream, Marks: marks}, nil
}

// Storable casts the columns whose types the platform's tables cannot hold.
func (in Input) Storable(s sql.Speller) Input {
	columns := s.SourceColumns(in.Columns)
	for i, c := range columns {
		if s.Storable != nil && s.Storable(c.Type) != "" {
			columns[i].Type = s.Type(s.Storable(c.Type), c.Type.Collation)
			columns[i].Input = "CAST(" + c.Input + " AS " + s.Cast(columns[i].Type) + ")"
		}
	}
	if !slices.Equal(columns.Plain(), in.Columns) {
		in.Columns, in.From = columns.Plain(), sql.Sub(sql.Select(columns.As(sql.Input), in.From+" s"))
	}
	return in
}

// OwnColumns are the input's columns before any is derived.
func (in Input) OwnColumns() []plans.Column {
	if in.Own != nil {
		return in.Own
	}
	return in.Columns
}

// WithDerived adds derived columns. One that has the name of a column of the input takes its place.
func (in Input) WithDerived(derived []plans.Column) Input {
	in.Own = in.OwnColumns()
	in.Columns = append(slices.DeleteFunc(slices.Clone(in.Own), func(c plans.Column) bool {
		return slices.ContainsFunc(derived, func(d plans.Column) bool { return strings.EqualFold(d.Name, c.Name) })
	}), derived...)
	return in
}

// Derive selects the columns of a relation that has the input's own and its marks, and then the derived ones.
func (in Input) Derive(s sql.Speller, relation string, derived []model.Derived) string {
	own, values := s.SourceColumns(in.OwnColumns()), []string{"s.*"}
	kept := own.Where(func(c sql.Column) bool { return len(Underived(model.Source{Derived: derived}, []string{c.Name})) > 0 })
	if len(kept) < len(own) {
		values = kept.Plus(in.Marks...).Of("s")
	}
	for _, d := range derived {
		values = append(values, "("+sql.User(d.SQL)+") AS "+s.Quote(s.FoldPlain(d.Name)))
	}
	return sql.Select(values, relation+" s")
}

// Probe is a query with the input's columns and then the derived ones, for the dialect to describe.
func (in Input) Probe(s sql.Speller, derived []model.Derived) string {
	if in.Feed != "" {
		in.From = s.NoRows(s.SourceColumns(in.OwnColumns())).SQL
	}
	return sql.Finish(in.Derive(s, in.From, derived))
}

// Extract is the query that sends an input's columns to another database.
func (in Input) Extract(s sql.Speller, wanted []plans.Column) string {
	return sql.Finish(sql.Select(s.AsText(s.SourceColumns(wanted), "s"), in.From+" s"))
}

// Pick finds the named columns of an input.
func Pick(in []plans.Column, names []string) (picked []plans.Column, err error) {
	for _, name := range names {
		i, ok := sql.Lookup(in, name)
		if !ok {
			var have []string
			for _, c := range in {
				have = append(have, c.Name)
			}
			return nil, fmt.Errorf("has no column %s, only %s", name, strings.Join(have, ", "))
		}
		picked = append(picked, in[i])
	}
	return picked, nil
}

// InputColumns finds the named columns, each with its value. One that is missing is a mistake in the
// model at first, and a change of the source once the entity is stored.
func InputColumns(t state.Target, found *Inspection, what string, in Input, names []string) (sql.Columns, error) {
	picked, err := Pick(in.Columns, names)
	if err != nil && Exists(t, found) {
		return nil, plans.Refusal(what + " " + err.Error() + "; if it has a new name, follow that with `renamed`")
	} else if err != nil {
		return nil, plans.Invalid(what + " " + err.Error())
	}
	columns := t.SourceColumns(picked)
	for i, c := range columns {
		if needsExactCollation(t, found, in, c.Column) {
			columns[i].Type.Collation = t.ExactCollation
			columns[i].Input = t.Converted(c.Type, columns[i].Type, c.Input)
		}
	}
	return columns, nil
}

// needsExactCollation reports whether a column is a text key from outside that is about to be stored for
// the first time, where the database's collation could take two keys for one. Later loads and lists
// follow the stored column, and a hash key is exact by itself.
func needsExactCollation(t state.Target, found *Inspection, in Input, c plans.Column) bool {
	source := slices.IndexFunc(found.Sources, func(s Input) bool { return s.Feed != "" && s.Feed == in.Feed })
	return t.ExactCollation != "" && c.Type.Kind == plans.Text && c.Type.Collation == "" &&
		source >= 0 && model.HasName(found.Entity.Sources[source].Key, c.Name) && !KindOf(found.Entity).Hashed && !Exists(t, found)
}

// Underived is those of the names that the source itself has to bring.
func Underived(source model.Source, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(source.Derived, func(d model.Derived) bool { return strings.EqualFold(d.Name, name) })
	})
}

// ListedInSource names the source's columns that a list's columns stand for.
func ListedInSource(e *model.Entity) []string {
	if len(e.Detection.SourceKey) > 0 {
		return e.Detection.SourceKey
	}
	return e.Sources[0].Key
}

// WithNativeTypes gives a feed from another database of this platform the types that it was delivered in,
// where this database has them too. A list is inspected after all the sources.
func (in Input) WithNativeTypes(t state.Target, found *Inspection, source model.Source, delivered []plans.Column, available []string) Input {
	for i, c := range in.Columns {
		if native := delivered[i].Type.Native; slices.Contains(available, native) && !staysPortable(t, found, source, c, native) {
			in.Columns[i].Type = t.Type(native, "")
			in.Fed[i].Type = in.Columns[i].Type
		}
	}
	return in
}

// staysPortable reports whether a fed column has to match values that are in its portable type.
func staysPortable(t state.Target, found *Inspection, source model.Source, c plans.Column, native string) bool {
	e := found.Entity
	key := slices.IndexFunc(source.Key, func(k string) bool { return strings.EqualFold(k, c.Name) })
	isList := len(found.Sources) == len(e.Sources)
	var peers []plans.Column
	switch stored := found.Catalog.Find(t.Dialect, t.Object(e, "")); {
	case key >= 0 && KindOf(e).Hashed && (!isList || len(e.Detection.SourceKey) == 0):
		return true // a hash key trims and folds text alone
	case key >= 0 && isList:
		peers, c.Name = found.Sources[0].Columns, ListedInSource(e)[key]
	case stored != nil && !isList:
		peers = stored.Columns
	}
	i, ok := sql.Lookup(peers, c.Name)
	return ok && peers[i].Type.Native != native && sql.Holds(peers[i].Type, c.Type)
}
