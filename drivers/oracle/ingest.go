package oracle

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	goora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/converters"

	"github.com/ddrun/ddrun/drivers"
)

const (
	batchRows  = 5000
	batchBytes = 8 << 20
	// longestBind is the most bytes that every server takes as a VARCHAR2.
	longestBind = 4000
	al32utf8    = 873
)

// Ingest inserts through array binds. The client's direct path is left alone: it prints to stdout.
func (c *conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	var charset int
	return c.cancellable(ctx, func() error {
		if err := c.Conn.QueryRowContext(ctx, "SELECT NLS_CHARSET_ID('CHAR_CS') FROM DUAL").Scan(&charset); err != nil {
			return err
		}
		binds := make([]string, len(columns))
		for i := range binds {
			binds[i] = ":" + strconv.Itoa(i+1)
		}
		insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, strings.Join(columns, ", "), strings.Join(binds, ", "))
		return inBatches(rows, len(columns), charset, func(values []any) error {
			_, err := c.Conn.ExecContext(ctx, insert, values...)
			return err
		})
	})
}

// inBatches hands insert one array per column. NULL travels as the empty string, which is the
// same to Oracle. A row with long text goes alone, since an array cannot mix text and LOBs.
func inBatches(rows drivers.Rows, width, charset int, insert func(values []any) error) error {
	arrays, size := make([][]string, width), 0
	flush := func() error {
		if len(arrays[0]) == 0 {
			return nil
		}
		values := make([]any, width)
		for i := range arrays {
			values[i], arrays[i] = arrays[i], nil
		}
		size = 0
		return insert(values)
	}
	var narrow converters.IStringConverter
	if charset != al32utf8 {
		narrow = converters.NewStringConverter(charset)
	}
	count := 0
	err := rows(func(row drivers.Row) error {
		count++
		texts := make([]string, width)
		for i, v := range row {
			if !v.Valid {
				continue
			}
			// The client would put a question mark in its place.
			if narrow != nil && narrow.Decode(narrow.Encode(v.String)) != v.String {
				return fmt.Errorf("%w: row %d, column %d has a character that the database's character set lacks",
					drivers.ErrBadData, count, i+1)
			}
			texts[i] = v.String
		}
		if slices.ContainsFunc(texts, isLong) {
			return insert(withLOBs(texts))
		}
		for i, text := range texts {
			arrays[i] = append(arrays[i], text)
			size += len(text)
		}
		if len(arrays[0]) >= batchRows || size >= batchBytes {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}

func isLong(text string) bool { return len(text) > longestBind }

func withLOBs(texts []string) []any {
	values := make([]any, len(texts))
	for i, text := range texts {
		if values[i] = text; isLong(text) {
			values[i] = goora.Clob{String: text, Valid: true}
		}
	}
	return values
}
