package model

import "testing"

func TestLink(t *testing.T) {
	e := last(t, vault("kind: link, source: s, hubs: {boss: {hub: C, key: m}, item: p, clerk: c}, driving_key: [CLERK]"))
	equal(t, e.Sources[0].Key, []string{"m", "shop", "sku", "cid"})
	equal(t, e.Key, nil)
	equal(t, namesOf(e.Needs()), []string{"c", "p"})
	c, p := e.Needs()[0], e.Needs()[1]
	equal(t, e.Roles, []Role{{"boss", c, false}, {"item", p, false}, {"clerk", c, true}})
}

func TestHashComesFromTheHubs(t *testing.T) {
	for setting, want := range map[string]Hash{
		"{}":                    {Algorithm: "sha256"},
		"{profile: AutomateDV}": {Algorithm: "md5", Profile: "automatedv", Trim: true, Upper: true},
		"{profile: datavault4dbt, algorithm: sha256, normalize: trim}": {Algorithm: "sha256", Profile: "datavault4dbt", Trim: true},
		"{normalize: [upper, trim]}":                                   {Algorithm: "sha256", Trim: true, Upper: true},
	} {
		for _, e := range mustParse(t, `entities:
  s: {kind: satellite, parent: l, source: x}
  l: {kind: link, source: x, hubs: {r: h}}
  h: {kind: hub, source: x, key: k, hash: `+setting+"}").Entities {
			equal(t, e.Hash, want)
		}
	}
}

func TestDependencyOrder(t *testing.T) {
	p := mustParse(t, `entities:
  first: {source: s, key: k}
  sat: {kind: satellite, parent: link, source: {entity: st}}
  other: {source: s, key: k}
  link: {kind: link, source: s, hubs: {r: hub}}
  st: {source: s, key: k}
  hub: {kind: hub, source: s, key: k}`)
	equal(t, namesOf(p.Entities), []string{"first", "hub", "link", "st", "sat", "other"})
	equal(t, namesOf(p.Entities[4].Needs()), []string{"link", "st"})
}

func TestSatelliteKeyMapping(t *testing.T) {
	for settings, want := range map[string][]string{
		"parent: c, source: s":                                      {"cid"},
		"parent: c, source: s, key: x":                              {"x"},
		"parent: c, source: {table: s, key: y}, key: x":             {"y"},
		"parent: c, source: {entity: st}":                           {"id"},
		"parent: c, source: {entity: st}, key: x":                   {"x"},
		"parent: p, source: {entity: st}":                           {"shop", "sku"},
		"parent: l, source: s":                                      {"b", "shop", "sku"},
		"parent: l, source: s, hubs: {ITEM: [x, y]}":                {"b", "x", "y"},
		"parent: l, source: s, hubs: {buyer: x}":                    {"x", "shop", "sku"},
		"parent: l, source: s, hubs: {item: {hub: p, key: [x, y]}}": {"b", "x", "y"},
	} {
		equal(t, last(t, vault("kind: satellite, "+settings)).Sources[0].Key, want)
	}
	// A store that lists the same columns in another order must not swap them.
	e := last(t, vault("source: s, key: [SKU, shop]")+"  sat: {kind: satellite, parent: p, source: {entity: e}}")
	equal(t, e.Sources[0].Key, []string{"shop", "sku"})
}

func TestSatelliteKeepsVersionsWhateverTheDefault(t *testing.T) {
	equal(t, last(t, "defaults: {history: scd1}\n"+vault("kind: satellite, parent: c, source: s")).History, SCD2)
}

func TestTrackingSatellite(t *testing.T) {
	e := last(t, "defaults: {source_system: other}\n"+vault("kind: tracking_satellite, parent: l"))
	equal(t, e.Sources, []Source{{Table: []Ident{{Text: "sl"}}, Key: []string{"b", "shop", "sku"}, Derived: []Derived{{"b", "trim(x)"}}, System: "erp"}})
	equal(t, e.Detection.Method, FullSet)
	equal(t, e.Tracking, TrackingOptions{ResultView: true, ForeignKey: "disabled"})

	e = last(t, vault(`kind: tracking_satellite, parent: c, source_system: any, persist_validity: true, result_view: false, embryo: true,
      foreign_key: None, sources: [a, {query: q, key: x, source_system: crm, deduplicate: {order_by: at}}]`))
	equal(t, e.Sources, []Source{
		{Table: []Ident{{Text: "a"}}, Key: []string{"cid"}, System: "any"},
		{Query: "q", Key: []string{"x"}, System: "crm", OrderBy: "at"},
	})
	equal(t, e.Tracking, TrackingOptions{PersistValidity: new(true), Embryo: true, ForeignKey: "none"})

	nested := last(t, vault(`kind: tracking_satellite, parent: c, sources: [{source: a, source_system: any},
      {source: {query: q, source_system: crm}, key: x, deduplicate: {order_by: at}}]`))
	equal(t, nested.Sources, e.Sources)

	e = last(t, vault("kind: hub, source: s, key: k, load: incremental")+"  t: {kind: tracking_satellite, parent: e, delete_detection: {method: None}}")
	equal(t, e.Incremental, true)
}
