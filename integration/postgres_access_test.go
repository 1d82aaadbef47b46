package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/servers"
)

const plainItem = `entities: "item: {source: stage.src, key: id, delete_detection: {method: FullSet}}"`

func TestOnlyAnOrderedHistoryIsMerged(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		for order, merged := range map[string]bool{"id": true, "md5(CAST(id AS text))": false} {
			s := begin(t, w, plainItem)
			s.sql("CREATE TABLE stage.src AS SELECT id, repeat('x', 500) AS name FROM generate_series(1, 10000) id ORDER BY " + order)
			s.play("{load: item, at: d1}")
			s.sql("DELETE FROM stage.src WHERE id % 100 = 0", "UPDATE stage.src SET name = NULL WHERE id % 50 = 1", "INSERT INTO stage.src VALUES (0, 'new')")
			var steps []string
			s.Engine.Progress = func(_, step string) { steps = append(steps, step) }
			s.play("{load: item, at: d2, want: loaded inserted=1 updated=200 deleted=100}")
			s.expect("SELECT COUNT(*) FROM stage.item_current c FULL JOIN stage.src s USING (id) WHERE c.name IS DISTINCT FROM s.name OR c.id IS NULL", "0")
			if slices.Contains(steps, "join by merging") != merged {
				t.Errorf("ordered by %s, the steps were %q", order, steps)
			}
		}
	})
}

// Keys of each type are fingerprinted, indexed, sorted and found again through their index.
func TestKeysOfEveryType(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		for _, c := range [][4]string{
			{"smallint", "1", "2", "3"}, {"numeric", "1.0", "NaN", "3"}, {"money", "1", "2", "3"}, {"real", "1", "NaN", "3"},
			{"text", "a", "A", "é"}, {"varchar(3)", "a", "a ", ""}, {"char(3)", "a", "b", "c"}, {"bpchar", "a", "b", "c"}, {"name", "a", "b", "c"},
			{`"char"`, "a", "b", "c"}, {"bytea", `\x00`, `\x`, `\x01`}, {"date", "infinity", "5874897-01-01", "0044-03-15 BC"},
			{"time", "01:00", "02:00", "03:00"}, {"timetz", "01:00+01", "02:00+01", "03:00+01"}, {"timestamptz", "infinity", "2025-01-01", "-infinity"},
			{"uuid", strings.Repeat("0", 32), strings.Repeat("1", 32), strings.Repeat("f", 32)}, {"bit(2)", "00", "01", "10"},
			{"inet", "10.0.0.1", "10.0.0.2", "10.0.0.3"}, {"text[]", "{a}", "{b}", "{}"}, {"interval", "1 day", "1 mon", "1 year"},
		} {
			t.Run(c[0], func(t *testing.T) {
				s := begin(t, w, plainItem)
				s.sql("CREATE TABLE stage.src (id "+c[0]+", name text)", fmt.Sprintf("INSERT INTO stage.src VALUES ('%s', 'Ann'), ('%s', 'Bob'), ('%[2]s', 'Bob')", c[1], c[2]))
				s.play("{load: item, at: d1, want: loaded source_rows=3 inserted=2}")
				s.sql("DELETE FROM stage.src", fmt.Sprintf("INSERT INTO stage.src VALUES ('%s', 'Anna'), ('%s', 'Cy')", c[1], c[3]))
				s.play("{load: item, at: d2, want: loaded inserted=1 updated=1 deleted=1, rows: {item_current: name; Anna; Cy}}")
				s.sql("SET enable_seqscan = off")
				if plan := s.ask("EXPLAIN SELECT * FROM stage.item WHERE id = '" + c[1] + "'"); !strings.Contains(plan, "Index Cond") {
					t.Errorf("a key is not looked up by its index: %s", plan)
				}
			})
		}
	})
}

func TestCurrentRowsAreIndexedOnceHistoryIsDeep(t *testing.T) {
	t.Parallel()
	database := servers.Postgres(t)
	w := open(t, database)
	// Each story has ten keys, and has closed five rows.
	start := func() (s story, indexed func(want string)) {
		s = begin(t, w, plainItem)
		s.sql("CREATE TABLE stage.src AS SELECT id, 0 AS n FROM generate_series(1, 10) id")
		s.play("{load: item, at: d1}")
		s.sql("UPDATE stage.src SET n = 1 WHERE id <= 5")
		s.play("{load: item, at: d2, want: loaded updated=5}", "{migrate: item, want: unchanged}")
		s.sql("DELETE FROM stage.src WHERE id = 10")
		indexed = func(want string) {
			t.Helper()
			s.expect("SELECT COUNT(*) FROM pg_index WHERE indrelid = CAST('stage.item' AS regclass) AND indpred IS NOT NULL", want)
		}
		indexed("0")
		return s, indexed
	}

	s, indexed := start()
	s.play("{load: item, at: d3, want: loaded deleted=1}", "{migrate: item, want: unchanged}")
	indexed("1")

	s, indexed = start()
	must(t, s.Engine.LoadOne(t.Context(), s.Engine.Project.Entities[0], engine.LoadOptions{Time: january(3), NoDDL: true}).Err)
	indexed("0")
	s.play("{migrate: item, want: migrated}", "{migrate: item, want: unchanged}")
	indexed("1")

	s, indexed = start()
	name, guest := role(t, s, database)
	s.sql("GRANT ALL ON SCHEMA "+s.schema+" TO "+name, "GRANT ALL ON ALL TABLES IN SCHEMA "+s.schema+" TO "+name)
	must(t, s.load(t.Context(), guest, "item", 3).Err)
	indexed("0")
	s.play("{load: item, at: d4, want: unchanged}")
	indexed("1")
}

func TestFileMayHaveAColumnThatNoTableCan(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		begin(t, w, `{entities: "item: {source: {file: boxes.csv}, key: id, columns: {xmin: ignore}}", files: {boxes.csv: "id,xmin,name\n1,0.5,Ann\n"},
			load: item, want: loaded inserted=1, rows: {item: id name; 1 Ann}}`)
	})
}
