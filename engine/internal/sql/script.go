package sql

import (
	"slices"

	"github.com/ddrun/ddrun/plans"
)

// SampleSize is how many keys a refusal or a dry run shows.
const SampleSize = 5

// Script collects a plan's steps.
type Script struct {
	Speller
	// Fence, once set, is a condition that makes a write fail if it has come too late.
	Fence string
	plan  plans.Plan
	// schema and prefix place the scratch tables that outlast a session.
	schema, prefix string
	// conditions apply to the steps that are being added.
	conditions []plans.Condition
	waiting    []*Tally
	names      map[string]int
}

// NewScript starts a plan. Where scratch tables are ordinary tables, they go into the schema, and their
// names start with the prefix. Both are unquoted.
func NewScript(s Speller, title, schema, prefix string) *Script {
	return &Script{Speller: s, plan: plans.Plan{Title: title + " on " + s.Name}, schema: schema, prefix: prefix, names: map[string]int{}}
}

// Plan ends the script.
func (b *Script) Plan() plans.Plan {
	b.TakeCounts()
	b.plan.Phases = slices.DeleteFunc(b.plan.Phases, func(p plans.Phase) bool { return len(p.Steps) == 0 })
	slices.Reverse(b.plan.Cleanup)
	return b.plan
}

func (b *Script) start(phase plans.Phase) {
	b.TakeCounts()
	b.plan.Phases = append(b.plan.Phases, phase)
}

// Preparing starts a phase outside any transaction.
func (b *Script) Preparing(name string) { b.start(plans.Phase{Name: name}) }

// Reading starts a phase that writes only scratch tables. Under a snapshot it shares the transaction
// of the writes, which then rest on what it saw.
func (b *Script) Reading(name string) { b.start(plans.Phase{Name: name, Atomic: b.Snapshot}) }

// Defining starts a phase of DDL.
func (b *Script) Defining(name string) { b.start(plans.Phase{Name: name, Atomic: b.TransactionalDDL}) }

// Writing starts a phase that changes lasting tables.
func (b *Script) Writing(name string) {
	b.start(plans.Phase{Name: name, Atomic: b.Transactions, Lasting: true})
}

// If puts a condition on the steps that add adds. A condition on no number is settled here and now.
func (b *Script) If(condition plans.Condition, add func()) {
	b.IfAll([]plans.Condition{condition}, add)
}

// IfAll is If for any number of conditions.
func (b *Script) IfAll(conditions []plans.Condition, add func()) {
	b.TakeCounts()
	outer := b.conditions
	b.conditions = slices.Concat(outer, conditions)
	add()
	b.TakeCounts()
	b.conditions = outer
}

func (b *Script) add(step plans.Step) {
	for _, name := range step.Needs() {
		if slices.ContainsFunc(b.waiting, func(t *Tally) bool { return slices.Contains(t.names, name) }) {
			b.TakeCounts()
		}
	}
	conditions := slices.Concat(b.conditions, step.When)
	step.SQL, step.When = Finish(step.SQL), nil
	for _, condition := range conditions {
		if len(condition.Sum) > 0 {
			step.When = append(step.When, condition)
		} else if !condition.Holds(nil) {
			return
		}
	}
	phase := &b.plan.Phases[len(b.plan.Phases)-1]
	phase.Steps = append(phase.Steps, step)
}

// Exec adds each statement that is not empty.
func (b *Script) Exec(name string, statements ...string) {
	for _, statement := range Given(statements...) {
		b.add(plans.Step{Action: plans.Execute, Name: name, SQL: statement})
	}
}

// Read names the values in a query's one row. Those among texts are no numbers.
func (b *Script) Read(name string, query Query, names, texts []string) {
	b.add(plans.Step{Action: plans.Measure, Name: name, SQL: query.String(), Columns: names, Texts: texts})
}

// Refuse ends the plan with a refusal if the conditions hold.
func (b *Script) Refuse(name, refusal string, conditions ...plans.Condition) {
	b.add(plans.Step{Action: plans.Check, Name: name, Message: refusal, When: conditions})
}

// RefuseRows refuses if the conditions hold and the query has rows, of which it shows a few.
func (b *Script) RefuseRows(name, refusal, query string, conditions ...plans.Condition) {
	b.RefuseAllRows(name, refusal, b.Top(query, SampleSize), conditions...)
}

// RefuseAllRows is RefuseRows for a query that has to run as it is written.
func (b *Script) RefuseAllRows(name, refusal, query string, conditions ...plans.Condition) {
	b.add(plans.Step{Action: plans.Check, Name: name, Message: refusal, SQL: query, When: conditions})
}

// Sample keeps a few of a query's rows for the report, if a count says that it has any.
func (b *Script) Sample(name string, count Number, query string) {
	b.SampleMany(name, count, b.Top(query, SampleSize))
}

// SampleMany is Sample for as many rows as the executor keeps.
func (b *Script) SampleMany(name string, count Number, query string) {
	b.add(plans.Step{Action: plans.Sample, Name: name, When: []plans.Condition{count.Any()}, SQL: query})
}

// ListRows hands all of a query's rows to the caller, if a count says that it has any.
func (b *Script) ListRows(name string, count Number, query string) {
	b.add(plans.Step{Action: plans.List, Name: name, When: []plans.Condition{count.Any()}, SQL: query})
}

// Note tells the user something, if the conditions hold.
func (b *Script) Note(text string, conditions ...plans.Condition) {
	b.add(plans.Step{Action: plans.Note, Name: "tell the user", Message: text, When: conditions})
}

// Stop ends the plan early, and well.
func (b *Script) Stop(name string) { b.add(plans.Step{Action: plans.Stop, Name: name}) }

// ConfirmLease precedes the first lasting step.
func (b *Script) ConfirmLease() {
	if b.Lease > 0 {
		b.add(plans.Step{Action: plans.Confirm, Name: "confirm that the lease still holds"})
	}
}

// ConfirmNoRows fails the plan as overtaken if the query has rows.
func (b *Script) ConfirmNoRows(name, query string) {
	b.add(plans.Step{Action: plans.Confirm, Name: name, SQL: query})
}

// Fenced is the rows of a query that are about to be written, under the fence.
func (b *Script) Fenced(columns Columns, query string) string {
	if b.Fence == "" {
		return query
	}
	return Select(columns.Of("f"), Sub(query)+" f", b.Fence)
}

// ConfirmShapes follows the reading of the inputs, whose columns may have changed while it waited.
func (b *Script) ConfirmShapes() {
	b.add(plans.Step{Action: plans.Reinspect, Name: "confirm that the inputs have the columns that were planned for"})
}
