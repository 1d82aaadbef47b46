package dialect

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["duckdb"] = duckdb }

func duckdb() *Dialect {
	d := standard()
	d.TransactionalDDL, d.Snapshot, d.CaseBlind, d.RowID = true, true, true, "rowid"
	d.Session = []string{"SET TimeZone = 'UTC'", "SET Calendar = 'gregorian'"}
	d.EndlessTime, d.LazyUpdate, d.FullJoin, d.StaleViews = true, true, true, true
	withBitOperators(d)
	d.Now = "make_timestamp(epoch_us(now()))"
	d.AddSeconds = func(x string, seconds int) string { return fmt.Sprintf("(%s + to_seconds(%d))", x, seconds) }
	d.ToUTC = format2("((%s AT TIME ZONE %s) AT TIME ZONE 'UTC')")

	unsigned := func(bytes int) plans.Type { return plans.Type{Kind: plans.Int, Size: bytes, Narrow: true} }
	d.ReadType = reader(map[string]plans.Type{
		"float": {Kind: plans.Float, Size: 4}, "hugeint": {Kind: plans.Int, Size: 16},
		"utinyint": unsigned(2), "usmallint": unsigned(4), "uinteger": unsigned(8), "ubigint": unsigned(16),
		"timestamp_s": {Kind: plans.Timestamp}, "timestamp_ms": {Kind: plans.Timestamp, Size: 3},
		"timestamp_ns": {Kind: plans.Timestamp, Size: 9},
	})
	d.TypeName = duckdbType
	d.HasTypes = func(_ *Dialect, _ Ask, natives []string) ([]string, error) {
		return slices.DeleteFunc(slices.Clone(natives), duckdbUntagged.MatchString), nil
	}
	text := byKind(d, "CAST({x} AS VARCHAR)", map[plans.Kind]string{
		plans.Bool:        "CAST(CAST({x} AS INTEGER) AS VARCHAR)",
		plans.Binary:      "lower(hex({x}))",
		plans.Float:       "replace(replace(replace(CAST({x} AS VARCHAR), '-nan', 'nan'), 'nan', 'NaN'), 'inf', 'Infinity')",
		plans.Time:        "CASE WHEN hour({x}) = 24 THEN '24:00:00.000000' ELSE strftime(DATE '1970-01-01' + {x}, '%H:%M:%S.%f') END",
		plans.Timestamp:   "strftime(CAST({x} AS TIMESTAMP), '%Y-%m-%d %H:%M:%S.%f')",
		plans.TimestampTZ: "strftime(CAST({x} AS TIMESTAMP), '%Y-%m-%d %H:%M:%S.%f')",
	})
	d.Text = func(t plans.Type, x string) string {
		if t.Kind == plans.Timestamp && t.Size > 6 {
			return "strftime(" + x + ", '%Y-%m-%d %H:%M:%S.%n')"
		}
		return text(t, x)
	}
	d.Parse = byKind(d, "CAST({x} AS {type})", map[plans.Kind]string{plans.Binary: "unhex({x})"})
	d.Differ = duckdbDiffer
	// Going through bytes drops the collation, which replace would otherwise apply.
	d.Replace = func(x, from, to string) string {
		return fmt.Sprintf("replace(decode(encode(%s)), %s, %s)", x, from, to)
	}
	d.Trim = format1("trim(decode(encode(%s)), ' ')")
	d.Hash = format2("%s(%s)")

	d.Catalog, d.Describe = duckdbCatalog, duckdbDescribe
	// A foreign key would freeze the parent's columns, so the planner's own check stands alone.
	d.Constrain = func(c Constraint) (string, []string) {
		if c.References != "" {
			return "", nil
		}
		return "PRIMARY KEY (" + c.Columns + ")", nil
	}
	return d
}

var (
	// The text of these types does not say which of their members a value is.
	duckdbUntagged = regexp.MustCompile(`\b(UNION\(|VARIANT\b)`)
	duckdbFloats   = regexp.MustCompile(`\b(FLOAT|DOUBLE)\b`)
)

func duckdbDiffer(t plans.Type, a, b string) string {
	const plain, bytes = "%[1]s IS DISTINCT FROM %[2]s", "encode(CAST(%s AS VARCHAR))"
	as := func(format string) string { return fmt.Sprintf(plain, fmt.Sprintf(format, a), fmt.Sprintf(format, b)) }
	switch {
	case t.Kind == plans.Text:
		return as("encode(%s)")
	case t.Kind == plans.Other && duckdbFloats.MatchString(t.Native):
		// Storage may drop the sign of a zero or a NaN, so only "=" judges the signs in a nested value.
		return "(" + as("%s") + " OR " + as("encode(replace(CAST(%s AS VARCHAR), '-', ''))") + ")"
	case t.Kind == plans.JSON || t.Kind == plans.Other:
		return as(bytes)
	}
	return as("%s")
}

func duckdbType(t plans.Type) string {
	switch {
	case t.Kind == plans.Int && t.Size > 8:
		return "hugeint"
	case t.Kind == plans.Decimal && (t.Size == 0 || t.Size > 38):
		return "decimal(38,12)"
	case t.Kind == plans.Text:
		return "varchar"
	case t.Kind == plans.Binary:
		return "blob"
	case t.Kind == plans.Timestamp && t.Size > 6:
		return "timestamp_ns"
	}
	return t.String()
}
