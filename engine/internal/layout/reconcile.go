package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// reconcile gives each delivered column the name and type under which it is stored, and adds the
// stored columns that have been retired.
func (l *Layout) reconcile(delivered Shape) (s Shape, err error) {
	lengths := map[string]int{}
	for _, c := range delivered.Key {
		if c, _, err = l.asStored(c, false); err != nil {
			return s, err
		}
		s.Key = s.Key.Plus(c)
	}
	for _, c := range delivered.Attrs {
		c, length, err := l.asStored(c, true)
		if err != nil {
			return s, err
		} else if s.Attrs = s.Attrs.Plus(c); length > 0 {
			lengths[c.Name] = length
		}
	}
	for _, c := range delivered.Carried {
		if c, _, err = l.asStored(c, false); err != nil {
			return s, err
		}
		if s.Attrs, s.Carried = s.Attrs.Plus(c), append(s.Carried, c); !l.IsCarried(c) {
			l.Definition.Carried = slices.Concat(l.Definition.Carried, []string{c.Name})
		}
	}
	for _, c := range delivered.Computed {
		if c.Column, _, err = l.asStored(c.Column, false); err != nil {
			return s, err
		}
		s.Computed = append(s.Computed, c)
	}
	if l.Definition.Lengths = lengths; l.History.Stored == nil {
		return s, nil
	}
	for _, c := range l.storedShape().Attrs.Without(s.columns()...) {
		if l.Mode(c) != model.Ignore && !l.IsCarried(c) {
			return s, plans.Refusal(fmt.Sprintf("the source no longer has the column %s; bring it back, follow a new name with "+
				"`renamed: {%[1]s: %s}`, or set `columns: {%[1]s: ignore}` to retire it and keep its history", c.Name, l.likelyNewName(delivered)))
		}
		s.Attrs = append(s.Attrs, c)
	}
	return s, nil
}

// likelyNewName is the only delivered attribute that is not stored, if there is just one.
func (l *Layout) likelyNewName(delivered Shape) string {
	unknown := delivered.Attrs.Where(func(c sql.Column) bool {
		_, stored := l.History.StoredColumn(c.Name)
		return !stored
	})
	if len(unknown) != 1 {
		return "NEW_NAME"
	}
	return unknown[0].Name
}

// asStored returns the absent column for a new one that is to be ignored. length is the one that the
// source declares for text that is stored without any.
func (l *Layout) asStored(c sql.Column, attribute bool) (_ sql.Column, length int, err error) {
	if l.isOwn(c.Name) || strings.HasPrefix(strings.ToLower(c.Name), "ddrun_") {
		return c, 0, l.nameTaken(c, attribute)
	}
	if err := l.checkLength(c.Name); err != nil {
		return c, 0, err
	}
	switch stored, ok := l.History.StoredColumn(c.Name); {
	case ok:
		return l.widened(stored, c, attribute)
	case l.History.Stored == nil, c.Own:
	case l.Entity.OnNewColumn == "ignore":
		l.Notes = append(l.Notes, "ignored the new column "+c.Name)
		return sql.Column{}, 0, nil
	case l.Entity.OnNewColumn == "refuse":
		return c, 0, plans.Refusal(fmt.Sprintf("the source has a new column %s, and `on_new_column` is refuse; "+
			"set `columns: {%[1]s: ignore}`, or `on_new_column: add`", c.Name))
	default:
		l.Notes = append(l.Notes, fmt.Sprintf("new column %s (%s)", c.Name, c.Type))
	}
	c, length = l.unbounded(c)
	return c, length, nil
}

// widened gives a column the type that holds both the stored and the delivered values.
func (l *Layout) widened(stored plans.Column, delivered sql.Column, attribute bool) (c sql.Column, length int, err error) {
	common, ok := l.Common(stored.Type, delivered.Type)
	widens := !sql.Holds(stored.Type, common)
	if !ok || widens && l.Widen(l.Dialect, "", "", stored.Type, common) == "" {
		advice := fmt.Sprintf("cast it with `derived: {%s: \"CAST(%[1]s AS %s)\"}`", delivered.Name, stored.Type)
		if l.Entity.Sources[0].File != nil {
			advice = "declare it as " + stored.Type.Portable().String() + " under `types`"
		}
		return c, 0, plans.Refusal(fmt.Sprintf("the column %s is stored as %s and cannot take the source's %s; %s", delivered.Name, stored.Type, delivered.Type, advice) +
			sql.When(attribute && l.Kind.LoadsAttributes(), ", or deliver it under a new name and set `columns: {"+delivered.Name+": ignore}`"))
	}
	c = l.Column(stored.Name, common)
	if c.Own = delivered.Own; widens {
		l.Notes = append(l.Notes, fmt.Sprintf("column %s widens from %s to %s", delivered.Name, stored.Type, common))
		c, length = l.unbounded(c)
	}
	if was := l.Definition.Lengths[c.Name]; was > 0 && delivered.Type.Size > 0 {
		length = max(was, delivered.Type.Size)
	}
	if widens && isReal(stored.Type) {
		l.Definition.WereReal = slices.Concat(l.Definition.WereReal, []string{c.Name})
	}
	c.WasReal = slices.Contains(l.Definition.WereReal, c.Name) || isReal(delivered.Type) && !isReal(common)
	return c.With(l.Converted(delivered.Type, c.Type, delivered.Input)), length, nil
}

func isReal(t plans.Type) bool { return t.Kind == sql.Real.Kind && t.Size == sql.Real.Size }

// unbounded takes the length off varying text where the platform prefers that, so that the column
// never has to be widened.
func (l *Layout) unbounded(c sql.Column) (_ sql.Column, length int) {
	if t := c.Type; l.AnyVarying != "" && t.Kind == plans.Text && t.Size > 0 && !t.Fixed && !c.Own {
		c.Type, length = l.Type(l.AnyVarying, t.Collation), t.Size
	}
	return c, length
}
