package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Treatment says how an attribute is kept. The first rule that matches wins: Columns holds the
// entity's names, then its globs, then the same of the defaults.
func (e *Entity) Treatment(column string) History {
	for _, rule := range e.Columns {
		if strings.EqualFold(rule.Pattern, column) || isGlob(rule.Pattern) && matchGlob(rule.Pattern, column) {
			return rule.History
		}
	}
	return e.History
}

// KeepsPositions reports whether `order_by` also decides between the rows of different loads.
func (e *Entity) KeepsPositions() bool {
	return e.Incremental && (e.Kind == Store || e.Kind == Satellite) && !e.Effectivity && len(e.Sources) > 0 && e.Sources[0].OrderBy != "" && !e.Sources[0].WithinLoad
}

// OrdersAcrossLoads reports whether a row has to beat all those of earlier loads under `order_by`.
// With `versions_by`, each row has its place in time instead, and only those of one time compete.
func (e *Entity) OrdersAcrossLoads() bool { return e.KeepsPositions() && e.VersionsBy == "" }

// Inputs lists the entity's sources, and then its list if it has one.
func (e *Entity) Inputs() []Source {
	if e.Detection.List == nil {
		return e.Sources
	}
	return append(slices.Clone(e.Sources), e.Detection.List.Source)
}

// Select returns the entities that any of the names, globs or tags (as in tag:finance) match, in project order.
func (p *Project) Select(patterns []string) ([]*Entity, error) {
	names := make([]string, len(p.Entities))
	for i, e := range p.Entities {
		names[i] = e.Name
	}
	chosen := map[*Entity]bool{}
	var errs []error
	for _, pattern := range patterns {
		// An entity whose own name holds * or ? can still be named alone.
		found := HasName(names, pattern)
		glob := !found
		tag, byTag := strings.CutPrefix(pattern, "tag:")
		for _, e := range p.Entities {
			if strings.EqualFold(pattern, e.Name) || glob && (matchGlob(pattern, e.Name) || byTag && HasName(e.Tags, tag)) {
				chosen[e], found = true, true
			}
		}
		if !found && byTag {
			errs = append(errs, fmt.Errorf("no entity has the tag %s", show(tag)))
		} else if !found {
			errs = append(errs, fmt.Errorf("no entity matches %s; %s", show(pattern), suggest(pattern, names)))
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return slices.DeleteFunc(slices.Clone(p.Entities), func(e *Entity) bool { return !chosen[e] }), nil
}
