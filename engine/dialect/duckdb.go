package dialect

import (
	"fmt"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["duckdb"] = duckdb }

func duckdb() *Dialect {
	d := standard()
	d.TransactionalDDL, d.Snapshot, d.CaseBlind, d.RowID = true, true, true, "rowid"
	d.Session = []string{"SET TimeZone = 'UTC'"}
	d.Now = "make_timestamp(epoch_us(now()))"
	d.SecondsAgo = func(seconds int) string { return fmt.Sprintf("(%s - INTERVAL %d SECOND)", d.Now, seconds) }
	d.ToUTC = format2("((%s AT TIME ZONE %s) AT TIME ZONE 'UTC')")

	unsigned := func(bytes int) plans.Type { return plans.Type{Kind: plans.Int, Size: bytes, Narrow: true} }
	d.ReadType = reader(map[string]plans.Type{
		"float": {Kind: plans.Float, Size: 4}, "hugeint": {Kind: plans.Int, Size: 16},
		"utinyint": unsigned(2), "usmallint": unsigned(4), "uinteger": unsigned(8), "ubigint": unsigned(16),
		"timestamp_s": {Kind: plans.Timestamp}, "timestamp_ms": {Kind: plans.Timestamp, Size: 3},
		"timestamp_ns": {Kind: plans.Timestamp, Size: 9},
	})
	d.TypeName = duckdbType
	text := byKind(d, "CAST({x} AS VARCHAR)", map[plans.Kind]string{
		plans.Bool:        "CAST(CAST({x} AS INTEGER) AS VARCHAR)",
		plans.Binary:      "lower(hex({x}))",
		plans.Float:       "replace(replace(replace(CAST({x} AS VARCHAR), '-nan', 'nan'), 'nan', 'NaN'), 'inf', 'Infinity')",
		plans.Time:        "strftime(DATE '1970-01-01' + {x}, '%H:%M:%S.%f')",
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
	d.Differ = func(t plans.Type, a, b string) string {
		switch t.Kind {
		case plans.Text:
			return fmt.Sprintf("encode(%s) IS DISTINCT FROM encode(%s)", a, b)
		case plans.JSON, plans.Other:
			return fmt.Sprintf("CAST(%s AS VARCHAR) IS DISTINCT FROM CAST(%s AS VARCHAR)", a, b)
		}
		return a + " IS DISTINCT FROM " + b
	}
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

// Only the table's DDL shows a column's collation.
func duckdbCatalog(d *Dialect, ask Ask, names []Name) (Catalog, error) {
	schemas, tables := d.Wanted(names)
	return d.ReadCatalog(ask, fmt.Sprintf(`SELECT c.schema_name, c.table_name,
  concat(CASE WHEN t.sql IS NOT NULL THEN 'p' END,
         CASE WHEN t.sql IS NOT NULL AND NOT contains(lower(t.sql), 'rowid') THEN 'r' END,
         CASE WHEN c.schema_name = current_schema() THEN 'v' END),
  c.column_name, c.data_type,
  CASE WHEN contains(t.sql, ' COLLATE ') THEN regexp_extract(t.sql,
    '[( ]"?' || regexp_escape(c.column_name) || '"? VARCHAR[^,]* COLLATE "?([\w.]+)', 1) END,
  c.column_index
FROM duckdb_columns() c
LEFT JOIN duckdb_tables() t ON t.table_oid = c.table_oid AND t.database_oid = c.database_oid
WHERE c.database_name = current_database() AND LOWER(c.table_name) IN (%[2]s)
UNION ALL SELECT schema_name, NULL, NULL, NULL, NULL, NULL, 0 FROM duckdb_schemas()
WHERE database_name = current_database() AND LOWER(schema_name) IN (%[1]s)
ORDER BY 7`, schemas, tables))
}

func duckdbDescribe(d *Dialect, ask Ask, query string) ([]plans.Column, error) {
	rows, err := ask("DESCRIBE " + query)
	columns := make([]plans.Column, len(rows))
	for i, row := range rows {
		columns[i] = plans.Column{Name: row[0], Type: d.Type(row[1], "")}
	}
	return columns, err
}
