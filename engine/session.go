package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
	"github.com/ddrun/ddrun/plans"
)

// session is one attempt at a job: a connection, its locks and what it has found out.
type session struct {
	*Engine
	*job
	planner.Site
	ctx   context.Context
	conn  drivers.Conn
	ask   dialect.Ask
	holds []drivers.Hold
	// repaired is the unfinished write that this session found and settled.
	repaired *planner.Pending
	// inDoubt says that a write of this session may still be running.
	inDoubt bool
	feeds   map[string]drivers.Rows
	// closers end the sessions with other databases, and afterwards asks files what they noticed.
	closers    []func() error
	afterwards []func() []string
}

func (e *Engine) connect(ctx context.Context) (drivers.Conn, error) {
	return drivers.Wait(ctx, time.Now().Add(e.LockTimeout), func() (drivers.Conn, error) { return e.Warehouse.Connect(ctx) })
}

// open connects, locks, recovers and inspects.
func (s *session) open(lost func(error)) (err error) {
	if s.conn, err = s.connect(s.ctx); err != nil {
		return err
	}
	s.ask = Ask(s.ctx, s.conn)
	if s.writes {
		if err := s.bootstrap(); err != nil {
			return err
		}
	}
	// A dry run waits like a load, where that leaves nothing behind.
	if s.writes || s.run.DryRun && s.Dialect.Lease == 0 {
		if err := s.lock(lost); err != nil {
			return err
		}
	}
	if err := s.inspect(); err != nil || !s.writes || s.facts.State.Pending == nil {
		return err
	}
	plan, err := s.Repair(s.facts)
	if err == nil {
		_, err = s.executor().Run(s.ctx, plan)
	}
	if err != nil {
		return fmt.Errorf("repair an interrupted run: %w", err)
	}
	s.audited, s.repaired = s.sent != nil, s.facts.State.Pending
	return s.inspect()
}

func (s *session) close() {
	for _, hold := range slices.Backward(s.holds) {
		hold.Release(s.inDoubt)
	}
	if s.conn != nil {
		s.closers = append(s.closers, s.conn.Close)
	}
	for _, end := range s.closers {
		_ = end() // the outcome is settled, and a session that cannot be closed is gone already
	}
}

func (e *Engine) isReady() bool {
	e.setUp.Lock()
	defer e.setUp.Unlock()
	return e.ready
}

// bootstrap creates the shared tables. Runs of different entities may race to do so, and the loser
// finds them there on its next try.
func (s *session) bootstrap() error {
	s.setUp.Lock()
	defer s.setUp.Unlock()
	if s.ready {
		return nil
	}
	_, err := backoff.Retry(s.ctx, func() (drivers.Findings, error) {
		catalog, err := s.Dialect.Catalog(s.Dialect, s.ask, s.Shared())
		if err != nil {
			return drivers.Findings{}, backoff.Permanent(err)
		}
		plan, err := s.Bootstrap(catalog)
		if err == nil && s.run.NoDDL && len(plan.Phases) > 0 {
			err = planner.Refusal("ddrun's own tables have to be created first: run `ddrun migrate`, or load without --no-ddl")
		}
		if err != nil {
			return drivers.Findings{}, backoff.Permanent(err)
		}
		return s.executor().Run(s.ctx, plan)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxTries(uint(len(s.Shared())+2)))
	s.ready = err == nil
	return err
}

func (s *session) lock(lost func(error)) error {
	locker := drivers.Locker{Conn: s.conn, Connect: s.Warehouse.Connect, Lost: lost, Scope: s.Warehouse.url}
	entities := []*model.Entity{s.entity}
	if s.entity.Tracking.Embryo {
		entities = []*model.Entity{s.entity.Parent, s.entity}
	}
	s.progress(s.job, "take the lock")
	deadline := time.Now().Add(s.LockTimeout)
	if s.sent != nil {
		// The job's own last lease was left to expire.
		deadline = deadline.Add(s.Dialect.Lease)
	}
	for _, entity := range entities {
		hold, err := locker.Acquire(s.ctx, s.Lock(entity), deadline)
		if errors.Is(err, drivers.ErrBusy) {
			return fmt.Errorf("%w on %s; waited %s (--lock-timeout)", err, entity.Name, s.LockTimeout)
		} else if err != nil {
			return fmt.Errorf("take the lock: %w", err)
		}
		s.holds = append(s.holds, hold)
	}
	return nil
}

// sourceTables names the tables of this warehouse that an entity reads.
func sourceTables(site planner.Site, e *model.Entity) (names []dialect.Name) {
	sources := slices.Clone(e.Sources)
	if e.Detection.List != nil {
		sources = append(sources, e.Detection.List.Source)
	}
	for _, source := range sources {
		if source.Database == "" && len(source.Table) > 0 {
			names = append(names, site.Name(source.Table))
		}
	}
	return names
}

// catalog looks up all that a job on the entity may touch.
func catalog(site planner.Site, ask dialect.Ask, e *model.Entity, also []model.Ident) (dialect.Catalog, error) {
	names := slices.Concat(site.Shared(), site.Objects(e), sourceTables(site, e))
	if e.Parent != nil {
		names = append(names, site.Object(e.Parent, ""))
	}
	for _, child := range site.Enforcers(e) {
		names = append(names, site.Object(child, ""))
	}
	if upstream := e.Sources[0].Entity; upstream != nil {
		names = slices.Concat(names, site.Objects(upstream), sourceTables(site, upstream))
	}
	if len(also) > 0 {
		names = append(names, site.Name(also))
	}
	found, err := site.Dialect.Catalog(site.Dialect, ask, names)
	if err != nil {
		err = fmt.Errorf("read the catalog: %w", err)
	}
	return found, err
}

func (s *session) inspect() error {
	found, err := catalog(s.Site, s.ask, s.entity, s.also)
	if err != nil {
		return err
	}
	facts, err := s.factsOf(s.entity, found)
	if err == nil && s.entity.Kind == model.Tracking {
		facts.Parent = &planner.Facts{Entity: s.entity.Parent, Catalog: found}
		if s.entity.Tracking.Embryo {
			facts.Parent, err = s.factsOf(s.entity.Parent, found)
		}
	}
	if err == nil {
		s.facts = facts
	}
	return err
}

func (s *session) factsOf(e *model.Entity, found dialect.Catalog) (f *planner.Facts, err error) {
	f = &planner.Facts{Entity: e, Catalog: found}
	if f.State, err = s.ReadState(s.ask, f, s.run); err != nil {
		return nil, fmt.Errorf("read the entity's state: %w", err)
	}
	if f.State.Pending != nil && e != s.entity {
		return nil, fmt.Errorf("%s has a write that is unfinished, so load it first: %w", e.Name, drivers.ErrBusy)
	}
	return f, nil
}

func (s *session) executor() drivers.Executor {
	return drivers.Executor{
		Conn: s.conn, Feeds: s.feeds, Progress: func(step string) { s.progress(s.job, step) },
		Confirm: func(ctx context.Context) error {
			for _, hold := range s.holds {
				if err := hold.Confirm(ctx); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

// execute runs the job's plan. report turns what the plan found into the result of a success.
func (s *session) execute(plan plans.Plan, report func(plans.Measures)) (err error) {
	s.audited = false
	s.found, err = s.executor().Run(s.ctx, plan)
	for _, notes := range s.afterwards {
		s.result.Notes = append(s.result.Notes, notes()...)
	}
	report(s.found.Measures)
	if failed, ok := errors.AsType[*drivers.StepError](err); ok && failed.Exposed {
		sent := s.result
		s.sent, s.inDoubt = &sent, s.ctx.Err() != nil || s.Warehouse.DB.Classify(err).Class == drivers.Lost
	}
	return err
}
