package dialect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// tablesBy makes a Source.Tables of a query, which has %s for the schema's name as a literal.
func tablesBy(query string) func(d *Dialect, ask Ask, schema string) ([][]string, error) {
	return func(d *Dialect, ask Ask, schema string) ([][]string, error) {
		return ask(fmt.Sprintf(query, d.String(schema)))
	}
}

// The names are in upper case for a SQL Server whose collation tells cases apart.
const standardTables = `SELECT t.TABLE_NAME, k.COLUMN_NAME
FROM INFORMATION_SCHEMA.TABLES t
LEFT JOIN INFORMATION_SCHEMA.TABLE_CONSTRAINTS c
  ON c.TABLE_SCHEMA = t.TABLE_SCHEMA AND c.TABLE_NAME = t.TABLE_NAME AND c.CONSTRAINT_TYPE = 'PRIMARY KEY'
LEFT JOIN INFORMATION_SCHEMA.KEY_COLUMN_USAGE k
  ON k.TABLE_SCHEMA = c.TABLE_SCHEMA AND k.TABLE_NAME = c.TABLE_NAME AND k.CONSTRAINT_NAME = c.CONSTRAINT_NAME
WHERE LOWER(t.TABLE_SCHEMA) = LOWER(%s) AND t.TABLE_TYPE IN ('BASE TABLE', 'MANAGED', 'EXTERNAL')
ORDER BY t.TABLE_NAME, k.ORDINAL_POSITION`

// The standard views show no constraints to a role that may only read.
const postgresTables = `SELECT c.relname, a.attname
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_constraint p ON p.conrelid = c.oid AND p.contype = 'p'
LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (p.conkey)
WHERE n.nspname = %s AND c.relkind IN ('r', 'p') AND NOT c.relispartition
ORDER BY c.relname, array_position(p.conkey, a.attnum)`

// The same holds for MySQL's table of constraints.
const mysqlTables = `SELECT t.table_name, s.column_name
FROM information_schema.tables t
LEFT JOIN information_schema.statistics s ON s.table_schema = t.table_schema AND s.table_name = t.table_name AND s.index_name = 'PRIMARY'
WHERE t.table_schema = %s AND t.table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
ORDER BY t.table_name, s.seq_in_index`

const oracleTables = `SELECT t.table_name, k.column_name
FROM all_tables t
LEFT JOIN all_constraints c ON c.owner = t.owner AND c.table_name = t.table_name AND c.constraint_type = 'P'
LEFT JOIN all_cons_columns k ON k.owner = c.owner AND k.constraint_name = c.constraint_name
WHERE t.owner = %s AND t.temporary = 'N' AND t.nested = 'NO' AND t.secondary = 'N'
ORDER BY t.table_name, k.position`

// snowflakeTables needs SHOW, since no view there has a key's columns.
func snowflakeTables(d *Dialect, ask Ask, schema string) (rows [][]string, err error) {
	const table, column, sequence = 3, 4, 5
	names, err := field(0)(ask("SELECT table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE' AND table_schema = " + d.String(schema) + " ORDER BY 1"))
	if err != nil || names == nil {
		return nil, err
	}
	keys, err := ask("SHOW PRIMARY KEYS IN SCHEMA " + d.Quote(schema))
	slices.SortFunc(keys, func(a, b []string) int {
		return cmp.Or(len(a[sequence])-len(b[sequence]), strings.Compare(a[sequence], b[sequence]))
	})
	for _, name := range names {
		rows = append(rows, []string{name, ""})
		for _, key := range keys {
			if key[table] == name {
				rows = append(rows, []string{name, key[column]})
			}
		}
	}
	return rows, err
}

// lakehouseTables finds no keys, which only Unity Catalog records. It lists views too.
func lakehouseTables(d *Dialect, ask Ask, schema string) (rows [][]string, err error) {
	names, err := field(1)(ask("SHOW TABLES IN " + d.Quote(schema)))
	for _, name := range names {
		rows = append(rows, []string{name, ""})
	}
	return rows, err
}
