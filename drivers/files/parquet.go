package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// parquetFile reads through a private DuckDB in memory.
type parquetFile struct {
	*file
	openDuckDB func(url string) (drivers.Database, error)
	// texts holds the SQL that prints each column.
	texts []string
	// cut names the timestamps whose nanoseconds DuckDB drops.
	cut []string
}

// One thread keeps the rows in order and the memory small.
const privateDuckDB = "duckdb::memory:?threads=1&memory_limit=1GB&temp_directory=&autoinstall_known_extensions=false&autoload_known_extensions=false"

var duckTypes = map[string]plans.Type{
	"utinyint": {Kind: plans.Int, Size: 2}, "usmallint": {Kind: plans.Int, Size: 4}, "uinteger": {Kind: plans.Int, Size: 8},
	"ubigint": {Kind: plans.Decimal, Size: 20}, "float": {Kind: plans.Float, Size: 4},
	// Writers pick nanoseconds by default, and few databases hold them; a value that uses them is refused.
	"timestamp_ns": {Kind: plans.Timestamp, Size: 6}, "time_ns": {Kind: plans.Time, Size: 6},
	"timestamp_ms": {Kind: plans.Timestamp, Size: 6}, "timestamp_s": {Kind: plans.Timestamp, Size: 6},
}

const schemaQuery = `SELECT name, precision > 38, type = 'INT96' OR logical_type LIKE 'Timestamp%%UTC=1%%NanoSeconds%%' FROM parquet_schema(%s)`

func (f *file) openParquet(ctx context.Context, spec Spec) error {
	p := &parquetFile{file: f, openDuckDB: spec.OpenDuckDB}
	f.scan = p.read
	return p.session(ctx, func(conn streamer) error {
		var stored, nanos []string
		err := conn.Query(ctx, fmt.Sprintf(schemaQuery, plans.StandardLiteral(noPattern.Replace(f.path))), func(row drivers.Row) error {
			if stored = append(stored, row[0].String); row[1].String == "true" {
				return fileError(f.path, "", "column %s has more than the limit of 38 digits; write it as text", quote(row[0].String))
			}
			if row[2].String == "true" {
				nanos = append(nanos, row[0].String)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return conn.Query(ctx, "SELECT column_name, column_type FROM (DESCRIBE FROM "+p.from()+")", func(row drivers.Row) error {
			name := row[0].String
			// DuckDB numbers a repeated name, which has to be refused as a repeat.
			if at := strings.LastIndexByte(name, '_'); at > 0 && !slices.Contains(stored, name) {
				name = name[:at]
			}
			p.addColumn(name, row[1].String, slices.Contains(nanos, name))
			return nil
		})
	})
}

func (p *parquetFile) addColumn(name, spelling string, nanos bool) {
	read := plans.ParseType(spelling, duckTypes)
	col, text := plans.Column{Name: name, Type: read.Portable()}, "CAST(# AS VARCHAR)"
	switch {
	case strings.HasSuffix(spelling, "]") || strings.HasPrefix(spelling, "STRUCT") || strings.HasPrefix(spelling, "MAP") || spelling == "VARIANT":
		col.Type, text = plans.Type{Kind: plans.JSON}, "CAST(CAST(# AS JSON) AS VARCHAR)"
	case read.Kind == plans.Binary:
		text = "lower(hex(#))"
	case read.Kind == plans.TimestampTZ:
		// The plain cast goes through a calendar library and is several times slower.
		text = "CASE WHEN isfinite(#) THEN CAST(make_timestamp(epoch_us(#)) AS VARCHAR) || '+00' ELSE CAST(# AS VARCHAR) END"
	}
	switch {
	case read.Kind == plans.Other || col.Type.Kind == plans.JSON || strings.HasSuffix(spelling, "_NS"):
	case nanos && (read.Kind == plans.Timestamp || read.Kind == plans.TimestampTZ):
		p.cut = append(p.cut, name)
	default:
		p.verbatim = append(p.verbatim, col)
	}
	p.cols = append(p.cols, col)
	p.texts = append(p.texts, strings.ReplaceAll(text, "#", "#"+strconv.Itoa(len(p.cols))))
}

// noPattern makes a path name one file, though DuckDB takes every path for a pattern.
var noPattern = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

func readParquet(files []*file, literal func(string) string) string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = literal(noPattern.Replace(f.path))
	}
	return "read_parquet([" + strings.Join(paths, ", ") + "], hive_partitioning = false)"
}

func (p *parquetFile) from() string { return readParquet([]*file{p.file}, plans.StandardLiteral) }

// Relation is SQL with which a DuckDB reads the files by itself, by the names of Columns. It is empty
// unless all are Parquet, and no value has to be converted or checked.
func (s *Source) Relation(literal func(string) string) string {
	for _, f := range s.files {
		for _, col := range s.cols {
			if !slices.Contains(f.verbatim, col) {
				return ""
			}
		}
	}
	if len(s.files) == 0 || s.spec.NullValues != nil {
		return ""
	}
	return readParquet(s.files, literal)
}

// streamer is a session of the DuckDB driver.
type streamer interface {
	drivers.Conn
	Stream(ctx context.Context, texts []string, from string, emit func(drivers.Row) error) error
}

func (p *parquetFile) session(ctx context.Context, work func(streamer) error) error {
	// A file that cannot be opened is not the content's fault.
	end, err := p.lastBytes(4)
	if err != nil {
		return err
	}
	if end != "PAR1" && end != "PARE" {
		return fileError(p.path, "", "is cut off, damaged or not Parquet: it lacks the footer")
	}
	db, err := p.openDuckDB(privateDuckDB)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	conn, err := db.Connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if err := conn.Exec(ctx, "SET TimeZone = 'UTC'; SET enable_external_file_cache = false"); err != nil {
		return err
	}
	private, ok := drivers.As[streamer](conn)
	if !ok {
		return errors.New("reading Parquet needs ddrun's DuckDB driver")
	}
	if err = work(private); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	// Only DuckDB's own errors have a code.
	switch db.Classify(err).Code {
	case "":
		return err
	case "Out of Memory":
		return fmt.Errorf("%s needs more than the limit of 1 GB to read; write it with smaller row groups", show(p.path))
	}
	return p.undecodable(err)
}

func (p *parquetFile) undecodable(cause error) error {
	reason, _, _ := strings.Cut(strings.ReplaceAll(cause.Error(), p.path, "..."), "\n")
	return fileError(p.path, "", "is complete, but ddrun cannot decode it (%.160q); "+
		"write it again without encryption, with the default encodings and snappy, gzip or zstd", reason)
}

func (p *parquetFile) read(ctx context.Context, want []plans.Column, emit func(drivers.Row) error) error {
	texts := make([]string, len(want))
	var exact []*nanoColumn
	for i, col := range want {
		at := index(p.cols[:len(p.texts)], col.Name)
		if texts[i] = "CAST(NULL AS VARCHAR)"; at >= 0 {
			texts[i] = p.texts[at]
		}
		if position(p.cut, col.Name) >= 0 {
			exact = append(exact, &nanoColumn{path: p.path, name: p.cols[at].Name, place: i})
			defer exact[len(exact)-1].close()
		}
	}
	count := 0
	var emitErr error
	err := p.session(ctx, func(conn streamer) error {
		return conn.Stream(ctx, texts, p.from(), func(row drivers.Row) error {
			for _, c := range exact {
				if err := c.complete(row); err != nil {
					return p.undecodable(err)
				}
			}
			count++
			emitErr = emit(row)
			return emitErr
		})
	})
	if m, ok := errors.AsType[*badValue](emitErr); ok {
		return m.at(p.path, "row "+strconv.Itoa(count), want)
	}
	return cmp.Or(emitErr, err)
}
