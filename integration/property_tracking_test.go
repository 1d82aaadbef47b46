package integration

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ddrun/ddrun/integration/conformance"
)

func TestPropertyEveryStorageOfTrackingShowsTheSameResult(t *testing.T) { holds(t, drawTracking) }

// drawTracking expects the same result view of each way to store a tracking satellite, and a hub that names
// the first source of each key.
func drawTracking(t *rapid.T) conformance.Scenario {
	var s conformance.Scenario
	s.Tables = map[string]string{"crm": "id integer", "erp": "id integer"}
	s.Entities = `hub: {kind: hub, key: id, sources: [{source: stage.crm, source_system: crm}, {source: stage.erp, source_system: erp}]}
item: {kind: tracking_satellite, parent: hub, ` +
		pick(t, "storage", "persist_validity: false", "persist_validity: true", "storage: changes") + "}"
	firstSeen := "id loaded system"
	keys, systems, want := []string{"1", "2", "3"}, map[string]string{}, "hub_hk appearance from to loaded system"
	for n := range 3 {
		var step conformance.Step
		step.Load, step.At, step.AllowDeletes.Any, step.Set = "hub item", fmt.Sprint("d", n+1), true, map[string]string{}
		appearance, known := map[string]int{}, maps.Clone(systems)
		for _, source := range []string{"erp", "crm"} {
			rows := rapid.SliceOfN(rapid.SampledFrom(keys), 0, 3).Draw(t, source)
			step.Set[source] = strings.Join(rows, "; ")
			for _, key := range rows {
				appearance[key], systems[key] = 1, source
			}
		}
		want = strings.ReplaceAll(want, "open", step.At)
		for _, key := range slices.Sorted(maps.Keys(systems)) {
			want += fmt.Sprintf("; h(%s) %d %s open %[3]s %s", key, appearance[key], step.At, systems[key])
			if known[key] == "" {
				firstSeen += fmt.Sprintf("; %s %s %s", key, step.At, systems[key])
			}
		}
		step.Rows = map[string]string{"item_result": want, "hub": firstSeen}
		s.Steps = append(s.Steps, step)
	}
	return s
}
