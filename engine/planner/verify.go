package planner

import (
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// damagedSample is how many damaged keys verify names.
const damagedSample = 100

// Verify plans the check of stored history. Each sample is a damaged key and what is wrong with it.
func (s Site) Verify(f *Facts) (plans.Plan, error) {
	l, err := s.storedLayout(f)
	if err != nil {
		return plans.Plan{}, err
	}
	next := func(c column) string { return over("LEAD("+c.of("h")+")", l.key.of("h"), l.validFrom.of("h")) }
	var problem string
	picked := l.key.plus(l.flag, l.validFrom, l.validTo).of("h")
	if from, to := l.validFrom.of("h"), l.validTo.of("h"); l.validTo.present() {
		picked = append(picked, next(l.validFrom)+" AS ddrun_next")
		repeated := never
		if l.flag.present() && l.e.Kind != model.Tracking {
			picked, repeated = append(picked, next(l.flag)+" AS ddrun_flag"), and(l.isTombstone("h"), "h.ddrun_flag = 1")
		}
		problem = choose(
			or(from+" IS NULL", to+" IS NULL", to+" <= "+from), "'a row is valid for no time'",
			and("h.ddrun_next IS NULL", to+" <> "+l.at(openEnd)), "'no open row'",
			and("h.ddrun_next IS NOT NULL", l.isOpen("h")), "'overlap: an open row is not the last'",
			"h.ddrun_next < "+to, "'overlap'", "h.ddrun_next > "+to, "'gap'", repeated, "'repeated tombstone'")
	} else {
		picked = append(picked, over("COUNT(*)", l.main.address.of("h"), "")+" AS ddrun_rows")
		problem = choose("h.ddrun_rows > 1", "'repeated row'")
	}
	judged := selectFrom(append(l.key.of("h"), problem+" AS ddrun_problem"), sub(selectFrom(picked, l.main.q+" h"))+" h")
	b := s.script("verify "+f.Entity.Name, "")
	b.staging("verify")
	b.memory(Run{})
	b.add(plans.Step{Action: plans.Check, Name: "check each key's rows", Refusal: "the stored history is damaged", SQL: s.Dialect.Top(
		distinct(selectFrom(append(s.text(l.key, "h"), "h.ddrun_problem"), sub(judged)+" h", "h.ddrun_problem IS NOT NULL")), damagedSample)})
	return b.done(), nil
}
