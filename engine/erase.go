package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/maintain"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// EraseOptions are the flags of an erase. Columns names attributes to set to NULL, in place of removing rows.
type EraseOptions struct {
	Columns []string
	DryRun  bool
}

// Erase removes a key from an entity and its satellites.
func (e *Engine) Erase(ctx context.Context, entity *model.Entity, key []string, options EraseOptions) Result {
	family := append([]*model.Entity{entity}, e.Project.Where(func(other *model.Entity) bool { return other != entity && maintain.ErasesWith(entity, other) })...)
	result, shares := e.erase(ctx, family, maintain.Request{Key: key}, options,
		"there is no such key, so nothing was erased; check its spelling, unless it has been erased before")
	var notes []string
	for _, share := range slices.Backward(shares) {
		notes = append(notes, share.Notes...)
	}
	result.Notes = slices.Concat(notes, result.Notes, e.otherHolders(entity))
	return result
}

// EraseWhere removes the keys whose history holds a value in a column: from those of the entities that store the
// column, and from the vault entities that are built on them. It gives a result for each entity that had any.
func (e *Engine) EraseWhere(ctx context.Context, entities []*model.Entity, column, value string, options EraseOptions) ([]Result, error) {
	r := maintain.Request{Column: column, Value: value}
	_, err := e.onWarehouse(ctx, func(s *session) error {
		var names []dialect.Name
		for _, entity := range entities {
			names = append(names, s.target.Object(entity, ""))
		}
		catalog, err := readCatalog(s.target, s.ask, names)
		r.Holders = slices.DeleteFunc(slices.Clone(entities), func(entity *model.Entity) bool {
			_, stores := (&layout.Table{Stored: catalog.Find(s.target.Dialect, s.target.Object(entity, ""))}).StoredColumn(column)
			return !stores
		})
		return err
	})
	if err != nil {
		return nil, err
	} else if len(r.Holders) == 0 {
		return nil, plans.Invalid("--where names the column " + column + ", which none of the entities stores")
	}
	var family []*model.Entity
	for _, entity := range e.Project.Entities {
		if slices.Contains(r.Holders, entity) || slices.ContainsFunc(family, func(base *model.Entity) bool { return maintain.BuiltOn(entity, base) }) {
			family = append(family, entity)
		}
	}
	result, shares := e.erase(ctx, family, r, options, "no key holds that value now, so nothing was erased; check its spelling, unless it has been erased before")
	return shares, result.Err
}

// erase holds the locks of a whole family, so that no load can copy a key from one to another meanwhile. It gives the
// share of each entity that has something to report.
func (e *Engine) erase(ctx context.Context, family []*model.Entity, r maintain.Request, options EraseOptions, notFound plans.Refusal) (_ Result, shares []Result) {
	j := &job{command: "erase", entity: family[0], writes: !options.DryRun, alsoLocks: family[1:], catalog: e.catalogFor(family), options: load.Options{DryRun: options.DryRun}}
	r.Columns, r.DryRun = options.Columns, options.DryRun
	// found and the shares outlast a retry, which may come after a commit whose reply was lost.
	found := false
	j.body = func(s *session) error {
		plan, erasures, err := s.erasure(r)
		if err != nil {
			return err
		}
		err = s.execute(plan, func(findings drivers.Findings) {
			if s.result.Status = Erased; r.DryRun {
				s.result.Status = DryRun
			}
			if finds := slices.ContainsFunc(erasures, func(e maintain.Erasure) bool { return e.Found.In(findings.Values) > 0 }); finds || !found {
				found, shares = finds, sharesOf(erasures, findings, s.result.Status)
			}
		})
		if err == nil && !found {
			return notFound
		}
		return err
	}
	result := e.perform(ctx, j)
	if result.Err != nil && !errors.Is(result.Err, notFound) {
		shares = nil
	}
	return result, shares
}

func sharesOf(erasures []maintain.Erasure, findings drivers.Findings, status string) (shares []Result) {
	for _, e := range erasures {
		share, name, n := Result{Entity: e.Entity.Name, Status: status}, e.Entity.Name, func(count sql.Number) int64 { return count.In(findings.Values) }
		did := map[bool]string{false: "removed", true: "would remove"}[status == DryRun]
		if e.Blanked != nil {
			did += " " + strings.Join(e.Blanked.Names(), ", ") + " in"
		}
		if share.Counts = state.Evaluate(e.Counts(), findings.Values); n(e.Found) > 0 {
			share.Notes = append(share.Notes, fmt.Sprintf("%s %d row(s) from %s", did, n(e.Rows), name))
		} else if status != DryRun {
			share.Status = Unchanged
		}
		if n(e.Spared) > 0 {
			share.Notes = append(share.Notes, fmt.Sprintf("left %d key(s) of %s that have held the value, since their latest version has another: %s",
				n(e.Spared), name, strings.Join(keys(findings.Samples[name]), ", ")))
		}
		if n(e.Foreign) > 0 && status != DryRun {
			share.Notes = append(share.Notes, "the statistics of "+name+" may still quote the key; run this erase again as the table's owner")
		}
		if share.Notes != nil {
			shares = append(shares, share)
		}
	}
	return shares
}

func (s *session) erasure(r maintain.Request) (plans.Plan, []maintain.Erasure, error) {
	family := []*layout.Inspection{s.found.Inspection}
	for _, member := range s.alsoLocks {
		found, _, err := s.settle(member)
		if err != nil {
			return plans.Plan{}, nil, fmt.Errorf("%s: %w", member.Name, err)
		}
		family = append(family, found.Inspection)
	}
	for _, member := range family {
		if t := s.target; t.LastingScratch && !r.DryRun {
			names, err := t.ListScratch(t.Dialect, s.ask, t.Schema(), t.ScratchPrefix(member.Entity))
			if r.Leftovers = append(r.Leftovers, names...); err != nil {
				return plans.Plan{}, nil, fmt.Errorf("look for scratch tables: %w", err)
			}
		}
	}
	r.Attempt = s.options.Attempt
	return maintain.Erase(s.target, family, r)
}

// otherHolders names what the key may have reached and an erase from the entity leaves alone.
func (e *Engine) otherHolders(entity *model.Entity) (notes []string) {
	var names []string
	for _, other := range e.Project.Related(entity) {
		if !maintain.ErasesWith(entity, other) {
			names = append(names, other.Name)
		} else if d := other.Detection; d.RememberEarly && len(d.SourceKey) > 0 {
			notes = append(notes, "if "+other.Name+" has listed the key without ever loading it, it waits under its source_key in "+other.Table.Text+model.EarlyTable)
		}
	}
	if len(names) > 0 {
		notes = append(notes, "these may hold the key too, so erase from them separately: "+strings.Join(names, ", "))
	}
	return notes
}
