package dialect

import (
	"fmt"
	"regexp"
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
	d.SecondsAgo = func(seconds int) string { return fmt.Sprintf("DATEADD(second, -%d, %s)", seconds, d.Now) }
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
	d.Collate = func(collation string) string { return "COLLATE " + d.String(collation) }
	d.Differ = func(t plans.Type, a, b string) string {
		if t.Kind == plans.Text || t.Kind == plans.Other {
			a, b = d.Text(t, a), d.Text(t, b)
		}
		return a + " IS DISTINCT FROM " + b
	}
	d.Hash = sha2OrMD5

	d.Catalog, d.Describe, d.User = snowflakeCatalog, snowflakeDescribe, "CURRENT_ROLE()"
	d.CreateView = format2("CREATE OR REPLACE VIEW %s COPY GRANTS AS\n%s")
	d.CreateScratch = format2("CREATE OR REPLACE TEMPORARY TABLE %s AS\n%s")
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

func sha2OrMD5(algorithm, x string) string {
	if algorithm == "md5" {
		return "MD5(" + x + ")"
	}
	return "SHA2(" + x + ", 256)"
}

// declareOnly spells constraints for platforms that record them and never check them.
func declareOnly(c Constraint) (string, []string) {
	if c.References == "" {
		return fmt.Sprintf("CONSTRAINT %s PRIMARY KEY (%s)", c.Name, c.Columns), nil
	}
	return fmt.Sprintf("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%[2]s)", c.Name, c.Columns, c.References), nil
}

func overwrite(keyword string) func(table, query string) []string {
	return func(table, query string) []string {
		return []string{"INSERT OVERWRITE " + keyword + " " + table + "\n" + query}
	}
}

// family is a type's name without its parameters, in lower case.
func family(native string) string {
	return strings.ToLower(strings.TrimSpace(native[:strings.IndexAny(native+"(", "(<")]))
}

func snowflakeReadType(native string) plans.Type {
	switch family(native) {
	case "variant", "object", "array", "map":
		return plans.Type{Kind: plans.JSON}
	}
	t := plans.ParseType(native, map[string]plans.Type{
		"timestamp_ntz": {Kind: plans.Timestamp, Size: 9},
		"timestamp_ltz": {Kind: plans.TimestampTZ, Size: 9}, "timestamp_tz": {Kind: plans.TimestampTZ, Size: 9},
	})
	if t.Size >= 8<<20 { // the length that a column gets when it names none
		t.Size = 0
	}
	return t
}

func snowflakeType(t plans.Type) string {
	switch t.Kind {
	case plans.Int:
		return fmt.Sprintf("NUMBER(%d,0)", min(38, map[int]int{1: 3, 2: 5, 4: 10, 8: 19, 16: 39}[t.Size]))
	case plans.Decimal:
		if t.Size == 0 || t.Size > 38 {
			return "NUMBER(38,12)"
		}
		return fmt.Sprintf("NUMBER(%d,%d)", t.Size, t.Scale)
	case plans.Float:
		return "FLOAT"
	case plans.Time, plans.Timestamp, plans.TimestampTZ:
		name := map[plans.Kind]string{plans.Time: "TIME", plans.Timestamp: "TIMESTAMP_NTZ", plans.TimestampTZ: "TIMESTAMP_TZ"}[t.Kind]
		return fmt.Sprintf("%s(%d)", name, max(t.Size, 6)) // the digits cannot be raised later
	case plans.UUID:
		return "VARCHAR(36)"
	case plans.Text, plans.JSON, plans.Other: // VARIANT would reorder keys and round numbers
		if t.Size == 0 {
			return "VARCHAR"
		}
	}
	return strings.ToUpper(t.String())
}

func snowflakeText(t plans.Type, x string) string {
	clock := "HH24:MI:SS.FF6"
	if t.Size > 6 {
		clock = "HH24:MI:SS.FF9"
	}
	format := "TO_VARCHAR({x})"
	switch name := family(t.Native); {
	case t.Kind == plans.Text, t.Kind == plans.JSON && name == "":
		format = "COLLATE({x}, '')"
	case t.Kind == plans.Bool:
		format = "TO_VARCHAR(CAST({x} AS INTEGER))"
	case t.Kind == plans.Float: // the default form stops at ten digits
		format = "CASE {x} WHEN 'NaN'::FLOAT THEN 'NaN' WHEN 'inf'::FLOAT THEN 'Infinity' WHEN '-inf'::FLOAT THEN '-Infinity' " +
			"WHEN TRY_TO_DOUBLE(TO_VARCHAR({x})) THEN TO_VARCHAR({x}) ELSE TRIM(TO_VARCHAR({x}, '0.0000000000000000EE')) END"
	case t.Kind == plans.Binary:
		format = "LOWER(HEX_ENCODE({x}))"
	case t.Kind == plans.Date:
		format = "TO_VARCHAR({x}, 'YYYY-MM-DD')"
	case t.Kind == plans.Time:
		format = "TO_VARCHAR({x}, '" + clock + "')"
	case t.Kind == plans.Timestamp:
		format = "TO_VARCHAR({x}, 'YYYY-MM-DD " + clock + "')"
	case t.Kind == plans.TimestampTZ:
		format = "TO_VARCHAR(CONVERT_TIMEZONE('UTC', {x}), 'YYYY-MM-DD " + clock + "')"
	case t.Kind == plans.JSON:
		format = "TO_JSON(CAST({x} AS VARIANT))"
	case name == "vector":
		format = "TO_JSON(CAST({x} AS ARRAY))"
	case name == "geography", name == "geometry":
		format = "ST_ASEWKT({x})"
	}
	return strings.ReplaceAll(format, "{x}", x)
}

// Schemas are named outright: only that keeps Snowflake from gathering the whole database's columns.
func snowflakeCatalog(d *Dialect, ask Ask, names []Name) (Catalog, error) {
	var spellings []string
	for _, n := range names {
		spellings = append(spellings, d.String(n.Schema), d.String(strings.ToUpper(n.Schema)), d.String(strings.ToLower(n.Schema)))
	}
	slices.Sort(spellings)
	_, tables := d.Wanted(names)
	c, err := d.ReadCatalog(ask, fmt.Sprintf(`SELECT table_schema, table_name, '', column_name,
  CASE WHEN data_type = 'TEXT' THEN 'VARCHAR(' || character_maximum_length || ')'
       WHEN data_type = 'NUMBER' THEN 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')'
       WHEN data_type LIKE 'TIME%%' THEN data_type || '(' || datetime_precision || ')'
       ELSE data_type END,
  collation_name, ordinal_position
FROM information_schema.columns
WHERE table_schema IN (%[1]s) AND LOWER(table_name) IN (%[2]s)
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
	if _, err := ask(d.Top(query, 0)); err != nil {
		return nil, err
	}
	return described(d, ask, "DESCRIBE RESULT LAST_QUERY_ID()")
}

var collated = regexp.MustCompile(`(?i)^(string|\w*char\(\d+\)) collate '?([^']*)'?$`)

// described reads names and types from a DESCRIBE of Snowflake or Spark. Spark follows the columns
// with other sections, each under a row that has no type.
func described(d *Dialect, ask Ask, statement string) (columns []plans.Column, err error) {
	rows, err := ask(statement)
	for _, row := range rows {
		native, collation := row[1], ""
		if native == "" {
			break
		}
		if m := collated.FindStringSubmatch(native); m != nil {
			native, collation = m[1], m[2]
		}
		columns = append(columns, plans.Column{Name: row[0], Type: d.Type(native, collation)})
	}
	return columns, err
}
