package planner

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Staging gives the source and the list the names of the stored columns, and fixes their rows, so
// that the guard and the writes judge the same ones.

func (p *load) stage() error {
	if p.e.Kind == model.Tracking {
		return p.stageTracking()
	}
	if err := p.stageSource(); err != nil {
		return err
	}
	if p.f.List != nil {
		return p.stageList()
	}
	return nil
}

// fix returns a relation with the columns' inputs and the extra values, whose rows stay the same
// throughout the load. Unless values are computed, a plain table under a snapshot needs no copy, and
// nor does a feed that arrives typed.
func (p *load) fix(name string, in Input, derived []model.Derived, cs columns, extra, stats []string) string {
	d := p.Dialect
	computed := p.e.Kind != model.Store && cs.has(p.key[0]) || len(extra)+len(derived) > 0
	asStored := slices.Equal(cs.each(input), cs.of("s"))
	if !computed && asStored && p.arrivesTyped(in) {
		return p.b.ingest(in, stats)
	}
	query := selectFrom(append(cs.as(input), extra...), p.b.open(in, derived)+" s")
	if !d.Snapshot || !d.TransactionalDDL || in.Table == nil || !in.Table.Plain || computed {
		return p.b.copy(name, "read the "+name+" once", query, stats, in.from)
	}
	p.pinned = append(p.pinned, d.Qualify(in.Table.Name))
	if asStored {
		return in.from
	}
	return sub(query)
}

// nullKey marks vault rows whose natural key has a NULL, which their hash would hide.
func (p *load) nullKey(in Input, source model.Source) (string, error) {
	natural, err := p.inputs(p.f, "the source", in, source.Key)
	return oneIf(p.keyless(keyOwner(p.e), natural)) + " AS ddrun_nullkey", err
}

func (p *load) stageSource() error {
	in, source, detection := p.f.Sources[0], p.e.Sources[0], p.e.Detection
	marked := in.upstream != nil
	var extra []string
	identity := p.key.each(input)
	if p.e.Kind != model.Store {
		mark, err := p.nullKey(in, source)
		if err != nil {
			return err
		}
		extra = append(extra, mark)
	}
	if p.e.VersionsBy != "" {
		at, err := p.inputs(p.f, "`versions_by` does not fit the source, which", in, []string{p.e.VersionsBy})
		if err != nil {
			return err
		}
		value, err := p.asTimestamp(at[0].Column, at[0].input)
		if err != nil {
			return err
		}
		extra, identity = append(extra, value+" AS "+p.validFrom.q), append(identity, value)
	}
	extra = append(extra, given(
		when(marked, "s.ddrun_listed"),
		when(detection.DeletedWhen != "", oneIf("("+userSQL(detection.DeletedWhen)+")")+" AS ddrun_listed"),
		// RANK keeps ties, which then collapse or conflict like any other repeat.
		when(source.OrderBy != "", over("RANK()", identity, nullsLast(source.OrderBy))+" AS ddrun_rank"))...)
	p.raw = p.fix("source", in, source.Derived, p.key.plus(p.active()...), extra, p.statistics(marked))
	p.source = filtered(p.raw, when(source.OrderBy != "", "s.ddrun_rank = 1"), when(marked, "s.ddrun_listed = 0"))
	switch {
	case marked && p.recordsDeletes():
		p.list = sub(selectFrom(p.key.of("s"), p.raw+" s", "s.ddrun_listed = 1"))
	case detection.DeletedWhen != "":
		p.list = sub(selectFrom(p.listed().of("s"), p.source+" s", "s.ddrun_listed = 1"))
	}
	return nil
}

// statistics names the staged columns that later steps join or filter on.
func (p *load) statistics(marked bool) []string {
	sliced, _ := p.named(p.e.Detection.Slice, "")
	return append(p.key.plus(p.listed()...).plus(sliced...).names(),
		given(when(marked || p.e.Detection.DeletedWhen != "", "ddrun_listed"), when(p.e.Sources[0].OrderBy != "", "ddrun_rank"))...)
}

// filtered is the rows of a relation, as s, that meet the conditions.
func filtered(relation string, where ...string) string {
	if and(where...) == "" {
		return relation
	}
	return sub(selectFrom([]string{"s.*"}, relation+" s", where...))
}

// asTimestamp reads a column of dates or times as ddrun's own, in UTC.
func (s Site) asTimestamp(c plans.Column, x string) (string, error) {
	switch c.Type.Kind {
	case plans.Date, plans.Timestamp:
		return "CAST(" + x + " AS " + s.Dialect.Cast(timestamp) + ")", nil
	case plans.TimestampTZ:
		return s.Dialect.Parse(timestamp, s.Dialect.Text(plans.Type{Kind: c.Type.Kind, Size: 6}, x)), nil
	}
	return "", Invalid(fmt.Sprintf("%s is %s, not a date or timestamp; declare its type, or cast it", c.Name, c.Type))
}

// comparable reports whether every platform can match the two types, and in the same way.
func comparable(a, b plans.Type) bool {
	return asDecimal(a).Kind == asDecimal(b).Kind || holds(a, b) || holds(b, a)
}

func (p *load) stageList() error {
	in, list, listed := *p.f.List, p.e.Detection.List, p.listed()
	carried, err := p.inputs(p.f, "the list", in, list.Key)
	if err != nil {
		return fmt.Errorf("%w; map its columns with `key:`, or name the source's with `source_key`", err)
	}
	hashed := p.e.Kind != model.Store && len(p.e.Detection.SourceKey) == 0
	listed = slices.Clone(listed)
	for i, c := range listed {
		if hashed {
			listed[i].input = p.hashOf(keyOwner(p.e), carried, input, nil)
		} else if listed[i].input = carried[i].input; !comparable(c.Type, carried[i].Type) {
			return Invalid(fmt.Sprintf("the list's column %s is %s, but %s is %s; cast it in a query",
				carried[i].Name, carried[i].Type, c.Name, c.Type))
		} else if collated := carried[i].Type; c.Type.Kind == plans.Text {
			collated.Collation = c.Type.Collation
			listed[i].input = p.convert(carried[i].Type, collated, carried[i].input)
		}
	}
	var extra []string
	if list.DeletedWhen != "" {
		extra = append(extra, oneIf("("+userSQL(list.DeletedWhen)+")")+" AS ddrun_listed")
	}
	if list.LatestBy != "" {
		latest, err := p.inputs(p.f, "the list", in, []string{list.LatestBy})
		if err != nil {
			return err
		}
		at := latest[0].input
		extra = append(extra, over("RANK()", listed.each(input), oneIf(at+" IS NULL")+", "+at+" DESC")+" AS ddrun_rank")
	}
	keys := p.fix("list", in, list.Derived, listed, extra, listed.names())
	if list.LatestBy != "" {
		keys = filtered(keys, "s.ddrun_rank = 1")
		p.b.check("check the list's latest events",
			"the list has latest events of one key that share a time and disagree about the delete; give `latest_by` a column without such ties",
			groupBy(selectFrom(p.text(listed, "s"), keys+" s", p.hasKey(listed, "s")), listed.of("s"))+nl+"HAVING MIN(s.ddrun_listed) < MAX(s.ddrun_listed)")
	}
	keys = filtered(keys, when(list.DeletedWhen != "", "s.ddrun_listed = 1"))
	p.list = p.withKeys(keys, p.list)
	return nil
}

// hasKey excludes the NULL keys, unless they can match.
func (p *load) hasKey(cs columns, alias string) string {
	return and(cs.each(func(c column) string { return when(!c.nullable, c.of(alias)+" IS NOT NULL") })...)
}

// withKeys unites lists.
func (p *load) withKeys(lists ...string) string {
	if lists = given(lists...); len(lists) == 1 {
		return lists[0]
	}
	for i, list := range lists {
		lists[i] = selectFrom(p.listed().of("k"), list+" k")
	}
	return sub(unionAll(lists...))
}
