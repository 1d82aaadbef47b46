package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/integration/peers"
)

// streamingMemory is ddrun's limit in megabytes where rows pass through it.
const streamingMemory = 500

func (o options) features() group {
	g := group{name: "features", about: fmt.Sprintf("Each feature on Postgres, on 1 and %d times the rows", o.scale)}
	add := func(name string, build func(source) scenario, steps ...string) {
		if steps == nil {
			steps = []string{firstLoad, churn3}
		}
		g.sized(name, o.source(o.rows/o.scale), o.source(o.rows), o.growth(), func(s source) scenario {
			c := build(s)
			c.replay = cmp.Or(c.replay, 1)
			return c
		}, steps...)
	}
	with := func(m peers.Map) func(source) scenario {
		return func(s source) scenario { return scenario{steps: o.daily(s), ddrun: settings(m)} }
	}
	// The other database is the same server, over a connection of its own.
	remote := func(table string) peers.Map { return peers.Map{"database": "${DDRUN_DATABASE}", "table": table} }

	add("commands", o.commands, "adopt", "dry run", churn3, "verify", "undo")
	add("hash", with(peers.Map{"change_detection": "hash"}))
	add("scd1", with(peers.Map{"history": "scd1"}))
	add("scd1-column", with(peers.Map{"columns": peers.Map{"amount": "scd1"}}))
	add("nullable-key", with(peers.Map{"nullable_key": true}))
	add("keep-list", o.keepList("stage.list", 0))
	add("view", o.view)
	add("remote-list", o.keepList(remote("stage.list"), streamingMemory))
	add("remote-table", func(s source) scenario {
		return scenario{steps: o.daily(s), ddrun: settings(peers.Map{"source": remote("stage.customer")}), memory: streamingMemory}
	})
	add("csv", o.file("csv"))
	add("parquet", o.file("parquet"))
	add("versions-by", o.versionsBy)
	add("vault", o.vault, "hub, "+firstLoad, "hub, "+churn3, "link, "+firstLoad, "link, "+churn3, "satellite, "+firstLoad, "satellite, "+churn3)
	return g
}

// costs compares features with a plain store of the same rows.
func (o options) costs() group {
	g, s := group{name: "costs", about: "What a feature costs beside a plain store, on Postgres"}, o.source(o.rows)
	add := func(name string, c scenario) {
		c.name, c.source = "cost-"+name, s
		g.cases = append(g.cases, c)
	}
	firstOnly := func(name string, c scenario) {
		c.steps, c.replay = c.steps[:1], 1
		add(name, c)
		g.ratios = append(g.ratios, compare(firstLoad, "cost-"+name, "cost-plain").max(2))
	}
	add("plain", scenario{steps: o.daily(s), replay: 1})
	add("satellite", scenario{steps: o.vaultDays(s, "hub", "satellite"), ddrun: peers.Ddrun{Entities: vaultEntities()}})
	g.ratios = []ratio{{of: measure{"cost-satellite", "satellite, " + churn3, ddrun}, to: measure{"cost-plain", churn3, ddrun}, atMost: 1.5}}
	firstOnly("versions-by", o.versionsBy(s))
	firstOnly("keep-list", o.keepList("stage.list", 0)(s))
	firstOnly("hash", scenario{steps: o.daily(s), ddrun: settings(peers.Map{"change_detection": "hash"})})
	return g
}

// view defines its view each day, because a view follows a table that is renamed out of place.
func (o options) view(s source) scenario {
	steps := o.daily(s)
	for i := range steps {
		steps[i].prepare = func(ctx context.Context, w *warehouse) error {
			return w.Exec(ctx, "DROP VIEW IF EXISTS stage.customer_view", "CREATE VIEW stage.customer_view AS SELECT * FROM stage.customer")
		}
	}
	return scenario{steps: steps, ddrun: settings(peers.Map{"source": "stage.customer_view"})}
}

// commands takes each load back, so that all runs start from the same history.
func (o options) commands(s source) scenario {
	load := o.daily(s)[1]
	dry := load
	dry.name, dry.flags = "dry run", []string{"--all", "--dry-run"}
	return scenario{steps: append([]step{adopt(s, 1)}, slices.Repeat([]step{
		dry, load,
		{name: "verify", tables: load.tables, command: []string{"verify"}},
		{name: "undo", tables: load.tables, command: []string{"undo", "--entity", "customer"}},
	}, o.runs)...)}
}

func (o options) keepList(list any, memory int64) func(source) scenario {
	return func(s source) scenario {
		return scenario{
			steps:  o.feed(s, churn3, o.runs, s.rows/100, func(_, to int) dataset { return s.keys().full(to) }),
			ddrun:  settings(peers.Map{"load": "incremental", "delete_detection": peers.Map{"method": "FullSet", "keep_list": list}}),
			memory: memory,
		}
	}
}

func (o options) file(format string) func(source) scenario {
	return func(s source) scenario {
		name, steps := "customer."+format, o.daily(s)
		for i, step := range steps {
			steps[i].tables, steps[i].files = nil, map[string]dataset{name: step.tables["customer"]}
		}
		file := peers.Map{"file": name}
		if format == "csv" {
			types := peers.Map{}
			for _, c := range slices.Concat(s.key, s.attributes) {
				types[c.name] = c.sqlType
			}
			file["types"] = types
		}
		return scenario{steps: steps, ddrun: settings(peers.Map{"source": file}), memory: streamingMemory}
	}
}

func (o options) files() group {
	g, s := o.fileCosts(), o.source(o.rows*o.scale)
	for _, format := range []string{"csv", "parquet"} {
		c := o.file(format)(s)
		c.name, c.source, c.steps, c.replay = format+"-huge", s, c.steps[:1], 1
		g.cases = append(g.cases, c)
	}
	return g
}

// fileCosts compares a load from a file with one of the same rows from a table.
func (o options) fileCosts() group {
	g, s := group{name: "files", about: "Files beside a table of the same rows, and large files into Postgres"}, o.source(o.rows)
	for _, on := range []platform{postgres, duckdb} {
		table := "table-into-" + string(on)
		g.cases = append(g.cases, scenario{name: table, source: s, platform: on, steps: o.daily(s), replay: 1})
		for _, format := range []string{"csv", "parquet"} {
			c := o.file(format)(s)
			c.name, c.source, c.platform, c.replay = format+"-into-"+string(on), s, on, 1
			limit := 0.0
			if on == duckdb {
				c.memory, limit = 0, 1.5 // the process is then the warehouse too
			}
			g.cases = append(g.cases, c)
			g.ratios = append(g.ratios, compare(firstLoad, c.name, table).max(limit), compare(churn3, c.name, table).max(limit))
		}
	}
	return g
}

func (o options) versionsBy(s source) scenario {
	steps := o.feed(s, churn3, o.runs, s.rows*3/200, s.deleted)
	for _, step := range steps {
		delete(step.tables, "list")
		step.want.Deleted = 0
	}
	return scenario{steps: steps, ddrun: settings(peers.Map{
		"load": "incremental", "versions_by": "changed_at", "delete_detection": peers.Map{"method": "None"},
	})}
}
