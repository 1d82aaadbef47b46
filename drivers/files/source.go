// Package files streams CSV, JSON Lines and Parquet files as rows of canonical text. It checks each
// value against its type, so that a cast in SQL can neither fail nor round.
package files

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

// Spec says which files to read and how. The caller has checked the options, which docs/files.md explains.
type Spec struct {
	// Pattern is absolute and may hold globs. A path that exists literally wins.
	Pattern string
	Types   []plans.Column
	// Format is csv, jsonl or parquet; empty goes by each file's name.
	Format, Delimiter, Quote, Encoding, Decimal, DateFormat string
	SkipRows, SkipFooter                                    int
	Header, NullValues                                      []string
	Escaped, KeepsQuotedEmpty                               bool

	// Expect names columns that every file must have, which identify a header under title rows.
	Expect []string
	// KeysOnly delivers just the Expect columns, in that order.
	KeysOnly bool
	// Batch says that the files hold only changes. JSON may then be empty, and any Usual column that it lacks is NULL.
	Batch bool
	Usual []plans.Column

	// MaxFraction has the digits of a second that the warehouse holds in each kind of time, and
	// EndlessTime says that its dates reach infinity.
	MaxFraction map[plans.Kind]int
	EndlessTime bool
	// OpenDuckDB opens the database that reads Parquet, which this package does not link itself.
	OpenDuckDB func(url string) (drivers.Database, error)

	// proposing has a first line judged that would else be taken for the header.
	proposing bool
}

// Source is a set of files with the same columns.
type Source struct {
	spec  Spec
	dates []string
	// files hold the rows, and empty are those that rightly have none.
	files, empty []*file
	cols         []plans.Column
}

// Open finds the files and reads their headers. JSON has none, so it is read once for its keys.
func Open(ctx context.Context, spec Spec) (*Source, error) {
	s := &Source{spec: spec}
	var err, emptyPart error
	if s.dates, err = value.DateLayouts(spec.DateFormat); err != nil {
		return nil, err
	}
	paths, err := Find(spec.Pattern)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		f := &file{path: path}
		switch err = cmp.Or(f.open(ctx, spec), ctx.Err()); {
		case err == nil:
			err = s.add(f)
		case errors.Is(err, errEmpty) && spec.Batch && f.format == "jsonl":
			s.empty, err = append(s.empty, f), nil
		case errors.Is(err, errEmpty) && isFinishedPart(path):
			s.empty, emptyPart, err = append(s.empty, f), err, nil
		}
		if err != nil {
			return nil, err
		}
	}
	if len(s.files) == 0 && emptyPart != nil {
		return nil, emptyPart // no file names the columns
	}
	if spec.Batch && !slices.ContainsFunc(s.files, hasHeader) {
		s.addUsual()
	}
	for _, declared := range spec.Types {
		if at := index(s.cols, declared.Name); at >= 0 {
			s.cols[at].Type = declared.Type.Portable()
		} else if !spec.KeysOnly {
			return nil, fileError(paths[0], "", "a type is declared for %s, but the columns are %s", quote(declared.Name), list(s.cols))
		}
	}
	return s, nil
}

// addUsual adds the columns that no object of a batch happens to have.
func (s *Source) addUsual() {
	var usual []plans.Column
	for _, name := range s.spec.Expect {
		usual = append(usual, textColumn(name))
	}
	if !s.spec.KeysOnly {
		usual = append(usual, s.spec.Usual...)
	}
	if !s.spec.KeysOnly && len(s.files) == 0 {
		usual = append(usual, s.spec.Types...)
	}
	for _, col := range usual {
		if index(s.cols, col.Name) < 0 {
			s.cols = append(s.cols, col)
		}
	}
}

// add checks a file's columns against those of the files before it.
func (s *Source) add(f *file) error {
	cols := f.cols
	var keys []plans.Column
	for _, name := range s.spec.Expect {
		at := index(cols, name)
		if at < 0 {
			return fileError(f.path, "", "has no column %s; its columns are %s%s", quote(name), list(cols), f.headerHint())
		}
		if index(keys, name) < 0 {
			keys = append(keys, cols[at])
		}
	}
	if s.spec.KeysOnly && len(keys) > 0 {
		cols = keys
	}
	s.files = append(s.files, f)
	first := show(s.files[0].path)
	for _, col := range cols {
		switch at := index(s.cols, col.Name); {
		case at < 0 && (len(s.files) == 1 || !slices.ContainsFunc(s.files, hasHeader)):
			s.cols = append(s.cols, col)
		case at < 0:
			return fileError(f.path, "", "has a column %s, which %s lacks; all files need the same columns", quote(col.Name), first)
		case s.cols[at].Type != col.Type && index(s.spec.Types, col.Name) < 0:
			return fileError(f.path, "", "column %s is %s, but %s in %s; declare one type under types", quote(col.Name), col.Type, s.cols[at].Type, first)
		}
	}
	for _, col := range s.cols {
		if hasHeader(f) && index(cols, col.Name) < 0 {
			return fileError(f.path, "", "lacks the column %s of %s; all files need the same columns", quote(col.Name), first)
		}
	}
	return nil
}

// hasHeader is false for JSON, whose writers may leave out the keys that are null.
func hasHeader(f *file) bool { return f.format != "jsonl" }

// Columns describes the rows. They are spelled and ordered as in the first file.
func (s *Source) Columns() []plans.Column { return slices.Clone(s.cols) }

// Note tells the user what is left out, if anything.
func (s *Source) Note() (note string) {
	for _, f := range s.files {
		note = cmp.Or(note, f.note)
	}
	return note
}

// Untyped names the columns that are text because neither a declaration nor the files give a type.
func (s *Source) Untyped() (names []string) {
	for _, col := range s.cols {
		typed := len(s.files) > 0 && s.files[0].format == "parquet" && s.files[0].folder(col.Name) == nil
		if !typed && col.Type.Kind == plans.Text && index(s.spec.Types, col.Name) < 0 {
			names = append(names, col.Name)
		}
	}
	return names
}

// Ending says whether the files are plain text that ends with a line break. Other files show by
// themselves when they are cut.
func (s *Source) Ending() (plain, lineBreak bool, err error) {
	lineBreak = true
	for _, f := range s.files {
		if !f.plain {
			continue
		}
		end, err := f.lastBytes(2)
		if err != nil {
			return false, false, err
		}
		// In UTF-16, a zero byte may follow the line break's.
		end = strings.TrimSuffix(end, "\x00")
		plain, lineBreak = true, lineBreak && (strings.HasSuffix(end, "\n") || strings.HasSuffix(end, "\r"))
	}
	return plain, lineBreak, nil
}

// Rows streams the files in order of name. It may be called again.
func (s *Source) Rows(ctx context.Context) drivers.Rows {
	return func(emit func(drivers.Row) error) error {
		for _, f := range s.files {
			if err := s.stream(ctx, f, emit); err != nil {
				return err
			}
		}
		return s.CheckUnchanged()
	}
}

// CheckUnchanged refuses a file that has changed since Open.
func (s *Source) CheckUnchanged() (err error) {
	for _, f := range slices.Concat(s.files, s.empty) {
		err = cmp.Or(err, f.checkUnchanged())
	}
	return err
}

func (s *Source) stream(ctx context.Context, f *file, emit func(drivers.Row) error) error {
	cells := make([]cell, len(s.cols))
	for i, col := range s.cols {
		cells[i] = s.cell(f, col)
	}
	count := 0
	err := f.rows(ctx, s.cols, func(row drivers.Row) (err error) {
		if count++; count%1024 == 1 && ctx.Err() != nil {
			return ctx.Err()
		}
		for i, v := range row {
			if !v.Valid {
				row[i].String = ""
			} else if row[i].String, row[i].Valid, err = cells[i].convert(v.String); err != nil {
				return &badValue{column: i, value: v.String, why: err}
			}
		}
		return emit(row)
	})
	if err != nil {
		return err
	}
	// Only the whole column can show that a value such as 1.234 stayed ambiguous. A second pass finds its line.
	for i := range cells {
		if number := cells[i].Ambiguous(); number != "" {
			return cmp.Or(f.rows(ctx, s.cols[i:i+1], func(row drivers.Row) error {
				if strings.TrimSpace(row[0].String) == number {
					return &badValue{value: number, why: value.ErrAmbiguous}
				}
				return nil
			}), changed(f.path))
		}
	}
	return nil
}

func index(cols []plans.Column, name string) int {
	return slices.IndexFunc(cols, func(c plans.Column) bool { return strings.EqualFold(c.Name, name) })
}

func textColumn(name string) plans.Column {
	return plans.Column{Name: name, Type: plans.Type{Kind: plans.Text}}
}
