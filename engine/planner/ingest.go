package planner

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// open makes an input readable in SQL, with its derived columns.
func (b *script) open(in Input, derived []model.Derived) string {
	relation := in.from
	if in.Feed != "" {
		relation = b.ingest(in)
	}
	if len(derived) > 0 {
		relation = sub(b.derive(relation, derived))
	}
	return relation
}

// arrivesTyped reports whether an input is a feed that ingest stores with nothing left to parse.
func (s Site) arrivesTyped(in Input) bool {
	typed := in.Feed != "" && s.Dialect.IngestsAs != nil
	for _, c := range in.fed {
		typed = typed && s.Dialect.IngestsAs(c.Type)
	}
	return typed
}

// ingest streams a feed into a scratch table, and returns the relation that reads it.
func (b *script) ingest(in Input) string {
	d, typed := b.Dialect, b.arrivesTyped(in)
	raw := b.columnsOf(in.Columns[:len(in.fed)])
	var parsed []string
	if !typed {
		for i, c := range in.fed {
			room := anyText
			if usual := d.Local(anyText).Size; usual > 0 && c.Type.Kind == plans.Text && c.Type.Size > usual {
				room = c.Type
			}
			raw[i] = b.own(fmt.Sprintf("c%d", i+1), room)
			value := raw[i].of("r")
			if c.Type != anyText {
				value = d.Parse(c.Type, value)
			}
			parsed = append(parsed, value+" AS "+d.Quote(c.Name))
		}
	}
	table := b.scratch(in.Feed+"_text", "make room for the "+in.Feed, selectFrom([]string{"e.*"}, b.noRows(raw)+" e"))
	b.add(plans.Step{Action: plans.Ingest, Name: "read the " + in.Feed, Table: table, Columns: raw.names(), Feed: in.Feed})
	if typed {
		return table
	}
	return sub(selectFrom(parsed, table+" r"))
}
