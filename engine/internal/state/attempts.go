package state

import (
	"errors"
	"strconv"
	"time"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Attempt is a row of the audit table.
type Attempt struct {
	// Status is "undone" for an undo, and for what an undo has taken back.
	Entity, Command, Status, RunID, Error string
	// Table is the registered name of the table, for an attempt that has committed.
	Table string
	// LastSuccess is when the entity's latest load that still stands finished.
	LoadTime, Finished, LastSuccess time.Time
	Counts[int64]
	// Committed says that the attempt has a place in the entity's sequence.
	Committed bool
}

// Stands reports whether the attempt is a load that has not been taken back.
func (a Attempt) Stands() bool {
	return a.Committed && (a.Status == "loaded" || a.Status == "unchanged")
}

// A retry that its run id turned away is left out, since it would hide the load that it repeats.
const attemptsQuery = `
WITH numbered AS (
  {sequence}
),
attempts AS (
  SELECT a.* FROM numbered a
  UNION ALL
  SELECT a.*, a.status AS standing
  FROM {audit} a
  WHERE a.seq IS NULL AND a.status <> 'unchanged'
    AND {named}
),
ranked AS (
  SELECT a.*,
    ROW_NUMBER() OVER (PARTITION BY a.entity, a.table_id ORDER BY a.finished_at DESC, a.seq DESC) AS recency,
    MAX(CASE WHEN a.standing IN ('loaded', 'unchanged') THEN a.finished_at END) OVER (PARTITION BY a.entity, a.table_id) AS last_success
  FROM attempts a
)
SELECT a.entity, a.command, a.standing, a.run_id, a.{error}, a.seq,
  {times},
  {counts},
  r.table_name
FROM ranked a
LEFT JOIN (SELECT DISTINCT r.table_id, r.table_name FROM {registry} r) r ON r.table_id = a.table_id
WHERE a.recency <= {most}
ORDER BY a.finished_at DESC, a.recency`

func (t Target) attempts(catalog dialect.Catalog, numbered, named, most string) string {
	var times, counts []string
	for _, name := range []string{"load_time", "finished_at", "last_success"} {
		times = append(times, t.Text(sql.Timestamp, "a."+name)+" AS "+name+"_text")
	}
	for _, name := range countColumns {
		counts = append(counts, "a."+name)
	}
	return sql.Finish(sql.FillQuery(attemptsQuery, sql.Args{
		"sequence": t.sequence(catalog, numbered), "audit": t.readable(catalog, model.AuditTable), "named": named, "registry": t.readable(catalog, model.RegistryTable),
		"error": t.Quote(t.Fold("error")), "times": times, "counts": counts, "most": most,
	}).String())
}

// RecentQuery asks for the latest n attempts under each name and on each table, newest first.
func (t Target) RecentQuery(catalog dialect.Catalog, n int) string {
	return t.attempts(catalog, "", "", strconv.Itoa(n))
}

// AttemptsQuery asks for all the attempts on one life of an entity's table, newest first.
func (t Target) AttemptsQuery(catalog dialect.Catalog, e *model.Entity, r Registration) string {
	return t.attempts(catalog, t.ofTable(r), "a.entity = "+t.String(e.Name), "")
}

// ParseAttempts reads the rows of either query.
func ParseAttempts(rows [][]string) (attempts []Attempt, err error) {
	for _, row := range rows {
		a := Attempt{Entity: row[0], Command: row[1], Status: row[2], RunID: row[3], Error: row[4], Committed: row[5] != "", Table: row[len(row)-1]}
		for i, into := range []*time.Time{&a.LoadTime, &a.Finished, &a.LastSuccess} {
			var bad error
			*into, bad = plans.ParseTime(row[6+i])
			err = errors.Join(err, bad)
		}
		for i, into := range a.fields() {
			*into = integer(row[9+i])
		}
		attempts = append(attempts, a)
	}
	return attempts, err
}

// FinishedBy holds if the table's load of a time had finished by a moment of the clock.
func (t Target) FinishedBy(catalog dialect.Catalog, r Registration, loadTime string, moment time.Time) string {
	return "EXISTS " + sql.Sub(sql.SelectOne(sql.Sub(t.sequence(catalog, t.ofTable(r)))+" a",
		"a.standing = 'loaded'", "a.load_time = "+loadTime, "a.finished_at <= "+t.Time(moment)))
}
