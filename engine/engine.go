// Package engine holds ddrun's use cases. Each one inspects the warehouse, asks the planner in
// engine/internal, has the executor run the plan, and reports. It links no driver: the caller brings one.
package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// attempts bounds how often a command is tried in the face of passing faults.
const attempts = 4

// Engine runs commands for one project. It may be used from several goroutines.
type Engine struct {
	Project   *model.Project
	Warehouse *Warehouse
	// LockTimeout is how long to wait for another run, and RetryWait the first pause after a fault.
	LockTimeout, RetryWait time.Duration
	// Progress, if set, hears of each step as it starts.
	Progress func(entity, step string)

	setUp sync.Mutex
	ready bool
}

func (e *Engine) target() state.Target { return state.NewTarget(e.Warehouse.Dialect, e.Project) }

// job is a command for one entity.
type job struct {
	command string
	entity  *model.Entity
	run     state.Run
	options load.Options
	// writes says that the job needs the lock and the shared tables, and leaves an audit row.
	writes bool
	// alsoLocks are the entities that the job needs to hold still beside its own.
	alsoLocks []*model.Entity
	// also names a table to inspect beside the entity's own.
	also []model.Ident
	// catalog, if set, spares the job a reading of its own.
	catalog *sharedCatalog
	// list, if set, hears of each key that a dry run would change.
	list func(Change) error
	body func(*session) error

	result Result
	// sent is the result that stands if a write whose outcome is in doubt turns out to have landed.
	sent *Result
	// started is the database's clock when the latest try began.
	started time.Time
	// streamed says that the caller has been given rows, which rules out another try.
	streamed bool
	// audited says that a repair has recorded this job's failure.
	audited bool
}

// perform runs a job to a known end. After a write of unknown outcome it takes the lock again and
// looks the job up, before it retries or gives up.
func (e *Engine) perform(ctx context.Context, j *job) Result {
	started := time.Now()
	j.run.ID = strings.ToLower(rand.Text())
	j.options.Attempt = j.run.ID
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.Multiplier = cmp.Or(e.RetryWait, 500*time.Millisecond), 2
	var last error
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		if last = e.attempt(ctx, j); !is[passing](last) || j.streamed {
			return struct{}{}, backoff.Permanent(last)
		}
		return struct{}{}, last
	}, backoff.WithBackOff(pace), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0),
		backoff.WithNotify(func(error, time.Duration) { e.progress(j, "retry after a passing fault") }))
	if j.sent != nil && ctx.Err() == nil && !errors.Is(last, drivers.ErrBusy) {
		failure := last
		j.body = func(*session) error { return failure }
		if last = e.attempt(ctx, j); last != nil {
			last = failure
		}
	}
	if last != nil {
		e.fail(ctx, j, last)
	}
	j.result.Entity, j.result.Duration = j.entity.Name, time.Since(started)
	return j.result
}

func (e *Engine) progress(j *job, step string) {
	if e.Progress != nil {
		e.Progress(j.entity.Name, step)
	}
}

// attempt is one try on a session of its own.
func (e *Engine) attempt(ctx context.Context, j *job) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	s := &session{
		Engine: e, job: j, ctx: ctx, target: e.target(),
		feeds: map[string]drivers.Rows{}, remotes: map[string]remoteRelation{}, onlyText: map[string][]string{},
	}
	defer s.close()
	err := s.open(cancel)
	if err == nil && j.sent != nil {
		sent := *j.sent
		if j.sent = nil; s.found.State.AttemptDone {
			j.result = sent
			return nil
		}
	}
	if err == nil {
		j.result = Result{}
		err = j.body(s)
	}
	if cause := context.Cause(ctx); err != nil && cause != nil && !errors.Is(err, cause) {
		return cause
	}
	return e.Warehouse.sort(err)
}
