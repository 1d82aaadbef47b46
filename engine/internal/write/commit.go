package write

import (
	"slices"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
)

// Load is all that a load or an adoption writes.
type Load struct {
	Command string
	// Sets are applied in order. Without a transaction, the one on history has to come last: the next
	// run takes the others back unless that one has landed.
	Sets []ChangeSet
	// Parent is set if one of them writes to that entity.
	Parent *layout.Layout
	Counts state.Counts[sql.Number]
	// Changed is above zero if history changes.
	Changed sql.Number
	Memory  state.Memory
	// NoDDL says that the user may not own the tables.
	NoDDL bool
}

// Commit adds all that lasts: the evolution of the objects, the writes and the audit row.
func Commit(b *sql.Script, l *layout.Layout, load Load) {
	layouts := []*layout.Layout{l}
	if load.Parent != nil {
		layouts = []*layout.Layout{load.Parent, l}
	}
	firstRows := map[*layout.Table]string{}
	load.Sets = slices.DeleteFunc(slices.Clone(load.Sets), func(set ChangeSet) bool {
		// History's conditions only spare a statement that would find no rows.
		always := set.Table == l.History || len(set.Only) == 0 && slices.Contains(l.Sides, set.Table)
		fills := l.CreatesFilled() && always && set.onlyInserts()
		if fills {
			firstRows[set.Table] = set.Insert
		}
		return fills
	})
	b.ConfirmLease()
	b.Defining("evolve")
	for _, each := range layouts {
		each.Evolve(b, firstRows)
	}

	b.Writing("write")
	entry := l.Load(load.Command, l.Entity, l.Found.Registration, load.Counts, load.Changed, load.Memory)
	// The guard lets a load with the last one's time through only if it has nothing to write.
	b.If(state.Repeated.None(), func() {
		entry.Announce(b)
		for _, set := range load.Sets {
			b.IfAll(set.Only, func() {
				b.Exec("expect to join whole tables", sql.When(set.Bulk, b.BulkJoins))
				journal(b, l, set)
				Apply(b, l, set)
				b.Exec("expect small joins again", sql.When(set.Bulk, b.AnyJoins))
			})
		}
	})
	if l.NeedsLabels() {
		Relabel(b, l)
		l.NoteRewrite(b, l.Entity)
	}
	for _, each := range layouts {
		each.Complete(b)
	}
	if !load.NoDDL {
		b.If(state.Changes.None(), func() {
			b.GatherStatistics(l.History.SQL, l.Listed().Plus(l.Key...).Plus(l.Sliced()...).Plus(l.Flag, l.ValidFrom, l.ValidTo))
		})
	}

	b.Writing("audit")
	entry.Record(b)
	b.If(load.Changed.Any(), func() { Prune(b, l, state.OutOfReach(l.Entity)) })
}
