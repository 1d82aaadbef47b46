package planner

import (
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// A vault entity is a store entity whose key is a hash: a hub or link has only scd0 attributes, a
// satellite keeps versions, and a tracking satellite's flag is its appearance.

// keyOwner is the hub or link whose hash key the entity has.
func keyOwner(e *model.Entity) *model.Entity {
	if e.Parent != nil {
		return e.Parent
	}
	return e
}

// naturalNames names a hub's or link's natural key columns, in the order of Source.Key.
func naturalNames(owner *model.Entity) []string {
	names := slices.Clone(owner.Key)
	for _, role := range owner.Roles {
		for _, name := range role.Hub.Key {
			names = append(names, role.Name+"_"+name)
		}
	}
	return names
}

// hashOf hashes the natural key, which is in the order of Source.Key. For a link it takes the roles
// that keep accepts.
func (s Site) hashOf(owner *model.Entity, natural columns, value func(column) string, keep func(model.Role) bool) string {
	picked := natural
	if owner.Kind == model.Link {
		picked = nil
		byRole := map[string]columns{}
		for _, role := range owner.Roles {
			byRole[role.Name], natural = natural[:len(role.Hub.Key)], natural[len(role.Hub.Key):]
		}
		for _, role := range hashedRoles(owner) {
			if keep == nil || keep(role) {
				picked = append(picked, byRole[role.Name]...)
			}
		}
	}
	var parts []keyPart
	for _, c := range picked {
		parts = append(parts, keyPart{c.Type, value(c)})
	}
	return s.hashKey(owner.Hash, parts)
}

func input(c column) string { return c.input }

func isDriving(role model.Role) bool { return role.Driving }

func (s Site) vaultShape(e *model.Entity, source model.Source, natural columns) (shape, error) {
	for _, c := range natural {
		if c.Type.Kind == plans.Float {
			return shape{}, Invalid(fmt.Sprintf("the key column %s is a float, whose text differs between platforms; cast it to a decimal", c.Name))
		}
	}
	owner := keyOwner(e)
	hashed := func(name string) column { return s.own(name, s.hashType(e.Hash)) }
	key, driving := hashed(string(owner.Kind)+"_hk"), column{}
	key.input = s.hashOf(owner, natural, input, nil)
	if slices.ContainsFunc(owner.Roles, isDriving) {
		driving = hashed("drivingkeylink_hk")
	}
	system := s.own(s.Project.Naming.SourceSystem, varchar(255))
	if system.input = s.null(system); source.System != "" {
		system.input = s.Dialect.Literal(system.Type, source.System)
	}
	delivered := shape{key: columns{key}}
	switch e.Kind {
	case model.Satellite:
		return delivered, nil
	case model.Tracking:
		driving.history, system.history = model.SCD2, model.SCD2
		if driving.present() {
			driving.input = s.hashOf(owner, natural, input, isDriving)
		}
		delivered.attrs = columns{}.plus(driving, system)
		return delivered, nil
	}
	for i, name := range naturalNames(owner) {
		c := natural[i]
		if e.Kind == model.Link || !slices.Equal(source.Key, e.Key) {
			c.Name = s.foldPlain(name)
			c.q = s.Dialect.Quote(c.Name)
		}
		if c.history = model.SCD0; c.Type.Kind == plans.Text {
			c.input = s.normalized(e.Hash, c.input)
		}
		delivered.attrs = append(delivered.attrs, c)
	}
	// Only the few new rows need the other hashes.
	compute := func(c column, keep func(model.Role) bool) {
		c.compute = func(alias string, attrs columns) string { return s.hashOf(owner, attrs, from(alias), keep) }
		delivered.computed = delivered.computed.plus(c)
	}
	for _, role := range owner.Roles {
		compute(hashed(role.Name+"_hk"), func(r model.Role) bool { return r.Name == role.Name })
	}
	compute(driving, isDriving)
	constant := system.input
	system.compute = func(string, columns) string { return constant }
	delivered.computed = append(delivered.computed, system)
	return delivered, nil
}
