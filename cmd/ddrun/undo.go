package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

func (a *app) undo() *cobra.Command {
	var to time.Time
	cmd := a.single("undo", "Take back the latest load that changed an entity", always(writes), func(ctx context.Context, e *engine.Engine, entity *model.Entity) error {
		a.report(e.Undo(ctx, entity, to))
		return nil
	})
	cmd.Flags().Var(timeFlag{&to}, "to", "take back all loads after this time")
	return cmd
}
