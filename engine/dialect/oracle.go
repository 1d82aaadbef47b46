package dialect

import (
	"cmp"
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["oracle"] = oracle }

func oracle() *Dialect {
	d := standard()
	// Private temporary tables hold no LOBs, and a session gets only sixteen.
	d.LastingScratch = true
	d.MaxName, d.MaxConcat, d.MaxKeyText = 128, 4000, 400
	// 0 is a lock just taken and 4 one already held; ids end below 2^30.
	d.TryLock = func(name string) string {
		return fmt.Sprintf("SELECT DECODE(DBMS_LOCK.REQUEST(id => %d, lockmode => 6, timeout => 0), 0, 1, 4, 1, 0) FROM DUAL",
			crc32.ChecksumIEEE([]byte(name))>>2)
	}
	d.Fold, d.String, d.Dual = strings.ToUpper, oracleString, " FROM DUAL"
	// Autonomous Database caches all results, which could answer the call for a lock. It also writes in
	// parallel, after which a transaction may not touch the table again.
	d.Session = []string{
		"ALTER SESSION SET TIME_ZONE = '+00:00' NLS_COMP = BINARY NLS_SORT = BINARY " +
			"NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = GREGORIAN NLS_NCHAR_CONV_EXCP = TRUE RESULT_CACHE_MODE = MANUAL",
		"ALTER SESSION DISABLE PARALLEL DML",
	}
	d.Now = "CAST(SYS_EXTRACT_UTC(SYSTIMESTAMP) AS TIMESTAMP(6))"
	d.AddSeconds = func(x string, seconds int) string {
		return fmt.Sprintf("(%s + NUMTODSINTERVAL(%d, 'SECOND'))", x, seconds)
	}
	d.ToUTC = format2("SYS_EXTRACT_UTC(FROM_TZ(%s, %s))")

	oracleTypes(d)
	// Two equalities can hash, where DECODE or an OR would join by nested loops.
	d.NullSafe = func(t plans.Type, a, b string) string {
		filler := d.Literal(t, cmp.Or(map[plans.Kind]string{plans.Binary: "00", plans.Date: "2000-01-01",
			plans.Timestamp: "2000-01-01 00:00:00", plans.TimestampTZ: "2000-01-01 00:00:00"}[t.Kind], "0"))
		return fmt.Sprintf("(NVL(%s, %[3]s) = NVL(%[2]s, %[3]s) AND NVL2(%[1]s, 1, 0) = NVL2(%[2]s, 1, 0))", a, b, filler)
	}
	d.Differ = func(t plans.Type, a, b string) string {
		switch {
		case oracleLOB(d, t):
			return orOneNull(fmt.Sprintf("DBMS_LOB.COMPARE(%s, %s) <> 0", a, b), a, b)
		case t.Kind == plans.JSON || t.Native == "XMLTYPE":
			return orOneNull(fmt.Sprintf("DBMS_LOB.COMPARE(%s, %s) <> 0", d.Text(t, a), d.Text(t, b)), a, b)
		case t.Collation != "":
			return orOneNull(a+" COLLATE BINARY <> "+b, a, b)
		}
		return orOneNull(a+" <> "+b, a, b)
	}
	// STANDARD_HASH takes NULL for the empty text, where other platforms give NULL.
	d.Hash = func(algorithm, x string) string {
		empty := fmt.Sprintf("%x", sha256.Sum256(nil))
		if algorithm == "md5" {
			empty = fmt.Sprintf("%x", md5.Sum(nil))
		}
		return fmt.Sprintf("NULLIF(LOWER(RAWTOHEX(STANDARD_HASH(CONVERT(%s, 'AL32UTF8'), '%s'))), '%s')", x, strings.ToUpper(algorithm), empty)
	}

	d.Catalog, d.Describe, d.Allowed, d.User = oracleCatalog, oracleDescribe, oracleAllowed, "USER"
	d.Tables = tablesBy(oracleTables)
	d.ScratchPrivilege, d.Grant = "CREATE TABLE", oracleGrant
	d.CreateSchema, d.DropSchema = oracleSchema, format1("DROP USER %s")
	d.DropTable = format1("DROP TABLE %s CASCADE CONSTRAINTS PURGE")
	d.AddColumn = func(table, column, definition string) string {
		return fmt.Sprintf("ALTER TABLE %s ADD (%s %s)", table, column, definition)
	}
	d.Widen = oracleWiden
	d.CreateIndex = oracleIndex
	d.Constrain = func(c Constraint) (string, []string) {
		if c.References == "" || c.Enforced {
			return c.standard(), nil
		}
		return c.standard() + " DISABLE", nil
	}

	// Scratch tables go in the login's own schema, so that a load needs no DDL right on ddrun's.
	d.Scratch = func(d *Dialect, _, name string) string { return d.Quote(d.Fold(name)) }
	d.CreateScratch = createAs("CREATE TABLE %s NOLOGGING AS")
	d.DropScratch = func(table string) string { return oracleIgnoring("DROP TABLE "+table+" PURGE", "-942") }
	d.ListScratch = func(d *Dialect, ask Ask, _, prefix string) ([]string, error) {
		return field(0)(ask("SELECT table_name FROM all_tables WHERE owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') " +
			"AND table_name LIKE " + d.String(d.Fold(prefix)+"%")))
	}
	d.Limit = format2("SELECT * FROM (\n%s\n) q FETCH FIRST %s ROWS ONLY")
	d.Update = func(table, changes, on string, set [][2]string) string {
		return fmt.Sprintf("MERGE INTO %s t\nUSING %s c\nON (%s)\nWHEN MATCHED THEN UPDATE SET %s", table, changes, on, Assignments(set))
	}
	d.Delete = func(table, changes, on string) string {
		return fmt.Sprintf("DELETE FROM %s t\nWHERE EXISTS (SELECT 1 FROM %s c WHERE %s)", table, changes, on)
	}
	// TRUNCATE would commit.
	d.Rebuild = emptyAndFill("DELETE FROM")
	return d
}

// oracleString spells text past a literal's 4,000 bytes as a CLOB.
func oracleString(s string) string {
	if len(s) <= 4000 {
		return plans.StandardLiteral(s)
	}
	var parts []string
	for part := range slices.Chunk([]rune(s), 1000) {
		parts = append(parts, "TO_CLOB("+plans.StandardLiteral(string(part))+")")
	}
	return "(" + strings.Join(parts, " || ") + ")"
}

// oracleIgnoring stands in for IF [NOT] EXISTS, which came with 23ai.
func oracleIgnoring(statement, codes string) string {
	return fmt.Sprintf("BEGIN\n  EXECUTE IMMEDIATE %s;\nEXCEPTION WHEN OTHERS THEN\n  IF SQLCODE NOT IN (%s) THEN RAISE; END IF;\nEND;",
		oracleString(statement), codes)
}

// oracleSchema makes a user that owns objects and cannot log in.
func oracleSchema(schema string) string {
	return fmt.Sprintf(`DECLARE
  home VARCHAR2(128);
BEGIN
  SELECT property_value INTO home FROM database_properties WHERE property_name = 'DEFAULT_PERMANENT_TABLESPACE';
  EXECUTE IMMEDIATE %s || home || '"';
EXCEPTION WHEN OTHERS THEN
  IF SQLCODE NOT IN (-1920) THEN RAISE; END IF;
END;`, oracleString("CREATE USER "+schema+` NO AUTHENTICATION QUOTA UNLIMITED ON "`))
}

// oracleIndex stays within the 6,398 bytes that the usual 8 KB block allows a key. It does without if
// the name or the columns are indexed already (955, 1408) or the key is too long even so (1450).
func oracleIndex(d *Dialect, index Index) string {
	index = index.within(6398, func(t plans.Type) int {
		const length = 2 // the bytes that hold a value's length
		switch {
		case t.Kind == plans.Binary || t.Kind == plans.Text && t.Narrow:
			return length + t.Size
		case t.Kind == plans.Text:
			return length + min(4*t.Size, max(t.Size, 4000))
		}
		return length + 22
	})
	if len(index.Columns) == 0 || index.OnlyPartial || index.NullSafe {
		return ""
	}
	return oracleIgnoring(index.onAllRows(d, d.Qualify(Name{Schema: index.Table.Schema, Table: index.Name})), "-955, -1408, -1450")
}

// oracleWiden can only raise a size: a column that holds rows cannot change its type.
func oracleWiden(d *Dialect, table, column string, from, to plans.Type) string {
	if a, b := family(d.Cast(from)), family(d.Cast(to)); a != b && (a != "date" || b != "timestamp") {
		return ""
	}
	return fmt.Sprintf("ALTER TABLE %s MODIFY (%s %s)", table, column, d.Cast(to))
}
