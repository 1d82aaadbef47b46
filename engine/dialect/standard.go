package dialect

import (
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// standard holds the spellings that most platforms share; each platform's file overrides the rest.
func standard() *Dialect {
	source := Source{Fold: strings.ToLower, Quote: quoteWith(`"`, `"`), String: plans.StandardLiteral, Remainder: remainder, Tables: tablesBy(standardTables)}
	return &Dialect{Source: source, Warehouse: Warehouse{
		Transactions: true,
		Collate:      func(collation string) string { return "COLLATE " + collation },
		Digest:       func(length int) plans.Type { return plans.Type{Kind: plans.Text, Size: length} },
		NullSafe:     func(_ plans.Type, a, b string) string { return a + " IS NOT DISTINCT FROM " + b },
		Concat:       func(parts ...string) string { return "(" + strings.Join(parts, " || ") + ")" },
		Replace:      func(x, from, to string) string { return fmt.Sprintf("REPLACE(%s, %s, %s)", x, from, to) },
		Pad: func(x string, length int) string {
			return fmt.Sprintf("CASE WHEN LENGTH(%s) < %d THEN RPAD(%[1]s, %[2]d, ' ') ELSE %[1]s END", x, length)
		},
		Trim:         format1("TRIM(%s)"),
		CreateSchema: format1("CREATE SCHEMA IF NOT EXISTS %s"),
		DropSchema:   format1("DROP SCHEMA %s"),
		CreateTable: func(table, columns, options string) string {
			return strings.TrimSpace(fmt.Sprintf("CREATE TABLE %s (%s) %s", table, columns, options))
		},
		DropTable:  format1("DROP TABLE %s"),
		CreateView: format2("CREATE OR REPLACE VIEW %s AS\n%s"),
		AddColumn: func(table, column, definition string) string {
			return fmt.Sprintf("ALTER TABLE %s ADD COLUMN %s %s", table, column, definition)
		},
		Widen: func(d *Dialect, table, column string, _, to plans.Type) string {
			return fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s", table, column, d.ColumnType(to))
		},
		Scratch:       func(_ *Dialect, _, name string) string { return name },
		CreateScratch: createAs("CREATE TEMPORARY TABLE %s AS"),
		DropScratch:   format1("DROP TABLE IF EXISTS %s"),
		Limit:         format2("SELECT * FROM (\n%s\n) q LIMIT %s"),
		Update: func(table, changes, on string, set [][2]string) string {
			return fmt.Sprintf("UPDATE %s t\nSET %s\nFROM %s c\nWHERE %s", table, Assignments(set), changes, on)
		},
		Delete: func(table, changes, on string) string {
			return fmt.Sprintf("DELETE FROM %s t\nUSING %s c\nWHERE %s", table, changes, on)
		},
		Rebuild: emptyAndFill("TRUNCATE TABLE"),
	}}
}

func remainder(_ plans.Type, x, divisor string) string {
	return fmt.Sprintf("MOD(MOD(%s, %s) + %[2]s, %[2]s)", x, divisor)
}

// withBitOperators spells remainders and bitmaps with the cheaper operators of C.
func withBitOperators(d *Dialect) {
	d.Remainder = func(t plans.Type, x, divisor string) string {
		if t.Kind != plans.Int {
			return remainder(t, x, divisor)
		}
		return fmt.Sprintf("(%s & (%s - 1))", x, divisor)
	}
	d.Bitmap = format1("bit_or(CAST(1 AS bigint) << CAST(%s AS integer))")
}

// createAs puts a query after the start of a statement, which has %s for the table.
func createAs(start string) func(table, with, query string) string {
	return func(table, with, query string) string { return fmt.Sprintf(start, table) + "\n" + with + query }
}

// Assignments spells the list of a SET clause.
func Assignments(set [][2]string) string {
	parts := make([]string, len(set))
	for i, pair := range set {
		parts[i] = pair[0] + " = " + pair[1]
	}
	return strings.Join(parts, ",\n    ")
}

func emptyAndFill(empty string) func(table, query string) []string {
	return func(table, query string) []string {
		return []string{empty + " " + table, "INSERT INTO " + table + "\n" + query}
	}
}

func quoteWith(open, closing string) func(string) string {
	return func(name string) string { return open + strings.ReplaceAll(name, closing, closing+closing) + closing }
}

func format1(format string) func(string) string {
	return func(a string) string { return fmt.Sprintf(format, a) }
}

func format2(format string) func(a, b string) string {
	return func(a, b string) string { return fmt.Sprintf(format, a, b) }
}

// byKind spells an expression from the format of its type's kind, or else from the fallback. In a
// format, {x} is the expression and {type} the type's name in a CAST.
func byKind(d *Dialect, fallback string, formats map[plans.Kind]string) func(plans.Type, string) string {
	return func(t plans.Type, x string) string {
		format, ok := formats[t.Kind]
		if !ok {
			format = fallback
		}
		return strings.NewReplacer("{x}", x, "{type}", d.Cast(t)).Replace(format)
	}
}

// reader reads type names with a platform's own names added.
func reader(own map[string]plans.Type) func(string) plans.Type {
	return func(native string) plans.Type { return plans.ParseType(native, own) }
}

// orOneNull completes an inequality for platforms without IS DISTINCT FROM.
func orOneNull(unequal, a, b string) string {
	return fmt.Sprintf("(%s OR %s IS NULL AND %s IS NOT NULL OR %[2]s IS NOT NULL AND %[3]s IS NULL)", unequal, a, b)
}

func (c Constraint) standard() string {
	if c.References == "" {
		return fmt.Sprintf("CONSTRAINT %s PRIMARY KEY (%s)", c.Name, c.Columns)
	}
	return fmt.Sprintf("CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%[2]s)", c.Name, c.Columns, c.References)
}

// onAllRows creates the index without its Where, under a quoted name.
func (i Index) onAllRows(d *Dialect, name string) string {
	columns, kind := make([]string, len(i.Columns)), "INDEX"
	for n, c := range i.Columns {
		columns[n] = d.Quote(c.Name)
	}
	if i.Unique && i.Where == "" {
		kind = "UNIQUE INDEX"
	}
	return fmt.Sprintf("CREATE %s %s ON %s (%s)", kind, name, d.Qualify(i.Table), strings.Join(columns, ", "))
}

func sha2OrMD5(algorithm, x string) string {
	if algorithm == "md5" {
		return "MD5(" + x + ")"
	}
	return "SHA2(" + x + ", 256)"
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

// declareOnly spells constraints for platforms that record them and never check them.
func declareOnly(c Constraint) (string, []string) { return c.standard(), nil }

// within cuts an index down to the leading columns that fit a limit on the bytes of its key. Those
// still lead to a key's few rows.
func (i Index) within(limit int, bytes func(plans.Type) int) Index {
	for n, c := range i.Columns {
		if limit -= bytes(c.Type); limit < 0 {
			i.Columns, i.Unique = i.Columns[:n], false
			break
		}
	}
	return i
}
