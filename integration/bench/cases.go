package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ddrun/ddrun/integration/peers"
)

// group is one section of the report.
type group struct {
	name, about string
	cases       []scenario
	ratios      []ratio
	// lacks says what the group needs and has not been given.
	lacks string
}

type platform string

const (
	postgres platform = "postgres"
	duckdb   platform = "duckdb"
	spark    platform = "spark"
)

// variant is one of the databases and keys that the main cases are played on.
type variant struct {
	name, title string
	platform    platform
	key         []column
}

var variants = []variant{
	{"postgres-integer", "an integer key on Postgres", postgres, integerKey},
	{"postgres-text", "a shuffled text key on Postgres", postgres, textKey},
	{"duckdb-integer", "an integer key on DuckDB", duckdb, integerKey},
	{"duckdb-text", "a shuffled text key on DuckDB", duckdb, textKey},
}

// target gives a step its speed-ups over dbt, which are set for Postgres alone.
func (v variant) target(s step, must, goal float64) step {
	if v.platform == postgres {
		s.must, s.goal = must, goal
	}
	return s
}

// scenario is a timeline that starts from an empty warehouse.
type scenario struct {
	name   string
	source source
	// platform defaults to Postgres.
	platform platform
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
	// own plays a scenario that is no timeline of one warehouse. Its steps only name the figures.
	own func(context.Context, *bench, scenario) error
}

func (c scenario) on() platform { return cmp.Or(c.platform, postgres) }

// step is one day. Unless it has flags, a command or a query, every tool loads.
type step struct {
	// name is empty for a step that only prepares.
	name          string
	tables, files map[string]dataset
	// prepare then does whatever else the day's source needs.
	prepare func(context.Context, *warehouse) error
	// alone leaves the peers out. With catchUp they are then given the history that ddrun holds.
	alone, catchUp bool
	// binary, if set, runs in place of the ddrun that is being timed.
	binary string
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
	unchanged = "nothing changed"
	churn45   = "45% churn"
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
		o.aged(), o.headline("headline", "Postgres", postgres), o.headline("embedded", "DuckDB", duckdb), o.year(), o.migrated(),
		o.live(), o.costs(), o.practice(), o.catalog(), o.spark(), o.shapes(), o.many(), o.batches(), o.adoption(),
		o.large("scale", 1), o.large("parallel", 2), o.features(), o.files(), o.tracking(),
	}
}

func (o options) headline(name, title string, on platform) group {
	g := group{name: name, about: "A young history, against the peers on " + title}
	for _, v := range variants {
		if v.platform != on {
			continue
		}
		s, tiny, k := newSource(v.key, 12, o.rows, o.batch()), newSource(v.key, 12, 1000, o.batch()), o.rows/100
		steps := []step{
			v.target(s.first(), 2.5, 3),
			v.target(step{name: unchanged, tables: customer(s.full(0)), want: churned(0)}, 15, 25),
			v.target(o.daily(s)[1], 12, 20),
			v.target(step{name: churn45, tables: customer(s.full(16 * k)), want: churned(15 * k)}, 3.5, 5),
		}
		tinySteps := []step{tiny.first(), v.target(o.daily(tiny)[1], 50, 0)}
		g.cases = append(g.cases,
			scenario{name: v.name, source: s, platform: on, peers: allPeers, replay: len(steps), steps: steps},
			scenario{name: v.name + "-tiny", source: tiny, platform: on, peers: allPeers, replay: len(tinySteps), steps: tinySteps})
	}
	return g
}

func (o options) shapes() group {
	g := group{name: "shapes", about: "Other keys and widths, against the peers"}
	for _, on := range []platform{postgres, duckdb} {
		add := func(name string, key []column, width, rows int) {
			s := newSource(key, width, rows, o.batch())
			g.cases = append(g.cases, scenario{name: name + "-" + string(on), source: s, platform: on, peers: allPeers, replay: 2, steps: o.daily(s)[:2]})
		}
		add("composite-key", compositeKey, 12, o.rows)
		add("100-columns", integerKey, 100, o.rows/10)
	}
	return g
}

// spark leaves the first load untimed, since it also warms the server up.
func (o options) spark() group {
	s := o.source(o.rows)
	steps := o.daily(s)
	steps[0].name = ""
	dbt := tool{peers.DBT{Thrift: o.sparkThrift, Config: peers.Map{"file_format": "delta", "hard_deletes": "invalidate"}}, "dbt", "dbt"}
	g := group{name: "spark", about: "Against dbt-spark on Spark with Delta"}
	g.cases = []scenario{{name: "spark-delta", source: s, platform: spark, peers: []tool{dbt}, steps: steps}}
	if o.sparkURL == "" {
		g.lacks = "the server that `make bench-spark` starts"
	}
	return g
}

func (o options) adoption() group {
	g := group{name: "adopt", about: "Adopting ten versions of each key against one"}
	s := o.source(o.rows)
	for _, depth := range []int{1, 10} {
		g.cases = append(g.cases, scenario{name: fmt.Sprint("adopt-", depth), source: s, steps: []step{adopt(s, depth)}})
	}
	g.ratios = []ratio{compare("adopt", "adopt-10", "adopt-1").max(12)}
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

// smallEntities is a first and a daily load of n entities, each with a source of its own.
func (o options) smallEntities(n int) scenario {
	s := o.source(1000)
	c := scenario{name: fmt.Sprint(n, "-entities"), source: s, replay: 2, steps: o.daily(s)[:2]}
	for i := range n {
		c.tables = append(c.tables, s.table(fmt.Sprint("customer_", i)))
	}
	for i := range c.steps {
		step := &c.steps[i]
		data := step.tables["customer"]
		step.tables = map[string]dataset{}
		for _, t := range c.tables {
			step.tables[t.Name] = data
		}
	}
	return c
}

func (o options) many() group {
	c := o.smallEntities(o.entities)
	c.peers, c.steps[0].must, c.steps[1].must = allPeers[:1], 10, 10
	return group{name: "many", about: fmt.Sprintf("Many small entities, %d at a time in both tools", peers.Threads), cases: []scenario{c}}
}

// catalog spreads a tenth of the usual rows, and then all of them, over small entities.
func (o options) catalog() group {
	g := group{name: "catalog", about: "Ten times the entities on DuckDB"}
	for _, rows := range []int{o.rows / 10, o.rows} {
		c := o.smallEntities(rows / 1000)
		c.name, c.platform = c.name+"-duckdb", duckdb
		g.cases = append(g.cases, c)
	}
	for _, step := range []string{firstLoad, churn3} {
		g.ratios = append(g.ratios, compare(step, g.cases[1].name, g.cases[0].name).max(12))
	}
	return g
}
