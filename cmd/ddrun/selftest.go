package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/integration/conformance"
)

type verdict struct {
	Scenario string  `json:"scenario"`
	Result   string  `json:"result"`
	Duration int64   `json:"duration_ms"`
	Detail   *string `json:"detail"`
}

func (a *app) selftest() *cobra.Command {
	var schema, only, reportFile string
	var cmd *cobra.Command
	cmd = a.command("selftest", "Run the conformance scenarios in a scratch schema of your warehouse", func(ctx context.Context) error {
		// A URL is all that it needs.
		if _, ok := a.override(); ok {
			a.project = &model.Project{}
		} else if _, err := os.Stat(a.config); err != nil {
			dir, err := os.MkdirTemp("", "ddrun")
			if err != nil {
				return err
			}
			defer func() { _ = os.RemoveAll(dir) }()
			a.project = &model.Project{Database: "duckdb:" + filepath.Join(dir, "selftest.duckdb")}
		}
		e, err := a.engine(writes)
		if err != nil {
			return err
		}
		if !cmd.Flags().Changed("report") {
			return a.runScenarios(ctx, e.Warehouse, schema, only, nil)
		}
		file, err := createReport(reportFile)
		if err != nil {
			return usage("--report: %s", err)
		}
		url, overridden := a.override()
		if !overridden {
			url = a.project.Database
		}
		report := &bugReport{platform: e.Warehouse.Dialect.Name, message: a.message, private: privateNamesOf(url)}
		report.private.add(schema) // on Oracle it is a user
		err = a.runScenarios(ctx, e.Warehouse, schema, only, report)
		return errors.Join(err, report.write(file, err), file.Close())
	})
	cmd.Flags().StringVar(&schema, "schema", "", "work in this existing `schema`, under a random prefix, as Oracle needs (default: a new one)")
	cmd.Flags().StringVar(&only, "scenario", "*", "run only the scenarios whose names match this `glob`")
	cmd.Flags().StringVar(&reportFile, "report", "", "write versions, settings, results and the SQL of failures to this `file`, for a bug report")
	return cmd
}

func (a *app) runScenarios(ctx context.Context, w *engine.Warehouse, schema, only string, report *bugReport) error {
	scenarios, err := conformance.Scenarios()
	if err != nil {
		return err
	}
	// One clear error serves better than the same one for every scenario.
	conn, err := w.Connect(ctx)
	if err != nil {
		return err
	}
	report.askAbout(ctx, w.Dialect, conn)
	if err := conn.Close(); err != nil {
		return err
	}
	if schema == "" {
		schema = "ddrun_selftest_" + strings.ToLower(rand.Text()[:8])
	}
	var rows [][]string
	tally := map[string]int{}
	for _, scenario := range scenarios {
		if ok, _ := path.Match(only, scenario.Name); !ok || ctx.Err() != nil {
			continue
		}
		a.progress.step("selftest", scenario.Name)
		started := time.Now()
		sent, err := scenario.Record(ctx, w, schema)
		took, result := time.Since(started).Round(time.Millisecond), "pass"
		if errors.Is(err, conformance.ErrSkipped) {
			result = "skip"
		} else if err != nil {
			result = "FAIL"
		}
		tally[result]++
		report.add(scenario.Name, result, sent, err)
		if rows = append(rows, []string{scenario.Name, result, took.String(), a.message(err)}); a.json {
			a.printJSON(verdict{scenario.Name, strings.ToLower(result), took.Milliseconds(), orNull(a.message(err))})
		}
	}
	a.progress.done("selftest")
	if len(rows) == 0 {
		return usage("no scenario matches %s", only)
	}
	if !a.json {
		a.printTable([]string{"scenario", "result", "time", "detail"}, rows)
		a.say(a.stdout, "%s: %d passed, %d failed, %d skipped", w.Dialect.Name, tally["pass"], tally["FAIL"], tally["skip"])
	}
	if tally["FAIL"] > 0 {
		return fmt.Errorf("%d scenario(s) failed", tally["FAIL"])
	}
	return context.Cause(ctx)
}
