package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/ddrun/ddrun/engine"
)

// recentAttempts is how many rows `status --entity` shows.
const recentAttempts = 20

// drawnLoads is how many loads a sparkline shows.
const drawnLoads = 14

const neverLoaded = "never_loaded"

type attemptJSON struct {
	Entity      string  `json:"entity"`
	Command     *string `json:"command"`
	Status      string  `json:"status"`
	LoadTime    *string `json:"load_time"`
	FinishedAt  *string `json:"finished_at"`
	LastSuccess *string `json:"last_success"`
	RunID       *string `json:"run_id"`
	Error       *string `json:"error"`
	engine.Counts
	// Here "stale" is the verdict of --max-age, so the count of that name goes by another.
	StaleRows int64 `json:"stale_rows"`
	Stale     bool  `json:"stale,omitempty"`
}

// standing is how one entity is doing.
type standing struct {
	attempts []engine.Attempt
	stale    bool
}

// urgency is least for the entities that need attention most.
func (s standing) urgency() int {
	switch latest := s.attempts[0]; {
	case latest.Status == engine.Failed || latest.Status == engine.Refused && latest.Command == "load":
		return 0
	case s.stale || latest.Status == neverLoaded:
		return 1
	}
	return 2
}

func (a *app) status() *cobra.Command {
	var s selection
	var maxAge time.Duration
	cmd := a.command("status", "Show each entity's last load, or one entity's recent loads", func(ctx context.Context) error {
		e, entities, err := a.open(&s, reads)
		if err != nil {
			return err
		}
		a.progress.brief = true
		now, recent, err := e.Status(ctx, recentAttempts)
		if err != nil {
			return err
		}
		var standings []standing
		var stale []string
		for _, entity := range entities {
			own := recent[entity]
			if own == nil {
				own = []engine.Attempt{{Entity: entity.Name, Status: neverLoaded}}
			}
			isStale := maxAge > 0 && now.Sub(own[0].LastSuccess) > maxAge
			if standings = append(standings, standing{own, isStale}); isStale {
				stale = append(stale, entity.Name)
			}
		}
		slices.SortStableFunc(standings, func(a, b standing) int { return a.urgency() - b.urgency() })
		a.printStandings(standings, len(s.patterns) > 0 && len(entities) == 1)
		if len(stale) > 0 {
			return fmt.Errorf("stale, with no successful load in the last %s: %s", maxAge, strings.Join(stale, ", "))
		}
		return nil
	})
	a.entityFlag(cmd, &s, "show this `entity`'s recent loads")
	cmd.Flags().DurationVar(&maxAge, "max-age", 0, "fail if an entity has had no successful load for this long, such as 26h")
	return cmd
}

// printStandings shows each entity's latest attempt, or all that there are.
func (a *app) printStandings(standings []standing, all bool) {
	var rows [][]string
	for _, s := range standings {
		deletes := sparkline(s.attempts)
		for _, t := range s.attempts {
			if rows, deletes = append(rows, attemptRow(t, deletes)), ""; a.json {
				a.printJSON(attemptJSON{
					t.Entity, orNull(t.Command), t.Status, orNull(stamp(t.LoadTime)), orNull(stamp(t.Finished)),
					orNull(stamp(t.LastSuccess)), orNull(t.RunID), orNull(t.Error), t.Counts, t.Stale, s.stale,
				})
			}
			if !all {
				break
			}
		}
	}
	if !a.json {
		a.printTable([]string{
			"entity", "command", "status", "load time", "finished", "rows", "inserted", "updated", "deleted", "restored", "failing rows", "recent deletes", "run id", "error",
		}, rows)
	}
}

func attemptRow(t engine.Attempt, deletes string) []string {
	row := []string{t.Entity, t.Command, strings.ReplaceAll(t.Status, "_", " "), stamp(t.LoadTime), stamp(t.Finished.Truncate(time.Second))}
	for _, count := range []int64{t.SourceRows, t.Inserted, t.Updated, t.Deleted, t.Restored, t.Errors} {
		row = append(row, fmt.Sprint(count))
	}
	return append(row, deletes, t.RunID, t.Error)
}

// sparkline draws the deletes of the loads that stand, oldest first. Only a load without any gets the lowest bar.
func sparkline(attempts []engine.Attempt) string {
	bars, most := []rune("▁▂▃▄▅▆▇█"), int64(1)
	loads := slices.DeleteFunc(slices.Clone(attempts), func(t engine.Attempt) bool { return !t.Stands() })
	loads = loads[:min(len(loads), drawnLoads)]
	for _, t := range loads {
		most = max(most, t.Deleted)
	}
	var line []rune
	for _, t := range slices.Backward(loads) {
		line = append(line, bars[(t.Deleted*int64(len(bars)-1)+most-1)/most])
	}
	return string(line)
}
