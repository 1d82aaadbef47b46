package files

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

func (f *file) openCSV(spec Spec) error {
	h, err := readHead(f.path, spec)
	if err != nil {
		return err
	}
	known := slices.Clone(spec.Expect)
	for _, col := range spec.Types {
		if len(spec.Expect) == 0 {
			known = append(known, col.Name)
		}
	}
	known = slices.DeleteFunc(known, func(name string) bool { return spec.Header != nil || f.folder(name) != nil })
	l, err := h.find(known)
	if err != nil {
		return err
	}
	for _, name := range l.names {
		if name != "" {
			f.cols = append(f.cols, textColumn(name))
		}
	}
	if len(strings.Join(l.names, ",")) >= maxHeadBytes/2 || len(f.cols) > MaxColumns {
		return fileError(f.path, line(l.above+1), "the header is past the limit of %d columns or %d KiB", MaxColumns, maxHeadBytes/2>>10)
	}
	indexed := l.names[0] == "" && slices.ContainsFunc(l.below, func(row []string) bool { return !blank(row[0]) })
	if indexed {
		f.note = "left out the first column of " + show(f.path) + ", which has no name, like the index of pandas or R"
	}
	f.layout, f.plain = &l, !isGzip(f.path)
	f.scan = func(_ context.Context, want []plans.Column, emit func(drivers.Row) error) error {
		in, err := openText(f.path, spec.Encoding)
		if err != nil {
			return err
		}
		defer in.close()
		r := csvReader{records: newRecords(newLines(f.path, in, spec.SkipFooter), l.dialect), spec: spec, table: l, indexed: indexed}
		return r.scan(want, emit)
	}
	return nil
}

// csvReader is one pass over a file.
type csvReader struct {
	*records
	spec  Spec
	table layout
	// indexed says that the first column has data but no name, and ruled that dashes underline the header.
	indexed, ruled bool
	// width is the number of fields in the first row, and unnamed lists those that must be blank.
	width   int
	unnamed []int
	// rows counts the rows, and gaps those that end in an empty field.
	rows, gaps int
}

func (r *csvReader) scan(want []plans.Column, emit func(drivers.Row) error) error {
	if err := r.readHeader(); err != nil {
		return err
	}
	from := make([]int, len(want))
	for i, col := range want {
		from[i] = position(r.table.names, col.Name)
	}
	row := make(drivers.Row, len(want))
	for {
		if err := r.next(); errors.Is(err, io.EOF) {
			return r.checkFooter(want)
		} else if err != nil {
			return err
		}
		if isRow, err := r.check(); err != nil {
			return err
		} else if !isRow {
			continue
		}
		for i, at := range from {
			row[i] = r.value(at)
		}
		if err := emit(row); err != nil {
			if m, ok := errors.AsType[*badValue](err); ok {
				return m.at(r.path, line(r.start), want)
			}
			return err
		}
	}
}

func (r *csvReader) readHeader() error {
	if err := r.skip(r.table.above); err != nil || r.spec.Header != nil {
		return err
	}
	switch err := r.next(); {
	case errors.Is(err, io.EOF) && r.footer > 0:
		return fileError(r.path, "", "has fewer lines below its header than skip_footer leaves out")
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case !r.isHeader():
		return changed(r.path)
	}
	return nil
}

func (r *csvReader) isHeader() bool {
	return slices.EqualFunc(r.fields, r.table.names, func(field, name string) bool {
		field, name = strings.TrimSpace(strings.TrimPrefix(field, "\ufeff")), strings.TrimPrefix(name, "\ufeff")
		return field == name || r.spec.Header != nil && strings.EqualFold(field, name)
	})
}

// value reads a field. A marker for NULL has to match the field as it is written, with its quotes.
func (r *csvReader) value(at int) sql.NullString {
	if at < 0 {
		return sql.NullString{}
	}
	field := r.fields[at]
	if field == "" {
		// The writers that escape and never quote spell NULL as \N.
		return sql.NullString{Valid: r.isQuoted(at) && r.spec.KeepsQuotedEmpty || r.escaped && r.unquoted}
	}
	if r.spec.NullValues != nil || r.escaped {
		written := field
		if r.isQuoted(at) {
			written = `"` + field + `"`
		}
		if slices.Contains(r.spec.NullValues, written) || r.escaped && written == `\N` {
			return sql.NullString{}
		}
	}
	switch {
	case !r.escaped || !strings.ContainsAny(field, "\\\x00"):
	case r.spec.Quote == `"` && !r.isQuoted(at):
		field = r.restore.Replace(field) // Spark escapes only within quotes
	default:
		field = r.reveal.Replace(field)
	}
	return sql.NullString{String: field, Valid: true}
}

// rowCount is the line with which sqlcmd and psql close a result.
var rowCount = regexp.MustCompile(`^\((\d+) (?:(rows?|rows? affected)|[\pL() ]+)\)\s*$`)

// check tells a row from what a database's client prints around the rows, and refuses a faulty one.
func (r *csvReader) check() (isRow bool, err error) {
	if r.rows == 0 && r.spec.Header != nil && r.isHeader() {
		return false, nil
	}
	if r.rows == 0 && !r.ruled && strings.Contains(r.raw, "--") && slices.EqualFunc(r.fields, r.table.names, isUnderline) {
		r.ruled = true
		return false, nil
	}
	if r.raw[0] == '(' {
		if m := rowCount.FindStringSubmatch(r.raw); m != nil && (m[2] != "" || r.ruled) {
			if m[1] != strconv.Itoa(r.rows) {
				return false, fileError(r.path, line(r.start), "says %s, but %d rows are above it; export the file again, or set skip_footer",
					quote(strings.TrimSpace(r.raw)), r.rows)
			}
			return false, nil
		}
	}
	if err := r.checkWidth(); err != nil {
		return false, err
	}
	if r.count > r.start && strings.Contains(strings.TrimSuffix(r.raw, "\n"), "\n") && r.mayLackQuotes() {
		refusal := fileError(r.path, line(r.start), `a quote opens here and closes on %s, but each of these lines could be a row; `+
			`set quote: none if they are, or else quote: '"'`, line(r.count))
		return false, &mendable{refusal, func(s *Spec) { s.Quote = "none" }}
	}
	if len(r.fields) > 1 && r.isHeader() {
		return false, fileError(r.path, line(r.start), "repeats the header; remove the line, or match the separate files with a pattern")
	}
	if r.rows++; r.fields[r.width-1] == "" {
		// A cut just after the last delimiter of a row leaves its width intact.
		if r.gaps++; r.gaps == 1 && r.rows > 1 && strings.HasSuffix(r.raw, r.delimiter) {
			return false, fileError(r.path, line(r.start), "the file seems cut off: it ends without a line break or a last value, which every other row has; "+
				"if it is complete, add a line break")
		}
	}
	return true, nil
}

func isUnderline(field, name string) bool {
	field = strings.TrimSpace(field)
	return strings.Trim(field, "-") == "" && len(field) >= len([]rune(name))
}

// checkWidth refuses a row whose values may be under the wrong names. Empty fields at the end may
// differ between header and rows, but not between rows, where they point to an unquoted delimiter.
func (r *csvReader) checkWidth() error {
	names, fields := r.table.names, r.fields
	if r.rows == 0 {
		r.width = len(names)
		if common := min(len(fields), len(names)); filled(names[common:])+filled(fields[common:]) == 0 {
			r.width = len(fields)
		}
		for i := range r.width {
			if i >= len(names) || names[i] == "" && (i > 0 || !r.indexed) {
				r.unnamed = append(r.unnamed, i)
			}
		}
	}
	if len(fields) != r.width {
		return r.widthError()
	}
	for _, i := range r.unnamed {
		if !blank(fields[i]) {
			return fileError(r.path, line(r.start), "column %d holds %s but has no name on %s; name it, or set skip_rows if that line is a title",
				i+1, quote(fields[i]), line(r.table.above+1))
		}
	}
	return nil
}

func (r *csvReader) widthError() error {
	model, place := "the header", line(r.start)
	if r.width != len(r.table.names) {
		model = "the first row"
	}
	problem := fmt.Sprintf("%s has %d field(s), but %s has %d", quote(strings.Join(r.fields, r.delimiter)), len(r.fields), model, r.width)
	switch {
	case r.seemsEscaped():
		return r.suggestEscape(problem)
	case r.mayLackQuotes():
		return &mendable{fileError(r.path, place, "%s; if the file does not use quotes, set quote: none", problem), func(s *Spec) { s.Quote = "none" }}
	case len(r.fields) > r.width:
		return fileError(r.path, place, "%s; quote the values that hold %s, or set delimiter or skip_rows", problem, quote(r.delimiter))
	}
	if n := r.footerLines(); n > 0 {
		refusal := fileError(r.path, place, "%s; if the rest of the file is a footer, set skip_footer: %d", problem, n)
		return &mendable{refusal, func(s *Spec) { s.SkipFooter = n }}
	}
	return fileError(r.path, place, "%s; the file is cut off, or the line holds an unquoted line break, or is a note for skip_footer", problem)
}

// footerLines counts the lines from this record on, if they are a few whole ones that are far too short for rows.
func (r *csvReader) footerLines() int {
	text, err := r.raw, error(nil)
	for ; err == nil && r.count < r.start+10; text, err = r.nextLine() {
		if !strings.HasSuffix(text, "\n") || strings.Count(text, r.delimiter) >= r.width/2 {
			return 0
		}
	}
	if !errors.Is(err, io.EOF) {
		return 0
	}
	return r.count - r.start + 1 + r.footer
}

// mayLackQuotes reports whether each line of the record would be a row if its quotes were stray ones. Files
// with commas or semicolons are taken to use quotes, as their writers do; those with other delimiters often do not.
func (r *csvReader) mayLackQuotes() bool {
	if r.spec.Quote != "" || r.delimiter == "," || r.delimiter == ";" {
		return false
	}
	for text := range strings.Lines(r.raw) {
		if !blank(text) && strings.Count(text, r.delimiter) != r.width-1 {
			return false
		}
	}
	return true
}

// checkFooter refuses to skip a row whose key fits its declared type, since the footer is then missing.
func (r *csvReader) checkFooter(want []plans.Column) error {
	for n, text := range r.held {
		rows := sample(text, r.dialect, 1)
		isRow, typed := len(rows) > 0 && r.table.resembles(rows[0]), false
		for _, col := range want {
			if at := position(r.table.names, col.Name); isRow && at >= 0 && col.Type.Kind != plans.Text && position(r.spec.Expect, col.Name) >= 0 {
				_, err := value.Parse(col.Type, rows[0][at])
				isRow, typed = err == nil, true
			}
		}
		if isRow && typed {
			return fileError(r.path, line(r.count+n+1), "%s is a row, but skip_footer would leave it out; the file is cut off, or its footer is shorter",
				quote(strings.TrimSpace(text)))
		}
	}
	return nil
}
