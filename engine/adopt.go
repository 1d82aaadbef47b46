package engine

import (
	"context"
	"fmt"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/adopt"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// AdoptOptions say where another tool's history is.
type AdoptOptions struct {
	From, Format, TimeZone string
	// Columns maps roles, such as valid_from, to the history's own names for them.
	Columns map[string]string
	DryRun  bool
}

// Adopt copies another tool's history into an entity that has none.
func (e *Engine) Adopt(ctx context.Context, entity *model.Entity, options AdoptOptions) Result {
	from, err := model.ParseName(options.From)
	if err != nil {
		return Result{Entity: entity.Name, Status: Failed, Err: plans.Invalid(err.Error())}
	}
	j := &job{command: "adopt", entity: entity, writes: !options.DryRun, also: from, options: load.Options{DryRun: options.DryRun}}
	j.body = func(s *session) error {
		planned, err := s.adoption(options)
		if err != nil {
			return err
		}
		return s.execute(planned.Plan, func(findings drivers.Findings) {
			s.reportLoad(planned, findings)
			s.result.LoadTime, _ = plans.ParseTime(findings.Values["load_time"]) // one past the year 9999 has been refused
		})
	}
	return e.perform(ctx, j)
}

// adoption surveys the other tool's history, and plans its copying.
func (s *session) adoption(options AdoptOptions) (planned load.Planned, err error) {
	if err := s.inspectInputs(); err != nil {
		return planned, err
	}
	history, err := relation(s.target, s.ask, s.found.Catalog, model.Source{Table: s.also})
	if err != nil {
		return planned, err
	}
	origin, read := adopt.Origin{History: history, Format: options.Format, Zone: options.TimeZone, Columns: options.Columns}, adopt.Read
	if adopt.IsVault(options.Format) {
		if read = adopt.ReadSatellite; s.entity.Kind != model.Satellite {
			return adopt.PlanKeys(s.target, s.found.Inspection, origin, s.options)
		}
	}
	adoption, err := read(s.target, s.found.Inspection, origin)
	if err != nil {
		return planned, err
	}
	survey, inclusive, err := adoption.Survey()
	if err != nil {
		return planned, err
	}
	surveyed, err := s.runPlan(survey, s.found.values)
	if is[*drivers.StepError](err) {
		return planned, fmt.Errorf("read %s: %w", options.From, err)
	} else if err != nil {
		return planned, err
	}
	planned, err = adoption.Plan(inclusive.In(surveyed.Values) > 0, s.options)
	planned.Notes = append(planned.Notes, surveyed.Notes...)
	return planned, err
}

// Formats lists the tools whose history can be adopted.
func Formats() []string { return adopt.Formats() }
