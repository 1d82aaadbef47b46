package planner

import (
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// The index of current rows slows each write, and saves nothing while most rows are current. A table
// that a load creates therefore gets it once its closed rows number half its keys.

// depthIndex has the flag, so that live keys are counted from the index alone.
func (l *layout) depthIndex() dialect.Index {
	return l.index(l.main, "open", columns{}.plus(l.flag, l.validTo)[:1], dialect.Index{Where: l.openRows(), OnlyPartial: true})
}

// startShallow puts the index off. With versions_by one load can bring any depth, which its counts
// of keys do not show.
func (l *layout) startShallow() {
	if l.main.stored == nil && l.Dialect.MayIndex != nil && l.validTo.present() && !l.everyLoad() && l.e.VersionsBy == "" {
		l.definition.Shallow = true
	}
}

// waits reports whether an index is put off.
func (l *layout) waits(index dialect.Index) bool {
	return l.definition.Shallow && index.Name == l.depthIndex().Name
}

// depth is what is known of a shallow history.
type depth struct {
	// room is how many more rows can be closed before the index is due.
	room int64
	// mayIndex says that this user can build it.
	mayIndex bool
}

// readDepth adds up the counts in the audit table.
func (s Site) readDepth(ask dialect.Ask, e *model.Entity, state *State) error {
	d := s.Dialect
	if !state.Definition.Shallow || d.MayIndex == nil {
		return nil
	}
	a := func(column string) string { return s.field("a", column) }
	// A first load may count deletes, but closes no row.
	closed := choose(a("seq")+" > 1", a(Updated)+" + "+a(Deleted)+" + "+a(Restored))
	rows, err := ask(finish(selectFrom([]string{
		"SUM(" + a(Inserted) + ")", "SUM(" + closed + ")",
		oneIf(d.MayIndex(d, s.Object(e, ""))),
	}, s.shared(model.AuditTable).q+" a", a("table_id")+" = "+d.String(state.TableID))))
	if err == nil {
		state.depth = &depth{room: integer(rows[0][0])/2 - integer(rows[0][1]), mayIndex: rows[0][2] == "1"}
	}
	return err
}

// deepenIfDue lets the load that uses up the room build the index. Where loads may not, migrate does.
func (p *load) deepenIfDue() {
	if depth := p.f.State.depth; depth != nil && depth.mayIndex && !p.run.NoDDL {
		p.b.onlyIf(closesMore(depth.room), p.deepen)
	}
}

// closesMore holds if a load closes more than n rows.
func closesMore(n int64) plans.Condition {
	return plans.Condition{Sum: []string{Updated, Deleted, Restored}, Above: float64(n)}
}

// deepen, unlike evolve, locks nothing that readers need.
func (p *load) deepen() {
	built := p.definition
	built.Shallow = false
	p.b.exec("index the current rows of "+p.main.name.Table, p.Dialect.CreateIndex(p.Dialect, p.depthIndex()))
	p.b.exec("register the entity", p.register(built, 3))
}
