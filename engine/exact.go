package engine

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// misfit says why a value would be cut or rounded, or nothing.
type misfit func(text string) string

// exactly refuses values that the warehouse's nearest type would silently cut or round.
func exactly(rows drivers.Rows, delivered, stored []plans.Column) drivers.Rows {
	checks := map[int]misfit{}
	for i, c := range delivered {
		if check := misfitOf(c.Type, stored[i].Type); check != nil {
			checks[i] = check
		}
	}
	if len(checks) == 0 {
		return rows
	}
	return func(emit func(drivers.Row) error) error {
		number := 0
		return rows(func(row drivers.Row) error {
			number++
			for i, check := range checks {
				if why := check(row[i].String); why != "" {
					return fmt.Errorf("%w in row %d, column %s: %.60q has %s than %s holds here; declare or cast it to a type that fits",
						drivers.ErrBadData, number, delivered[i].Name, row[i].String, why, stored[i].Type)
				}
			}
			return emit(row)
		})
	}
}

func misfitOf(from, to plans.Type) misfit {
	fraction := func(digits int) misfit {
		return func(text string) string {
			if _, after, _ := strings.Cut(text, "."); len(strings.TrimRight(after, "0")) > digits {
				return "more digits after the point"
			}
			return ""
		}
	}
	switch to.Kind {
	case plans.Decimal:
		if to.Size > 0 && from.Kind == plans.Decimal && (from.Size == 0 || from.Scale > to.Scale) {
			return fraction(to.Scale)
		}
	case plans.Time, plans.Timestamp, plans.TimestampTZ:
		if from.Size > to.Size {
			return fraction(to.Size)
		}
	case plans.Text:
		if to.Size > 0 && (from.Size == 0 || from.Size > to.Size) {
			return func(text string) string {
				// Narrow text is measured in bytes.
				if len(text) > to.Size && (to.Narrow || len(utf16.Encode([]rune(text))) > to.Size) {
					return "more characters"
				}
				return ""
			}
		}
	}
	return nil
}
