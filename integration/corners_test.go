package integration

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/conformance"
)

// These corners test the planner more than a platform, so they stay out of the suite that selftest runs.
//
//go:embed testdata/corners.yaml
var corners []byte

func TestCorners(t *testing.T) {
	scenarios, err := conformance.Parse[[]conformance.Scenario](corners)
	must(t, err)
	each(t, appliers, func(t *testing.T, w *engine.Warehouse) { runAll(t, w, scenarios) })
}

func runAll(t *testing.T, w *engine.Warehouse, scenarios []conformance.Scenario) {
	for _, s := range scenarios {
		t.Run(s.Name, func(t *testing.T) {
			err := s.Run(t.Context(), w, newSchema())
			if errors.Is(err, conformance.ErrSkipped) {
				t.Skip(err)
			}
			must(t, err)
		})
	}
}

func TestWideTable(t *testing.T) {
	each(t, []string{"duckdb", "postgres", "like_oracle"}, func(t *testing.T, w *engine.Warehouse) {
		s := begin(t, w, twins)
		var columns []string
		for i := range 300 {
			columns = append(columns, fmt.Sprintf("CAST('x' AS varchar(100)) AS c%d", i))
		}
		s.sql("CREATE TABLE stage.src AS SELECT i AS id, " + strings.Join(columns, ", ") + " FROM generate_series(1, 3) s(i)")
		s.play("{load: compared hashed, at: d1, want: loaded inserted=3}")
		s.sql("UPDATE stage.src SET c299 = 'y' WHERE id = 1", "DELETE FROM stage.src WHERE id = 2")
		s.play("{load: compared hashed, at: d2, want: loaded updated=1 deleted=1}")
	})
}
