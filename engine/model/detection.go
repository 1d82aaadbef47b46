package model

import (
	"cmp"
	"slices"
	"strings"
)

// methodSettings are the keys of delete_detection that each method uses.
var methodSettings = map[Method][]string{
	None:       {"method"},
	FullSet:    {"method", "apply_to", "keep_list", "source_key", "every"},
	PartialSet: {"method", "apply_to", "slice", "operator"},
	DeletedSet: {"method", "apply_to", "deleted_list", "deleted_when", "remember_early", "source_key"},
}

func (d *declaration) detection() {
	d.Detection = Detection{Method: None, Operator: "tuple"}
	n := cmp.Or(d.n.get("delete_detection"), &node{position: d.n.position, form: mapping})
	if d.Kind == Hub || d.Kind == Link || d.fed() {
		return
	}
	if key := d.n.get("source_key"); key != nil {
		if inner := n.get("source_key"); inner.own() && key.own() {
			d.fail(key, "source_key is also set under delete_detection; remove one")
		} else if !inner.own() {
			n.drop(inner)
			n.children = append(n.children, key)
		}
	}
	method, ok := d.method(n)
	if d.Detection.Method = method; !ok {
		// The other settings cannot be checked without a valid method.
		d.Detection.Method = ""
		return
	}
	for _, f := range detectionShape.fields {
		if d.Kind == Tracking && f.key != "method" {
			d.unused(n, "by a tracking_satellite", f.key)
		} else if !slices.Contains(methodSettings[method], f.key) {
			d.unused(n, "by method "+string(method), f.key)
		}
	}
	if method == None {
		if d.n.get("multi_active_key") == nil {
			d.unused(d.n, "without delete detection", "tombstone")
		}
		if d.Incremental && !d.Effectivity {
			d.b.warn(d.n.position, "entity %s: with load: incremental and no delete detection, deletes stay invisible", show(d.Name))
		}
		return
	}
	d.applyTo(n)
	switch method {
	case FullSet:
		d.fullSet(n)
	case PartialSet:
		d.partialSet(n)
	case DeletedSet:
		d.deletedSet(n)
	}
	if !d.mayTreat(SCD1, SCD2) {
		d.fail(d.n.get("history"), "every attribute is scd0, so a delete could change none; make a column scd1 or scd2 (for a key-only entity, use history: scd1)")
	}
}

// method chooses the method. It ignores a default one that the entity cannot use.
func (d *declaration) method(n *node) (method Method, ok bool) {
	set, fallback := n.get("method"), None
	if d.Kind == Tracking || d.readsChanges() {
		fallback = FullSet
	}
	method = Method(set.or(string(fallback)))
	var conflict string
	switch {
	case n.is(broken) || set.is(broken):
		return method, false
	case set == nil && fallback == None && n.own() && slices.ContainsFunc(n.children, func(k *node) bool { return k.own() && k != d.n.get("source_key") }):
		d.fail(n, "delete_detection has no method; add method: FullSet, PartialSet or DeletedSet")
		return method, false
	case d.Kind == Tracking && method != FullSet && method != None:
		conflict = "a tracking satellite cannot use " + string(method) + "; use FullSet or None"
	case d.readsChanges() && method == DeletedSet && n.get("deleted_when") == nil && n.get("deleted_list") == nil:
		return FullSet, true // the feed is the list
	case d.Follows() && method == PartialSet:
		conflict = "a cursor or a change feed brings changed rows only, so PartialSet would delete the rest of their slices; use FullSet"
	case set != nil && set.inherited && d.n.get("versions_by").own():
		return fallback, true
	}
	if conflict == "" {
		return method, true
	}
	if set.inherited && d.Kind == Tracking {
		return fallback, true
	}
	d.fail(set, "%s", conflict)
	return method, false
}

func (d *declaration) applyTo(n *node) {
	if d.Kind != Store {
		d.unused(n, "by a "+string(d.Kind)+", only by a store", "apply_to")
	}
	to := n.get("apply_to")
	d.Detection.Store = to == nil || slices.Contains(to.names(), "store")
	d.Detection.Vault = to == nil || slices.Contains(to.names(), "vault")
	if !d.Detection.Store && d.VersionsBy != "" {
		d.fail(to, "with versions_by, deletes are events in the store's own history; add store to apply_to")
	} else if !d.Detection.Store && !d.Detection.Vault {
		d.b.warn(d.n.position, "entity %s: with apply_to: [], deletes only fill %s and no history records them",
			show(d.Name), show(d.Table.Text+DetectionTable))
	}
}

func (d *declaration) fullSet(n *node) {
	list := n.get("keep_list")
	if list != nil || d.Cursor == nil {
		d.unused(n, "without a cursor, or beside a keep_list", "every")
	}
	d.Detection.Every, _ = ParseSpan(n.get("every").str()) // its shape has checked it, and none is 0
	if list != nil {
		d.unused(list, "in a keep_list, only in a deleted_list", "latest_by", "deleted_when")
		d.list(n, list)
		return
	}
	d.unused(n, "without a list", "source_key")
	switch {
	case !d.Incremental || d.Cursor != nil:
	case d.Kind == Tracking:
		d.fail(cmp.Or(d.n.get("load"), n.get("method")),
			"with an incremental source, FullSet would mark every unchanged row as missing; set delete_detection: {method: None}, or give it a full source and load: full")
	default:
		d.fail(n.get("method"), "with load: incremental, FullSet would delete every unchanged row; add a cursor or a keep_list, or use DeletedSet")
	}
}

func (d *declaration) partialSet(n *node) {
	slice := n.get("slice")
	if slice == nil {
		d.fail(n.get("method"), "PartialSet needs slice; add slice: [the columns whose values a load covers in full]")
	}
	if d.Incremental {
		d.fail(n.get("method"), "with load: incremental, PartialSet would delete every unchanged row of a slice; use DeletedSet, or FullSet with a keep_list")
	}
	d.Detection.Slice, d.Detection.Operator = d.distinct(slice), n.get("operator").or("tuple")
	for _, column := range d.Detection.Slice {
		if t := d.Treatment(column); t != SCD1 && t != SCD2 && !HasName(d.sourceKey(), column) {
			d.fail(slice, "the slice column %s is set to %s, so its stored value may be stale or missing; make it scd1 or scd2 under columns", show(column), t)
		}
	}
}

func (d *declaration) deletedSet(n *node) {
	if n.get("deleted_when").own() {
		n.dropDefault("deleted_list")
	}
	list, when := n.get("deleted_list"), n.get("deleted_when")
	switch {
	case list != nil:
		d.unused(n, "beside a deleted_list, only inside it", "deleted_when")
		if list.get("latest_by") != nil && list.get("deleted_when") == nil {
			d.fail(list.get("latest_by"), "latest_by needs deleted_when, to tell deletes from other events; add it to the deleted_list")
		}
		d.list(n, list)
		d.Detection.RememberEarly = n.get("remember_early").yes()
	case when != nil:
		d.unused(n, "without a list", "source_key", "remember_early")
		d.Detection.DeletedWhen = when.text
	default:
		d.fail(n.get("method"), "DeletedSet has nothing to find deletes by; add deleted_list or deleted_when")
	}
}

func (d *declaration) list(detection, n *node) {
	d.Detection.SourceKey = d.distinct(detection.get("source_key"))
	list := &List{Source: d.origin(n), LatestBy: unquote(n.get("latest_by").str()).Text, DeletedWhen: n.get("deleted_when").str()}
	list.Derived, list.Key = withDerived(nil, n.get("derived")), d.sourceKey()
	if d.Detection.SourceKey != nil {
		list.Key = d.Detection.SourceKey
	}
	list.Key = d.byPosition(n.get("key"), list.Key)
	d.Detection.List = list
}

// byPosition reads names that stand for the columns of key. Without any, it returns key.
func (d *declaration) byPosition(n *node, key []string) []string {
	names := n.names()
	if names == nil {
		return key
	}
	if key != nil && len(names) != len(key) {
		d.fail(n, "%s names %d columns for the %d of (%s); name one for each, in that order", n.key, len(names), len(key), strings.Join(key, ", "))
		return key
	}
	return names
}
