package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

type changeJSON struct {
	Entity   string `json:"entity"`
	Key      string `json:"key"`
	Change   string `json:"change"`
	LoadTime string `json:"load_time"`
}

func (a *app) changes() *cobra.Command {
	var s selection
	var options engine.ChangesOptions
	var since string
	cmd := a.command("changes", "List the keys that were inserted, updated, deleted or restored", func(ctx context.Context) (err error) {
		if options.Within, err = model.ParseSpan(since); err != nil && (timeFlag{&options.Since}).Set(since) != nil {
			return usage("--since takes a time like 2025-01-31T06:00:00Z, a date, or a span like 1d or 12h")
		}
		e, entities, err := a.open(&s, reads)
		if err != nil {
			return err
		}
		out := newLines(a.stdout)
		e.Changes(ctx, entities, options, func(c engine.Change) error { return a.printChange(out, c) }, func(r engine.Result) {
			err = errors.Join(err, out.Flush())
			if a.codes = append(a.codes, r.ExitCode()); r.Err != nil {
				a.say(a.stderr, "%s: %s", r.Entity, a.message(r.Err))
			}
			for _, note := range r.Notes {
				a.say(a.stderr, "%s: %s", r.Entity, note)
			}
		})
		return err
	})
	a.entitiesFlags(cmd, &s)
	cmd.MarkFlagsOneRequired("entity", "all")
	cmd.Flags().StringVar(&since, "since", "", "the first load `time` to list, or a span back from now such as 1d")
	cmd.Flags().BoolVar(&options.OnlyDeleted, "deleted", false, "list only deletes")
	required(cmd, "since")
	return cmd
}

func (a *app) printChange(out lines, c engine.Change) error {
	if a.json {
		return out.json(changeJSON{c.Entity, keyText(c.Key), c.Kind, stamp(c.LoadTime)})
	}
	return out.text(stamp(c.LoadTime), c.Entity, c.Kind, keyText(c.Key))
}

// keyText spells a key as --key reads it.
func keyText(key drivers.Row) string {
	parts := make([]string, len(key))
	for i, value := range key {
		if parts[i] = value.String; len(key) > 1 && strings.ContainsAny(value.String, ",\"\r\n") {
			parts[i] = `"` + strings.ReplaceAll(value.String, `"`, `""`) + `"`
		}
	}
	return strings.Join(parts, ",")
}
