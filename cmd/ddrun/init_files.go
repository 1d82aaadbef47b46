package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/drivers/files"
	"github.com/ddrun/ddrun/internal/glob"
)

// proposeFile finds the header by the key's names, if they are given.
func (a *app) proposeFile(ctx context.Context, from string, given []string) (proposed proposal, err error) {
	path, err := filepath.Abs(from)
	if err != nil {
		return proposed, err
	}
	spec := files.Spec{Pattern: path, OpenDuckDB: duckdb.Open}
	for _, name := range given {
		spec.Expect = append(spec.Expect, strings.Trim(name, `"`))
	}
	p, err := files.Propose(ctx, spec)
	if err != nil {
		return proposed, err
	}
	if p.Note != "" {
		a.say(a.stdout, "%s", p.Note)
	}
	// A pattern such as orders/region=*/part-* is named after its folder.
	for _, name := range glob.Names(path) {
		name, _, _ = strings.Cut(name, ".")
		if words := strings.Trim(notInName.ReplaceAllString(name, "_"), "_"); words != "" && words != "part" && !strings.Contains(name, "=") {
			proposed.base = name
		}
	}
	if relative, failure := filepath.Rel(a.project.Dir, path); failure == nil && !filepath.IsAbs(from) {
		path = filepath.ToSlash(relative)
	}
	proposed.source, proposed.key, proposed.guessed = "\n      "+strings.Join(fileSettings(path, p.Spec), "\n      "), p.Key, true
	return proposed, nil
}

// fileSettings writes a line for each option that is set.
func fileSettings(path string, spec files.Spec) (lines []string) {
	add := func(set bool, format string, args ...any) {
		if set {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	add(true, "file: %s", scalar(path))
	add(spec.Format != "", "format: %s", spec.Format)
	add(spec.Encoding != "", "encoding: %s  # a guess, since the file is not UTF-8", spec.Encoding)
	add(spec.SkipRows > 0, "skip_rows: %d", spec.SkipRows)
	add(spec.SkipFooter > 0, "skip_footer: %d", spec.SkipFooter)
	add(spec.Header != nil, "header: %s  # the first line looks like data; rename these here and below", listOf(spec.Header))
	add(spec.Delimiter != "", "delimiter: %s", scalar(spec.Delimiter))
	add(spec.Quote != "", "quote: %s", scalar(spec.Quote))
	add(spec.Escaped, `escape: '\'`)
	add(spec.NullValues != nil, "null_values: %s", listOf(spec.NullValues))
	add(spec.KeepsQuotedEmpty, "quoted_empty: text")
	add(spec.DateFormat != "", "date_format: %s", spec.DateFormat)
	add(spec.Types != nil, "types:")
	for _, c := range spec.Types {
		add(true, "  %s: %s", scalar(c.Name), c.Type)
	}
	return lines
}
