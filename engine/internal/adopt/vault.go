package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// The roles that --columns gives to the columns of a vault's table, beside a link's own.
const (
	roleHashKey = "hash_key"
	roleLoaded  = "load_date"
	roleSource  = "record_source"
)

// vaultFormats has each package's usual names for two of those roles.
var vaultFormats = map[string]map[string][]string{
	"automatedv":    {roleLoaded: {"load_datetime", "load_date", "ldts"}, roleSource: {"record_source", "source", "rsrc"}},
	"datavault4dbt": {roleLoaded: {"ldts"}, roleSource: {"rsrc"}},
}

// IsVault reports whether a format is that of a Data Vault package.
func IsVault(format string) bool { return vaultFormats[strings.ToLower(format)] != nil }

// vaultTable is a hub, link or satellite of such a package, whose alias is h.
type vaultTable struct {
	state.Target
	found  *layout.Inspection
	origin Origin
	// hashKey is its own or its parent's. loaded and system have their values as their inputs.
	hashKey, loaded, system sql.Column
}

func readVaultTable(t state.Target, found *layout.Inspection, origin Origin) (v vaultTable, err error) {
	v = vaultTable{Target: t, found: found, origin: origin}
	e, usual := found.Entity, vaultFormats[strings.ToLower(origin.Format)]
	if e.Kind == model.Store || e.Kind == model.Tracking || e.Effectivity {
		return v, plans.Invalid("--format " + origin.Format + " is for a hub, a link or a satellite with attributes")
	}
	roles := []string{roleHashKey, roleLoaded, roleSource}
	for _, role := range e.Roles {
		roles = append(roles, strings.ToLower(role.Name))
	}
	for _, role := range slices.Sorted(maps.Keys(origin.Columns)) {
		if !slices.Contains(roles, role) {
			return v, plans.Invalid("--columns takes " + strings.Join(roles, "=NAME, ") + "=NAME here, not " + role)
		}
	}
	owner := layout.KeyOwner(e)
	if v.hashKey, err = v.find(roleHashKey, owner.HashKey, owner.Name+"_hk", owner.Name+"_pk", "hk_"+owner.Name, string(owner.Kind)+"_hk"); err != nil {
		return v, err
	}
	if v.system, err = v.find(roleSource, usual[roleSource]...); err != nil {
		return v, err
	}
	v.system.Input = t.Text(v.system.Type, v.system.Input)
	if v.loaded, err = v.find(roleLoaded, usual[roleLoaded]...); err != nil {
		return v, err
	}
	v.loaded.Input, err = t.AsTimestamp(v.loaded)
	return v, err
}

// find takes the column that --columns gives a role, or else the first of some likely ones.
func (v vaultTable) find(role string, likely ...string) (sql.Column, error) {
	if given := v.origin.Columns[strings.ToLower(role)]; given != "" {
		likely = []string{given}
	}
	likely = sql.Given(likely...)
	for _, name := range likely {
		if i, ok := sql.Lookup(v.origin.History.Columns, name); ok {
			c := v.Column(v.origin.History.Columns[i].Name, v.origin.History.Columns[i].Type)
			return c.With(c.Of("h")), nil
		}
	}
	_, err := layout.Pick(v.origin.History.Columns, likely[:1])
	return sql.Column{}, plans.Invalid(fmt.Sprintf("the history %s; name the right one with --columns %s=NAME", err, role))
}

// hex is a hash key in one spelling, however it is stored.
func (v vaultTable) hex(c sql.Column, alias string) string {
	return "LOWER(" + v.Text(c.Type, c.Of(alias)) + ")"
}

// isReal holds for a row that is none of the packages' ghost records, whose keys are all zeros or all f's.
func (v vaultTable) isReal() string {
	key := v.hex(v.hashKey, "h")
	return sql.And(key+" NOT LIKE '"+strings.Repeat("0", 32)+"%'", key+" NOT LIKE '"+strings.Repeat("f", 32)+"%'")
}

// naturalKey joins a hub or link of ddrun's by a hash key of the history's, and gives its natural key.
func (v vaultTable) naturalKey(owner *model.Entity, hashKey sql.Column, alias string) (natural sql.Columns, join string, err error) {
	stored := v.found.Catalog.Find(v.Dialect, v.Object(owner, ""))
	if stored == nil {
		return nil, "", plans.Refusal("adopt " + owner.Name + " first, since the natural keys come from there")
	}
	columns, err := layout.Pick(stored.Columns, append([]string{layout.HashKeyName(owner)}, layout.NaturalNames(owner)...))
	if err != nil {
		return nil, "", fmt.Errorf("%s %w", owner.Name, err)
	}
	all := v.SourceColumns(columns).Rebased(alias)
	return all[1:], sql.LeftJoin(v.Qualify(stored.Name)+" "+alias, v.hex(all[0], alias)+" = "+v.hex(hashKey, "h")), nil
}

// asAdopted is the entity as it reads the history: from one source, which has no rules to judge it by and brings its
// own source system. It keeps the derived columns that the history does not have.
func (v vaultTable) asAdopted(has func(column string) bool) *layout.Inspection {
	found, e := *v.found, *v.found.Entity
	source := e.Sources[0]
	source.Derived = slices.DeleteFunc(slices.Clone(source.Derived), func(d model.Derived) bool { return has(d.Name) })
	source.System, source.SystemColumn = cmp.Or(source.System, "adopted"), ""
	e.Sources, e.Quality = []model.Source{source}, nil
	in := found.Sources[0]
	if own := len(in.Columns) - len(v.found.Entity.Sources[0].Derived); in.Own != nil {
		derived := in.Columns[own:]
		in = in.WithDerived(slices.DeleteFunc(slices.Clone(derived), func(c plans.Column) bool { return !has(c.Name) }))
		in.Own = nil
		in = in.WithDerived(slices.DeleteFunc(slices.Clone(derived), func(c plans.Column) bool { return has(c.Name) }))
	}
	found.Entity, found.Sources = &e, []layout.Input{in}
	return &found
}

// The working column of a satellite's record source.
var recordSource = sql.Working("ddrun_system")

// Each set of a parent key's rows lasts until the next.
const satelliteQuery = `
SELECT {natural_key},
  {payload},
  {system} AS ddrun_system,
  {loaded} AS {valid_from},
  n.ddrun_next AS {valid_to}
FROM {history} h
JOIN (
  SELECT t.ddrun_key, t.ddrun_time, LEAD(t.ddrun_time) OVER (PARTITION BY t.ddrun_key ORDER BY t.ddrun_time) AS ddrun_next
  FROM (SELECT DISTINCT {hash_key} AS ddrun_key, {loaded} AS ddrun_time FROM {history} h) t
) n ON n.ddrun_key = {hash_key} AND n.ddrun_time = {loaded}
{join_parent}
WHERE {is_real}`

// ReadSatellite reads a vault package's satellite as a history whose versions have ends and natural keys.
func ReadSatellite(t state.Target, found *layout.Inspection, origin Origin) (*Adoption, error) {
	v, err := readVaultTable(t, found, origin)
	if err != nil {
		return nil, err
	}
	e := found.Entity
	stored, join, err := v.naturalKey(e.Parent, v.hashKey, "p")
	if err != nil {
		return nil, err
	}
	var natural sql.Columns
	for i, name := range e.Sources[0].Key {
		natural = natural.Plus(t.Column(t.FoldPlain(name), stored[i].Type).With(stored[i].Input))
	}
	start, end := t.OwnColumn("ddrun_since", sql.Timestamp), t.OwnColumn("ddrun_until", sql.Timestamp)
	payload := t.SourceColumns(origin.History.Columns).Without(v.hashKey, v.loaded, v.system).Where(func(c sql.Column) bool {
		_, isKey := sql.Lookup(natural.Plain(), c.Name)
		return !isKey
	})
	history := layout.Input{Columns: slices.Concat(natural, payload).Plus(start, end).Plain(), From: sql.Sub(sql.Fill(satelliteQuery, sql.Args{
		"natural_key": natural.As(sql.Input), "payload": payload.Of("h"), "system": v.system.Input, "loaded": v.loaded.Input, "valid_from": start.Quoted,
		"valid_to": end.Quoted, "history": origin.History.From, "hash_key": v.hashKey.Input, "join_parent": strings.TrimPrefix(join, sql.Break), "is_real": v.isReal(),
	}))}
	if v.loaded.Type.Kind == plans.TimestampTZ {
		origin.Zone = ""
	}
	a, err := Read(t, v.asAdopted(func(column string) bool {
		_, has := sql.Lookup(history.Columns, column)
		return has
	}), Origin{history, "sqlmesh", origin.Zone, map[string]string{roleFrom: start.Name, roleTo: end.Name, roleDeleted: noMarker}})
	if err == nil {
		a.hasSystem, a.orphans = true, sql.Select([]string{v.hex(v.hashKey, "h") + " AS ddrun_key"}, origin.History.From+" h"+join,
			v.isReal(), "p."+t.OwnColumn(t.Project.Naming.LoadTime, sql.Timestamp).Quoted+" IS NULL")
	}
	return a, err
}
