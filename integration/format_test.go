package integration

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/conformance"
)

func TestReleasedWarehouseOpensWithoutDDL(t *testing.T) {
	dump, err := os.ReadFile("testdata/format1.postgres.sql")
	must(t, err)
	each(t, postgres, func(t *testing.T, w *engine.Warehouse) {
		stage, err := conformance.NewStage(t.Context(), w, "released")
		must(t, err)
		t.Cleanup(func() { _ = stage.Close(context.Background()) })
		s := story{stage, t, w, "released"}
		s.sql(strings.Split(strings.TrimSpace(string(dump)), ";\n")...)
		s.play(`entities: "item: {source: stage.src, key: id, columns: {email: scd1}, delete_detection: {method: FullSet}}"`,
			"{migrate: item, want: unchanged}", "{verify: item}")
		s.sql("INSERT INTO stage.src VALUES ('b', 'Bo', NULL)", "DELETE FROM stage.src WHERE id = 'c'")
		must(t, s.Engine.LoadOne(t.Context(), s.Engine.Project.Entities[0], engine.LoadOptions{Time: january(3), NoDDL: true}).Err)
		s.play("rows: {item_current: id name email; a Anna ann@two; b Bo NULL}",
			"{undo: item, rows: {item_current: id name email; a Anna ann@two; c Cy NULL, item_deletedetection: id; b}}",
			"{undo: item, rows: {item: id name email to; a Ann ann@one open; b Bob bob@one open; c Cy NULL open}}")
	})
}
