package files

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

// sampleValues bounds the time and memory of one pass of Propose, and maxPasses their number.
const sampleValues, maxPasses = 4_000_000, 10

var errEnough = errors.New("sample complete")

// Proposal is how some files could be loaded.
type Proposal struct {
	// Spec has the options that they need, and a type for each text column that plainly holds something else.
	Spec
	// Key is empty if no one or two columns are unique.
	Key  []string
	Note string
}

// Propose reads the first rows, and reads them again whenever they call for another option.
func Propose(ctx context.Context, spec Spec) (Proposal, error) {
	spec.proposing = true
	for pass := 1; ; pass++ {
		next := spec
		s, guesses, err := survey(ctx, spec)
		switch m, curable := errors.AsType[*mendable](err); {
		case curable:
			m.mend(&next)
		case errors.Is(err, value.ErrNotUTF8):
			next.Encoding = "windows-1252"
		case err == nil:
			next.adapt(s.files[0], guesses)
		}
		if pass < maxPasses && !reflect.DeepEqual(next, spec) {
			spec = next
			continue
		}
		if err != nil {
			return Proposal{}, err
		}
		p, cols := Proposal{Spec: spec, Note: s.Note()}, s.Columns()
		p.proposing = false
		for i, g := range guesses {
			unlisted := slices.ContainsFunc(g.markers, func(m string) bool { return !slices.Contains(spec.NullValues, m) })
			if t, ok := g.result(); ok && !unlisted {
				cols[i].Type = t
				p.Types = append(slices.Clip(p.Types), cols[i])
			} else if g.empty && s.files[0].layout != nil && spec.Quote != "none" && slices.ContainsFunc(guesses, func(g guess) bool { return g.null }) {
				// A writer that spells nothing in two ways means two things.
				p.KeepsQuotedEmpty = true
			}
		}
		p.Key = likelyKey(cols, guesses)
		return p, nil
	}
}

// survey is one pass over the first rows.
func survey(ctx context.Context, spec Spec) (*Source, []guess, error) {
	spec.KeepsQuotedEmpty, spec.EndlessTime = true, true
	s, err := Open(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	guesses := make([]guess, len(s.cols))
	for i, col := range s.cols {
		if col.Type.Kind != plans.Text || index(spec.Types, col.Name) >= 0 || endsInWord(col.Name, labelWords) {
			continue
		}
		for _, t := range candidates {
			guesses[i].cells = append(guesses[i].cells, new(s.cell(s.files[0], plans.Column{Name: col.Name, Type: t})))
		}
	}
	seed, count := maphash.MakeSeed(), 0
	err = s.Rows(ctx)(func(row drivers.Row) error {
		for i, v := range row {
			guesses[i].hashes = append(guesses[i].hashes, maphash.String(seed, v.String))
			guesses[i].see(v)
		}
		if count += len(row); count >= sampleValues {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return s, guesses, err
}

// nullMarkers count if they stand among numbers or dates. The first two, which databases write, count anywhere in CSV.
var nullMarkers = []string{"NULL", `\N`, "null", "n/a", "N/A", "NA", "#N/A"}

// adapt sets the options that the values call for.
func (spec *Spec) adapt(f *file, guesses []guess) {
	var markers []string
	for _, g := range guesses {
		_, typed := g.result()
		for _, m := range g.markers {
			if typed || f.layout != nil && !spec.Escaped && slices.Contains(nullMarkers[:2], m) {
				markers = append(markers, m)
			}
		}
		if !typed && f.format != "parquet" {
			spec.DateFormat = cmp.Or(spec.DateFormat, dateFormat(g.first))
		}
	}
	if f.layout != nil {
		tabs, escapes := f.layout.delimiter == "\t", `\0"`
		if tabs {
			escapes += "nrt"
		}
		// \N is the mark of MySQL and of Postgres's text, if no other backslash speaks against them.
		stray := slices.ContainsFunc(guesses, func(g guess) bool { return strings.Trim(g.escaped, escapes) != "" })
		if !spec.Escaped && slices.Contains(markers, `\N`) && !stray {
			spec.Escaped, markers = true, nil
		}
		if spec.Escaped && tabs && !f.layout.quoted {
			spec.Quote = cmp.Or(spec.Quote, "none")
		}
	}
	// Among short codes in capitals, NA is Namibia or North America.
	namibia := slices.ContainsFunc(guesses, func(g guess) bool {
		return slices.Contains(g.markers, "NA") && len(g.first) > 0 &&
			!slices.ContainsFunc(g.first, func(s string) bool { return len(s) > 4 || len(s) < 2 || s != strings.ToUpper(s) || !hasLetter(s) })
	})
	for _, m := range markers {
		if !slices.Contains(spec.NullValues, m) && (m != "NA" || !namibia) {
			spec.NullValues = append(slices.Clip(spec.NullValues), m)
		}
	}
}

// dateFormat is the one format that fits all the values, if any. Short numbers such as 1.2.10 prove none.
func dateFormat(values []string) string {
	fits := slices.DeleteFunc(slices.Clone(value.DateFormats), func(format string) bool {
		layouts, _ := value.DateLayouts(format)
		p := value.Parser{Type: plans.Type{Kind: plans.TimestampTZ, Size: 9}, Dates: layouts}
		return slices.ContainsFunc(values, func(s string) bool { _, err := p.Parse(s); return err != nil })
	})
	if len(fits) != 1 || len(fits[0]) == len("DD.MM.YY") {
		return ""
	}
	return fits[0]
}

var digitRuns = regexp.MustCompile(`\d+`)

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

// startsWithData reports whether the first line is more like the rows below it than like their names.
func (l layout) startsWithData() (likely bool) {
	isNumeric := func(s string) bool { return digitRuns.MatchString(s) && !hasLetter(s) }
	for i, name := range l.names {
		likely = likely || isNumeric(name) || name == `\N`
		numbers := 0
		for _, row := range l.below {
			if i >= len(row) || name == "" {
				continue
			}
			if isNumeric(row[i]) {
				numbers++
			}
			likely = likely || row[i] == name || strings.Contains(name, "@") && strings.Contains(row[i], "@") ||
				digitRuns.MatchString(name) && digitRuns.ReplaceAllString(name, "0") == digitRuns.ReplaceAllString(row[i], "0")
		}
		// A word above numbers is a name.
		if numbers > len(l.below)/2 && hasLetter(name) && !digitRuns.MatchString(name) && !slices.Contains(nullMarkers, name) {
			return false
		}
	}
	return likely
}

// nameColumns numbers the columns of a file without a header, whose first row may not always show the delimiter.
func (l layout) nameColumns(spec *Spec) {
	// An escaped delimiter or line break would spoil the count.
	if !spec.Escaped && !l.even && slices.ContainsFunc(l.names, func(name string) bool { return strings.HasSuffix(name, `\`) }) {
		spec.Escaped = true
		return
	}
	spec.Delimiter = l.delimiter
	for i := range l.names {
		spec.Header = append(spec.Header, "column"+strconv.Itoa(i+1))
	}
}
