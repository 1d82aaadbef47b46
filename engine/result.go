package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// The statuses of a result.
const (
	Loaded    = "loaded"
	Unchanged = "unchanged"
	DryRun    = "dry_run"
	Refused   = "refused"
	Failed    = "failed"
	Skipped   = "skipped"
	Migrated  = "migrated"
	Undone    = "undone"
	Erased    = "erased"
	Verified  = "verified"
	Valid     = "valid"
)

// The exit statuses.
const (
	ExitFailed  = 1
	ExitUsage   = 2
	ExitRefused = 3
	ExitRetry   = 75
)

// Counts are a load's numbers.
type Counts = state.Counts[int64]

// AddCounts adds up the counts of two loads.
func AddCounts(a, b Counts) Counts { return state.Plus(a, b) }

// Result is what one command did to one entity.
type Result struct {
	Entity, Status string
	LoadTime       time.Time
	Duration       time.Duration
	Err            error
	Counts
	// Notes are for the user: new columns, hints.
	Notes []string
	// Samples holds some keys of a dry run, by count.
	Samples map[string][]string
}

// ExitCode is the exit status that this result alone would give.
func (r Result) ExitCode() int {
	if r.Status == Skipped {
		return 0
	}
	return ExitCode(r.Err)
}

// passing marks an error that a later run may not meet.
type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

// ExitCode sorts any error of this package or of the model.
func ExitCode(err error) int {
	switch {
	case err == nil:
		return 0
	case is[plans.Invalid](err), is[model.Problems](err):
		return ExitUsage
	case is[plans.Refusal](err), is[*drivers.Refusal](err), errors.Is(err, drivers.ErrBadData):
		return ExitRefused
	case is[passing](err), errors.Is(err, drivers.ErrBusy):
		return ExitRetry
	}
	return ExitFailed
}

// keys spells sample rows, with long values cut.
func keys(rows [][]string) []string {
	spelled := make([]string, len(rows))
	for i, row := range rows {
		for j, value := range row {
			row[j] = plans.OneLine(fmt.Sprintf("%.100s", value))
		}
		if spelled[i] = strings.Join(row, ", "); len(row) > 1 {
			spelled[i] = "(" + spelled[i] + ")"
		}
	}
	// Shorter first puts numbers in their order.
	slices.SortFunc(spelled, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return spelled
}

// withSamples adds to a refusal the rows behind it, which are for the user and not for the audit.
func withSamples(err error) error {
	if refusal, ok := errors.AsType[*drivers.Refusal](err); ok && len(refusal.Samples) > 0 {
		return fmt.Errorf("%w. For example: %s", err, strings.Join(keys(refusal.Samples), ", "))
	}
	return err
}
