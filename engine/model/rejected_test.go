package model

import (
	"strings"
	"testing"
)

type rejection struct {
	text string
	line int
	want string
}

// reject wants each mistake to give exactly one problem, with no others following from it.
func reject(t *testing.T, cases []rejection) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.want, func(t *testing.T) {
			got := problemsOf(t, c.text)
			if len(got) != 1 || got[0].Line != c.line || !strings.Contains(got[0].Message, c.want) {
				t.Errorf("want one problem on line %d, got:\n%v", c.line, got)
			}
			if !strings.Contains(got[0].Message, "; ") {
				t.Errorf("no fix in %v", got)
			}
		})
	}
}

func TestRejectedShapes(t *testing.T) {
	reject(t, []rejection{
		{"", 1, "the file has no value"},
		{"entites: {}", 1, `did you mean "entities"?`},
		{"entities:\n  e:\n    sorce: s\n    key: k", 3, `did you mean "source"?`},
		{"entities:\n  - e", 1, "entities is a list"},
		{"entities:\n  e:", 2, "has no value"},
		{store("method: FullSet"), 5, "belongs under delete_detection"},
		{store("KEY: other"), 5, "appears twice"},
		{store("source: other"), 5, "first on line 3"},
		{store("columns: {a: scd1, A: scd0}"), 5, `"A" appears twice in columns`},
		{store("history: scd3"), 5, `history cannot be "scd3"`},
		{store("kind: hubb"), 5, `did you mean "hub"?`},
		{store("delete_detection: FullSet"), 5, "such as {method: FullSet}"},
		{store("delete_detection: {method: FulSet, keep_list: l}", "tombstone: nulls", "guard: {max_deleted: 1}"), 5, `did you mean "FullSet"?`},
		{store("nullable_key: maybe"), 5, "true or false"},
		{store("keep_undo: -1"), 5, "whole number"},
		{store("guard: {min_rows: 1e3}"), 5, "digits alone"},
		{store("guard: {max_deleted: 101%}"), 5, "0% to 100%"},
		{store("guard: {max_deleted: 0.1}"), 5, `cannot be "0.1"`},
		{store("guard: {checks: {a: ''}}"), 5, "is empty"},
		{store("table_options: {postgress: x}"), 5, `did you mean "postgres"?`},
		{store("table: [Order]"), 5, "in quotes if it starts with ["},
		{store("table: a.b"), 5, "several parts"},
		{store(`table: "a\nb"`), 5, "control character"},
		{store(`derived: {a: "x\0"}`), 5, "NUL"},
		{store("columns: {“etl_*”: ignore}"), 5, "typographic"},
		{store("deduplicate: {}"), 5, "no order_by"},
		{store("schema: ${NO}"), 5, "variable NO, which is not set"},
		{store("schema: ${EMPTY}"), 5, "set the variable"},
		{store("schema: ${a-b}"), 5, "starts no variable"},
		{"entities:\n  e: {source: s, key: []}", 2, "empty list"},
		{"entities:\n  e: {source: s, key: [null]}", 2, "key is null"},
		{"entities:\n  e:\n    source: s\n    key: a, b", 4, "holds a comma"},
		{"defaults: {source: s}", 1, "belongs directly under an entity"},
		{"include: [none/*.yaml]", 1, "matches no file"},
		{"include: none.yaml", 1, `"none.yaml" matches no file`},
		{"include: ['**/*.yaml']", 1, "not a valid pattern"},
		{"naming:\n  isdeleted: a\n  rowhash: A", 3, "the same name"},
		{"naming:\n  isdeleted: bg_rowhash", 2, "bg_isdeleted and bg_rowhash"},
		{"naming:\n  bg_rowhash: a\n  rowhash: b", 3, "twice"},
		{"placeholders: {money: 0}", 1, "unknown type"},
		{"placeholders: {int: 0, bigint: 1}", 1, "second value"},
		{"placeholders: {integer: 1.5}", 1, "no integer value"},
		{"placeholders: {date: 2025-02-30}", 1, "no date value"},
		{"placeholders: {timestamp: '2025-01-01T00:00:00+02:00'}", 1, "no timestamp value"},
	})
}

func TestRejectedSources(t *testing.T) {
	reject(t, []rejection{
		{"entities:\n  e: {key: k}", 2, "no source"},
		{sourced("{}"), 4, "nothing to read"},
		{sourced("{table: t, query: q}"), 4, "table and query"},
		{sourced("select * from t"), 4, "{query: SQL}"},
		{sourced("data/customer.csv"), 4, "looks like a file"},
		{sourced("a.b.c.d"), 4, "three parts"},
		{sourced("STORE.E"), 4, "own history table"},
		{sourced("{table: t, types: {a: date}}"), 4, "types is not used without file"},
		{sourced("{table: t, key: x}"), 4, "only directly under the entity"},
		{sourced("{table: t, source_system: x}"), 4, "not used by a store"},
		{sourced("{file: f, database: x}"), 4, "database is not used with file"},
		{sourced("{file: 's3://bucket/f'}"), 4, "local path"},
		{sourced(`{file: "c:\new"}`), 4, "control character"},
		{sourced("{file: f, types: {a: money}}"), 4, `unknown type "money"`},
		{sourced("{file: f, types: {a: 'decimal(2,5)'}}"), 4, "impossible scale"},
		{sourced("{file: f, delimiter: ab}"), 4, "one character"},
		{sourced(`{file: f, delimiter: "\ufffd"}`), 4, "one character"},
		{sourced("{file: f, skip_rows: -1}"), 4, "whole number"},
		{sourced("{file: f, decimal: x}"), 4, `"." or ","`},
		{sourced("{file: f, format: parquet, skip_rows: 1}"), 4, "format: parquet"},
		{sourced("{entity: e}"), 4, "only a vault entity"},
	})
}

func TestRejectedStores(t *testing.T) {
	detect := func(settings string, more ...string) string {
		return store(append([]string{"delete_detection: {" + settings + "}"}, more...)...)
	}
	two := func(first, second string) string {
		return store(first) + "  f:\n    source: s\n    key: k\n    " + second
	}
	reject(t, []rejection{
		{"entities:\n  e: {source: s}", 2, "no key"},
		{"entities:\n  e: {source: s, key: [a, A]}", 2, `names "A" twice`},
		{"entities:\n  e: {source: s, key: bg_rowhash}", 2, "a column that ddrun adds"},
		{"entities:\n  a.b: {source: s, key: k}", 2, "a name with a dot"},
		{detect("method: FullSet", "history: scd0", "columns: {a: ignore}"), 6, "every attribute is scd0"},
		{detect("method: FullSet, apply_to: vault", "versions_by: at"), 5, "add store to apply_to"},
		{detect("method: PartialSet, slice: a", "cursor: at"), 5, "PartialSet would delete the rest"},
		{detect("method: FullSet, every: 7d"), 5, "every is not used without a cursor"},
		{store("cursor: {lookback: 2h}"), 5, "cursor has no column"},
		{store("cursor: {column: at, lookback: soon}"), 5, "a span of time such as"},
		{store("cursor: at", "derived: {at: now()}"), 5, "is derived"},
		{"entities:\n  e: {source: {connection: ops, table: t}, key: k}", 2, `no connection "ops"`},
		{"entities:\n  e: {source: {changes: t}, key: k, cursor: at}", 2, "finds the changed rows by itself"},
		{store("schema: ${URL}"), 5, "a URL stands where a name belongs"},
		{detect("method: FullSet", "load: incremental"), 5, "delete every unchanged row; add a cursor or a keep_list"},
		{"defaults: {delete_detection: {method: FullSet}}\n" + store("load: incremental"), 3, "comes from the defaults, at ddrun.yaml:1"},
		{detect("method: PartialSet, slice: y", "load: incremental"), 5, "unchanged row of a slice"},
		{detect("method: PartialSet"), 5, "needs slice"},
		{detect("method: PartialSet, slice: y", "columns: {Y: scd0}"), 5, `"y" is set to scd0`},
		{detect("method: PartialSet, slice: etl_y", "columns: {etl_*: ignore}"), 5, "is set to ignore"},
		{detect("method: DeletedSet"), 5, "add deleted_list or deleted_when"},
		{detect("slice: y"), 5, "has no method"},
		{detect("method: FullSet, slice: y"), 5, "slice is not used by method FullSet"},
		{detect("method: None, apply_to: []"), 5, "apply_to is not used by method None"},
		{detect("method: PartialSet, slice: y, keep_list: l"), 5, "keep_list is not used"},
		{detect("method: FullSet, keep_list: {table: l, latest_by: at}"), 5, "only in a deleted_list"},
		{detect("method: FullSet, keep_list: {table: l, key: [a, b]}"), 5, "2 columns for the 1 of (k)"},
		{detect("method: FullSet", "source_key: c"), 6, "source_key is not used without a list"},
		{detect("method: FullSet, keep_list: l, source_key: c", "source_key: c"), 6, "also set under"},
		{detect("method: DeletedSet, deleted_list: l, deleted_when: x"), 5, "only inside it"},
		{detect("method: DeletedSet, deleted_list: {table: l, latest_by: at}"), 5, "latest_by needs deleted_when"},
		{detect("method: DeletedSet, deleted_when: x, remember_early: true"), 5, "remember_early is not used"},
		{store("source_key: c"), 5, "source_key is not used by method None"},
		{store("tombstone: nulls"), 5, "without delete detection"},
		{store("guard: {max_deleted: 5}"), 5, "detects no deletes"},
		{store("embryo: true"), 5, "not used by a store, only by a tracking_satellite"},
		{store("columns: {K: scd1}"), 5, "is a key column, which takes no treatment"},
		{store("versions_by: k"), 5, "no key could have two versions"},
		{store("versions_by: at", "history: scd1"), 5, "versions_by needs versions"},
		{store("table: DDRUN_Loads"), 5, "ddrun's own tables"},
		{two("table: t", `table: '"T"'`), 9, `also an object of the entity "e" (ddrun.yaml:2)`},
		{two("table: f_current", "load: full"), 6, `"f_current" is also`},
		{two("delete_detection: {method: FullSet}", "table: e_deletedetection"), 9, `"e_deletedetection" is also`},
		{two("versions_by: at", "table: e_delivered"), 9, `"e_delivered" is also`},
	})
	// Names collide only where both objects can exist.
	equal(t, len(mustParse(t, two("load: full", "table: e_latest")).Entities), 2)
	equal(t, len(mustParse(t, two("table: f", "schema: other")).Entities), 2)
}

func TestRejectedVaults(t *testing.T) {
	link := func(s string) string { return vault("kind: link, source: s" + s) }
	satellite := func(s string) string { return vault("kind: satellite, " + s) }
	tracking := func(s string) string { return vault("kind: tracking_satellite, parent: l, " + s) }
	md5 := "  m: {kind: hub, source: s, key: k, hash: {algorithm: md5}}"
	reject(t, []rejection{
		{vault("kind: hub, source: s"), 6, "no key"},
		{vault("kind: hub, source: s, key: k, delete_detection: {method: FullSet}"), 6, "not used by a hub"},
		{link(""), 6, "needs hubs"},
		{link(", hubs: {r: c}, key: k"), 6, "key is not used by a link"},
		{link(", hubs: {r: {key: k}}"), 6, "names no hub"},
		{link(", hubs: {r: cc}"), 6, `"cc" is not an entity; did you mean "c"?`},
		{link(", hubs: {r: st}"), 6, `"st" is a store; name a hub`},
		{link(", hubs: {r: {hub: p, key: sku}}"), 6, "1 columns for the 2 of (shop, sku)"},
		{link(", hubs: {buyer: c}, driving_key: byer"), 6, `did you mean "buyer"?`},
		{link(", hubs: {link: c}"), 6, `a second column "link_hk"`},
		{link(", hubs: {a: c, b: m}") + md5, 6, "hash their keys differently"},
		{link(", hubs: {a: c}, hash: {normalize: trim}"), 6, "differs from that of its hubs"},
		{satellite("source: s"), 6, "no parent"},
		{satellite("parent: c"), 6, "no source"},
		{satellite("parent: nowhere, source: s"), 6, "not an entity; use c, p or l"},
		{satellite("parent: st, source: s"), 6, "name a hub or link"},
		{satellite("parent: e, source: s"), 6, "the cycle e -> e"},
		{satellite("parent: x, source: s") + "  x: {kind: link, source: s, hubs: {r: e}}", 7, "the cycle e -> x -> e"},
		{satellite("parent: c, source: s, history: scd1"), 6, "always keeps versions"},
		{satellite("parent: c, source: s, hash: {algorithm: md5}"), 6, "hash is not used by a satellite"},
		{satellite("parent: c, source: s, key: [a, b]"), 6, "2 columns for the 1 of (cid)"},
		{satellite("parent: c, source: s, hubs: {r: x}"), 6, "under a hub"},
		{satellite("parent: l, source: s, hubs: {itme: x}"), 6, `did you mean "item"?`},
		{satellite("parent: l, source: s, hubs: {buyer: {hub: p}}"), 6, `belongs to the hub "c"`},
		{satellite("parent: l, source: s, hubs: {buyer: x}, key: [a, b, c]"), 6, "together with key"},
		{satellite("parent: c, source: {entity: p}"), 6, "is a hub; name a store"},
		{satellite("parent: c, source: {entity: st}, delete_detection: {method: FullSet}"), 6, "not used with source: {entity"},
		{satellite("parent: c, source: s, delete_detection: {method: FullSet, apply_to: store}"), 6, "only by a store"},
		{tracking("columns: {a: scd1}"), 6, "columns is not used by a tracking_satellite"},
		{tracking("history: scd1"), 6, "history is not used"},
		{tracking("tombstone: nulls"), 6, "tombstone is not used"},
		{tracking("change_detection: hash"), 6, "change_detection is not used"},
		{tracking("source: a, sources: [b]"), 6, "both source and sources"},
		{tracking("sources: [{source: a, table: b}]"), 6, "beside a source that has its own"},
		{tracking("source_system: " + strings.Repeat("x", 256)), 6, "255 bytes"},
		{satellite("parent: c, source: s, source_system: {}"), 6, "source_system has no column"},
		{satellite("parent: c, source: s, multi_active_key: cid"), 6, "part of the parent's key already"},
		{satellite("parent: c, source: s, multi_active_key: kind, cursor: at"), 6, "whole set of rows"},
		{satellite("parent: c, source: s, load: incremental, multi_active_key: kind, partial_updates: true"), 6, "whole set of rows"},
		{vault("kind: effectivity_satellite, parent: c"), 6, "needs a link with a driving_key"},
		{vault("kind: hub, source: s, key: k, hash_key: K"), 6, "is also a key column"},
		{vault("kind: hub, source: s, key: k, quality: {'a, b': k > 0}"), 6, "holds a comma"},
		{link(", hubs: {r: c}, dependent_key: [n, link_hk]"), 6, "has the name of another column"},
		{tracking("load: incremental"), 6, "mark every unchanged row as missing"},
		{vault("kind: tracking_satellite, parent: i") + "  i: {kind: hub, source: s, key: k, load: incremental}", 6, "with an incremental source"},
		{tracking("delete_detection: {method: DeletedSet}"), 6, "use FullSet or None"},
		{tracking("delete_detection: {keep_list: l}"), 6, "keep_list is not used by a tracking_satellite"},
		{tracking("result_view: false, persist_validity: false"), 6, "needs stored validity"},
		{tracking("storage: changes, delete_detection: {method: None}"), 6, "needs method FullSet"},
		{tracking("storage: changes, result_view: false"), 6, "remove result_view: false"},
		{tracking("storage: changes, persist_validity: false"), 6, "remove persist_validity"},
		{tracking("table: x") + "  x_result: {source: s, key: k}", 7, `"x_result" is also`},
	})
}

func TestAllProblemsAtOnceInFileOrder(t *testing.T) {
	equal(t, problemsOf(t, `entities:
  a: {kind: satellite, parent: hub, source: s, colums: {}}
  b: {source: s}
defaults: {load: ful}`).Error(), `ddrun.yaml:2: unknown key "colums" in "a" in entities; did you mean "columns"?
ddrun.yaml:2: entity "a": the parent "hub" is not an entity; declare it as a hub or link
ddrun.yaml:3: entity "b": there is no key; add key: [the columns that identify a row]
ddrun.yaml:4: load cannot be "ful"; did you mean "full"?`)
}

func TestProblemsHoldNoSecretsOrControlCharacters(t *testing.T) {
	const url = "postgres://me:hunter2@db/x"
	for _, text := range []string{
		`database: "` + url, "database: " + url + ": x", "database:" + url, "database: |hunter2", "database: *hunter2", "database: !hunter2 x",
		"database " + url + ": x", sourced(url), sourced("${URL}"), sourced("{file: '${URL}'}"), sourced("{table: '${URL}'}"), "include: ${URL}",
		store("history: ${URL}"), store("history: 'host=db password=hunter2'"), "entities: {'${URL}': {}}",
		vault("kind: satellite, source: s, parent: '${URL}'"), vault("kind: link, source: s, hubs: {'${URL}': c}, driving_key: x"),
		"entities: {e: {source: s, key: '${URL}', delete_detection: {method: FullSet, keep_list: {table: l, key: [a, b]}}}}",
		"entities: {'${URL}': {kind: satellite, source: s, table: t, parent: '${URL}'}}",
		`"\e[2J": x`, store(`history: "\e[2J"`), `database: "\` + "\x1b\"",
	} {
		if got := problemsOf(t, text).Error(); strings.Contains(got, "hunter2") || strings.Contains(got, "\x1b") {
			t.Errorf("%s\ngives %q", text, got)
		}
	}
}
