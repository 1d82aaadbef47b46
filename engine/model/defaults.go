package model

import "slices"

func (b *builder) setDefaults(root *node) {
	top := &node{form: mapping}
	for _, key := range []string{"keep_undo", "hash"} {
		if n := root.get(key); n != nil {
			top.kids = append(top.kids, n)
		}
	}
	b.defaults = merge(&node{form: mapping, kids: root.get("defaults").all()}, top)
	b.defaults.walk(func(n *node) { n.inherited = true })
}

// merge lays own over base, key by key, own entries first. A list of keys is replaced whole, since
// half of one source and half of another describe nothing.
func merge(own, base *node) *node {
	if !own.is(mapping) || !base.is(mapping) {
		return own
	}
	out := *own
	out.kids = slices.Clone(own.kids)
	index := map[string]int{}
	for i, kid := range own.kids {
		index[fold(unquote(kid.key).Text)] = i
	}
	for _, kid := range base.kids {
		if i, ok := index[fold(unquote(kid.key).Text)]; !ok {
			out.kids = append(out.kids, kid)
		} else if kid.key != "keep_list" && kid.key != "deleted_list" {
			out.kids[i] = merge(own.kids[i], kid)
		}
	}
	return &out
}

// dropDefault takes a setting out of a map if it came from the defaults.
func (n *node) dropDefault(key string) {
	if kid := n.get(key); kid != nil && kid.inherited {
		n.drop(kid)
	}
}

// unused takes settings that an entity cannot use out of a map. That is a problem if the entity
// has them itself, and none if they came from the defaults.
func (d *declaration) unused(from *node, why string, keys ...string) {
	for _, key := range keys {
		if n := from.get(key); n != nil {
			if n.own() && !n.is(broken) {
				d.fail(n, "%s is not used %s; remove it", key, why)
			}
			from.drop(n)
		}
	}
}
