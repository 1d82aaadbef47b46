package integration

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/connect"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/integration/conformance"
	"github.com/ddrun/ddrun/integration/servers"
)

// fixtures holds the warehouses that the released binary wrote in storage format 1.
const fixtures = "testdata/format1/"

// connectTo gives a story on the fixtures' model, whose sources are in the schema stage.
func connectTo(t *testing.T, url string) (s story, closeAll func()) {
	project, err := model.Load(fixtures+"ddrun.yaml", os.LookupEnv)
	must(t, err)
	w, err := engine.Open(connect.Open, url)
	must(t, err)
	conn, err := w.Connect(t.Context())
	must(t, err)
	e := &engine.Engine{Project: project, Warehouse: w, RetryWait: time.Millisecond, LockTimeout: time.Minute}
	return story{Stage: &conformance.Stage{Engine: e, Conn: conn}, t: t, w: w, schema: "stage"}, func() {
		must(t, conn.Close())
		must(t, w.DB.Close())
	}
}

// onReleased runs a test on a fresh copy of each fixture.
func onReleased(t *testing.T, test func(*testing.T, story)) {
	t.Parallel()
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		s, closeAll := connectTo(t, servers.Postgres(t))
		defer closeAll()
		s.sql(strings.Split(strings.TrimSpace(string(fixture(t, "postgres.sql"))), ";\n")...)
		test(t, s)
	})
	t.Run("duckdb", func(t *testing.T) {
		t.Parallel()
		packed, err := gzip.NewReader(bytes.NewReader(fixture(t, "warehouse.duckdb.gz")))
		must(t, err)
		file, err := io.ReadAll(packed)
		must(t, err)
		url := duckdbURL(t)
		must(t, os.WriteFile(strings.TrimPrefix(url, "duckdb:"), file, 0o600))
		s, closeAll := connectTo(t, url)
		defer closeAll()
		test(t, s)
	})
}

func fixture(t *testing.T, name string) []byte {
	content, err := os.ReadFile(fixtures + name)
	must(t, err)
	return content
}

// stored is what a table or view holds.
type stored struct{ Columns, Rows []string }

func isShared(table string) bool { return slices.Contains(model.SharedTables, table) }

// contents reads every table and view in ddrun's schema.
func (s story) contents() map[string]stored {
	columns, err := drivers.Collect(context.Background(), s.Conn,
		"SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'store' ORDER BY table_name, ordinal_position")
	must(s.t, err)
	all := map[string]stored{}
	for _, row := range columns {
		all[row[0]] = stored{Columns: append(all[row[0]].Columns, row[1])}
	}
	for name, table := range all {
		all[name] = stored{table.Columns, s.rowsOf(name, table.Columns)}
	}
	return all
}

func (s story) rowsOf(table string, columns []string) []string {
	cells := make([]string, len(columns))
	for i, name := range columns {
		cells[i] = `COALESCE(CAST("` + name + `" AS text), 'NULL')`
	}
	answer := s.ask("SELECT " + strings.Join(cells, ", ") + " FROM store." + table)
	if answer == "" {
		return []string{}
	}
	return slices.Sorted(strings.SplitSeq(answer, "; "))
}

// stillHolds compares the columns that were there, since a migration may add others. ddrun's own
// tables may gain rows too.
func (s story) stillHolds(former map[string]stored) {
	s.t.Helper()
	report := ""
	for name, table := range former {
		got := s.rowsOf(name, table.Columns)
		if isShared(name) {
			got = slices.DeleteFunc(got, func(row string) bool { return !slices.Contains(table.Rows, row) })
		}
		if diff := cmp.Diff(table.Rows, got); diff != "" {
			report += fmt.Sprintf("\n%s %v (-want +got):\n%s", name, table.Columns, diff)
		}
	}
	if report != "" {
		s.t.Fatal(report)
	}
}

// forAll runs a command on each entity, parents first, and wants one of the statuses.
func (s story) forAll(command func(*model.Entity) engine.Result, statuses ...string) {
	s.t.Helper()
	for _, e := range s.Engine.Project.Entities {
		s.wants(command(e), statuses...)
	}
}

func (s story) wants(r engine.Result, statuses ...string) {
	s.t.Helper()
	if !slices.Contains(statuses, r.Status) {
		s.t.Fatal(fmt.Sprintf("%s: got %s %+v (%v), want %v", r.Entity, r.Status, r.Counts, r.Err, statuses))
	}
}

func (s story) named(name string) *model.Entity {
	e, err := s.Entity(name)
	must(s.t, err)
	return e
}

func (s story) migrateAll(t *testing.T) {
	t.Helper()
	s.forAll(func(e *model.Entity) engine.Result { return s.Engine.Migrate(t.Context(), e) }, engine.Migrated, engine.Unchanged)
}

func (s story) verifyAll(t *testing.T) {
	t.Helper()
	s.forAll(func(e *model.Entity) engine.Result { return s.Engine.Verify(t.Context(), e) }, engine.Verified)
}

func (s story) loadNight(t *testing.T, day int, statuses ...string) {
	t.Helper()
	s.deliver(releasedDays[day])
	s.forAll(func(e *model.Entity) engine.Result {
		return s.Engine.LoadOne(t.Context(), e, engine.LoadOptions{Time: january(day), RunID: night(day)})
	}, statuses...)
}

func TestReleasedWarehouseIsReadWithoutMigration(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) {
		ctx, before := t.Context(), s.contents()
		_, attempts, err := s.Engine.Status(ctx, 1)
		must(t, err)
		if len(attempts) != len(s.Engine.Project.Entities) {
			t.Errorf("status shows %d entities", len(attempts))
		}
		for _, own := range attempts {
			last := own[0]
			want := map[string][]string{"complete": {engine.Refused}, "corrected": {engine.Undone}, "kept": {engine.Undone}}[last.Entity]
			if want == nil {
				want = []string{engine.Loaded, engine.Unchanged}
			}
			if !slices.Contains(want, last.Status) || last.LastSuccess.IsZero() {
				t.Errorf("status shows %+v, want %v", last, want)
			}
		}
		for name, want := range map[string]int{"complete": 3, "adopted": 5, "flat": 1, "fed_sat": 3, "item_hub": 1, "seen_changes": 4} {
			if rows := s.countHistory(s.named(name), "2"); rows != want {
				t.Errorf("the history of %s has %d rows, want %d", name, rows, want)
			}
		}
		s.verifyAll(t)

		s.deliver(releasedDays[5])
		dryRun := engine.LoadOptions{Time: january(5), DryRun: true}
		for _, e := range s.Engine.Project.Entities {
			_, err := s.Engine.Plan(ctx, e, engine.LoadOptions{Time: january(5)}, nil)
			must(t, err)
			// Its parent has yet to load the new key, which a dry run cannot do for it.
			if e.Tracking.ForeignKey != "enforced" {
				s.wants(s.Engine.LoadOne(ctx, e, dryRun), engine.DryRun)
			}
		}
		want := engine.Counts{SourceRows: 5, Inserted: 1, Updated: 1, Deleted: 1, Restored: 1}
		if got := s.Engine.LoadOne(ctx, s.named("complete"), dryRun).Counts; got != want {
			t.Errorf("the dry run counts %+v, want %+v", got, want)
		}
		if diff := cmp.Diff(before, s.contents()); diff != "" {
			t.Errorf("reading changed the warehouse (-before +after):\n%s", diff)
		}
	})
}

func TestReleasedWarehouseKeepsItsRowsThroughMigrate(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) {
		before := s.contents()
		s.migrateAll(t)
		s.stillHolds(before)
		s.forAll(func(e *model.Entity) engine.Result { return s.Engine.Migrate(t.Context(), e) }, engine.Unchanged)
		s.verifyAll(t)
	})
}

func TestReleasedWarehouseKeepsItsRowsThroughALoad(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) {
		before := s.contents()
		// The sources are still those of the last load. A tracking satellite records each new time,
		// so it repeats the old one.
		s.forAll(func(e *model.Entity) engine.Result {
			if e.Kind == model.Tracking {
				return s.load(t.Context(), s.w, e.Name, 4)
			}
			return s.load(t.Context(), s.w, e.Name, 5)
		}, engine.Unchanged)
		s.stillHolds(before)
		s.forAll(func(e *model.Entity) engine.Result { return s.Engine.Migrate(t.Context(), e) }, engine.Unchanged)
	})
}

func TestReleasedRunIDsAreHonoured(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) {
		before := s.contents()
		// Loading this day again would be refused, as its time has passed.
		s.loadNight(t, 3, engine.Unchanged)
		s.stillHolds(before)
	})
}

// afterTheFifthNight has the rows that one more load must give. Each answer holds for all of its
// tables, and times show as their day of the month.
var afterTheFifthNight = []struct{ tables, query, want string }{
	{
		"complete hashed nullable corrected flat switched adopted", "SELECT id, name, email FROM {}_current ORDER BY id",
		"1 Anna a5; 2 Bob b1; 3 Cy c1; 4 Dina d3; 7 Gus g1",
	},
	{"item_sat fed_sat", "SELECT name, email FROM {}_current ORDER BY name", "Anna a5; Bob b1; Cy c1; Dina d3; Gus g1"},
	{"plain feeder", "SELECT id FROM {}_current ORDER BY id", "1; 2; 3; 4; 5; 6; 7"},
	{"sliced", "SELECT id FROM {}_current ORDER BY id", "1; 2; 3; 4; 5; 7"},
	{"plain complete hashed nullable sliced feeder", "SELECT name, email, {from}, {to} FROM {} WHERE id = 1 ORDER BY 3", "Ann a1 1 2; Anna a2 2 5; Anna a5 5 31"},
	{"complete hashed nullable sliced corrected frozen switched adopted", "SELECT bg_isdeleted, {from}, {to} FROM {} WHERE id = 3 ORDER BY 2", "0 1 3; 1 3 5; 0 5 31"},
	{"complete hashed corrected flat", "SELECT id FROM {} WHERE bg_loadtimestamp = TIMESTAMP '2025-01-05' GROUP BY id ORDER BY id", "1; 3; 6; 7"},
	{"corrected", "SELECT name, email, {from}, {to} FROM {} WHERE id = 1 ORDER BY 3", "Ann a5 1 2; Anna a5 2 31"},
	{"frozen", "SELECT name, email, {from}, {to} FROM {} WHERE id = 1 ORDER BY 3", "Ann a1 1 2; Anna a1 2 31"},
	{"switched", "SELECT name, {from}, {to} FROM {} WHERE id = 1 ORDER BY 2", "Ann 1 2; Anna 2 31"},
	{"adopted", "SELECT email FROM {} WHERE id = 1 ORDER BY bg_validfromtimestamp", "a0; a1; a2; a5"},
	{"flat", "SELECT id, bg_isdeleted FROM {} ORDER BY id", "1 0; 2 0; 3 0; 4 0; 5 1; 6 1; 7 0"},
	// Key 3 of kept returns with the values held for it, and 9 was on the list of early before it arrived.
	{"kept listed ordered", "SELECT id, name FROM {}_current ORDER BY id", "1 Annie; 2 Bob; 3 Cyd; 9 Ida"},
	{"early", "SELECT id, name FROM {}_current ORDER BY id", "1 Annie; 2 Bob; 3 Cyd"},
	{"versioned", "SELECT name, {from}, {to} FROM {} WHERE id IN (1, 2) ORDER BY id, 2", "Ann 1 4; An 4 5; Anna 5 9; Annie 9 31; Bob 2 31"},
	{"item_hub", "SELECT id FROM {} ORDER BY id", "1; 2; 3; 4; 5; 6; 7"},
	{"visitor_hub", "SELECT id FROM {} ORDER BY id", "1; 2; 3; 4; 5; 6; 7; 8; 9"},
	{"region_hub", "SELECT region FROM {} ORDER BY region", "north; south"},
	{"location", "SELECT item_id, region_region FROM {} ORDER BY item_id", "1 north; 2 north; 3 south; 4 south; 6 north; 7 north"},
	{
		"seen seen_stored seen_changes", "SELECT bg_appearance, {from}, {to} FROM {}_result WHERE hub_hk = (SELECT hub_hk FROM store.item_hub WHERE id = 3) ORDER BY 2",
		"1 1 2; 1 2 3; 0 3 4; 0 4 5; 1 5 31",
	},
	{"location_seen", "SELECT bg_appearance, COUNT(*) FROM {} WHERE {from} = 5 GROUP BY 1 ORDER BY 1", "0 1; 1 5"},
	{"visitor_seen", "SELECT COUNT(*) FROM {} WHERE {from} = 5", "4"},
}

// loadsOn plays the fifth night, whose run id the released binary has refused or undone on some entities.
func (s story) loadsOn(t *testing.T) {
	t.Helper()
	s.loadNight(t, 5, engine.Loaded, engine.Unchanged)
	for _, c := range afterTheFifthNight {
		for table := range strings.FieldsSeq(c.tables) {
			s.expect(strings.NewReplacer("{}", "store."+table,
				"{from}", "EXTRACT(day FROM bg_validfromtimestamp)", "{to}", "EXTRACT(day FROM bg_validtotimestamp)").Replace(c.query), c.want)
		}
	}
	s.verifyAll(t)
}

func TestReleasedWarehouseLoadsOn(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) { s.loadsOn(t) })
}

func TestUndoReachesIntoReleasedLoads(t *testing.T) {
	for name, first := range map[string]func(story, *testing.T){"at_once": func(story, *testing.T) {}, "after_a_load": story.loadsOn} {
		t.Run(name, func(t *testing.T) {
			onReleased(t, func(t *testing.T, s story) {
				first(s, t)
				for _, e := range slices.Backward(s.Engine.Project.Entities) {
					s.play("{undo: " + e.Name + ", at: d2, want: undone}")
				}
				var then map[string]stored
				must(t, json.Unmarshal(fixture(t, "day2.json"), &then))
				s.stillHolds(then)
			})
		})
	}
}

// Each run dies at the first statement that none has died at yet, and so meets what the last one left.
func TestReleasedWarehouseSurvivesAFailedMigration(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) {
		before, failed := s.contents(), map[string]bool{}
		for _, e := range s.Engine.Project.Entities {
			for struck := true; struck; {
				struck = false
				previous := ""
				dying := inject(s.w, func(c call) bool {
					id := previous + masked(c.sql)
					previous, struck = masked(c.sql), !failed[id]
					failed[id] = true
					return struck
				}, func(call) (bool, error) { return true, errBroken })
				if result := s.through(dying).Migrate(t.Context(), e); !struck {
					s.wants(result, engine.Migrated, engine.Unchanged)
				}
				s.wants(s.through(s.w).Verify(t.Context(), e), engine.Verified)
			}
		}
		s.stillHolds(before)
		s.loadsOn(t)
	})
}

func TestReleasedWarehouseNeedsMigrateWithoutDDL(t *testing.T) {
	onReleased(t, func(t *testing.T, s story) {
		s.deliver(releasedDays[5])
		load := func(e *model.Entity) engine.Result {
			return s.through(s.w).LoadOne(t.Context(), e, engine.LoadOptions{Time: january(5), NoDDL: true})
		}
		before := s.contents()
		for _, name := range []string{"complete", "ordered"} {
			result := load(s.named(name))
			if s.wants(result, engine.Refused); !strings.Contains(result.Err.Error(), "migrate") {
				t.Errorf("%s: the refusal does not name migrate: %v", name, result.Err)
			}
		}
		s.stillHolds(before)
		s.migrateAll(t)
		s.forAll(load, engine.Loaded, engine.Unchanged)
	})
}
