package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// checkSettings rejects the settings that do not fit the columns.
func (l *Layout) checkSettings() error {
	if e := l.Entity; (e.VersionKey != "" || e.FirstValidFrom != nil) && !l.ValidTo.Present() {
		return plans.Invalid("`version_key` and `first_valid_from` need an entity that keeps versions; make an attribute scd2")
	}
	sliced, err := l.named(l.Entity.Detection.Slice, "slice")
	for _, c := range sliced.Without(l.Key...) {
		if l.Mode(c) == model.SCD0 {
			return plans.Invalid(fmt.Sprintf("the slice column %s is scd0, so a row could never leave its slice", c.Name))
		}
	}
	return err
}

// checkNamedColumns finds typing errors under `columns`. An ignored column may be one that the source
// has retired, but one that it never had would leave the column that was meant stored.
func checkNamedColumns(t state.Target, found *Inspection, in Input) error {
	history := Table{Stored: found.Catalog.Find(t.Dialect, t.Object(found.Entity, ""))}
	for _, rule := range found.Entity.Columns {
		_, err := InputColumns(t, found, "`columns` does not fit the source, which", in, []string{rule.Pattern})
		if !rule.Required || err == nil {
			continue
		} else if rule.History != model.Ignore {
			return err
		}
		_, retired := history.StoredColumn(rule.Pattern)
		_, unread := sql.Lookup(in.Remote, rule.Pattern)
		if !retired && !unread && !model.HasName(found.Remembered().Ignored, rule.Pattern) {
			return plans.Invalid(err.Error() + ", and no load has seen it; correct the name, or remove it")
		}
	}
	return nil
}

func (l *Layout) checkLength(name string) error {
	if l.MaxName > 0 && len(name) > l.MaxName {
		return plans.Invalid(fmt.Sprintf("the name %s is longer than the %d bytes that %s allows; shorten it", name, l.MaxName, l.Name))
	}
	return nil
}

func (l *Layout) isOwn(name string) bool {
	return model.HasName(append(l.Kind.ownNames(l.Project.Naming), startName, l.Definition.VersionKey), name)
}

// checkNames refuses a delivered column that one of ddrun's own would hide.
func (l *Layout) checkNames() error {
	all := l.columns().Without(l.Treated(model.Ignore)...)
	added := all.Where(func(c sql.Column) bool { return c.Own }).Names()
	hasLatest := slices.Contains(l.suffixes(), model.LatestView)
	inView := func(name string) bool { return hasLatest && l.Same(name, l.Fold(deletedTime)) }
	for _, name := range l.Kind.ownNames(l.Project.Naming) {
		if inView(name) {
			return plans.Invalid("`naming` uses " + name + ", which is a column of the latest view; choose another name")
		}
	}
	for _, c := range all {
		if !c.Own && (model.HasName(added, c.Name) || inView(c.Name)) {
			return l.nameTaken(c, !l.Key.Has(c))
		}
	}
	for i, in := range l.Found.Sources {
		source := l.Entity.Sources[i]
		for n, c := range l.SourceColumns(in.Columns) {
			if model.HasName(source.Key, c.Name) || l.declaredMode(c) == model.Ignore || l.isSystem(c) && strings.EqualFold(source.SystemColumn, c.Name) {
				continue
			}
			// A source may well carry the times and flags of a history that it was read from.
			derived := n >= len(in.Columns)-len(source.Derived)
			if derived && l.isOwn(c.Name) || model.HasName(added, c.Name) && (derived || !l.isOurs(in)) {
				return l.nameTaken(c, true)
			}
		}
	}
	return nil
}

// isOurs reports whether an input is a table or view of one of the project's entities.
func (l *Layout) isOurs(in Input) bool {
	return in.Table != nil && slices.ContainsFunc(l.Project.Entities, func(e *model.Entity) bool {
		return slices.Contains(l.Objects(e), in.Table.Name)
	})
}

func (l *Layout) nameTaken(c sql.Column, attribute bool) error {
	if c.Own {
		return plans.Invalid("`naming` uses " + c.Name + " for two of ddrun's columns; choose another name")
	}
	advice := "rename it, or leave it out with a `query` source"
	switch {
	case l.Kind.LoadsAttributes() && attribute:
		advice = fmt.Sprintf("rename it or set `columns: {%s: ignore}`", c.Name)
	case !l.Kind.LoadsAttributes() && strings.EqualFold(c.Name, l.Project.Naming.SourceSystem):
		advice += "; `source_system: {column: " + c.Name + "}` takes its values"
	}
	return plans.Refusal(fmt.Sprintf("the source's column %s has a name that ddrun uses; %s", c.Name, advice))
}
