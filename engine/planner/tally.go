package planner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// tally counts the rows of one relation that meet each of some conditions.
type tally struct {
	from string
	// counts holds pairs of a measure and its condition, which may be empty or "DISTINCT column".
	counts []string
	// subtract takes the counts off an earlier tally's measures of the same names.
	subtract bool
}

func count(from string, counts ...string) tally { return tally{from: from, counts: counts} }

func countRows(measure, query string) tally { return count(sub(query)+" q", measure, "") }

// measure takes all the counts in one statement, and one pass over each relation.
func (b *script) measure(name string, tallies ...tally) {
	var measures, picked, relations []string
	for i, t := range tallies {
		alias := fmt.Sprintf("m%d", i+1)
		var counts []string
		for pair := range slices.Chunk(t.counts, 2) {
			counted := "*"
			if strings.HasPrefix(pair[1], "DISTINCT ") {
				counted = pair[1]
			} else if pair[1] != "" {
				counted = "CASE WHEN " + pair[1] + " THEN 1 END"
			}
			counts = append(counts, "COUNT("+counted+") AS n_"+pair[0])
			if value := alias + ".n_" + pair[0]; t.subtract {
				picked[slices.Index(measures, pair[0])] += " - " + value
			} else {
				measures, picked = append(measures, pair[0]), append(picked, value)
			}
		}
		relations = append(relations, sub(selectFrom(counts, t.from))+" "+alias)
	}
	b.add(plans.Step{
		Action: plans.Measure, Name: name, Columns: measures,
		SQL: selectFrom(picked, strings.Join(relations, nl+"CROSS JOIN ")),
	})
}
