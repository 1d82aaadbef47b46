package layout

import (
	"fmt"

	"github.com/ddrun/ddrun/engine/internal/hashkey"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// A version's labels are there for those who join to it, and follow from its key and its start. One is the version
// key. The other comes with `first_valid_from`: the start then moves to a column of its own, which ValidFrom stands
// for, and the column that users know as valid-from becomes the label Opening.

const startName = "bg_starttimestamp"

var versionKeyOwner = &model.Entity{Hash: model.Hash{Algorithm: "sha256"}}

// noteLabels puts the settings into the definition. A version key stays, since others may hold its values.
func (l *Layout) noteLabels() error {
	e, d := l.Entity, &l.Definition
	switch _, taken := l.History.StoredColumn(e.VersionKey); {
	case e.VersionKey == "" || l.Same(l.Fold(d.VersionKey), l.Fold(e.VersionKey)):
	case d.VersionKey != "":
		return plans.Refusal(fmt.Sprintf("`version_key` changed from %s to %s; change it back, and rename the column in a view", d.VersionKey, e.VersionKey))
	case taken:
		return plans.Refusal(fmt.Sprintf("%s has a column %s already; give `version_key` another name", l.History.Name, e.VersionKey))
	default:
		d.VersionKey = e.VersionKey
	}
	if d.FirstValidFrom = ""; e.FirstValidFrom != nil {
		d.FirstValidFrom = e.FirstValidFrom.Format(plans.TimeLayout)
	}
	return nil
}

func (l *Layout) addLabels(own ownColumn) {
	if !l.ValidFrom.Present() || !l.Kind.LoadsAttributes() {
		return
	}
	if start := own(startName, sql.Timestamp, l.Definition.FirstValidFrom != ""); start.Present() {
		l.Opening, l.ValidFrom = l.ValidFrom, start
	}
	if name := l.Definition.VersionKey; name != "" {
		l.VersionKey = own(name, hashkey.Type(l.Speller, versionKeyOwner.Hash), true)
	}
}

// Labels is those of the two columns that the entity has.
func (l *Layout) Labels() sql.Columns { return sql.Those(l.Opening, l.VersionKey) }

// LabelsID tells one way to label the rows from another.
func (l *Layout) LabelsID() string {
	return sql.When(len(l.Labels()) > 0, sql.Digest(append(l.Labels().Names(), l.Definition.FirstValidFrom)...))
}

// NeedsLabels reports whether stored rows may lack their labels, or have those of other settings.
func (l *Layout) NeedsLabels() bool {
	return l.History.Stored != nil && len(l.Labels()) > 0 && l.LabelsID() != l.Found.Remembered().Labels
}

// Label is a label's value for the row called alias, given its start and the condition that it is its key's first.
func (l *Layout) Label(c sql.Column, alias, start, isFirst string) string {
	if c.Is(l.VersionKey) {
		return hashkey.Of(l.Speller, versionKeyOwner, l.Key.Rebased(alias).Plus(l.ValidFrom.With(start)))
	} else if l.Definition.FirstValidFrom == "" || isFirst == "" {
		return start
	}
	earliest := l.Literal(sql.Timestamp, l.Definition.FirstValidFrom)
	return sql.Case(sql.And(isFirst, start+" > "+earliest), earliest, start)
}
