package integration

import (
	"testing"

	"github.com/ddrun/ddrun/engine"
)

func TestHistoryOutlivesTheSourcesTypes(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, twins)
		s.sql("CREATE TYPE stage.mood AS ENUM ('sad', 'fine')",
			"CREATE TABLE stage.src AS SELECT 1 AS id, CAST('sad' AS stage.mood) AS one, CAST('{sad,fine}' AS stage.mood[]) AS many")
		s.play("{load: compared, at: d1, want: loaded}")
		s.sql("DROP TABLE stage.src", "DROP TYPE stage.mood CASCADE")
		s.expect("SELECT one || many FROM stage.compared", s.ask("SELECT 'sad{sad,fine}'"))
	})
}

func TestNullKeyIsNoEmptyArray(t *testing.T) {
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, `entities: "item: {source: stage.src, key: id, nullable_key: true, delete_detection: {method: FullSet}}"`)
		s.sql("CREATE TABLE stage.src AS SELECT CAST(id AS integer[]) AS id, 1 AS v FROM (VALUES ('{}'), (NULL)) t(id)")
		s.play("{load: item, at: d1, want: loaded inserted=2}")
		s.sql("DELETE FROM stage.src WHERE id IS NULL")
		s.play("{load: item, at: d2, want: loaded deleted=1}")
	})
}
