package files

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// badData is an error in a file's content.
type badData struct{ error }

func (e badData) Unwrap() []error { return []error{drivers.ErrBadData, e.error} }

// mendable is an error that an option would cure. Propose applies mend, and reads the files again.
type mendable struct {
	error
	mend func(*Spec)
}

func (e *mendable) Unwrap() error { return e.error }

// errEmpty marks a file that holds neither a header nor a row.
var errEmpty = errors.New("is empty")

// fileError reports bad content, at a place such as "line 3" if there is one.
func fileError(path, place, format string, args ...any) error {
	if place != "" {
		place = ", " + place
	}
	return badData{fmt.Errorf("%s%s: %w", show(path), place, fmt.Errorf(format, args...))}
}

func changed(path string) error {
	return fileError(path, "", "changed while it was read; load it once it is complete")
}

func line(n int) string { return "line " + strconv.Itoa(n) }

// badValue is a value that does not fit its type. The file's reader adds its position.
type badValue struct {
	column int
	value  string
	why    error
}

func (m *badValue) Error() string { return quote(m.value) + " " + m.why.Error() }

func (m *badValue) at(path, place string, cols []plans.Column) error {
	return fileError(path, place+", column "+quote(cols[m.column].Name), "%s %w", quote(m.value), m.why)
}

// quote makes a file's text short and safe for a terminal.
func quote(s string) string {
	const most = 60
	if len([]rune(s[:min(len(s), 4*most+1)])) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return strconv.Quote(s)
}

// show quotes a path only if it holds a character that does not print.
func show(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(path)
	}
	return path
}

func list(cols []plans.Column) string {
	var names []string
	for i, col := range cols {
		if i == 20 {
			names = append(names, fmt.Sprintf("and %d more", len(cols)-i))
			break
		}
		names = append(names, quote(col.Name))
	}
	return strings.Join(names, ", ")
}
