package dialect

import "github.com/ddrun/ddrun/plans"

// Source is all that it takes to read a platform's tables and queries from another database.
type Source struct {
	// CaseBlind says that names which differ only in letter case are the same object.
	CaseBlind bool
	// StaleViews says that the catalog keeps the types that a view had when it was created.
	StaleViews bool

	// Fold gives an unquoted name the platform's letter case.
	Fold, Quote, String func(string) string
	// Session runs once on each connection. It leaves the time zone at UTC.
	Session []string
	// AllowRowSecurity lets a session read through row security policies, where Session has made
	// that an error. RowSecurityError is how such an error reads.
	AllowRowSecurity, RowSecurityError string

	// ReadType reads a catalog's type name.
	ReadType func(native string) plans.Type
	// Text turns a value into the canonical text of its kind, with every digit that the type has.
	Text func(t plans.Type, x string) string

	// TypeName spells a type that has no Native name, as the nearest type that loses nothing. ReadType
	// must understand what it spells.
	TypeName func(plans.Type) string
	// Parse turns canonical text into a value of type Cast(t). A time may lack its fraction.
	Parse func(t plans.Type, x string) string
	// IsNull holds for the values whose Text is NULL, where NULL is not the only one. It may be nil.
	IsNull func(t plans.Type, x string) string

	// Dual follows a SELECT that has no table.
	Dual string
	// Now is the clock as a UTC timestamp without zone.
	Now string
	// Remainder is what is left of a whole number after division by a power of two. It is never negative.
	Remainder func(t plans.Type, x, divisor string) string
	// ChangeFeed is nil where the platform keeps no record of a table's changes.
	ChangeFeed *ChangeFeed

	// Catalog finds the named tables and views in any letter case, and says which of their schemas
	// exist. A name without a schema may go unanswered. Names are unquoted.
	Catalog func(d *Dialect, ask Ask, names []Name) (Catalog, error)
	// Tables lists a schema's tables, but no views or partitions: a row with the table's name and each column of its
	// primary key in order, or with no column if it has none. The schema is unquoted, and is never empty.
	Tables func(d *Dialect, ask Ask, schema string) ([][]string, error)
	// Describe finds the columns of a query without running it, and leaves nothing behind.
	Describe func(d *Dialect, ask Ask, query string) ([]plans.Column, error)

	// AwaitRefill waits for whoever is refilling the relations, before a snapshot is taken. CheckRead
	// follows a read in that snapshot, and fails in passing if a table was replaced meanwhile. Both are
	// set where TRUNCATE ignores snapshots.
	AwaitRefill func(relations []string) string
	CheckRead   string

	// Yield follows Session where a database is only read, and puts its own users first. ReadsLock then
	// returns a row if reads still keep writers waiting. YieldRefused is the code of an error that only
	// a read without Yield avoids, and Session undoes Yield that far. All are set where reads take locks.
	Yield, ReadsLock, YieldRefused string

	// Masked names those of a query's columns that show the user a mask in place of their values. It may be nil.
	Masked func(d *Dialect, ask Ask, query string) ([]string, error)
}
