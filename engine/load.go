package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Allowance is --allow-deletes.
type Allowance = state.Allowance

// LoadOptions are the flags of a load.
type LoadOptions struct {
	// Time is the load time; the zero time asks the database's clock.
	Time          time.Time
	RunID         string
	DryRun, NoDDL bool
	// Full reads the whole source, whatever its cursor or change feed says.
	Full         bool
	AllowDeletes Allowance
	// Slices adds slices to a PartialSet load, and Source replaces an entity's file pattern.
	Slices []map[string]string
	Source string
	// Keys, if set, hears of each key that a dry run would change, even if the guard would refuse it. Under Parallel
	// it is called concurrently.
	Keys func(Change) error
	// Parallel is how many entities load at once.
	Parallel int
}

// entitiesPerFlush keeps an embedded database from holding the changes to a thousand entities in memory.
const entitiesPerFlush = 100

// Load loads entities, which come in the project's order. An entity waits for those of them that it
// needs, and is skipped if one fails. each is called once per entity, and never concurrently.
func (e *Engine) Load(ctx context.Context, entities []*model.Entity, options LoadOptions, each func(Result)) {
	options.Parallel = min(options.Parallel, len(entities))
	var reporting sync.Mutex
	catalog := e.catalogFor(entities)
	outcomes := map[*model.Entity]func() Result{}
	for _, entity := range entities {
		outcomes[entity] = sync.OnceValue(func() (r Result) {
			defer func() {
				reporting.Lock()
				defer reporting.Unlock()
				each(r)
			}()
			for _, need := range entity.Needs() {
				if outcome, ok := outcomes[need]; ok && outcome().Err != nil {
					return Result{Entity: entity.Name, Status: Skipped, Err: fmt.Errorf("it needs %s, which did not load", need.Name)}
				}
			}
			return e.load(ctx, entity, options, catalog)
		})
	}
	flusher, flushes := drivers.As[interface{ Flush(context.Context) error }](e.Warehouse.DB)
	var group errgroup.Group
	group.SetLimit(max(1, options.Parallel))
	for i, entity := range entities {
		if flushes && i > 0 && i%entitiesPerFlush == 0 {
			_ = group.Wait()
			_ = flusher.Flush(ctx) // this only saves memory: what was committed is safe without it
		}
		group.Go(func() error {
			outcomes[entity]()
			return nil
		})
	}
	_ = group.Wait() // failures are in the results
}

// LoadOne creates or evolves an entity's objects, and loads it.
func (e *Engine) LoadOne(ctx context.Context, entity *model.Entity, options LoadOptions) Result {
	return e.load(ctx, entity, options, nil)
}

func (e *Engine) load(ctx context.Context, entity *model.Entity, options LoadOptions, catalog *sharedCatalog) Result {
	j, err := loadJob(entity, options)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return Result{Entity: entity.Name, Status: Failed, Err: err}
	}
	j.writes, j.catalog, j.body = !options.DryRun, catalog, (*session).load
	return e.perform(ctx, j)
}

func loadJob(entity *model.Entity, options LoadOptions) (*job, error) {
	if len(options.RunID) > state.MaxRunID {
		return nil, plans.Invalid(fmt.Sprintf("--run-id is longer than %d bytes", state.MaxRunID))
	}
	if options.Source != "" {
		if len(entity.Sources) != 1 || entity.Sources[0].File == nil {
			return nil, plans.Invalid("--source needs an entity whose source is a file")
		}
		swapped, file := *entity, *entity.Sources[0].File
		file.Pattern, swapped.Sources = options.Source, slices.Clone(entity.Sources)
		swapped.Sources[0].File, entity = &file, &swapped
	}
	if entity.Err != nil {
		return nil, plans.Invalid(entity.Err.Error())
	}
	return &job{
		command: "load", entity: entity, list: options.Keys,
		options: load.Options{ListKeys: options.Keys != nil, DryRun: options.DryRun, NoDDL: options.NoDDL, Full: options.Full, Slices: options.Slices},
		run:     state.Run{RunID: options.RunID, Time: options.Time.UTC().Truncate(time.Microsecond), AllowDeletes: options.AllowDeletes, Parallel: options.Parallel},
	}, nil
}

func (s *session) load() error {
	s.result.LoadTime = s.timed().Time
	admitted, err := s.runPlan(load.Admit(s.target, s.entity, s.options), s.found.values)
	if err != nil {
		return err
	} else if admitted.Stopped {
		if s.result = (Result{Status: Unchanged, Notes: admitted.Notes}); s.options.DryRun {
			s.result.Status = DryRun
		}
		return nil
	}
	if err := s.inspectForLoad(); err != nil {
		return err
	}
	planned, err := load.Plan(s.target, s.found.Inspection, s.options)
	if err != nil {
		return err
	}
	if planned.Evolves && s.catalog != nil {
		s.catalog.forget(s.target, s.entity)
	}
	return s.execute(planned.Plan, func(findings drivers.Findings) { s.reportLoad(planned, findings) })
}

func (s *session) reportLoad(planned load.Planned, findings drivers.Findings) {
	r := &s.result
	r.Status, r.Counts, r.Notes = Unchanged, state.Evaluate(planned.Counts, findings.Values), slices.Concat(r.Notes, planned.Notes, findings.Notes)
	if s.options.DryRun {
		r.Status, r.Samples = DryRun, map[string][]string{}
		for name, rows := range findings.Samples {
			r.Samples[name] = keys(rows)
		}
	} else if planned.Changed.In(findings.Values) > 0 {
		r.Status = Loaded
	}
}
