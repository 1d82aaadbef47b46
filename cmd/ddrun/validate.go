package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
)

func (a *app) validate() *cobra.Command {
	var s selection
	var offline bool
	cmd := a.command("validate", "Check the model, and its sources, lists and privileges", func(ctx context.Context) error {
		entities, err := a.pick(&s)
		if err != nil {
			return err
		}
		for _, warning := range a.project.Warnings {
			a.say(a.stderr, "warning: %s", warning)
		}
		if offline {
			for _, entity := range entities {
				a.report(engine.Result{Entity: entity.Name, Status: engine.Valid})
			}
			return nil
		}
		e, err := a.engine(reads)
		if err != nil {
			return err
		}
		for _, entity := range entities {
			a.report(e.Validate(ctx, entity))
		}
		if len(s.patterns) == 0 {
			// A warehouse that cannot be read has failed each entity already.
			unclaimed, _ := e.Unclaimed(ctx)
			for _, table := range unclaimed {
				a.say(a.stderr, "warning: no entity claims the history %s; if its entity was renamed, give that `table:`", table)
			}
		}
		return nil
	})
	a.entitiesFlags(cmd, &s)
	cmd.Flags().BoolVar(&offline, "offline", false, "check the model alone, without connecting")
	return cmd
}
