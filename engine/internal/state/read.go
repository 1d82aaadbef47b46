package state

import (
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// What Read finds out, for the plans that follow it. Only loads that have not been undone count.
var (
	// LastTime is the time of the last load, and LastChange that of the last one that changed history.
	LastTime, LastChange = plans.TimeParam("last_time"), plans.TimeParam("last_change")
	// Changes is how many loads have changed history.
	Changes = sql.Parameter("changes")
	// RunDone is above 0 if the scheduler's run has committed here.
	RunDone = sql.Parameter("run_done")
	// These are 1 if the load time is in the future, before the last load's, or the same as that.
	InFuture, BeforeLast, Repeated = sql.Parameter("in_future"), sql.Parameter("before_last"), sql.Parameter("repeated")

	nextSeq = sql.Parameter("next_seq")
	// oldestUndoable is the load that the next change pushes out of undo's reach, if there is one.
	oldestUndoable = plans.TimeParam("oldest_undoable")
)

// sequenceQuery gives each numbered audit row the status that it has now: an undo's own row has the
// earliest time that it took back, and so marks the loads before it in the sequence.
const sequenceQuery = `
SELECT a.*,
  CASE
    WHEN a.load_time >= MIN(CASE WHEN a.status = 'undone' THEN a.load_time END)
      OVER (PARTITION BY a.table_id ORDER BY a.seq DESC ROWS UNBOUNDED PRECEDING) THEN 'undone'
    ELSE a.status
  END AS standing
FROM {audit} a
WHERE a.seq IS NOT NULL
  AND {which}`

func (t Target) sequence(catalog dialect.Catalog, which string) string {
	return sql.Fill(sequenceQuery, sql.Args{"audit": t.readable(catalog, model.AuditTable), "which": which})
}

func (t Target) ofTable(r Registration) string { return "a.table_id = " + t.String(r.TableID) }

const stateQuery = `
WITH attempts AS (
  {sequence}
),
ranked AS (
  SELECT a.*, ROW_NUMBER() OVER (PARTITION BY a.standing ORDER BY a.seq DESC) AS recency
  FROM attempts a
),
summary AS (
  SELECT COALESCE(MAX(a.seq), 0) + 1 AS next_seq,
    MAX(CASE WHEN a.standing IN ('loaded', 'unchanged') THEN a.seq END) AS last_seq,
    COUNT(CASE WHEN a.standing = 'loaded' THEN 1 END) AS changes,
    COUNT(CASE WHEN a.standing IN ('loaded', 'unchanged') AND a.run_id = {run_id} THEN 1 END) AS run_done,
    COUNT(CASE WHEN a.load_id = {attempt_id} AND a.status <> 'failed' THEN 1 END) AS attempt_done,
    MIN(CASE WHEN a.standing = 'loaded' THEN a.load_time END) AS first_change,
    MAX(CASE WHEN a.standing = 'loaded' THEN a.load_time END) AS last_change,
    MAX(CASE WHEN a.standing = 'loaded' AND a.recency = {keep_undo} THEN a.load_time END) AS oldest_undoable,
    MAX(CASE WHEN a.standing = 'loaded' AND a.command = 'adopt' THEN a.load_time END) AS adopted,
    MAX(a.undo_limit) AS undo_limit
  FROM ranked a
)
SELECT s.next_seq, s.changes, s.run_done, s.attempt_done,
  CASE WHEN {load_time} > {started_at} THEN 1 ELSE 0 END AS in_future,
  CASE WHEN {load_time} < a.load_time THEN 1 ELSE 0 END AS before_last,
  CASE WHEN {load_time} = a.load_time THEN 1 ELSE 0 END AS repeated,
  {times},
  {pending},
  a.memory, a.cursor_mark, a.cursor_memory
FROM summary s
LEFT JOIN {audit} a ON {ours} AND a.seq = s.last_seq
LEFT JOIN {pending_table} p ON p.seq = s.next_seq`

// Read plans the first step of every command on an entity. Where there are no transactions, it also
// finds the write that was announced and has no audit row.
func (t Target) Read(catalog dialect.Catalog, e *model.Entity, r Registration) plans.Plan {
	var texts, times, pending []string
	timeOf := func(name, value string) string {
		texts = append(texts, name)
		return t.Text(sql.Timestamp, value) + " AS " + name
	}
	for _, name := range []string{"first_change", "last_change", "oldest_undoable", "adopted", "undo_limit"} {
		times = append(times, timeOf(name, "s."+name))
	}
	times = append(times, timeOf("last_time", "a.load_time"), timeOf("last_finished", "a.finished_at"))
	var pendingTable sql.Relation
	if !t.Transactions {
		pendingTable, pending = t.unfinished(t.readable(catalog, model.PendingTable), r), []string{timeOf("pending_time", "p.load_time"), "p.status"}
		texts = append(texts, "pending_status")
	}
	texts = append(texts, "memory", "cursor_mark", "cursor_memory")
	query := sql.FillQuery(stateQuery, sql.Args{
		"sequence": t.sequence(catalog, t.ofTable(r)), "keep_undo": strconv.Itoa(e.KeepUndo), "times": times,
		"run_id": RunID, "attempt_id": AttemptID, "load_time": LoadTime, "started_at": StartedAt,
		"audit": t.readable(catalog, model.AuditTable), "ours": t.ofTable(r), "pending": pending, "pending_table": pendingTable,
	})
	if !t.Transactions {
		query.Select = t.Top(query.Select, 1) // an audit row that was sent twice is there twice
	}
	b := t.Script("read the state of", e)
	b.Preparing("inspect")
	b.Read("read the entity's state", query,
		append([]string{"next_seq", "changes", "run_done", "attempt_done", "in_future", "before_last", "repeated"}, texts...), texts)
	return b.Plan()
}

// State is what Read has found, for the decisions that are not a plan's own.
type State struct {
	// Last is the time of the last load, and Finished when it finished.
	Last, Finished time.Time
	// First is the time of the load that first filled the table.
	First time.Time
	// Memory is what that load left for the next. One of format 1 left none.
	Memory *Memory
	Marks  Marks
	// Adopted is the time up to which the history came from another tool.
	Adopted time.Time
	// UndoLimit is the time of the newest load whose journal is gone.
	UndoLimit time.Time
	// AttemptDone says that this very attempt has committed.
	AttemptDone bool
	// Pending is a write that began on a platform without transactions, and has no audit row.
	Pending *Pending
}

// Pending is an unfinished write.
type Pending struct {
	Undo bool
	Time time.Time
}

// Parse reads the values that Read has left.
func Parse(values plans.Values) (s State, err error) {
	timeOf := func(name string) time.Time {
		at, bad := plans.ParseTime(values[name])
		err = errors.Join(err, bad)
		return at
	}
	s = State{
		Last: timeOf("last_time"), Finished: timeOf("last_finished"), Adopted: timeOf("adopted"), UndoLimit: timeOf("undo_limit"),
		First: timeOf("first_change"), AttemptDone: integer(values["attempt_done"]) > 0,
	}
	if status := values["pending_status"]; status != "" {
		s.Pending = &Pending{Undo: status == "undone", Time: timeOf("pending_time")}
	}
	if memory := values["memory"]; memory != "" {
		err = errors.Join(err, json.Unmarshal([]byte(memory), &s.Memory))
	}
	var bad error
	s.Marks, bad = parseMarks(values)
	return s, errors.Join(err, bad)
}

// Memory says how a load left the entity's tables. It lies in the load's audit row, so undo takes it
// back too.
type Memory struct {
	// Modes has the attributes that make no versions, in a table that keeps versions.
	Modes map[string]Mode `json:"modes,omitempty"`
	// Ignored lists the columns that the entity ignores by name, and that its source has had.
	Ignored []string `json:"ignored,omitempty"`
	// LineBreaks lists the inputs whose files ended with a line break.
	LineBreaks []string `json:"line_breaks,omitempty"`
	// Order fingerprints the `order_by` that the stored positions belong to.
	Order string `json:"order,omitempty"`
	// Reading fingerprints what the load took from a source that it follows. The marks hold only for that.
	Reading string `json:"reading,omitempty"`
	// Labels is the `version_key` and `first_valid_from` that all rows follow.
	Labels string `json:"labels,omitempty"`
	// Detection names the method, if that keeps the delete detection table by difference.
	Detection string `json:"detection,omitempty"`
}

// Mode is an attribute's treatment. Since is the last load that treated it otherwise, if any did.
type Mode struct {
	History model.History `json:"history"`
	Since   time.Time     `json:"since,omitzero"`
}
