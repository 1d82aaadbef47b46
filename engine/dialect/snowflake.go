package dialect

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["snowflake"] = snowflake }

// The driver sets the session's time zone at login, which costs no statement.
func snowflake() *Dialect {
	d := standard()
	d.Merge, d.PersistValidity, d.MaxName, d.Lease = true, true, 255, 2*time.Minute
	d.Fold, d.String = strings.ToUpper, plans.BackslashLiteral
	d.Now = "CAST(SYSDATE() AS TIMESTAMP_NTZ(6))"
	d.AddSeconds = func(x string, seconds int) string { return fmt.Sprintf("DATEADD(second, %d, %s)", seconds, x) }
	d.ToUTC = format2("CONVERT_TIMEZONE(%[2]s, 'UTC', %[1]s)")

	d.ReadType, d.TypeName, d.Text = snowflakeReadType, snowflakeType, snowflakeText
	// A plain cast would follow the account's input formats.
	d.Parse = byKind(d, "CAST({x} AS {type})", map[plans.Kind]string{
		plans.Binary:      "TO_BINARY({x}, 'HEX')",
		plans.Date:        "TO_DATE({x}, 'AUTO')",
		plans.Time:        "CAST(TO_TIME({x}, 'AUTO') AS {type})",
		plans.Timestamp:   "CAST(TO_TIMESTAMP_NTZ({x}, 'AUTO') AS {type})",
		plans.TimestampTZ: "CAST(TO_TIMESTAMP_TZ({x}, 'AUTO') AS {type})",
	})
	d.Null = func(t plans.Type) string {
		if name := family(t.Native); name == "geography" || name == "geometry" { // no cast leads to these
			return "TO_" + strings.ToUpper(name) + "(NULL)"
		}
		return "CAST(NULL AS " + d.Cast(t) + ")"
	}
	d.Collate = func(collation string) string { return "COLLATE " + d.String(collation) }
	d.Differ = func(t plans.Type, a, b string) string {
		if t.Kind == plans.Text || t.Kind == plans.Other {
			a, b = d.Text(t, a), d.Text(t, b)
		}
		return a + " IS DISTINCT FROM " + b
	}
	d.Hash, d.FullJoin, d.ChangeFeed = sha2OrMD5, true, snowflakeChanges()

	d.Catalog, d.Describe, d.User = snowflakeCatalog, snowflakeDescribe, "CURRENT_ROLE()"
	d.Tables = snowflakeTables
	d.StaleViews = true // a view is described, which also finds a stream behind it
	d.CreateView = format2("CREATE OR REPLACE VIEW %s COPY GRANTS AS\n%s")
	d.CreateScratch = createAs("CREATE OR REPLACE TEMPORARY TABLE %s AS")
	widen := d.Widen
	d.Widen = func(d *Dialect, table, column string, from, to plans.Type) string {
		if from.Kind == to.Kind && (to.Kind == plans.Text || to.Kind == plans.Decimal && from.Scale == to.Scale) {
			return widen(d, table, column, from, to)
		}
		return ""
	}
	d.Constrain = declareOnly
	d.Rebuild = overwrite("INTO")
	return d
}

// Schemas are named outright: only that keeps Snowflake from gathering the whole database's columns.
func snowflakeCatalog(d *Dialect, ask Ask, names []Name) (Catalog, error) {
	var spellings []string
	for _, n := range names {
		spellings = append(spellings, d.String(n.Schema), d.String(strings.ToUpper(n.Schema)), d.String(strings.ToLower(n.Schema)))
	}
	slices.Sort(spellings)
	_, tables := d.Wanted(names)
	c, err := d.ReadCatalog(ask, fmt.Sprintf(`SELECT c.table_schema, c.table_name, CASE WHEN t.table_name IS NULL THEN '' ELSE 'p' END, column_name,
  CASE WHEN data_type = 'TEXT' THEN 'VARCHAR(' || character_maximum_length || ')'
       WHEN data_type = 'NUMBER' THEN 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'
       WHEN data_type LIKE 'TIME%%' THEN data_type || '(' || datetime_precision || ')'
       ELSE data_type END,
  collation_name, ordinal_position
FROM information_schema.columns c
LEFT JOIN (
  SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema IN (%[1]s) AND table_type <> 'VIEW'
) t ON t.table_schema = c.table_schema AND t.table_name = c.table_name
WHERE c.table_schema IN (%[1]s) AND LOWER(c.table_name) IN (%[2]s)
UNION ALL SELECT schema_name, NULL, NULL, NULL, NULL, NULL, 0 FROM information_schema.schemata
WHERE schema_name IN (%[1]s)
ORDER BY 7`, strings.Join(slices.Compact(spellings), ", "), tables))
	// That view leaves out the parameters of these types.
	vague := func(c plans.Column) bool {
		return slices.Contains([]string{"ARRAY", "OBJECT", "MAP", "VECTOR", "BINARY"}, c.Type.Native)
	}
	for _, t := range c.Tables {
		if err == nil && slices.ContainsFunc(t.Columns, vague) {
			t.Columns, err = described(d, ask, "DESCRIBE TABLE "+d.Qualify(t.Name))
		}
	}
	return c, err
}

func snowflakeDescribe(d *Dialect, ask Ask, query string) ([]plans.Column, error) {
	if err := refuseStreams(d, ask, query); err != nil {
		return nil, err
	}
	if _, err := ask(d.Top(query, 0)); err != nil {
		return nil, err
	}
	return described(d, ask, "DESCRIBE RESULT LAST_QUERY_ID()")
}
