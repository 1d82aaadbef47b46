package model

import (
	"cmp"
	"slices"
	"strings"
)

// with lays a `hash` setting over h.
func (h Hash) with(n *node) Hash {
	if profile := n.get("profile").str(); profile != "" && profile != h.Profile {
		h = Hash{Profile: profile, Algorithm: "md5", Trim: true, Upper: true}
	}
	h.Algorithm = n.get("algorithm").or(h.Algorithm)
	if steps := n.get("normalize"); steps != nil {
		h.Trim, h.Upper = slices.Contains(steps.names(), "trim"), slices.Contains(steps.names(), "upper")
	}
	return h
}

func (d *declaration) link() {
	hubs := d.n.get("hubs")
	if hubs == nil || hubs.is(mapping) && len(hubs.children) == 0 {
		d.fail(hubs, "a link needs hubs; add hubs: {ROLE: {hub: HUB, key: COLUMNS}}")
	}
	var key, roles []string
	for _, n := range hubs.all() {
		name := unquote(n.key).Text
		roles = append(roles, name)
		ref := n
		if !n.is(scalar) {
			if ref = n.get("hub"); ref == nil && !n.is(broken) {
				d.fail(n, "the role %s names no hub; write {hub: HUB, key: COLUMNS}", show(name))
			}
		}
		hub := d.refer(ref, "the hub", Hub)
		if hub == nil {
			continue
		}
		if d.Roles == nil {
			d.Hash = hub.Hash
		} else if hub.Hash != d.Hash {
			d.fail(n, "the hubs %s and %s hash their keys differently; give them the same hash", show(d.Roles[0].Hub.Name), show(hub.Name))
		}
		d.Roles = append(d.Roles, Role{Name: name, Hub: hub.Entity})
		key = append(key, d.byPosition(n.get("key"), hub.Key)...)
	}
	if hash := d.n.get("hash"); hash.own() && d.Roles != nil {
		own := &node{children: slices.DeleteFunc(slices.Clone(hash.children), func(n *node) bool { return n.inherited })}
		if d.Hash.with(own) != d.Hash {
			d.fail(hash, "the link's hash differs from that of its hubs; remove it, since a link takes theirs")
		}
	}
	driving := d.n.get("driving_key")
	for _, name := range d.distinct(driving) {
		if i := d.role(name); i >= 0 {
			d.Roles[i].Driving = true
		} else if roles != nil && !HasName(roles, name) {
			d.fail(driving, "driving_key %s is not a role of this link; %s", show(name), suggest(name, roles))
		}
	}
	d.DependentKey, d.HashKey = d.distinct(d.n.get("dependent_key")), unquote(d.n.get("hash_key").str()).Text
	key = append(key, d.DependentKey...)
	d.checkLinkColumns(hubs)
	if len(d.Roles) < len(roles) {
		// A link with only some of its roles would cause false errors in its satellites.
		d.Roles, key = nil, nil
	}
	d.sources(nil, key)
}

func (e *Entity) role(name string) int {
	return slices.IndexFunc(e.Roles, func(r Role) bool { return strings.EqualFold(r.Name, name) })
}

func (d *declaration) checkLinkColumns(hubs *node) {
	naming := d.b.project.Naming
	taken := map[string]bool{fold(cmp.Or(d.HashKey, "link_hk")): true, "drivingkeylink_hk": true, fold(naming.LoadTime): true, fold(naming.SourceSystem): true}
	for _, column := range d.DependentKey {
		if taken[fold(column)] {
			d.fail(d.n.get("dependent_key"), "dependent_key %s has the name of another column of the link; rename it with derived", show(column))
		}
		taken[fold(column)] = true
	}
	for _, role := range d.Roles {
		for _, suffix := range append([]string{"hk"}, role.Hub.Key...) {
			column := role.Name + "_" + suffix
			if taken[fold(column)] {
				d.fail(cmp.Or(hubs.get(role.Name), hubs), "the role %s would give the link a second column %s; rename the role", show(role.Name), show(column))
			}
			taken[fold(column)] = true
		}
	}
}

// satellite reads the parent and the sources of a satellite of either kind.
func (d *declaration) satellite() {
	if d.n.get("parent") == nil {
		d.fail(nil, "there is no parent; add parent: the name of a hub or link")
	}
	// A default key is that of stores and hubs, not a mapping.
	d.n.dropDefault("key")
	var key []string
	parent := d.refer(d.n.get("parent"), "the parent", Hub, Link)
	if parent != nil {
		d.Parent, d.Hash, key = parent.Entity, parent.Hash, parent.sourceKey()
		load, ownSource := d.n.get("load"), d.n.get("source") != nil || d.n.get("sources") != nil
		if d.takesParentsSource() && !load.own() && (load == nil || !ownSource) {
			d.n.dropDefault("load")
			d.Incremental = parent.Incremental
		}
	}
	d.sources(parent, key)
}

// takesParentsSource reports whether the entity reads its parent's source unless it has its own.
func (d *declaration) takesParentsSource() bool { return d.Kind == Tracking || d.Effectivity }

// vault reads the settings that depend on the parent, the sources or the method.
func (d *declaration) vault() {
	if d.Kind == Store {
		return
	}
	d.NullKey = RefuseNull
	if d.Parent != nil {
		d.NullKey = d.Parent.NullKey
	}
	d.NullKey = NullKey(d.n.get("null_key").or(string(d.NullKey)))
	switch {
	case !d.Effectivity || d.Parent == nil:
	case !slices.ContainsFunc(d.Parent.Roles, func(r Role) bool { return r.Driving }) && (d.Parent.Kind == Hub || d.Parent.Roles != nil):
		d.fail(d.n.get("parent"), "an effectivity satellite needs a link with a driving_key as its parent; name one, or give the link its driving_key")
	case d.Detection.Method == PartialSet:
		d.fail(d.n.get("delete_detection").get("method"), "an effectivity satellite stores no columns to slice by; use another method")
	}
	key := d.n.get("multi_active_key")
	if d.MultiActiveKey = d.distinct(key); key == nil {
		return
	}
	if d.Follows() || d.PartialUpdates || d.VersionsBy != "" || d.Detection.RememberEarly {
		d.fail(key, "multi_active_key needs each parent key's whole set of rows; load it without cursor, changes, partial_updates, versions_by and remember_early")
	}
	for _, column := range d.MultiActiveKey {
		if HasName(d.sourceKey(), column) {
			d.fail(key, "multi_active_key %s is part of the parent's key already; remove it", show(column))
		}
	}
}

// mapKey applies the `key` or `hubs` of n, which name other source columns for the key of a hub or link.
func (d *declaration) mapKey(key []string, n *node) []string {
	if n.get("key") == nil && n.get("hubs") == nil {
		return key
	}
	owner := cmp.Or(d.Parent, d.Entity)
	if owner.Kind != Link {
		d.unused(n, "under a hub, whose columns key maps", "hubs")
	} else if n.get("key") != nil {
		d.unused(n, "together with key", "hubs")
	}
	if key == nil {
		return nil
	}
	key = slices.Clone(d.byPosition(n.get("key"), key))
	for _, mapped := range n.get("hubs").all() {
		name, start := unquote(mapped.key).Text, 0
		i := owner.role(name)
		if i < 0 {
			var roles []string
			for _, role := range owner.Roles {
				roles = append(roles, role.Name)
			}
			d.fail(mapped, "%s is not a role of the link %s; %s", show(name), show(owner.Name), suggest(name, roles))
			continue
		}
		for _, role := range owner.Roles[:i] {
			start += len(role.Hub.Key)
		}
		hub := owner.Roles[i].Hub
		switch mapped.form {
		case scalar:
			mapped = &node{position: mapped.position, key: mapped.key, children: []*node{mapped}}
		case mapping:
			if named := mapped.get("hub"); named.known() && !strings.EqualFold(unquote(named.text).Text, hub.Name) {
				d.fail(named, "the role %s belongs to the hub %s; remove hub here", show(name), show(hub.Name))
			}
			mapped = mapped.get("key")
		}
		if hub.Key != nil {
			copy(key[start:], d.byPosition(mapped, key[start:start+len(hub.Key)]))
		}
	}
	return key
}

func (d *declaration) tracking() {
	if d.Kind != Tracking {
		return
	}
	n := d.n
	// In each conflict, a default gives way to the entity's own setting.
	hidden := func() bool { return n.get("result_view").str() == "false" }
	changes := func() bool { return n.get("storage").str() == "changes" }
	clash := func(a, b, problem string) {
		switch first, second := n.get(a), n.get(b); {
		case first.own() == second.own():
			d.fail(first, "%s", problem)
		case first.own():
			n.drop(second)
		default:
			n.drop(first)
		}
	}
	if changes() && d.Detection.Method == None {
		if n.get("storage").own() {
			d.fail(n.get("storage"), "storage: changes needs method FullSet; remove it or change the method")
		}
		n.drop(n.get("storage"))
	}
	if changes() && hidden() {
		clash("result_view", "storage", "with storage: changes, only the result view shows every load; remove result_view: false")
	}
	if changes() && n.get("persist_validity") != nil {
		clash("persist_validity", "storage", "with storage: changes, validity is always computed by the result view; remove persist_validity")
	}
	if hidden() && n.get("persist_validity").str() == "false" {
		clash("result_view", "persist_validity", "result_view: false needs stored validity; set persist_validity: true")
	}
	d.Tracking = TrackingOptions{
		ResultView:  !hidden(),
		ChangesOnly: changes(),
		Embryo:      n.get("embryo").yes(),
		ForeignKey:  n.get("foreign_key").or("disabled"),
	}
	if persist := n.get("persist_validity"); persist != nil {
		d.Tracking.PersistValidity = new(persist.yes())
	}
}
