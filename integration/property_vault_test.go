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

func TestPropertyAGroupsDeliveryReplacesItsMembers(t *testing.T) { holds(t, drawGroups) }

// A member is a driving key with its partner, or a parent key with one of its active rows.
type member struct{ group, name string }

// period is a version of a member.
type period struct {
	member
	value, from, to string
	deleted         int
}

// afterDelivery is the model of both kinds of satellite. A member that was not delivered ends if its group was, or
// if every absence is a delete.
func afterDelivery(history []period, rows map[member]string, fullSet bool, day string) []period {
	history, rows = slices.Clone(history), maps.Clone(rows)
	groups := map[string]bool{}
	for m := range rows {
		groups[m.group] = true
	}
	for i, p := range history {
		value, delivered := rows[p.member]
		switch {
		case p.to != "open":
		case delivered && p.deleted == 0 && value == p.value:
			delete(rows, p.member)
		case delivered:
			history[i].to = day
		case p.deleted == 0 && (fullSet || groups[p.group]):
			history[i].to = day
			history = append(history, period{p.member, p.value, day, "open", 1})
		}
	}
	for m, value := range rows {
		history = append(history, period{m, value, day, "open", 0})
	}
	return history
}

// drawGroups delivers some groups each day, among rows without a key, and at last takes the latest load back.
func drawGroups(t *rapid.T) conformance.Scenario {
	effectivity, fullSet := pick(t, "effectivity", false, true), pick(t, "full_set", false, true)
	item, header, most := "kind: satellite, parent: groups, source: stage.src, multi_active_key: name", "hub_hk name from to deleted val bg_errorcount", 3
	if effectivity {
		item, header, most = "kind: effectivity_satellite, parent: link", "link_hk from to deleted", 1
	}
	if fullSet {
		item += ", delete_detection: {method: FullSet}"
	} else {
		item += ", load: " + pick(t, "load", "full", "incremental")
	}
	var s conformance.Scenario
	s.Tables = map[string]string{"src": "id integer, name varchar(9), val varchar(9)"}
	s.Entities = `groups: {kind: hub, source: stage.src, key: id, null_key: skip}
names: {kind: hub, source: stage.src, key: name}
link: {kind: link, source: stage.src, hubs: {a: groups, b: names}, driving_key: a, null_key: skip}
item: {` + item + `, null_key: skip, quality: {is_x: "val = 'x'"}}`
	show := func(history []period) map[string]string {
		lines := []string{header}
		for _, p := range history {
			line := fmt.Sprintf("h(%s) %s %s %s %d ", p.group, p.name, p.from, p.to, p.deleted)
			switch {
			case effectivity:
				line = fmt.Sprintf("h(%s/%s) %s %s %d", p.group, p.name, p.from, p.to, p.deleted)
			case p.deleted == 1:
				line += "Unknown NULL"
			default:
				line += map[string]string{"x": "x 0", "y": "y 1"}[p.value]
			}
			lines = append(lines, line)
		}
		return map[string]string{"item": strings.Join(lines, "; ")}
	}
	var before, history []period
	var step conformance.Step
	for day := range 4 {
		rows, lines := map[member]string{}, slices.Repeat([]string{"NULL A x"}, pick(t, "without_key", 0, 0, 1))
		for _, group := range []string{"1", "2", "3"} {
			for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"A", "B", "C"}), 0, most, rapid.ID).Draw(t, "members") {
				value := pick(t, "value", "x", "x", "y")
				lines = append(lines, slices.Repeat([]string{group + " " + name + " " + value}, pick(t, "copies", 1, 1, 2))...)
				if rows[member{group, name}] = value; effectivity {
					rows[member{group, name}] = ""
				}
			}
		}
		step.Load, step.At, step.AllowDeletes.Any, step.Set = "item", fmt.Sprint("d", day+1), true, map[string]string{"src": strings.Join(lines, "; ")}
		before, history = history, afterDelivery(history, rows, fullSet, step.At)
		step.Rows = show(history)
		s.Steps = append(s.Steps, step)
	}
	s.Steps = append(s.Steps, conformance.Step{Command: conformance.Command{Verify: "item"}})
	if len(history) > len(before) {
		s.Steps = append(s.Steps, conformance.Step{Command: conformance.Command{Undo: "item"}, Expect: conformance.Expect{Rows: show(before)}})
	}
	return s
}
