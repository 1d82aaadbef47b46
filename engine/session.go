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
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// session is one attempt at a job: a connection, its locks and what it has found out.
type session struct {
	*Engine
	*job
	target state.Target
	ctx    context.Context
	conn   drivers.Conn
	holds  []drivers.Hold
	// found is the job's entity.
	found inspected
	// repaired is the unfinished write that this session found and settled.
	repaired *state.Pending
	// inDoubt says that a write of this session may still be running.
	inDoubt bool
	// feeds has the rows of the inputs from outside by name, and remotes those inputs that are in other databases.
	feeds   map[string]drivers.Rows
	remotes map[string]remoteRelation
	// fetch gives the source's rows of some keys.
	fetch func(keys []drivers.Row) drivers.Rows
	// onlyText names, by input, the columns that are text only because they have no better type here.
	onlyText map[string][]string
	// rechecks each fail if an input's columns are no longer those that were found.
	rechecks []func() error
	// closers end the sessions with other databases.
	closers []func() error
}

func (e *Engine) connect(ctx context.Context) (drivers.Conn, error) {
	return drivers.Wait(ctx, time.Now().Add(e.LockTimeout), func() (drivers.Conn, error) { return e.Warehouse.Connect(ctx) })
}

// open connects, locks, recovers and inspects.
func (s *session) open(lost func(error)) (err error) {
	if s.conn, err = s.connect(s.ctx); err != nil {
		return err
	}
	if s.writes {
		if err := s.bootstrap(); err != nil {
			return err
		}
	}
	// A dry run waits like a load, where that leaves nothing behind.
	if s.writes || s.options.DryRun && s.target.Lease == 0 {
		if err := s.lock(lost); err != nil {
			return err
		}
	}
	if s.found, s.repaired, err = s.settle(s.entity); s.repaired != nil {
		s.audited = s.sent != nil
	}
	return err
}

// ask runs a query that is no part of a plan, such as one on the catalog.
func (s *session) ask(query string) ([][]string, error) {
	return asker(s.ctx, s.conn, s.target, s.timed().Values())(query)
}

func asker(ctx context.Context, conn drivers.Conn, target state.Target, values plans.Values) dialect.Ask {
	return func(query string) ([][]string, error) {
		return drivers.Collect(ctx, conn, values.Bind(query, target.Spell))
	}
}

// timed is the job's run with its times. The load time is the database's clock, unless one was given.
func (s *session) timed() state.Run {
	run := s.run
	if run.Started = s.started; run.Time.IsZero() {
		run.Time = s.started
	}
	return run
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

// bootstrapTries exceeds the number of statements in which a race can be lost.
const bootstrapTries = 12

// bootstrap creates or upgrades the shared tables. Runs of different entities may race to do so, and the loser
// finds them there on its next try.
func (s *session) bootstrap() error {
	s.setUp.Lock()
	defer s.setUp.Unlock()
	if s.ready {
		return nil
	}
	_, err := backoff.Retry(s.ctx, func() (drivers.Findings, error) {
		catalog, err := s.target.Catalog(s.target.Dialect, s.ask, s.target.SharedNames())
		if err != nil {
			return drivers.Findings{}, backoff.Permanent(err)
		}
		plan, err := s.target.SetUp(catalog)
		if err == nil && s.options.NoDDL && len(plan.Phases) > 0 {
			err = plans.Refusal("ddrun's own tables have to be created or brought to this version's format first: run `ddrun migrate`, or load without --no-ddl")
		}
		if err != nil {
			return drivers.Findings{}, backoff.Permanent(err)
		}
		return s.runPlan(plan, nil)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(50*time.Millisecond)), backoff.WithMaxTries(bootstrapTries))
	s.ready = err == nil
	return err
}

func (s *session) lock(lost func(error)) error {
	locker := drivers.Locker{Conn: s.conn, Connect: s.Warehouse.Connect, Lost: lost, Scope: s.Warehouse.url}
	held := append([]*model.Entity{s.entity}, s.alsoLocks...)
	for _, e := range held {
		if e.Tracking.Embryo {
			held = append(held, e.Parent)
		}
	}
	// All runs take their locks in the project's order, so that none waits for one that waits for it.
	entities := s.Project.Where(func(e *model.Entity) bool {
		return slices.ContainsFunc(held, func(h *model.Entity) bool { return h.Name == e.Name })
	})
	s.progress(s.job, "take the lock")
	deadline := time.Now().Add(s.LockTimeout)
	if s.sent != nil {
		// The job's own last lease was left to expire.
		deadline = deadline.Add(s.target.Lease)
	}
	for _, entity := range entities {
		hold, err := locker.Acquire(s.ctx, s.target.Lock(entity), deadline)
		if errors.Is(err, drivers.ErrBusy) {
			return fmt.Errorf("%w on %s; waited %s (--lock-timeout)", err, entity.Name, s.LockTimeout)
		} else if err != nil {
			return fmt.Errorf("take the lock: %w", err)
		}
		s.holds = append(s.holds, hold)
	}
	return nil
}

// runPlan runs a plan that is not the job's own.
func (s *session) runPlan(plan plans.Plan, values plans.Values) (drivers.Findings, error) {
	return drivers.Executor{
		Conn: s.conn, Feeds: s.feeds, Fetch: s.fetch, Spell: s.target.Spell, Confirm: s.confirmLocks, Reinspect: s.recheckInputs,
		List: func(change string, key drivers.Row) error {
			s.streamed = true
			return s.list(Change{s.entity.Name, key, change, s.timed().Time})
		},
		Progress: func(step string) { s.progress(s.job, step) },
	}.Run(s.ctx, plan, values)
}

func (s *session) confirmLocks(ctx context.Context) error {
	for _, hold := range s.holds {
		if err := hold.Confirm(ctx); err != nil {
			return err
		}
	}
	return nil
}

// execute runs the job's plan. report turns what the plan found into the result of a success.
func (s *session) execute(plan plans.Plan, report func(drivers.Findings)) error {
	s.audited = false
	findings, err := s.runPlan(plan, s.found.values)
	report(findings)
	if failed, ok := errors.AsType[*drivers.StepError](err); ok && failed.Exposed {
		sent := s.result
		s.sent, s.inDoubt = &sent, s.ctx.Err() != nil || s.Warehouse.DB.Classify(err).Class == drivers.Lost
	}
	return err
}
