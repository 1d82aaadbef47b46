package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// wanted says which of a source's columns a load reads; all of them may matter to the user's SQL.
type wanted struct {
	keysOnly bool
	ignored  func(column string) bool
	// also names the columns that are read in any case.
	also    []string
	renames []model.Rename
	// keyTypes are the types for a file's key columns that declare none.
	keyTypes []plans.Column
}

// inspectInputs readies the session for reading the sources and the list of the job's entity.
func (s *session) inspectInputs() error {
	if err := s.acceptRowSecurity(); err != nil {
		return err
	}
	return s.inputs(s.found.Inspection)
}

// inputs finds the columns of an entity's sources and list, and prepares the feeds.
func (s *session) inputs(found *layout.Inspection) error {
	e := found.Entity
	if e.Err != nil {
		return plans.Invalid(e.Err.Error())
	}
	for i, source := range e.Sources {
		want := wanted{renames: e.Renamed, also: append([]string{source.SystemColumn}, e.MultiActiveKey...)}
		if len(source.Derived)+len(e.Guard.Checks)+len(e.Quality) == 0 && source.OrderBy+e.Detection.DeletedWhen+e.VersionsBy == "" {
			want.keysOnly = !layout.KindOf(e).LoadsAttributes()
			want.ignored = func(column string) bool { return e.Treatment(column) == model.Ignore }
		}
		if e.Cursor != nil {
			want.also = append(want.also, e.Cursor.Column)
		}
		name := "source"
		if len(e.Sources) > 1 {
			name = fmt.Sprintf("source%d", i+1)
		}
		in, err := s.input(found, name, source, want)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		found.Sources = append(found.Sources, in)
	}
	if err := s.describeOrder(e, &found.Sources[0]); err != nil {
		return fmt.Errorf("deduplicate.order_by: %w", err)
	}
	if e.Detection.List != nil {
		if err := s.listInput(found); err != nil {
			return fmt.Errorf("list: %w", err)
		}
	}
	return s.inferMemory(found)
}

func (s *session) describe(query string) ([]plans.Column, error) {
	return s.target.Describe(s.target.Dialect, s.ask, query)
}

// describeOrder finds the types of the terms of `order_by`, where they matter.
func (s *session) describeOrder(e *model.Entity, in *layout.Input) (err error) {
	source, onlyText := e.Sources[0], s.onlyText["source"]
	if source.OrderBy == "" || e.Kind == model.Tracking || len(onlyText) == 0 && !e.KeepsPositions() {
		return nil
	}
	if in.Order, err = s.describe(load.OrderProbe(s.target.Speller, *in, source)); err == nil && e.KeepsPositions() {
		err = load.CheckPositions(in.Order)
	}
	if err != nil {
		return err
	}
	return load.CheckOrderTypes(source.OrderBy, in.Order, source, onlyText)
}

func (s *session) listInput(found *layout.Inspection) error {
	list := found.Entity.Detection.List
	want := wanted{renames: found.Entity.Renamed, keysOnly: len(list.Derived) == 0 && list.LatestBy+list.DeletedWhen == ""}
	// A column that the source lacks is the planner's to report.
	natural, _ := layout.Pick(found.Sources[0].Columns, layout.ListedInSource(found.Entity))
	for i, c := range natural {
		if c.Type.Kind != plans.Text && c.Type.Kind != plans.Other && len(layout.Underived(list.Source, list.Key[i:i+1])) > 0 {
			want.keyTypes = append(want.keyTypes, plans.Column{Name: list.Key[i], Type: c.Type.Portable()})
		}
	}
	in, err := s.input(found, "list", list.Source, want)
	if err != nil {
		return err
	}
	found.List = &in
	latest, err := layout.Pick(in.Columns, []string{list.LatestBy})
	if err != nil {
		return nil //nolint:nilerr // there is no latest_by, or the planner reports that it is missing
	}
	return load.CheckOrderTypes(`"`+list.LatestBy+`"`, latest, list.Source, s.onlyText["list"])
}

func (s *session) input(found *layout.Inspection, name string, source model.Source, want wanted) (in layout.Input, err error) {
	switch {
	case source.Entity != nil:
		in, err = s.entityInput(source.Entity, found.Catalog, found.Entity.Fed())
		in = in.Renamed(s.target.Speller, want.renames)
	case source.File != nil:
		in, err = s.renamedFileInput(name, source, want)
	case source.Database != "":
		in, err = s.remoteInput(found, name, source, want)
	default:
		in, err = s.localInput(name, source, want, found.Catalog)
	}
	if err != nil || len(source.Derived) == 0 {
		return in, err
	}
	all, err := s.describe(in.Probe(s.target.Speller, source.Derived))
	if err != nil {
		return in, fmt.Errorf("derived: %w", err)
	}
	return in.WithDerived(all[len(all)-len(source.Derived):]), nil
}

// renamedFileInput finds a file's header by the key's new names, or else by those that older files have.
func (s *session) renamedFileInput(name string, source model.Source, want wanted) (layout.Input, error) {
	renamed := source
	renamed.Key = layout.SourceNames(source.Key, want.renames)
	in, err := s.fileInput(name, renamed, want)
	if err != nil && !slices.Equal(renamed.Key, source.Key) {
		if older, olderErr := s.fileInput(name, source, want); olderErr == nil {
			return older, nil
		}
	}
	return in.Renamed(s.target.Speller, want.renames), err
}

func (s *session) localInput(name string, source model.Source, want wanted, catalog dialect.Catalog) (layout.Input, error) {
	found, err := relation(s.target, s.ask, catalog, source)
	in := found.Renamed(s.target.Speller, want.renames)
	if err == nil {
		err = refuseMasked(s.target, s.ask, in, want.among(in.Columns, source.Key))
	}
	if err != nil {
		return in, err
	}
	if !s.target.Embedded() {
		s.rechecks = append(s.rechecks, func() error { return recheck(s.target, s.ask, source, found.Columns) })
	}
	storable := in.Storable(s.target.Speller)
	s.onlyText[name] = turnedToText(in.Columns, storable.Columns)
	return storable, nil
}

// turnedToText names the columns of a type with an order of its own that are kept as text.
func turnedToText(delivered, kept []plans.Column) (names []string) {
	for i, c := range kept {
		if delivered[i].Type.Kind == plans.Other && c.Type.Kind == plans.Text {
			names = append(names, c.Name)
		}
	}
	return names
}

func (s *session) entityInput(upstream *model.Entity, catalog dialect.Catalog, withDeletes bool) (layout.Input, error) {
	found, err := s.readSettled(upstream, catalog)
	if err == nil && !layout.Exists(s.target, found) {
		err = s.inputs(found)
	}
	if err != nil {
		return layout.Input{}, err
	}
	return layout.EntityInput(s.target, found, withDeletes)
}

func (s *session) recheckInputs(context.Context) error {
	for _, recheck := range s.rechecks {
		if err := recheck(); err != nil {
			return err
		}
	}
	return nil
}
