package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/drivers/files"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/internal/glob"
	"github.com/ddrun/ddrun/plans"
)

const starter = `%s
schema: store

entities:
`

const exampleEntity = `  # Add one with ` + "`ddrun init --from TABLE_OR_FILE`" + `, or by hand:
  # customer:
  #   source: stage.customer
  #   key: customer_id
  #   delete_detection: {method: FullSet}
`

var (
	entitiesLine = regexp.MustCompile(`(?mi)^entities:[ \t]*(?:\{\})?[ \t]*(#.*)?\r?(?:\n|\z)`)
	firstIndent  = regexp.MustCompile(`\A(?:[ \t]*(?:#.*)?\r?\n)*( +)[^\s#]`)
	dataFile     = regexp.MustCompile(`(?i)\.(csv|tsv|txt|parquet|jsonl|ndjson|gz)$|[/\\*]`)
	bareScalar   = regexp.MustCompile(`^[A-Za-z_][\w./]*$`)
	notInName    = regexp.MustCompile(`[^\pL\pN]+`)
)

func (a *app) init() *cobra.Command {
	var from, name string
	var key []string
	cmd := a.command("init", "Write a starting ddrun.yaml, or add an entity from a table or file", func(ctx context.Context) error {
		old, err := os.ReadFile(a.config)
		text := string(old)
		switch {
		case errors.Is(err, os.ErrNotExist):
			text = a.starter()
		case err != nil:
			return err
		case from == "":
			return usage("%s exists already; add an entity to it with --from", a.config)
		}
		if a.project, err = model.Parse(a.config, []byte(text), os.LookupEnv); err != nil {
			return err
		}
		entity := exampleEntity
		if from != "" {
			if entity, err = a.propose(ctx, from, name, key); err != nil {
				return err
			}
		}
		text = withEntity(text, entity)
		if _, err := model.Parse(a.config, []byte(text), os.LookupEnv); err != nil {
			return usage("%s is unchanged, because this entity would not fit it: %s", a.config, err)
		}
		if err := os.WriteFile(a.config, []byte(text), 0o644); err != nil {
			return err
		}
		a.say(a.stdout, "wrote %s", a.config)
		if from != "" {
			a.write(a.stdout, entity+"Check the key and the method, then try `ddrun load --all --dry-run`.\n")
		}
		return nil
	})
	cmd.Flags().StringVar(&from, "from", "", "a `source` to add: a table of the warehouse, or a file")
	cmd.Flags().StringVarP(&name, "entity", "e", "", "the new entity's `name` (default: the source's)")
	cmd.Flags().StringSliceVar(&key, "key", nil, "its key `columns` (default: a guess)")
	return cmd
}

// starter never holds the URL itself, which may have a password.
func (a *app) starter() string {
	if _, ok := a.override(); ok {
		return fmt.Sprintf(starter, "database: ${DDRUN_DATABASE}")
	}
	return fmt.Sprintf(starter, "# Without a database URL, history is kept in ddrun.duckdb beside this file.\n# database: ${WAREHOUSE_URL}")
}

// withEntity edits the text, so that the user's comments and layout stay.
func withEntity(text, entity string) string {
	at := entitiesLine.FindStringIndex(text)
	if at == nil {
		return strings.TrimRight(text, "\n") + "\nentities:\n" + entity
	}
	if indent := firstIndent.FindStringSubmatch(text[at[1]:]); indent != nil {
		entity = regexp.MustCompile(`(?m)^  `).ReplaceAllString(entity, indent[1])
	}
	line := strings.Replace(strings.TrimRight(text[at[0]:at[1]], "\r\n"), " {}", "", 1)
	return text[:at[0]] + line + "\n" + entity + text[at[1]:]
}

func scalar(s string) string {
	if bareScalar.MatchString(s) && !strings.EqualFold(s, "null") {
		return s
	}
	return strconv.Quote(strings.ReplaceAll(s, "${", "$${"))
}

// propose writes an entity for a source.
func (a *app) propose(ctx context.Context, from, name string, key []string) (string, error) {
	describe := a.tableSource
	if _, err := os.Stat(from); dataFile.MatchString(from) || err == nil && filepath.Ext(from) != "" {
		describe = func(ctx context.Context, from string) (string, string, []string, error) {
			return a.fileSource(ctx, from, key)
		}
	}
	source, base, guess, err := describe(ctx, from)
	if err != nil {
		return "", err
	}
	remark := ""
	if len(key) == 0 {
		if key, remark = guess, "  # a guess"; len(key) == 0 {
			return "", usage("no column of %s looks like its key; name it with --key", from)
		}
	}
	name = cmp.Or(name, strings.Trim(notInName.ReplaceAllString(strings.ToLower(base), "_"), "_"))
	return fmt.Sprintf("  %s:\n    source:%s\n    key: %s%s\n    delete_detection: {method: FullSet}  # the source has every valid row, each time\n",
		scalar(name), source, listOf(key), remark), nil
}

func (a *app) tableSource(ctx context.Context, from string) (source, base string, key []string, err error) {
	table, err := model.ParseName(from)
	if err != nil {
		return "", "", nil, usage("--from: %s", err)
	}
	e, err := a.engine(reads)
	if err != nil {
		return "", "", nil, err
	}
	columns, err := e.Columns(ctx, table)
	base = table[len(table)-1].Text
	for _, likely := range []string{base + "_id", strings.TrimSuffix(base, "s") + "_id", "id", base + "id", base + "_key", base + "_code"} {
		if i := slices.IndexFunc(columns, func(c plans.Column) bool { return strings.EqualFold(c.Name, likely) }); i >= 0 {
			return " " + scalar(from), base, []string{columns[i].Name}, err
		}
	}
	if len(columns) > 0 {
		key = []string{columns[0].Name}
	}
	return " " + scalar(from), base, key, err
}

// fileSource finds the header by the key's names, if they are given.
func (a *app) fileSource(ctx context.Context, from string, given []string) (source, base string, key []string, err error) {
	path, err := filepath.Abs(from)
	if err != nil {
		return "", "", nil, err
	}
	spec := files.Spec{Pattern: path, OpenDuckDB: duckdb.Open}
	for _, name := range given {
		spec.Expect = append(spec.Expect, strings.Trim(name, `"`))
	}
	p, err := files.Propose(ctx, spec)
	if err != nil {
		return "", "", nil, err
	}
	if p.Note != "" {
		a.say(a.stdout, "%s", p.Note)
	}
	// A pattern such as orders/region=*/part-* is named after its folder.
	for _, name := range glob.Names(path) {
		name, _, _ = strings.Cut(name, ".")
		if words := strings.Trim(notInName.ReplaceAllString(name, "_"), "_"); words != "" && words != "part" && !strings.Contains(name, "=") {
			base = name
		}
	}
	if relative, failure := filepath.Rel(a.project.Dir, path); failure == nil && !filepath.IsAbs(from) {
		path = filepath.ToSlash(relative)
	}
	return "\n      " + strings.Join(fileSettings(path, p.Spec), "\n      "), base, p.Key, nil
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

func listOf(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = scalar(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}
