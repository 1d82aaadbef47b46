package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// Probe is a query that shows whether a part of the model can run, without reading a row.
type Probe struct{ Setting, Query string }

// Probes gives one for each piece of the user's SQL that inspection has not tried, and for each table that
// the catalog alone has described: a row security policy would keep a load from reading it.
func Probes(t state.Target, found *layout.Inspection) (probes []Probe, err error) {
	l, err := layout.ForLoad(t, found)
	if err != nil {
		return nil, err
	}
	e := l.Entity
	try := func(setting, users, value string, in layout.Input, derived []model.Derived) {
		if users != "" {
			probes = append(probes, Probe{setting, sql.Finish(sql.Select([]string{value + " AS ddrun_try"}, sql.Sub(in.Probe(t.Speller, derived))+" s"))})
		}
	}
	matches := func(condition string) string { return sql.OneIf("(" + sql.User(condition) + ")") }
	for i, source := range e.Sources {
		try("deduplicate.order_by", source.OrderBy, "RANK() OVER (ORDER BY "+sql.NullsLast(source.OrderBy)+")", found.Sources[i], source.Derived)
	}
	for i, source := range e.Sources {
		for _, rule := range e.Quality {
			try("the quality rule "+rule.Name, rule.SQL, matches(rule.SQL), found.Sources[i], source.Derived)
		}
	}
	try("deleted_when", e.Detection.DeletedWhen, matches(e.Detection.DeletedWhen), found.Sources[0], e.Sources[0].Derived)
	if list := e.Detection.List; list != nil {
		try("the list's deleted_when", list.DeletedWhen, matches(list.DeletedWhen), *found.List, list.Derived)
	}
	for _, in := range found.Inputs() {
		if in.Table != nil {
			probes = append(probes, Probe{"read " + in.Table.Name.String(), in.Probe(t.Speller, nil)})
		}
	}
	source := sql.Sub(sql.Select(append(commonColumns(l).Of("s"), "1 AS ddrun_one"), sql.Sub(found.Sources[0].Probe(t.Speller, e.Sources[0].Derived))+" s"))
	for _, check := range e.Guard.Checks {
		probes = append(probes, Probe{"the check " + check.Name, sql.Finish(checkQuery(check, source))})
	}
	return probes, nil
}
