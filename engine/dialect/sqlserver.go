package dialect

import (
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["sqlserver"] = sqlServer }

func sqlServer() *Dialect {
	d := tsql(tsqlText{name: "nvarchar", longest: 4000, perCharacter: 2})
	d.TransactionalDDL, d.CaseBlind, d.String = true, true, plans.TSQLLiteral
	// The server frees a lock a moment after its session has hung up, which the next load waits out.
	d.TryLock = func(name string) string {
		return "DECLARE @result int;\nEXEC @result = sys.sp_getapplock @Resource = " + d.String(strings.ToLower(name)) +
			", @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 1000;\nSELECT CASE WHEN @result >= 0 THEN 1 ELSE 0 END"
	}
	// A server's `user options` can change these. With warnings off, text is cut to fit. A scan under
	// locking READ COMMITTED can miss a row that an update moves, which would then count as deleted.
	d.Session = []string{`SET XACT_ABORT ON; SET NOCOUNT ON; SET ANSI_NULLS ON; SET ANSI_NULL_DFLT_ON ON; SET ANSI_PADDING ON;
SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET CONCAT_NULL_YIELDS_NULL ON; SET QUOTED_IDENTIFIER ON;
SET NUMERIC_ROUNDABORT OFF; SET IMPLICIT_TRANSACTIONS OFF;
IF NOT EXISTS (SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND is_read_committed_snapshot_on = 1)
  SET TRANSACTION ISOLATION LEVEL SERIALIZABLE`}
	const withoutRCSI = "SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND is_read_committed_snapshot_on = 0"
	d.Yield = `SET DEADLOCK_PRIORITY LOW; SET LOCK_TIMEOUT 60000;
IF EXISTS (` + withoutRCSI + ` AND snapshot_isolation_state = 1)
  SET TRANSACTION ISOLATION LEVEL SNAPSHOT`
	// 3952 says that a source reaches into another database, which allows no snapshots.
	d.ReadsLock, d.YieldRefused = withoutRCSI+" AND snapshot_isolation_state <> 1", "3952"

	// A rowversion can only be copied as bytes, the three old LOB types allow almost no operation,
	// and tempdb cannot see an XML schema.
	d.Storable = func(t plans.Type) string {
		return map[string]string{
			"timestamp": "binary(8)", "text": "varchar(max)", "ntext": "nvarchar(max)", "image": "varbinary(max)", typedXML: "xml",
		}[t.Native]
	}

	d.ChangeFeed = sqlServerChanges()
	d.CreateIndex, d.BeforeAlter, d.Masked = sqlServerIndex, sqlServerFreeColumn, sqlServerMasked
	d.Constrain = func(c Constraint) (string, []string) {
		if c.References == "" || c.Enforced {
			return nonclustered(c), nil
		}
		return "", []string{
			"ALTER TABLE " + c.Table + " WITH NOCHECK ADD " + c.standard(),
			"ALTER TABLE " + c.Table + " NOCHECK CONSTRAINT " + c.Name,
		}
	}
	d.Scratch = func(_ *Dialect, _, name string) string { return "#" + name }
	// Unlike CREATE TABLE, this keeps the columns out of tempdb's collation.
	d.CreateScratch = func(table, with, query string) string {
		return fmt.Sprintf("%sSELECT * INTO %s FROM (\n%s\n) q", with, table, query)
	}
	return d
}

// tsqlBinary compares code points, and converts to varchar as UTF-8.
const (
	tsqlBinary = "Latin1_General_100_BIN2_UTF8"
	tsqlExact  = " COLLATE " + tsqlBinary
)

// tsql holds what SQL Server and Fabric Warehouse share.
func tsql(text tsqlText) *Dialect {
	d := standard()
	d.StaleViews, d.MaxName, d.MaxKeyText, d.ExactCollation = true, 128, 200, tsqlBinary
	d.FullJoin = true
	d.Fold, d.Quote = func(name string) string { return name }, quoteWith("[", "]")
	d.Now = "CAST(SYSUTCDATETIME() AS datetime2(6))"
	d.AddSeconds = func(x string, seconds int) string { return fmt.Sprintf("DATEADD(second, %d, %s)", seconds, x) }

	d.Remainder = func(_ plans.Type, x, divisor string) string {
		return fmt.Sprintf("((%s %% %s + %[2]s) %% %[2]s)", x, divisor)
	}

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
	d.Pad = func(x string, _ int) string { return x } // "=" ignores trailing blanks
	d.Hash = func(algorithm, x string) string {
		return fmt.Sprintf("LOWER(CONVERT(varchar(64), HASHBYTES('%s', CAST(CAST(%s AS %s)%s AS varchar(max))), 2))",
			map[string]string{"md5": "MD5", "sha256": "SHA2_256"}[algorithm], x, unbounded, tsqlExact)
	}

	d.Catalog, d.Describe, d.Allowed, d.User = tsqlCatalog, tsqlDescribe, tsqlAllowed, "QUOTENAME(USER_NAME())"
	d.Grant = tsqlGrant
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
	d.Limit = format2("SELECT TOP (%[2]s) * FROM (\n%[1]s\n) q")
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

// nonclustered keeps a table's rows out of the order of its primary key. That is a hash, so new rows
// would split pages all over the table.
func nonclustered(c Constraint) string {
	return strings.Replace(c.standard(), " PRIMARY KEY (", " PRIMARY KEY NONCLUSTERED (", 1)
}
