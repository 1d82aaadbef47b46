package dialect

import "github.com/ddrun/ddrun/plans"

// Tuning makes loads faster and never changes their result. Any field may be left out.
type Tuning struct {
	// FullJoin says that one full join is cheaper than a join and an anti-join, or than a copy of a view.
	FullJoin bool
	// ReadsWholeRows says that reading one column of a row costs as much as reading them all.
	ReadsWholeRows bool
	// RescansInserted says that an UPDATE wades through the rows that its transaction has just inserted.
	RescansInserted bool

	// IngestsAs reports whether the bulk loader itself reads canonical text as the type. It may be nil.
	IngestsAs func(plans.Type) bool
	// Fingerprint is a signed 64-bit number that is alike for keys that match and seldom for others,
	// or "" for a key that has none. It is set where numbers are much cheaper to tell apart than keys.
	Fingerprint func(key []plans.Column, values []string) string
	// Bitmap sums up rows in the number that has a bit set for each one's position, which is below 32.
	Bitmap func(position string) string
	// LookUp left-joins a query of at most one row, which may name the tables before it, through an index.
	LookUp func(query, alias string) string
	// IndexOrder sorts values as their index does. It is "" for a type whose rows tend to come in that order.
	IndexOrder func(t plans.Type, x string) string
	// Once keeps the optimizer from computing a query's values again for each of their uses.
	Once func(query string) string
	// CreateFilled creates a table with the rows of a query, whose columns it may have to cast. It is set
	// where that beats an INSERT.
	CreateFilled func(d *Dialect, table string, columns []plans.Column, query string) string
	// UpdateRows gives constants to the rows whose RowID a query lists, which it holds in memory. It
	// is set where that beats a join.
	UpdateRows func(table, rowIDs string, set [][2]string) string

	// Analyze gathers statistics.
	Analyze func(table string, columns []string) string
	// Memory sets a session's working memory, given how many load at once.
	Memory func(sessions string) string
	// BulkJoins tells the optimizer that whole tables are about to be joined, until AnyJoins.
	// SideBySide adds that they come in two halves; it is set where a full join uses one core.
	BulkJoins, SideBySide, AnyJoins string
}
