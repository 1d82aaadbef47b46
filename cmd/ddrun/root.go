package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/drivers/connect"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// app is one invocation: its global flags, and what it has opened.
type app struct {
	root                 *cobra.Command
	stdout, stderr       io.Writer
	config, database     string
	timeout, lockTimeout time.Duration
	json, quiet          bool

	project   *model.Project
	warehouse *engine.Warehouse
	progress  *progress
	veil      model.Veil
	// started says that the command line was understood, and codes holds each entity's exit status.
	started bool
	codes   []int
}

func run(args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	a.root = &cobra.Command{
		Use:     "ddrun",
		Short:   "Detect deleted source records and keep their history in your warehouse",
		Version: version(), SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return refuseRepeats(cmd, args) },
	}
	flags := a.root.PersistentFlags()
	flags.StringVar(&a.config, "config", cmp.Or(os.Getenv("DDRUN_CONFIG"), "ddrun.yaml"), "the configuration `file` (DDRUN_CONFIG)")
	flags.StringVar(&a.database, "database", "", "the warehouse `URL`, instead of the file's (DDRUN_DATABASE)")
	flags.DurationVar(&a.timeout, "timeout", 0, "cancel and roll back after this long, such as 30m")
	flags.DurationVar(&a.lockTimeout, "lock-timeout", time.Minute, "how long to wait for another run of an entity")
	flags.BoolVar(&a.json, "json", false, "print one JSON object a line")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print no progress")
	a.root.AddCommand(a.load(), a.migrate(), a.plan(), a.validate(), a.init(), a.status(), a.history(), a.changes(),
		a.undo(), a.erase(), a.verify(), a.adopt(), a.selftest(), a.schema())
	a.root.SetArgs(args)
	a.root.SetOut(stdout)
	a.root.SetErr(stderr)

	err := a.root.Execute()
	if a.warehouse != nil {
		err = errors.Join(err, a.warehouse.DB.Close())
	}
	if err != nil && !a.started {
		err = usage("%s; see `ddrun --help`", err)
	}
	if err != nil {
		a.complain(err)
	}
	a.codes = append(a.codes, engine.ExitCode(err))
	for _, code := range []int{engine.ExitUsage, engine.ExitFailed, engine.ExitRefused, engine.ExitRetry} {
		if slices.Contains(a.codes, code) {
			return code
		}
	}
	return 0
}

func usage(format string, args ...any) error { return plans.Invalid(fmt.Sprintf(format, args...)) }

// command makes a subcommand whose context ends on a signal or at --timeout.
func (a *app) command(use, short string, action func(context.Context) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		a.started = true
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		// A second signal kills at once, which is as safe as any kill.
		context.AfterFunc(ctx, stop)
		if a.timeout > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeoutCause(ctx, a.timeout, fmt.Errorf("cancelled after %s (--timeout)", a.timeout))
			defer cancel()
		}
		a.progress = newProgress(a.stderr, a.quiet)
		defer a.progress.stop()
		return action(ctx)
	}}
}

func (a *app) loadProject() (err error) {
	if a.project != nil {
		return nil
	}
	if _, err := os.Stat(a.config); errors.Is(err, os.ErrNotExist) {
		return usage("there is no %s; write one with `ddrun init`, or name it with --config", a.config)
	}
	a.project, a.veil, err = model.LoadVeiled(a.config, os.LookupEnv)
	return err
}

// override is the database URL that the flag or the environment gives, if either does.
func (a *app) override() (string, bool) {
	if a.root.PersistentFlags().Changed("database") {
		return a.database, true
	}
	return os.LookupEnv("DDRUN_DATABASE")
}

// access says whether a command may write anything lasting.
type access bool

const (
	reads  access = false
	writes access = true
)

func (a *app) engine(needs access) (*engine.Engine, error) {
	if err := a.loadProject(); err != nil {
		return nil, err
	}
	url, overridden := a.override()
	if !overridden {
		if url = a.project.Database; a.project.DatabaseErr != nil {
			return nil, usage("%s", a.project.DatabaseErr)
		}
	}
	warehouse, err := engine.Open(connect.Open, url)
	if err != nil {
		return nil, err
	}
	if a.warehouse = warehouse; needs == reads {
		warehouse.OnlyLook()
	}
	return &engine.Engine{Project: a.project, Warehouse: warehouse, LockTimeout: a.lockTimeout, Progress: a.progress.step}, nil
}
