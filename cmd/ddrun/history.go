package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

func (a *app) history() *cobra.Command {
	var key string
	var asOf time.Time
	cmd := a.single("history", "Show one key's timeline", always(reads), func(ctx context.Context, e *engine.Engine, entity *model.Entity) error {
		values, err := keyValues(entity, key)
		if err != nil {
			return err
		}
		columns, rows, err := e.History(ctx, entity, values, asOf)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			a.say(a.stderr, "%s has no row for that key%s", entity.Name, map[bool]string{false: " at that time"}[asOf.IsZero()])
		}
		var lines [][]string
		for _, row := range rows {
			object, line := map[string]*string{}, make([]string, len(row))
			for i, value := range row {
				if object[columns[i].Name], line[i] = nil, "NULL"; value.Valid {
					object[columns[i].Name], line[i] = &value.String, value.String
				}
				if strings.HasPrefix(string(columns[i].Type.Kind), "time") {
					line[i] = strings.TrimSuffix(line[i], ".000000")
				}
			}
			if lines = append(lines, line); a.json {
				a.printJSON(object)
			}
		}
		if !a.json && len(rows) > 0 {
			header := make([]string, len(columns))
			for i, c := range columns {
				header[i] = c.Name
			}
			a.printTable(header, lines)
		}
		return nil
	})
	cmd.Flags().StringVar(&key, "key", "", "the key's `values`, separated by commas")
	cmd.Flags().Var(timeFlag{&asOf}, "as-of", "show only what held at this time")
	required(cmd, "key")
	return cmd
}
