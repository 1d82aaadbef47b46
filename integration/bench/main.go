// Command bench times ddrun beside dbt, SQLMesh and dlt, and prints the figures as Markdown.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ddrun/ddrun/integration/servers"
	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
)

type options struct {
	rows, scale, runs, loads, entities int
	only, peers, settings              []string
	binary, out, hold                  string
	list                               bool
}

// serverSettings suit a small warehouse; dlt's NOT IN turns quadratic where its row hashes outgrow
// work_mem. The benchmark vacuums between loads itself, so that no tool is timed during another's
// clean-up.
var serverSettings = []string{
	"shared_buffers=2GB", "work_mem=64MB", "maintenance_work_mem=512MB", "max_wal_size=16GB",
	"checkpoint_timeout=1h", "max_locks_per_transaction=256", "autovacuum=off", "statement_timeout=10min",
}

func parseFlags() (o options, err error) {
	only := flag.String("only", "*", "groups or cases to run, with commas between; globs work")
	tools := flag.String("peers", "dbt,sqlmesh,dlt", "the peers to run, or none")
	set := flag.String("set", "", "Postgres settings, as name=value with commas between")
	flag.IntVar(&o.rows, "rows", 1_000_000, "rows of the usual case, a multiple of 10,000")
	flag.IntVar(&o.scale, "scale", 10, "the factor between a small and a large case: 2, 5 or 10")
	flag.IntVar(&o.runs, "runs", 3, "runs to take the median of, up to 20")
	flag.IntVar(&o.loads, "loads", 30, "loads of the tracking satellite, 2 to 100")
	flag.IntVar(&o.entities, "entities", 150, "entities of the group many")
	flag.StringVar(&o.binary, "ddrun", "bin/ddrun", "the binary to time")
	flag.StringVar(&o.out, "out", "bin/bench-results", "the folder for results.md and the charts")
	flag.StringVar(&o.hold, "hold", "", "stop before the first step of this name and keep the database up, for EXPLAIN")
	flag.BoolVar(&o.list, "list", false, "list the groups and their cases")
	flag.Parse()
	split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) }
	o.only, o.peers, o.settings = split(*only), split(*tools), append(serverSettings, split(*set)...)
	if o.rows <= 0 || o.rows%10_000 != 0 || !slices.Contains([]int{2, 5, 10}, o.scale) || flag.NArg() > 0 ||
		min(o.runs, o.entities, o.loads-1) < 1 || o.runs > 20 || o.loads > 100 {
		return o, errors.New("an argument is out of range: see -help")
	}
	for _, name := range o.peers {
		if name != "none" && !slices.ContainsFunc(allPeers, func(t tool) bool { return t.name == name }) {
			return o, fmt.Errorf("unknown peer %q", name)
		}
	}
	o.binary, err = filepath.Abs(o.binary)
	return o, err
}

// selected returns what -only names, in the order that it names it.
func (o options) selected() (groups []group, err error) {
	for _, pattern := range o.only {
		matches := func(name string) bool { ok, _ := path.Match(pattern, name); return ok }
		before := len(groups)
		for _, g := range o.groups() {
			if !matches(g.name) {
				g.cases = slices.DeleteFunc(g.cases, func(c scenario) bool { return !matches(c.name) })
			}
			if len(g.cases) > 0 {
				groups = append(groups, g)
			}
		}
		if len(groups) == before {
			return nil, fmt.Errorf("no group or case matches %q: see -list", pattern)
		}
	}
	return groups, nil
}

func main() {
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	o, err := parseFlags()
	if err != nil {
		return err
	}
	groups, err := o.selected()
	if err != nil {
		return err
	}
	if o.list {
		for _, g := range groups {
			fmt.Printf("%s: %s\n", g.name, g.about)
			for _, c := range g.cases {
				fmt.Printf("  %s (%s rows)\n", c.name, thousands(c.source.rows))
			}
		}
		return nil
	}
	dir, err := os.MkdirTemp("", "ddrun-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	url, stop, err := servers.StartPostgres(ctx, o.settings...)
	if err != nil {
		return err
	}
	defer stop()
	b := bench{o, dir, newWarehouse(url), newWarehouse("duckdb:" + filepath.Join(dir, "warehouse.duckdb")), results{}}
	return b.runGroups(ctx, groups)
}

// runGroups reports each group as it ends. A case that fails is left out, and the others go on.
func (b *bench) runGroups(ctx context.Context, groups []group) error {
	if err := os.MkdirAll(b.out, 0o755); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(b.out, "results.md"))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	out := io.MultiWriter(os.Stdout, file)
	if err := b.describe(ctx, out); err != nil {
		return err
	}
	var failed []error
	for _, g := range groups {
		start, notes := time.Now(), ""
		for _, c := range g.cases {
			err := b.play(ctx, c)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if err == nil {
				err = errors.Join(b.results.agree(g.ratios, c.name), b.draw(c))
			}
			if err != nil {
				log.Printf("%s failed: %v", c.name, err)
				b.results.forget(c.name)
				failed, notes = append(failed, fmt.Errorf("%s failed", c.name)), notes+"\n**"+c.name+" failed.**\n"
			}
		}
		if _, err := io.WriteString(out, b.results.report(g)+notes); err != nil {
			return err
		}
		log.Printf("%s took %s", g.name, time.Since(start).Round(time.Second))
	}
	return errors.Join(failed...)
}

func (b *bench) draw(c scenario) error {
	platform, drawn := map[string]string{"postgres": "Postgres", "duckdb": "DuckDB"}[c.name]
	if !drawn {
		return nil
	}
	title := fmt.Sprintf("%s rows of 12 columns on %s: whole processes, shorter is better", thousands(c.source.rows), platform)
	return os.WriteFile(filepath.Join(b.out, c.name+".svg"), []byte(b.results.chart(c, title)), 0o644)
}

// describe says what the figures were measured on.
func (b *bench) describe(ctx context.Context, out io.Writer) error {
	postgres, postgresErr := b.postgres.Query(ctx, "SHOW server_version")
	duckdb, duckdbErr := b.duckdb.Query(ctx, "SELECT version()")
	processors, cpuErr := cpu.InfoWithContext(ctx)
	memory, memoryErr := mem.VirtualMemoryWithContext(ctx)
	if err := errors.Join(postgresErr, duckdbErr, cpuErr, memoryErr); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, "# Benchmark\n\n- Command: `make bench BENCH=%q`\n- Machine: %d cores of %s, %d GB\n- DuckDB %s; Postgres %s with durable commits and `%s`\n",
		strings.Join(os.Args[1:], " "), runtime.NumCPU(), processors[0].ModelName, memory.Total/1e9, duckdb, postgres, strings.Join(b.settings, " "))
	return err
}
