package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

func (a *app) erase() *cobra.Command {
	var key string
	cmd := a.single("erase", "Remove every trace of one key, for an erasure request", always(writes), func(ctx context.Context, e *engine.Engine, entity *model.Entity) error {
		values, err := keyValues(entity, key)
		if err == nil {
			a.report(e.Erase(ctx, entity, values))
		}
		return err
	})
	cmd.Flags().StringVar(&key, "key", "", "the key's `values`, separated by commas")
	required(cmd, "key")
	return cmd
}
