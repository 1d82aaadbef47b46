package planner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// detect fills the deleted set, which is all that depends on the method. Beside each key it keeps
// what the later steps need of the current row: ddrun_stored, ddrun_live, ddrun_exempt, the locator
// and the values that outlast a delete.
func (p *load) detect() error {
	rows, gone := p.judged()
	picked := func(key, exempt string) []string {
		stored := p.locator().of("c") + " IS NOT NULL"
		return slices.Concat(p.key.as(p.storedSpelling(key)), p.outlasting().plus(p.locator()).of("c"), []string{
			oneIf(stored) + " AS ddrun_stored", choose(gone, "0", stored, "1", "0") + " AS ddrun_live", exempt + " AS ddrun_exempt",
		})
	}
	live := when(gone != never, "NOT ("+gone+")")
	if p.recordsDeletes() {
		live = p.isLive("c")
	}
	undelivered := "NOT " + p.among(p.key, "c", p.source)
	var query string
	switch method := p.e.Detection.Method; {
	case p.list != "":
		in := func(alias string) string {
			return when(method == model.FullSet, "NOT ") + p.among(p.listed(), alias, p.fullList())
		}
		// A delivered row is judged by its own values where those can differ from the stored ones.
		byValue := len(p.e.Detection.SourceKey) > 0
		arriving := sub(distinct(selectFrom(p.key.of("s"), p.source+" s", in("s"))))
		query = unionAll(
			selectFrom(picked("c", "0"), rows+" c", in("c"), when(byValue, undelivered)),
			selectFrom(picked("s", "0"), arriving+" s"+leftJoin(rows, "c", p.match(p.key, "c", "s")),
				when(!byValue, p.locator().of("c")+" IS NULL")))
	case method == model.PartialSet:
		joins, inScope, exempt, err := p.slices()
		if err != nil {
			return err
		}
		scope := p.b.scratch("scope", "find the live rows in those slices",
			selectFrom(picked("c", oneIf(exempt)), rows+" c"+joins, live, inScope), p.key.names()...)
		query = selectFrom([]string{"c.*"}, scope+" c", undelivered)
		p.tallies = append(p.tallies, count(scope+" c", Live, "", "live_guarded", "c.ddrun_exempt = 0"),
			countRows(Uncovered, p.Dialect.Top(selectFrom([]string{"1 AS ddrun_one"}, rows+" c"+joins, live, "NOT ("+inScope+")"), 1)))
	case method == model.FullSet:
		query = when(!p.sharesPass(), selectFrom(picked("c", "0"), rows+" c", undelivered))
	default:
		return nil
	}
	limit := p.e.Guard.MaxDeleted
	if method := p.e.Detection.Method; method == model.FullSet && !p.sharesPass() || method == model.DeletedSet && limit != nil && limit.Percent {
		p.tallies = append(p.tallies, countRows(Live, selectFrom([]string{"1 AS ddrun_one"}, rows+" c", live)))
	}
	p.b.exec("expect to join whole tables", when(p.e.Detection.Method == model.FullSet, p.Dialect.BulkJoins))
	if query != "" {
		p.keepDeleted(query)
	}
	return nil
}

func (p *load) keepDeleted(query string) {
	p.deleted = p.b.scratch("deleted", "find the deleted keys", query, append(p.key.names(), "ddrun_live")...)
}

// wholeSource reports whether every live key is either delivered or deleted.
func (p *load) wholeSource() bool {
	return p.e.Detection.Method == model.FullSet && p.list == "" && p.recordsDeletes()
}

// storedSpelling prefers a text key as it is stored, since the database may match another spelling
// of it. The current row's alias is c.
func (p *load) storedSpelling(alias string) func(column) string {
	return func(c column) string {
		if alias == "c" || c.Type.Kind != anyText.Kind || p.e.Kind != model.Store {
			return c.of(alias)
		}
		return "COALESCE(" + c.of("c") + ", " + c.of(alias) + ")"
	}
}

// outlasting is the attributes whose stored values are still needed after a delete.
func (p *load) outlasting() columns {
	held := p.side(model.HeldTable) != nil
	return p.attrs.where(func(c column) bool { return held || p.survivesDelete(c) })
}

// fullList adds the keys that remember_early kept. On a repeat of the last load's time, those that
// the last load applied count again.
func (p *load) fullList() string {
	if !p.e.Detection.RememberEarly {
		return p.list
	}
	applied := ""
	if p.repeated() {
		applied = filtered(p.current(), p.isTombstone("s"), p.loaded.of("s")+" = "+p.now)
	}
	return p.withKeys(p.list, p.rows(p.side(model.EarlyTable)), applied)
}

func (p *load) deletedOrNone() string {
	if p.deleted == "" {
		return p.noRows(p.key)
	}
	return p.deleted
}

// slices stores the load's slices. It returns the joins that attach them to the stored row c, and
// the conditions for that row to be in scope and to be in a slice given by hand.
func (p *load) slices() (joins, inScope, exempt string, err error) {
	cs, _ := p.named(p.e.Detection.Slice, "")
	for i := range cs {
		cs[i].nullable = true
	}
	parts := []string{distinct(selectFrom(append(cs.of("s"), "0 AS ddrun_manual"), p.source+" s"))}
	for _, slice := range p.run.Slices {
		values, err := p.sliceValues(cs, slice)
		if err != nil {
			return "", "", "", err
		}
		parts = append(parts, p.oneRow(append(values, "1")))
	}
	table := p.b.scratch("slices", "find the slices of this load", unionAll(parts...), cs.names()...)
	groups := []columns{cs}
	if p.e.Detection.Operator != "tuple" {
		groups = slices.Collect(slices.Chunk(cs, 1))
	}
	var matched, manual []string
	for i, group := range groups {
		alias := fmt.Sprintf("v%d", i+1)
		values := groupBy(selectFrom(append(group.of("s"), "MAX(s.ddrun_manual) AS ddrun_manual"), table+" s"), group.of("s"))
		joins += leftJoin(sub(values), alias, p.match(group, "c", alias))
		matched, manual = append(matched, alias+".ddrun_manual IS NOT NULL"), append(manual, alias+".ddrun_manual = 1")
	}
	combine := and
	if p.e.Detection.Operator == "or" {
		combine = or
	}
	return joins, combine(matched...), combine(manual...), nil
}

func (p *load) sliceValues(cs columns, slice map[string]string) ([]string, error) {
	values := make([]string, len(cs))
	for _, name := range slices.Sorted(maps.Keys(slice)) {
		if i, ok := lookup(cs.plain(), name); ok {
			value, err := p.typed(cs[i], slice[name])
			if err != nil {
				return nil, err
			}
			// A bare literal would neither pad nor unite with Oracle's CHAR and NVARCHAR2.
			if t := cs[i].Type; t.Kind == plans.Text && slice[name] != "" && len(slice[name]) <= t.Size && (t.Fixed || !t.Narrow) {
				value = p.Dialect.Literal(t, slice[name])
			}
			values[i] = value
		}
	}
	if len(slice) != len(cs) || slices.Contains(values, "") {
		return nil, Invalid("--slice must name each slice column once: " + strings.Join(cs.plainNames(), "=…,") + "=…")
	}
	return values, nil
}
