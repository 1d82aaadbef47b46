package model

import (
	"strings"
	"testing"
)

func withFileOptions(options string) string {
	return "entities:\n  item:\n    key: id\n    source: {file: a.csv, " + options + "}\n"
}

func TestFileOptions(t *testing.T) {
	for options, want := range map[string]File{
		`null_values: [NULL, \N, n/a, "-"], quoted_empty: text`:        {NullValues: []string{"NULL", `\N`, "n/a", "-"}, KeepsQuotedEmpty: true},
		`null_values: NULL, quoted_empty: null`:                        {NullValues: []string{"NULL"}},
		`null_values: NA, quote: '"'`:                                  {NullValues: []string{"NA"}, Quote: `"`},
		`header: [id, name], quote: None, escape: '\', skip_footer: 2`: {Header: []string{"id", "name"}, Quote: "none", Escaped: true, SkipFooter: 2},
	} {
		want.Pattern = "/p/a.csv"
		equal(t, mustParse(t, withFileOptions(options)).Entities[0].Sources[0].File, &want)
	}
}

func TestRejectedFileOptions(t *testing.T) {
	for options, want := range map[string]string{
		"header: false":                 "header takes the names of the columns",
		`quote: "'"`:                    "give it none",
		"escape: x":                     "escape cannot be",
		"skip_footer: 101":              "limit of 100 lines",
		`escape: '\', delimiter: '\'`:   "both the escape and the delimiter",
		"format: parquet, header: [id]": "with format: parquet",
	} {
		if got := problemsOf(t, withFileOptions(options)).Error(); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", options, got, want)
		}
	}
}
