package dialect

import "slices"

// Fact is a version or setting of a server that a bug report needs. None may hold the name of a host, a
// user or anything of the user's.
type Fact struct {
	Name, Query string
	// Column is where the value is in the query's first row.
	Column int
}

// About lists a platform's facts. Each has a query of its own, so that one that a server lacks or
// forbids costs no other.
func About(platform string) []Fact { return about[platform] }

var about = map[string][]Fact{
	"postgres": slices.Concat(
		[]Fact{
			{Name: "version", Query: "SELECT version()"},
			{Name: "collation", Query: "SELECT CAST(datcollate AS text) FROM pg_database WHERE datname = current_database()"},
			{Name: "standby", Query: "SELECT CAST(pg_is_in_recovery() AS text)"},
		},
		facts("SELECT current_setting('%s')", 0, "server_encoding", "client_encoding", "TimeZone", "DateStyle", "lc_monetary",
			"default_transaction_isolation", "default_transaction_read_only", "row_security", "synchronous_commit", "work_mem",
			"statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout", "max_locks_per_transaction")),
	"duckdb": slices.Concat(
		[]Fact{{Name: "version", Query: "SELECT version()"}},
		facts("SELECT CAST(current_setting('%s') AS varchar)", 0, "TimeZone", "Calendar", "default_collation", "default_null_order",
			"access_mode", "memory_limit", "threads")),
	"sqlserver": slices.Concat(tsqlFacts,
		[]Fact{
			{Name: "isolation level", Query: "SELECT transaction_isolation_level FROM sys.dm_exec_sessions WHERE session_id = @@SPID"},
			{Name: "tempdb collation", Query: "SELECT CAST(DATABASEPROPERTYEX('tempdb', 'Collation') AS varchar(128))"},
		},
		facts("SELECT CAST(%s AS varchar(60)) FROM sys.databases WHERE name = DB_NAME()", 0,
			"is_read_committed_snapshot_on", "snapshot_isolation_state_desc", "recovery_model_desc")),
	"fabric": tsqlFacts,
	"oracle": slices.Concat(
		[]Fact{
			{Name: "version", Query: "SELECT product || version_full FROM product_component_version WHERE product LIKE 'Oracle%'"},
			{Name: "cloud service", Query: "SELECT SYS_CONTEXT('USERENV', 'CLOUD_SERVICE') FROM DUAL"},
			{Name: "time zone", Query: "SELECT SESSIONTIMEZONE FROM DUAL"},
			// This tells MAX_STRING_SIZE to a login that may not read V$PARAMETER.
			{Name: "longest VARCHAR2", Query: "SELECT TO_CHAR(LENGTHB(RPAD('x', 32767, 'x'))) FROM DUAL"},
			{Name: "DBMS_LOCK granted", Query: "SELECT TO_CHAR(COUNT(*)) FROM all_objects WHERE owner = 'SYS' AND object_name = 'DBMS_LOCK' AND object_type = 'PACKAGE'"},
		},
		facts("SELECT value FROM nls_database_parameters WHERE parameter = '%s'", 0, "NLS_CHARACTERSET", "NLS_NCHAR_CHARACTERSET"),
		facts("SELECT value FROM nls_session_parameters WHERE parameter = '%s'", 0,
			"NLS_COMP", "NLS_SORT", "NLS_LENGTH_SEMANTICS", "NLS_NUMERIC_CHARACTERS", "NLS_CALENDAR")),
	"snowflake": slices.Concat(
		[]Fact{{Name: "version", Query: "SELECT CURRENT_VERSION()"}},
		facts("SHOW PARAMETERS LIKE '%s' IN SESSION", 1, "TIMEZONE", "AUTOCOMMIT", "TIMESTAMP_TYPE_MAPPING", "QUOTED_IDENTIFIERS_IGNORE_CASE",
			"ERROR_ON_NONDETERMINISTIC_MERGE", "TRANSACTION_ABORT_ON_ERROR", "ABORT_DETACHED_QUERY", "LOCK_TIMEOUT", "STATEMENT_TIMEOUT_IN_SECONDS"),
		facts("SHOW PARAMETERS LIKE '%s' IN DATABASE", 1, "DEFAULT_DDL_COLLATION")),
	// A SQL warehouse knows only its own names for settings, and a cluster only Spark's.
	"databricks": slices.Concat(sparkFacts,
		facts("SELECT current_version().%s", 0, "dbsql_version", "dbr_version"),
		facts("SET %s", 1, "ansi_mode", "spark.sql.ansi.enabled")),
	"fabric-lakehouse": slices.Concat(sparkFacts,
		facts("SET %s", 1, "spark.sql.ansi.enabled", "spark.sql.caseSensitive", "spark.sql.parquet.datetimeRebaseModeInWrite",
			"spark.sql.parquet.int96RebaseModeInWrite", "spark.native.enabled", "spark.scheduler.mode")),
}

var (
	tsqlFacts = []Fact{
		{Name: "version", Query: "SELECT @@VERSION"},
		{Name: "collation", Query: "SELECT collation_name FROM sys.databases WHERE name = DB_NAME()"},
		{Name: "compatibility level", Query: "SELECT CAST(compatibility_level AS int) FROM sys.databases WHERE name = DB_NAME()"},
		{Name: "session options", Query: "SELECT @@OPTIONS"},
		{Name: "language", Query: "SELECT @@LANGUAGE"},
	}
	sparkFacts = []Fact{{Name: "version", Query: "SELECT version()"}, {Name: "time zone", Query: "SELECT current_timezone()"}}
)

// facts asks the same query about each name.
func facts(query string, column int, names ...string) []Fact {
	list := make([]Fact, len(names))
	for i, name := range names {
		list[i] = Fact{Name: name, Query: format1(query)(name), Column: column}
	}
	return list
}
