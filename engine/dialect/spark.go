package dialect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["databricks"], platforms["fabric-lakehouse"] = databricks, lakehouse }

func databricks() *Dialect {
	d := spark("timestamp_ntz")
	d.Constrain, d.CreateTable = declareOnly, deltaTableWithDeletionVectors
	return d
}

// A lakehouse's SQL endpoint reads neither timestamp_ntz nor tables with widened numbers.
func lakehouse() *Dialect {
	d := spark("timestamp")
	d.Tables = lakehouseTables
	widen := d.Widen
	d.Widen = func(d *Dialect, table, column string, from, to plans.Type) string {
		if to.Kind != plans.Text {
			return ""
		}
		return widen(d, table, column, from, to)
	}
	return d
}

// spark is Spark SQL on Delta tables, with the type that holds a time without zone. The drivers
// start sessions in UTC and in ANSI mode, which costs no statement.
func spark(timestamp string) *Dialect {
	d := standard()
	d.Transactions, d.Merge, d.LastingScratch, d.CaseBlind, d.PersistValidity = false, true, true, true, true
	d.MergeCannotReadTarget = true // else Delta 3.2 and later can fail with "Table does not support reads"
	d.MaxName, d.Lease, d.FullJoin = 255, 2*time.Minute, true
	d.Assert = format2("assert_true(%s, %s) IS NULL")
	// A change of a table's metadata conflicts with every write that began before it.
	d.Interrupt = format2("ALTER TABLE %s SET TBLPROPERTIES ('ddrun.repairedBy' = %s)")
	d.Quote, d.String = quoteWith("`", "`"), plans.BackslashLiteral
	d.Now = "CAST(current_timestamp() AS " + timestamp + ")"
	d.AddSeconds = func(x string, seconds int) string { return fmt.Sprintf("(%s + INTERVAL %d SECONDS)", x, seconds) }
	d.ToUTC = format2("CAST(to_utc_timestamp(%s, %s) AS " + timestamp + ")")

	d.ReadType = reader(map[string]plans.Type{
		"float": {Kind: plans.Float, Size: 4}, "variant": {Kind: plans.JSON},
		"timestamp": {Kind: plans.TimestampTZ, Size: 6}, "timestamp_ntz": {Kind: plans.Timestamp, Size: 6},
	})
	d.TypeName = func(t plans.Type) string { return sparkType(t, timestamp) }
	d.Text = func(t plans.Type, x string) string { return fmt.Sprintf(sparkText(t, family(d.Cast(t))), x) }
	d.Parse = func(t plans.Type, x string) string {
		switch d.Cast(t) {
		case "binary":
			return "unhex(" + x + ")"
		case "timestamp": // a view is read in its reader's zone
			x += " || 'Z'"
		}
		return "CAST(" + x + " AS " + d.Cast(t) + ")"
	}
	d.Digest = func(int) plans.Type { return plans.Type{Kind: plans.Text} }
	d.NullSafe = func(_ plans.Type, a, b string) string { return a + " <=> " + b }
	d.Differ = func(t plans.Type, a, b string) string {
		switch t.Kind {
		case plans.Text:
			a, b = "CAST("+a+" AS binary)", "CAST("+b+" AS binary)"
		case plans.JSON, plans.Other:
			a, b = d.Text(t, a), d.Text(t, b)
		}
		return a + " IS DISTINCT FROM " + b
	}
	d.Hash, d.ChangeFeed = sha2OrMD5, deltaChanges()

	d.Catalog, d.User = sparkCatalog, "current_user()"
	d.Describe = func(d *Dialect, ask Ask, query string) ([]plans.Column, error) {
		return sparkDescribe(d, ask, "DESCRIBE QUERY "+query, query)
	}
	d.CreateTable, d.BeforeAlter, d.Widen = deltaTable, deltaFeatures, deltaWiden
	d.AlterView = format2("ALTER VIEW %s AS\n%s")
	d.AddColumn = func(table, column, definition string) string {
		return fmt.Sprintf("ALTER TABLE %s ADD COLUMNS (%s %s)", table, column, definition)
	}
	d.ScratchInSchema, d.ReplacesScratch = true, true
	d.Scratch = func(d *Dialect, schema, name string) string { return schema + "." + d.Quote(name) }
	d.CreateScratch = createAs("CREATE OR REPLACE TABLE %s USING DELTA TBLPROPERTIES (" + columnMapping + ") AS")
	d.ListScratch = func(d *Dialect, ask Ask, schema, prefix string) ([]string, error) {
		return field(1)(ask("SHOW TABLES IN " + d.Quote(schema) + " LIKE " + d.String(prefix+"*")))
	}
	d.Rebuild, d.Purge = overwrite("TABLE"), format1("REORG TABLE %s APPLY (PURGE)")
	return d
}

// Text gets no length: open-source Delta would enforce one that DESCRIBE TABLE does not show.
func sparkType(t plans.Type, timestamp string) string {
	switch t.Kind {
	case plans.Int:
		return map[int]string{1: "tinyint", 2: "smallint", 4: "int", 8: "bigint", 16: "decimal(38,0)"}[t.Size]
	case plans.Decimal:
		if t.Size == 0 || t.Size > 38 {
			return "decimal(38,12)"
		}
		return t.String()
	case plans.Float:
		return map[int]string{4: "float", 8: "double"}[t.Size]
	case plans.Bool, plans.Binary, plans.Date:
		return string(t.Kind)
	case plans.Timestamp, plans.TimestampTZ:
		if t.Size <= 6 { // only text holds more digits
			return map[plans.Kind]string{plans.Timestamp: timestamp, plans.TimestampTZ: "timestamp"}[t.Kind]
		}
	}
	return "string"
}

// sparkText is the format of a value's canonical text, by the family of the type that holds it.
func sparkText(t plans.Type, family string) string {
	const clock = "'yyyy-MM-dd HH:mm:ss.SSSSSS'"
	switch family {
	case "boolean":
		return "CAST(CAST(%s AS int) AS string)"
	case "binary":
		return "lower(hex(%s))"
	case "timestamp", "timestamp_ntz":
		return "date_format(%s, " + clock + ")"
	case "array", "map", "struct", "variant":
		return "to_json(%s, map('timestampFormat', " + clock + ", 'timestampNTZFormat', " + clock + "))"
	}
	if t.Collation != "" {
		return "(%s COLLATE UTF8_BINARY)"
	}
	return "CAST(%s AS string)"
}

var notPlain = regexp.MustCompile(`\W`)

// A lakehouse has no information_schema, and Unity Catalog's can lag behind an external table.
func sparkCatalog(d *Dialect, ask Ask, names []Name) (c Catalog, err error) {
	var schemas []string
	patterns := map[string][]string{}
	for _, n := range names {
		if schema := strings.ToLower(n.Schema); n.Database == "" && schema != "" {
			schemas = append(schemas, schema)
			patterns[schema] = append(patterns[schema], notPlain.ReplaceAllString(n.Table, "*"))
		}
	}
	slices.Sort(schemas)
	for _, schema := range slices.Compact(schemas) {
		rows, err := ask("SHOW TABLES IN " + d.Quote(schema) + " LIKE " + d.String(strings.Join(patterns[schema], "|")))
		if err != nil && strings.Contains(err.Error(), "[SCHEMA_NOT_FOUND]") {
			continue
		} else if err != nil {
			return c, err
		}
		c.Schemas = append(c.Schemas, schema)
		for _, row := range rows {
			t := &Table{Name: Name{Schema: schema, Table: row[1]}}
			if !slices.ContainsFunc(names, func(n Name) bool { return d.Same(n.String(), t.Name.String()) }) {
				continue
			}
			table := d.Qualify(t.Name)
			if t.Columns, err = sparkDescribe(d, ask, "DESCRIBE TABLE "+table, "SELECT * FROM "+table); err != nil {
				return c, err
			}
			c.Tables = append(c.Tables, t)
		}
	}
	return c, nil
}
