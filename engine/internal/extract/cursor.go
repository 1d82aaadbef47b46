package extract

import (
	"cmp"
	"fmt"
	"math/big"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/plans"
)

// The parameters of a load under a cursor: the least value to read, and the source's clock before the reading.
const (
	FromParam  = "cursor_from"
	ClockParam = "source_clock"
)

// defaultLookback covers a transaction that commits some time after it has dated its rows.
const defaultLookback = time.Hour

// IsNumber reports whether a cursor of this type counts, and is no time.
func IsNumber(t plans.Type) bool { return t.Kind == plans.Int || t.Kind == plans.Decimal }

// Cursor finds the cursor's column, and checks that it suits the settings.
func (s Source) Cursor() (sql.Column, error) {
	cursor := s.Entity.Cursor
	picked, err := layout.Pick(s.Input.Columns, []string{cursor.Column})
	if err != nil {
		return sql.Column{}, plans.Invalid("`cursor` does not fit the source, which " + err.Error())
	}
	c := s.SourceColumns(picked)[0]
	invalid := func(problem string) (sql.Column, error) {
		return c, plans.Invalid(fmt.Sprintf("the cursor %s is %s%s", c.Name, c.Type, problem))
	}
	switch kind := c.Type.Kind; {
	case IsNumber(c.Type) && cursor.Lookback != nil:
		return invalid(", so its `lookback` has to be a number without a unit")
	case IsNumber(c.Type):
	case kind != plans.Date && kind != plans.Timestamp && kind != plans.TimestampTZ:
		return invalid(", and has to be a date, a timestamp or an integer; cast it in a query source")
	case cursor.Steps != nil && *cursor.Steps > 0:
		return invalid(", so its `lookback` needs a unit, as in 2h")
	}
	return c, nil
}

// From is the least value of the cursor that the next load has to read. It is empty if that is all of them.
func (s Source) From(c sql.Column, last state.Marks) string {
	if IsNumber(c.Type) {
		return numberFrom(last, s.Entity.Cursor.Steps)
	}
	mark, err := plans.ParseTime(last.Mark)
	lookback := *cmp.Or(s.Entity.Cursor.Lookback, new(defaultLookback))
	if s.Entity.Cursor.Steps != nil {
		lookback = 0
	}
	if c.Type.Size > 6 {
		lookback += time.Microsecond // the mark may have been rounded up
	}
	switch from := mark.Add(-lookback); {
	case err != nil || from.Year() < 1900: // not every type reaches further back
		return ""
	case c.Type.Kind == plans.Date:
		return from.Format(time.DateOnly)
	default:
		return from.Format(plans.TimeLayout)
	}
}

// numberFrom goes back to the mark before. A transaction that was open during the last load has taken its
// number since the load before that, unless it was open during both.
func numberFrom(last state.Marks, steps *int64) string {
	mark, marked := new(big.Rat).SetString(last.Mark)
	before, hasBefore := new(big.Rat).SetString(last.Before)
	switch {
	case !marked:
		return ""
	case steps != nil:
		return new(big.Int).Sub(new(big.Int).Div(mark.Num(), mark.Denom()), big.NewInt(*steps)).String()
	case !hasBefore:
		return ""
	case before.Cmp(mark) < 0:
		return last.Before
	case before.Cmp(mark) == 0 && last.From != "":
		return last.From // a load that found nothing new has not shown that those transactions are over
	}
	return last.Mark
}

// isRecent holds for a row s from the mark on, and for one that has no place before or after it.
func (s Source) isRecent() string {
	c, _ := s.Cursor() // the window has been chosen by it
	isNull, t := c.Input+" IS NULL", c.Type
	if s.IsNull != nil {
		isNull = s.IsNull(t, c.Input)
	}
	if t.Kind == plans.Int {
		t = s.Local(sql.Bigint) // a lookback may lead out of a smaller type
	}
	return sql.Or(c.Input+" >= "+s.Parse(t, plans.TextParam(FromParam)), isNull)
}

// ClockQuery asks the source's database for the time.
func (s Source) ClockQuery() string { return s.OneRow(s.Text(sql.Timestamp, s.Now) + " AS clock") }
