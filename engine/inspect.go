package engine

import (
	"fmt"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/maintain"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// inspected is an entity as a session has found it, with the values that its plans start from.
type inspected struct {
	*layout.Inspection
	values plans.Values
}

// settle inspects an entity whose lock is held, and first repairs the write that a killed run left
// unfinished, if there is one.
func (s *session) settle(e *model.Entity) (found inspected, repaired *state.Pending, err error) {
	if found, err = s.inspect(e); err != nil || !s.writes || found.State.Pending == nil {
		return found, nil, err
	}
	plan, err := maintain.Repair(s.target, found.Inspection, s.run.ID)
	if err == nil {
		_, err = s.runPlan(plan, found.values)
	}
	if err != nil {
		return found, nil, fmt.Errorf("repair an interrupted run: %w", err)
	}
	repaired = found.State.Pending
	found, err = s.inspect(e)
	return found, repaired, err
}

func (s *session) inspect(e *model.Entity) (inspected, error) {
	catalog, err := s.readCatalog(e)
	if err != nil {
		return inspected{}, err
	}
	found, err := s.readState(e, catalog)
	if err == nil && e.Kind == model.Tracking {
		found.Parent = &layout.Inspection{Entity: e.Parent, Catalog: catalog}
		if e.Tracking.Embryo {
			found.Parent, err = s.readSettled(e.Parent, catalog)
		}
	}
	return found, err
}

func (s *session) readState(e *model.Entity, catalog dialect.Catalog) (found inspected, err error) {
	found.Inspection = &layout.Inspection{Entity: e, Catalog: catalog}
	var now time.Time
	rows, err := s.ask(s.target.RegistrationQuery(catalog, e))
	if err == nil {
		found.Registration, now, err = s.target.ParseRegistration(rows, catalog, e, s.run.ID)
	}
	if err != nil {
		return found, fmt.Errorf("read the entity's state: %w", err)
	}
	if e == s.entity {
		s.started = now
	}
	findings, err := drivers.Executor{Conn: s.conn, Spell: s.target.Spell}.Run(s.ctx, s.target.Read(catalog, e, found.Registration), s.timed().Values())
	if err != nil {
		return found, err
	}
	found.values = findings.Values
	found.State, err = state.Parse(found.values)
	return found, err
}

// readSettled is readState for an entity that the job relies on and cannot repair.
func (s *session) readSettled(e *model.Entity, catalog dialect.Catalog) (*layout.Inspection, error) {
	found, err := s.readState(e, catalog)
	if err == nil && found.State.Pending != nil {
		return nil, fmt.Errorf("%s has a write that is unfinished, so load it first: %w", e.Name, drivers.ErrBusy)
	}
	return found.Inspection, err
}

// inferMemory fills in what the last load would have remembered, if it was one of format 1.
func (s *session) inferMemory(found *layout.Inspection) error {
	if found.State.Memory != nil || found.State.Last.IsZero() {
		return nil
	}
	l, err := layout.Stored(s.target, found)
	if err != nil {
		return err
	}
	rows := [][]string{nil}
	if query := l.DisagreementsQuery(); query != "" {
		if rows, err = s.ask(query); err != nil {
			return fmt.Errorf("compare the stored versions: %w", err)
		}
	}
	found.State.Memory = l.InferMemory(rows[0])
	return nil
}

// acceptRowSecurity lets the session read through row security policies, if the entity allows that.
// It first makes sure that none hides rows of the tables that the job writes.
func (s *session) acceptRowSecurity() error {
	if !s.entity.Guard.AllowRowSecurity || s.target.AllowRowSecurity == "" {
		return nil
	}
	var written []dialect.Name
	for _, suffix := range append([]string{""}, model.SideTables...) {
		written = append(written, s.target.Object(s.entity, suffix))
	}
	if s.entity.Tracking.Embryo {
		written = append(written, s.target.Object(s.entity.Parent, ""))
	}
	for _, name := range written {
		if table := s.found.Catalog.Find(s.target.Dialect, name); table != nil {
			if _, err := s.ask(s.target.Top(layout.TableInput(s.target.Speller, table).Probe(s.target.Speller, nil), 0)); err != nil {
				return err
			}
		}
	}
	return s.conn.Exec(s.ctx, s.target.AllowRowSecurity)
}
