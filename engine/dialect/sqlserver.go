package dialect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["sqlserver"] = sqlServer }

func sqlServer() *Dialect {
	d := tsql(tsqlText{name: "nvarchar", longest: 4000, perCharacter: 2})
	d.TransactionalDDL, d.CaseBlind, d.String = true, true, plans.TSQLLiteral
	d.TryLock = func(name string) string {
		return "DECLARE @result int;\nEXEC @result = sys.sp_getapplock @Resource = " + d.String(strings.ToLower(name)) +
			", @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 0;\nSELECT CASE WHEN @result >= 0 THEN 1 ELSE 0 END"
	}
	// A server's `user options` can change these. With warnings off, text is cut to fit.
	d.Session = []string{`SET XACT_ABORT ON; SET NOCOUNT ON; SET ANSI_NULLS ON; SET ANSI_NULL_DFLT_ON ON; SET ANSI_PADDING ON;
SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET CONCAT_NULL_YIELDS_NULL ON; SET QUOTED_IDENTIFIER ON;
SET NUMERIC_ROUNDABORT OFF; SET IMPLICIT_TRANSACTIONS OFF`}

	d.CreateIndex = sqlServerIndex
	d.Constrain = func(c Constraint) (string, []string) {
		if c.References == "" {
			return fmt.Sprintf("CONSTRAINT %s PRIMARY KEY (%s)", c.Name, c.Columns), nil
		}
		foreign := fmt.Sprintf("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%[2]s)", c.Name, c.Columns, c.References)
		if c.Enforced {
			return foreign, nil
		}
		return foreign, []string{fmt.Sprintf("ALTER TABLE %s NOCHECK CONSTRAINT %s", c.Table, c.Name)}
	}
	d.Scratch = func(_ *Dialect, _, name string) string { return "#" + name }
	// The outer join adds no row. It keeps the table from inheriting IDENTITY and NOT NULL.
	d.CreateScratch = format2("SELECT q.* INTO %s FROM (\n%s\n) q FULL JOIN (SELECT 1 AS n WHERE 1 = 0) z ON 1 = 0")
	return d
}

// tsqlText is the type that holds any Unicode text, with its longest size short of max and the
// most units that a character takes.
type tsqlText struct {
	name                  string
	longest, perCharacter int
}

func (u tsqlText) sized(units int) string {
	if units == 0 || units > u.longest {
		return u.name + "(max)"
	}
	return fmt.Sprintf("%s(%d)", u.name, units)
}

// tsqlExact compares code points, and converts to varchar as UTF-8.
const tsqlExact = " COLLATE Latin1_General_100_BIN2_UTF8"

// tsql holds what SQL Server and Fabric Warehouse share.
func tsql(text tsqlText) *Dialect {
	d := standard()
	d.MaxName, d.MaxKeyText = 128, 400
	d.Fold, d.Quote = func(name string) string { return name }, quoteWith("[", "]")
	d.Now = "CAST(SYSUTCDATETIME() AS datetime2(6))"
	d.SecondsAgo = func(seconds int) string { return fmt.Sprintf("DATEADD(second, -%d, %s)", seconds, d.Now) }

	tsqlTypes(d, text)
	unbounded := text.sized(0)
	// The optimizer takes this very form for an equality, and can hash on it.
	d.NullSafe = func(_ plans.Type, a, b string) string {
		return fmt.Sprintf("(%s = %s OR %[1]s IS NULL AND %[2]s IS NULL)", a, b)
	}
	// "=" ignores trailing blanks and zero bytes under every collation, unless something follows them.
	d.Differ = func(t plans.Type, a, b string) string {
		exact := "%s"
		switch {
		case t.Kind == plans.Text && t.Fixed:
			exact = "CAST(%s AS " + text.sized(t.Size) + ")" + tsqlExact
		case t.Kind == plans.Text && t.Size > 0:
			exact = "CAST(%s AS " + text.sized(t.Size+1) + ")" + tsqlExact + " + '.'"
		case t.Kind == plans.Text || t.Kind == plans.JSON:
			exact = "CAST(%s AS " + unbounded + ")" + tsqlExact + " + '.'"
		case t.Kind == plans.Binary || t.Kind == plans.Other:
			exact = "CAST(%s AS varbinary(max)) + 0x01"
		}
		return orOneNull(fmt.Sprintf(exact+" <> "+exact, a, b), a, b)
	}
	// The first operand keeps the result from being cut, and settles conflicts between collations.
	d.Concat = func(parts ...string) string {
		return "(CAST('' AS " + unbounded + ")" + tsqlExact + " + " + strings.Join(parts, " + ") + ")"
	}
	d.Replace = func(x, from, to string) string {
		return fmt.Sprintf("REPLACE(CAST(%s AS %s)%s, %s, %s)", x, unbounded, tsqlExact, from, to)
	}
	d.Trim = format1("LTRIM(RTRIM(%s))")
	d.Hash = func(algorithm, x string) string {
		return fmt.Sprintf("LOWER(CONVERT(varchar(64), HASHBYTES('%s', CAST(CAST(%s AS %s)%s AS varchar(max))), 2))",
			map[string]string{"md5": "MD5", "sha256": "SHA2_256"}[algorithm], x, unbounded, tsqlExact)
	}

	d.Catalog, d.Describe, d.Allowed, d.User = tsqlCatalog, tsqlDescribe, tsqlAllowed, "USER_NAME()"
	d.CreateSchema = func(schema string) string {
		name := strings.ReplaceAll(schema[1:len(schema)-1], "]]", "]")
		return fmt.Sprintf("IF SCHEMA_ID(%s) IS NULL EXEC(%s)", d.String(name), d.String("CREATE SCHEMA "+schema))
	}
	d.CreateView = format2("CREATE OR ALTER VIEW %s AS\n%s")
	d.AddColumn = func(table, column, definition string) string {
		return fmt.Sprintf("ALTER TABLE %s ADD %s %s", table, column, definition)
	}
	d.Widen = func(d *Dialect, table, column string, _, to plans.Type) string {
		return fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s %s NULL", table, column, d.ColumnType(to))
	}
	d.Top = func(query string, n int) string { return fmt.Sprintf("SELECT TOP (%d) * FROM (\n%s\n) q", n, query) }
	d.Update = func(table, changes, on string, set [][2]string) string {
		return fmt.Sprintf("UPDATE t\nSET %s\nFROM %s t\nJOIN %s c ON %s", Assignments(set), table, changes, on)
	}
	d.Delete = func(table, changes, on string) string {
		return fmt.Sprintf("DELETE t\nFROM %s t\nJOIN %s c ON %s", table, changes, on)
	}
	// TRUNCATE would block readers until the commit, and needs the right to alter the table.
	d.Rebuild = emptyAndFill("DELETE FROM")
	return d
}

// orOneNull completes an inequality for platforms without IS DISTINCT FROM.
func orOneNull(unequal, a, b string) string {
	return fmt.Sprintf("(%s OR %s IS NULL AND %s IS NOT NULL OR %[2]s IS NOT NULL AND %[3]s IS NULL)", unequal, a, b)
}

func tsqlTypes(d *Dialect, text tsqlText) {
	narrow := func(kind plans.Kind, size, scale int) plans.Type {
		return plans.Type{Kind: kind, Size: size, Scale: scale, Narrow: true}
	}
	d.ReadType = reader(map[string]plans.Type{
		"bit": {Kind: plans.Bool}, "tinyint": narrow(plans.Int, 2, 0), "uniqueidentifier": {Kind: plans.UUID},
		"varchar": narrow(plans.Text, 0, 0), "char": {Kind: plans.Text, Fixed: true, Narrow: true},
		"nvarchar": {Kind: plans.Text}, "nchar": {Kind: plans.Text, Fixed: true},
		"datetime": narrow(plans.Timestamp, 3, 0), "smalldatetime": narrow(plans.Timestamp, 0, 0),
		"datetime2": {Kind: plans.Timestamp, Size: 7}, "datetimeoffset": {Kind: plans.TimestampTZ, Size: 7},
	})
	d.TypeName = func(t plans.Type) string { return tsqlType(t, text, 7) }
	d.Digest = func(length int) plans.Type { return d.Type(fmt.Sprintf("varchar(%d)", length), "") }

	plain := byKind(d, "CAST({x} AS "+text.sized(0)+")", map[plans.Kind]string{
		plans.Bool:    "CAST({x} AS varchar(1))",
		plans.Int:     "CAST({x} AS varchar(40))",
		plans.Decimal: "CAST({x} AS varchar(41))",
		plans.Float:   "CONVERT(varchar(30), {x}, 3)",
		plans.Binary:  "LOWER(CONVERT(varchar(max), CAST({x} AS varbinary(max)), 2))",
		plans.Date:    "CONVERT(varchar(10), {x}, 23)",
		plans.UUID:    "LOWER(CAST({x} AS varchar(36)))",
	})
	d.Text = func(t plans.Type, x string) string {
		digits := max(t.Size, 6)
		switch {
		case t.Kind == plans.Text && t.Fixed:
			return "RTRIM(" + plain(t, x) + ")"
		case t.Kind == plans.Time:
			return fmt.Sprintf("CAST(CAST(%s AS time(%d)) AS varchar(16))", x, digits)
		case t.Kind == plans.TimestampTZ:
			x = "SWITCHOFFSET(" + x + ", '+00:00')"
		case t.Kind != plans.Timestamp:
			return plain(t, x)
		}
		return fmt.Sprintf("CONVERT(varchar(27), CAST(%s AS datetime2(%d)), 121)", x, digits)
	}
	parse := byKind(d, "CAST({x} AS {type})", map[plans.Kind]string{plans.Binary: "CONVERT({type}, {x}, 2)"})
	d.Parse = func(t plans.Type, x string) string {
		if t.Kind == plans.Timestamp && t.Narrow {
			x = "CAST(" + x + " AS datetime2(7))" // the older types read a date by the login's language
		}
		return tsqlCollated(t, parse(t, x))
	}
	d.Null = func(t plans.Type) string { return tsqlCollated(t, "CAST(NULL AS "+d.Cast(t)+")") }
	// Columns of two collations cannot meet in one expression.
	d.Convert = func(from, to plans.Type, x string) string {
		if to.Kind != plans.Text || from.Collation == to.Collation {
			return x
		}
		return "CAST(" + x + " AS " + text.sized(to.Size) + ") COLLATE " + cmp.Or(to.Collation, "DATABASE_DEFAULT")
	}
}

func tsqlCollated(t plans.Type, x string) string {
	if t.Collation == "" {
		return x
	}
	return x + " COLLATE " + t.Collation
}

func tsqlType(t plans.Type, text tsqlText, digits int) string {
	switch t.Kind {
	case plans.Bool:
		return "bit"
	case plans.Int:
		return cmp.Or(map[int]string{1: "smallint", 2: "smallint", 4: "int", 8: "bigint"}[t.Size], "decimal(38,0)")
	case plans.Decimal:
		if t.Size == 0 || t.Size > 38 {
			return "decimal(38,12)"
		}
		return t.String()
	case plans.Float:
		return map[bool]string{true: "real", false: "float"}[t.Size == 4]
	case plans.Text:
		return text.sized(t.Size * text.perCharacter)
	case plans.Binary:
		return tsqlText{name: "varbinary", longest: 8000}.sized(t.Size)
	case plans.Date:
		return "date"
	case plans.Time:
		return fmt.Sprintf("time(%d)", min(t.Size, digits))
	case plans.Timestamp:
		return fmt.Sprintf("datetime2(%d)", min(t.Size, digits))
	case plans.TimestampTZ:
		return fmt.Sprintf("datetimeoffset(%d)", min(t.Size, digits))
	case plans.UUID:
		return "uniqueidentifier"
	}
	return text.sized(0)
}

// sqlServerIndex leaves out an index whose key could pass the 1,700 bytes at which an insert fails.
func sqlServerIndex(d *Dialect, index Index) string {
	var columns []string
	bytes := 0
	for _, c := range index.Columns {
		columns = append(columns, d.Quote(c.Name))
		switch c.Type.Kind {
		case plans.Text, plans.Binary:
			bytes += 2 * cmp.Or(c.Type.Size, 4000)
		case plans.JSON, plans.Other:
			return ""
		default:
			bytes += 17
		}
	}
	if bytes > 1700 {
		return ""
	}
	table, kind, filter := d.Qualify(index.Table), "INDEX", ""
	if index.Unique {
		kind = "UNIQUE INDEX"
	}
	if index.Where != "" {
		filter = " WHERE " + index.Where
	}
	return fmt.Sprintf("IF INDEXPROPERTY(OBJECT_ID(%s), %s, 'IndexID') IS NULL\nCREATE %s %s ON %s (%s)%s",
		d.String(table), d.String(index.Name), kind, d.Quote(index.Name), table, strings.Join(columns, ", "), filter)
}
