//go:build platforms

package grammar

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/conformance"
)

func TestConformance(t *testing.T) {
	scenarios, err := conformance.Scenarios()
	if err != nil {
		t.Fatal(err)
	}
	eachPlatform(t, func(t *testing.T, w *engine.Warehouse) {
		for i, s := range scenarios {
			if testing.Short() && !slices.Contains([]string{"full_history", "tracking", "csv_files"}, s.Name) {
				continue
			}
			t.Run(s.Name, func(t *testing.T) {
				if err := s.Run(t.Context(), w, fmt.Sprint("s", i)); errors.Is(err, conformance.ErrSkipped) {
					t.Skip(err)
				} else if err != nil {
					t.Error(err)
				}
			})
		}
	})
}
