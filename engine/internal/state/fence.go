package state

import (
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// A lease can run out while its holder, or a statement that the holder sent, is still at work. So the
// writes themselves check that the entity's next place in the sequence is still theirs.

// repairing is the status of the pending row by which a run takes over an unfinished write.
const repairing = "'repairing'"

// Announce precedes the writes. Without a transaction the entry goes to the pending table first, from
// where the next run can finish the job, and each write fails once another run has announced anything.
func (e Entry) Announce(b *sql.Script) {
	if !b.Transactions {
		b.Exec("announce the write", e.target.insertRow(model.PendingTable, e.values))
		e.target.fence(b, e.registration, "a.started_at <> "+StartedAt)
	}
}

// TakeOver starts the repair of an unfinished write. From here on, a statement of that write fails
// if it has not started yet, and so does one of an earlier repair.
func (t Target) TakeOver(b *sql.Script, r Registration) {
	b.Exec("take over the unfinished write", t.insertRow(model.PendingTable, map[string]string{
		"table_id": t.String(r.TableID), "seq": nextSeq.String(), "status": repairing, "started_at": StartedAt,
	}))
	t.fence(b, r, sql.And("a.status = "+repairing, "a.started_at > "+StartedAt))
}

// fence makes the writes that follow fail after a later announcement, or after a rival one for the same place.
func (t Target) fence(b *sql.Script, r Registration, isRival string) {
	rivals := sql.Select([]string{"COUNT(*)"}, t.shared(model.PendingTable).As("a"), t.ofTable(r),
		sql.Or("a.seq > "+nextSeq.String(), "a.seq = "+nextSeq.String()+" AND "+isRival))
	// In two parts, the message cannot turn up in another error that quotes the statement.
	b.Fence = t.Assert(sql.Sub(rivals)+" = 0", t.Concat(t.String(plans.Overtaken[:7]), t.String(plans.Overtaken[7:])))
}

// unfinished is the write that was announced for a place in the sequence, if any was. Of several, only
// the first can have written.
func (t Target) unfinished(pending sql.Relation, r Registration) sql.Relation {
	announced := pending.Where("a", t.ofTable(r), "a.status <> "+repairing)
	return sql.Subquery(pending.Columns, t.FirstOfEach(announced, sql.Columns{sql.Working("seq")}, "r.finished_at"))
}

// confirm ends a transaction under a lease. It follows the writes, which have waited for a rival's to commit.
func (e Entry) confirm(b *sql.Script) {
	if t := e.target; b.Transactions && b.Lease > 0 {
		b.ConfirmNoRows("confirm that no other run has written meanwhile",
			sql.SelectOne(t.shared(model.AuditTable).As("a"), t.ofTable(e.registration), "a.seq >= "+nextSeq.String()))
	}
}
