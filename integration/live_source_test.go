package integration

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/connect"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/integration/servers"
)

// live is a session with a source in another database.
type live struct {
	t    *testing.T
	url  string
	conn drivers.Conn
}

func newLive(t *testing.T, url string, statements ...string) live {
	_, db, err := connect.Open(url)
	must(t, err)
	conn, err := db.Connect(t.Context())
	must(t, err)
	t.Cleanup(func() { _, _ = conn.Close(), db.Close() })
	l := live{t, url, conn}
	l.sql(statements...)
	return l
}

func (l live) sql(statements ...string) {
	l.t.Helper()
	for _, statement := range statements {
		must(l.t, l.conn.Exec(l.t.Context(), statement))
	}
}

// with configures the entities, whose sources may name the connection ops.
func (l live) with(entities string) string {
	return fmt.Sprintf("{settings: %q, entities: %q}", fmt.Sprintf("connections: {ops: %q}", l.url), entities)
}

const liveItem = "item: {source: {connection: ops, table: src}, key: id, cursor: at, delete_detection: {method: FullSet}}"

// Keys lie at both ends of their type, on the edges of blocks and on either side of zero. After each round of
// changes that the cursor does not show, history has the source's keys, by a cursor and by a keep list.
func TestKeysInAnotherDatabaseAreComparedExactly(t *testing.T) {
	keys := []string{"-9223372036854775808", "9223372036854775807", "4294967296"}
	for i := -70; i < 130; i++ {
		keys = append(keys, fmt.Sprint(i))
	}
	each(t, []string{"duckdb", "postgres", "like_snowflake"}, func(t *testing.T, w *engine.Warehouse) {
		for name, server := range map[string]func(testing.TB) string{"postgres": servers.Postgres, "mariadb": servers.MariaDB} {
			for _, keyType := range []string{"bigint", "decimal(20,0)", "varchar(30)"} {
				t.Run(name+"/"+keyType, func(t *testing.T) {
					source := newLive(t, server(t), "CREATE TABLE src (id "+keyType+", at date)", "CREATE TABLE known (id "+keyType+")",
						"INSERT INTO known VALUES ('"+strings.Join(keys, "'), ('")+"')")
					s := begin(t, w, source.with(liveItem+"\nlisted: {source: {connection: ops, table: known}, key: id, load: incremental, "+
						"delete_detection: {method: FullSet, keep_list: {connection: ops, table: src}}}"))
					random := rand.New(rand.NewPCG(1, 2))
					for day := 1; day <= 3; day++ {
						rows, want := []string{"('1000', '2024-06-01')"}, ""
						for _, key := range keys {
							if random.IntN(12) > 0 || len(key) == 2 && key[0] > '2' {
								rows, want = append(rows, "('"+key+"', '2024-01-01')"), want+"; "+key
							}
						}
						source.sql("DELETE FROM src", "INSERT INTO src VALUES "+strings.Join(rows, ", "))
						s.play(fmt.Sprintf("{load: item listed, at: d%d, rows: {item_current: id; 1000%s, listed_current: id%[2]s}}", day, want))
					}
					s.play("{load: item, at: d4, want: unchanged source_rows=1}")
				})
			}
		}
	})
}

func TestManyLackingKeysAreFetched(t *testing.T) {
	each(t, []string{"postgres"}, func(t *testing.T, w *engine.Warehouse) {
		source := newLive(t, servers.Postgres(t), "CREATE TABLE src (id integer, code text, at timestamptz)", "INSERT INTO src VALUES (0, 'it''s', now())")
		s := begin(t, w, source.with(liveItem+"\n"+strings.NewReplacer("item", "pair", "key: id", "key: [code, id], nullable_key: true").Replace(liveItem)+
			"\n"+strings.NewReplacer("item", "derived", "key: id", "key: k, derived: {k: id + 1}").Replace(liveItem)+
			"\nhub: {kind: hub, source: {connection: ops, table: src}, key: id}\n"+strings.NewReplacer("item", "sat", "key: id", "kind: satellite, parent: hub").Replace(liveItem)))
		s.play("{load: item pair derived sat, at: d1}")
		source.sql("INSERT INTO src SELECT i, NULLIF('o''' || i % 3, 'o''0'), '2020-01-01' FROM generate_series(1, 1500) i")
		s.play("{load: item pair derived sat, at: d2, want: loaded source_rows=1501 inserted=1500}")
		source.sql("INSERT INTO src SELECT i, 'x', '2020-01-01' FROM generate_series(2001, 53000) i")
		s.play("{load: item, at: d3, want: loaded source_rows=51001 inserted=51000}")
	})
}

// Before each of the load's statements in turn, the source deletes a key and creates it again, and adds one.
func TestALiveSourceThatIsBeingWrittenLosesNoKey(t *testing.T) {
	each(t, []string{"postgres"}, func(t *testing.T, w *engine.Warehouse) {
		source := newLive(t, servers.Postgres(t), "CREATE TABLE src (id integer, at timestamptz)",
			"INSERT INTO src SELECT i, now() - interval '1 day' * i FROM generate_series(1, 5) i")
		s := begin(t, w, source.with(liveItem))
		s.play("{load: item, at: d1}")
		next := 100
		busy := spyOn(w, func(c call) error {
			next++
			source.sql(fmt.Sprintf("WITH gone AS (DELETE FROM src WHERE id = 3) INSERT INTO src VALUES (3, now()), (%d, now())", next))
			return c.run()
		})
		for day := 2; day < 4; day++ {
			if r := s.load(t.Context(), busy, "item", day); r.Err != nil || r.Deleted > 0 {
				t.Fatalf("got %+v: %v", r.Counts, r.Err)
			}
		}
		s.play("{load: item, at: d4}")
		s.expect("SELECT COUNT(*) FROM stage.item_current", fmt.Sprint(next-95))
	})
}

// A table of changes that a test fills stands in for a platform's feed. The real one is played on Spark.
func TestChangeFeedIsFollowedAndSurvivesAGap(t *testing.T) {
	each(t, []string{"duckdb", "postgres", "like_databricks"}, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, `{entities: "item: {source: {changes: stage.src}, key: id}",
			tables: {src: "id integer, name varchar(9)", feed: "version integer, id integer"}, set: {src: 1 Ann; 2 Bob; 3 Cy, feed: 1 NULL}}`)
		s.play("{load: item, at: d1, want: failed, says: [has no change feed]}")
		life := "first"
		w.Dialect.ChangeFeed = &dialect.ChangeFeed{
			Position: func(*dialect.Dialect, dialect.Ask, dialect.Name) (version int64, _ string, err error) {
				_, err = fmt.Sscan(s.ask("SELECT MAX(version) FROM stage.feed"), &version)
				return version, life, err
			},
			Between: func(_ *dialect.Dialect, _ dialect.Name, after, _ int64) string {
				return s.expand(fmt.Sprint("SELECT id FROM stage.feed WHERE version > ", after))
			},
			Gap: func(_ *dialect.Dialect, _ dialect.Name, after int64) string {
				return s.expand(fmt.Sprint("SELECT 1 FROM stage.feed HAVING MIN(version) > ", after))
			},
		}
		s.play("{load: item, at: d1, want: loaded source_rows=3 inserted=3}",
			"{set: {src: 1 Anna; 3 Cy; 4 Di, feed: 1 NULL; 2 1; 2 2; 3 4; 3 9}, load: item, at: d2, dry_run: true}",
			"{load: item, at: d2, want: loaded source_rows=2 inserted=1 updated=1 deleted=1, rows: {item_deletedetection: id; 2}}",
			"{load: item, at: d3, want: unchanged source_rows=0}",
			"{undo: item, at: d1}",
			"{load: item, at: d2, want: loaded source_rows=2 inserted=1 updated=1 deleted=1}",
			"{set: {src: 1 Anna; 2 Bob; 4 Di, feed: 5 2}, load: item, at: d3, want: loaded source_rows=3 deleted=1 restored=1, says: [no longer holds]}",
			`{set: {src: "", feed: 5 2; 6 1; 6 2; 6 4}, load: item, at: d4, want: refused deleted=3, says: [the source is empty]}`)
		life = "second"
		s.play("{set: {src: 1 Anna; 2 Bob; 4 Di; 7 Gus}, load: item, at: d4, want: loaded source_rows=4 inserted=1, says: [has been replaced]}")
	})
}
