package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/connect"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/servers"
)

func TestMySQLValuesArriveExactly(t *testing.T) {
	each(t, []string{"duckdb", "postgres"}, func(t *testing.T, w *engine.Warehouse) {
		source := newLive(t, servers.MariaDB(t), "SET sql_mode = '', time_zone = '+02:00'",
			`CREATE TABLE src (id bigint unsigned PRIMARY KEY, tiny tinyint unsigned, medium mediumint unsigned zerofill, whole int unsigned, flags bit(3),
			price decimal(6,2) unsigned, ratio float, made year, born date, seen datetime(3), at timestamp(6) NULL, opens time,
			code char(5), size enum('s', 'extra large'), note text CHARACTER SET latin1, raw varbinary(4))`,
			`INSERT INTO src VALUES (18446744073709551615, 255, 7, 4294967295, b'101', 9999.99, 1.2345678, 2024, '1999-12-31', '2025-01-01 10:00:00.123',
			'2025-01-01 10:00:00', '09:30', 'ab', 'extra large', 'é\\''', x'00ff'),
			(0, 0, 0, 0, 0, 0, 0, NULL, '0000-00-00', '0000-00-00', '0000-00-00', NULL, '', NULL, NULL, NULL)`)
		s := begin(t, w, source.with(liveItem+"\n"+strings.NewReplacer("item", "asked", "table: src", "query: SELECT * FROM src").Replace(liveItem)))
		s.play(`
load: item asked
at: d2
rows:
  item asked: |
    id tiny medium whole flags price ratio made born seen at opens code size note raw
    18446744073709551615 255 7 4294967295 5 9999.99 1.2345678 2024 1999-12-31 "2025-01-01 10:00:00.123" "2025-01-01 08:00:00" 09:30:00 ab "extra large" "é\\'" 00ff
    0 0 0 0 0 0 0 NULL NULL NULL NULL NULL "" NULL NULL NULL`)
		// A zero date is no time, so its row is read each time.
		source.sql("UPDATE src SET tiny = 1 WHERE id = 0", "INSERT INTO src (id, at) VALUES (18446744073709551614, '2020-01-01')")
		s.play("{load: item asked, at: d3, want: loaded inserted=1 updated=1}")
		source.sql("DELETE FROM src WHERE id = 18446744073709551615")
		s.play("{load: item asked, at: d4, want: loaded deleted=1, rows: {item_deletedetection: id; 18446744073709551615}}")
	})
}

// The source takes Abc and ABC for one key. History has the spelling that the source has now, or with a derived key one record.
func TestMySQLKeysThatIgnoreCase(t *testing.T) {
	each(t, []string{"postgres"}, func(t *testing.T, w *engine.Warehouse) {
		source := newLive(t, servers.MariaDB(t), "CREATE TABLE src (id varchar(9) COLLATE utf8mb4_general_ci, at date) CHARACTER SET utf8mb4",
			"INSERT INTO src VALUES ('Abc', '2020-01-01'), ('x', '2024-01-01')")
		s := begin(t, w, source.with(liveItem+"\n"+strings.NewReplacer("item", "folded", "key: id", `key: k, derived: {k: upper(id)}`).Replace(liveItem)))
		s.play("{load: item folded, at: d1}")
		source.sql("UPDATE src SET id = 'ABC' WHERE id = 'abc'")
		s.play("{load: item, at: d2, want: loaded inserted=1 deleted=1, rows: {item_current: id; ABC; x}}", "{load: folded, at: d2, want: unchanged}")
		source.sql(`INSERT INTO src VALUES ('abc', '2020-01-01'), ('a\\''', '2020-01-01')`)
		s.play(`{load: item, at: d3, want: loaded source_rows=3 inserted=2}`)
	})
}

func TestMySQLConnectionThatIsCutDeletesNothing(t *testing.T) {
	each(t, []string{"postgres"}, func(t *testing.T, w *engine.Warehouse) {
		source := newLive(t, servers.MariaDB(t), "CREATE TABLE src AS SELECT seq AS id, 0 AS pause FROM seq_1_to_20000")
		s := begin(t, w, source.with(`item: {source: {connection: ops, query: "SELECT id FROM src WHERE SLEEP(pause) >= 0"}, key: id, delete_detection: {method: FullSet}}`))
		s.play("{load: item, at: d1, want: loaded inserted=20000}")
		before := s.dump()
		source.sql("UPDATE src SET pause = 20 WHERE id = 19000")
		done := make(chan engine.Result)
		go func() { done <- s.load(t.Context(), w, "item", 2) }()
		for {
			select {
			case r := <-done:
				if r.ExitCode() != 75 || !cmp.Equal(before, s.dump()) {
					t.Fatalf("got %s %+v: %v", r.Status, r.Counts, r.Err)
				}
				return
			default:
				sleepers, err := drivers.Collect(t.Context(), source.conn,
					"SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep' AND SLEEP(0.05) = 0 AND id <> CONNECTION_ID()")
				must(t, err)
				for _, sleeper := range sleepers {
					_ = source.conn.Exec(t.Context(), fmt.Sprint("KILL CONNECTION ", sleeper[0]))
				}
			}
		}
	})
}

func TestMySQLIsNoWarehouse(t *testing.T) {
	if _, err := engine.Open(connect.Open, "mysql://user@localhost/shop"); engine.ExitCode(err) != 2 || !strings.Contains(err.Error(), "can be a source") {
		t.Error(err)
	}
}
