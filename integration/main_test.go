// Package integration tests the engine against real databases.
package integration

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/connect"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/integration/conformance"
	"github.com/ddrun/ddrun/integration/servers"
	"github.com/ddrun/ddrun/plans"
)

// workDir lasts as long as the test process.
var workDir string

func TestMain(m *testing.M) {
	// Repeatable by default; `make soak` explores. rapid.checks is the size of one of a property's batches.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "10", "rapid.nofailfile": "true", "rapid.shrinktime": "2s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	var err error
	if workDir, err = os.MkdirTemp("", "ddrun-integration-"); err != nil {
		panic(err)
	}
	code := m.Run()
	servers.Stop()
	_ = os.RemoveAll(workDir)
	os.Exit(code)
}

// A variant is duckdb, postgres, or "like_" and a platform: Postgres held to that platform's
// capabilities, which executes the statement shapes and the lock that were planned for it.
var variants = []string{"duckdb", "postgres", "like_sqlserver", "like_oracle", "like_snowflake", "like_databricks"}

// each runs a test on some variants, side by side.
func each(t *testing.T, variants []string, test func(*testing.T, *engine.Warehouse)) {
	t.Parallel()
	for _, variant := range variants {
		t.Run(variant, func(t *testing.T) {
			t.Parallel()
			test(t, warehouse(t, variant))
		})
	}
}

func warehouse(t *testing.T, variant string) *engine.Warehouse {
	if variant == "duckdb" {
		return open(t, duckdbURL(t))
	}
	w := open(t, servers.Postgres(t))
	if platform, ok := strings.CutPrefix(variant, "like_"); ok {
		other, err := dialect.Get(platform)
		must(t, err)
		imitate(w, other)
	}
	return w
}

func duckdbURL(t *testing.T) string { return "duckdb:" + filepath.Join(t.TempDir(), "test.duckdb") }

func open(t *testing.T, url string) *engine.Warehouse {
	w, err := engine.Open(connect.Open, url)
	must(t, err)
	t.Cleanup(func() { must(t, w.DB.Close()) })
	return w
}

var ddl = regexp.MustCompile(`^(CREATE|ALTER|DROP) `)

func imitate(w *engine.Warehouse, other *dialect.Dialect) {
	d := w.Dialect
	d.Transactions, d.TransactionalDDL, d.Snapshot, d.Merge = other.Transactions, other.TransactionalDDL, other.Snapshot, other.Merge
	d.LastingScratch, d.PersistValidity, d.Lease, d.MaxConcat = other.LastingScratch, other.PersistValidity, other.Lease, other.MaxConcat
	d.RowID, d.Pin, d.AwaitRefill, d.CheckRead, d.ForgetSamples, d.Owns = "", nil, nil, "", nil, nil
	d.Tuning, d.ScratchInSchema, d.MergeCannotReadTarget = dialect.Tuning{FullJoin: other.FullJoin}, d.LastingScratch, other.MergeCannotReadTarget
	if other.TryLock == nil {
		d.TryLock = nil
	}
	if other.CreateIndex == nil {
		d.CreateIndex = nil
	}
	if d.LastingScratch {
		d.Scratch = func(d *dialect.Dialect, schema, name string) string { return schema + "." + d.Quote(name) }
		d.CreateScratch = func(table, with, query string) string { return "CREATE TABLE " + table + " AS\n" + with + query }
		d.ListScratch = func(d *dialect.Dialect, ask dialect.Ask, schema, prefix string) ([]string, error) {
			rows, err := ask("SELECT tablename FROM pg_tables WHERE schemaname = " + d.String(schema) + " AND starts_with(tablename, " + d.String(prefix) + ")")
			return slices.Concat(rows...), err
		}
	}
	if !d.TransactionalDDL {
		d.Constrain = nil
	}
	if !d.Transactions {
		d.Assert = func(condition, message string) string {
			return "CAST(CASE WHEN " + condition + " THEN '1' ELSE " + message + " END AS integer) = 1"
		}
		d.Interrupt = func(table, mark string) string { return "COMMENT ON TABLE " + table + " IS " + mark }
		d.Rebuild = func(table, query string) []string {
			return []string{"WITH emptied AS (DELETE FROM " + table + ") INSERT INTO " + table + "\n" + query}
		}
	}
	w.DB = spyOn(w, func(c call) error {
		switch {
		case c.sql == "BEGIN" && !d.Transactions:
			return errors.New("this platform has no transactions")
		case c.conn.inTransaction && !d.TransactionalDDL && ddl.MatchString(c.sql):
			return errors.New("on this platform DDL would commit the open transaction")
		}
		return c.run()
	}).DB
}

type failer interface {
	Helper()
	Fatal(...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var schemas atomic.Int64

func newSchema() string { return fmt.Sprint("scratch_", schemas.Add(1)) }

// story is a conformance stage that stops its test at the first error.
type story struct {
	*conformance.Stage
	t      failer
	w      *engine.Warehouse
	schema string
}

// begin starts a story, which goes away with the test's database.
func begin(t *testing.T, w *engine.Warehouse, setup string) story {
	t.Helper()
	s := newStory(t, w)
	t.Cleanup(func() { _ = s.Close(context.Background()) })
	s.play(setup)
	return s
}

func newStory(t failer, w *engine.Warehouse) story {
	schema := newSchema()
	stage, err := conformance.NewStage(context.Background(), w, schema)
	must(t, err)
	stage.Engine.RetryWait, stage.Engine.LockTimeout = time.Millisecond, time.Minute
	if w.Dialect.Name == "postgres" {
		must(t, stage.Exec(context.Background(), "SET lock_timeout = '20s'")) // fail instead of hanging
	}
	return story{stage, t, w, schema}
}

// play runs steps, each in YAML.
func (s story) play(steps ...string) {
	s.t.Helper()
	for _, text := range steps {
		must(s.t, s.try(text))
	}
}

func (s story) try(text string) error {
	step, err := conformance.Parse[conformance.Step]([]byte(strings.ReplaceAll(text, "\t", "  ")))
	if err != nil {
		return err
	}
	return s.Do(context.Background(), step)
}

// sql runs statements in which stage is the story's schema.
func (s story) sql(statements ...string) {
	s.t.Helper()
	for _, statement := range statements {
		must(s.t, s.Exec(context.Background(), s.expand(statement)))
	}
}

func (s story) expand(text string) string { return strings.ReplaceAll(text, "stage.", s.schema+".") }

// ask returns a query's rows in the notation of the scenarios.
func (s story) ask(query string) string {
	s.t.Helper()
	rows, err := drivers.Collect(context.Background(), s.Conn, s.expand(query))
	must(s.t, err)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, " ")
	}
	return strings.Join(lines, "; ")
}

func (s story) expect(query, want string) {
	s.t.Helper()
	if got := s.ask(query); got != want {
		s.t.Fatal(fmt.Sprintf("%s\n got %s\nwant %s", query, got, want))
	}
}

func (s story) dump() map[string][]string {
	s.t.Helper()
	dump, err := s.Dump(context.Background())
	must(s.t, err)
	return dump
}

func (s story) countHistory(entity *model.Entity, key ...string) (rows int) {
	s.t.Helper()
	must(s.t, s.Engine.History(context.Background(), entity, key, time.Time{}, func([]plans.Column, drivers.Row) error { rows++; return nil }))
	return rows
}

// load loads an entity on a day of January 2025, through any warehouse.
func (s story) load(ctx context.Context, w *engine.Warehouse, name string, day int) engine.Result {
	entity, err := s.Entity(name)
	if err != nil {
		return engine.Result{Err: err}
	}
	return s.through(w).LoadOne(ctx, entity, engine.LoadOptions{Time: january(day)})
}

func (s story) through(w *engine.Warehouse) *engine.Engine {
	return &engine.Engine{Project: s.Engine.Project, Warehouse: w, LockTimeout: s.Engine.LockTimeout, RetryWait: s.Engine.RetryWait}
}

func january(day int) time.Time { return time.Date(2025, 1, day, 0, 0, 0, 0, time.UTC) }
