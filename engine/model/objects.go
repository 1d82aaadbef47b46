package model

import "slices"

// ownTables are ddrun's bookkeeping tables, whose names no entity may take in any schema.
var ownTables = []string{"ddrun_loads", "ddrun_entities", "ddrun_locks", "ddrun_pending"}

func objectID(schema Ident, name string) [2]string { return [2]string{fold(schema.Text), fold(name)} }

// suffixes lists what is appended to the table's name for each object that the entity can have.
func (e *Entity) suffixes() []string {
	det := e.Detection
	history := e.Kind == Store || e.Kind == Satellite
	detects, records := det.Method != None, det.Store
	if len(e.Sources) > 0 && e.Sources[0].Entity != nil {
		records = e.Sources[0].Entity.Detection.Vault
	}
	suffixes := []string{"", JournalTable}
	for _, object := range []struct {
		suffix string
		used   bool
	}{
		{CurrentView, history},
		{LatestView, history && records},
		{DetectionTable, detects},
		{HeldTable, det.Method == FullSet && det.List != nil},
		{EarlyTable, det.RememberEarly},
		{GoneTable, detects && !records},
		{DeliveredTable, e.VersionsBy != ""},
		{ResultView, e.Tracking.ResultView},
		{LoadTimesTable, e.Tracking.ChangesOnly},
	} {
		if object.used {
			suffixes = append(suffixes, object.suffix)
		}
	}
	return suffixes
}

func (b *builder) checkObjectNames() {
	owners := map[[2]string]*declaration{}
	for _, d := range b.declared {
		if !d.started {
			continue
		}
		at := d.n.get("table")
		if slices.Contains(ownTables, fold(d.Table.Text)) {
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
}
