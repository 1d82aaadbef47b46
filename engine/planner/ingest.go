package planner

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// open makes an input readable in SQL, with its derived columns.
func (b *script) open(in Input, derived []model.Derived) string {
	relation := in.from
	if in.Feed != "" {
		relation = b.ingest(in, nil)
	}
	if len(derived) > 0 {
		relation = sub(b.derive(relation, derived))
	}
	return relation
}

// arrivesTyped reports whether an input is a feed that ingest stores with nothing left to parse.
func (s Site) arrivesTyped(in Input) bool {
	typed := s.Dialect.IngestsAs
	return in.Feed != "" && typed != nil && !slices.ContainsFunc(in.fed, func(c plans.Column) bool { return !typed(c.Type) })
}

// ingest streams a feed into a scratch table, and returns the relation that reads it. Later steps
// join or filter on stats. The table numbers its columns, since not every name suits a table.
func (b *script) ingest(in Input, stats []string) string {
	d, typed := b.Dialect, b.arrivesTyped(in)
	var raw columns
	var parsed, analyzed []string
	for i, c := range in.fed {
		room := anyText
		if usual := d.Local(anyText).Size; typed || usual > 0 && c.Type.Kind == plans.Text && c.Type.Size > usual {
			room = c.Type
		}
		raw = append(raw, b.own(fmt.Sprintf("c%d", i+1), room))
		value := raw[i].of("r")
		if !typed && c.Type != anyText {
			value = d.Parse(c.Type, value)
		}
		parsed = append(parsed, value+" AS "+d.Quote(c.Name))
		if slices.Contains(stats, d.Quote(c.Name)) {
			analyzed = append(analyzed, raw[i].q)
		}
	}
	table := b.scratch(in.Feed+"_text", "make room for the "+in.Feed, selectFrom([]string{"e.*"}, b.noRows(raw)+" e"))
	b.add(plans.Step{Action: plans.Ingest, Name: "read the " + in.Feed, Table: table, Columns: raw.names(), Feed: in.Feed})
	b.analyze(table, analyzed)
	return sub(selectFrom(parsed, table+" r"))
}
