package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// What a delivered row means for its key, in the column ddrun_case.
const (
	isNew        = "'new'"
	isChanged    = "'changed'"    // an scd2 value differs
	isCorrected  = "'corrected'"  // an scd1 value differs, and no scd2 value
	isReturned   = "'returned'"   // the key was deleted
	isSuppressed = "'suppressed'" // the key is in the deleted set
	isSame       = "'same'"       // only an scd0 value differs
)

func cases(values ...string) string { return "d.ddrun_case IN (" + strings.Join(values, ", ") + ")" }

// diff keeps the source rows that are not just their key's live row again. Everything after it
// costs in proportion to the change.
func (p *load) diff() {
	p.addRestorable()
	joins := leftJoin(p.current(), "c", p.match(p.key, "c", "s"))
	isAbsent, inSet := p.locator().of("c")+" IS NULL", never
	if p.list != "" && p.recordsDeletes() {
		joins += leftJoin(p.deleted, "d", p.match(p.key, "d", "s"))
		inSet = "d.ddrun_stored IS NOT NULL"
	}
	differs := func(histories ...model.History) string { return p.differ(p.attrs.treated(histories...), "s", "c") }
	unequal := func(values ...string) string {
		return or(append([]string{isAbsent, p.isTombstone("c"), inSet}, values...)...)
	}
	source, compared := p.source, p.active()
	if p.e.Kind == model.Hub || p.e.Kind == model.Link {
		compared = nil // the hash key stands for all of them
	}
	if p.e.HashRows {
		source = sub(selectFrom([]string{"s.*"}, source+" s"+joins, unequal(p.hash.of("c")+" IS NULL",
			p.hash.of("c")+" <> "+p.rowHash(p.loadedFrom("s")),
			p.differ(compared.where(func(c column) bool { return !p.hashable(c) }), "s", "c"))))
	}
	picked := slices.Concat(p.key.as(p.storedSpelling("s")), p.active().of("s"), given(
		p.locator().of("c"), when(p.softDeletes(), "s.ddrun_listed"),
		choose(inSet, isSuppressed, isAbsent, isNew, p.isTombstone("c"), isReturned,
			differs(model.SCD2), isChanged, differs(model.SCD1), isCorrected, isSame)+" AS ddrun_case",
		oneIf(differs(model.SCD1))+" AS ddrun_scd1"))
	carried := p.key.plus(p.active()...).plus(p.locator()).plus(p.listedMark(), column{q: "ddrun_case"}, column{q: "ddrun_scd1"})
	for _, c := range p.attrs.where(p.carriedOver) {
		picked, carried = append(picked, c.of("c")+" AS "+p.was(c).q), append(carried, p.was(c))
	}
	p.delivered = p.b.scratch("delivered", "find the new and changed rows",
		selectFrom(picked, source+" s"+joins, unequal(p.differ(compared, "s", "c"))), append(p.key.names(), "ddrun_case")...)
	p.b.exec("expect small joins again", when(p.e.Detection.Method == model.FullSet, p.Dialect.AnyJoins))

	outcomes := count(p.delivered+" d", Inserted, cases(isNew), Updated, cases(isChanged, isCorrected),
		Restored, cases(isReturned), Suppressed, cases(isSuppressed))
	p.settleRepeats(p.delivered, p.key, carried, outcomes)
}

func (p *load) softDeletes() bool { return p.e.Detection.DeletedWhen != "" }

// listedMark is the column that says whether a row matches `deleted_when`.
func (p *load) listedMark() column {
	return column{q: when(p.softDeletes(), "ddrun_listed"), Column: plans.Column{Type: smallint}}
}

// carriedOver reports whether a delivered row leaves the attribute as it is stored.
func (p *load) carriedOver(c column) bool {
	return c.history == model.SCD0 && p.e.Kind != model.Hub && p.e.Kind != model.Link || c.history == model.Ignore && !p.validFrom.present()
}

// was is the column in which a delivered row carries an attribute's stored value.
func (p *load) was(c column) column {
	return column{q: fmt.Sprintf("ddrun_was%d", slices.IndexFunc(p.attrs, func(a column) bool { return a.q == c.q })+1)}
}

// addRestorable counts held values as delivered once their key is on the keep list again.
func (p *load) addRestorable() {
	held := p.side(model.HeldTable)
	if held == nil || !p.keepsList() {
		return
	}
	cs := p.key.plus(p.active()...)
	restorable := p.b.scratch("restorable", "find the held rows that are listed again", selectFrom(cs.of("h"), p.rows(held)+" h",
		"NOT "+p.among(p.key, "h", p.deleted), "NOT "+p.among(p.key, "h", p.source)), p.key.names()...)
	p.source = sub(unionAll(selectFrom(cs.of("s"), p.source+" s"), selectFrom(cs.of("r"), restorable+" r")))
}

func (p *load) keepsList() bool { return p.e.Detection.Method == model.FullSet && p.list != "" }

// repeats holds if some key that matters has more than one source row.
var repeats = plans.Condition{Sum: []string{"key_rows"}, Above: 100, PercentOf: "keys"}

// settleRepeats takes the load's counts and leaves one row per identity in a scratch table. Only
// the identities in that table are searched for repeats: those of any other equal its stored row,
// and so each other.
func (p *load) settleRepeats(table string, identity, carried columns, outcomes ...tally) {
	b := p.b
	b.measure("count", slices.Concat([]tally{
		p.sourceTally(),
		countRows("keys", distinct(selectFrom(identity.of("d"), table+" d"))),
		countRows("key_rows", selectFrom([]string{"1 AS ddrun_one"}, p.source+" s", p.among(identity, "s", table))),
	}, outcomes, p.guardTallies())...)
	p.checkKeys()
	b.onlyIf(repeats, func() {
		unique := p.collapse(table, identity, carried)
		b.exec("keep one row of each key", "DELETE FROM "+table, insertInto(table, carried, selectFrom(carried.of("u"), unique+" u")))
		if len(outcomes) > 0 {
			b.measure("count again", outcomes...)
		}
	})
}

// collapse picks one row per identity, and refuses if a source row says something else.
func (p *load) collapse(rows string, identity, carried columns) (unique string) {
	numbered := selectFrom(append(carried.of("d"), over("ROW_NUMBER()", identity.of("d"), identity[0].of("d"))+" AS ddrun_n"), rows+" d")
	unique = p.b.scratch("unique", "collapse repeated keys", selectFrom(carried.of("d"), sub(numbered)+" d", "d.ddrun_n = 1"), identity.names()...)
	fix := "pick one with `deduplicate: {order_by: ...}`"
	if p.e.Sources[0].OrderBy != "" {
		fix = "they tie under `deduplicate.order_by`, so add a column to it"
	} else if p.e.Kind == model.Hub || p.e.Kind == model.Link {
		fix = "different natural keys have one hash under this `hash` profile"
	}
	p.b.check("check that repeated keys agree", "the source has conflicting rows for one key; "+fix,
		distinct(selectFrom(p.text(identity, "u"), p.source+" s"+innerJoin(unique, "u", p.match(identity, "u", "s")),
			p.differ(p.active().plus(p.listedMark()), "s", "u"))))
	return unique
}

func (p *load) sourceTally() tally {
	nullKey := "s.ddrun_nullkey = 1"
	if p.e.Kind == model.Store {
		nullKey = p.key.anyNull("s")
	}
	t := count(p.raw+" s", SourceRows, when(p.f.Sources[0].upstream != nil, "s.ddrun_listed = 0"))
	if !p.e.NullableKey {
		t.counts = append(t.counts, "null_keys", nullKey)
	}
	if p.e.VersionsBy != "" {
		t.counts = append(t.counts, "bad_times", or(p.validFrom.of("s")+" IS NULL", p.validFrom.of("s")+" >= "+p.at(openEnd)))
	}
	if p.e.Kind == model.Tracking {
		t.counts = append(t.counts, p.trackingCounts()...)
	}
	return t
}

func (p *load) checkKeys() {
	if !p.e.NullableKey {
		p.b.check("check for NULL keys", fmt.Sprintf("%s source row(s) have a NULL in the key (%s); fix the source%s", plans.Param("null_keys"),
			strings.Join(p.e.Sources[0].Key, ", "), when(p.e.Kind == model.Store, ", or set `nullable_key: true`")), "", plans.Any("null_keys"))
	}
	if p.e.VersionsBy != "" {
		p.b.check("check the version times", fmt.Sprintf("%s source row(s) have no usable time in %s: it is NULL, or not before the open end",
			plans.Param("bad_times"), p.e.VersionsBy), "", plans.Any("bad_times"))
	}
}

// first reports whether the source can go straight into a new table.
func (p *load) first() bool {
	return p.main.stored == nil && p.list == "" && len(p.run.Slices) == 0 && p.e.Kind != model.Tracking
}

// fillEmpty plans a first load, which has nothing to compare with and so copies nothing aside.
func (p *load) fillEmpty() (write func()) {
	b := p.b
	b.measure("count", p.sourceTally(), countRows(Inserted, distinct(selectFrom(p.key.of("s"), p.source+" s"))))
	repeats := plans.Condition{Sum: []string{SourceRows}, Above: 100, PercentOf: Inserted}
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
