package files

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/plans"
)

// types reads "id:int amount:decimal(8,2)".
func types(list string) (cols []plans.Column) {
	for _, item := range strings.Fields(list) {
		name, spelling, _ := strings.Cut(item, ":")
		cols = append(cols, plans.Column{Name: name, Type: plans.ParseType(spelling, nil)})
	}
	return cols
}

func spell(cols []plans.Column) string {
	var items []string
	for _, col := range cols {
		items = append(items, col.Name+":"+col.Type.String())
	}
	return strings.Join(items, " ")
}

func write(t testing.TB, dir, name, content string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return out.String()
}

// read gives the names and then each row, with | between values and ~ for NULL.
func read(spec Spec) (lines []string, err error) {
	spec.OpenDuckDB = duckdb.Open
	s, err := Open(context.Background(), spec)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, col := range s.Columns() {
		names = append(names, strings.ToLower(col.Name))
	}
	lines = []string{strings.Join(names, "|")}
	err = s.Rows(context.Background())(func(row drivers.Row) error {
		var values []string
		for _, v := range row {
			if !v.Valid {
				v.String = "~"
			}
			values = append(values, v.String)
		}
		lines = append(lines, strings.Join(values, "|"))
		return nil
	})
	return lines, err
}

func readText(t *testing.T, name, content string, spec Spec) ([]string, error) {
	spec.Pattern = write(t, t.TempDir(), name, content)
	return read(spec)
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	require.ErrorIs(t, err, drivers.ErrBadData)
	for _, part := range parts {
		assert.ErrorContains(t, err, part)
	}
	assert.NotContains(t, err.Error(), "bad data")
}

func TestSeveralFilesMatchByName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "reports [old]")
	write(t, dir, "a/1.csv", "id,name\n1,Ann\n")
	write(t, dir, "b/2.csv.gz", gzipped("NAME;ID\nBo;02\n"))
	write(t, dir, "b/._2.csv", "\x00\x05")
	spec := Spec{Pattern: filepath.Join(dir, "*", "*.csv*"), Types: types("Id:int")}
	got, err := read(spec)
	require.NoError(t, err)
	assert.Equal(t, []string{"id|name", "1|Ann", "2|Bo"}, got)

	write(t, dir, "b/3.csv", "id\n3\n")
	_, err = read(spec)
	refused(t, err, "3.csv", `lacks the column "name"`)
	write(t, dir, "b/3.csv", "id,name,city\n3,Cy,Rome\n")
	_, err = read(spec)
	refused(t, err, "3.csv", `has a column "city"`)

	spec.Expect, spec.KeysOnly, spec.Types = []string{"ID"}, true, types("id:int name:date absent:int")
	got, err = read(spec)
	require.NoError(t, err)
	assert.Equal(t, []string{"id", "1", "2", "3"}, got)
}

func TestLiteralPathWins(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a1.csv", "id\nglob\n")
	got, err := read(Spec{Pattern: write(t, dir, "a[1].csv", "id\nliteral\n")})
	require.NoError(t, err)
	assert.Equal(t, []string{"id", "literal"}, got)
}

func TestFaultsOfTheSpecAreNotBadData(t *testing.T) {
	dir := t.TempDir()
	path := write(t, dir, "a.csv", "id\n1\n")
	for want, spec := range map[string]Spec{
		"no file matches":     {Pattern: filepath.Join(dir, "none", "*.csv")},
		"is a folder":         {Pattern: dir},
		"set format":          {Pattern: write(t, dir, "a.xlsx", "PK")},
		"unknown encoding":    {Pattern: path, Encoding: "ebcdic"},
		"a month and a day":   {Pattern: path, DateFormat: "%d.%m.%Y"},
		`"` + dir + `/\x1b.c`: {Pattern: dir + "/\x1b.csv"},
	} {
		_, err := read(spec)
		assert.ErrorContains(t, err, want)
		assert.NotErrorIs(t, err, drivers.ErrBadData)
	}
}

func TestRowsStopsAndRestarts(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{
		write(t, dir, "a.csv", "id\n"+strings.Repeat("1\n", 50000)),
		write(t, dir, "a.jsonl", strings.Repeat(`{"id":1}`+"\n", 50000)),
		parquet(t, dir, "a.parquet", "SELECT range AS id FROM range(50000)"),
	} {
		s, err := Open(t.Context(), Spec{Pattern: path, OpenDuckDB: duckdb.Open})
		require.NoError(t, err)
		stop := errors.New("stop")
		assert.Equal(t, stop, s.Rows(t.Context())(func(drivers.Row) error { return stop }))

		ctx, cancel := context.WithCancel(t.Context())
		assert.ErrorIs(t, s.Rows(ctx)(func(drivers.Row) error { cancel(); return nil }), context.Canceled)
		cancel()

		count := 0
		require.NoError(t, s.Rows(t.Context())(func(drivers.Row) error { count++; return nil }))
		assert.Equal(t, 50000, count)
	}
}

func TestFileStillBeingWritten(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"a.csv": "id\n1\n", "a.jsonl": `{"id":1}` + "\n"} {
		s, err := Open(t.Context(), Spec{Pattern: write(t, dir, name, content)})
		require.NoError(t, err)
		write(t, dir, name, content+content)
		refused(t, s.Rows(t.Context())(func(drivers.Row) error { return nil }), "changed while it was read")
	}
}

func TestPropose(t *testing.T) {
	for _, c := range []struct{ content, types, key string }{
		{"name,customer_id,ref,zip,price,born,seen,at,ok,flag,none\n" +
			"Ann,1,00123,10115,1.5,1990-01-02,2024-01-01 10:00:00,2024-01-01T10:00:00Z,true,y,\n" +
			"Bo,2,45,20095,-12.125,,2024-01-02,2024-01-01T10:00:00+02:00,FALSE,n,\n",
			"customer_id:bigint price:decimal(18,3) born:date seen:timestamp at:timestamptz ok:boolean", "customer_id"},
		{"order_id,line_no,note\n1,1,a\n1,2,b\n2,1,c\n", "order_id:bigint line_no:bigint", "order_id line_no"},
		{"a;price;weight;day;tel;big\nx;1,5;1.200;01/02/2024;+49301;12345678901234567890\nx;1,5;1.200;01/02/2024;+49301;12345678901234567890\n",
			"price:decimal(18,2)", ""},
		{"id,mail\n,a@example.com\n2,b@example.com\n", "id:bigint", "mail"},
		{"id\n", "", ""},
	} {
		spec := Spec{Pattern: write(t, t.TempDir(), "a.csv", c.content)}
		p, err := Propose(t.Context(), spec)
		require.NoError(t, err)
		assert.Equal(t, c.types, spell(p.Types))
		assert.Equal(t, c.key, strings.Join(p.Key, " "))
		_, err = read(p.Spec)
		assert.NoError(t, err, "the proposal must load the file")
	}
}

func TestJSONLines(t *testing.T) {
	content := "\ufeff" + `{"id":1,"n":12345678901234567890.10,"s":"a\u00e9\n","o":{"a": [1]},"ok":true}` + "\r\n\r\n" +
		strings.Repeat("\n", 5000) + `{"ID":"2","s":"","n":null,"late":"x","price":1.5}` + "\n" + `{"id":3,"price":"2,5","j":"text"}`
	got, err := readText(t, "a.ndjson.gz", gzipped(content), Spec{Decimal: ",", Types: types("id:int ok:bool price:decimal(4,2) j:json")})
	require.NoError(t, err)
	assert.Equal(t, []string{
		"id|n|s|o|ok|late|price|j",
		"1|12345678901234567890.10|aé\n|{\"a\": [1]}|1|~|~|~", "2|~||~|~|x|1.5|~", `3|~|~|~|~|~|2.5|"text"`,
	}, got)

	for second, want := range map[string]string{
		`{"id":2,"s":"a`:     "cut off",
		`["id",2]`:           "not a JSON object",
		`[{"id":2},`:         "cut off",
		`[{"id":2}`:          "cut off",
		`{"id":2`:            "cut off",
		`{"id":2},{"id":3}`:  "not valid JSON",
		`{"id":2,"Id":3}`:    `"Id" twice`,
		`{"id":2.5}`:         `column "id": "2.5" has more decimals`,
		`{"s":"\u0000"}`:     "NUL",
		`{"s":"\ud83d"}`:     "surrogate",
		"{\"s\":\"\xe9\"}":   "not valid UTF-8",
		`{"s":"` + long("x"): "limit of 16 MiB",
	} {
		_, err := readText(t, "a.jsonl", `{"id":1}`+"\n"+second, Spec{Types: types("id:int")})
		refused(t, err, "line 2", want)
	}
}

func TestJSONArrayAndNulls(t *testing.T) {
	for _, content := range []string{"[\n  {\n    \"id\": 1\n  },\n  null, {\"id\": 2}\n]", "{\"id\":1}\nnull\n{\"id\":2}\n"} {
		got, err := readText(t, "a.json", content, Spec{})
		require.NoError(t, err)
		assert.Equal(t, []string{"id", "1", "2"}, got)
	}
	// The limit is on one object, however long the line.
	object := `{"id":"` + strings.Repeat("x", MaxRecord/2) + `"}`
	got, err := readText(t, "a.json", "["+object+","+object+","+object+"]", Spec{})
	require.NoError(t, err)
	assert.Len(t, got, 4)
	whole := gzipped(strings.Repeat(`{"id":1}`+"\n", 100))
	for n := range len(whole) {
		_, err := readText(t, "a.jsonl.gz", whole[:n], Spec{Batch: n > 0})
		refused(t, err)
	}
}

func TestOnlyABatchOfJSONMayBeEmpty(t *testing.T) {
	spec := Spec{Expect: []string{"id"}, Usual: types("name:text"), Types: types("lsn:int")}
	for _, content := range []string{"", "\n", "null\n", "[]"} {
		spec.Batch = true
		got, err := readText(t, "a.jsonl", content, spec)
		require.NoError(t, err)
		assert.Equal(t, []string{"id|name|lsn"}, got)
		spec.Batch = false
		_, err = readText(t, "a.jsonl", content, spec)
		refused(t, err, "is empty")
	}
	_, err := readText(t, "a.csv", "", Spec{Batch: true})
	refused(t, err, "0 bytes")
}

func TestFoldersOfSpark(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "dt=2025-01-01")
	write(t, dir, "region=n%2Fe 5%25/year=2024/part-0.csv", "id\n1\n")
	write(t, dir, "region=__HIVE_DEFAULT_PARTITION__/year=2025/part-0.csv", "id,year\n2,1999\n")
	write(t, dir, "region=south/year=2025/part-1.csv", "")
	write(t, dir, "region=south/year=2025/.part-1.csv.crc", "crc")
	spec := Spec{Pattern: filepath.Join(dir, "**"), Expect: []string{"id", "region"}, Types: types("year:int")}
	_, err := read(spec)
	refused(t, err, "part-1.csv", "0 bytes")

	write(t, dir, "_SUCCESS", "")
	got, err := read(spec)
	require.NoError(t, err)
	assert.Equal(t, []string{"id|year|region", "2|1999|~", "1|2024|n/e 5%"}, got)

	_, err = read(Spec{Pattern: filepath.Join(dir, "region=south", "**")})
	refused(t, err, "0 bytes")
	write(t, dir, "other.csv", "")
	_, err = read(spec)
	refused(t, err, "other.csv", "0 bytes")
	write(t, dir, "_temporary/0/part-2.csv", "id\n3\n")
	_, err = read(spec)
	refused(t, err, "has not finished")
}

func TestProposedOptions(t *testing.T) {
	two := []string{"column1", "column2"}
	for content, want := range map[string]Spec{
		"1,Ann\n2,Bo\n":                              {Header: two, Delimiter: ",", Types: types("column1:bigint")},
		"C01;C01\nC02;x\n":                           {Header: two, Delimiter: ";"},
		"1\ta\\\tb\n2\t\\N\n":                        {Header: two, Delimiter: "\t", Escaped: true, Quote: "none", Types: types("column1:bigint")},
		"name,2024\nAnn,x\n":                         {Header: two, Delimiter: ","},
		"id,2024\n1,5\n":                             {Types: types("id:bigint 2024:bigint")},
		"name,city\nAnn,Rome\n":                      {},
		"Report 2025\n\na;b\nx;\xe9\ny;z\nThe end\n": {SkipRows: 2, SkipFooter: 1, Encoding: "windows-1252"},
		"a,n\nNULL,n/a\nx,1\n":                       {NullValues: []string{"NULL", "n/a"}, Types: types("n:bigint")},
		"land,n\nNA,NA\nDE,1\n":                      {},
		"a,b\nC:\\dir,\\N\nx,y\n":                    {NullValues: []string{`\N`}},
		"a,b\nx,\"\"\ny,\n":                          {KeepsQuotedEmpty: true},
		"a\tb\nx\t\"Big\ny\t5\"\n":                   {Quote: "none"},
		"a,day\nx,01/02/2024\ny,13/02/2024\n":        {DateFormat: "DD/MM/YYYY", Types: types("day:date")},
		"a,at\nx,31-JAN-25 10.05.07.000000 AM\n":     {DateFormat: "DD-MON-YY", Types: types("at:timestamp")},
	} {
		want.Pattern = write(t, t.TempDir(), "a.csv", content)
		p, err := Propose(t.Context(), Spec{Pattern: want.Pattern})
		assert.NoError(t, err, content)
		assert.Equal(t, want, p.Spec, content)
	}
	_, err := Propose(t.Context(), Spec{Pattern: write(t, t.TempDir(), "a.csv", "id,a,b\n1,x,y\n2,x")})
	refused(t, err, "cut off")
}

func long(s string) string { return strings.Repeat(s, MaxRecord+1) }

// BenchmarkCSV reads a million rows of twelve typed columns.
func BenchmarkCSV(b *testing.B) {
	var content strings.Builder
	content.WriteString("id,code,name,city,amount,qty,ratio,born,seen,at,ok,ref\n")
	for i := range 1_000_000 {
		fmt.Fprintf(&content, "%d,C%07d,Customer %d,\"Zürich, CH\",%d.%02d,%d,0.%d,19%02d-03-%02d,2024-05-06 07:08:%02d,"+
			"2024-05-06T07:08:09.%03dZ,true,%08x-1111-2222-3333-444444444444\n", i, i, i, i/7, i%100, i%999, i, i%100, i%31+1, i%60, i%1000, i)
	}
	s, err := Open(b.Context(), Spec{Pattern: write(b, b.TempDir(), "a.csv", content.String()), Types: types(
		"id:bigint code:varchar(8) name:text city:varchar(20) amount:decimal(12,2) qty:int ratio:double born:date seen:timestamp at:timestamptz ok:bool ref:uuid")})
	require.NoError(b, err)
	b.SetBytes(int64(content.Len()))
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, s.Rows(b.Context())(func(drivers.Row) error { return nil }))
	}
}
