package drivers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/ddrun/ddrun/plans"
)

// Executor runs plans on one session.
type Executor struct {
	Conn Conn
	// Feeds supplies the rows of ingest steps.
	Feeds map[string]Rows
	// Fetch supplies those of an ingest step that asks for some keys.
	Fetch func(keys []Row) Rows
	// List takes each row of a list step, with the step's name.
	List func(step string, row Row) error
	// Spell writes a parameter's value as SQL, and NULL for no text.
	Spell func(kind plans.Kind, value string) string
	// Confirm fails if the lock is no longer held, and Reinspect if an input's columns have changed.
	Confirm, Reinspect func(context.Context) error
	Progress           func(step string)
}

// Findings are what a plan read, sampled and noted, as far as it got.
type Findings struct {
	Values  plans.Values
	Samples map[string][][]string
	Notes   []string
	// Stopped says that a step ended the plan early.
	Stopped bool
}

// Refusal is a check that failed. Reason quotes no data, and Samples are the rows behind it.
type Refusal struct {
	Reason  string
	Samples [][]string
}

func (r *Refusal) Error() string { return r.Reason }

// StepError is a step that failed.
type StepError struct {
	Step string
	Err  error
	// Exposed says that history may have changed: the step was the commit, or a write outside any
	// transaction.
	Exposed bool
}

func (e *StepError) Error() string { return e.Step + ": " + e.Err.Error() }
func (e *StepError) Unwrap() error { return e.Err }

// Run executes the plan with some values given. An open transaction is rolled back on any error.
func (x Executor) Run(ctx context.Context, plan plans.Plan, given plans.Values) (Findings, error) {
	found := Findings{Values: plans.Values{}, Samples: map[string][][]string{}}
	maps.Copy(found.Values, given)
	open := false
	defer func() {
		tidy, cancel := Graceful(ctx)
		defer cancel()
		// Where DDL commits, a DROP would commit what the rollback failed to take back. Closing the
		// session rolls back too, and the next run replaces scratch tables.
		if open && x.Conn.Rollback(tidy) != nil {
			return
		}
		for _, statement := range plan.Cleanup {
			_ = x.Conn.Exec(tidy, statement)
		}
	}()
	transact := func(atomic bool) error {
		if atomic == open {
			return nil
		}
		if err := context.Cause(ctx); err != nil {
			return &StepError{Step: "before the commit", Err: err}
		}
		// Interrupting a commit makes its outcome unknown, so that is the last resort.
		patient, cancel := Patient(ctx)
		defer cancel()
		if open = atomic; atomic {
			return wrap("begin", x.Conn.Begin(patient), false)
		}
		err := x.Conn.Commit(patient)
		// An interrupted Postgres reports success, although no standby has the commit yet.
		if cause := context.Cause(patient); cause != nil {
			err = fmt.Errorf("no answer from the server: %w", cause)
		}
		return wrap("commit", err, true)
	}
	for _, phase := range plan.Phases {
		if err := transact(phase.Atomic); err != nil {
			return found, err
		}
		for _, step := range phase.Steps {
			if err := x.step(ctx, step, &found); err != nil {
				if cause := context.Cause(ctx); cause != nil {
					err = cause
				}
				return found, wrap(step.Name, err, phase.Lasting && !phase.Atomic)
			}
		}
	}
	return found, transact(false)
}

func wrap(step string, err error, exposed bool) error {
	var refusal *Refusal
	if err == nil || errors.As(err, &refusal) {
		return err
	}
	return &StepError{Step: step, Err: err, Exposed: exposed}
}

func (x Executor) step(ctx context.Context, step plans.Step, found *Findings) error {
	if found.Stopped || slices.ContainsFunc(step.When, func(c plans.Condition) bool { return !c.Holds(found.Values) }) {
		return nil
	}
	if x.Progress != nil && step.SQL+step.Feed != "" && step.Action != plans.Sample && step.Action != plans.List {
		x.Progress(step.Name)
	}
	sql := found.Values.Bind(step.SQL, x.Spell)
	var rows [][]string
	var err error
	switch step.Action {
	case plans.Execute:
		return x.Conn.Exec(ctx, sql)
	case plans.Ingest:
		return x.ingest(ctx, step, found.Values)
	case plans.Confirm:
		if sql == "" {
			return x.Confirm(ctx)
		}
		if rows, err = samples(ctx, x.Conn, sql); len(rows) > 0 {
			return errors.New(plans.Overtaken)
		}
		return err
	case plans.Reinspect:
		return x.Reinspect(ctx)
	case plans.Measure:
		return measure(ctx, x.Conn, sql, found.Values, step.Columns, step.Texts...)
	case plans.Sample:
		found.Samples[step.Name], err = samples(ctx, x.Conn, sql)
		return err
	case plans.List:
		return x.Conn.Query(ctx, sql, func(row Row) error { return x.List(step.Name, row) })
	case plans.Note:
		found.Notes = append(found.Notes, found.Values.Say(step.Message))
		return nil
	case plans.Stop:
		found.Stopped = true
		return nil
	case plans.Check:
		if sql != "" {
			if rows, err = samples(ctx, x.Conn, sql); err != nil || len(rows) == 0 {
				return err
			}
		}
		return &Refusal{Reason: found.Values.Say(step.Message), Samples: rows}
	}
	return fmt.Errorf("unknown action %q", step.Action)
}

// measure names the values in a query's one row. All but the texts have to be whole numbers, or NULL.
func measure(ctx context.Context, conn Conn, sql string, into plans.Values, names []string, texts ...string) error {
	rows, err := collect(ctx, conn, sql, "", 2)
	if err != nil {
		return err
	}
	if len(rows) != 1 || len(rows[0]) != len(names) {
		return fmt.Errorf("expected one row of %d values, got %d rows", len(names), len(rows))
	}
	for i, name := range names {
		into[name] = rows[0][i]
		if _, err := strconv.ParseInt(cmp.Or(into[name], "0"), 10, 64); err != nil && !slices.Contains(texts, name) {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
	return nil
}

// Collect returns a small result whole, with NULL as "".
func Collect(ctx context.Context, conn Conn, sql string) ([][]string, error) {
	return collect(ctx, conn, sql, "", -1)
}

// maxSamples bounds what is kept of a check whose query has no limit of its own.
const maxSamples = 100

var errEnough = errors.New("enough rows")

func samples(ctx context.Context, conn Conn, sql string) ([][]string, error) {
	return collect(ctx, conn, sql, "NULL", maxSamples)
}

func collect(ctx context.Context, conn Conn, sql, null string, limit int) (rows [][]string, err error) {
	err = conn.Query(ctx, sql, func(row Row) error {
		if len(rows) == limit {
			return errEnough
		}
		values := make([]string, len(row))
		for i, v := range row {
			if values[i] = v.String; !v.Valid {
				values[i] = null
			}
		}
		rows = append(rows, values)
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return rows, err
}
