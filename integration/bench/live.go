package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/integration/peers"
	"github.com/ddrun/ddrun/integration/servers"
)

const (
	reladiff      = "reladiff"
	liveChurn     = "0.1% updated, 0.1% deleted"
	bytesMoved    = "bytes that a load moves"
	bytesOfKeys   = "bytes of the list of keys"
	liveRowsScale = 5
)

// live follows a table in a second Postgres server by its cursor.
func (o options) live() group {
	g := group{name: "live", about: "A table in another Postgres, against reladiff finding the same differences"}
	for _, c := range []struct {
		name string
		key  []column
		must float64
	}{{"live-integer", integerKey, 8}, {"live-text", textKey, 2}} {
		g.cases = append(g.cases, scenario{
			name: c.name, source: newSource(c.key, 12, liveRowsScale*o.rows, o.batch()), own: playLive,
			steps: []step{{name: firstLoad}, {name: liveChurn}, {name: bytesMoved, count: true}, {name: bytesOfKeys, count: true}},
		})
		ours := measure{c.name, liveChurn, ddrun}
		g.ratios = append(g.ratios, ratio{of: ours.of(reladiff), to: ours, atLeast: c.must})
	}
	g.ratios = append(g.ratios, ratio{of: measure{"live-integer", bytesOfKeys, ddrun}, to: measure{"live-integer", bytesMoved, ddrun}, atLeast: 20})
	return g
}

// playLive changes the source in place, day by day. It has a primary key, and no index on its cursor. reladiff
// compares it with ddrun's current rows before each load. ddrun's connection passes through a meter.
func playLive(ctx context.Context, b *bench, c scenario) error {
	address, stop, err := servers.StartPostgres(ctx, b.settings...)
	if err != nil {
		return err
	}
	defer stop()
	w, other, s, key := b.warehouse(c), peers.Database(address), c.source, c.tables[0].Key[0]
	p := b.project(c, ddrun)
	metered, moved, closeMeter, err := meter(other)
	if err != nil {
		return err
	}
	defer closeMeter()
	c.ddrun.Settings = peers.Map{"source": peers.Map{"database": string(metered), "table": "customer"}, "cursor": "changed_at"}
	if err := errors.Join(w.clear(ctx), c.ddrun.Setup(ctx, p), other.Exec(ctx, fmt.Sprintf("CREATE UNLOGGED TABLE customer AS %s", s.full(0)),
		"ALTER TABLE customer ADD PRIMARY KEY (id)", "VACUUM (FREEZE, ANALYZE) customer")); err != nil {
		return err
	}
	load := func(day int, want peers.Counts) (run peers.Run, err error) {
		if err = w.checkpoint(ctx); err == nil {
			run, err = c.ddrun.Load(ctx, p, day)
		}
		if err != nil {
			return run, err
		}
		return run, errors.Join(checkCounts(run, want, 1), w.vacuum(ctx, tool{Tool: c.ddrun}))
	}
	timed := func(step, tool string, run peers.Run, err error) error {
		if err == nil {
			b.record(measure{c.name, step, tool}, sample{run, run.Wall.Seconds()})
		}
		return err
	}
	run, err := load(0, peers.Counts{Inserted: s.rows})
	if err := timed(firstLoad, ddrun, run, err); err != nil {
		return err
	}
	k := s.rows / 1000
	for day := 1; day <= b.runs; day++ {
		// Multiples scatter each day's rows over the table, and the times over the day.
		some := func(first int) string {
			return fmt.Sprintf("SELECT %s FROM (SELECT i * 2654435761 %% %d AS n FROM generate_series(CAST(%d AS bigint), %d) i) picked",
				s.key[0].value, s.rows, first, first+k-1)
		}
		if err := other.Exec(ctx, "DELETE FROM customer WHERE id IN ("+some(2*k*day)+")",
			fmt.Sprintf("UPDATE customer SET amount = amount + 1, changed_at = TIMESTAMP '2023-01-01' + INTERVAL '%d days' + score * INTERVAL '83 seconds' WHERE id IN (%s)",
				day, some(2*k*day+k)), "VACUUM customer"); err != nil {
			return err
		}
		if day <= b.peerRuns && !slices.Contains(b.peers, "none") {
			run, err := peers.Reladiff(ctx, p, other, "customer", "store.customer_current", key, "changed_at")
			if lines := strings.Count(run.Stdout, "\n"); err == nil && lines != 3*k {
				err = fmt.Errorf("reladiff printed %d lines for %d updates and as many deletes", lines, k)
			}
			if err := timed(liveChurn, reladiff, run, err); err != nil {
				return err
			}
		}
		moved.Store(0)
		run, err := load(day, peers.Counts{Updated: k, Deleted: k})
		if err := timed(liveChurn, ddrun, run, err); err != nil {
			return err
		}
		b.record(measure{c.name, bytesMoved, ddrun}, sample{figure: float64(moved.Swap(0))})
	}
	if err := metered.Exec(ctx, "COPY (SELECT id FROM customer) TO STDOUT"); err != nil {
		return err
	}
	b.record(measure{c.name, bytesOfKeys, ddrun}, sample{figure: float64(moved.Load())})
	return nil
}
