package main

import (
	"fmt"

	"github.com/ddrun/ddrun/integration/peers"
)

// group is one section of the report.
type group struct {
	name, about string
	cases       []scenario
	ratios      []ratio
}

// scenario is a timeline that starts from an empty warehouse.
type scenario struct {
	name     string
	source   source
	embedded bool
	// peers run beside ddrun.
	peers []tool
	// tables defaults to the one table "customer".
	tables []peers.Table
	// ddrun holds the configuration.
	ddrun peers.Ddrun
	// replay is how many of the first steps each further run plays again. A later step gets its runs
	// from steps of the same name.
	replay int
	steps  []step
	// floor also times what no load can do without. It is implied by peers and one table.
	floor bool
	// memory is ddrun's limit in megabytes, if not that for tables in Postgres.
	memory int64
}

// step is one day. Unless it has flags, a command or a query, every tool loads.
type step struct {
	// name is empty for a step that only prepares.
	name          string
	tables, files map[string]dataset
	// flags are those of `ddrun load`, and command is any other ddrun command.
	flags, command []string
	// query is timed; with count, its answer is the figure instead.
	query string
	count bool
	// want is what ddrun must report.
	want *peers.Counts
	// must and goal are speed-ups over dbt.
	must, goal float64
}

// ratio is a target for one figure divided by another.
type ratio struct {
	of, to          measure
	atMost, atLeast float64
	// agree requires that two queries gave the same answer.
	agree bool
}

const (
	firstLoad = "first load"
	churn3    = "3% churn"
)

func compare(step, of, to string) ratio {
	return ratio{of: measure{of, step, ddrun}, to: measure{to, step, ddrun}}
}

func (r ratio) max(limit float64) ratio { r.atMost = limit; return r }

func customer(data dataset) map[string]dataset { return map[string]dataset{"customer": data} }

func churned(k int) *peers.Counts { return &peers.Counts{Inserted: k, Updated: k, Deleted: k} }

func (s source) first() step {
	return step{name: firstLoad, tables: customer(s.full(0)), want: &peers.Counts{Inserted: s.rows}}
}

// upheaval follows one day of 3% churn.
func (s source) upheaval() step {
	k := s.rows / 100
	return step{name: "45% churn", tables: customer(s.full(16 * k)), want: churned(15 * k)}
}

// daily is a first load, then a day of 3% churn for each run.
func (o options) daily(s source) []step {
	steps, k := []step{s.first()}, s.rows/100
	for day := 1; day <= o.runs; day++ {
		steps = append(steps, step{name: churn3, tables: customer(s.full(day * k)), want: churned(k)})
	}
	return steps
}

// feed is a first load, then days of an incremental source with a list of keys beside it.
func (o options) feed(s source, name string, days, k int, list func(from, to int) dataset) []step {
	steps := []step{s.first()}
	steps[0].tables["list"] = list(0, 0)
	for day := range days {
		from, to := day*k, (day+1)*k
		steps = append(steps, step{name: name, tables: map[string]dataset{"customer": s.changed(from, to), "list": list(from, to)}, want: churned(k)})
	}
	return steps
}

func (o options) source(rows int) source { return newSource(integerKey, 12, rows, o.batch()) }

func (o options) batch() int { return o.rows / 100 }

// growth is the most that a load may cost on o.scale times the rows.
func (o options) growth() float64 { return 1.2 * float64(o.scale) }

func settings(m peers.Map) peers.Ddrun { return peers.Ddrun{Settings: m} }

// groups lists everything, most important first.
func (o options) groups() []group {
	return []group{
		{name: "headline", about: "Against the peers on Postgres", cases: o.headline(false)},
		{name: "embedded", about: "Against the peers on DuckDB", cases: o.headline(true)},
		o.shapes(), o.many(), o.batches(), o.depth(), o.large("scale", 1), o.large("parallel", 2), o.features(), o.files(), o.tracking(),
	}
}

func (o options) headline(embedded bool) []scenario {
	s, tiny, k := o.source(o.rows), o.source(1000), o.rows/100
	steps := []step{
		s.first(),
		{name: "nothing changed", tables: customer(s.full(0)), want: churned(0)},
		{name: churn3, tables: customer(s.full(k)), want: churned(k)},
		s.upheaval(),
	}
	tinySteps := o.daily(tiny)[:2]
	name := "duckdb"
	if !embedded {
		name = "postgres"
		for i, target := range [][2]float64{{2.5, 3}, {6, 10}, {6, 10}, {3, 5}} {
			steps[i].must, steps[i].goal = target[0], target[1]
		}
		tinySteps[1].must, tinySteps[1].goal = 20, 50
	}
	return []scenario{
		{name: name, source: s, embedded: embedded, peers: allPeers, replay: len(steps), steps: steps},
		{name: name + "-tiny", source: tiny, embedded: embedded, peers: allPeers, replay: len(tinySteps), steps: tinySteps},
	}
}

func (o options) shapes() group {
	g := group{name: "shapes", about: "Other keys and widths, against the peers"}
	for _, platform := range []string{"postgres", "duckdb"} {
		add := func(name string, key []column, width, rows int, more ...func(source) step) {
			s := newSource(key, width, rows, o.batch())
			steps := o.daily(s)[:2]
			for _, step := range more {
				steps = append(steps, step(s))
			}
			g.cases = append(g.cases, scenario{name: name + "-" + platform, source: s, embedded: platform == "duckdb", peers: allPeers, replay: len(steps), steps: steps})
		}
		add("text-key", textKey, 12, o.rows, source.upheaval)
		add("composite-key", compositeKey, 12, o.rows)
		add("100-columns", integerKey, 100, o.rows/10)
	}
	return g
}

func (o options) depth() group {
	g := group{name: "depth", about: "Ten versions of each key against one, both copied in by adopt"}
	s := o.source(o.rows)
	for _, depth := range []int{1, 10} {
		steps := o.daily(s)
		steps[0] = adopt(s, depth)
		g.cases = append(g.cases, scenario{name: fmt.Sprint("depth-", depth), source: s, steps: steps})
	}
	g.ratios = []ratio{compare(churn3, "depth-10", "depth-1").max(1.5), compare("adopt", "depth-10", "depth-1").max(12)}
	return g
}

func adopt(s source, depth int) step {
	return step{
		name: "adopt", tables: map[string]dataset{"customer": s.full(0), "snapshot": s.snapshot(depth)},
		command: []string{"adopt", "--entity", "customer", "--from", "stage.snapshot", "--format", "dbt", "--time-zone", "UTC"},
	}
}

// sized adds a scenario at two sizes, and a limit on the growth of the named steps.
func (g *group) sized(name string, small, large source, limit float64, build func(source) scenario, steps ...string) {
	a, b := build(small), build(large)
	a.name, a.source, b.name, b.source = name+"-small", small, name+"-large", large
	g.cases = append(g.cases, a, b)
	for _, step := range steps {
		g.ratios = append(g.ratios, compare(step, b.name, a.name).max(limit))
	}
}

func (o options) batches() group {
	g := group{name: "batches", about: "The same small batch in a small and a large entity"}
	small, large, size := o.source(o.rows), o.source(o.rows*o.scale), o.batch()
	name := fmt.Sprint("batch of ", thousands(size))
	days := max(o.runs, 3) // these cost little beside the first load
	g.sized("deletedset", small, large, 2, func(s source) scenario {
		return scenario{steps: o.feed(s, name, days, size/2, s.deleted), ddrun: settings(peers.Map{
			"load": "incremental", "delete_detection": peers.Map{"method": "DeletedSet", "deleted_list": "stage.list"},
		})}
	}, name)
	g.sized("partialset", small, large, 2, func(s source) scenario {
		steps := []step{s.first()}
		for day := range days {
			steps = append(steps, step{name: name, tables: customer(s.slice(day, size)), want: &peers.Counts{Updated: size / 100, Deleted: size / 100}})
		}
		return scenario{steps: steps, ddrun: settings(peers.Map{"delete_detection": peers.Map{"method": "PartialSet", "slice": []string{"period"}}})}
	}, name)
	return g
}

// large loads n entities at once, from one source.
func (o options) large(name string, n int) group {
	g := group{name: name, about: fmt.Sprintf("Full loads of %d times the rows, with --parallel %d", o.scale, n)}
	g.sized(name, o.source(o.rows), o.source(o.rows*o.scale), o.growth(), func(s source) scenario {
		c := scenario{steps: o.daily(s)[:2], replay: 2, floor: n == 1, ddrun: settings(peers.Map{"source": "stage.customer"})}
		for i := range n {
			c.tables = append(c.tables, s.table(fmt.Sprint("customer_", i)))
		}
		return c
	}, firstLoad, churn3)
	for _, x := range g.ratios {
		g.ratios = append(g.ratios, ratio{of: x.of.of(floor), to: x.to.of(floor)})
	}
	return g
}

func (o options) many() group {
	s := o.source(1000)
	c := scenario{name: fmt.Sprint(o.entities, "-entities"), source: s, peers: allPeers[:1], replay: 2, steps: o.daily(s)[:2]}
	for i := range o.entities {
		c.tables = append(c.tables, s.table(fmt.Sprint("customer_", i)))
	}
	for i := range c.steps {
		step := &c.steps[i]
		data := step.tables["customer"]
		step.must, step.tables = 10, map[string]dataset{}
		for _, t := range c.tables {
			step.tables[t.Name] = data
		}
	}
	return group{name: "many", about: fmt.Sprintf("Many small entities, %d at a time in both tools", peers.Threads), cases: []scenario{c}}
}
