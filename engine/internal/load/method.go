package load

import (
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// method is a way to find deletes.
type method interface {
	// findDeletes finds and counts the deleted set.
	findDeletes(b *sql.Script, l *layout.Layout, in staged, o Options) (deletion, error)
	// refuseEmpty refuses inputs that the method would take for the delete of everything.
	refuseEmpty(b *sql.Script, l *layout.Layout, in staged, d delta)
	// deletedEarlier is a query for the keys of the deleted set that findDeletes has left out, or "".
	deletedEarlier(l *layout.Layout, in staged, d delta) string
	// detectionID is set if the delete detection table holds just the entity's tombstones. After a load
	// with the same id, undeleted is then a query for the keys that leave it, with a number that is
	// zero if there are none.
	detectionID(l *layout.Layout) string
	undeleted(l *layout.Layout, d delta) (query string, count sql.Number)
}

func methodOf(l *layout.Layout) method {
	switch detection := l.Entity.Detection; {
	case detection.Method == model.FullSet && detection.List != nil:
		return keepList{}
	case detection.Method == model.FullSet && l.Found.Window.ComparesKeys:
		return sourceKeys{}
	case detection.Method == model.FullSet && l.Found.Window.Narrowed:
		return changedKeys{}
	case detection.Method == model.FullSet:
		return fullSet{}
	case detection.Method == model.PartialSet:
		return partialSet{}
	case detection.DeletedWhen != "" && l.Entity.VersionsBy != "":
		return none{} // its deletes are events, which take their place in time like any other
	case detection.Method == model.DeletedSet, l.Entity.Fed() && l.Entity.Sources[0].Entity.Detection.Vault:
		return deletedSet{}
	}
	return none{}
}

// none finds no deletes. The methods whose deleted set follows from one load alone build on it.
type none struct{}

func (none) findDeletes(*sql.Script, *layout.Layout, staged, Options) (deletion, error) {
	return deletion{}, nil
}

func (none) refuseEmpty(*sql.Script, *layout.Layout, staged, delta) {}
func (none) deletedEarlier(*layout.Layout, staged, delta) string    { return "" }
func (none) detectionID(*layout.Layout) string                      { return "" }
func (none) undeleted(*layout.Layout, delta) (string, sql.Number)   { return "", sql.Number{} }
