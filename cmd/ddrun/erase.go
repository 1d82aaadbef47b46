package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

func (a *app) erase() *cobra.Command {
	var s selection
	var keys []string
	var where string
	var options engine.EraseOptions
	var cmd *cobra.Command
	cmd = a.command("erase", "Remove every trace of a key or a value, for an erasure request", func(ctx context.Context) error {
		column, value, _ := strings.Cut(where, "=")
		switch {
		case cmd.Flags().Changed("columns") && len(options.Columns) == 0:
			return usage("--columns names no column")
		case keys == nil && (column == "" || value == ""):
			return usage("--where takes column=value")
		}
		e, entities, err := a.open(&s, access(!options.DryRun))
		switch {
		case err != nil:
			return err
		case keys != nil && (s.all || len(entities) != 1):
			return usage("--key needs --entity with one entity; use --where for several")
		case keys != nil:
			return a.eraseKeys(ctx, e, entities[0], keys, options)
		}
		a.progress.brief = true
		results, err := e.EraseWhere(ctx, entities, strings.TrimSpace(column), value, options)
		for _, result := range results {
			a.report(result)
		}
		return err
	})
	a.entitiesFlags(cmd, &s)
	cmd.Flags().StringArrayVar(&keys, "key", nil, "a key's `values`, separated by commas; repeatable")
	cmd.Flags().StringVar(&where, "where", "", "erase the keys whose history holds this `column=value`")
	cmd.Flags().StringSliceVar(&options.Columns, "columns", nil, "keep the rows, and set these `attributes` to NULL")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "count what would go, and change nothing")
	cmd.MarkFlagsOneRequired("entity", "all")
	cmd.MarkFlagsOneRequired("key", "where")
	cmd.MarkFlagsMutuallyExclusive("key", "where")
	return cmd
}

func (a *app) eraseKeys(ctx context.Context, e *engine.Engine, entity *model.Entity, keys []string, options engine.EraseOptions) (err error) {
	values := make([][]string, len(keys))
	for i, key := range keys {
		if values[i], err = keyValues(entity, key); err != nil {
			return err
		}
	}
	for i, key := range values {
		result := e.Erase(ctx, entity, key, options)
		if result.Err != nil && len(keys) > 1 {
			result.Err = fmt.Errorf("--key %s: %w", keys[i], result.Err)
		}
		a.report(result)
	}
	return nil
}
