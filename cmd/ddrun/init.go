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

	"github.com/ddrun/ddrun/drivers/files"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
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
	entitiesLine    = regexp.MustCompile(`(?mi)^entities:[ \t]*(?:\{\})?[ \t]*(#.*)?\r?(?:\n|\z)`)
	firstIndent     = regexp.MustCompile(`\A(?:[ \t]*(?:#.*)?\r?\n)*( +)[^\s#]`)
	dataFile        = regexp.MustCompile(`(?i)\.(csv|tsv|txt|parquet|jsonl|ndjson|gz)$|[/\\*]`)
	tablePattern    = regexp.MustCompile(`^[^/\\*?]+\.[^./\\]*[*?][^./\\]*$`)
	connectionsLine = regexp.MustCompile(`(?mi)^connections:`)
	bareScalar      = regexp.MustCompile(`^[A-Za-z_][\w./]*$`)
	notInName       = regexp.MustCompile(`[^\pL\pN]+`)
)

// initFlags say what to add.
type initFlags struct {
	from, name, connection string
	key                    []string
}

func (a *app) init() *cobra.Command {
	var f initFlags
	cmd := a.command("init", "Write a starting ddrun.yaml, or add entities from tables or a file", func(ctx context.Context) error {
		old, err := os.ReadFile(a.config)
		text := string(old)
		switch {
		case f.from == "" && f.connection != "":
			return usage("--connection needs --from, such as --from 'public.*'")
		case errors.Is(err, os.ErrNotExist):
			text = a.starter()
		case err != nil:
			return err
		case f.from == "":
			return usage("%s exists already; add an entity to it with --from", a.config)
		}
		text = withConnection(text, f.connection)
		if a.project, err = model.Parse(a.config, []byte(text), os.LookupEnv); err != nil {
			return err
		}
		entities, err := a.propose(ctx, text, f)
		if err != nil || entities == "" {
			return err
		}
		if err := a.fits(text, entities); err != nil {
			return usage("%s is unchanged, because this entity would not fit it: %s", a.config, err)
		}
		if err := os.WriteFile(a.config, []byte(withEntity(text, entities)), 0o644); err != nil {
			return err
		}
		a.say(a.stdout, "wrote %s", a.config)
		if f.from != "" {
			for line := range strings.Lines(entities + "Check the keys and the method, then try `ddrun load --all --dry-run`.") {
				a.say(a.stdout, "%s", strings.TrimSuffix(line, "\n"))
			}
		}
		return nil
	})
	cmd.Flags().StringVar(&f.from, "from", "", "a `source` to add: a table, a pattern of tables such as 'public.*', or a file")
	cmd.Flags().StringVar(&f.connection, "connection", "", "the `name` of the connection that has the tables (default: the warehouse)")
	cmd.Flags().StringVarP(&f.name, "entity", "e", "", "the new entity's `name` (default: the source's)")
	cmd.Flags().StringSliceVar(&f.key, "key", nil, "its key `columns` (default: the primary key, or a guess)")
	return cmd
}

func (a *app) fits(text, entities string) error {
	_, err := model.Parse(a.config, []byte(withEntity(text, entities)), os.LookupEnv)
	return err
}

// propose writes the entities to add to a file's text.
func (a *app) propose(ctx context.Context, text string, f initFlags) (_ string, err error) {
	if f.from == "" {
		return exampleEntity, nil
	}
	table, notAName := model.ParseName(f.from)
	var p proposal
	switch {
	case f.connection == "" && isFile(f.from):
		p, err = a.proposeFile(ctx, f.from, f.key)
	case notAName != nil:
		return "", usage("--from: %s", notAName)
	case !engine.IsPattern(table):
		p, err = a.proposeTable(ctx, f.connection, table)
	case f.name != "" || f.key != nil:
		return "", usage("--entity and --key are for one table, and %s is a pattern", f.from)
	default:
		return a.proposeTables(ctx, text, f.connection, table)
	}
	if len(f.key) > 0 {
		p.key, p.guessed = f.key, false
	}
	if err == nil && p.key == nil {
		err = usage("no column of %s looks like its key; name it with --key", f.from)
	}
	return p.text(f.name), err
}

// isFile takes public.* for tables, unless files match it.
func isFile(from string) bool {
	found, _ := files.Find(from)
	return len(found) > 0 && filepath.Ext(from) != "" || dataFile.MatchString(from) && !tablePattern.MatchString(from)
}

// withConnection declares a connection in a file that has none, if a variable of its name has the URL.
func withConnection(text, name string) string {
	variable := strings.ToUpper(name) + "_URL"
	if _, set := os.LookupEnv(variable); !set || name == "" || connectionsLine.MatchString(text) {
		return text
	}
	at := len(text)
	if line := entitiesLine.FindStringIndex(text); line != nil {
		at = line[0]
	}
	return text[:at] + fmt.Sprintf("connections:\n  %s: ${%s}\n\n", scalar(name), variable) + text[at:]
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

func listOf(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = scalar(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// proposal is an entity for a source. base is the source's own name, and more are further lines of settings.
type proposal struct {
	source, base string
	key, more    []string
	guessed      bool
}

// text writes the entity, under a name made from the source's unless one is given.
func (p proposal) text(name string) string {
	name, remark := cmp.Or(name, entityName(p.base)), map[bool]string{true: "  # a guess"}[p.guessed]
	lines := slices.Concat([]string{
		"source:" + p.source, "key: " + listOf(p.key) + remark, "delete_detection: {method: FullSet}  # the source has every valid row, each time",
	}, p.more)
	return "  " + scalar(name) + ":\n    " + strings.Join(lines, "\n    ") + "\n"
}

func entityName(base string) string {
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(base), "_"), "_")
}
