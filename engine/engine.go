// Package engine holds ddrun's use cases. Each one inspects the warehouse, asks the planner, has the
// executor run the plan, and reports.
package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/engine/planner"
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

func (e *Engine) site() planner.Site {
	return planner.Site{Dialect: e.Warehouse.Dialect, Project: e.Project}
}

// job is a command for one entity.
type job struct {
	command string
	entity  *model.Entity
	run     planner.Run
	// writes says that the job needs the lock and the shared tables, and leaves an audit row.
	writes bool
	// also names a table to inspect beside the entity's own.
	also []model.Ident
	body func(*session) error

	result Result
	// sent is the result that stands if a write whose outcome is in doubt turns out to have landed.
	sent  *Result
	facts *planner.Facts
	found drivers.Findings
	// audited says that a repair has recorded this job's failure.
	audited bool
}

// perform runs a job to a known end. After a write of unknown outcome it takes the lock again and
// looks the job up, before it retries or gives up.
func (e *Engine) perform(ctx context.Context, j *job) Result {
	started := time.Now()
	j.run.ID = strings.ToLower(rand.Text())
	pace := backoff.NewExponentialBackOff()
	pace.InitialInterval, pace.Multiplier = cmp.Or(e.RetryWait, 500*time.Millisecond), 2
	var last error
	_, _ = backoff.Retry(ctx, func() (struct{}, error) {
		if last = e.attempt(ctx, j); !is[passing](last) {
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
	s := &session{Engine: e, job: j, ctx: ctx, Site: e.site(), feeds: map[string]drivers.Rows{}}
	defer s.close()
	err := s.open(cancel)
	if err == nil && j.sent != nil {
		sent := *j.sent
		if j.sent = nil; j.facts.State.AttemptDone {
			j.result = sent
			return nil
		}
	}
	if err == nil {
		j.result, j.found = Result{}, drivers.Findings{}
		err = j.body(s)
	}
	if cause := context.Cause(ctx); err != nil && cause != nil && !errors.Is(err, cause) {
		return cause
	}
	return e.Warehouse.sort(err)
}

// sort marks this database's passing faults.
func (w *Warehouse) sort(err error) error {
	if ExitCode(err) == ExitFailed && !is[elsewhere](err) && w.DB.Classify(err).Class != drivers.Permanent {
		return passing{err}
	}
	return err
}

// fail completes the result of a job that did not succeed, and records it.
func (e *Engine) fail(ctx context.Context, j *job, err error) {
	j.result.Status, j.result.Err = Failed, withSamples(err)
	if ExitCode(err) == ExitRefused {
		j.result.Status = Refused
	}
	switch {
	case j.sent != nil:
		j.result.Err = fmt.Errorf("%w (whether it took effect is unknown; history is whole either way, and a rerun is safe)", err)
		return
	case j.result.Status == Failed && is[*drivers.StepError](err) && j.writes:
		j.result.Err = fmt.Errorf("%w (rolled back)", err)
	}
	if j.result.Status == Failed {
		j.result.Counts, j.found = Counts{}, drivers.Findings{}
	}
	if !j.writes || j.audited || !e.isReady() {
		return
	}
	tidy, cancel := drivers.Graceful(ctx)
	defer cancel()
	run, facts := j.run, cmp.Or(j.facts, &planner.Facts{Entity: j.entity})
	run.Time = j.result.LoadTime
	conn, failure := e.Warehouse.Connect(tidy)
	if failure == nil {
		failure = errors.Join(conn.Exec(tidy, e.site().Outcome(j.command, facts, run, j.result.Status, e.reason(ctx, err), j.found.Measures)), conn.Close())
	}
	if failure != nil {
		j.result.Notes = append(j.result.Notes, "the audit row could not be written")
	}
}

// reason describes a failure for the audit table, without the data that messages may quote.
func (e *Engine) reason(ctx context.Context, err error) string {
	step := ""
	if failed, ok := errors.AsType[*drivers.StepError](err); ok {
		step = failed.Step + ": "
	}
	switch code := e.Warehouse.DB.Classify(err).Code; {
	case is[planner.Refusal](err), is[*drivers.Refusal](err):
		return err.Error()
	case errors.Is(err, drivers.ErrBadData):
		return step + "a file or another database delivered bad data"
	case errors.Is(err, drivers.ErrBusy):
		return drivers.ErrBusy.Error()
	case ExitCode(err) == ExitUsage:
		return "the model or the command line does not fit the source"
	case ctx.Err() != nil:
		return step + context.Cause(ctx).Error()
	case code != "":
		return step + "error " + code
	}
	return step + "failed; the run's own output has the cause"
}
