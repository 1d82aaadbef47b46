package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ddrun/ddrun/integration/conformance"
)

func TestPropertyEventsGiveOneHistoryHoweverTheyArrive(t *testing.T) { holds(t, drawEvents) }

// event is a row of a change feed. Its place in the feed is its sequence number.
type event struct {
	key, day int
	a, b     string
	deletes  bool
}

// historyOf applies events in the order in which they happened.
func historyOf(feed []event, seen map[int]bool, partial, lastKnown bool) string {
	text := "id a b deleted from to"
	for key := range 2 {
		type version struct {
			day    int
			values string
		}
		var versions []version
		a, b := "NULL", "NULL"
		for n, e := range feed {
			if !seen[n] || e.key != key {
				continue
			}
			if !e.deletes && (e.a != "NULL" || !partial) {
				a = e.a
			}
			if !e.deletes && (e.b != "NULL" || !partial) {
				b = e.b
			}
			values := a + " " + b + " 0"
			if e.deletes {
				values = map[bool]string{true: a + " " + b, false: "Unknown 0"}[lastKnown] + " 1"
			}
			versions = append(slices.DeleteFunc(versions, func(v version) bool { return v.day == e.day }), version{e.day, values})
		}
		versions = slices.CompactFunc(versions, func(v, w version) bool {
			return v.values == w.values || strings.HasSuffix(v.values, " 1") && strings.HasSuffix(w.values, " 1")
		})
		for i, v := range versions {
			end := "open"
			if i+1 < len(versions) {
				end = fmt.Sprint("d", versions[i+1].day)
			}
			text += fmt.Sprintf("; %d %s d%d %s", key, v.values, v.day, end)
		}
	}
	return text
}

func drawEvents(t *rapid.T) conformance.Scenario {
	var s conformance.Scenario
	partial, lastKnown := rapid.Bool().Draw(t, "partial"), rapid.Bool().Draw(t, "last_known")
	s.Tables = map[string]string{"src": "id integer, a varchar(9), b integer, changed_at timestamp, op varchar(1), lsn integer"}
	s.Entities = fmt.Sprintf(`item: {source: stage.src, key: id, load: incremental, versions_by: changed_at, partial_updates: %t, tombstone: %s,
		columns: {op: ignore, lsn: ignore}, deduplicate: {order_by: lsn desc}, delete_detection: {method: DeletedSet, deleted_when: "op = 'D'"}}`,
		partial, map[bool]string{true: "last_known", false: "placeholders"}[lastKnown])
	s.Entities = strings.Join(strings.Fields(s.Entities), " ")
	var feed []event
	for day := 1; len(feed) < 11; day += pick(t, "pause", 0, 0, 1) {
		e := event{key: pick(t, "key", 0, 0, 1), day: day, a: "NULL", b: "NULL", deletes: sometimes(t, "deletes")}
		if !e.deletes {
			e.a, e.b = pick(t, "a", "x", "y", "NULL"), pick(t, "b", "1", "2", "NULL")
		}
		feed = append(feed, e)
	}
	seen := map[int]bool{}
	for n := range 3 {
		rows := ""
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(feed)-1), 2, 7).Draw(t, "batch") {
			e := feed[i]
			seen[i], rows = true, rows+fmt.Sprintf("%d %s %s d%d %s %d; ", e.key, e.a, e.b, e.day, map[bool]string{true: "D", false: "U"}[e.deletes], i)
		}
		var step conformance.Step
		step.Set, step.Load, step.At = map[string]string{"src": rows}, "item", fmt.Sprint("d", n+20)
		step.Rows = map[string]string{"item": historyOf(feed, seen, partial, lastKnown)}
		s.Steps = append(s.Steps, step)
	}
	return s
}
