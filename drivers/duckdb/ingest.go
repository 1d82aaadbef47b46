package duckdb

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/ddrun/ddrun/drivers"
)

const (
	// A batch is handed on once it has this many bytes or values.
	batchBytes, batchValues = 256 << 10, 1 << 14
	// flushEvery is how many batches one statement inserts. Small inserts cost DuckDB twice as much.
	flushEvery = 256
)

// Ingest sends text, which DuckDB casts to the types of the table's columns. A call into C for each value
// would cost more than all else, so a batch travels as one text for each column, which SQL splits again.
// The rows are read while earlier ones are being inserted.
func (c conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	var lists []string
	for i := range columns {
		lists = append(lists, fmt.Sprintf("unnest(string_split(col%d, col1)) AS c%d", i+3, i))
	}
	insert := "INSERT INTO temp.main." + table + " SELECT nullif(COLUMNS('^c'), absent) FROM (SELECT col2 AS absent, " + strings.Join(lists, ", ") + " FROM appended_data)"
	return c.Conn.Raw(func(raw any) error {
		appender, err := duckdb.NewQueryAppender(raw.(driver.Conn), insert, "", slices.Repeat([]duckdb.TypeInfo{varchar()}, len(columns)+2), nil)
		if err != nil {
			return err
		}
		batches := 0
		err = relay(ctx, len(columns)+2, func(_ context.Context, send func([]driver.Value) error) error {
			p := packer{columns: make([][]byte, len(columns)), send: send}
			if err := rows(p.add); err != nil {
				return err
			}
			return p.flush(separator, absent)
		}, func(batch []driver.Value) error {
			err := appender.AppendRow(batch...)
			if batches++; err == nil && batches%flushEvery == 0 {
				err = appender.FlushWithCancel(ctx)
			}
			return err
		})
		if err != nil {
			err = errors.Join(err, appender.Clear())
		}
		return errors.Join(err, appender.CloseWithCancel(ctx))
	})
}

// In a batch, separator stands between two values, and absent for NULL.
const separator, absent = "\x00", "\x01"

// packer gathers rows into batches, each of which starts with its own separator and its text for NULL.
type packer struct {
	columns     [][]byte
	rows, bytes int
	send        func([]driver.Value) error
}

func (p *packer) add(row drivers.Row) error {
	for _, value := range row {
		if value.String != absent && !strings.Contains(value.String, separator) {
			continue
		}
		// Such a row travels alone, with marks that none of its values holds.
		if err := p.flush(separator, absent); err != nil {
			return err
		}
		mark := rand.Text()
		p.append(row, mark)
		return p.flush(mark+mark, mark)
	}
	if p.append(row, absent); p.bytes < batchBytes && p.rows*len(row) < batchValues {
		return nil
	}
	return p.flush(separator, absent)
}

func (p *packer) append(row drivers.Row, null string) {
	for i, value := range row {
		if p.rows > 0 {
			p.columns[i] = append(p.columns[i], separator...)
		}
		if !value.Valid {
			value.String = null
		}
		p.columns[i], p.bytes = append(p.columns[i], value.String...), p.bytes+len(value.String)
	}
	p.rows++
}

func (p *packer) flush(between, null string) error {
	if p.rows == 0 {
		return nil
	}
	batch := []driver.Value{between, null}
	for i, text := range p.columns {
		// DuckDB would take such text for NULL.
		if !utf8.Valid(text) {
			return fmt.Errorf("%w: column %d holds text that is not valid UTF-8", drivers.ErrBadData, i+1)
		}
		batch, p.columns[i] = append(batch, string(text)), text[:0]
	}
	p.rows, p.bytes = 0, 0
	return p.send(batch)
}

func varchar() duckdb.TypeInfo {
	info, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR) // it fails only for types with parameters
	return info
}
