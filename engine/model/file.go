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
}

func (d *declaration) file(n *node) *File {
	if path := n.get("file"); strings.Contains(path.text, "://") {
		d.fail(path, "file takes a local path, not a URL; download or mount the file first")
	} else if hasControl(path.text) {
		d.fail(path, "the path holds a control character; write it with forward slashes or in single quotes")
	}
	switch format := n.get("format").str(); format {
	case "parquet":
		d.unused(n, "with format: parquet", "delimiter", "skip_rows", "encoding")
	case "jsonl":
		d.unused(n, "with format: jsonl", "delimiter", "skip_rows")
	}
	f := &File{
		Pattern:    absolute(d.b.project.Dir, n.get("file").text),
		Format:     n.get("format").str(),
		Delimiter:  n.get("delimiter").str(),
		Encoding:   n.get("encoding").str(),
		Decimal:    n.get("decimal").str(),
		DateFormat: n.get("date_format").str(),
		SkipRows:   n.get("skip_rows").number(0),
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
