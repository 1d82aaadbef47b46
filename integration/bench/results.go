package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ddrun/ddrun/integration/peers"
)

// measure names one figure of the report.
type measure struct{ scenario, step, tool string }

func (m measure) of(tool string) measure { m.tool = tool; return m }

// sample is one run. Its figure is seconds, or rows for a count.
type sample struct {
	peers.Run
	figure float64
}

type results map[measure][]sample

// figure is the median of the runs, or 0 without any.
func (r results) figure(m measure) float64 {
	return r.median(m, func(s sample) float64 { return s.figure })
}

func (r results) median(m measure, value func(sample) float64) float64 {
	var values []float64
	for _, s := range r[m] {
		values = append(values, value(s))
	}
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// megabytes are the highest peaks of any run.
func (r results) megabytes(m measure) (process, machine int64) {
	for _, s := range r[m] {
		process, machine = max(process, s.Memory/1e6), max(machine, s.MachineMemory/1e6)
	}
	return process, machine
}

// measured returns a scenario's steps that have a result, each name once.
func (r results) measured(c scenario) (steps []step) {
	for _, s := range c.steps {
		if r[measure{c.name, s.name, ddrun}] != nil && !slices.ContainsFunc(steps, func(seen step) bool { return seen.name == s.name }) {
			steps = append(steps, s)
		}
	}
	return steps
}

// agree checks the answers that must be equal, once the scenario they are compared to has run.
func (r results) agree(ratios []ratio, scenario string) error {
	for _, x := range ratios {
		if x.agree && x.to.scenario == scenario && r[x.of] != nil && r[x.of][0].Stdout != r[x.to][0].Stdout {
			return fmt.Errorf("%s: the answer differs from that of %s", x.to.step, x.of.scenario)
		}
	}
	return nil
}

func (r results) forget(scenario string) {
	maps.DeleteFunc(r, func(m measure, _ []sample) bool { return m.scenario == scenario })
}
