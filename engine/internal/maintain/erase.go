package maintain

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// ErasesWith reports whether an erase from root also removes the key from e: e is a satellite of
// root, or root feeds it under the same key.
func ErasesWith(root, e *model.Entity) bool {
	return e == root || e.Parent == root || e.Parent != nil && e.Sources[0].Entity == root && sharesKey(root, e)
}

// sharesKey reports whether e's natural key, in its source, is the key of the store.
func sharesKey(store, e *model.Entity) bool {
	natural := e.Sources[0].Key
	return len(natural) == len(store.Key) && !slices.ContainsFunc(natural, func(name string) bool {
		return !model.HasName(store.Key, name)
	})
}

// Request says what to erase: one key of the first entity, or the keys that hold a value in a column. With Columns,
// the rows stay, and those attributes are set to NULL.
type Request struct {
	Key           []string
	Column, Value string
	// Holders are the entities whose own values of Column count.
	Holders []*model.Entity
	Columns []string
	DryRun  bool
	// Attempt keeps the scratch tables of a dry run apart, and Leftovers names those that killed runs have left.
	Attempt   string
	Leftovers []string
}

// Erasure is one entity's share of an erase.
type Erasure struct {
	*layout.Layout
	keys sql.Relation
	// Blanked is the attributes that are set to NULL, if the rows stay.
	Blanked sql.Columns
	// Keys and Rows count in history, and Found counts the rows in all tables. Spared counts the keys that have
	// held the value and no longer do, of which the sample named after the entity has some.
	Keys, Rows, Found, Spared sql.Number
	// Foreign is 1 if another user owns the table, who alone can renew its statistics.
	Foreign sql.Number
}

// Erase plans the physical removal of keys, or of some of their values, from a family of entities. Each of those
// comes after the ones that it is built on.
func Erase(t state.Target, family []*layout.Inspection, r Request) (_ plans.Plan, erasures []Erasure, err error) {
	b := t.Script("erase from", family[0].Entity)
	if r.DryRun {
		b = t.UnlockedScript("erase from", family[0].Entity, r.Attempt)
	}
	b.Preparing("clean up")
	for _, name := range r.Leftovers {
		b.Exec("drop what a killed run left", b.DropScratch(b.ScratchName(name)))
	}
	b.Reading("find")
	for _, member := range family {
		if !layout.Exists(t, member) {
			continue
		}
		e, query := Erasure{}, ""
		if e.Layout, err = layout.Stored(t, member); err != nil {
			return plans.Plan{}, nil, err
		}
		if r.Key != nil {
			query, err = keysToErase(e.Layout, family[0], r.Key)
			query = withMembers(e.Layout, query)
		} else {
			query = sql.UnionAll(e.keysThatHold(b, r), withMembers(e.Layout, keysBuiltOn(e.Layout, erasures)))
		}
		if err != nil {
			return plans.Plan{}, nil, err
		} else if query != "" {
			e.findKeys(b, query)
			erasures = append(erasures, e)
		}
	}
	if r.Columns != nil {
		if erasures, err = withColumns(erasures, r.Columns); err != nil {
			return plans.Plan{}, nil, err
		}
	}
	if !r.DryRun {
		b.ConfirmLease()
		b.Writing("erase")
		// What the keys were found in goes last, so that an erase which was cut short still shows and is run again.
		for _, e := range slices.Backward(erasures) {
			e.write(b)
		}
	}
	return b.Plan(), erasures, nil
}

// withColumns keeps the entities that store one of the named attributes.
func withColumns(erasures []Erasure, names []string) (kept []Erasure, err error) {
	for _, name := range names {
		known := false
		for i, e := range erasures {
			natural, _ := e.NaturalKey()
			if _, isKey := sql.Lookup(e.Key.Plus(natural...).Plain(), name); isKey && (e.Kind.HoldsNaturalKey || !e.Kind.Hashed) {
				return nil, plans.Invalid(fmt.Sprintf("%s is part of the key of %s, which cannot be NULL; erase without --columns", name, e.Entity.Name))
			} else if j, ok := sql.Lookup(e.Attrs.Plain(), name); ok && e.Kind.LoadsAttributes() {
				erasures[i].Blanked, known = e.Blanked.Plus(e.Attrs[j]), true
			}
		}
		if !known {
			return nil, plans.Invalid("--columns names " + name + ", which none of the entities concerned stores")
		}
	}
	return slices.DeleteFunc(erasures, func(e Erasure) bool { return e.Blanked == nil }), nil
}

// keyed lists the tables that have the entity's key, history last.
func keyed(l *layout.Layout) (tables []*layout.Table) {
	for _, t := range slices.Backward(l.Tables()) {
		if len(l.Key.Without(t.Columns...)) == 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// withMembers turns a query for a multi-active satellite's parent keys into one for its own.
func withMembers(l *layout.Layout, query string) string {
	if l.Entity.MultiActiveKey == nil || query == "" {
		return query
	}
	var parts []string
	for _, t := range keyed(l) {
		parts = append(parts, sql.Select(l.Key.Of("h"), t.As("h"), l.Among(l.Key[:1], "h", sql.Subquery(l.Key[:1], query))))
	}
	return sql.UnionAll(parts...)
}

// storedKeys is a query for a store's keys that equal the typed one, in every spelling that it holds.
func storedKeys(l *layout.Layout, values []string) (typed sql.Columns, query string, err error) {
	typed, matches, err := typedKey(l, l.Key, values)
	var parts []string
	for _, t := range keyed(l) {
		parts = append(parts, sql.Select(l.Key.Quoted(), t.SQL, matches))
	}
	return typed, sql.UnionAll(parts...), err
}

// keysToErase is a query for the entity's keys that stand for a key which was typed for root.
func keysToErase(l *layout.Layout, root *layout.Inspection, values []string) (string, error) {
	switch {
	case !l.Kind.Hashed:
		_, query, err := storedKeys(l, values)
		return query, err
	case l.Entity.Sources[0].Entity != root.Entity || !layout.Exists(l.Target, root):
		return hashesOf(l, values)
	}
	// The satellite hashed the store's own spelling, with the store's types.
	store, err := layout.Stored(l.Target, root)
	if err != nil {
		return "", err
	}
	typed, stored, err := storedKeys(store, values)
	if err != nil {
		return "", err
	}
	return sql.UnionAll(l.OneRow(hashOfStoreKey(l, typed)), sql.Select([]string{hashOfStoreKey(l, typed.Rebased("k"))}, sql.Sub(stored)+" k")), nil
}

// hashOfStoreKey selects a vault entity's key, given the key of a store that it shares it with.
func hashOfStoreKey(l *layout.Layout, key sql.Columns) string {
	var natural sql.Columns
	for _, name := range l.Entity.Sources[0].Key {
		i, _ := sql.Lookup(key.Plain(), name) // sharesKey has found it
		natural = append(natural, key[i])
	}
	return l.Key[0].As(hashkey.Of(l.Speller, layout.KeyOwner(l.Entity), natural))
}

func (e *Erasure) findKeys(b *sql.Script, query string) {
	e.keys = b.Store(sql.Scratch{Name: "erased", Purpose: "find the keys in " + e.Entity.Name, Columns: e.Key, Joined: e.Key},
		sql.Plain(sql.SelectDistinct(e.Key.Of("k"), sql.Sub(query)+" k")))
	for _, t := range keyed(e.Layout) {
		e.Rows = b.CountRows("rows", sql.SelectOne(t.As("h"), e.Among(e.Key, "h", e.keys)))
		e.Found = e.Found.Plus(e.Rows)
	}
	e.Keys = b.CountRows("keys", sql.SelectOne(e.keys.As("k"), e.Among(e.Key, "k", e.History.Relation)))
	if e.Owns != nil {
		e.Foreign = b.Tally(sql.Sub(e.OneRow("1 AS ddrun_one"))+" o").Count("foreign", "NOT "+e.Owns(e.Dialect, e.History.Name))
	}
	b.TakeCounts() // a statement takes only so many
}

// Counts are those of the audit row.
func (e Erasure) Counts() state.Counts[sql.Number] {
	if e.Blanked != nil {
		return state.Counts[sql.Number]{SourceRows: e.Rows, Updated: e.Keys}
	}
	return state.Counts[sql.Number]{SourceRows: e.Rows, Deleted: e.Keys}
}

func (e Erasure) write(b *sql.Script) {
	if e.Blanked != nil {
		e.blank(b)
	} else {
		e.remove(b)
	}
	// The clean-up may fail unnoticed.
	b.Exec("forget the key", sql.When(b.LastingScratch, "DELETE FROM "+e.keys.SQL))
	if b.Purge != nil {
		for _, t := range e.Tables() {
			b.Exec("purge the files of "+t.Name.Table, b.Purge(t.SQL))
		}
	}
	if b.ForgetSamples != nil {
		b.If(e.Foreign.None(), func() {
			for _, t := range e.Tables() {
				b.Exec("renew the statistics of "+t.Name.Table, b.ForgetSamples(b.Dialect, t.Name))
			}
		})
	}
	b.If(e.Found.Any(), func() { e.Note(b, "erase", e.Entity, "erased", e.Counts()) })
}

// blank also drops the row hashes, against which a value could be guessed. A row without one is compared by its columns.
func (e Erasure) blank(b *sql.Script) {
	for _, t := range keyed(e.Layout) {
		if columns := e.Blanked.Plus(e.Hash).Where(t.Columns.Has); len(columns) > 0 {
			write.Apply(b, e.Layout, write.ChangeSet{
				Table: write.Some(t, e.Key, columns), Update: sql.Select(append(e.Key.Of("k"), columns.As(e.NullOf)...), e.keys.As("k")), Detached: true,
			})
		}
	}
}

func (e Erasure) remove(b *sql.Script) {
	remove := func(t *layout.Table, by sql.Columns, query string) {
		write.Apply(b, e.Layout, write.ChangeSet{Table: write.ByKey(t.Name, t.SQL, by), Remove: query, Detached: true})
	}
	// Under source_key, a key that was listed early is kept by those columns alone.
	if early := e.Side(model.EarlyTable); early != nil && len(e.Entity.Detection.SourceKey) > 0 {
		for _, t := range []*layout.Table{early, e.Side(model.JournalTable)} {
			remove(t, e.Listed(), sql.SelectDistinct(e.Listed().Of("h"), e.History.As("h"), e.Among(e.Key, "h", e.keys)))
		}
	}
	for _, t := range keyed(e.Layout) {
		remove(t, e.Key, sql.Select(e.Key.Of("k"), e.keys.As("k")))
	}
}
