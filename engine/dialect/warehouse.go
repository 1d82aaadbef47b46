package dialect

import (
	"time"

	"github.com/ddrun/ddrun/plans"
)

// Warehouse is what it takes, beyond Source, to keep history on a platform.
type Warehouse struct {
	// Capabilities.

	// Transactions says that DML can be rolled back, and TransactionalDDL that DDL can too.
	Transactions, TransactionalDDL bool
	// Snapshot says that a transaction sees one state of a plain table, which then needs no staging.
	Snapshot bool
	// Merge writes a change set with one standard MERGE instead of a statement per action.
	Merge bool
	// MergeCannotReadTarget says that a MERGE may fail if its source reads its target.
	MergeCannotReadTarget bool
	// LastingScratch says that scratch tables outlast the session, ScratchInSchema that they lie in
	// ddrun's schema, and ReplacesScratch that CreateScratch replaces one.
	LastingScratch, ScratchInSchema, ReplacesScratch bool
	// PersistValidity is the default of a tracking satellite's `persist_validity`.
	PersistValidity bool
	// EndlessTime says that dates and times reach infinity, years BC and past 9999, and 24:00:00.
	EndlessTime bool
	// LazyUpdate says that an UPDATE keeps a value that "=" takes for the new one, such as 1 month
	// for 30 days.
	LazyUpdate bool
	// RowID is the pseudo-column that finds a row of a Table marked RowID again within a transaction.
	RowID string
	// MaxName is the longest name in bytes, MaxConcat the longest concatenation, and MaxKeyText the
	// length given to an unbounded text key from a file or another database. 0 means no limit.
	MaxName, MaxConcat, MaxKeyText int

	// TryLock returns 1 if it took the named (unquoted) lock until the session ends, else 0.
	// Without it, a Lease above zero asks for a lease; with neither, one process owns the database.
	TryLock func(name string) string
	Lease   time.Duration
	// Assert is a condition that holds if the given one does, and else raises an error with the message.
	// Interrupt makes the statements that are writing to a table fail, and may mark it with a text. Both
	// are set without Transactions.
	Assert    func(condition, message string) string
	Interrupt func(table, mark string) string

	// Time.

	// AddSeconds is a timestamp some seconds later, or earlier if they are negative.
	AddSeconds func(x string, seconds int) string
	// ToUTC reads a timestamp without zone as local time in an IANA zone (a literal). It may be nil.
	ToUTC func(x, zone string) string

	// Types.

	// Null is a NULL of the type; nil means a plain CAST.
	Null func(plans.Type) string
	// Convert brings x to a wider type, for platforms that do not do so by themselves; nil means x.
	Convert func(from, to plans.Type, x string) string
	// Storable is the name of the type that a table must hold in place of a source's, or else "".
	// It may be nil.
	Storable func(plans.Type) string
	// AnyVarying is the text type of any length that history uses in place of a bounded one. It is
	// set where a length saves nothing and views get in the way of raising it.
	AnyVarying string
	// HasTypes picks, from the type names of another database of this platform, those that this one
	// has too and that Parse reads back from Text. It may be nil.
	HasTypes func(d *Dialect, ask Ask, natives []string) ([]string, error)
	// Collate follows a type name in a column definition; the argument is Type.Collation.
	Collate func(collation string) string
	// ExactCollation tells all characters apart. It is set where a database's own collation may not.
	ExactCollation string
	// Digest is the type of a hex hash of the given length.
	Digest func(length int) plans.Type

	// Comparisons. Keys match with a plain "=".

	// NullSafe matches as the database compares, with NULL equal to NULL, in a way that can join.
	NullSafe func(t plans.Type, a, b string) string
	// Differ is true if two values differ at all, under any collation and for any type; it is false
	// or unknown otherwise, so it is never negated.
	Differ func(t plans.Type, a, b string) string

	// Pad makes text equal to itself with blanks appended up to a length, and never cuts it.
	Pad func(x string, length int) string
	// AnyFixed is the padded text type of any length, where one has to be cast to it to compare so.
	AnyFixed string

	// Text functions, all exact under any collation. Concat gets no NULL and never cuts.
	Concat  func(parts ...string) string
	Replace func(x, from, to string) string
	Trim    func(x string) string
	// Hash is the lower-case hex "md5" or "sha256" of the UTF-8 bytes of x.
	Hash func(algorithm, x string) string

	// Privileges.

	// Allowed is a condition that holds if the user has a privilege (SELECT, INSERT, UPDATE or
	// DELETE on a table; CREATE on a schema, with no Table, or the database, with neither); nil or
	// "" where SQL cannot tell. User is the name to grant to, as text.
	Allowed func(d *Dialect, privilege string, on Name) string
	User    string
	// Grant spells, up to their TO, the statements that make Allowed hold for a privilege on a schema
	// or the database. Nil means one standard GRANT.
	Grant func(d *Dialect, privilege string, on Name) []string
	// SchemaPrivilege and ScratchPrivilege are what it takes to use a schema's objects and to make
	// scratch tables in the database, where those are privileges of their own.
	SchemaPrivilege, ScratchPrivilege string

	// Statements. An empty result means that the platform has no such thing.

	CreateSchema, DropSchema func(schema string) string
	// CreateTable gets the column list and the user's `table_options`.
	CreateTable func(table, columns, options string) string
	DropTable   func(table string) string
	// CreateView creates or replaces, and keeps grants.
	CreateView func(view, query string) string
	AddColumn  func(table, column, definition string) string
	Widen      func(d *Dialect, table, column string, from, to plans.Type) string
	// AlterView replaces an existing view, where CreateView would lose its grants or options. It may be nil.
	AlterView func(view, query string) string
	// Shield closes a new table or view to those who are shut out of an older one of its kind, which
	// has the same rows. It may be nil.
	Shield func(object, older string) string
	// BeforeAlter readies a table for a column that is about to be added or widened. It may be nil.
	BeforeAlter func(d *Dialect, table string, c plans.Column, widen bool) string
	// CreateIndex does nothing if the index exists. It is nil where indexes do not help.
	CreateIndex func(d *Dialect, index Index) string
	// Constrain spells a constraint of a new table: inside its column list, or as statements that
	// follow it (only with TransactionalDDL). It may be nil.
	Constrain func(c Constraint) (inline string, after []string)

	// Scratch names a scratch table; schema is quoted and name is not.
	Scratch func(d *Dialect, schema, name string) string
	// CreateScratch fills it from a query, and must allow INSERT and DELETE afterwards. with is the
	// query's WITH clause and a line break, or empty.
	CreateScratch func(table, with, query string) string
	// DropScratch succeeds whether or not the table exists, where scratch tables last.
	DropScratch func(table string) string
	// ListScratch finds the lasting scratch tables whose names start with prefix. Both arguments and
	// the result are unquoted. It is set with LastingScratch.
	ListScratch func(d *Dialect, ask Ask, schema, prefix string) ([]string, error)
	// ForgetSamples renews a table's statistics, which quote values that may have been erased. Owns
	// is a condition that holds if the user can do so. Both may be nil.
	ForgetSamples func(d *Dialect, table Name) string
	Owns          func(d *Dialect, table Name) string
	// Purge rewrites the files in which deleted rows are only marked. It may be nil.
	Purge func(table string) string
	// Pin keeps source tables from being truncated or replaced under a snapshot. It may be nil.
	Pin func(tables []string) string

	// Limit is some n rows of a query; n is a number or a parameter.
	Limit func(query, n string) string
	// Update and Delete act on the rows of table, as t, that match a row of changes, as c. Each
	// assignment is a column and its value. They are not used with Merge.
	Update func(table, changes, on string, set [][2]string) string
	Delete func(table, changes, on string) string
	// Rebuild replaces a table's rows with those of a query that has all its columns in order,
	// atomically or within the transaction.
	Rebuild func(table, query string) []string
}

// Index is an index that the planner would like. Name is unquoted.
type Index struct {
	Name    string
	Table   Name
	Columns []plans.Column
	Unique  bool
	// NullSafe says that the columns are matched through Dialect.NullSafe.
	NullSafe bool
	// Where, if set, is the only rows that the index is used for. A platform may index all.
	Where string
	// OnlyPartial marks an index that is of no use without its Where.
	OnlyPartial bool
}

// Constraint is a primary key or, with References, a foreign key to the same columns of that table.
type Constraint struct {
	Name, Table, Columns, References string
	Enforced                         bool
}
