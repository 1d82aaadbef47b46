package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) migrate() *cobra.Command {
	var s selection
	var show bool
	cmd := a.command("migrate", "Create and evolve the objects alone, so that loads need no DDL", func(ctx context.Context) error {
		e, entities, err := a.open(&s, access(!show))
		if err != nil {
			return err
		}
		for i, entity := range entities {
			if !show {
				a.report(e.Migrate(ctx, entity))
				continue
			}
			plan, err := e.MigrationPlan(ctx, entity, i == 0)
			if err != nil {
				return fmt.Errorf("%s: %w", entity.Name, err)
			}
			a.printPlan(plan)
		}
		return nil
	})
	a.entitiesFlags(cmd, &s)
	cmd.Flags().BoolVar(&show, "print", false, "print the statements instead of running them")
	return cmd
}
