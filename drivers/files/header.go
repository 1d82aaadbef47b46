package files

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// The header is sought within these many lines and bytes after skip_rows.
const maxHeadLines, maxHeadBytes = 100, 256 << 10

// sepLine is Excel's way to name the delimiter.
var sepLine = regexp.MustCompile(`(?i)^"?sep=([^"\r\n\x00\x{fffd}])[,;]*"?\r?\n?$`)

// layout is one way to read the top of a CSV file.
type layout struct {
	dialect
	// above counts the lines before the header.
	above int
	names []string
	// below holds the first rows, and even says that they are as wide as the header.
	below [][]string
	even  bool
	// quoted says that a field of the first line starts with a quote.
	quoted bool
}

// head is the top of a CSV file.
type head struct {
	path       string
	spec       Spec
	delimiters []string
	text       string
	// starts has the offset in text of each line that is not blank, and above the lines before it in the file.
	starts, above []int
}

func readHead(path string, spec Spec) (h head, err error) {
	in, err := openText(path, spec.Encoding)
	if err != nil {
		return h, err
	}
	defer in.close()
	l := newLines(path, in, 0)
	if err := l.skip(spec.SkipRows); err != nil {
		return h, err
	}
	h = head{path: path, spec: spec, delimiters: []string{",", ";", "\t", "|"}}
	var all strings.Builder
	for all.Len() < maxHeadBytes {
		text, err := l.nextLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return h, err
		}
		if all.Len() == 0 && sepLine.MatchString(text) {
			h.delimiters = sepLine.FindStringSubmatch(text)[1:]
		} else if len(h.starts) < maxHeadLines && strings.Trim(text, " \r\n\",;\t|"+h.delimiters[0]+spec.Delimiter) != "" {
			h.starts, h.above = append(h.starts, all.Len()), append(h.above, l.count-1)
		}
		all.WriteString(text[:min(len(text), maxHeadBytes)])
	}
	if h.text = all.String(); spec.Delimiter != "" {
		h.delimiters = []string{spec.Delimiter}
	}
	if len(h.starts) == 0 {
		return h, fileError(path, "", "%w: it has no header line and no row", errEmpty)
	}
	if top, _, _ := strings.Cut(h.text[h.starts[0]:], "\n"); strings.Contains(top, "\x00") {
		return h, fileError(path, line(h.above[0]+1), "holds NUL bytes, so it is not UTF-8 text; set encoding (such as utf-16le) or format")
	}
	return h, nil
}

// find settles the delimiter and the header, which is the first line that holds the known names.
func (h head) find(known []string) (layout, error) {
	at := 0
	for at < len(h.starts) && len(h.readings(at, known)) == 0 {
		at++
	}
	if at == len(h.starts) {
		at, known = 0, nil // the caller names the column that the first line lacks
	}
	options := h.readings(at, known)
	if len(options) == 0 {
		// The line has a stray quote, which is reported when the rows are read.
		loose := h
		loose.spec.Quote = "none"
		options = loose.readings(at, nil)
		options[0].unquoted = false
	}
	best, place := options[0], line(h.above[at]+1)
	if len(options) > 1 && len(best.names) > 1 && h.rank(options[1]) == h.rank(best) {
		return best, fileError(h.path, place, "both %q and %q could separate the columns; set delimiter", best.delimiter, options[1].delimiter)
	}
	for i := range at {
		// Skipping a row of data would delete its key.
		if rows := sample(h.text[h.starts[i]:], best.dialect, 1); len(rows) > 0 && best.resembles(rows[0]) {
			refusal := fileError(h.path, line(h.above[i]+1), "looks like data, but the header is on %s; if all above it is a title, set skip_rows: %d", place, best.above)
			return best, &mendable{refusal, func(s *Spec) { s.SkipRows = best.above }}
		}
	}
	if h.spec.Header != nil {
		best.names = h.spec.Header
		return best, nil
	}
	title := h.checkTitle(best, at, known)
	if h.spec.proposing && len(known) == 0 && (title == nil || best.even && len(best.names) > 1) && best.startsWithData() {
		return best, &mendable{fileError(h.path, place, "looks like data; set header"), best.nameColumns}
	}
	return best, title
}

// resembles reports whether a line outside the table could be one of its rows.
func (l layout) resembles(fields []string) bool {
	return len(fields) >= len(l.names) && filled(fields) > filled(l.names)/2
}

// checkTitle refuses a header that stands above what is plainly a wider table.
func (h head) checkTitle(header layout, at int, known []string) error {
	width := filled(header.names)
	for i := at + 1; (width == 1 || !header.even && i < at+3) && i < min(len(h.starts)-1, at+10); i++ {
		if below := h.readings(i, known); len(below) > 0 && below[0].even && filled(below[0].names) > width {
			refusal := fileError(h.path, line(header.above+1), "%s looks like a title; if the header is on %s, set skip_rows: %d, or else set the delimiter",
				quote(strings.Join(header.names, header.delimiter)), line(h.above[i]+1), h.above[i])
			return &mendable{refusal, func(s *Spec) { s.SkipRows = h.above[i] }}
		}
	}
	return nil
}

// readings lists, best first, the ways to read a line as a header that holds the known names.
func (h head) readings(at int, known []string) (options []layout) {
	text := h.text[h.starts[at]:]
	first, _, _ := strings.Cut(text, "\n")
	for _, delimiter := range h.delimiters {
		l := layout{dialect: dialect{delimiter: delimiter, unquoted: h.spec.Quote == "none", escaped: h.spec.Escaped}, above: h.above[at]}
		count := strings.Count(first, delimiter)
		l.quoted = strings.Contains(delimiter+first, delimiter+`"`)
		l.spaced = h.spec.Header == nil && !blank(delimiter) && count > 0 && strings.Count(first, delimiter+" ") == count
		rows := sample(text, l.dialect, 10)
		if len(rows) == 0 && l.unquoted {
			rows = [][]string{{first}}
		} else if len(rows) == 0 {
			continue
		}
		for _, name := range rows[0] {
			l.names = append(l.names, strings.TrimSpace(name))
		}
		if l.below = rows[1:]; h.spec.proposing {
			rows = rows[:min(len(rows), 3)] // a footer may follow, which has no option yet
		}
		l.even = !slices.ContainsFunc(rows, func(row []string) bool { return len(row) != len(l.names) })
		if !slices.ContainsFunc(known, func(name string) bool { return position(l.names, name) < 0 }) {
			options = append(options, l)
		}
	}
	slices.SortStableFunc(options, func(a, b layout) int { return h.rank(b) - h.rank(a) })
	return options
}

// rank prefers the width that the header option gives, then rows of one width, then more columns.
func (h head) rank(l layout) int {
	width := len(l.names)
	rank := width
	if width > 1 && l.even {
		rank += maxHeadBytes
	}
	if width > 1 && width == len(h.spec.Header) {
		rank += 2 * maxHeadBytes
	}
	return rank
}

// sample reads up to n records, and stops at a faulty one.
func sample(text string, d dialect, n int) (rows [][]string) {
	r := newRecords(newLines("", strings.NewReader(text), 0), d)
	r.started = true // the text has been split once, so a CR that is left ends no line
	for len(rows) < n && r.next() == nil {
		rows = append(rows, slices.Clone(r.fields))
	}
	return rows
}

func position(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
