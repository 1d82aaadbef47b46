package maintain

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/plans"
)

// Repair settles the write that a killed run left unfinished on a platform without transactions.
// History changes in one statement, after all else: if that landed, only the audit row is missing,
// and if not, the rest is taken back. An unfinished undo is done again.
func Repair(t state.Target, found *layout.Inspection, attempt string) (plans.Plan, error) {
	l, err := layout.Stored(t, found)
	if err != nil {
		return plans.Plan{}, err
	}
	b, pending := t.Script("repair", l.Entity), found.State.Pending
	b.Preparing("recover")
	// A statement outlives its client. Only once none can land any more does it make sense to look.
	t.TakeOver(b, found.Registration)
	for _, table := range l.Tables() {
		b.Exec("stop what is still writing to "+table.Name.Table, t.Interrupt(table.SQL, t.String(attempt)))
	}
	loads, landed := period{t.Time(pending.Time), state.LastTime}, sql.Number{}
	if !pending.Undo {
		loads.until = loads.from
		landed = b.AnyRow("landed", sql.SelectOne(l.History.As("h"), l.Loaded.Of("h")+" = "+loads.from))
	}
	b.If(landed.None(), func() {
		sets := reversals(b, l, loads)
		b.ConfirmLease()
		b.Writing("write")
		takeBack(b, l, sets, loads)
		t.RecordPending(b, found.Registration, !pending.Undo)
	})
	b.If(landed.Any(), func() {
		write.Relabel(b, l)
		t.RecordPending(b, found.Registration, false)
	})
	return b.Plan(), nil
}
