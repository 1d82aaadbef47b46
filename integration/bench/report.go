package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/table"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

const (
	// tableMemory is ddrun's limit in megabytes where no row passes through it.
	tableMemory = 100
	// overFastest is the speed-up that ddrun must have over every peer.
	overFastest = 2
)

// reported are the tools that have a column.
var reported = append(slices.Clone(allPeers), tool{name: reladiff, title: reladiff})

// report renders a group's results as Markdown, or nothing if it has none.
func (r results) report(g group) string {
	header := table.Row{"Case", "Rows", "Step", "Runs", "ddrun", "Floor"}
	for _, t := range reported {
		header = append(header, t.title)
	}
	figures := newTable(append(header, "dbt's SQL", "Against dbt", "Against the fastest peer", "ddrun's memory", "All memory, rise"))
	for _, c := range g.cases {
		for _, s := range r.measured(c) {
			figures.AppendRow(r.row(c, s))
		}
	}
	if figures.Length() == 0 {
		return ""
	}
	ratios := newTable(table.Row{"Step", "Of", "Case", "Divided by", "Ratio", "Target"})
	for _, x := range g.ratios {
		concerns := func(c scenario) bool { return c.name == x.of.scenario || c.name == x.to.scenario }
		if r[x.of] == nil || r[x.to] == nil || !slices.ContainsFunc(g.cases, concerns) {
			continue
		}
		value, target := r.figure(x.of)/r.figure(x.to), ""
		if x.atMost > 0 {
			target = verdict(value <= x.atMost, "at most %gx", x.atMost)
		} else if x.atLeast > 0 {
			target = verdict(value >= x.atLeast, "at least %gx", x.atLeast)
		}
		divisor := x.to.scenario
		if x.to.step != x.of.step {
			divisor += ": " + x.to.step
		}
		ratios.AppendRow(table.Row{x.of.step, x.of.tool, x.of.scenario, divisor, fmt.Sprintf("%.2fx", value), target})
	}
	text := fmt.Sprintf("\n## %s (`%s`)\n", g.about, g.name)
	for _, t := range []table.Writer{figures, ratios} {
		if t.Length() > 0 {
			text += "\n" + t.RenderMarkdown() + "\n"
		}
	}
	return text
}

func newTable(header table.Row) table.Writer {
	t := table.NewWriter()
	t.AppendHeader(header)
	t.SuppressEmptyColumns()
	return t
}

func (r results) row(c scenario, s step) table.Row {
	m := measure{c.name, s.name, ddrun}
	own, runs := r.figure(m), len(r[m])
	row := table.Row{c.name, thousands(c.source.rows), s.name, runs, seconds(own), seconds(r.figure(m.of(floor)))}
	if s.count {
		row[4] = thousands(int(own))
	}
	var others []float64
	for _, t := range reported {
		cell := seconds(r.figure(m.of(t.name)))
		if n := len(r[m.of(t.name)]); n > 0 {
			if others = append(others, r.figure(m.of(t.name))); n != runs {
				cell += fmt.Sprintf(" (runs: %d)", n)
			}
		}
		row = append(row, cell)
	}
	var overDBT, overAll, memory, allMemory string
	if speedUp := r.figure(m.of("dbt")) / own; speedUp > 0 {
		must := cmp.Or(s.must, overFastest)
		targets := []string{verdict(speedUp >= must, "must %gx", must)}
		if s.goal > 0 {
			targets = append(targets, verdict(speedUp >= s.goal, "goal %gx", s.goal))
		}
		overDBT = fmt.Sprintf("**%.1fx** (%s)", speedUp, strings.Join(targets, "; "))
	}
	if len(others) > 1 || (len(others) == 1 && overDBT == "") {
		speedUp := slices.Min(others) / own
		overAll = fmt.Sprintf("**%.1fx** (%s)", speedUp, verdict(speedUp >= overFastest, "must %dx", overFastest))
	}
	if process, machine := r.megabytes(m); process > 0 {
		memory, allMemory = fmt.Sprint(process, " MB"), fmt.Sprint(machine, " MB")
		if limit := cmp.Or(c.memory, tableMemory); c.on() == postgres {
			memory += " (" + verdict(process < limit, "under %d", limit) + ")"
		}
	}
	dbtSQL := r.median(m.of("dbt"), func(s sample) float64 { return s.SQL.Seconds() })
	return append(row, seconds(dbtSQL), overDBT, overAll, memory, allMemory)
}

func verdict(met bool, target string, args ...any) string {
	if target = fmt.Sprintf(target, args...); met {
		return target + ": met"
	}
	return target + ": **missed**"
}

func seconds(value float64) string {
	switch {
	case value == 0:
		return ""
	case value < 1:
		return fmt.Sprintf("%.3f s", value)
	}
	return fmt.Sprintf("%.2f s", value)
}

func thousands(n int) string { return message.NewPrinter(language.English).Sprint(n) }
