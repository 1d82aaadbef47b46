// Package load plans a load. Each one stages its inputs, compares them with what is stored, passes the
// guard, and hands its change sets to package write. Each delete detection method has a file of its own,
// and so has each way to load: history.go and tracking.go.
package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Options choose among an entity's plans. All else that differs from run to run is a parameter.
type Options struct {
	// Attempt keeps the scratch tables of a dry run apart.
	Attempt             string
	DryRun, NoDDL, Full bool
	// ListKeys has a dry run list every key that would change.
	ListKeys bool
	// Slices adds slices to a PartialSet load.
	Slices []map[string]string
}

// Planned is a load's plan, with the numbers that make its result.
type Planned struct {
	Plan   plans.Plan
	Counts state.Counts[sql.Number]
	// Changed is above zero if the load changes history.
	Changed sql.Number
	// Evolves says that it creates or alters objects, and Notes tell the user of that.
	Evolves bool
	Notes   []string
}

// Admit plans the steps between the reading of the entity's state and the load itself. They need
// nothing of the source, which may be gone by the time that a scheduler retries.
func Admit(t state.Target, e *model.Entity, o Options) plans.Plan {
	b := t.Script("admit a load of", e)
	b.Preparing("admit")
	b.If(state.RunDone.Any(), func() {
		if !o.DryRun {
			t.Note(b, "load", e, "unchanged", state.Counts[sql.Number]{})
		}
		b.Note("run " + state.RunID + " has loaded this entity already")
		b.Stop("leave the entity as it is")
	})
	b.Refuse("check that the time has come",
		"the load time "+state.LoadTime+" is in the future: the database's clock says "+state.StartedAt, state.InFuture.Any())
	b.Refuse("check that time moves forward", "the load time "+state.LoadTime+" is before the last load, at "+state.LastTime+
		"; to load an earlier time, first take the later loads back with `ddrun undo --to`", state.BeforeLast.Any())
	return b.Plan()
}

// Plan plans the load. A dry run is the same plan without the commit.
func Plan(t state.Target, found *layout.Inspection, o Options) (Planned, error) {
	l, parent, err := layouts(t, found)
	if err != nil {
		return Planned{}, err
	}
	if len(o.Slices) > 0 && l.Entity.Detection.Method != model.PartialSet {
		return Planned{}, plans.Invalid("--slice needs an entity whose method is PartialSet")
	}
	evolves := l.Outdated() || parent != nil && parent.Outdated()
	if o.NoDDL && evolves {
		return Planned{}, plans.Refusal("its objects have to be created or altered first: run `ddrun migrate`, or load without --no-ddl")
	}
	b := Begin(l, "load", o)
	var load write.Load
	if l.Entity.Kind == model.Tracking {
		load, err = loadTracking(b, l, parent, o)
	} else {
		load, err = loadHistory(b, l, o)
	}
	if err != nil {
		return Planned{}, err
	}
	if !o.DryRun {
		load.Command, load.NoDDL, load.Memory = "load", o.NoDDL, Memory(l)
		write.Commit(b, l, load)
	}
	return Planned{b.Plan(), load.Counts, load.Changed, evolves && !o.DryRun, l.Notes}, nil
}

// Memory is what a load leaves for the next.
func Memory(l *layout.Layout) state.Memory {
	memory := l.Memory(l.ModeSince)
	memory.Detection, memory.Reading = methodOf(l).detectionID(l), l.Found.Window.ID
	memory.Order = sql.When(l.Entity.OrdersAcrossLoads(), orderID(l))
	return memory
}

// Whole is all that a load runs under its lock, for people to read.
func Whole(t state.Target, found *layout.Inspection, o Options) (plans.Plan, error) {
	planned, err := Plan(t, found, o)
	return t.Read(found.Catalog, found.Entity, found.Registration).Then(Admit(t, found.Entity, o)).Then(planned.Plan), err
}

// layouts gives the entity's layout, and that of the parent if a load inserts keys there.
func layouts(t state.Target, found *layout.Inspection) (l, parent *layout.Layout, err error) {
	if l, err = layout.ForLoad(t, found); err != nil {
		return nil, nil, err
	}
	parent, err = layout.ForEmbryos(t, found)
	return l, parent, err
}

// Begin starts the script of a command that reads a source.
func Begin(l *layout.Layout, command string, o Options) *sql.Script {
	b := l.Script(command, l.Entity)
	if o.DryRun {
		b = l.UnlockedScript(command, l.Entity, o.Attempt)
	}
	b.Preparing("stage")
	if o.DryRun && !l.Found.Catalog.HasSchema(l.Dialect, l.Schema()) {
		b.BorrowSchema()
	}
	b.SizeMemory(state.Parallel)
	return b
}

// Migrate plans the creation and evolution of an entity's objects alone.
func Migrate(t state.Target, found *layout.Inspection) (plan plans.Plan, notes []string, err error) {
	l, parent, err := layouts(t, found)
	if err != nil {
		return plan, nil, err
	}
	b := t.Script("migrate", found.Entity)
	b.Defining("evolve")
	for _, each := range []*layout.Layout{parent, l} {
		if each != nil {
			each.Evolve(b, nil)
			each.Complete(b)
		}
	}
	if l.NeedsLabels() && l.Outdated() {
		b.Writing("write")
		write.Relabel(b, l)
		l.NoteRewrite(b, l.Entity)
	}
	return b.Plan(), l.Notes, nil
}
