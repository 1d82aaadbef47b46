package model

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Cursor is the column by which a load finds the rows that have changed.
type Cursor struct {
	Column string
	// Lookback is a span of time, and Steps a number for an integer column. Both are nil unless set.
	Lookback *time.Duration
	Steps    *int64
}

const spanSyntax = `(\d{1,4} ?[wdhms] ?)+`

var (
	spanShape   = &shape{want: "a span of time such as 90m, 2h or 7d", jsonType: "string", pattern: regexp.MustCompile(`^` + spanSyntax + `$`)}
	cursorShape = &shape{want: "a column's name, or a map such as {column: updated_at, lookback: 2h}", jsonType: "string", name: true, def: "cursor", fields: []field{
		setting("column", nameShape, "A time or an integer."),
		setting("lookback", &shape{want: spanShape.want + ", or a number for an integer column", jsonType: "string", pattern: regexp.MustCompile(`^(\d{1,15}|` + spanSyntax + `)$`)},
			"How far before the mark a load starts to read. Default: 1h, or for an integer the mark before."),
	}}
	spanPart = regexp.MustCompile(`(\d+) ?([a-z])`)
)

// ParseSpan reads a span of time such as 1d12h.
func ParseSpan(text string) (span time.Duration, err error) {
	if !spanShape.pattern.MatchString(text) {
		return 0, errors.New("write " + spanShape.want)
	}
	const day = 24 * time.Hour
	for _, part := range spanPart.FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(part[1]) // the pattern has checked it
		span += time.Duration(n) * map[string]time.Duration{"w": 7 * day, "d": day, "h": time.Hour, "m": time.Minute, "s": time.Second}[part[2]]
	}
	return span, nil
}

// Follows reports whether a load goes on from where the last one stopped, by a cursor or a change feed.
func (e *Entity) Follows() bool { return e.Cursor != nil || e.readsChanges() }

func (e *Entity) readsChanges() bool { return len(e.Sources) > 0 && e.Sources[0].Changes }

// cursor reads how the entity follows its source.
func (d *declaration) cursor() {
	if len(d.Sources) == 0 {
		return
	}
	source := d.Sources[0]
	switch {
	case len(d.Sources) > 1:
		d.unused(d.n, "with several sources", "cursor")
		if slices.ContainsFunc(d.Sources, func(s Source) bool { return s.Changes }) {
			d.fail(d.n.get("sources"), "changes has to be an entity's only source; write table in its place")
		}
	case source.Changes:
		d.unused(d.n, "with changes, which finds the changed rows by itself", "cursor")
		d.Incremental = false // each key that has changed brings all of its rows
	case source.File != nil || source.Entity != nil:
		d.unused(d.n, "with a file or an entity as source, only with a table or a query", "cursor")
	}
	n := d.n.get("cursor")
	if n == nil || n.is(broken) {
		return
	}
	column := n
	if n.is(mapping) {
		if column = n.get("column"); column == nil {
			d.fail(n, "cursor has no column; write {column: updated_at, lookback: 2h}")
		}
	}
	d.Cursor = &Cursor{Column: unquote(column.str()).Text}
	if slices.ContainsFunc(source.Derived, func(c Derived) bool { return strings.EqualFold(c.Name, d.Cursor.Column) }) {
		d.fail(n, "the cursor %s is derived, and has to be a column of the source itself; compute it in a query source", show(d.Cursor.Column))
	}
	if steps, err := strconv.ParseInt(n.get("lookback").str(), 10, 64); err == nil {
		d.Cursor.Steps = &steps
	} else if span, err := ParseSpan(n.get("lookback").str()); err == nil {
		d.Cursor.Lookback = &span
	}
	// A hub's or link's `load` is also the default of its tracking satellites, which read the whole source.
	d.Incremental = d.Incremental || d.Kind == Store || d.Kind == Satellite
}
