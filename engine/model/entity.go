// Package model turns ddrun.yaml into validated entities.
package model

import (
	"time"

	"github.com/ddrun/ddrun/plans"
)

// Project is a validated configuration, with defaults applied and variables expanded.
type Project struct {
	// Dir is the absolute folder of ddrun.yaml.
	Dir string
	// Database is the file's URL, or "duckdb:" and an absolute path for the embedded default. A
	// relative DuckDB path is already resolved against Dir.
	Database string
	// DatabaseErr says why Database is unusable: an unset variable or an empty value.
	DatabaseErr error
	// Schema holds the audit table, and every entity that names no other.
	Schema Ident
	// Connections are the other databases by name, in lower case.
	Connections map[string]Connection
	Naming      Naming
	// Placeholders overrides tombstone values by kind, in canonical text; nil stands for NULL.
	Placeholders map[plans.Kind]*string
	// Entities come after all that they depend on, and otherwise in file order.
	Entities []*Entity
	// Warnings are what `validate` points out about a model that is valid.
	Warnings []string
}

// Connection is another database. Err says why it has no URL: an unset variable.
type Connection struct {
	URL string
	Err error
}

// Ident is a name as the user wrote it. Unquoted, it matches in any letter case and is created in
// the platform's own.
type Ident struct {
	Text   string
	Quoted bool
}

// Naming holds the names of the columns that ddrun adds.
type Naming struct {
	IsDeleted, ValidFrom, ValidTo, LoadTime, RowHash, Appearance, SourceSystem string
}

// Kind is what an entity stores.
type Kind string

// The kinds of entity.
const (
	Store     Kind = "store"
	Hub       Kind = "hub"
	Link      Kind = "link"
	Satellite Kind = "satellite"
	Tracking  Kind = "tracking_satellite"
	// effectivitySatellite is only a spelling: the entity is a Satellite that has Effectivity.
	effectivitySatellite Kind = "effectivity_satellite"
)

// NullKey is what becomes of a row that has a NULL in its natural key.
type NullKey string

// The values of `null_key`.
const (
	RefuseNull NullKey = "refuse"
	SkipNull   NullKey = "skip"
	ZeroNull   NullKey = "zero"
)

// History is how changes of one attribute are kept.
type History string

// The treatments of an attribute.
const (
	SCD0 History = "scd0"
	SCD1 History = "scd1"
	SCD2 History = "scd2"
	// Untracked goes into each new version, and never causes one.
	Untracked History = "untracked"
	Ignore    History = "ignore"
)

// Method is how deleted keys are found.
type Method string

// The delete detection methods.
const (
	None       Method = "None"
	FullSet    Method = "FullSet"
	PartialSet Method = "PartialSet"
	DeletedSet Method = "DeletedSet"
)

// Entity is one history table and how it is loaded. Enumerated strings are in lower case, and
// column names have lost their quotes.
type Entity struct {
	Name string
	// Where is "file:line", for messages.
	Where string
	// Err says why this entity's sources cannot be read: an unset variable.
	Err           error
	Kind          Kind
	Schema, Table Ident
	// Sources has one element, or for a hub, link or tracking satellite one or more.
	Sources []Source
	// Key names a store's or hub's key columns. Links, satellites and tracking satellites have none
	// of their own: see Source.Key.
	Key         []string
	NullableKey bool
	Incremental bool
	Cursor      *Cursor
	// PartialUpdates says that a delivered NULL stands for the value that the key had before.
	PartialUpdates bool
	History        History
	// Columns holds the exceptions to History; ask Treatment.
	Columns     []ColumnRule
	Detection   Detection
	Guard       Guard
	Tombstone   string // placeholders, last_known or nulls
	HashRows    bool   // change_detection: hash
	OnNewColumn string // add, ignore or refuse
	VersionsBy  string
	// VersionKey names a column, and FirstValidFrom is nil unless it is set.
	VersionKey     string
	FirstValidFrom *time.Time
	KeepUndo       int
	Tags           []string
	// Renamed lists the columns that the inputs now call by other names. All other settings use the stored ones.
	Renamed []Rename
	// TableOptions is by platform (URL scheme); the entry "" serves those not named.
	TableOptions map[string]string

	// Reads are the entities whose tables or views this one reads: those of `depends_on`, and those
	// that its sources and list name.
	Reads []*Entity
	// Parent is the hub or link of a satellite or tracking satellite.
	Parent *Entity
	// Roles are a link's, in file order.
	Roles []Role
	// DependentKey names the columns of a link's key that belong to no hub, and MultiActiveKey those that a satellite
	// adds to its parent's.
	DependentKey, MultiActiveKey []string
	// HashKey is the name of a hub's or link's hash key, if it has one of its own.
	HashKey string
	NullKey NullKey
	// Effectivity marks a satellite of a link that keeps which partner each driving key has.
	Effectivity bool
	// Quality holds the conditions that each delivered row should satisfy.
	Quality []Check
	// Hash is set on every vault entity; a satellite of either kind has its parent's.
	Hash     Hash
	Tracking TrackingOptions
}

// ColumnRule gives the columns that match a name or glob their treatment.
type ColumnRule struct {
	Pattern string
	History History
	// Required marks a plain name that the entity itself lists. The source must have that column or,
	// if it is ignored, have had it once.
	Required bool
}

// Source is where rows come from: exactly one of Table, Query, File and Entity.
type Source struct {
	// Table has one to three parts.
	Table []Ident
	// Changes says that Table is followed through the platform's change feed.
	Changes bool
	Query   string
	// Database is the URL of another database that holds Table or runs Query.
	Database string
	File     *File
	Entity   *Entity
	// Key names this source's columns that carry the key, by position. For a link and what hangs on
	// one, these are the columns of all roles in the link's order, and then its dependent key. It is always set.
	Key     []string
	Derived []Derived
	// OrderBy is `deduplicate.order_by`, and WithinLoad is `across_loads: false`.
	OrderBy    string
	WithinLoad bool
	// System is `source_system`, or SystemColumn the column that it names.
	System, SystemColumn string
}

// Rename is a column's name in history and in the source.
type Rename struct{ Stored, Source string }

// Derived is a computed column.
type Derived struct{ Name, SQL string }

// Detection is an entity's `delete_detection`. A satellite that is Fed has method None here.
type Detection struct {
	Method Method
	// List is the keep list of FullSet or the deleted list of DeletedSet.
	List *List
	// SourceKey names the natural columns that a list carries in place of a derived key.
	SourceKey     []string
	Slice         []string
	Operator      string // tuple, and, or
	DeletedWhen   string
	RememberEarly bool
	// Every is the least time between two comparisons of a cursor's keys.
	Every time.Duration
	// Store and Vault are `apply_to`; both are false with method None.
	Store, Vault bool
}

// List is a source of keys. Its Key is `key:` if given, else SourceKey, else the source's Key.
type List struct {
	Source
	LatestBy, DeletedWhen string
}

// Guard holds the rules that a user adds or replaces.
type Guard struct {
	MinRows                           int64
	MaxDeleted, MaxBlanked, MaxErrors *Limit
	Checks                            []Check
	// AllowRowSecurity accepts that policies hide rows from ddrun.
	AllowRowSecurity bool
}

// Limit is a count, or a percentage of the live keys in scope.
type Limit struct {
	Value   float64
	Percent bool
}

// Check is named SQL: a query that must return no rows, or a quality rule.
type Check struct{ Name, SQL string }

// Role is one end of a link.
type Role struct {
	Name    string
	Hub     *Entity
	Driving bool
}

// Hash says how vault keys are hashed. A profile defaults to md5, Trim and Upper.
type Hash struct {
	Algorithm   string // sha256 or md5
	Profile     string // empty, automatedv or datavault4dbt
	Trim, Upper bool
}

// TrackingOptions are the settings of a tracking satellite alone.
type TrackingOptions struct {
	// PersistValidity is nil where the platform's default holds.
	PersistValidity *bool
	ResultView      bool
	ChangesOnly     bool // storage: changes
	Embryo          bool
	ForeignKey      string // disabled, enforced or none
}
