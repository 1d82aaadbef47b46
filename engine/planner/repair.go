package planner

import (
	"strconv"
	"time"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Repair settles the write that a killed run left unfinished on a platform without transactions.
// History changes in one statement, after all else: if that landed, only the audit row is missing,
// and if not, the rest is taken back. An unfinished undo is done again.
func (s Site) Repair(f *Facts) (plans.Plan, error) {
	l, err := s.storedLayout(f)
	if err != nil {
		return plans.Plan{}, err
	}
	b, pending := s.script("repair "+f.Entity.Name, s.tag(f.Entity)), f.State.Pending
	audit := func(changed map[string]string) {
		t := s.shared(model.PendingTable)
		values := t.columns.of("a")
		for i, c := range auditColumns {
			if value, ok := changed[c.Name]; ok {
				values[i] = value
			}
		}
		b.exec("record the outcome", insertInto(s.shared(model.AuditTable).q, t.columns, selectFrom(values, t.q+" a",
			s.field("a", "table_id")+" = "+s.Dialect.String(f.State.TableID), s.field("a", "seq")+" = "+strconv.FormatInt(pending.seq, 10))))
	}
	takeBack := func(until time.Time, changed map[string]string) {
		write := l.revert(b, pending.Time, until)
		b.confirm()
		b.writing("write")
		write()
		audit(changed)
	}
	if pending.Undo {
		takeBack(f.State.Last, nil)
		return b.done(), nil
	}
	b.staging("recover")
	b.measure("see whether the write landed", countRows("landed", s.Dialect.Top(
		selectFrom([]string{"1 AS ddrun_one"}, l.main.q+" h", l.loaded.of("h")+" = "+l.at(pending.Time)), 1)))
	b.onlyIf(plans.Any("landed").Negated(), func() {
		takeBack(pending.Time, map[string]string{
			"status": "'failed'", "error": "'interrupted, and taken back by the next run'", "undo_limit": s.Dialect.TypedNull(timestamp),
		})
	})
	b.writing("audit")
	b.onlyIf(plans.Any("landed"), func() { audit(nil) })
	return b.done(), nil
}
