package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Run plays the scenario in the schema, which is an unquoted name, and leaves nothing behind. See
// NewStage for a schema that exists already, as it must on Oracle.
func (s Scenario) Run(ctx context.Context, w *engine.Warehouse, schema string) (err error) {
	for _, need := range s.Needs {
		if has, err := offers(ctx, w, need); err != nil {
			return err
		} else if !has {
			return fmt.Errorf("%w on %s: it needs %s", ErrSkipped, w.Dialect.Name, need)
		}
	}
	stage, err := NewStage(ctx, w, schema)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stage.Close(ctx)) }()
	if err := stage.Arrange(ctx, s.Setup); err != nil {
		return err
	}
	for i, step := range s.Steps {
		if err := stage.Do(ctx, step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func offers(ctx context.Context, w *engine.Warehouse, need string) (bool, error) {
	d := w.Dialect
	local := func(spelling string) plans.Type { return d.Local(plans.ParseType(spelling, nil)) }
	switch need {
	case "empty_string":
		conn, err := w.Connect(ctx)
		if err != nil {
			return false, err
		}
		rows, err := drivers.Collect(ctx, conn, "SELECT CASE WHEN '' IS NULL THEN 0 ELSE 1 END AS n "+d.Dual)
		return len(rows) == 1 && rows[0][0] == "1", errors.Join(err, conn.Close())
	case "widening":
		return d.Widen != nil && d.Widen(d, "t", "c", local("decimal(6,3)"), local("decimal(12,3)")) != "", nil
	}
	if names := strings.Split(need, " or "); slices.Contains(dialect.Names(), names[0]) {
		return slices.Contains(names, d.Name), nil
	}
	want := plans.ParseType(need, nil)
	if want.Kind == plans.Other {
		return false, fmt.Errorf("unknown need %q", need)
	}
	return local(need).Kind == want.Kind && (want.Kind != plans.Text || local(need).Size == want.Size), nil
}

// Do plays one step.
func (s *Stage) Do(ctx context.Context, step Step) error {
	if err := s.Arrange(ctx, step.Setup); err != nil {
		return err
	}
	for _, name := range strings.Fields(cmp.Or(step.Load, step.Migrate, step.Undo, step.Erase, step.Verify, step.Adopt)) {
		entity, err := s.Entity(name)
		if err != nil {
			return err
		}
		result, err := s.execute(ctx, entity, step.Command)
		if err == nil {
			err = step.judge(result)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return s.Check(ctx, step.Expect)
}

func (s *Stage) execute(ctx context.Context, entity *model.Entity, c Command) (result engine.Result, err error) {
	var at time.Time
	if c.At != "" {
		if at, err = parseTime(c.At); err != nil {
			return result, err
		}
	}
	switch {
	case c.Migrate != "":
		return s.Engine.Migrate(ctx, entity), nil
	case c.Undo != "":
		return s.Engine.Undo(ctx, entity, engine.UndoOptions{To: at, DryRun: c.DryRun}), nil
	case c.Where != "":
		column, value, _ := strings.Cut(c.Where, "=")
		shares, err := s.Engine.EraseWhere(ctx, s.Engine.Project.Entities, column, value, engine.EraseOptions{Columns: c.Blank, DryRun: c.DryRun})
		result = engine.Result{Status: engine.Refused, Err: err}
		for _, share := range shares {
			if result.Notes = append(result.Notes, share.Notes...); share.Entity == entity.Name && err == nil {
				result.Status, result.Counts = share.Status, share.Counts
			}
		}
		return result, nil
	case c.Erase != "":
		return s.Engine.Erase(ctx, entity, c.Key, engine.EraseOptions{Columns: c.Blank, DryRun: c.DryRun}), nil
	case c.Verify != "":
		return s.Engine.Verify(ctx, entity), nil
	case c.Adopt != "":
		return s.Engine.Adopt(ctx, entity, engine.AdoptOptions{
			From: s.expand("stage." + c.From), Format: c.Format, TimeZone: c.TimeZone, Columns: c.Mapping, DryRun: c.DryRun,
		}), nil
	}
	options := engine.LoadOptions{Time: at, RunID: c.RunID, DryRun: c.DryRun, Full: c.Full, AllowDeletes: c.AllowDeletes, Slices: c.Slices}
	if c.Source != "" {
		options.Source = filepath.Join(filepath.Dir(s.Config), c.Source)
	}
	return s.Engine.LoadOne(ctx, entity, options), nil
}
