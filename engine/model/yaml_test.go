package model

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const sample = `schema: größe
entities:
  e:
    source:
      query: | # a comment
        select a,
        	b	from t
    key: [a]
    delete_detection: {method: FullSet}
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(sample, "\n", "\r\n"))
		return text
	}
	want := mustParse(t, sample)
	equal(t, want.Entities[0].Sources[0].Query, "select a,\n\tb\tfrom t\n")
	for name, text := range map[string]string{
		"UTF-8 BOM": "\ufeff" + sample, "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"CRLF": strings.ReplaceAll(sample, "\n", "\r\n"), "CR": strings.ReplaceAll(sample, "\n", "\r"),
		"markers": "%YAML 1.1\n---\n" + sample + "...\n", "trailing marker": sample + "---\n", "no last newline": strings.TrimSpace(sample),
		"tabs around a value": strings.Replace(sample, " größe", "\tgröße\t# why", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got := mustParse(t, text)
			got.Entities[0].Where = want.Entities[0].Where
			equal(t, got, want)
		})
	}
}

func TestScalarsStayAsTyped(t *testing.T) {
	e := last(t, "entities: {no: {source: 007, key: [2025, 1e3, 0x1F, .inf, True, 1_000, 2025-01-01, 1.50, 'null', !!str 08]}}")
	equal(t, e.Name, "no")
	equal(t, e.Sources[0].Table, []Ident{{Text: "007"}})
	equal(t, e.Key, []string{"2025", "1e3", "0x1F", ".inf", "True", "1_000", "2025-01-01", "1.50", "null", "08"})
}

func TestEscapes(t *testing.T) {
	f := last(t, sourced(`{file: '/a\users', delimiter: "\u00a6", date_format: "\\u"}`)).Sources[0].File
	equal(t, []string{f.Pattern, f.Delimiter, f.DateFormat}, []string{`/a\users`, "¦", `\u`})
}

func TestTabsInValuesAreKept(t *testing.T) {
	for _, query := range []string{"select\ta \t from t", "\"select\ta \t from t\"", "'select\ta \t from t'"} {
		equal(t, last(t, sourced("\n      query: "+query)).Sources[0].Query, "select\ta \t from t")
		equal(t, last(t, sourced("{query: "+query+"}")).Sources[0].Query, "select\ta \t from t")
	}
	equal(t, last(t, sourced("{file: f, delimiter: \"\t\"}")).Sources[0].File.Delimiter, "\t")
}

func TestEmptyValueInBraces(t *testing.T) {
	equal(t, len(mustParse(t, "placeholders: {text: é, date: , int: }\nentities:").Placeholders), 3)
}

func TestAnchorsAndMergeKeys(t *testing.T) {
	e := last(t, `entities:
  a: &a {source: one, key: &k [x, y], keep_undo: 1}
  b: &b {source: two, key: *k, keep_undo: 2, history: scd1}
  c:
    Source: three
    <<: [*a, *b]`)
	equal(t, fmt.Sprint(e.Sources[0].Table[0].Text, e.Key, e.KeepUndo, e.History), "three[x y] 1scd1")
}

func TestRejectedYAML(t *testing.T) {
	reject(t, []rejection{
		{"entities:\n\te: {}", 2, "indented with a tab"},
		{store("load: full") + "  \thistory: scd1", 6, "indent with spaces"},
		{store("load: full") + "   history: scd1\n  f: {}", 6, "check the indentation"},
		{store("history: [a, b", "load: full"), 5, "did not find expected ',' or ']'"},
		{store("history: 'a", "load: full"), 5, "unexpected end of stream"},
		{store("history: a\x01", "load: full"), 5, "control characters"},
		{store("history: *secret", "load: full"), 5, "no anchor above"},
		{store("history: ! scd1"), 5, "YAML tag"},
		{sourced(`{file: "c:\users.csv"}`), 4, "put the value in single quotes"},
		{sourced(`{file: "c:\data.csv"}`), 4, "a backslash in double quotes"},
		{"entities:\n\u00a0\u00a0e: {}", 2, "no-break spaces"},
		{"keep_undo: 1\nschema:\u00a0a\nentities:", 2, "holds a no-break space"},
		{"schema: a\n# gr\xf6\xdfe", 2, "not UTF-8"},
		{strings.Repeat("#\n", maxFileSize/8) + "a: b: c", maxFileSize/8 + 1, "invalid YAML"},
		{"s\x00c\x00", 1, "NUL"},
		{"schema: a\n---\nschema: b", 3, "second YAML document"},
		{"schema: a\n---\n---\nschema: b", 4, "remove the ---"},
		{sourced("{database: ${URL}, table: t}"), 4, "quote a value that holds braces"},
		{sourced(`"Stage".customer`), 4, "single quotes as a whole"},
		{sourced("{query: select a, b, c from t}"), 4, `a comma ends the value of "query"`},
		{sourced("{file: f, types: {a: decimal(12,2)}}"), 4, `a comma ends the value of "a"`},
		{"entities: &a\n  e: *a", 2, "no anchor above"},
		{store("<<: text"), 5, "<< takes a map"},
		{"schema: !env X", 1, "YAML tag"},
	})
}

func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i, i+1)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	reject(t, []rejection{
		{strings.Repeat("#", maxFileSize+1), 0, "limit of 4 MiB"},
		{"a: " + strings.Repeat("[", 1000) + strings.Repeat("]", 1000), 1, "limit of 32 levels"},
		{"a: " + strings.Repeat("[", 20_000), 1, "limit of 32 levels"},
		{strings.Repeat("- ", 1000), 1, "nested deeper"},
		{strings.Repeat("k", 2000) + ": 1", 1, "limit of 255 characters"},
		{lines(maxEntries+1, "a%d: %d"), maxEntries + 1, "limit of 10000 entries"},
		{"a: [" + strings.Repeat("a,", maxNodes) + "]", 1, "300000 keys and values"},
		{"a: &a0 x\n" + lines(30, "k%[1]d: &a%[2]d [*a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d, *a%[1]d]"), 10, "limit of 1000000 values"},
		{"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 70) + "]", 2, "64 MiB of text"},
	})
	problems := problemsOf(t, lines(500, "a%d: %d"))
	equal(t, problems[len(problems)-1].Message, "stopped after 200 problems; fix these to see the rest")
}

func TestAThousandEntities(t *testing.T) {
	p := mustParse(t, "defaults: {delete_detection: {method: FullSet}}\nentities:\n"+lines(1000, "  e%d: {source: s%d, key: k}"))
	equal(t, len(p.Entities), 1000)
}

// FuzzParse holds that no input panics, and that each gives either problems or a whole project.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		sample, store("delete_detection: {method: DeletedSet, deleted_list: {file: f, key: [a], types: {a: int}}}", "<<: &x {columns: {a: scd1}}"),
		"defaults: {delete_detection: {method: FullSet}, hash: {profile: automatedv}, source_key: a}\n" +
			vault("kind: tracking_satellite, parent: l, sources: [a, {table: t, hubs: {item: [a, b], buyer: {key: x}}}], storage: changes"),
		vault("kind: satellite, parent: p, source: {entity: st}, key: [a, b]"),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(fold(text), "include") {
			t.Skip("would read other files")
		}
		p, err := Parse("ddrun.yaml", []byte(text), testEnv)
		if err != nil {
			return
		}
		for _, e := range p.Entities {
			if len(e.sourceKey()) == 0 || e.Detection.Method == "" {
				t.Errorf("%s is accepted without a source, a key or a method", e.Name)
			}
		}
	})
}
