package dialect

import (
	"errors"
	"fmt"
	"strconv"
)

// ChangeFeed reads a platform's own record of a table's changes, in which a position is a number.
type ChangeFeed struct {
	// Position asks for the table's present position, and for a name of its life, which is another once
	// the table has been replaced.
	Position func(d *Dialect, ask Ask, table Name) (position int64, life string, err error)
	// Between is a query with the primary key, at least, of each row that changed after one position and up
	// to a later one. It may have later changes too. It fails if the feed has lost any, unless Gap is set.
	Between func(d *Dialect, table Name, after, until int64) string
	// Gap is a query that returns a row if the feed has lost changes after a position. It may be nil.
	Gap func(d *Dialect, table Name, after int64) string
	// At is a query for the table as it was at a position. It has to be set where Between leaves out the changes
	// that cancel each other, since a row which was read ahead of the position could then be missed.
	At func(d *Dialect, table Name, position int64) string
}

// numberAndName reads the first two values of a result.
func numberAndName(rows [][]string, err error) (int64, string, error) {
	if err != nil {
		return 0, "", err
	} else if len(rows) == 0 || rows[0][0] == "" {
		return 0, "", errors.New("the table does not track its changes; turn change tracking on for it")
	}
	position, err := strconv.ParseInt(rows[0][0], 10, 64)
	return position, rows[0][1], err
}

// deltaChanges is the change data feed. A position is a version of the table.
func deltaChanges() *ChangeFeed {
	return &ChangeFeed{
		Position: func(d *Dialect, ask Ask, table Name) (int64, string, error) {
			detail, err := ask("DESCRIBE DETAIL " + d.Qualify(table))
			if err != nil {
				return 0, "", err
			}
			version, _, err := numberAndName(ask("DESCRIBE HISTORY " + d.Qualify(table) + " LIMIT 1"))
			return version, detail[0][1], err
		},
		Between: func(d *Dialect, table Name, after, until int64) string {
			return fmt.Sprintf("SELECT * FROM table_changes(%s, %d, %d)", d.String(d.Qualify(table)), after+1, until)
		},
		// Without the version, Spark takes a table and its feed within one statement for the same relation.
		At: func(d *Dialect, table Name, position int64) string {
			return fmt.Sprintf("SELECT * FROM %s VERSION AS OF %d", d.Qualify(table), position)
		},
	}
}

// snowflakeChanges is the CHANGES clause, which unlike a stream is not used up by reading it. A position
// is a time in microseconds.
func snowflakeChanges() *ChangeFeed {
	return &ChangeFeed{
		Position: func(d *Dialect, ask Ask, table Name) (int64, string, error) {
			catalog, schema := "information_schema", "CURRENT_SCHEMA()"
			if table.Database != "" {
				catalog = d.Quote(table.Database) + "." + catalog
			}
			if table.Schema != "" {
				schema = d.String(table.Schema)
			}
			return numberAndName(ask(fmt.Sprintf(`SELECT DATE_PART(epoch_microsecond, CURRENT_TIMESTAMP()), DATE_PART(epoch_microsecond, created)
FROM %s.tables WHERE table_schema = %s AND table_name = %s`, catalog, schema, d.String(table.Table))))
		},
		Between: func(d *Dialect, table Name, after, until int64) string {
			return fmt.Sprintf("SELECT * FROM %s CHANGES (INFORMATION => DEFAULT) AT (TIMESTAMP => TO_TIMESTAMP_LTZ(%d, 6)) END (TIMESTAMP => TO_TIMESTAMP_LTZ(%d, 6))",
				d.Qualify(table), after, until)
		},
		At: func(d *Dialect, table Name, position int64) string {
			return fmt.Sprintf("SELECT * FROM %s AT (TIMESTAMP => TO_TIMESTAMP_LTZ(%d, 6))", d.Qualify(table), position)
		},
	}
}

// sqlServerChanges is Change Tracking. A position is a version of the database.
func sqlServerChanges() *ChangeFeed {
	id := func(d *Dialect, table Name) string { return "OBJECT_ID(" + d.String(d.Qualify(table)) + ")" }
	return &ChangeFeed{
		Position: func(d *Dialect, ask Ask, table Name) (int64, string, error) {
			if table.Database != "" {
				return 0, "", errors.New("a version belongs to the session's database; name that database in a connection, and the table in two parts")
			}
			return numberAndName(ask(fmt.Sprintf(
				"SELECT CHANGE_TRACKING_CURRENT_VERSION() AS position, %s AS life WHERE CHANGE_TRACKING_MIN_VALID_VERSION(%[1]s) IS NOT NULL", id(d, table))))
		},
		Between: func(d *Dialect, table Name, after, _ int64) string {
			return fmt.Sprintf("SELECT c.* FROM CHANGETABLE(CHANGES %s, %d) AS c", d.Qualify(table), after)
		},
		Gap: func(d *Dialect, table Name, after int64) string {
			return fmt.Sprintf("SELECT 1 AS gap WHERE COALESCE(CHANGE_TRACKING_MIN_VALID_VERSION(%s), %d + 1) > %[2]d", id(d, table), after)
		},
	}
}
