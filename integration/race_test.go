package integration

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/servers"
)

const fullSet = `{entities: "item: {source: stage.src, key: id, delete_detection: {method: FullSet}}",
	tables: {src: "id integer, name varchar(9)"}, set: {src: 1 Ann; 2 Bob; 3 Cy}}`

// together runs n functions at once.
func together[T any](n int, run func(i int) T) []T {
	results := make([]T, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { results[i] = run(i) })
	}
	group.Wait()
	return results
}

func TestRacingLoadsWriteOnce(t *testing.T) {
	each(t, variants, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, fullSet)
		for day := 1; day <= 2; day++ {
			statuses := together(3, func(int) string {
				r := s.load(t.Context(), w, "item", day)
				return fmt.Sprint(r.Status, " ", r.Err)
			})
			slices.Sort(statuses)
			if got := strings.Join(statuses, ", "); got != "loaded <nil>, unchanged <nil>, unchanged <nil>" {
				t.Fatalf("day %d: %s", day, got)
			}
			s.play("set: {src: 1 Anna; 2 Bob}")
		}
		s.play("rows: {item: id name from to; 1 Ann d1 d2; 1 Anna d2 open; 2 Bob d1 open; 3 Cy d1 d2; 3 Unknown d2 open}")
	})
}

func TestEntitiesRaceToCreateTheSharedTables(t *testing.T) {
	each(t, variants, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, `{entities: "e0: &e {source: stage.src, key: id}\ne1: *e\ne2: *e\ne3: *e", tables: {src: id integer}, set: {src: "1"}}`)
		for _, r := range together(4, func(i int) engine.Result { return s.load(t.Context(), w, fmt.Sprint("e", i), 1) }) {
			must(t, r.Err)
		}
		s.play("{rows: {e0 e1 e2 e3: id; 1}, audit: {e0: loaded, e1: loaded, e2: loaded, e3: loaded}}")
	})
}

// whileWriting runs a function in the middle of a load, just before its audit row.
func whileWriting(w *engine.Warehouse, f func()) *engine.Warehouse {
	once := sync.OnceFunc(f)
	return spyOn(w, func(c call) error {
		if strings.HasPrefix(c.sql, "INSERT") && strings.Contains(c.sql, `"ddrun_loads" (`) {
			once()
		}
		return c.run()
	})
}

func TestSecondLoadIsBusyAndReadersAreNot(t *testing.T) {
	each(t, variants, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, fullSet)
		s.play("{load: item, at: d1}", "set: {src: 1 Anna; 2 Bob}")
		s.Engine.LockTimeout = 10 * time.Millisecond
		var second engine.Result
		var read string
		must(t, s.load(t.Context(), whileWriting(w, func() {
			second = s.load(t.Context(), w, "item", 3)
			read = s.ask("SELECT name FROM stage.item_current ORDER BY id")
		}), "item", 2).Err)
		if second.ExitCode() != 75 {
			t.Errorf("the second load exits %d: %s %v", second.ExitCode(), second.Status, second.Err)
		}
		if want := map[bool]string{true: "Ann; Bob; Cy", false: "Anna; Bob"}[w.Dialect.Transactions]; read != want {
			t.Errorf("a reader saw %s, want %s", read, want)
		}
	})
}

// A load that stalls for longer than its lease must not write over its successor.
func TestExpiredLeaseStopsTheWrite(t *testing.T) {
	each(t, []string{"like_snowflake", "like_databricks"}, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, fullSet)
		s.play("{load: item, at: d1}", "set: {src: 1 Anna; 2 Bob}")
		stall := sync.OnceFunc(func() {
			s.expireLeases()
			s.play("{load: item, at: d3, want: loaded updated=1 deleted=1}")
		})
		r := s.load(t.Context(), spyOn(w, func(c call) error {
			if strings.HasPrefix(c.sql, "CREATE") {
				stall()
			}
			return c.run()
		}), "item", 2)
		if r.Err == nil {
			t.Errorf("the stalled load reports %s", r.Status)
		}
		s.play("rows: {item: id name from to; 1 Ann d1 d3; 1 Anna d3 open; 2 Bob d1 open; 3 Cy d1 d3; 3 Unknown d3 open}")
	})
}

// Before each statement in turn, another session empties the source and fills it with other rows.
func TestSourceChangesDuringTheLoad(t *testing.T) {
	each(t, []string{"duckdb", "postgres", "like_sqlserver"}, func(t *testing.T, w *engine.Warehouse) {
		o := ordeal{prepare: []string{fullSet, "{load: item, at: d1}", "set: {src: 1 Anna; 2 Bob}"}}
		const other = "(2, 'Bo'), (3, 'Cy'), (4, 'Di'), (4, 'Di')"
		var outcomes []string
		outcome := func(s story, r engine.Result) string { return fmt.Sprint(r.Status, r.Counts, r.Err, s.dump()) }
		for n, reached := -2, true; reached; n++ {
			o.on(t, w, func(s story) {
				refill := func() {
					if w.Dialect.Name == "duckdb" {
						s.sql("BEGIN; TRUNCATE stage.src; INSERT INTO stage.src VALUES " + other + "; COMMIT")
						return
					}
					s.sql(`DO $$ BEGIN LOCK TABLE stage.src NOWAIT; TRUNCATE stage.src; INSERT INTO stage.src VALUES ` + other + `;
						EXCEPTION WHEN lock_not_available THEN DELETE FROM stage.src; INSERT INTO stage.src VALUES ` + other + `; END $$`)
				}
				if n == -1 {
					refill()
				}
				statement := ""
				changing := inject(w, nth(n), func(c call) (bool, error) { statement = c.sql; refill(); return false, c.run() })
				got := outcome(s, o.run(t.Context(), s, changing))
				if reached = n < 0 || statement != ""; n < 0 {
					outcomes = append(outcomes, got)
				} else if !slices.Contains(outcomes, got) {
					t.Fatalf("a change before %.200s\ngave %s\nwant one of %s", statement, got, strings.Join(outcomes, "\n"))
				}
			})
		}
	})
}

func TestViewThatNeverGivesTheSameRowsTwice(t *testing.T) {
	each(t, []string{"postgres", "like_databricks"}, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, `entities: "item: {source: stage.moody, key: id, delete_detection: {method: FullSet}}"`)
		s.sql("CREATE SEQUENCE stage.reads",
			"CREATE VIEW stage.moody AS WITH r AS MATERIALIZED (SELECT nextval('stage.reads') AS n) SELECT n + i AS id, n FROM r, generate_series(0, 2) i")
		s.play("{load: item, at: d1, want: loaded inserted=3, rows: {item: id n; 1..3 1}}",
			"{load: item, at: d2, want: loaded inserted=1 updated=2 deleted=1, rows: {item_current: id n; 2..4 2, item_deletedetection: id; 1}}")
	})
}

func TestRemoteSourceLostMidExtract(t *testing.T) {
	each(t, []string{"duckdb", "postgres"}, func(t *testing.T, w *engine.Warehouse) {
		entity := `entities: |
  item:
    source: {database: "` + servers.Postgres(t) + `", query: "SELECT i AS id FROM generate_series(1, 9000) i WHERE %s"}
    key: id
    delete_detection: {method: FullSet}
`
		s := begin(t, w, fmt.Sprintf(entity, "true"))
		s.play("{load: item, at: d1, want: loaded inserted=9000}")
		before := s.dump()
		s.play(fmt.Sprintf(entity, "CASE WHEN i = 8000 THEN pg_terminate_backend(pg_backend_pid()) ELSE true END"))
		if r := s.load(t.Context(), w, "item", 2); r.Status != "failed" || !cmp.Equal(before, s.dump()) {
			t.Fatalf("got %s %+v: %v", r.Status, r.Counts, r.Err)
		}
	})
}
