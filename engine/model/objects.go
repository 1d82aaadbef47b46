package model

import (
	"slices"
	"strings"
)

// The tables that all entities share. Rows are only inserted, since updates by different entities
// would conflict on some platforms.
const (
	AuditTable    = "ddrun_loads"
	RegistryTable = "ddrun_entities"
	LocksTable    = "ddrun_locks"
	PendingTable  = "ddrun_pending"
)

// The suffixes of the objects beside an entity's table.
const (
	CurrentView    = "_current"
	LatestView     = "_latest"
	ResultView     = "_result"
	DetectionTable = "_deletedetection"
	JournalTable   = "_journal"   // overwritten values, for undo
	HeldTable      = "_held"      // real values of keys that a keep list deleted
	EarlyTable     = "_early"     // remember_early
	GoneTable      = "_gone"      // deletes for satellites, where the store records none
	DeliveredTable = "_delivered" // every row behind versions_by
	LoadTimesTable = "_loadtimes" // storage: changes
	QualityTable   = "_quality"   // each load's failures by rule
	OrderingTable  = "_ordering"  // each key's best position under order_by
)

// The names above, by kind. No entity may take that of a shared table, in any schema.
var (
	SharedTables = []string{AuditTable, RegistryTable, LocksTable, PendingTable}
	Views        = []string{CurrentView, LatestView, ResultView}
	SideTables   = []string{DetectionTable, HeldTable, EarlyTable, GoneTable, DeliveredTable, LoadTimesTable, OrderingTable, QualityTable, JournalTable}
)

func objectID(schema Ident, name string) [2]string { return [2]string{fold(schema.Text), fold(name)} }

// Wants reports whether the model asks for the view or side table with this suffix. The journal and
// the latest view also depend on the entity's columns, so for them it means "may have".
func (e *Entity) Wants(suffix string) bool {
	det := e.Detection
	switch suffix {
	case CurrentView:
		return e.Kind == Store || e.Kind == Satellite
	case LatestView:
		return e.Wants(CurrentView) && e.RecordsDeletes()
	case ResultView:
		return e.Tracking.ResultView
	case DetectionTable:
		return det.Method != None
	case HeldTable:
		return det.Method == FullSet && det.List != nil && e.RecordsDeletes() && e.VersionsBy == ""
	case EarlyTable:
		return det.RememberEarly
	case GoneTable:
		return det.Method != None && !e.RecordsDeletes()
	case DeliveredTable:
		return e.VersionsBy != ""
	case LoadTimesTable:
		return e.Tracking.ChangesOnly
	case QualityTable:
		return e.Quality != nil
	case OrderingTable:
		return e.OrdersAcrossLoads()
	}
	return suffix == JournalTable
}

// RecordsDeletes reports whether a delete shows in the entity's own table.
func (e *Entity) RecordsDeletes() bool {
	if e.Fed() {
		return e.Sources[0].Entity.Detection.Vault || e.HasGroups()
	}
	return e.HasGroups() || e.Detection.Method != None && (e.Detection.Store || e.Kind != Store)
}

// Fed reports whether this is a satellite that takes a store's deletes as well as its rows. That needs the store's own
// key, since a tombstone has placeholders in all other columns.
func (e *Entity) Fed() bool {
	if e.Kind != Satellite || e.Effectivity || len(e.Sources) == 0 || e.Sources[0].Entity == nil {
		return false
	}
	source := e.Sources[0]
	key := slices.Concat(source.Key, e.MultiActiveKey)
	return sameNames(key, source.Entity.Key) && sameNames(source.Entity.Key, key) &&
		!slices.ContainsFunc(source.Derived, func(d Derived) bool { return HasName(key, d.Name) })
}

// HasGroups reports whether a delivered row ends those others of its group that are not delivered: the other partner
// of its driving key, or the rest of its parent key's set.
func (e *Entity) HasGroups() bool { return e.Effectivity || e.MultiActiveKey != nil }

// suffixes lists what is appended to the table's name for each object that the entity can have.
func (e *Entity) suffixes() []string {
	wanted := slices.DeleteFunc(slices.Concat(Views, SideTables), func(suffix string) bool { return !e.Wants(suffix) })
	return append([]string{""}, wanted...)
}

// claimObjectNames returns the entity that owns each table and view, and reports names that clash.
func (b *builder) claimObjectNames() map[[2]string]*declaration {
	owners := map[[2]string]*declaration{}
	for _, d := range b.declared {
		if !d.started {
			continue
		}
		at := d.n.get("table")
		if slices.Contains(SharedTables, fold(d.Table.Text)) {
			d.fail(at, "%s is the name of one of ddrun's own tables; set another with table", show(d.Table.Text))
		}
		for _, suffix := range d.suffixes() {
			name := d.Table.Text + suffix
			id := objectID(d.Schema, name)
			if other := owners[id]; other != nil {
				d.fail(at, "%s is also an object of the entity %s (%s); give one of them another table or schema", show(name), show(other.Name), other.Where)
				break
			}
			owners[id] = d
		}
	}
	return owners
}

// Knows reports whether an entity reads a table, or whether that is one of ddrun's own. url is empty for the warehouse.
func (p *Project) Knows(url string, table []Ident) bool {
	name := table[len(table)-1].Text
	inSchema := func(other []Ident) bool {
		return len(other) == 0 || len(table) == 1 || strings.EqualFold(other[len(other)-1].Text, table[len(table)-2].Text)
	}
	return slices.Contains(SharedTables, fold(name)) || slices.ContainsFunc(p.Entities, func(e *Entity) bool {
		owns := url == "" && inSchema([]Ident{e.Schema}) &&
			slices.ContainsFunc(e.suffixes(), func(suffix string) bool { return strings.EqualFold(e.Table.Text+suffix, name) })
		return owns || slices.ContainsFunc(e.Inputs(), func(s Source) bool {
			n := len(s.Table)
			return n > 0 && s.Database == url && strings.EqualFold(s.Table[n-1].Text, name) && inSchema(s.Table[:n-1])
		})
	})
}
