// Package extract plans the reading of part of a source: the rows that a cursor or a change feed names,
// its keys, and the rows of some keys. Its SQL is for the database that holds the source, which may be the
// warehouse.
package extract

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// Source is an entity's source as its own database has it.
type Source struct {
	state.Target
	Entity *model.Entity
	Input  layout.Input
}

// Changed narrows the source to the rows in a window.
func (s Source) Changed(w layout.Window) layout.Input {
	in := s.Input
	if s.Entity.Sources[0].Changes && s.ChangeFeed.At != nil {
		in.From, in.Table = in.Renaming(s.Speller, in.OwnColumns(), sql.Sub(s.ChangeFeed.At(s.Dialect, s.table(), w.Until))), nil
	}
	if !w.Narrowed {
		return in
	}
	condition := s.isRecent
	if s.Entity.Cursor == nil {
		condition = func() string { return s.Among(s.keyColumns(), "s", sql.Relation{SQL: s.Keys(w).From}) }
	}
	in.From, in.Table = sql.Sub(sql.Select([]string{"s.*"}, in.From+" s", condition())), nil
	return in
}

// Keys has the keys that a load has to judge: all of the source's under a cursor, and else those that changed.
func (s Source) Keys(w layout.Window) layout.Input {
	in := s.Input
	in.Own = s.keyColumns().Plain()
	switch {
	case s.Entity.Cursor != nil:
	case w.After == w.Until:
		in.From, in.Table = sql.Sub(sql.Select([]string{"s.*"}, in.From+" s", sql.Never)), nil
	default:
		in.From, in.Table = in.Renaming(s.Speller, in.Own, sql.Sub(s.ChangeFeed.Between(s.Dialect, s.table(), w.After, w.Until))), nil
	}
	return in
}

// KeyDerived is the derived columns that are part of a source's key.
func KeyDerived(source model.Source) []model.Derived {
	return slices.DeleteFunc(slices.Clone(source.Derived), func(d model.Derived) bool { return !model.HasName(source.Key, d.Name) })
}

// FormsKey reports whether a column of the source is part of its key, or may go into a derived part.
func FormsKey(source model.Source, column string) bool {
	return model.HasName(layout.Underived(source, source.Key), column) ||
		slices.ContainsFunc(KeyDerived(source), func(d model.Derived) bool { return model.HasName(sql.NamesIn(d.SQL), column) })
}

// keyColumns is the source's own columns that make its key.
func (s Source) keyColumns() (columns sql.Columns) {
	source := s.Entity.Sources[0]
	for _, c := range s.SourceColumns(s.Input.OwnColumns()) {
		if FormsKey(source, c.Name) {
			c.Nullable = s.Entity.NullableKey || !model.HasName(source.Key, c.Name)
			columns = append(columns, c)
		}
	}
	return columns
}

// Fingerprint names all that decides what a row of the source comes to. Once that changes, the rows before
// the mark have to be read again.
func Fingerprint(l *layout.Layout) string {
	e := l.Entity
	source := e.Sources[0]
	parts := []string{fmt.Sprint(source.Table, source.Changes, source.Derived, source.Key, e.Renamed), source.Query, withoutSecrets(source.Database),
		source.OrderBy, e.Detection.DeletedWhen, string(e.Detection.Method)}
	if e.Cursor != nil {
		cursor, _ := layout.Pick(l.Found.Sources[0].Columns, []string{e.Cursor.Column}) // the caller has found it
		parts = append(parts, cursor[0].Name, string(cursor[0].Type.Kind))
	}
	for _, c := range l.Active() {
		parts = append(parts, c.Name, fmt.Sprint(l.Mode(c), c.Type.Kind, c.Type.Scale))
	}
	return sql.Digest(parts...)
}

var secretOption = regexp.MustCompile(`(?i)pass|pwd|secret|token|key`)

// withoutSecrets is what a URL says about where a database is, which a new password does not change.
func withoutSecrets(raw string) string {
	u, err := url.Parse(raw)
	if err != nil {
		return ""
	}
	options := u.Query()
	maps.DeleteFunc(options, func(name string, _ []string) bool { return secretOption.MatchString(name) })
	return u.Opaque + u.Host + u.Path + options.Encode()
}

// KeysAreDue reports whether a narrowed load under a cursor has to compare keys. A scheduler's load may
// start a little earlier in the day than the last one did.
func KeysAreDue(e *model.Entity, last state.Marks, loadTime time.Time) bool {
	detection := e.Detection
	return e.Cursor != nil && detection.Method == model.FullSet && detection.List == nil &&
		loadTime.Sub(last.Compared) >= detection.Every-detection.Every/100
}
