package planner

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Erased is the measure of the history rows that an erase removes.
const Erased = "erased"

// naturalKey is a vault entity's natural key as its hub or link stores it, or else as text.
func (l *layout) naturalKey() (natural columns, stored bool) {
	owner := keyOwner(l.e)
	t := table{stored: l.f.Catalog.Find(l.Dialect, l.Object(owner, ""))}
	stored = t.stored != nil
	for _, name := range naturalNames(owner) {
		c, ok := t.storedColumn(name)
		if !ok {
			c, stored = plans.Column{Name: name, Type: anyText}, false
		}
		c.Type.Fixed = false
		natural = append(natural, l.column(c.Name, c.Type))
	}
	return natural, stored
}

// isKey finds the rows of a key that a user typed. A vault key is its natural values.
func (l *layout) isKey(values []string) (string, error) {
	natural, owner := l.key, keyOwner(l.e)
	if l.e.Kind != model.Store {
		natural, _ = l.naturalKey()
	}
	if len(values) != len(natural) {
		return "", Invalid(fmt.Sprintf("--key needs %d value(s), for %s", len(natural), strings.Join(natural.plainNames(), ", ")))
	}
	natural = slices.Clone(natural)
	var conditions []string
	for i, c := range natural {
		value, err := l.typed(c, values[i])
		if err != nil {
			return "", err
		}
		natural[i].input, conditions = value, append(conditions, c.q+" = "+value)
		// Nothing typed is NULL where the key may be, and else the empty text.
		if values[i] == "" && c.nullable {
			conditions[i] = c.q + " IS NULL"
		} else if values[i] == "" && c.Type.Kind == plans.Text {
			conditions[i] = c.q + " = ''"
		}
	}
	if l.e.Kind != model.Store {
		return l.key[0].q + " = " + l.hashOf(owner, natural, input, nil), nil
	}
	return and(conditions...), nil
}

// History is the query for a key's rows in time order, or for the one that held at a time.
func (s Site) History(f *Facts, key []string, asOf time.Time) (query string, shown []plans.Column, err error) {
	l, err := s.storedLayout(f)
	if err != nil {
		return "", nil, err
	}
	isKey, err := l.isKey(key)
	if err != nil {
		return "", nil, err
	}
	relation, validTo := l.main.q, l.validTo
	if l.e.Kind == model.Tracking {
		relation, validTo = sub(l.result()), l.own(s.Project.Naming.ValidTo, timestamp)
	}
	held := ""
	if !asOf.IsZero() {
		if !l.validFrom.present() {
			return "", nil, Invalid("--as-of needs an entity that keeps versions")
		}
		held = and(l.validFrom.of("h")+" <= "+s.at(asOf), validTo.of("h")+" > "+s.at(asOf))
	}
	cs := columns{}.plus(l.validFrom, validTo, l.flag).plus(l.key...).plus(l.attrs...).plus(l.loaded)
	query = selectFrom(s.text(cs, "h"), relation+" h", isKey, held) + when(l.validFrom.present(), nl+"ORDER BY "+l.validFrom.of("h"))
	return finish(query), cs.plain(), nil
}

// Erase plans the physical removal of a key from all of an entity's tables.
func (s Site) Erase(f *Facts, run Run, key []string) (plans.Plan, error) {
	l, err := s.storedLayout(f)
	if err != nil {
		return plans.Plan{}, err
	}
	isKey, err := l.isKey(key)
	if err != nil {
		return plans.Plan{}, err
	}
	b := s.script("erase from "+f.Entity.Name, s.tag(f.Entity))
	b.writing("erase")
	b.confirm()
	b.measure("count the key's rows", countRows(Erased, selectFrom([]string{"1 AS ddrun_one"}, l.main.q+" h", isKey)))
	// History goes last, so that an erase which was cut short still shows and is run again.
	for _, t := range slices.Backward(l.tables()) {
		if !slices.ContainsFunc(l.key, func(c column) bool { return !t.columns.has(c) }) {
			b.exec("erase from "+t.name.Table, "DELETE FROM "+t.q+" WHERE "+isKey)
		}
	}
	b.exec("record the erase", s.Outcome("erase", f, Run{ID: run.ID}, "erased", "", nil))
	return b.done(), nil
}
