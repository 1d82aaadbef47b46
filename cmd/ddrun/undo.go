package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
)

func (a *app) undo() *cobra.Command {
	var s selection
	var options engine.UndoOptions
	cmd := a.command("undo", "Take back an entity's latest load, a run, or all loads after a time", func(ctx context.Context) error {
		e, entities, err := a.open(&s, access(!options.DryRun))
		several := len(s.patterns) == 0 || len(entities) > 1
		switch {
		case err != nil:
			return err
		case !several && options.RunID == "":
			a.report(e.Undo(ctx, entities[0], options))
			return nil
		case options.RunID == "" && options.To.IsZero():
			return usage("to undo several entities, say what goes with --run-id or --to")
		}
		a.progress.brief = true
		concerned := 0
		if err = e.UndoAll(ctx, entities, options, func(r engine.Result) { a.report(r); concerned++ }); err == nil && concerned == 0 {
			a.say(a.stderr, "there is nothing left to take back")
		}
		return err
	})
	a.entitiesFlags(cmd, &s)
	cmd.Flags().Var(timeFlag{&options.To}, "to", "take back all loads after this time")
	cmd.Flags().StringVar(&options.RunID, "run-id", "", "take back the loads of this run, and free its `id`")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show which loads would go, and change nothing")
	cmd.MarkFlagsOneRequired("entity", "all", "run-id")
	cmd.MarkFlagsMutuallyExclusive("to", "run-id")
	return cmd
}
