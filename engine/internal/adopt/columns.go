package adopt

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// The roles that --columns gives to a history's columns, and what it says if no column marks deletes.
const (
	roleFrom    = "valid_from"
	roleTo      = "valid_to"
	roleDeleted = "is_deleted"
	noMarker    = "none"
)

// format is a tool's default name for each role, and the prefix of its other own columns.
type format struct{ from, to, deleted, prefix string }

var formats = map[string]format{
	"dbt":     {"dbt_valid_from", "dbt_valid_to", "dbt_is_deleted", "dbt_"},
	"sqlmesh": {"valid_from", "valid_to", "", ""},
	"dlt":     {"_dlt_valid_from", "_dlt_valid_to", "", "_dlt_"},
}

// Formats lists the tools whose history can be adopted.
func Formats() []string {
	return slices.Concat(slices.Sorted(maps.Keys(formats)), slices.Sorted(maps.Keys(vaultFormats)))
}

// findRoles finds the history's validity columns and, if it has one, the column that marks deletes.
func (a *Adoption) findRoles(preset format, mapping map[string]string) error {
	names := map[string]string{roleFrom: preset.from, roleTo: preset.to, roleDeleted: ""}
	_, marked := sql.Lookup(a.history.Columns, preset.deleted)
	if marked {
		names[roleDeleted] = preset.deleted
	}
	for _, role := range slices.Sorted(maps.Keys(mapping)) {
		if _, known := names[role]; !known || mapping[role] == "" {
			return plans.Invalid("--columns takes valid_from=NAME, valid_to=NAME and is_deleted=NAME, not " + role + "=" + mapping[role])
		}
		names[role] = mapping[role]
	}
	if strings.EqualFold(names[roleDeleted], noMarker) {
		if marked {
			return plans.Invalid("the history marks deletes in " + preset.deleted + "; leave out is_deleted=none")
		}
		names[roleDeleted] = ""
	}
	var taken sql.Columns
	for i, into := range []*sql.Column{&a.validFrom, &a.validTo, &a.marker} {
		role := []string{roleFrom, roleTo, roleDeleted}[i]
		if names[role] == "" {
			continue
		}
		picked, err := layout.Pick(a.history.Columns, []string{names[role]})
		if err != nil {
			return plans.Invalid(fmt.Sprintf("the history %s; name the right one with --columns %s=NAME, or check --format", err, role))
		}
		if *into = a.Column(picked[0].Name, picked[0].Type); taken.Has(*into) {
			return plans.Invalid("--columns gives " + into.Name + " two roles")
		}
		taken = append(taken, *into)
	}
	return nil
}

// inSourceShape selects each of the source's columns from the history, whose alias is h.
func (a *Adoption) inSourceShape() (shape []plans.Column, picked []string, err error) {
	e := a.found.Entity
	if _, err := layout.Pick(a.history.Columns, layout.Underived(e.Sources[0], e.Sources[0].Key)); err != nil {
		return nil, nil, plans.Invalid("the history " + err.Error())
	}
	shape = slices.Clone(a.found.Sources[0].OwnColumns())
	for i, c := range shape {
		value := a.TypedNull(c.Type)
		if j, ok := sql.Lookup(a.history.Columns, c.Name); ok {
			// Tools change types; the wider one loses nothing, and else the source's is the truth.
			theirs := a.history.Columns[j]
			shape[i].Type, _ = a.Common(c.Type, theirs.Type)
			value = retype(a.Speller, theirs.Type, shape[i].Type, "h."+a.Quote(theirs.Name))
		} else if e.Treatment(c.Name) != model.Ignore {
			a.notes = append(a.notes, "the history has no column "+c.Name+", so it is NULL until the next load brings a value")
		}
		picked = append(picked, value+" AS "+a.Quote(c.Name))
	}
	return shape, picked, nil
}

// retype takes a value to a type that need not hold its own, by way of its text.
func retype(a sql.Speller, from, to plans.Type, x string) string {
	switch {
	case sql.Comparable(from, to):
		return a.Converted(from, to, x)
	case to.Kind == plans.Text:
		return a.Text(from, x)
	}
	return a.Parse(to, a.Text(from, x))
}

// leftOut is the history's columns that have no role and that the source lacks.
func (a *Adoption) leftOut() sql.Columns {
	roles := sql.Those(a.validFrom, a.validTo, a.marker)
	return a.SourceColumns(a.history.Columns).Where(func(c sql.Column) bool {
		_, delivered := sql.Lookup(a.found.Sources[0].Columns, c.Name)
		return !delivered && !roles.Has(c)
	})
}

// The spellings of a marker column's values.
const (
	markerYes = "'true', 't', 'yes', 'y', '1'"
	markerNo  = "'false', 'f', 'no', 'n', '0'"
)

func (a *Adoption) lowerText(c sql.Column) string {
	return "LOWER(" + a.Text(c.Type, c.Of("h")) + ")"
}

// isMarker holds for a row that records a delete.
func (a *Adoption) isMarker() string {
	if !a.marker.Present() {
		return sql.Never
	}
	return a.lowerText(a.marker) + " IN (" + markerYes + ")"
}

// refuseUnclearMarker refuses a marker column with values that mean neither yes nor no.
func (a *Adoption) refuseUnclearMarker(b *sql.Script) {
	unclear := b.Tally(a.history.From+" h").Count("unclear", a.lowerText(a.marker)+" NOT IN ("+markerYes+", "+markerNo+")")
	b.Refuse("check the marker", fmt.Sprintf("%s cannot mark deletes: in %s row(s) it is neither true nor false; "+
		"name another column with --columns is_deleted=NAME, or adopt from a view that computes one", a.marker.Name, unclear), unclear.Any())
}

// refuseRenamedMarker refuses to leave out a column that may mark deletes, since the rows that it
// marks would pass for live ones.
func (a *Adoption) refuseRenamedMarker(b *sql.Script) {
	candidates := a.leftOut().Where(func(c sql.Column) bool { return c.Type.Kind == plans.Bool || c.Type.Kind == plans.Text })
	rows := b.Tally(a.history.From + " h")
	var filled, truthValues []sql.Number
	for _, c := range candidates {
		// Oracle's large texts have LIKE, but no equality.
		truthValue := sql.When(c.Type.Kind == plans.Text, sql.Or(a.lowerText(c)+" LIKE 'true'", a.lowerText(c)+" LIKE 'false'"))
		filled = append(filled, rows.Count("filled", c.Of("h")+" IS NOT NULL"))
		truthValues = append(truthValues, rows.Count("truth_values", c.Of("h")+" IS NOT NULL", truthValue))
	}
	for i, c := range candidates {
		b.Refuse("check that "+c.Name+" marks no deletes", fmt.Sprintf("the history has only true and false in %s, which the source lacks; "+
			"pass --columns is_deleted=%[1]s if that marks deleted rows, or is_deleted=none if no column does", c.Name),
			filled[i].Any(), filled[i].Minus(truthValues[i]).None())
	}
}
