package planner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// format is where another tool keeps a row's validity, and the prefix of its other own columns.
type format struct{ from, to, deleted, prefix string }

var formats = map[string]format{
	"dbt":     {"dbt_valid_from", "dbt_valid_to", "dbt_is_deleted", "dbt_"},
	"sqlmesh": {"valid_from", "valid_to", "", "valid_"},
	"dlt":     {"_dlt_valid_from", "_dlt_valid_to", "", "_dlt_"},
}

// Formats lists the tools whose history can be adopted.
func Formats() []string { return slices.Sorted(maps.Keys(formats)) }

// Adoption is another tool's history, read in the shape of the entity's source.
type Adoption struct {
	Site
	facts Facts
	notes []string
}

// Adopting reads a history table whose times without a zone are local to zone.
func (s Site) Adopting(f *Facts, history Input, name, zone string) (*Adoption, error) {
	e, a := f.Entity, &Adoption{Site: s, facts: *f}
	preset, ok := formats[strings.ToLower(name)]
	switch {
	case !ok:
		return nil, Invalid("--format must be one of " + strings.Join(Formats(), ", "))
	case e.Kind != model.Store && e.Kind != model.Satellite || e.VersionsBy != "":
		return nil, Invalid("only a store entity or a satellite without `versions_by` can adopt history")
	case zone != "UTC" && s.Dialect.ToUTC == nil:
		return nil, Invalid(s.Dialect.Name + " has no IANA time zones; adopt from a view that gives the times in UTC")
	case len(f.State.Changes) > 0:
		return nil, Refusal("the entity has history already; adopt into a new `table:`, or take its loads back with `ddrun undo --to`")
	}
	picked, err := a.validity(history, preset, zone)
	if err != nil {
		return nil, err
	}
	if _, err := Pick(history.Columns, Underived(e.Sources[0], e.Sources[0].Key)); err != nil {
		return nil, Invalid("the history " + err.Error())
	}
	in := Input{Columns: slices.Clone(f.Sources[0].Columns)}
	for i, c := range in.Columns[:len(in.Columns)-len(e.Sources[0].Derived)] {
		value := s.Dialect.TypedNull(c.Type)
		if j, ok := lookup(history.Columns, c.Name); ok {
			// Tools change types; the wider one loses nothing, and else the source's is the truth.
			theirs := history.Columns[j]
			in.Columns[i].Type, _ = s.common(c.Type, theirs.Type)
			value = s.retype(theirs.Type, in.Columns[i].Type, "h."+s.Dialect.Quote(theirs.Name))
		} else if e.Treatment(c.Name) != model.Ignore {
			a.notes = append(a.notes, "the history has no column "+c.Name+", so the next load will add a version where it has a value")
		}
		picked = append(picked, value+" AS "+s.Dialect.Quote(c.Name))
	}
	for _, c := range history.Columns {
		if _, ok := lookup(in.Columns, c.Name); !ok && !strings.HasPrefix(strings.ToLower(c.Name), preset.prefix) {
			a.notes = append(a.notes, "left out the column "+c.Name+", which the source does not have")
		}
	}
	in.from = sub(selectFrom(picked, history.from+" h"))
	a.facts.Sources = []Input{in}
	return a, nil
}

// Underived is those of the names that the source itself has to bring.
func Underived(source model.Source, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(source.Derived, func(d model.Derived) bool { return strings.EqualFold(d.Name, name) })
	})
}

// retype takes a value to a type that need not hold its own, by way of its text.
func (s Site) retype(from, to plans.Type, x string) string {
	switch {
	case comparable(from, to):
		return s.convert(from, to, x)
	case to.Kind == plans.Text:
		return s.Dialect.Text(from, x)
	}
	return s.Dialect.Parse(to, s.Dialect.Text(from, x))
}

// validity selects ddrun_from, ddrun_to and ddrun_marker. Tools end open rows with NULL or with a
// far date of the user's choice.
func (a *Adoption) validity(history Input, preset format, zone string) ([]string, error) {
	times, err := Pick(history.Columns, []string{preset.from, preset.to})
	if err != nil {
		return nil, Invalid("the history " + err.Error() + "; check --format")
	}
	var plain, utc [2]string
	for i, c := range times {
		if plain[i], err = a.asTimestamp(c, "h."+a.Dialect.Quote(c.Name)); err != nil {
			return nil, err
		}
		if utc[i] = plain[i]; c.Type.Kind != plans.TimestampTZ && zone != "UTC" {
			utc[i] = a.Dialect.ToUTC(plain[i], a.Dialect.String(zone))
		}
	}
	marker := never
	if i, ok := lookup(history.Columns, preset.deleted); ok {
		c := history.Columns[i]
		marker = "LOWER(" + a.Dialect.Text(c.Type, "h."+a.Dialect.Quote(c.Name)) + ") IN ('true', '1')"
	}
	return []string{
		utc[0] + " AS ddrun_from", oneIf(marker) + " AS ddrun_marker",
		choose(plain[1]+" < "+a.at(a.facts.State.Now.AddDate(1, 0, 0)), utc[1], a.at(openEnd)) + " AS ddrun_to",
	}, nil
}

// LastTime is the query for the history's latest time. That becomes the adoption's load time, so
// that any later one can follow.
func (a *Adoption) LastTime() string {
	latest := "MAX(" + choose("s.ddrun_to < "+a.at(openEnd), "s.ddrun_to", "s.ddrun_from") + ")"
	return finish(selectFrom([]string{a.Dialect.Text(timestamp, latest)}, a.facts.Sources[0].from+" s"))
}

// Plan copies the live versions, and makes a tombstone wherever none follows. The other tool's own
// markers are dropped, since they fill just those spaces.
func (a *Adoption) Plan(run Run) (plan plans.Plan, notes []string, err error) {
	p, err := a.begin("adopt", &a.facts, run)
	if err != nil {
		return plan, nil, err
	}
	if !p.validTo.present() {
		return plan, nil, Invalid("the entity keeps no versions, so it cannot hold history; make an attribute scd2")
	}
	b, in, source := p.b, a.facts.Sources[0], p.e.Sources[0]
	b.memory(run)
	mark, _ := p.nullKey(in, source)
	next := over("LEAD(s.ddrun_from)", p.key.of("s"), "s.ddrun_from")
	versions := selectFrom(append(p.key.plus(p.active()...).as(input), mark, "s.ddrun_from", "s.ddrun_to"), b.open(in, source.Derived)+" s",
		"s.ddrun_marker = 0", or("s.ddrun_from IS NULL", "s.ddrun_from <> s.ddrun_to"))
	p.raw = b.scratch("source", "read the history once",
		selectFrom([]string{"s.*", "COALESCE(" + next + ", " + p.at(openEnd) + ") AS ddrun_next"}, sub(versions)+" s"))

	b.reading("judge")
	const ends = "s.ddrun_to < s.ddrun_next"
	isLast := "s.ddrun_next = " + p.at(openEnd)
	counted := p.sourceTally()
	counted.counts = append(counted.counts, Inserted, isLast, Deleted, ends)
	b.measure("count", counted)
	p.checkKeys()
	keys := func(where ...string) string {
		return distinct(selectFrom(p.text(p.key, "s"), p.raw+" s", or(where...)))
	}
	b.check("check each key's rows", "the history is damaged: some keys have rows that overlap, end before they start or have no start",
		keys("s.ddrun_from IS NULL", "s.ddrun_to < s.ddrun_from", "s.ddrun_next < s.ddrun_to"))
	if !p.flag.present() {
		b.check("check for deletes", fmt.Sprintf("the history holds %s delete(s), which need `delete_detection` on the entity", plans.Param(Deleted)),
			keys(ends), plans.Any(Deleted))
	}
	version, tombstone := p.version("s", p.loadedFrom("s")), p.tombstone("s", p.loadedFrom("s"))
	version.from, version.to, tombstone.from, tombstone.to = "s.ddrun_from", "s.ddrun_to", "s.ddrun_to", "s.ddrun_next"
	rows := func(r row, where ...string) string { return selectFrom(p.values(p.main, r), p.raw+" s", where...) }
	live := rows(version)
	if p.Dialect.RowStore {
		// Later loads read fewer pages if the current rows lie together.
		live = unionAll(rows(version, "s.ddrun_to < "+p.at(openEnd)), rows(version, "s.ddrun_to = "+p.at(openEnd)))
	}
	return p.conclude("adopt", func() {
		if held := p.side(model.HeldTable); held != nil {
			p.apply(b, changeSet{table: held, insert: selectFrom(p.values(held, version), p.raw+" s", ends, isLast)})
		}
		p.apply(b, changeSet{table: p.main, insert: unionAll(live, when(p.flag.present(), rows(tombstone, ends)))})
	}), append(a.notes, p.notes...), nil
}
