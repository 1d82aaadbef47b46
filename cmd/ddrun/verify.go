package main

import (
	"context"

	"github.com/spf13/cobra"
)

func (a *app) verify() *cobra.Command {
	var s selection
	cmd := a.command("verify", "Check stored history for gaps, overlaps and repeated tombstones", func(ctx context.Context) error {
		e, entities, err := a.open(&s, reads)
		if err != nil {
			return err
		}
		a.progress.brief = len(entities) > 1
		for _, entity := range entities {
			a.report(e.Verify(ctx, entity))
		}
		return nil
	})
	a.entitiesFlags(cmd, &s)
	return cmd
}
