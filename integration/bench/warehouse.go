package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/ddrun/ddrun/integration/peers"
)

// warehouse generates each dataset once, and moves it in and out of place by renaming.
type warehouse struct {
	peers.Database
	// parked gives the name that a generated table has while it is not in place.
	parked map[input]string
	placed []input
}

type input struct {
	name string
	data dataset
}

func newWarehouse(url string) *warehouse {
	return &warehouse{Database: peers.Database(url), parked: map[input]string{}}
}

// place makes these datasets, by name, the tables of the schema "stage".
func (w *warehouse) place(ctx context.Context, tables map[string]dataset) error {
	statements := []string{"CREATE SCHEMA IF NOT EXISTS stage"}
	for _, in := range w.placed {
		statements = append(statements, fmt.Sprintf("ALTER TABLE stage.%s RENAME TO %s", in.name, w.parked[in]))
	}
	w.placed = nil
	for name, data := range tables {
		in := input{name, data}
		w.placed = append(w.placed, in)
		if parked, generated := w.parked[in]; generated {
			statements = append(statements, fmt.Sprintf("ALTER TABLE stage.%s RENAME TO %s", parked, name))
			continue
		}
		w.parked[in] = fmt.Sprint("parked_", len(w.parked))
		if w.Embedded() {
			statements = append(statements, fmt.Sprintf("CREATE TABLE stage.%s AS %s", name, data))
		} else {
			statements = append(statements, fmt.Sprintf("CREATE UNLOGGED TABLE stage.%s AS %s", name, data), "VACUUM (FREEZE, ANALYZE) stage."+name)
		}
	}
	// Or the system would write the new tables out during a timed run.
	defer syscall.Sync()
	return w.Exec(ctx, statements...)
}

// export writes datasets as files, in the format that their names imply.
func export(ctx context.Context, dir string, files map[string]dataset) error {
	defer syscall.Sync()
	for name, data := range files {
		if err := peers.Database("duckdb:").Exec(ctx, fmt.Sprintf("COPY (%s) TO '%s'", data, filepath.Join(dir, name))); err != nil {
			return err
		}
	}
	return nil
}

// clear removes all that tools have stored.
func (w *warehouse) clear(ctx context.Context) error {
	var statements []string
	for _, t := range append(allPeers, tool{Tool: peers.Ddrun{}}) {
		for _, schema := range t.Schemas() {
			statements = append(statements, "DROP SCHEMA IF EXISTS "+schema+" CASCADE")
		}
	}
	return w.Exec(ctx, statements...)
}

// settle does for a tool's tables what Postgres does by itself between two nightly loads. In DuckDB
// it writes out the log that a tool may leave, which the next one would else be timed replaying.
func (w *warehouse) settle(ctx context.Context, t tool) error {
	if w.Embedded() {
		return w.Exec(ctx, "CHECKPOINT")
	}
	vacuum, err := w.Query(ctx, fmt.Sprintf(`
		SELECT coalesce('VACUUM ANALYZE ' || string_agg(format('%%I.%%I', schemaname, tablename), ', '), 'SELECT 1')
		FROM pg_tables WHERE schemaname IN ('%s')`, strings.Join(t.Schemas(), "', '")))
	if err != nil {
		return err
	}
	return w.Exec(ctx, vacuum, "CHECKPOINT")
}
