package dialect

import (
	"cmp"
	"fmt"

	"github.com/ddrun/ddrun/plans"
)

// A column's collation is reported only where it is not this one.
const tsqlDefaultCollation = "CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS varchar(128))"

// typedXML names xml that is bound to a schema collection.
const typedXML = "xml(typed)"

// tsqlCatalog reads an alias type as its base type; 240 stands for all the CLR types.
func tsqlCatalog(d *Dialect, ask Ask, names []Name) (Catalog, error) {
	schemas, tables := d.Wanted(names)
	return d.ReadCatalog(ask, fmt.Sprintf(`SELECT s.name, o.name,
  CONCAT(CASE WHEN o.type = 'U' THEN 'p' END, CASE WHEN s.name = SCHEMA_NAME() THEN 'v' END),
  c.name,
  CONCAT(t.name, CASE
    WHEN t.name IN ('varchar', 'nvarchar', 'varbinary') AND c.max_length = -1 THEN '(max)'
    WHEN t.name IN ('varchar', 'char', 'varbinary', 'binary') THEN CONCAT('(', c.max_length, ')')
    WHEN t.name IN ('nvarchar', 'nchar') THEN CONCAT('(', c.max_length / 2, ')')
    WHEN t.name IN ('decimal', 'numeric') THEN CONCAT('(', c.[precision], ',', c.scale, ')')
    WHEN t.name IN ('time', 'datetime2', 'datetimeoffset') THEN CONCAT('(', c.scale, ')')
    WHEN c.xml_collection_id <> 0 THEN '(typed)' END),
  NULLIF(c.collation_name, %[3]s),
  c.column_id
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.columns c ON c.object_id = o.object_id AND c.is_hidden = 0
JOIN sys.types t ON t.user_type_id = CASE WHEN c.system_type_id = 240 THEN c.user_type_id ELSE c.system_type_id END
WHERE o.type IN ('U', 'V') AND LOWER(o.name) IN (%[2]s) AND (LOWER(s.name) IN (%[1]s) OR s.name = SCHEMA_NAME())
UNION ALL SELECT name, NULL, NULL, NULL, NULL, NULL, 0 FROM sys.schemas WHERE LOWER(name) IN (%[1]s)
ORDER BY 7`, schemas, tables, tsqlDefaultCollation))
}

// tsqlDescribe calls the procedure, since Fabric lacks the function of the same name.
func tsqlDescribe(d *Dialect, ask Ask, query string) ([]plans.Column, error) {
	const name, systemType, collation, clrType, xmlSchema = 2, 5, 9, 13, 15
	usual, err := ask("SELECT " + tsqlDefaultCollation)
	if err != nil {
		return nil, err
	}
	rows, err := ask("EXEC sys.sp_describe_first_result_set @tsql = " + plans.TSQLLiteral(query))
	columns := make([]plans.Column, len(rows))
	for i, row := range rows {
		if row[collation] == usual[0][0] {
			row[collation] = ""
		}
		if row[xmlSchema] != "" {
			row[systemType] = typedXML
		}
		columns[i] = plans.Column{Name: row[name], Type: d.Type(cmp.Or(row[systemType], row[clrType]), row[collation])}
	}
	return columns, err
}

func tsqlAllowed(d *Dialect, privilege string, on Name) string {
	has := func(securable, class, permission string) string {
		return fmt.Sprintf("HAS_PERMS_BY_NAME(%s, '%s', '%s') = 1", securable, class, permission)
	}
	database := func(permission string) string { return has("QUOTENAME(DB_NAME())", "DATABASE", permission) }
	switch {
	case on.Schema == "":
		return database("CREATE SCHEMA")
	case on.Table == "":
		return has(d.String(d.Quote(on.Schema)), "SCHEMA", "ALTER") + " AND " + database("CREATE TABLE") + " AND " + database("CREATE VIEW")
	}
	return has(d.String(d.Qualify(on)), "OBJECT", privilege)
}

func tsqlGrant(d *Dialect, _ string, on Name) []string {
	if on.Schema == "" {
		return []string{"GRANT CREATE SCHEMA, CREATE TABLE, CREATE VIEW"}
	}
	return []string{"GRANT CREATE TABLE, CREATE VIEW", "GRANT ALTER, SELECT, INSERT, UPDATE, DELETE, REFERENCES ON SCHEMA::" + d.Quote(on.Schema)}
}
