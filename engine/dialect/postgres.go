package dialect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["postgres"] = postgres }

func postgres() *Dialect {
	d := standard()
	d.TransactionalDDL, d.Snapshot, d.RowID, d.MaxName = true, true, "ctid", 63
	d.FullJoin, d.ReadsWholeRows, d.RescansInserted, d.Fingerprint = true, true, true, postgresFingerprint
	// The limit keeps the optimizer from turning the lookup into a join of all tombstones.
	d.LookUp = format2("LEFT JOIN LATERAL (SELECT * FROM %s q LIMIT 1) %s ON true")
	// A bare 0 needs a cast, and then counts as a real offset, which rules out a parallel plan.
	d.Once, d.CreateFilled = format1("%s OFFSET '0'"), postgresCreateFilled
	d.TryLock = func(name string) string {
		return "SELECT CAST(pg_try_advisory_lock(hashtextextended(" + d.String(name) + ", 0)) AS integer)"
	}
	withBitOperators(d)
	d.Session = []string{postgresSession}
	d.AllowRowSecurity, d.RowSecurityError = "SET row_security = on", "row-level security"
	d.Now = "(clock_timestamp() AT TIME ZONE 'UTC')"
	d.AddSeconds = func(x string, seconds int) string { return fmt.Sprintf("(%s + INTERVAL '%d seconds')", x, seconds) }
	d.ToUTC = format2("((%s AT TIME ZONE %s) AT TIME ZONE 'UTC')")

	d.ReadType = reader(map[string]plans.Type{
		"bytea": {Kind: plans.Binary}, "jsonb": {Kind: plans.JSON}, "citext": {Kind: plans.Text},
	})
	d.TypeName, d.Storable, d.HasTypes = postgresType, postgresStorable, postgresHasTypes
	d.AnyVarying, d.EndlessTime = "character varying", true
	d.Text = byKind(d, "CAST({x} AS text)", map[plans.Kind]string{
		plans.Bool:        "CAST(CAST({x} AS integer) AS text)",
		plans.Binary:      "encode({x}, 'hex')",
		plans.Time:        "to_char({x}, 'HH24:MI:SS.US')",
		plans.Timestamp:   postgresTime("{x}"),
		plans.TimestampTZ: postgresTime("{x} AT TIME ZONE 'UTC'"),
	})
	d.Parse = byKind(d, "CAST({x} AS {type})", map[plans.Kind]string{plans.Binary: "decode({x}, 'hex')"})
	d.IngestsAs = func(t plans.Type) bool { return t.Kind != plans.Binary }
	// Left alone, a source's collation would decide which stored keys match.
	d.Convert = func(from, to plans.Type, x string) string {
		if from.Kind != to.Kind || from.Fixed != to.Fixed || (from.Native == "citext") != (to.Native == "citext") {
			x = "CAST(" + x + " AS " + d.Cast(to) + ")"
		}
		if to.Kind == plans.Text && from.Collation != to.Collation {
			x = "(" + x + " COLLATE " + cmp.Or(to.Collation, `"default"`) + ")"
		}
		return x
	}
	d.Digest = func(length int) plans.Type { return plans.Type{Kind: plans.Text, Size: length, Collation: `"C"`} }
	// IS NOT DISTINCT FROM can only join by nested loops; arrays hash, and match NULL with NULL.
	d.NullSafe = func(t plans.Type, a, b string) string { return postgresArray(d, t, a) + " = " + postgresArray(d, t, b) }
	d.AnyFixed = "bpchar"
	d.Differ = func(t plans.Type, a, b string) string {
		if t.Kind == plans.Text || t.Kind == plans.JSON || t.Kind == plans.Other {
			return fmt.Sprintf(`CAST(%s AS text) COLLATE "C" IS DISTINCT FROM CAST(%s AS text)`, a, b)
		}
		return a + " IS DISTINCT FROM " + b
	}
	d.Replace = func(x, from, to string) string { return fmt.Sprintf(`replace(%s COLLATE "C", %s, %s)`, x, from, to) }
	d.Hash = func(algorithm, x string) string {
		if algorithm == "md5" {
			return "md5(convert_to(" + x + ", 'UTF8'))"
		}
		return "encode(sha256(convert_to(" + x + ", 'UTF8')), 'hex')"
	}

	d.Catalog, d.Describe, d.Allowed, d.User = postgresCatalog, postgresDescribe, postgresAllowed, "CAST(current_user AS text)"
	d.Tables = tablesBy(postgresTables)
	d.SchemaPrivilege, d.ScratchPrivilege = "USAGE", "TEMPORARY"
	d.AlterView, d.Shield, d.Widen = postgresAlterView, postgresShield, postgresWiden
	d.CreateIndex, d.IndexOrder = postgresIndex, postgresIndexOrder
	d.Constrain = func(c Constraint) (string, []string) {
		add := fmt.Sprintf("ALTER TABLE %s ADD CONSTRAINT %s ", c.Table, c.Name)
		switch {
		case c.References == "":
			return "", []string{add + "PRIMARY KEY (" + c.Columns + ")"}
		case c.Enforced:
			return "", []string{add + "FOREIGN KEY (" + c.Columns + ") REFERENCES " + c.References}
		}
		return "", nil
	}
	d.Analyze = func(table string, columns []string) string {
		return "ANALYZE " + table + " (" + strings.Join(columns, ", ") + ")"
	}
	// TRUNCATE ignores snapshots: without the lock, a refilled table would look empty.
	d.Pin = func(tables []string) string {
		return "LOCK TABLE " + strings.Join(tables, ", ") + " IN ACCESS SHARE MODE"
	}
	d.AwaitRefill, d.CheckRead = postgresAwaitRefill, postgresSameFiles
	d.ForgetSamples, d.Owns = postgresForgetSamples, postgresOwns
	d.Memory = postgresMemory
	// A wrong estimate must not choose nested loops for whole tables.
	d.BulkJoins = "SET enable_nestloop = off"
	// Without parallel scans, each half of a full join gets a worker of its own.
	d.SideBySide = "SET min_parallel_table_scan_size = '1TB'"
	d.AnyJoins = "SELECT set_config(name, NULL, false)\nFROM unnest(ARRAY['enable_nestloop', 'min_parallel_table_scan_size']) name"
	d.UpdateRows = func(table, rowIDs string, set [][2]string) string {
		return fmt.Sprintf("UPDATE %s\nSET %s\nWHERE ctid = ANY (ARRAY%s)", table, Assignments(set), rowIDs)
	}
	// TRUNCATE would block readers until the commit, and show older snapshots an empty table.
	d.Rebuild = emptyAndFill("DELETE FROM")
	return d
}

// The connection check ends the statement of a killed client, and so frees its lock; servers on
// Windows lack it. Compiling (jit) costs more than it saves, and a parallel hash
// table would overflow the 64 MB of shared memory that a container has by default. Without
// row_security, a query that a policy would filter fails, where its hidden rows would pass for deleted.
// A pooled session that has used a temporary table keeps its temp_buffers.
//
// Money is spelled one way, unless the locale has other than two decimals and so decides the amount.
// Off the search path, citext would compare as text does.
const postgresSession = `DO $$ BEGIN
  SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'postgres';
  SET standard_conforming_strings = on; SET extra_float_digits = 1; SET bytea_output = 'hex';
  SET quote_all_identifiers = off; SET array_nulls = on; SET transform_null_equals = off;
  SET xmloption = content; SET xmlbinary = base64; SET gin_fuzzy_search_limit = 0;
  IF scale(CAST(CAST(1 AS money) AS numeric)) = 2 THEN SET lc_monetary = 'C'; END IF;
  PERFORM set_config('search_path', concat_ws(', ', NULLIF(current_setting('search_path'), ''), CAST(typnamespace AS regnamespace)), false)
  FROM pg_type WHERE typname = 'citext' AND NOT pg_type_is_visible(oid);
  SET default_transaction_isolation = 'read committed'; SET row_security = off;
  SET jit = off; SET random_page_cost = 1.1; SET parallel_tuple_cost = 0.01; SET enable_parallel_hash = off;
  SET default_statistics_target = 10;
  BEGIN SET temp_buffers = '128MB'; EXCEPTION WHEN invalid_parameter_value THEN NULL; END;
  BEGIN SET client_connection_check_interval = '1s'; EXCEPTION WHEN invalid_parameter_value THEN NULL; END;
END $$`

// postgresMemory shares out a sixteenth of the server's cache, up to 256 MB a session. It lowers
// nothing, and leaves alone what the URL, the role or the database sets.
func postgresMemory(sessions string) string {
	return fmt.Sprintf(`SELECT set_config(name, CAST(kb AS text), false)
FROM pg_settings, LEAST(262144, pg_size_bytes(current_setting('effective_cache_size')) / 1024 / 16 / %s) kb
WHERE name IN ('work_mem', 'maintenance_work_mem') AND source IN ('default', 'configuration file', 'command line')
  AND CAST(setting AS bigint) < kb`, sessions)
}

// postgresFingerprint seeds each column differently, or equal values would cancel out. Integers
// and text have a hash that does not depend on their size; an array hashes by its type's own.
func postgresFingerprint(key []plans.Column, values []string) string {
	hashes := make([]string, len(key))
	for i, c := range key {
		function, value := "hash_array_extended", "ARRAY["+values[i]+"]"
		switch kind := c.Type.Kind; {
		case kind == plans.Float || kind == plans.JSON || kind == plans.Other || c.Type.Native == "citext":
			return ""
		case kind == plans.Int:
			function, value = "hashint8extended", values[i]
		case kind == plans.Text:
			function, value = "hashtextextended", values[i]
		}
		hashes[i] = fmt.Sprintf("COALESCE(%s(%s, %d), 0)", function, value, i+1)
	}
	return "(" + strings.Join(hashes, " # ") + ")"
}

// postgresCreateFilled writes in bulk and, unlike an INSERT, computes the rows in parallel.
func postgresCreateFilled(d *Dialect, table string, columns []plans.Column, query string) string {
	values := make([]string, len(columns))
	for i, c := range columns {
		values[i] = "CAST(n." + d.Quote(c.Name) + " AS " + d.Cast(c.Type) + ")"
		if c.Type.Kind == plans.Text || c.Type.Collation != "" {
			values[i] += " COLLATE " + cmp.Or(c.Type.Collation, `"default"`)
		}
		values[i] += " AS " + d.Quote(c.Name)
	}
	return fmt.Sprintf("CREATE TABLE %s AS\nSELECT %s\nFROM %s n", table, strings.Join(values, ",\n  "), query)
}

// postgresTime falls back on a cast for what to_char would lose: infinity and years BC.
func postgresTime(x string) string {
	return fmt.Sprintf("CASE WHEN %[1]s BETWEEN '0001-01-01' AND '294276-01-01' "+
		"THEN to_char(%[1]s, 'YYYY-MM-DD HH24:MI:SS.US') ELSE CAST(%[1]s AS text) END", x)
}

func postgresType(t plans.Type) string {
	switch t.Kind {
	case plans.Int:
		if t.Size > 8 {
			return "numeric"
		}
		t.Size = max(t.Size, 2)
	case plans.Float:
		if t.Size == 8 {
			return "double precision"
		}
	case plans.Binary:
		return "bytea"
	}
	return t.String()
}

// postgresArray casts without a length, so that both sides have one type and nothing is cut.
func postgresArray(d *Dialect, t plans.Type, x string) string {
	name := d.Cast(t)
	switch {
	case t.Kind == plans.Int:
		name = "bigint"
	case t.Kind == plans.Decimal:
		name = "numeric"
	case t.Kind == plans.Text && name != "citext", strings.HasSuffix(name, "[]"): // an array of NULL arrays is empty
		name = "text"
	}
	return "ARRAY[CAST(" + x + " AS " + name + ")]"
}
