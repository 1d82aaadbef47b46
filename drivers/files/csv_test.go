package files

import (
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/ddrun/ddrun/drivers"
)

const clean = "id,name,amount\n1,Zoë,1234.5\n2,,7\n"

func keyed(spec Spec) Spec {
	spec.Expect, spec.Types = []string{"id"}, types("id:int amount:decimal(8,2)")
	return spec
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy) string {
	s, _ := unicode.UTF16(order, bom).NewEncoder().String(clean)
	return s
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, c := range map[string]struct {
		content string
		spec    Spec
	}{
		"clean":               {content: clean},
		"BOM":                 {content: "\ufeff" + swap("id", `"id"`)},
		"UTF-16 LE":           {content: utf16(unicode.LittleEndian, unicode.UseBOM)},
		"UTF-16 BE":           {content: utf16(unicode.BigEndian, unicode.UseBOM)},
		"UTF-16 without BOM":  {utf16(unicode.LittleEndian, unicode.IgnoreBOM), Spec{Encoding: "utf-16le"}},
		"Windows-1252":        {swap("ë", "\xeb"), Spec{Encoding: "Latin-1"}},
		"CRLF":                {content: swap("\n", "\r\n")},
		"CR":                  {content: swap("\n", "\r")},
		"CR CR LF":            {content: swap("\n", "\r\r\n")},
		"no last line break":  {content: strings.TrimSpace(clean)},
		"semicolons":          {content: swap(",", ";", "1234.5", "1.234,5")},
		"tabs":                {content: swap(",", "\t")},
		"pipes":               {content: swap(",", "|")},
		"own delimiter":       {swap(",", "¦"), Spec{Delimiter: "¦"}},
		"sep line":            {content: "sep=^\r\n" + swap(",", "^")},
		"spaces":              {content: swap(",", ", ", "Zoë", `"Zoë"`)},
		"blank rows":          {content: "\n,,\n" + swap("\n", "\n\n,,\n  \n")},
		"title":               {content: "Report \"Q1\", final\nby;me\n\n" + swap(",", ";")},
		"padded title":        {content: "Customers,,\n,,\n" + clean},
		"skip_rows":           {"id,\"name\n\n" + clean, Spec{SkipRows: 2}},
		"empty columns":       {content: swap("\n", ",,\n")},
		"header ends in ,":    {content: swap("amount", "amount,")},
		"rows end in ,":       {content: swap(".5", ".5,", "7", "7,")},
		"index of pandas":     {content: ",id,name,amount\n0,1,Zoë,1234.5\n1,2,,7\n"},
		"index of R":          {"\"\",\"id\",\"name\",\"amount\"\n\"1\",1,\"Zoë\",1234.5\n\"2\",2,NA,7\n", Spec{NullValues: []string{"NA"}}},
		"sqlcmd":              {"id,name,amount\r\n--,----,------\r\n1,Zoë,1234.5\r\n2,NULL,7\r\n\r\n(2 rows affected)\r\n", Spec{NullValues: []string{"NULL"}}},
		"psql unaligned":      {content: swap(",", "|") + "(2 rows)\n"},
		"bcp":                 {"1\tZoë\t1234.5\r\n2\t\t7\r\n", Spec{Header: []string{"id", "name", "amount"}, Quote: "none"}},
		"header and its line": {swap("id", "ID"), Spec{Header: []string{"id", "name", "amount"}}},
		"footer":              {clean + "Total,,1241.5\n\nMade by \"us\n", Spec{SkipFooter: 3}},
		"padded names":        {content: swap("id,name", " ID ,Name\u00a0")},
	} {
		got, err := readText(t, "a.csv", c.content, keyed(c.spec))
		assert.NoError(t, err, name)
		assert.Equal(t, []string{"id|name|amount", "1|Zoë|1234.5", "2|~|7"}, got, name)
	}
}

func TestRefusedFiles(t *testing.T) {
	for _, c := range [][2]string{
		{"", "0 bytes"},
		{"\ufeff\r\n", "no header"},
		{clean + "3,Cy", `line 4: "3,Cy" has 2 field(s), but the header has 3; the file is cut off`},
		{clean + "3,\"Cy\nand", "line 4: a quoted field is not closed"},
		{clean + "3,Cy,", "line 4: the file seems cut off"},
		{clean + "3,Smith, Cy,\n", `line 4: "3,Smith, Cy," has 4 field(s)`},
		{clean + "3,5\" disk,1\n", "line 4: a field holds a quote"},
		{clean + "\ufeff" + clean, "line 4: repeats the header"},
		{"Title\n\n" + clean + "3,\"a\nb\",x\n", `line 6, column "amount": "x" is not a number; correct it, list it under null_values`},
		{clean + "3,\x1b[2J\xe9,1\n", `line 4, column "name": "\x1b[2J\xe9" is not valid UTF-8; set encoding`},
		{clean + "3,a," + strings.Repeat("x", 999) + "\n", `"` + strings.Repeat("x", 60) + `"... is not`},
		{clean + "3,\"" + long("x\n"), "line 4: the record is longer than the limit of 16 MiB"},
		{clean + strings.Repeat(",", maxDelimiters+1), "line 4: the row is past the limit of a million delimiters"},
		{long("xx"), "the limit of 16 MiB"},
		{strings.Repeat("x", maxHeadBytes), "past the limit"},
		{"id\tname\tamount\n1\t\"Big\t1\n2\tBo\t2\n3\t5\"\t3\n", "line 2: a quote opens here and closes on line 4, but each of these lines could be a row; set quote: none"},
		{clean + "3,\"a \\\"b\\\"\",1\n", `set escape: '\'`},
		{clean + "3,a\\,b,1\n", `set escape: '\'`},
		{clean + "\nExported today\n\n", "set skip_footer: 2"},
		{clean + "(3 rows affected)\n", "but 2 rows are above it"},
		{"1,Zoë,2\n2,Bo,3\n", "list the names under header"},
		{"1,Al,2\n" + clean, "line 1: looks like data, but the header is on line 2; if all above it is a title, set skip_rows: 1"},
		{"id,name,amount,NAME\n", `two columns are named "NAME"`},
		{"id,,amount\n1,x,2\n", `line 2: column 2 holds "x" but has no name`},
		{"id,name\n1,x\n", `a type is declared for "amount"`},
		{"key,amount\n1,2\n", `has no column "id"; its columns are "key", "amount"`},
		{"id,n\xe4me,amount\n", "set encoding"},
		{utf16(unicode.LittleEndian, unicode.IgnoreBOM), "set encoding"},
		{"ID\nid;amount\n1;2\n", "looks like a title; if the header is on line 2, set skip_rows: 1"},
		{"id;amount\n1;5\n2;1.200\n", `line 3, column "amount": "1.200" is ambiguous`},
		{"id;amount\n1;1.200\n2;1,5\n", `line 3, column "amount": "1,5" uses "." and "," otherwise`},
	} {
		_, err := readText(t, "a.csv", c[0], keyed(Spec{}))
		refused(t, err, "a.csv", c[1])
	}
}

func TestWithoutKnownColumnsNothingIsGuessed(t *testing.T) {
	_, err := readText(t, "a.csv", "Customers\n\nid;name\n1;Ann\n", Spec{})
	refused(t, err, "set skip_rows: 2")
	_, err = readText(t, "a.csv", "a;b,c\n1;2,5\n", Spec{})
	refused(t, err, "set delimiter")
}

func TestSingleColumnKeepsOtherDelimiters(t *testing.T) {
	for _, spec := range []Spec{{Expect: []string{"id"}}, {Delimiter: ","}} {
		got, err := readText(t, "a.txt", "id\nA;1\nB;2\nid\n", spec)
		require.NoError(t, err)
		assert.Equal(t, []string{"id", "A;1", "B;2", "id"}, got)
	}
}

func TestAnotherValueProvesTheDecimalPoint(t *testing.T) {
	got, err := readText(t, "a.tsv", "id\tx\n1\t3.142\n2\t0.5\n", Spec{Types: types("x:double")})
	require.NoError(t, err)
	assert.Equal(t, []string{"id|x", "1|3.142", "2|0.5"}, got)
}

func TestEveryCutOfGzipFails(t *testing.T) {
	whole := gzipped(clean)
	for n := range len(whole) {
		_, err := readText(t, "a.csv.gz", whole[:n], Spec{})
		refused(t, err)
	}
	whole = gzipped(clean + strings.Repeat("3,Cy,1\n", 200_000))
	_, err := readText(t, "a.csv.gz", whole[:len(whole)-1], Spec{})
	refused(t, err, "gzip data is cut off")
}

// A cut in a row is refused, or else lies in its last value and shows in the ending.
func TestNoCutWithinARowIsSilent(t *testing.T) {
	const whole = "id,name,city\n1,Ann,Rome\n2,\"Bo, Jr\",Oslo\n"
	for n := strings.Index(whole, "2,") + 1; n < len(whole); n++ {
		s, err := Open(t.Context(), Spec{Pattern: write(t, t.TempDir(), "a.csv", whole[:n])})
		require.NoError(t, err)
		err = s.Rows(t.Context())(func(drivers.Row) error { return nil })
		if n <= strings.Index(whole, "Oslo") {
			refused(t, err, "cut off")
		} else {
			require.NoError(t, err)
			plain, lineBreak, err := s.Ending()
			require.NoError(t, err)
			assert.True(t, plain && !lineBreak)
		}
	}
}

func TestAnyTextSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{",", ";", "\t", "|", `"`, "\n", "\r\n", " ", "é", "😀", `\`, "id", "NULL", "0", "#"}
	for _, delimiter := range strings.Repeat(",;\t|", 25) {
		var content strings.Builder
		w := csv.NewWriter(&content)
		w.Comma = delimiter
		rows, want := [][]string{{"id", "a", "b"}}, []string{"id|a|b"}
		for range 12 {
			row := []string{"k", "", ""}
			for i := range 2 + random.IntN(8) {
				row[1+i%2] += pieces[random.IntN(len(pieces))]
			}
			rows, want = append(rows, row), append(want, strings.Join(row, "|"))
		}
		require.NoError(t, w.WriteAll(rows))
		got, err := readText(t, "a.csv", content.String(), Spec{Quote: `"`})
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestOptionsOfCSV(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		spec    Spec
		want    string
	}{
		"line breaks in quotes": {"id,a,b\r\n1,\"x\r\n\r\ny\nz\",\"\r\n\"\r\n", Spec{}, "1|x\r\n\r\ny\nz|\r\n"},
		"empty by default":      {"id,a,b\n1,\"\",\n", Spec{}, "1|~|~"},
		"quoted empty":          {"id,a,b,n\n\"1\n\",\"\",,\"\"\n", Spec{KeepsQuotedEmpty: true, Types: types("n:int")}, "1\n||~|~"},
		"markers":               {"id,a,b,c,n,m\n1,NULL,\"NULL\",null,\"n/a\", n/a\n", Spec{NullValues: []string{"NULL", "n/a"}, Types: types("n:int m:date")}, "1|~|NULL|null|~|~"},
		"a quoted marker":       {"id,a\n\"1\",\"NULL\"\n", Spec{NullValues: []string{`"NULL"`}}, "1|~"},
		"no quotes":             {"id\ta\n1\t\"Big\n2\t5\"\n", Spec{Quote: "none"}, "1|\"Big;2|5\""},
		"real quotes":           {"id\ta\n1\t\"Big\n2\t5\"\n", Spec{Quote: `"`}, "1|Big\n2\t5"},
		"escapes":               {"id\ta\tb\n1\t\\N\t\\\\N\n2\ta\\\tb\\\nc\\n\t\\\\\n", Spec{Escaped: true, Quote: "none"}, "1|~|\\N;2|a\tb\nc\n|\\"},
		"escapes in quotes":     {"id,a,b\n1,\"\\\"a\\\",\\\\\",C:\\new\n", Spec{Escaped: true}, "1|\"a\",\\|C:\\new"},
		"escapes of Spark":      {`id,a,b` + "\n" + `1,"\"\\",\\host\0` + "\n", Spec{Escaped: true, Quote: `"`}, `1|"\|\\host\0`},
		"sqlcmd, one column":    {"id\n-----------\n1\n-\n\n(2 Zeilen betroffen)\n", Spec{}, "1;-"},
		"dashes as data":        {"a,b\n-,-\n", Spec{}, "-|-"},
	} {
		got, err := readText(t, "a.csv", c.content, c.spec)
		if assert.NoError(t, err, name) {
			assert.Equal(t, c.want, strings.Join(got[1:], ";"), name)
		}
	}
}

func TestOptionsHideNoCut(t *testing.T) {
	_, err := readText(t, "a.csv", clean, keyed(Spec{SkipFooter: 1}))
	refused(t, err, `line 3: "2,,7" is a row, but skip_footer would leave it out`)
	_, err = readText(t, "a.csv", clean, keyed(Spec{SkipFooter: 3}))
	refused(t, err, "fewer lines")
	_, err = readText(t, "a.csv", "id,a\n1,b\\\nc\n2,d\\\n", Spec{Escaped: true})
	refused(t, err, "line 4: the file is cut off")
	_, err = readText(t, "a.csv", "id,a\n1,b\\0\n", Spec{Escaped: true})
	refused(t, err, "NUL")
	for _, content := range []string{"1,Ann\n", "1;Ann\n"} {
		_, err = readText(t, "a.csv", content, Spec{Header: []string{"id"}})
		refused(t, err, "has 2 field(s), but the header has 1")
	}
}
