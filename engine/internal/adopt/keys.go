package adopt

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/load"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/internal/write"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// theirHash is the working column that has the package's hash key, in lower-case hex.
var theirHash = sql.Working("ddrun_hash")

// PlanKeys copies a vault package's hub or link. Each key keeps the time and the source of its first row, and has to
// hash as it did there.
func PlanKeys(t state.Target, found *layout.Inspection, origin Origin, o load.Options) (load.Planned, error) {
	v, err := readVaultTable(t, found, origin)
	if err != nil {
		return load.Planned{}, err
	}
	in, err := v.keysInSourceShape()
	if err != nil {
		return load.Planned{}, err
	}
	adopted := v.asAdopted(func(string) bool { return true })
	adopted.Sources = []layout.Input{in}
	l, err := layout.ForLoad(t, adopted)
	if err != nil {
		return load.Planned{}, err
	}
	b := load.Begin(l, "adopt", o)
	refuseHistory(b)
	columns := slices.Concat(l.Key, l.Compared()).Plus(l.System().With(recordSource.Of("s"))).Plus(sql.Columns{from, theirHash}.Rebased("s")...)
	rows := b.Store(sql.Scratch{Name: "source", Purpose: "read and hash the keys", Columns: columns}, sql.Plain(sql.Select(columns.As(sql.Input), in.From+" s")))
	takeLatestTime(b, from.Of("s"), rows.SQL)

	b.Reading("judge")
	b.RefuseRows("check the hash keys", "some keys do not hash as they did in the history; set `hash: {profile: "+origin.Format+"}` with the package's algorithm"+
		sql.When(l.Entity.Kind == model.Link, ", list `hubs` in the order of its model, and adopt those hubs first"),
		sql.Select([]string{theirHash.Of("s")}, rows.As("s"), sql.Or(l.Key[0].Of("s")+" IS NULL", v.hex(l.Key[0], "s")+" <> "+theirHash.Of("s"))))
	all := b.Tally(rows.As("s"))
	counts, undated := state.Counts[sql.Number]{SourceRows: all.Count("source_rows"), Inserted: all.CountDistinct("inserted", theirHash.Of("s"))}, all.Count("undated", from.Of("s")+" IS NULL")
	b.Refuse("check that each key has a time", fmt.Sprintf("%s row(s) of the history have no %s", undated, v.loaded.Name), undated.Any())
	if !o.DryRun {
		row := l.Version("s", l.AsDelivered("s"))
		var ghost string
		if g := l.Ghost(l.Delivered()); g.Present() {
			ghost = sql.Select(l.Values(l.History, row), g.As("s"))
		}
		row.Loaded = from.Of("s")
		write.Commit(b, l, write.Load{Command: "adopt", Counts: counts, Changed: counts.Inserted, Memory: l.Memory(func(sql.Column) time.Time { return time.Time{} }),
			Sets: []write.ChangeSet{{Table: l.History, Detached: true, Insert: sql.UnionAll(
				sql.Select(l.Values(l.History, row), sql.Sub(l.FirstOfEach(rows, l.Key, from.Of("r")))+" s"), ghost)}}})
	}
	return load.Planned{Plan: b.Plan(), Counts: counts, Changed: counts.Inserted, Notes: l.Notes}, nil
}

// keysInSourceShape reads the natural key under the names and types of the entity's first source. A link has only
// its dependent key itself, and gets the rest from its hubs.
func (v vaultTable) keysInSourceShape() (in layout.Input, err error) {
	e, joins := v.found.Entity, ""
	var theirs sql.Columns
	for i, role := range e.Roles {
		hashKey, err := v.find(role.Name, role.Name+"_hk", role.Hub.HashKey, role.Name+"_pk", "hk_"+role.Name+"_h")
		if err != nil {
			return in, err
		}
		natural, join, err := v.naturalKey(role.Hub, hashKey, fmt.Sprint("r", i+1))
		if theirs, joins = append(theirs, natural...), joins+join; err != nil {
			return in, err
		}
	}
	own, err := layout.Pick(v.origin.History.Columns, slices.Concat(e.Key, e.DependentKey))
	if err != nil {
		return in, plans.Invalid("the history " + err.Error() + "; adopt from a view that has the entity's names")
	}
	theirs = append(theirs, v.SourceColumns(own).Rebased("h")...)
	ours, err := layout.InputColumns(v.Target, v.found, "the source", v.found.Sources[0], e.Sources[0].Key)
	zone, badZone := zoneName(v.Target, v.origin.Zone)
	if err = errors.Join(err, badZone); err != nil {
		return in, err
	}
	var natural sql.Columns
	for i, c := range ours {
		c.Type, _ = v.Common(c.Type, theirs[i].Type)
		natural = natural.Plus(c.With(retype(v.Speller, theirs[i].Type, c.Type, theirs[i].Input)))
	}
	marks := []string{from.As(inUTC(v.Speller, zone, v.loaded, v.loaded.Input)), recordSource.As(v.system.Input), theirHash.As(v.hex(v.hashKey, "h"))}
	return layout.Input{Columns: natural.Plain(), From: sql.Sub(sql.Select(append(natural.As(sql.Input), marks...), v.origin.History.From+" h"+joins, v.isReal()))}, nil
}
