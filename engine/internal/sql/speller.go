package sql

import (
	"regexp"
	"strings"
	"time"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/plans"
)

// The types of ddrun's own columns.
var (
	Timestamp = plans.Type{Kind: plans.Timestamp, Size: 6}
	Smallint  = plans.Type{Kind: plans.Int, Size: 2}
	Bigint    = plans.Type{Kind: plans.Int, Size: 8}
	Real      = plans.Type{Kind: plans.Float, Size: 4}
	AnyText   = plans.Type{Kind: plans.Text}
)

// Varchar is text of up to a length.
func Varchar(length int) plans.Type { return plans.Type{Kind: plans.Text, Size: length} }

// Speller writes expressions on columns in one dialect.
type Speller struct{ *dialect.Dialect }

// Column is a column that a source or a table has.
func (s Speller) Column(name string, t plans.Type) Column {
	return Column{Column: plans.Column{Name: name, Type: t}, Quoted: s.Quote(name)}
}

// OwnColumn is a column that ddrun names and types.
func (s Speller) OwnColumn(name string, t plans.Type) Column {
	c := s.Column(s.Fold(name), s.Local(t))
	c.Own = true
	return c
}

// SourceColumns gives each of a source's columns itself as its input.
func (s Speller) SourceColumns(plain []plans.Column) (cs Columns) {
	for _, c := range plain {
		column := s.Column(c.Name, c.Type)
		cs = append(cs, column.With(column.Of("s")))
	}
	return cs
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// IsPlain reports whether a name needs no quotes but for its letter case.
func IsPlain(name string) bool { return plainName.MatchString(name) }

// FoldPlain gives a plain name the platform's letter case, so that SQL can use it without quotes.
func (s Speller) FoldPlain(name string) string {
	if IsPlain(name) && !s.CaseBlind {
		return s.Fold(name)
	}
	return name
}

// Time is a timestamp's literal.
func (s Speller) Time(t time.Time) string {
	return s.Literal(Timestamp, t.UTC().Format(plans.TimeLayout))
}

// OpenEnd is the valid-to of a current row.
func (s Speller) OpenEnd() string { return s.Time(time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)) }

// NullOf is a NULL of the column's type.
func (s Speller) NullOf(c Column) string { return s.TypedNull(c.Type) }

// AsText selects the canonical text of the columns, for people and for other databases.
func (s Speller) AsText(cs Columns, alias string) []string {
	return cs.As(func(c Column) string { return s.Text(c.Type, c.Of(alias)) })
}

// Match joins two rows on the columns, as the database compares them.
func (s Speller) Match(cs Columns, a, b string) string {
	return And(cs.Each(func(c Column) string {
		if c.Nullable {
			return s.NullSafe(c.Type, c.Of(a), c.Of(b))
		}
		return c.Of(a) + " = " + c.Of(b)
	})...)
}

// AnyDiffers holds if any of the columns differs at all between two rows.
func (s Speller) AnyDiffers(cs Columns, a, b string) string {
	return Or(cs.Each(func(c Column) string {
		differs := s.Differ(c.Type, c.Of(a), c.Of(b))
		if !c.WasReal {
			return differs
		}
		return "(" + And(differs, s.Differ(c.Type, s.asWritten(c.Type, c.Of(a)), s.asWritten(c.Type, c.Of(b)))) + ")"
	})...)
}

// Among holds if the row called alias has a match in the relation.
func (s Speller) Among(cs Columns, alias string, relation Relation) string {
	return "EXISTS (SELECT 1 FROM " + relation.As("x") + " WHERE " + s.Match(cs, "x", alias) + ")"
}

// NotAmong holds if it has none.
func (s Speller) NotAmong(cs Columns, alias string, relation Relation) string {
	return "NOT " + s.Among(cs, alias, relation)
}

// OneRow selects values from no table.
func (s Speller) OneRow(values ...string) string {
	return strings.TrimSpace("SELECT " + List(values) + " " + strings.TrimSpace(s.Dual))
}

// NoRows is an empty relation with the columns.
func (s Speller) NoRows(cs Columns) Relation {
	return Subquery(cs, s.OneRow(cs.As(s.NullOf)...)).Where("z", Never)
}

// FirstOfEach picks one of the rows for each value of some columns.
func (s Speller) FirstOfEach(rows Relation, identity Columns, order string) string {
	return Fill(`
SELECT {columns}
FROM (
  SELECT {columns},
    ROW_NUMBER() OVER (PARTITION BY {identity} ORDER BY {order}) AS ddrun_turn
  FROM {rows} r
) r
WHERE r.ddrun_turn = 1`, Args{"columns": rows.Columns.Of("r"), "identity": identity.Of("r"), "order": order, "rows": rows})
}

// Definitions is the column list of a CREATE TABLE, with some constraints after it.
func (s Speller) Definitions(cs, notNull Columns, constraints ...string) string {
	return Block(append(cs.Each(func(c Column) string {
		return c.Quoted + " " + s.ColumnType(c.Type) + When(notNull.Has(c), " NOT NULL")
	}), Given(constraints...)...))
}

// Spell writes a parameter's value, which is a time or a text. No text is NULL.
func (s Speller) Spell(kind plans.Kind, value string) string {
	switch {
	case kind == plans.Text && value == "":
		return "NULL"
	case kind == plans.Text:
		return s.String(value)
	case value == "":
		return s.TypedNull(Timestamp)
	}
	return s.Literal(Timestamp, value)
}
