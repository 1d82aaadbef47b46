package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// sort marks this database's passing faults, and explains a row security policy.
func (w *Warehouse) sort(err error) error {
	if policy := w.Dialect.RowSecurityError; err != nil && policy != "" && !is[elsewhere](err) && strings.Contains(err.Error(), policy) {
		return fmt.Errorf("%w (hidden rows would pass for deleted; exempt the role or, for a source or a list, set `guard: {allow_row_security: true}`)", err)
	}
	if ExitCode(err) != ExitFailed || is[elsewhere](err) {
		return err
	}
	if errors.Is(err, drivers.ErrIncomplete) || strings.Contains(err.Error(), plans.Overtaken) || w.DB.Classify(err).Class != drivers.Permanent {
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
	step, inStep := errors.AsType[*drivers.StepError](err)
	switch {
	case j.sent != nil:
		// Counts on a failure read as what was not written.
		j.result.Counts = Counts{}
		j.result.Err = fmt.Errorf("%w (outcome unknown: it may have taken effect; history is whole either way, and a rerun is safe)", err)
		return
	case j.result.Status == Failed && inStep && !step.Exposed && j.writes:
		j.result.Err = fmt.Errorf("%w (rolled back)", err)
	}
	if j.result.Status == Failed {
		j.result.Counts = Counts{}
	}
	if !j.writes || j.audited || !e.isReady() {
		return
	}
	tidy, cancel := drivers.Graceful(ctx)
	defer cancel()
	// A server that does not commit must not hold up a cancelled run. The platforms with a lease
	// need all of the grace just to start a session.
	if e.Warehouse.Dialect.Lease == 0 {
		patient, done := drivers.Patient(ctx)
		defer done()
		context.AfterFunc(patient, cancel)
	}
	run, target := j.run, e.target()
	run.Time, run.Started = j.result.LoadTime, j.started
	conn, failure := e.Warehouse.Connect(tidy)
	if failure == nil {
		plan := target.Failure(j.command, j.entity, j.result.Status, e.reason(ctx, err), j.result.Counts)
		_, failure = drivers.Executor{Conn: conn, Spell: target.Spell}.Run(tidy, plan, run.Values())
		failure = errors.Join(failure, conn.Close())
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
	case is[plans.Refusal](err), is[*drivers.Refusal](err):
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
