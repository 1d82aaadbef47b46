package files

import (
	"bytes"
	"database/sql"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	arrow "github.com/apache/arrow-go/v18/parquet"
	arrowfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/plans"
)

func parquet(t *testing.T, dir, name, query string) string {
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	defer func() { _ = db.Close() }()
	path := filepath.Join(dir, name)
	_, err = db.Exec("COPY (" + query + ") TO " + plans.StandardLiteral(path) + " (FORMAT parquet)")
	require.NoError(t, err)
	return path
}

func TestParquetTypes(t *testing.T) {
	cases := [][3]string{
		{"true", "boolean", "1"},
		{"255::UTINYINT", "smallint", "255"},
		{"18446744073709551615::UBIGINT", "decimal(20,0)", "18446744073709551615"},
		{"-1.234::DECIMAL(38,3)", "decimal(38,3)", "-1.234"},
		{"0.5::DECIMAL(2,2)", "decimal(2,2)", "0.50"},
		{"0.1::FLOAT", "real", "0.1"},
		{"1e300", "double", "1e300"},
		{"'-inf'::DOUBLE", "double", "-Infinity"},
		{"''", "text", ""},
		{"NULL::INTEGER", "integer", "~"},
		{`'\x00\xFF'::BLOB`, "binary", "00ff"},
		{"''::BLOB", "binary", ""},
		{"DATE '0001-02-03'", "date", "0001-02-03"},
		{"TIME '01:02:03.5'", "time", "01:02:03.500000"},
		{"TIMESTAMP_NS '2024-01-02 03:04:05.123456'", "timestamp", "2024-01-02 03:04:05.123456"},
		{"TIMESTAMPTZ '9999-12-31 23:00:00+02'", "timestamptz", "9999-12-31 21:00:00.000000"},
		{"UUID 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'", "uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{`'{"a": 1}'::JSON`, "json", `{"a": 1}`},
		{"[1.5::DECIMAL(4,1), NULL]", "json", "[1.5,null]"},
		{"{'n': 12345678901234567890.12, 'at': TIMESTAMPTZ '2024-01-01 01:00:00+01'}", "json", `{"n":12345678901234567890.12,"at":"2024-01-01 00:00:00+00"}`},
		{"MAP {'k': 'v'}", "json", `{"k":"v"}`},
		{"NULL::INTEGER[]", "json", "~"},
		{"INTERVAL 3 DAY", "text", "3 days"},
	}
	var items, kinds, values []string
	for i, c := range cases {
		name := "c" + strconv.Itoa(i)
		items, kinds, values = append(items, c[0]+" AS "+name), append(kinds, name+":"+c[1]), append(values, c[2])
	}
	dir := filepath.Join(t.TempDir(), "year=2024")
	write(t, dir, "it's1.parquet", "a neighbour that the name matches as a pattern")
	// The options are about text, and must leave typed values alone.
	spec := Spec{Pattern: parquet(t, dir, "it's[1].parquet", "SELECT "+strings.Join(items, ", ")), Decimal: ",", DateFormat: "YYYY-DD-MM", OpenDuckDB: duckdb.Open}
	s, err := Open(t.Context(), spec)
	require.NoError(t, err)
	assert.Equal(t, strings.Join(kinds, " "), spell(s.Columns()))
	got, err := read(spec)
	require.NoError(t, err)
	assert.Equal(t, values, strings.Split(got[1], "|"))
}

func TestParquetFilesWithOtherTypes(t *testing.T) {
	dir := t.TempDir()
	parquet(t, dir, "1.parquet", "SELECT 1 AS id, 'a' AS name")
	parquet(t, dir, "2.parquet", "SELECT 'b' AS name, 5000000000 AS ID")
	spec := Spec{Pattern: filepath.Join(dir, "*.parquet")}
	_, err := read(spec)
	refused(t, err, `column "ID" is bigint, but integer in`)
	spec.Types = types("id:int")
	_, err = read(spec)
	refused(t, err, `2.parquet, row 1, column "id": "5000000000" is out of range`)
	spec.Types = types("id:bigint")
	got, err := read(spec)
	require.NoError(t, err)
	assert.Equal(t, []string{"id|name", "1|a", "5000000000|b"}, got)
}

func TestRefusedParquet(t *testing.T) {
	dir := t.TempDir()
	for query, want := range map[string]string{
		"SELECT TIMESTAMP_NS '2024-01-02 03:04:05.123456789' AS a": "declare timestamp(9)",
		"SELECT TIMESTAMPTZ 'infinity' AS a":                       "null_values",
		"SELECT chr(0) AS a":                                       "NUL",
	} {
		_, err := read(Spec{Pattern: parquet(t, dir, "a.parquet", query)})
		refused(t, err, "row 1", want)
	}
	whole, err := os.ReadFile(parquet(t, dir, "a.parquet", "SELECT range AS first, 1 AS other FROM range(5000)"))
	require.NoError(t, err)
	for _, content := range []string{string(whole[:len(whole)-1]), string(whole[:3])} {
		_, err := readText(t, "a.parquet", content, Spec{})
		refused(t, err, "cut off, damaged or not Parquet")
	}
	_, err = readText(t, "a.parquet", "PAR1"+strings.Repeat("x", 99)+string(whole[103:]), Spec{})
	refused(t, err, "is complete, but ddrun cannot decode it")
	_, err = readText(t, "a.parquet", strings.ReplaceAll(string(whole), "other", "FIRST"), Spec{})
	refused(t, err, `two columns are named "FIRST"`)
}

// Bulk loaders that pull rows switch coroutines, which a callback from C would not survive.
func TestParquetRowsCanBePulledInOrder(t *testing.T) {
	s, err := Open(t.Context(), Spec{Pattern: parquet(t, t.TempDir(), "a.parquet", "SELECT range AS id FROM range(300000)"), OpenDuckDB: duckdb.Open})
	require.NoError(t, err)
	next, stop := iter.Pull(func(yield func(string) bool) {
		err = s.Rows(t.Context())(func(row drivers.Row) error { yield(row[0].String); return nil })
	})
	defer stop()
	count := 0
	for id, ok := next(); ok && id == strconv.Itoa(count); id, ok = next() {
		count++
	}
	require.NoError(t, err)
	assert.Equal(t, 300000, count)
}

func TestNanosecondsThatDuckDBDrops(t *testing.T) {
	zoned := schema.MustPrimitive(schema.NewPrimitiveNodeLogical("zoned", arrow.Repetitions.Optional,
		schema.NewTimestampLogicalType(true, schema.TimeUnitNanos), arrow.Types.Int64, -1, -1))
	root := schema.MustGroup(schema.NewGroupNode("schema", arrow.Repetitions.Required,
		schema.FieldList{zoned, schema.NewInt96Node("old", arrow.Repetitions.Optional, -1)}, -1))
	var content bytes.Buffer
	w := arrowfile.NewParquetWriter(&content, root)
	for _, nanos := range []int64{1000, -1} { // each in a row group, after a NULL
		group := w.AppendRowGroup()
		column, err := group.NextColumn()
		require.NoError(t, err)
		_, err = column.(*arrowfile.Int64ColumnChunkWriter).WriteBatch([]int64{nanos}, []int16{0, 1}, nil)
		require.NoError(t, err)
		column, err = group.NextColumn()
		require.NoError(t, err)
		old := arrow.NewInt96([3]uint32{uint32(nanos + 2000), 0, julianEpoch + 1})
		_, err = column.(*arrowfile.Int96ColumnChunkWriter).WriteBatch([]arrow.Int96{old}, []int16{0, 1}, nil)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())

	_, err := readText(t, "a.parquet", content.String(), Spec{})
	refused(t, err, `row 4, column "zoned"`, "declare timestamptz(9)")
	got, err := readText(t, "a.parquet", content.String(), Spec{Types: types("zoned:timestamptz(9) old:timestamp(9)")})
	require.NoError(t, err)
	assert.Equal(t, []string{
		"zoned|old", "~|~", "1970-01-01 00:00:00.000001|1970-01-02 00:00:00.000003", "~|~", "1969-12-31 23:59:59.999999999|1970-01-02 00:00:00.000001999",
	}, got)
}
