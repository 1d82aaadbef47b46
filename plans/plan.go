// Package plans holds what a planner hands to an executor: ordered statements as plain data.
package plans

import (
	"slices"
	"strings"
	"time"
)

// Plan is everything that one command does to one entity once it holds the lock.
type Plan struct {
	Title  string  `json:"title"`
	Phases []Phase `json:"phases"`
	// Cleanup drops scratch tables that would outlive the session. It runs however the plan ends.
	Cleanup []string `json:"cleanup,omitempty"`
}

// Phase is a named run of steps. Neighbouring atomic phases share one transaction.
type Phase struct {
	Name   string `json:"name"`
	Atomic bool   `json:"atomic,omitempty"`
	// Lasting marks a phase that changes more than scratch tables.
	Lasting bool   `json:"lasting,omitempty"`
	Steps   []Step `json:"steps"`
}

// Action is what the executor does with a step.
type Action string

// The actions.
const (
	Execute   Action = "execute"   // run SQL
	Measure   Action = "measure"   // run SQL and name the values in its one row
	Check     Action = "check"     // refuse the load, with the rows of SQL as samples
	Sample    Action = "sample"    // keep the rows of SQL for the report
	List      Action = "list"      // hand all rows of SQL to the caller
	Ingest    Action = "ingest"    // stream Feed into Table, and make sure that SQL counts as many rows
	Confirm   Action = "confirm"   // make sure that a lease still holds, or that SQL returns no row
	Reinspect Action = "reinspect" // make sure that the inputs' columns have not changed
	Note      Action = "note"      // keep Message for the report
	Stop      Action = "stop"      // end the plan here
)

// Overtaken is the error of a write that finds its entity in another state than its run saw.
const Overtaken = "another run has taken the entity over"

// Step is one statement. It runs only if all of When holds.
type Step struct {
	Action Action      `json:"action"`
	Name   string      `json:"name"`
	When   []Condition `json:"when,omitempty"`
	SQL    string      `json:"sql,omitempty"`
	// Columns names the values of a measure, or the columns of an ingest. Texts names those of the
	// values that are no numbers.
	Columns []string `json:"columns,omitempty"`
	Texts   []string `json:"texts,omitempty"`
	// Message is a check's refusal, or a note. A check with SQL refuses only if that returns rows.
	Message string `json:"message,omitempty"`
	Table   string `json:"table,omitempty"`
	Feed    string `json:"feed,omitempty"`
	// Keys, if set, is a query for the keys of the only rows that an ingest needs of its feed.
	Keys string `json:"keys,omitempty"`
}

// Needs names the values that the step depends on.
func (s Step) Needs() (names []string) {
	var terms Sum
	for _, condition := range s.When {
		terms = slices.Concat(terms, condition.Sum, condition.PercentOf)
	}
	for _, match := range param.FindAllStringSubmatch(s.SQL+s.Message, -1) {
		terms = append(terms, strings.Fields(match[2])...)
	}
	for _, term := range terms {
		names = append(names, strings.TrimPrefix(term, "-"))
	}
	return names
}

// Then is one plan after another, with the title of the last.
func (p Plan) Then(next Plan) Plan {
	next.Phases, next.Cleanup = slices.Concat(p.Phases, next.Phases), slices.Concat(p.Cleanup, next.Cleanup)
	return next
}

// Lock is how one entity is locked: by Try, by Lease, or with neither by this process alone.
type Lock struct {
	Name string
	// Try returns 1 if it took a lock that ends with the session.
	Try   string
	Lease *Lease
}

// Lease is a lock made of rows that are only ever inserted, since updates to a shared table
// conflict on the platforms that need one. A contender claims and then looks: of two that race, at
// least one sees the other and withdraws. The statements take the parameter "holder".
type Lease struct {
	Claim, Release string
	// Look returns the holder's live claims, its rivals' live claims, and 1 if Sweep is due.
	Look, Sweep string
	// Every is the time between renewals.
	Every time.Duration
}
