package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
)

func (a *app) adopt() *cobra.Command {
	var options engine.AdoptOptions
	needs := func() access { return access(!options.DryRun) }
	cmd := a.single("adopt", "Copy in the history that dbt, SQLMesh or dlt has kept", needs, func(ctx context.Context, e *engine.Engine, entity *model.Entity) error {
		a.report(e.Adopt(ctx, entity, options))
		return nil
	})
	flags := cmd.Flags()
	flags.StringVar(&options.From, "from", "", "the `table` or view that holds the history")
	flags.StringVar(&options.Format, "format", "", "the `tool` that wrote it: "+strings.Join(planner.Formats(), ", "))
	flags.StringVar(&options.TimeZone, "time-zone", "UTC", "the `zone` of its times that carry none, such as Europe/Berlin")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and count, and leave nothing behind")
	required(cmd, "from", "format")
	choices(cmd, "format", planner.Formats())
	return cmd
}
