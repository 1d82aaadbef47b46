package integration

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
)

// writes picks the statements of a trace that change an entity's own tables.
func writes(trace []traced) (positions []int) {
	for n, s := range trace {
		if s.lasts() && !ddl.MatchString(s.sql) && !strings.Contains(strings.Fields(s.sql)[2], "ddrun_") {
			positions = append(positions, n)
		}
	}
	return positions
}

// Each write in turn is held up while its client dies, and reaches the database again and again while
// the next run repairs the entity and loads the same time.
func TestAWriteThatOutlivesItsRunNeverLands(t *testing.T) {
	t.Parallel()
	for _, o := range ordeals[:3] {
		t.Run(o.name, func(t *testing.T) {
			each(t, []string{"like_databricks"}, func(t *testing.T, w *engine.Warehouse) {
				r := o.reference(t, w)
				for _, n := range writes(r.trace) {
					o.on(t, w, func(s story) {
						var orphan string
						o.run(t.Context(), s, inject(w, nth(n), func(c call) (bool, error) { orphan = c.sql; return true, errBroken }))
						s.expireLeases()
						takenOver := false
						rerun := o.run(t.Context(), s, spyOn(w, func(c call) error {
							if takenOver {
								_ = s.Exec(t.Context(), orphan)
							}
							takenOver = takenOver || strings.HasPrefix(c.sql, "INSERT") && strings.Contains(c.sql, "'repairing' AS")
							return c.run()
						}))
						if diff := cmp.Diff(r.new, s.dump()); diff != "" || rerun.Err != nil {
							t.Fatalf("%.200s\nthe rerun gave %v and (-want +got):\n%s", orphan, rerun.Err, diff)
						}
						o.carryOn(s, r, true, orphan)
					})
				}
			})
		})
	}
}

func TestAWriteThatIsSentTwiceLandsOnce(t *testing.T) {
	t.Parallel()
	for _, o := range ordeals {
		t.Run(o.name, func(t *testing.T) {
			each(t, []string{"like_databricks"}, func(t *testing.T, w *engine.Warehouse) {
				r := o.reference(t, w)
				o.on(t, w, func(s story) {
					must(t, o.run(t.Context(), s, spyOn(w, func(c call) error {
						if (traced{sql: c.sql}).lasts() && !ddl.MatchString(c.sql) && !strings.HasPrefix(c.sql, "WITH") {
							must(t, c.run())
						}
						return c.run()
					})).Err)
					s.play(o.next)
					if diff := cmp.Diff(r.newThenNext, s.dump()); diff != "" {
						t.Fatalf("(-want +got):\n%s", diff)
					}
				})
			})
		})
	}
}

// The load has confirmed its lease, and then stalls until another has taken its place.
func TestALoadThatStallsBeforeItsWritesLandsNone(t *testing.T) {
	each(t, []string{"like_snowflake", "like_databricks"}, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, fullSet)
		s.play("{load: item, at: d1}", "set: {src: 1 Anna; 2 Bob}")
		stall := sync.OnceFunc(func() {
			s.expireLeases()
			s.play("{load: item, at: d3, want: loaded updated=1 deleted=1}")
		})
		r := s.load(t.Context(), spyOn(w, func(c call) error {
			if c.sql == "BEGIN" || strings.Contains(c.sql, `"ddrun_pending" (`) {
				stall()
			}
			return c.run()
		}), "item", 2)
		if r.Err == nil {
			t.Errorf("the stalled load reports %s", r.Status)
		}
		s.play("rows: {item: id name from to; 1 Ann d1 d3; 1 Anna d3 open; 2 Bob d1 open; 3 Cy d1 d3; 3 Unknown d3 open, item_deletedetection: id; 3}",
			"{load: item, at: d4, want: unchanged}")
	})
}

// leakyDatabase's bulk path loses the first row of each load, and reports success.
type leakyDatabase struct{ drivers.Database }

type leakyConn struct{ drivers.Conn }

func (d leakyDatabase) Connect(ctx context.Context) (drivers.Conn, error) {
	conn, err := d.Database.Connect(ctx)
	return leakyConn{conn}, err
}

func (c leakyConn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	return c.Conn.Ingest(ctx, table, columns, func(emit func(drivers.Row) error) error {
		n := 0
		return rows(func(row drivers.Row) error {
			if n++; n == 1 {
				return nil
			}
			return emit(row)
		})
	})
}

func TestARowThatTheBulkPathLosesIsNoDelete(t *testing.T) {
	each(t, []string{"duckdb", "postgres"}, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, `{entities: "item: {source: {file: items.csv}, key: id, delete_detection: {method: FullSet}}",
			files: {items.csv: "id,name\n1,Ann\n2,Bob\n"}, load: item, at: d1}`)
		r := s.load(t.Context(), &engine.Warehouse{Dialect: w.Dialect, DB: leakyDatabase{w.DB}, Opener: w.Opener}, "item", 2)
		if r.ExitCode() != 75 || !strings.Contains(r.Err.Error(), "2 rows were sent, and 1 arrived") {
			t.Errorf("got %s: %v", r.Status, r.Err)
		}
		s.play("rows: {item_current: id; 1; 2}")
	})
}
