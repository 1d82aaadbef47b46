package files

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
	"github.com/ddrun/ddrun/plans/value"
)

// openJSON reads the whole file, since any object may bring a new key.
func (f *file) openJSON(ctx context.Context, spec Spec) error {
	if spec.SkipRows > 0 {
		return fileError(f.path, "", "is JSON, and skip_rows is for CSV; remove the option and the lines")
	}
	seen := map[string]bool{}
	r := jsonReader{path: f.path, spec: spec}
	err := r.objects(ctx, func(key []byte, _ jsontext.Value) error {
		if seen[string(key)] {
			return nil
		}
		if seen[string(key)] = true; len(seen) > MaxColumns {
			return fileError(f.path, r.place(), "brings the keys past the limit of %d columns", MaxColumns)
		}
		if index(f.cols, string(key)) < 0 {
			f.cols = append(f.cols, textColumn(string(key)))
		}
		return nil
	}, func() error { return nil })
	if err == nil && len(f.cols) == 0 {
		err = fileError(f.path, "", "%w: it holds no JSON object with a key", errEmpty)
	}
	// An array shows a cut by its missing bracket.
	f.plain = !isGzip(f.path) && !r.array
	f.scan = func(ctx context.Context, want []plans.Column, emit func(drivers.Row) error) error {
		return (&jsonReader{path: f.path, spec: spec}).scan(ctx, seen, want, emit)
	}
	return err
}

// jsonReader is one pass over a file.
type jsonReader struct {
	path string
	spec Spec
	in   *text
	// read counts the bytes handed to the decoder, and start is the offset of the latest object.
	read, start int64
	array       bool
	key         []byte
}

// Read stops a long object before the decoder holds much more than the limit.
func (r *jsonReader) Read(p []byte) (int, error) {
	room := r.start + MaxRecord + 1 - r.read
	if room <= 0 {
		return 0, errTooLong
	}
	n, err := r.in.Read(p[:min(int64(len(p)), room)])
	r.read += int64(n)
	return n, err
}

// objects passes on each key with its value, and calls done after each object. The objects follow each
// other, or stand in an array.
func (r *jsonReader) objects(ctx context.Context, member func(key []byte, v jsontext.Value) error, done func() error) (err error) {
	if r.in, err = openText(r.path, r.spec.Encoding); err != nil {
		return err
	}
	defer r.in.close()
	// Repeated keys and invalid text are refused where a column can be named.
	d := jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for count := 0; ; count++ {
		if count%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		token, err := d.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return r.explain(err)
		}
		switch r.start = d.InputOffset(); {
		case token.Kind() == '{':
			if err := r.members(d, member); err != nil {
				return err
			}
			if err := done(); err != nil {
				return err
			}
		case token.Kind() == '[' && d.StackDepth() == 1:
			r.array = true
		case token.Kind() != ']' && token.Kind() != 'n':
			return fileError(r.path, r.place(), "%s is not a JSON object; write one object for each row, on lines of their own or in one array", quote(token.String()))
		}
	}
}

func (r *jsonReader) members(d *jsontext.Decoder, member func(key []byte, v jsontext.Value) error) error {
	for d.PeekKind() != '}' {
		v, err := d.ReadValue()
		if err == nil {
			if r.key, err = jsontext.AppendUnquote(r.key[:0], v); err != nil {
				return fileError(r.path, r.place(), "the key %s %w", quote(string(v)), badString(v))
			}
			v, err = d.ReadValue()
		}
		if err != nil {
			return r.explain(err)
		}
		if err := member(r.key, v); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func (r *jsonReader) explain(err error) error {
	if errors.Is(err, errTooLong) {
		return fileError(r.path, r.place(), "%w", errTooLong)
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return errors.Unwrap(err) // the decoder has wrapped the error of a read
	}
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		r.start = syntax.ByteOffset
	}
	return fileError(r.path, r.place(), "is not valid JSON (%v); the file is cut off or damaged", syntax.Err)
}

// place reads the file again to find the line of the latest object, which only an error needs.
func (r *jsonReader) place() string {
	n := 1
	if in, err := openText(r.path, r.spec.Encoding); err == nil {
		defer in.close()
		before, block := io.LimitReader(in, r.start), make([]byte, 64<<10)
		for got := 0; err == nil; n += bytes.Count(block[:got], []byte("\n")) {
			got, err = before.Read(block)
		}
	}
	return line(n)
}

func (r *jsonReader) scan(ctx context.Context, keys map[string]bool, want []plans.Column, emit func(drivers.Row) error) error {
	places := map[string]int{}
	for key := range keys {
		places[key] = index(want, key)
	}
	row, set := make(drivers.Row, len(want)), make([]bool, len(want))
	err := r.objects(ctx, func(key []byte, v jsontext.Value) (err error) {
		i, known := places[string(key)]
		switch {
		case !known:
			return changed(r.path)
		case i < 0:
			return nil
		case set[i]:
			return fileError(r.path, r.place(), "has the key %s twice (letter case does not count)", quote(string(key)))
		}
		set[i] = true
		if row[i], err = r.value(v, want[i].Type.Kind); err != nil {
			return &badValue{i, string(v), badString(v)}
		}
		return nil
	}, func() error {
		defer clear(row)
		clear(set)
		return emit(row)
	})
	if m, ok := errors.AsType[*badValue](err); ok {
		return m.at(r.path, r.place(), want)
	}
	return err
}

func (r *jsonReader) value(v jsontext.Value, kind plans.Kind) (sql.NullString, error) {
	switch {
	case v.Kind() == 'n':
		return sql.NullString{}, nil
	case v.Kind() == '"' && kind != plans.JSON:
		var small [64]byte
		unquoted, err := jsontext.AppendUnquote(small[:0], v)
		return sql.NullString{String: string(unquoted), Valid: true}, err
	case v.Kind() == '0' && r.spec.Decimal == "," && (kind == plans.Int || kind == plans.Decimal || kind == plans.Float):
		// The option describes numbers in strings; JSON's own always have a point.
		return sql.NullString{String: strings.Replace(string(v), ".", ",", 1), Valid: true}, nil
	}
	return sql.NullString{String: string(v), Valid: true}, nil
}

// badString says why a JSON string is no text.
func badString(v jsontext.Value) error {
	return cmp.Or(value.CheckText(string(v), 0), errors.New("holds half of a surrogate pair, which is no character"))
}

// sortedJSON spells equal JSON values alike, and keeps the digits of numbers. A value that it cannot
// spell, such as one with a repeated key, stays as it is.
func sortedJSON(s string) string {
	v := jsontext.Value(s)
	if v.Format(jsontext.ReorderRawObjects(true), jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false), jsontext.PreserveRawStrings(false)) != nil {
		return s
	}
	return string(v)
}
