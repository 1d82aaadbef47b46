package engine

import (
	"errors"
	"fmt"
	"maps"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/extract"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// inspectForLoad is inspectInputs for a load, which may not need all rows of them.
func (s *session) inspectForLoad() error {
	if err := s.inspectInputs(); err != nil {
		return err
	}
	list, remoteList := s.remotes["list"]
	remoteList = remoteList && s.entity.Detection.Method == model.FullSet
	if !s.entity.Follows() && !remoteList {
		return nil
	}
	l, err := layout.ForLoad(s.target, s.found.Inspection)
	if err != nil {
		return err
	}
	if remoteList && len(list.source.Derived) == 0 {
		listed, _ := layout.Pick(list.delivered, list.source.Key) // the planner reports a missing one
		if extract.SuitsBitmaps(l, listed) {
			*s.found.List = s.sendBitmaps("list", list, list.there, listed[0])
		}
	}
	if !s.entity.Follows() {
		return nil
	}
	return s.follow(l)
}

// followed is a source that has a cursor or a change feed, here or in another database.
type followed struct {
	extract.Source
	ask dialect.Ask
	// sort marks the passing faults of that database.
	sort func(error) error
}

// follow chooses the rows that the load reads, and the marks that it leaves.
func (s *session) follow(l *layout.Layout) (err error) {
	source := followed{extract.Source{Target: s.target, Entity: s.entity, Input: s.found.Sources[0]}, s.ask, s.Warehouse.sort}
	r, remote := s.remotes["source"]
	if remote {
		source = followed{extract.Source{Target: r.target, Entity: s.entity, Input: r.there}, r.ask, r.mark}
	}
	choose := s.followChanges
	if s.entity.Cursor != nil {
		if _, err := source.Cursor(); err != nil {
			return err
		}
		choose = s.followCursor
	}
	id, last := extract.Fingerprint(l), s.found.State.Marks
	if known := s.found.Remembered().Reading; id != known {
		if last = (state.Marks{}); known != "" {
			s.result.Notes = append(s.result.Notes, "the source or its columns have changed, so this load reads all of it")
		}
	}
	window, next, err := choose(source, last)
	if err != nil {
		return err
	}
	if window.ID, next.Compared = id, last.Compared; !window.Narrowed || window.ComparesKeys {
		next.Compared = s.timed().Time
	}
	maps.Copy(s.found.values, next.Values())
	if s.found.Window = window; remote {
		s.narrowFeeds(l, r, source.Source)
	}
	return nil
}

func (s *session) followCursor(source followed, last state.Marks) (w layout.Window, next state.Marks, err error) {
	cursor, _ := source.Cursor() // the caller has checked it
	if next.Before = last.Mark; !s.options.Full {
		next.From = source.From(cursor, last)
	}
	if w.Narrowed = next.From != ""; w.Narrowed {
		next.Mark, w.ComparesKeys = last.Mark, extract.KeysAreDue(s.entity, last, s.timed().Time)
	}
	s.found.values[extract.FromParam] = next.From
	s.found.values.SetTime(extract.ClockParam, s.started)
	if s.entity.Sources[0].Database != "" && !extract.IsNumber(cursor.Type) {
		rows, err := source.ask(source.ClockQuery())
		if err != nil {
			return w, next, source.sort(fmt.Errorf("read the source's clock: %w", err))
		}
		s.found.values[extract.ClockParam] = rows[0][0]
	}
	return w, next, nil
}

var errFeedGap = errors.New("it no longer holds the changes since the last load")

func (s *session) followChanges(source followed, last state.Marks) (w layout.Window, next state.Marks, err error) {
	if w, next.Mark, err = source.Position(source.ask, last.Mark); err != nil {
		return w, next, source.sort(err)
	}
	if s.options.Full || last.Mark == "" {
		w.Narrowed = false
		return w, next, nil
	}
	hasGap := func() error {
		if query := source.GapQuery(w); query == "" {
			return nil
		} else if rows, err := source.ask(query); err != nil || len(rows) == 0 {
			return source.sort(err)
		}
		return errFeedGap
	}
	why := errors.New("the table has been replaced")
	if w.Narrowed {
		if why = hasGap(); why == nil && w.After != w.Until {
			_, why = source.ask(source.ReachQuery(w))
			why = source.sort(why)
		}
	}
	switch {
	case is[passing](why) || s.ctx.Err() != nil:
		return w, next, errors.Join(why, s.ctx.Err())
	case why != nil:
		w.Narrowed = false
		s.result.Notes = append(s.result.Notes, fmt.Sprintf("the change feed cannot be followed, so this load compares the whole table: %.300v", why))
	default:
		// The platform may drop old changes while they are being read.
		s.rechecks = append(s.rechecks, func() error {
			if err := hasGap(); err != nil {
				return passing{fmt.Errorf("the change feed: %w", err)}
			}
			return nil
		})
	}
	return w, next, nil
}

// narrowFeeds has another database send only the rows in the window, and the keys that go with them.
func (s *session) narrowFeeds(l *layout.Layout, r remoteRelation, source extract.Source) {
	w, in := &s.found.Window, s.found.Sources[0]
	s.feeds["source"] = s.remoteRows(r, in, source.Changed(*w))
	if !w.Narrowed || !w.ComparesKeys && s.entity.Cursor != nil {
		return
	}
	s.feeds["fetched"] = s.remoteRows(r, in, r.there)
	s.fetch = func(keys []drivers.Row) drivers.Rows {
		return s.remoteRows(r, in, source.WithKeys(extract.Locating(r.source, in), keys)...)
	}
	keys, narrow := layout.Input{Feed: "keys", Remote: in.Remote}, r
	narrow.delivered = nil
	for i, c := range r.delivered {
		if extract.FormsKey(r.source, c.Name) {
			narrow.delivered, keys.Fed, keys.Columns = append(narrow.delivered, c), append(keys.Fed, in.Fed[i]), append(keys.Columns, in.OwnColumns()[i])
		}
	}
	if w.ComparesKeys && len(extract.KeyDerived(r.source)) == 0 && extract.SuitsBitmaps(l, narrow.delivered) {
		keys = s.sendBitmaps(keys.Feed, r, source.Keys(*w), narrow.delivered[0])
	} else {
		s.feeds[keys.Feed] = s.remoteRows(narrow, keys, source.Keys(*w))
	}
	w.Keys = &keys
}
