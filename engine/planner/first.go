package planner

import (
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// first reports whether the source can go straight into a new table.
func (p *load) first() bool {
	return p.main.stored == nil && p.list == "" && len(p.run.Slices) == 0 && p.e.Kind != model.Tracking
}

// fillEmpty plans a first load, which has nothing to compare with and so copies nothing aside.
func (p *load) fillEmpty() (write func()) {
	b := p.b
	b.measure("count", p.sourceTally(), p.countKeys(Inserted, p.key, p.source, ""))
	repeats := plans.Exceeds([]string{SourceRows}, Inserted)
	p.checkKeys()
	var unique string
	b.onlyIf(repeats, func() { unique = p.collapse(p.source, p.key, p.key.plus(p.active()...)) })
	b.reading("judge")
	p.sample(Inserted, p.source)
	p.ownRules()
	insert := func(rows string) {
		p.apply(b, changeSet{table: p.main, insert: selectFrom(p.values(p.main, p.version("s", p.loadedFrom("s"))), rows+" s")})
	}
	return func() {
		b.onlyIf(repeats.Negated(), func() { insert(p.source) })
		b.onlyIf(repeats, func() { insert(unique) })
	}
}
