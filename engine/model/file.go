package model

import (
	"regexp"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// File is a set of CSV, Parquet or JSON Lines files.
type File struct {
	// Pattern is absolute, and may hold globs and {load_date}.
	Pattern string
	// Types holds `types:` in file order.
	Types []plans.Column
	// The rest is empty unless the user set it.
	Format     string // csv, parquet or jsonl
	Delimiter  string
	Encoding   string
	Decimal    string // "." or ","
	DateFormat string // such as DD.MM.YYYY
	SkipRows   int
	SkipFooter int
	// Header names the columns of a file that has no header line.
	Header []string
	Quote  string // `"` or none
	// Escaped says that a backslash escapes the next character.
	Escaped    bool
	NullValues []string
	// KeepsQuotedEmpty says that "" is an empty string and not NULL.
	KeepsQuotedEmpty bool
}

// fileFields are the settings that stand beside `file`.
var fileFields = []field{
	setting("types", &shape{want: "a map such as {born: date}", values: textOf("a type such as integer")}, "Column types; CSV columns are otherwise text."),
	setting("format", enum("csv", "parquet", "jsonl"), "Default: by the file's extension."),
	setting("delimiter", &shape{want: `one character other than a quote or a line break, such as ";" or "\t"`, jsonType: "string", mayBeEmpty: true,
		pattern: regexp.MustCompile(`^([^"\r\n` + "\ufffd" + `]|\\t|[Tt][Aa][Bb])$`)}, "The CSV field separator."),
	setting("encoding", textOf("a name such as windows-1252"), "The text encoding. Default: UTF-8."),
	setting("decimal", &shape{want: `"." or ","`, jsonType: "string", pattern: regexp.MustCompile(`^[.,]$`)}, "The decimal mark in declared numbers."),
	setting("date_format", textOf("a pattern such as DD.MM.YYYY"), "How declared dates are spelled."),
	setting("skip_rows", countShape, "Lines above the CSV header."),
	setting("skip_footer", countShape, "Lines below the last CSV row."),
	setting("header", namesShape, "The column names of a CSV file that has no header line."),
	setting("quote", &shape{want: `none, or '"'`, jsonType: "string", pattern: regexp.MustCompile(`^("|[Nn][Oo][Nn][Ee])$`)},
		"With none, a quote in a CSV file is a character like any other."),
	setting("escape", &shape{want: `'\'`, jsonType: "string", pattern: regexp.MustCompile(`^\\$`)}, "A backslash, for files that escape with one, as MySQL's do."),
	// YAML reads a bare NULL as no value, and these two take it for the word.
	setting("null_values", &shape{want: `a list such as [NULL, '\N', n/a]`, nullable: true,
		items: &shape{want: "a text such as n/a", jsonType: "string", nullable: true, mayBeEmpty: true}}, "The texts that stand for NULL."),
	setting("quoted_empty", &shape{want: "text or null", jsonType: "string", enum: []string{"text", "null"}, nullable: true},
		`What "" is in a CSV file. Default: null.`),
}

// maxFooter bounds the lines that the reader holds back.
const maxFooter = 100

func (d *declaration) file(n *node) *File {
	if path := n.get("file"); strings.Contains(path.text, "://") {
		d.fail(path, "file takes a local path, not a URL; download or mount the file first")
	} else if hasControl(path.text) {
		d.fail(path, "the path holds a control character; write it with forward slashes or in single quotes")
	}
	csvOnly := []string{"delimiter", "skip_rows", "skip_footer", "header", "quote", "escape", "quoted_empty"}
	switch format := n.get("format").str(); format {
	case "parquet":
		d.unused(n, "with format: parquet", append(csvOnly, "encoding")...)
	case "jsonl":
		d.unused(n, "with format: jsonl", csvOnly...)
	}
	f := &File{
		Pattern:    absolute(d.b.project.Dir, n.get("file").text),
		Format:     n.get("format").str(),
		Delimiter:  n.get("delimiter").str(),
		Encoding:   n.get("encoding").str(),
		Decimal:    n.get("decimal").str(),
		DateFormat: n.get("date_format").str(),
		SkipRows:   n.get("skip_rows").number(0),
		SkipFooter: n.get("skip_footer").number(0),
		Header:     n.get("header").names(),
		Quote:      strings.ToLower(n.get("quote").str()),
		Escaped:    n.get("escape") != nil,
		NullValues: nullValues(n.get("null_values")),

		KeepsQuotedEmpty: n.get("quoted_empty").str() == "text",
	}
	if f.SkipFooter > maxFooter {
		d.fail(n.get("skip_footer"), "skip_footer is past the limit of %d lines", maxFooter)
	}
	if len(f.Header) == 1 && truth[fold(f.Header[0])] != "" {
		d.fail(n.get("header"), "header takes the names of the columns, as in [id, name]; leave it out if the file has a header line")
	}
	if f.Escaped && f.Delimiter == `\` {
		d.fail(n.get("escape"), "a backslash cannot be both the escape and the delimiter; remove one")
	}
	if f.Delimiter == `\t` || strings.EqualFold(f.Delimiter, "tab") {
		f.Delimiter = "\t"
	}
	for _, column := range n.get("types").all() {
		t := plans.ParseType(column.text, nil)
		switch {
		case !column.known():
		case t.Kind == plans.Other:
			d.fail(column, "unknown type %s; use %s", show(column.typed), typeNames)
		case t.Scale != 0 && (t.Kind != plans.Decimal || t.Scale < 0 || t.Scale > t.Size):
			d.fail(column, "the type %s has an impossible scale; only a decimal has one, from 0 to its precision", show(column.typed))
		}
		f.Types = append(f.Types, plans.Column{Name: unquote(column.key).Text, Type: t})
	}
	return f
}

func nullValues(n *node) (values []string) {
	items := n.all()
	if n.is(null) {
		items = []*node{n}
	}
	for _, item := range items {
		values = append(values, item.or(item.typed))
	}
	return values
}
