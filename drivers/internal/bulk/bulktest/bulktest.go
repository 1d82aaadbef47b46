// Package bulktest helps the tests of the drivers that upload Parquet files.
package bulktest

import (
	"bytes"
	"database/sql"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
)

// Awkward has two columns of values that a text format would be likely to change.
func Awkward() []drivers.Row {
	rows := []drivers.Row{{{}, {}}}
	for _, v := range []string{"", " padded ", `it's "a","b"`, `\`, `\N`, "NULL", "a\nb\r\nc\r", "\x00", "\ufeffé€😀"} {
		rows = append(rows, drivers.Row{{String: v, Valid: true}, {}}, drivers.Row{{}, {String: v, Valid: true}})
	}
	return rows
}

// Feed delivers rows.
func Feed(rows []drivers.Row) drivers.Rows {
	return func(emit func(drivers.Row) error) error {
		for _, row := range rows {
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	}
}

// Read decodes a Parquet file of nullable text.
func Read(t testing.TB, content []byte) (columns []string, rows []drivers.Row) {
	t.Helper()
	reader, err := file.NewParquetReader(bytes.NewReader(content))
	require.NoError(t, err)
	for i := range reader.MetaData().Schema.NumColumns() {
		columns = append(columns, reader.MetaData().Schema.Column(i).Name())
	}
	for g := range reader.NumRowGroups() {
		group := reader.RowGroup(g)
		n := group.NumRows()
		read := make([]drivers.Row, n)
		for i := range columns {
			chunk, err := group.Column(i)
			require.NoError(t, err)
			for r := range read {
				// One value at a time, since the reader reuses a page's memory.
				var value [1]parquet.ByteArray
				var present [1]int16
				_, _, err = chunk.(*file.ByteArrayColumnChunkReader).ReadBatch(1, value[:], present[:], nil)
				require.NoError(t, err)
				read[r] = append(read[r], sql.NullString{String: string(value[0]), Valid: present[0] == 1})
			}
		}
		rows = append(rows, read...)
	}
	return columns, rows
}
