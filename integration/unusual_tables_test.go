package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ddrun/ddrun/engine"
)

// A pending trigger event forbids CREATE INDEX, which the load that makes history deep wants to run.
func TestDeferredTriggerOnHistory(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, plainItem)
		s.play(`{tables: {src: "id integer, n integer"}, set: {src: 1..10 0}, load: item, at: d1}`)
		s.sql("CREATE TABLE seen (id integer)",
			"CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO seen VALUES (NEW.id); RETURN NULL; END $$",
			"CREATE CONSTRAINT TRIGGER note AFTER INSERT ON stage.item INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()")
		for day := 2; day <= 4; day++ {
			s.play(fmt.Sprintf("{set: {src: 1..10 %d}, load: item, at: d%[1]d, want: loaded updated=10}", day))
		}
		s.expect("SELECT COUNT(*) FROM seen", "30")
		s.expect("SELECT COUNT(*) FROM pg_index WHERE indrelid = CAST('stage.item' AS regclass) AND indpred IS NOT NULL", "2")
	})
}

// Postgres allows 1,664 columns in a query, so a step cannot carry these twice.
func TestNineHundredColumns(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		var columns []string
		for i := range 900 {
			columns = append(columns, fmt.Sprintf("1 AS c%d", i))
		}
		for name, c := range map[string][2]string{
			"last_known": {"tombstone: last_known", "1 1 1 0; 1 2 2 0; 2 1 1 0; 2 1 1 1; 3 1 1 0"},
			"scd0":       {"history: scd0, columns: {c0: scd2}", "1 1 1 0; 1 2 1 0; 2 1 1 0; 2 0 1 1; 3 1 1 0"},
		} {
			t.Run(name, func(t *testing.T) {
				s := begin(t, w, `entities: "item: {source: stage.src, key: id, delete_detection: {method: FullSet}, `+c[0]+`}"`)
				s.sql("CREATE TABLE stage.src AS SELECT id, " + strings.Join(columns, ", ") + " FROM generate_series(1, 3) id")
				s.play("{load: item, at: d1, want: loaded inserted=3}")
				s.sql("UPDATE stage.src SET c0 = 2, c899 = 2 WHERE id = 1", "DELETE FROM stage.src WHERE id = 2")
				s.play("{load: item, at: d2, want: loaded updated=1 deleted=1, rows: {item: id c0 c899 deleted; "+c[1]+"}}",
					"{undo: item, rows: {item: id c0 c899 deleted; 1..3 1 1 0}}")
			})
		}
	})
}

// Postgres allows 63 bytes in a name, and cuts a longer one in a query as ddrun cuts this one.
func TestEntityNameOfFiftyTwoCharacters(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		name := strings.Repeat("n", 52)
		s := begin(t, w, `{entities: "`+name+`: {source: stage.src, key: id, delete_detection: {method: FullSet}}", tables: {src: id integer}}`)
		s.play("{set: {src: 1..3}, load: " + name + ", at: d1}")
		s.play("{set: {src: 1..2}, load: " + name + ", at: d2, want: loaded deleted=1}")
		s.expect("SELECT id FROM stage."+name+"_deletedetection", "3")
		s.play("{undo: " + name + "}")
		s.play("{verify: " + name + "}")
	})
}
