package conformance

import (
	"crypto/md5"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

var (
	tokens   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[;\n]|[^\s;]+`)
	span     = regexp.MustCompile(`^(\d+)\.\.(\d+)$`)
	day      = regexp.MustCompile(`^d(\d+)$`)
	hashCall = regexp.MustCompile(`^(h|md5)\((.*)\)$`)
)

// parseRows reads rows that end at a semicolon or a line break, with blanks between their cells.
// A cell is NULL, a word, or a string quoted as in Go. A first cell such as 1..20 repeats its row.
func parseRows(text string) ([]drivers.Row, error) {
	var rows []drivers.Row
	var row drivers.Row
	for _, token := range tokens.FindAllString(text+";", -1) {
		switch {
		case token == ";" || token == "\n":
			rows, row = append(rows, repeat(row)...), nil
		case token[0] == '"':
			value, err := strconv.Unquote(token)
			if err != nil {
				return nil, fmt.Errorf("cell %s: %w", token, err)
			}
			row = append(row, sql.NullString{String: value, Valid: true})
		default:
			row = append(row, sql.NullString{String: token, Valid: token != "NULL"})
		}
	}
	return rows, nil
}

func repeat(row drivers.Row) (rows []drivers.Row) {
	if len(row) == 0 {
		return nil
	}
	m := span.FindStringSubmatch(row[0].String)
	if m == nil {
		return []drivers.Row{row}
	}
	first, _ := strconv.Atoi(m[1])
	last, _ := strconv.Atoi(m[2])
	for n := first; n <= last; n++ {
		rows = append(rows, append(drivers.Row{{String: strconv.Itoa(n), Valid: true}}, row[1:]...))
	}
	return rows
}

// parseTime reads a date or a timestamp in UTC; d1 is 1 January 2025, and open the open end.
func parseTime(text string) (time.Time, error) {
	if m := day.FindStringSubmatch(text); m != nil {
		n, _ := strconv.Atoi(m[1])
		return time.Date(2025, 1, n, 0, 0, 0, 0, time.UTC), nil
	}
	if text == "open" {
		text = "9999-12-31"
	}
	if len(text) == len(time.DateOnly) {
		return time.Parse(time.DateOnly, text)
	}
	return time.Parse(time.DateTime, text)
}

// canonical gives the one spelling of a value that a scenario wrote or a database returned.
// h(a/b) and md5(a/b) are the hash keys of the key (a, b).
func canonical(text string, kind plans.Kind) string {
	switch kind {
	case plans.Date, plans.Timestamp, plans.TimestampTZ:
		if t, err := parseTime(text); err == nil && kind == plans.Date {
			return t.Format(time.DateOnly)
		} else if err == nil {
			return t.Format(plans.TimeLayout)
		}
	case plans.Time:
		if t, err := time.Parse(time.TimeOnly, text); err == nil {
			return t.Format("15:04:05.000000")
		}
	case plans.Decimal:
		if strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
	case plans.Float:
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return strconv.FormatFloat(f, 'g', -1, 64)
		}
	case plans.Text:
		if m := hashCall.FindStringSubmatch(text); m != nil {
			return hashKey(m[1], strings.Split(m[2], "/"))
		}
	}
	return text
}

// hashKey follows the documented form, for parts with no backslash, bar or NULL.
func hashKey(algorithm string, parts []string) string {
	form := []byte(strings.Join(parts, "|"))
	if algorithm == "md5" {
		return fmt.Sprintf("%x", md5.Sum(form))
	}
	return fmt.Sprintf("%x", sha256.Sum256(form))
}

// formatRow is a row as messages show it and checks compare it.
func formatRow(row drivers.Row, columns []plans.Column) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = "NULL"
		if cell.Valid {
			cells[i] = strconv.Quote(canonical(cell.String, columns[i].Type.Kind))
		}
	}
	return strings.Join(cells, " ")
}

// parseColumns reads "id integer, amount decimal(8,2)".
func parseColumns(text string) (columns []plans.Column) {
	for definition := range strings.SplitSeq(text, ", ") {
		name, spelling, _ := strings.Cut(strings.TrimSpace(definition), " ")
		columns = append(columns, plans.Column{Name: name, Type: plans.ParseType(spelling, nil)})
	}
	return columns
}
