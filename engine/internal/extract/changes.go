package extract

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/plans"
)

// A change feed only says which keys to look at. Their rows come from the table itself, and a key that has
// none there is deleted. So reading a change twice does no harm, and the feed's own rows need no order.

func (s Source) table() dialect.Name {
	if s.Input.Table != nil {
		return s.Input.Table.Name
	}
	return s.Resolve(s.Entity.Sources[0].Table)
}

// Position asks where the table's change feed stands. It gives the window from the last mark to there, which
// is narrowed if that mark belongs to this life of the table, and the mark to store.
func (s Source) Position(ask dialect.Ask, lastMark string) (w layout.Window, mark string, err error) {
	if s.ChangeFeed == nil {
		return w, "", plans.Invalid(s.Name + " has no change feed for `changes` to read; write `table`, and give the entity a `cursor`")
	}
	var life string
	if w.Until, life, err = s.ChangeFeed.Position(s.Dialect, ask, s.table()); err != nil {
		return w, "", fmt.Errorf("find the position of %s in its change feed: %w", s.table(), err)
	}
	if position, sameLife := strings.CutPrefix(lastMark, life+"/"); sameLife {
		w.After, err = strconv.ParseInt(position, 10, 64)
		w.Narrowed = err == nil && w.After <= w.Until
	}
	return w, fmt.Sprint(life, "/", w.Until), nil
}

// ReachQuery fails if the feed cannot give the keys of a window. It reads their values, since a count of rows
// could be answered without the files that hold them.
func (s Source) ReachQuery(w layout.Window) string {
	key := s.keyColumns()
	return sql.Finish(sql.Select([]string{"COUNT(*) AS n_keys"}, sql.Sub(sql.SelectDistinct(key.Of("s"), s.Keys(w).From+" s"))+" k"))
}

// GapQuery returns a row if the feed has lost changes of a window without failing. It may be empty.
func (s Source) GapQuery(w layout.Window) string {
	if s.ChangeFeed.Gap == nil {
		return ""
	}
	return s.ChangeFeed.Gap(s.Dialect, s.table(), w.After)
}
