package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

func (a *app) history() *cobra.Command {
	var key string
	var asOf time.Time
	var cmd *cobra.Command
	cmd = a.single("history", "Show one key's timeline, or the whole table as it was", always(reads), func(ctx context.Context, e *engine.Engine, entity *model.Entity) error {
		if !cmd.Flags().Changed("key") {
			return a.showTable(ctx, e, entity, asOf)
		}
		values, err := keyValues(entity, key)
		if err != nil {
			return err
		}
		return a.showKey(ctx, e, entity, values, asOf)
	})
	cmd.Flags().StringVar(&key, "key", "", "the key's `values`, separated by commas")
	cmd.Flags().Var(timeFlag{&asOf}, "as-of", "show only what held at this time; without --key, every live row of that time")
	cmd.MarkFlagsOneRequired("key", "as-of")
	return cmd
}

func (a *app) showKey(ctx context.Context, e *engine.Engine, entity *model.Entity, key []string, asOf time.Time) error {
	var header []string
	var lines [][]string
	err := e.History(ctx, entity, key, asOf, func(columns []plans.Column, row drivers.Row) error {
		if header, lines = columnNames(columns), append(lines, cells(columns, row)); a.json {
			a.printJSON(rowObject(columns, row))
		}
		return nil
	})
	switch {
	case err != nil:
	case lines == nil:
		a.say(a.stderr, "%s has no row for that key%s", entity.Name, map[bool]string{false: " at that time"}[asOf.IsZero()])
	case !a.json:
		a.printTable(header, lines)
	}
	return err
}

// showTable separates values by tabs, since aligning them would take all rows at once.
func (a *app) showTable(ctx context.Context, e *engine.Engine, entity *model.Entity, asOf time.Time) error {
	out, first := newLines(a.stdout), true
	err := e.History(ctx, entity, nil, asOf, func(columns []plans.Column, row drivers.Row) (err error) {
		if a.json {
			return out.json(rowObject(columns, row))
		} else if first {
			first, err = false, out.text(columnNames(columns)...)
		}
		return errors.Join(err, out.text(cells(columns, row)...))
	})
	return errors.Join(err, out.Flush())
}

func columnNames(columns []plans.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func cells(columns []plans.Column, row drivers.Row) []string {
	line := make([]string, len(row))
	for i, value := range row {
		if line[i] = value.String; !value.Valid {
			line[i] = "NULL"
		} else if strings.HasPrefix(string(columns[i].Type.Kind), "time") {
			line[i] = strings.TrimSuffix(line[i], ".000000")
		}
	}
	return line
}

func rowObject(columns []plans.Column, row drivers.Row) map[string]*string {
	object := make(map[string]*string, len(row))
	for i, value := range row {
		if object[columns[i].Name] = nil; value.Valid {
			object[columns[i].Name] = &value.String
		}
	}
	return object
}
