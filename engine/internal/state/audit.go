package state

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Counts are a load's numbers, as a plan's handles or as their values.
type Counts[N sql.Number | int64] struct {
	SourceRows N `json:"source_rows"`
	// Inserted, Updated, Deleted and Restored count disjoint sets of keys.
	Inserted   N `json:"inserted"`
	Updated    N `json:"updated"`
	Deleted    N `json:"deleted"`
	Restored   N `json:"restored"`
	Suppressed N `json:"suppressed"`
	// Stale counts the rows that lost to those of earlier loads.
	Stale N `json:"stale"`
	// Skipped counts the rows that `null_key` left out, and Errors those that fail a quality rule.
	Skipped N `json:"skipped"`
	Errors  N `json:"errors"`
}

// countColumns are the audit table's, in the order of fields.
var countColumns = []string{"source_rows", "inserted", "updated", "deleted", "restored", "suppressed", "stale", "skipped", "errors"}

func (c *Counts[N]) fields() []*N {
	return []*N{&c.SourceRows, &c.Inserted, &c.Updated, &c.Deleted, &c.Restored, &c.Suppressed, &c.Stale, &c.Skipped, &c.Errors}
}

// Plus adds other counts to some.
func Plus(total, other Counts[int64]) Counts[int64] {
	for i, n := range other.fields() {
		*total.fields()[i] += *n
	}
	return total
}

// Evaluate gives the counts that a run has found.
func Evaluate(numbers Counts[sql.Number], values plans.Values) (counts Counts[int64]) {
	for i, n := range numbers.fields() {
		*counts.fields()[i] = n.In(values)
	}
	return counts
}

// attempt holds the values that every audit row has.
func (t Target) attempt(command string, e *model.Entity, counts Counts[sql.Number]) map[string]string {
	values := map[string]string{
		"load_id": AttemptID, "entity": t.String(e.Name), "command": t.String(command), "run_id": RunID, "allow_deletes": allowance,
		"started_at": "COALESCE(" + StartedAt + ", " + t.Now + ")", "finished_at": t.Now,
	}
	for i, n := range counts.fields() {
		values[countColumns[i]] = n.String()
	}
	return values
}

// Note records an attempt that has no place in the entity's sequence, and so uses up no time.
func (t Target) Note(b *sql.Script, command string, e *model.Entity, status string, counts Counts[sql.Number]) {
	values := t.attempt(command, e, counts)
	values["status"] = t.String(status)
	b.Exec("record the "+command, t.insertRow(model.AuditTable, values))
}

// NoteRewrite tells those who copy the history that rows have changed without a new load time.
func (t Target) NoteRewrite(b *sql.Script, e *model.Entity) {
	t.Note(b, "migrate", e, "rewritten", Counts[sql.Number]{})
}

// Failure plans the audit row of an attempt that was refused or failed.
func (t Target) Failure(command string, e *model.Entity, status, reason string, counts Counts[int64]) plans.Plan {
	if len(reason) > maxError {
		reason = strings.ToValidUTF8(reason[:maxError], "")
	}
	values := t.attempt(command, e, Counts[sql.Number]{})
	values["status"], values["error"], values["load_time"] = t.String(status), t.String(reason), LoadTime
	for i, n := range counts.fields() {
		values[countColumns[i]] = strconv.FormatInt(*n, 10)
	}
	b := t.Script(command, e)
	b.Preparing("audit")
	b.Exec("record the failure", t.insertRow(model.AuditTable, values))
	return b.Plan()
}

// Entry is the audit row of a command that takes the next place in its entity's sequence.
type Entry struct {
	target       Target
	registration Registration
	values       map[string]string
}

func (t Target) entry(command string, e *model.Entity, r Registration, counts Counts[sql.Number], own map[string]string) Entry {
	values := t.attempt(command, e, counts)
	values["table_id"], values["seq"] = t.String(r.TableID), nextSeq.String()
	maps.Copy(values, own)
	return Entry{t, r, values}
}

// Load is a load's or an adoption's entry. It has changed history if changed is above zero.
func (t Target) Load(command string, e *model.Entity, r Registration, counts Counts[sql.Number], changed sql.Number, memory Memory) Entry {
	text, _ := json.Marshal(memory) // strings and times always encode
	return t.entry(command, e, r, counts, map[string]string{
		"status": sql.Case(changed.IsPositive(), "'loaded'", "'unchanged'"), "load_time": LoadTime,
		"undo_limit": sql.Case(changed.IsPositive(), OutOfReach(e)), "memory": t.String(string(text)),
		"cursor_mark":   sql.When(memory.Reading != "", plans.TextParam(NewMark)),
		"cursor_memory": sql.When(memory.Reading != "", plans.TextParam("new_cursor_memory")),
	})
}

// OutOfReach is the time of the load that a change of the entity pushes out of undo's reach, or NULL.
func OutOfReach(e *model.Entity) string {
	if e.KeepUndo == 0 {
		return LoadTime
	}
	return oldestUndoable
}

// Undo is the entry of an undo, which has the earliest time that it takes back.
func (t Target) Undo(e *model.Entity, r Registration, from string) Entry {
	return t.entry("undo", e, r, Counts[sql.Number]{}, map[string]string{"status": "'undone'", "load_time": from})
}

// Record follows the writes.
func (e Entry) Record(b *sql.Script) {
	e.confirm(b)
	columns, row := e.target.row(model.AuditTable, e.values)
	b.Exec("record the outcome", sql.Insert(e.target.shared(model.AuditTable).SQL, columns, b.Fenced(columns, row)))
}

// RecordPending copies the announcement of an unfinished write to the audit table. If the write has
// been taken back instead, it goes there as a failure.
func (t Target) RecordPending(b *sql.Script, r Registration, takenBack bool) {
	pending := t.shared(model.PendingTable)
	values := pending.Columns.Of("a")
	failure := map[string]string{"status": "'failed'", "error": "'interrupted, and taken back by the next run'", "undo_limit": t.TypedNull(sql.Timestamp)}
	for i, c := range auditColumns {
		if value, ok := failure[c.Name]; ok && takenBack {
			values[i] = value
		}
	}
	b.Exec("record the outcome", sql.Insert(t.shared(model.AuditTable).SQL, pending.Columns,
		sql.Select(values, t.unfinished(pending, r).As("a"), "a.seq = "+nextSeq.String(), b.Fence)))
}
