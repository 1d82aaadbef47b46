package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// A carried column is one of ddrun's own whose value comes with a delivered row: its source system, or its verdict
// under the quality rules. It is stored like an untracked attribute, and rows that differ only in it are the same.

const errorCountName, errorDescriptionName, qualityIDName = "bg_errorcount", "bg_errordescription", "bg_dataquality_id"

// IsCarried reports whether an attribute is such a column.
func (l *Layout) IsCarried(c sql.Column) bool {
	return model.HasName(l.Definition.Carried, c.Name) || l.Kind.HoldsNaturalKey && l.isSystem(c)
}

func (l *Layout) isSystem(c sql.Column) bool {
	return strings.EqualFold(c.Name, l.Project.Naming.SourceSystem)
}

// carriedMode retires a column whose setting is gone.
func (l *Layout) carriedMode(c sql.Column) model.History {
	if l.isSystem(c) && hasSystem(l.Entity) || !l.isSystem(c) && l.Entity.Quality != nil {
		return model.Untracked
	}
	return model.Ignore
}

// Verdict is the carried columns of the quality rules, while the entity has any.
func (l *Layout) Verdict() sql.Columns {
	return l.Active().Where(func(c sql.Column) bool { return l.IsCarried(c) && !l.isSystem(c) })
}

// System is the column of the source system, where the entity has one.
func (l *Layout) System() sql.Column {
	if i := slices.IndexFunc(l.Attrs, l.isSystem); i >= 0 && (l.IsCarried(l.Attrs[i]) || l.Entity.Kind == model.Tracking) {
		return l.Attrs[i]
	}
	return sql.Column{}
}

// Compared is the loaded attributes in which two rows of one key can disagree.
func (l *Layout) Compared() sql.Columns {
	return l.Active().Where(func(c sql.Column) bool { return !l.IsCarried(c) })
}

func hasSystem(e *model.Entity) bool {
	return e.Kind == model.Hub || e.Kind == model.Link || e.Kind == model.Satellite && e.Sources[0].System+e.Sources[0].SystemColumn != ""
}

func sourceSystemColumn(t state.Target, found *Inspection, n int) (sql.Column, error) {
	c, source := t.OwnColumn(t.Project.Naming.SourceSystem, sql.Varchar(255)), found.Entity.Sources[n]
	switch {
	case source.System != "":
		return c.With(t.Literal(c.Type, source.System)), nil
	case source.SystemColumn == "":
		return c.With(t.NullOf(c)), nil
	}
	named, err := InputColumns(t, found, "`source_system` does not fit the source, which", found.Sources[n], []string{source.SystemColumn})
	if err != nil {
		return c, err
	}
	return c.With(t.Text(named[0].Type, named[0].Input)), nil
}

// Failures has a working column for each quality rule, which is 1 for a source row that fails it. A row that stands
// for a delete has no values to judge.
func Failures(e *model.Entity) (marks sql.Columns) {
	for i, rule := range e.Quality {
		fails := sql.And("NOT ("+sql.User(rule.SQL)+")", sql.When(e.Fed(), DeleteMark.Of("s")+" = 0"),
			sql.When(e.Detection.DeletedWhen != "", sql.OneIf("("+sql.User(e.Detection.DeletedWhen)+")")+" = 0"))
		marks = append(marks, sql.Working("ddrun_fails"+strconv.Itoa(i+1)).With(sql.OneIf(fails)))
	}
	return marks
}

func verdictColumns(t state.Target, e *model.Entity) sql.Columns {
	marks := Failures(e)
	if marks == nil {
		return nil
	}
	count := "(" + strings.Join(marks.Each(sql.Input), " + ") + ")"
	var names []string
	for i, rule := range e.Quality {
		names = append(names, sql.Case(marks[i].Input+" = 1", t.String(rule.Name+", "), t.String("")))
	}
	// No name holds a comma, so only the last separator meets another.
	listed := t.Replaced(t.Concatenated(append(names, t.String(","))...), ", ,", "")
	ifFailing := func(c sql.Column, value string) sql.Column {
		return c.With(sql.Case(count+" > 0", fmt.Sprintf("CAST(%s AS %s)", value, t.Cast(c.Type))))
	}
	return sql.Columns{
		t.OwnColumn(errorCountName, sql.Smallint).With(count),
		ifFailing(t.OwnColumn(errorDescriptionName, sql.Varchar(model.MaxRuleNames)), listed),
		ifFailing(qualityID(t), state.AttemptID),
	}
}

func qualityID(t state.Target) sql.Column { return t.OwnColumn(qualityIDName, sql.Varchar(32)) }

// qualityColumns are those of the table that has a row for each load and rule.
func (l *Layout) qualityColumns() sql.Columns {
	return sql.Columns{
		qualityID(l.Target), l.OwnColumn("rule_name", sql.Varchar(255)), l.OwnColumn("failed_rows", sql.Bigint), l.OwnColumn("source_rows", sql.Bigint), l.Loaded,
	}
}
