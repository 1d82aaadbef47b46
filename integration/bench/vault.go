package main

import (
	"fmt"

	"github.com/ddrun/ddrun/integration/peers"
)

// linked is two hubs and the link between them, whose second role has the given column.
func linked(column string) peers.Map {
	return peers.Map{
		"hub":   peers.Map{"kind": "hub", "source": "stage.customer", "key": "id"},
		"other": peers.Map{"kind": "hub", "source": "stage.customer", "key": column},
		"link": peers.Map{"kind": "link", "source": "stage.customer", "hubs": peers.Map{
			"customer": peers.Map{"hub": "hub", "key": "id"},
			"other":    peers.Map{"hub": "other", "key": column},
		}},
	}
}

func vaultEntities() peers.Map {
	entities := linked("score")
	entities["satellite"] = peers.Map{"kind": "satellite", "parent": "hub", "source": "stage.customer", "delete_detection": peers.Map{"method": "FullSet"}}
	return entities
}

// vaultDays loads some of vaultEntities each day, one at a time.
func (o options) vaultDays(s source, entities ...string) (steps []step) {
	for _, day := range o.daily(s) {
		for _, entity := range entities {
			load := step{name: entity + ", " + day.name, tables: day.tables, flags: []string{"--entity", entity}, want: day.want}
			if entity != "satellite" {
				load.want = &peers.Counts{Inserted: day.want.Inserted}
			}
			steps = append(steps, load)
		}
	}
	return steps
}

func (o options) vault(s source) scenario {
	steps := []step{{tables: s.first().tables, flags: []string{"--entity", "other"}}}
	steps = append(steps, o.vaultDays(s, "hub", "link", "satellite")...)
	return scenario{steps: steps, replay: 4, ddrun: peers.Ddrun{Entities: vaultEntities()}}
}

func (o options) tracking() group {
	const load, stored, readAll, readKey = "1% churn", "stored rows", "read the whole view", "read one key"
	g := group{name: "tracking", about: fmt.Sprintf("A tracking satellite over %d loads, with the default storage and with `storage: changes`", o.loads)}
	s := source{key: linkKey, rows: o.rows}
	steps := []step{{tables: customer(s.full(0)), flags: []string{"--entity", "hub", "--entity", "other", "--entity", "link"}}}
	for day := range o.loads {
		steps = append(steps, step{name: load, tables: customer(s.full(day * s.rows / 200)), flags: []string{"--entity", "seen"}})
	}
	steps[1].name = firstLoad
	const summary = `SELECT bg_validfromtimestamp, bg_validtotimestamp, bg_appearance, count(*), sum(hashtext(link_hk))
		FROM store.seen_result %s GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`
	steps = append(steps,
		step{name: stored, query: "SELECT count(*) FROM store.seen", count: true},
		step{name: readAll, query: fmt.Sprintf(summary, "")},
		step{name: readKey, query: fmt.Sprintf(summary, "WHERE link_hk = (SELECT min(link_hk) FROM store.link)")})
	for _, storage := range []string{"default", "changes"} {
		entities, seen := linked("product"), peers.Map{"kind": "tracking_satellite", "parent": "link"}
		if entities["seen"] = seen; storage == "changes" {
			seen["storage"] = storage
		}
		g.cases = append(g.cases, scenario{name: "tracking-" + storage, source: s, steps: steps, ddrun: peers.Ddrun{Entities: entities}})
	}
	for _, step := range []string{stored, load, readAll, readKey} {
		g.ratios = append(g.ratios, compare(step, "tracking-default", "tracking-changes"))
	}
	g.ratios[0].atLeast, g.ratios[1].atLeast, g.ratios[2].agree, g.ratios[3].agree = 20, 2, true, true
	return g
}

// practice compares what a vault needs beyond its basic kinds, and quality rules, with a store of the same rows.
func (o options) practice() group {
	g := group{name: "practice", about: "Vault features and quality rules beside a plain store, on Postgres"}
	const table = "stage.customer"
	half := func(rest int) peers.Map {
		return peers.Map{"query": fmt.Sprint("SELECT id, city FROM stage.customer WHERE id % 2 = ", rest), "source_system": peers.Map{"column": "city"}}
	}
	hub := func(key string) peers.Map { return peers.Map{"kind": "hub", "source": table, "key": key} }
	fullSet := peers.Map{"method": "FullSet"}
	same := func(c peers.Counts) peers.Counts { return c }
	onlyNew := func(c peers.Counts) peers.Counts { return peers.Counts{Inserted: c.Inserted} }
	replaced := func(c peers.Counts) peers.Counts {
		return peers.Counts{Inserted: c.Inserted + c.Updated, Deleted: c.Deleted + c.Updated}
	}
	features := []struct {
		name   string
		entity peers.Map
		want   func(store peers.Counts) peers.Counts
	}{
		{"store", peers.Map{"source": table, "key": "id", "delete_detection": fullSet}, same},
		{"quality", peers.Map{"source": table, "key": "id", "delete_detection": fullSet, "quality": peers.Map{"email": "email LIKE '%@%'", "phone": "phone IS NOT NULL"}}, same},
		{"sources", peers.Map{"kind": "hub", "key": "id", "sources": []peers.Map{half(0), half(1)}}, onlyNew},
		{"null-key", peers.Map{"kind": "link", "source": table, "hubs": peers.Map{"a": "ids", "b": "phones"}, "dependent_key": "score", "null_key": "zero"}, onlyNew},
		{"effectivity", peers.Map{"kind": "effectivity_satellite", "parent": "owes", "delete_detection": fullSet}, replaced},
		{"multi-active", peers.Map{"kind": "satellite", "parent": "homes", "source": table, "derived": peers.Map{"home": "id / 4"}, "multi_active_key": "id"}, same},
	}
	for _, rows := range []int{o.rows / o.scale, o.rows} {
		s := o.source(rows)
		for _, f := range features {
			steps := o.daily(s)
			for i := range steps {
				want := f.want(*steps[i].want)
				steps[i].flags, steps[i].want = []string{"--entity", "measured"}, &want
			}
			name := fmt.Sprintf("practice-%s-%d", f.name, rows)
			g.cases = append(g.cases, scenario{name: name, source: s, steps: steps, replay: 1, ddrun: peers.Ddrun{Entities: peers.Map{
				"ids": hub("id"), "phones": hub("phone"), "amounts": hub("amount"), "homes": hub("home"), "measured": f.entity,
				"owes": peers.Map{"kind": "link", "source": table, "hubs": peers.Map{"a": "ids", "b": "amounts"}, "driving_key": "a"},
			}}})
			if store := fmt.Sprint("practice-store-", rows); name != store {
				g.ratios = append(g.ratios, compare(firstLoad, name, store).max(2), compare(churn3, name, store).max(2))
			}
		}
	}
	return g
}
