package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine/model"
)

func (a *app) schema() *cobra.Command {
	return a.command("schema", "Print the JSON Schema of ddrun.yaml, for editors", func(context.Context) error {
		_, err := a.stdout.Write(model.JSONSchema())
		return err
	})
}
