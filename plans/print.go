package plans

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable is the plan with each parameter spelled ":name", for people and for JSON.
func (p Plan) Printable() Plan {
	phases := make([]Phase, len(p.Phases))
	for i, phase := range p.Phases {
		steps := make([]Step, len(phase.Steps))
		for j, step := range phase.Steps {
			step.SQL, step.Keys, step.Message = named(step.SQL), named(step.Keys), named(step.Message)
			steps[j] = step
		}
		phase.Steps = steps
		phases[i] = phase
	}
	p.Phases = phases
	return p
}

// String is the plan as a commented SQL script.
func (p Plan) String() string {
	var out strings.Builder
	comment := func(format string, args ...any) {
		out.WriteString("-- " + OneLine(fmt.Sprintf(format, args...)) + "\n")
	}
	statement := func(sql string) {
		if sql != "" {
			out.WriteString(strings.TrimSuffix(sql, ";") + ";\n")
		}
		out.WriteString("\n")
	}
	open := false
	transact := func(atomic bool) {
		if atomic != open {
			statement(map[bool]string{true: "BEGIN TRANSACTION", false: "COMMIT"}[atomic])
		}
		open = atomic
	}
	comment("%s", p.Title)
	statement("")
	for _, phase := range p.Printable().Phases {
		transact(phase.Atomic)
		for _, step := range phase.Steps {
			comment("%s: %s", phase.Name, step.Name)
			for _, condition := range step.When {
				comment("  only if %s", condition)
			}
			if step.Keys != "" {
				comment("  first finds the keys to fetch")
				statement(step.Keys)
			}
			switch {
			case step.Action == Ingest:
				comment("  bulk load into %s, which then has to count as many rows as were sent", step.Table)
			case step.Action == Confirm && step.SQL != "":
				comment("  a row fails with: %s", Overtaken)
			case step.Action == Check && step.SQL != "":
				comment("  a row refuses with: %s", step.Message)
			case step.Action == Check:
				comment("  refuses with: %s", step.Message)
			case step.Action == Note:
				comment("  says: %s", step.Message)
			}
			statement(step.SQL)
		}
	}
	transact(false)
	for _, sql := range p.Cleanup {
		comment("clean up")
		statement(sql)
	}
	return out.String()
}

// OneLine escapes what a terminal or a SQL comment would act on, so that text stays text.
func OneLine(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
