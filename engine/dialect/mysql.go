package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["mysql"] = mysql }

// The server waits an hour for a client that is busy passing rows on. Two modes would change the reading
// of ddrun's literals and the text of a char(n).
const mysqlSession = `SET SESSION time_zone = '+00:00', net_write_timeout = 3600,
  sql_mode = TRIM(BOTH ',' FROM REPLACE(REPLACE(CONCAT(',', @@sql_mode, ','), ',NO_BACKSLASH_ESCAPES,', ','), ',PAD_CHAR_TO_FULL_LENGTH,', ','))`

var mysqlEscapes = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// mysql is MySQL and MariaDB, as a source.
func mysql() *Dialect {
	d := &Dialect{OnlySource: true}
	d.Fold, d.Quote = func(name string) string { return name }, quoteWith("`", "`")
	d.String = func(s string) string { return "'" + mysqlEscapes.Replace(s) + "'" }
	// Under READ UNCOMMITTED, a key would be missing while a transaction replaces its row.
	d.Session = []string{mysqlSession, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"}
	d.Now, d.Remainder, d.Bitmap = "UTC_TIMESTAMP(6)", remainder, format1("BIT_OR(1 << %s)")

	d.ReadType, d.Text = mysqlReadType, mysqlText
	d.TypeName = func(t plans.Type) string { return t.String() }
	d.Parse = func(t plans.Type, x string) string {
		switch t.Kind {
		case plans.Int, plans.Decimal: // as text, a large one would be compared as a double
			return fmt.Sprintf("CAST(%s AS DECIMAL(65, %d))", x, t.Scale)
		case plans.Binary:
			return "UNHEX(" + x + ")"
		}
		return x
	}
	d.IsNull = func(t plans.Type, x string) string {
		if t.Kind == plans.Int || t.Kind == plans.Decimal {
			return x + " IS NULL"
		}
		return x + " IS NULL OR " + x + " < '0001-01-01'"
	}

	d.Catalog, d.Tables = mysqlCatalog, tablesBy(mysqlTables)
	// No SQL describes a query without the right to create a table, so the driver answers this.
	d.Describe = func(d *Dialect, ask Ask, query string) ([]plans.Column, error) {
		return described(d, ask, "DESCRIBE QUERY "+query)
	}
	return d
}

var mysqlTypes = map[string]plans.Type{
	"mediumint": {Kind: plans.Int, Size: 4}, "year": {Kind: plans.Int, Size: 2}, "float": {Kind: plans.Float, Size: 4},
	"bit":      {Kind: plans.Int, Size: 8},
	"tinytext": {Kind: plans.Text}, "mediumtext": {Kind: plans.Text}, "longtext": {Kind: plans.Text},
	"tinyblob": {Kind: plans.Binary}, "mediumblob": {Kind: plans.Binary}, "longblob": {Kind: plans.Binary},
	// The server turns a timestamp into the session's zone, and leaves a datetime as it is.
	"timestamp": {Kind: plans.TimestampTZ, Size: 6},
}

var mysqlShapes = strings.Fields("geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection geomcollection")

func mysqlReadType(native string) plans.Type {
	native = strings.ToLower(native)
	name, _, _ := strings.Cut(native, " ") // before "unsigned", "zerofill" or a comment
	t := plans.ParseType(name, mysqlTypes)
	switch {
	case slices.Contains(mysqlShapes, name):
		return plans.Type{Kind: plans.Binary}
	case t.Kind == plans.Text:
		t.Fixed = false // the server drops the padding
	case t.Kind == plans.Float, t.Kind == plans.Other:
		t.Scale = 0
	case t.Kind != plans.Int:
	case name == "bit(64)", t.Size == 8 && strings.Contains(native, "unsigned"):
		return plans.Type{Kind: plans.Decimal, Size: 20}
	case strings.Contains(native, "unsigned"):
		t.Size *= 2
	}
	return t
}

// mysqlText gives NULL for the zero date, by which MySQL's users say that there is none.
func mysqlText(t plans.Type, x string) string {
	switch t.Kind {
	case plans.Int, plans.Decimal:
		x = "(" + x + " + 0)" // bits become a number, and zerofill loses its zeros
	case plans.Float:
		x = "(" + x + " + 0e0)" // a float's own text has only six digits
	case plans.Binary:
		return "LOWER(HEX(" + x + "))"
	case plans.Date:
		return "NULLIF(CAST(" + x + " AS CHAR), '0000-00-00')"
	case plans.Time:
		return "TIME_FORMAT(" + x + ", '%H:%i:%s.%f')"
	case plans.Timestamp, plans.TimestampTZ:
		return "NULLIF(DATE_FORMAT(" + x + ", '%Y-%m-%d %H:%i:%s.%f'), '0000-00-00 00:00:00.000000')"
	}
	return "CAST(" + x + " AS CHAR)"
}

func mysqlCatalog(d *Dialect, ask Ask, names []Name) (Catalog, error) {
	var wanted []string
	for _, n := range names {
		schema := "DATABASE()"
		if n.Schema != "" {
			schema = d.String(n.Schema)
		}
		wanted = append(wanted, fmt.Sprintf("LOWER(table_schema) = LOWER(%s) AND LOWER(table_name) = LOWER(%s)", schema, d.String(n.Table)))
	}
	return d.ReadCatalog(ask, `SELECT table_schema, table_name, IF(table_schema = DATABASE(), 'v', ''), column_name, column_type, ''
FROM information_schema.columns
WHERE `+strings.Join(wanted, " OR ")+`
ORDER BY ordinal_position`)
}
