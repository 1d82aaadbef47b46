package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

func (a *app) adopt() *cobra.Command {
	var options engine.AdoptOptions
	var columns []string
	needs := func() access { return access(!options.DryRun) }
	cmd := a.single("adopt", "Copy in the history that dbt, SQLMesh, dlt or a Data Vault package has kept", needs, func(ctx context.Context, e *engine.Engine, entity *model.Entity) (err error) {
		if options.Columns, err = columnRoles(columns); err != nil {
			return err
		}
		a.report(e.Adopt(ctx, entity, options))
		return nil
	})
	flags := cmd.Flags()
	flags.StringVar(&options.From, "from", "", "the `table` or view that holds the history")
	flags.StringVar(&options.Format, "format", "", "the `tool` that wrote it: "+strings.Join(engine.Formats(), ", "))
	flags.StringArrayVar(&columns, "columns", nil, "its own `names`, where they are not the tool's: valid_from=A,valid_to=B,is_deleted=C or none; for a vault, hash_key, load_date, record_source and roles")
	flags.StringVar(&options.TimeZone, "time-zone", "UTC", "the `zone` of its times that carry none, such as Europe/Berlin")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and count, and leave nothing behind")
	required(cmd, "from", "format")
	choices(cmd, "format", engine.Formats())
	return cmd
}

// columnRoles reads the ROLE=NAME pairs of --columns.
func columnRoles(lists []string) (map[string]string, error) {
	roles := map[string]string{}
	for _, list := range lists {
		pairs, err := fields("--columns", list)
		if err != nil {
			return nil, err
		}
		for _, pair := range pairs {
			role, name, _ := strings.Cut(pair, "=")
			role = strings.ToLower(strings.TrimSpace(role))
			if _, repeated := roles[role]; repeated {
				return nil, usage("--columns names %s twice", role)
			}
			roles[role] = strings.TrimSpace(name)
		}
	}
	return roles, nil
}
