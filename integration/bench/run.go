package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/integration/peers"
)

const (
	ddrun = "ddrun"
	floor = "floor"
)

type tool struct {
	peers.Tool
	name, title string
}

var allPeers = []tool{
	{peers.DBT{}, "dbt", "dbt"},
	{peers.SQLMesh{}, "sqlmesh", "SQLMesh"},
	{peers.DLT{Arrow: true}, "dlt", "dlt"},
}

// bench plays scenarios and keeps their results.
type bench struct {
	options
	dir        string
	warehouses map[platform]*warehouse
	results    results
}

// play runs a scenario with ddrun and those of its peers that were asked for.
func (b *bench) play(ctx context.Context, c scenario) error {
	c.ddrun.Binary = b.binary
	if c.tables == nil {
		c.tables = []peers.Table{c.source.table("customer")}
	}
	if c.own != nil {
		return c.own(ctx, b, c)
	}
	c.peers = slices.DeleteFunc(slices.Clone(c.peers), func(t tool) bool { return !slices.Contains(b.peers, t.name) })
	c.floor = c.floor || len(c.peers) > 0 && len(c.tables) == 1 && c.on() != spark
	for run := 0; run < b.runs && len(c.steps) > 0; run++ {
		if run == b.peerRuns {
			c.peers = nil
		}
		if err := b.timeline(ctx, c, run); err != nil {
			return err
		}
		if run == 0 && len(c.peers) > 0 {
			if err := b.agree(ctx, c); err != nil {
				return err
			}
		}
		c.steps = c.steps[:c.replay]
	}
	return nil
}

// tools are ddrun, then the peers.
func (c scenario) tools() []tool { return append([]tool{{c.ddrun, ddrun, ddrun}}, c.peers...) }

func (b *bench) warehouse(c scenario) *warehouse { return b.warehouses[c.on()] }

func (b *bench) project(c scenario, name string) peers.Project {
	return peers.Project{Dir: filepath.Join(b.dir, name), Database: b.warehouse(c).Database, Tables: c.tables}
}

// timeline takes all tools through a scenario's days, side by side.
func (b *bench) timeline(ctx context.Context, c scenario, run int) error {
	w, tools := b.warehouse(c), c.tools()
	if err := w.clear(ctx); err != nil {
		return err
	}
	for _, t := range tools {
		p := b.project(c, t.name)
		if err := errors.Join(os.RemoveAll(p.Dir), t.Setup(ctx, p)); err != nil {
			return err
		}
	}
	for day, s := range c.steps {
		if err := errors.Join(w.place(ctx, s.tables), export(ctx, b.project(c, ddrun).Dir, s.files)); err != nil {
			return err
		}
		if s.prepare != nil {
			if err := s.prepare(ctx, w); err != nil {
				return err
			}
		}
		if s.name != "" && s.name == b.hold {
			fmt.Printf("Holding before %q of %s, until interrupted:\n  cd %s\n  export DDRUN_DATABASE='%s'\n",
				s.name, c.name, b.project(c, ddrun).Dir, w.Database)
			<-ctx.Done()
			return ctx.Err()
		}
		first := (run + day) % len(tools) // no tool always goes first
		for _, t := range slices.Concat(tools[first:], tools[:first]) {
			if s.alone && t.name != ddrun {
				continue
			}
			if err := b.step(ctx, c, day, t); err != nil {
				return fmt.Errorf("%s: %w", cmp.Or(s.name, fmt.Sprint("day ", day+1)), err)
			}
		}
		if s.catchUp {
			if err := b.catchUp(ctx, c, day); err != nil {
				return err
			}
		}
	}
	return nil
}

// catchUp has each peer create its objects by a first load of the day's source, and then fills its
// history with ddrun's versions. A table written in one go has no dead rows, which favours the peer.
func (b *bench) catchUp(ctx context.Context, c scenario, day int) error {
	w, table := b.warehouse(c), c.tables[0]
	for _, t := range c.peers {
		progress.Printf("%s: filling the history of %s", c.name, t.name)
		if _, err := t.Load(ctx, b.project(c, t.name), day); err != nil {
			return err
		}
		if err := t.Tool.(peers.Filler).Fill(ctx, w.Database, table, c.ddrun.Versions(table)); err != nil {
			return err
		}
		if err := w.vacuum(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) step(ctx context.Context, c scenario, day int, t tool) (err error) {
	s, w, p := c.steps[day], b.warehouse(c), b.project(c, t.name)
	if s.binary != "" {
		c.ddrun.Binary = s.binary
		t.Tool = c.ddrun
	}
	if s.name != "" {
		if err := w.checkpoint(ctx); err != nil {
			return err
		}
	}
	var run peers.Run
	switch {
	case s.query != "":
		run.Stdout, run.Wall, err = w.Time(ctx, s.query)
	case s.command != nil:
		run, err = c.ddrun.Run(ctx, p, s.command...)
	case s.flags != nil:
		run, err = c.ddrun.Run(ctx, p, peers.LoadArgs(day, s.flags...)...)
	default:
		run, err = t.Load(ctx, p, day)
	}
	if err == nil && t.name == ddrun && s.want != nil {
		err = checkCounts(run, *s.want, len(c.tables))
	}
	if err != nil {
		return err
	}
	figure := run.Wall.Seconds()
	if s.count {
		if figure, err = strconv.ParseFloat(run.Stdout, 64); err != nil {
			return err
		}
	}
	if c.on() == spark { // in Spark's process namespace, /proc shows other processes under these ids
		run.Memory, run.MachineMemory = 0, 0
	}
	if s.name == "" {
		progress.Printf("%s, day %d (only prepares), %s: %.3f", c.name, day+1, t.name, figure)
	} else {
		b.record(measure{c.name, s.name, t.name}, sample{run, figure})
	}
	if s.query != "" || (day == len(c.steps)-1 && len(c.peers) == 0 && !c.floor) {
		return nil
	}
	if err := w.vacuum(ctx, t); err != nil {
		return err
	}
	if t.name == ddrun && c.floor && s.name != "" && s.command == nil {
		return b.floor(ctx, c, day)
	}
	return nil
}

func checkCounts(run peers.Run, each peers.Counts, tables int) error {
	want := peers.Counts{Inserted: each.Inserted * tables, Updated: each.Updated * tables, Deleted: each.Deleted * tables}
	got, err := peers.Total(run)
	if err == nil && got != want {
		err = fmt.Errorf("ddrun reports %+v, but the source changed by %+v", got, want)
	}
	return err
}

// floor times what no full load can do without: at first one copy of the source, and later one scan
// of each side, joined on the key.
func (b *bench) floor(ctx context.Context, c scenario, day int) error {
	t, w := c.tables[0], b.warehouse(c)
	statements := []string{fmt.Sprintf("SELECT count(s.amount), count(h.amount) FROM stage.customer s LEFT JOIN store.%s_current h USING (%s)",
		t.Name, strings.Join(peers.Names(t.Key), ", "))}
	if day == 0 {
		statements = []string{"CREATE TABLE store.floor AS SELECT * FROM stage.customer"}
	}
	if c.on() == postgres {
		statements = append([]string{"SET jit = off", "SET work_mem = '256MB'"}, statements...)
	}
	if err := w.checkpoint(ctx); err != nil {
		return err
	}
	_, took, err := w.Time(ctx, statements...)
	if err != nil {
		return err
	}
	b.record(measure{c.name, c.steps[day].name, floor}, sample{figure: took.Seconds()})
	return w.Exec(ctx, "DROP TABLE IF EXISTS store.floor")
}

func (b *bench) record(m measure, s sample) {
	b.results[m] = append(b.results[m], s)
	progress.Printf("%s, %s, %s: %.3f", m.scenario, m.step, m.tool, s.figure)
}

// agree checks that the tools hold the same versions, opened and closed by the same loads.
func (b *bench) agree(ctx context.Context, c scenario) error {
	var ours string
	for _, t := range c.tools() {
		var history string
		for _, table := range c.tables {
			fingerprint, err := peers.Fingerprint(ctx, b.warehouse(c).Database, t, table)
			if err != nil {
				return err
			}
			history += fingerprint + "\n"
		}
		if t.name == ddrun {
			ours = history
		} else if history != ours {
			return fmt.Errorf("the histories differ (rows, digest, open):\nddrun\n%.500s\n%s\n%.500s", ours, t.name, history)
		}
	}
	progress.Printf("%s: the histories agree", c.name)
	return nil
}
