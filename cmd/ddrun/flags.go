package main

import (
	"context"
	"encoding/csv"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
)

// selection is the flags that pick entities.
type selection struct {
	patterns []string
	all      bool
}

func (a *app) entityFlag(cmd *cobra.Command, s *selection, help string) {
	cmd.Flags().StringArrayVarP(&s.patterns, "entity", "e", nil, help)
	_ = cmd.RegisterFlagCompletionFunc("entity", func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if a.loadProject() == nil {
			for _, e := range a.project.Entities {
				names = append(names, e.Name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	})
}

func (a *app) entitiesFlags(cmd *cobra.Command, s *selection) {
	a.entityFlag(cmd, s, "an entity's `name`, a glob or tag:WORD; repeatable")
	cmd.Flags().BoolVar(&s.all, "all", false, "every entity")
	cmd.MarkFlagsMutuallyExclusive("entity", "all")
}

func choices(cmd *cobra.Command, flag string, values []string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func required(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		_ = cmd.MarkFlagRequired(flag) // fails only for a flag that does not exist
	}
}

// pick is the entities that the flags name, or all if they name none.
func (a *app) pick(s *selection) ([]*model.Entity, error) {
	if err := a.loadProject(); err != nil {
		return nil, err
	}
	if len(s.patterns) == 0 {
		return a.project.Entities, nil
	}
	entities, err := a.project.Select(s.patterns)
	if err != nil {
		return nil, usage("%s", err)
	}
	return entities, nil
}

// open is the engine and the entities that the flags name.
func (a *app) open(s *selection, needs access) (*engine.Engine, []*model.Entity, error) {
	entities, err := a.pick(s)
	if err != nil {
		return nil, nil, err
	}
	e, err := a.engine(needs)
	return e, entities, err
}

// single makes a subcommand that acts on exactly one entity. needs is asked once the flags are read.
func (a *app) single(use, short string, needs func() access, action func(context.Context, *engine.Engine, *model.Entity) error) *cobra.Command {
	var s selection
	cmd := a.command(use, short, func(ctx context.Context) error {
		e, entities, err := a.open(&s, needs())
		if err != nil {
			return err
		}
		if len(entities) != 1 {
			return usage("--entity must name one entity here, and it names %d", len(entities))
		}
		return action(ctx, e, entities[0])
	})
	a.entityFlag(cmd, &s, "the entity's `name`")
	required(cmd, "entity")
	return cmd
}

func always(needs access) func() access { return func() access { return needs } }

// timeFlag is RFC 3339 or a date, in UTC unless it names a zone.
type timeFlag struct{ at *time.Time }

func (timeFlag) Type() string   { return "time" }
func (timeFlag) String() string { return "" }

func (f timeFlag) Set(text string) error {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		// The zero time stands for none.
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil && t.After(time.Time{}) {
			*f.at = t.UTC()
			return nil
		}
	}
	return errors.New("write a time like 2025-01-31T06:00:00Z, or a date like 2025-01-31")
}

// fields splits at commas, except within double quotes.
func fields(flag, text string) ([]string, error) {
	values, err := csv.NewReader(strings.NewReader(text)).Read()
	if err != nil {
		return nil, usage("%s takes values separated by commas, in double quotes if they hold one", flag)
	}
	return values, nil
}

// keyValues takes the text whole for a key of one column.
func keyValues(e *model.Entity, text string) ([]string, error) {
	if len(e.Sources[0].Key) == 1 {
		return []string{text}, nil
	}
	return fields("--key", text)
}
