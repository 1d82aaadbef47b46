package planner

import (
	"fmt"
	"strconv"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Lock says how to lock the entity's table.
func (s Site) Lock(e *model.Entity) plans.Lock {
	d := s.Dialect
	lock := plans.Lock{Name: "ddrun_" + s.tag(e)}
	if d.TryLock != nil {
		lock.Try = d.TryLock(lock.Name)
	} else if d.Lease > 0 {
		lock.Lease = s.lease(d.String(lock.Name))
	}
	return lock
}

func (s Site) lease(name string) *plans.Lease {
	d, t, holder := s.Dialect, s.shared(model.LocksTable), plans.Param("holder")
	f := func(column string) string { return s.field("l", column) }
	row := func(released int) []string { return []string{name, holder, d.Now, strconv.Itoa(released)} }
	claims := sub(groupBy(selectFrom([]string{
		f("holder"), "MAX(" + f("seen_at") + ") AS ddrun_seen", "MAX(" + f("released") + ") AS ddrun_released",
	}, t.q+" l", f("lock_name")+" = "+name), []string{f("holder")})) + " l"
	live := func(seconds int) string { return "l.ddrun_released = 0 AND l.ddrun_seen > " + d.SecondsAgo(seconds) }
	// A holder gives up before its rivals count it out, since a renewal takes time to show.
	seconds := int(d.Lease.Seconds())
	mine := f("holder") + " = " + holder + " AND " + live(max(1, seconds*3/4))
	const day, sweepAt = 24 * 60 * 60, 200
	return &plans.Lease{
		Claim:   finish(insertInto(t.q, t.columns, s.oneRow(row(0)))),
		Release: finish(insertInto(t.q, t.columns, s.oneRow(row(1)))),
		Look: finish(selectFrom([]string{
			"COUNT(CASE WHEN " + mine + " THEN 1 END)",
			"COUNT(CASE WHEN " + f("holder") + " <> " + holder + " AND " + live(seconds) + " THEN 1 END)",
			oneIf(fmt.Sprintf("COUNT(CASE WHEN l.ddrun_seen < %s THEN 1 END) > %d", d.SecondsAgo(day), sweepAt)),
		}, claims)),
		Sweep: "DELETE FROM " + t.q + " WHERE " + t.columns[2].q + " < " + d.SecondsAgo(day),
		Every: d.Lease / 6,
	}
}
