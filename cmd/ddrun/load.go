package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
)

// loadFlags are those that shape a load's plan.
type loadFlags struct {
	engine.LoadOptions
	slices []string
}

func (f *loadFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(timeFlag{&f.Time}, "load-time", "the load's time, RFC 3339 or a date (default: the database's clock)")
	flags.StringVar(&f.RunID, "run-id", "", "the scheduler's run `id`; an entity that has committed it is not loaded again")
	flags.BoolVar(&f.DryRun, "dry-run", false, "count and judge, and leave nothing behind")
	flags.TextVar(&f.AllowDeletes, "allow-deletes", f.AllowDeletes, "with =`N`, let each entity delete up to N keys in this run; alone, lift the rules on deletes and blanking")
	flags.Lookup("allow-deletes").NoOptDefVal = "true"
	flags.BoolVar(&f.Full, "full", false, "read the whole source, whatever its cursor or change feed says")
	flags.BoolVar(&f.NoDDL, "no-ddl", false, "refuse rather than create or alter anything lasting")
	flags.StringArrayVar(&f.slices, "slice", nil, "add a slice to a PartialSet load, as `col=value,col=value`; repeatable")
	flags.StringVar(&f.Source, "source", "", "read this `file` or pattern instead of the entity's own")
}

func (f *loadFlags) options(entities int) (options engine.LoadOptions, err error) {
	if options = f.LoadOptions; entities != 1 && (f.Source != "" || len(f.slices) > 0) {
		return options, usage("--source and --slice need exactly one entity")
	}
	for _, text := range f.slices {
		pairs, err := fields("--slice", text)
		if err != nil {
			return options, err
		}
		slice := map[string]string{}
		for _, pair := range pairs {
			name, value, ok := strings.Cut(pair, "=")
			if _, repeated := slice[strings.TrimSpace(name)]; !ok || repeated {
				return options, usage("--slice takes column=value once for each slice column, separated by commas")
			}
			slice[strings.TrimSpace(name)] = value
		}
		options.Slices = append(options.Slices, slice)
	}
	if f.Source != "" {
		options.Source, err = filepath.Abs(f.Source)
	}
	return options, err
}

func (a *app) load() *cobra.Command {
	var s selection
	var flags loadFlags
	var keysFile string
	var verbose bool
	cmd := a.command("load", "Load entities: detect deletes and record what changed", func(ctx context.Context) (err error) {
		switch {
		case flags.Parallel < 1:
			return usage("--parallel must be at least 1")
		case keysFile != "" && !flags.DryRun:
			return usage("--keys needs --dry-run; `ddrun changes` lists the keys of a load that has run")
		}
		e, entities, err := a.open(&s, access(!flags.DryRun))
		if err != nil {
			return err
		}
		options, err := flags.options(len(entities))
		if err != nil {
			return err
		}
		if keysFile != "" {
			var done func() error
			if options.Keys, done, err = a.keyWriter(keysFile); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, done()) }()
		}
		several, total := s.all || len(entities) > 1, newTally()
		a.progress.brief = several && !verbose
		e.Load(ctx, entities, options, func(r engine.Result) { a.report(r); total.add(r) })
		if several && !a.json {
			a.say(a.stdout, "%s", total)
		}
		return nil
	})
	a.entitiesFlags(cmd, &s)
	cmd.MarkFlagsOneRequired("entity", "all")
	flags.register(cmd)
	cmd.Flags().IntVar(&flags.Parallel, "parallel", 1, "how many entities load at once")
	cmd.Flags().StringVar(&keysFile, "keys", "", "with --dry-run, write every key that would change to this `file`")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "print each step, also for several entities")
	return cmd
}

// keyWriter writes changes to a file that only its owner can read, in the form of `ddrun changes`.
func (a *app) keyWriter(path string) (write func(engine.Change) error, done func() error, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, nil, usage("--keys: %s", err)
	}
	var writing sync.Mutex
	out := newLines(file)
	return func(c engine.Change) error {
		writing.Lock()
		defer writing.Unlock()
		return a.printChange(out, c)
	}, func() error { return errors.Join(out.Flush(), file.Close()) }, nil
}
