package drivers

import (
	"context"
	"strings"
)

// InsertBatches ingests through multi-row INSERTs of at most maxRows rows and about maxBytes, for
// platforms that offer a client no bulk path.
func InsertBatches(ctx context.Context, conn Conn, table string, columns []string, rows Rows,
	literal func(string) string, maxRows, maxBytes int,
) error {
	var values strings.Builder
	count := 0
	flush := func() error {
		if count == 0 {
			return nil
		}
		statement := "INSERT INTO " + table + " (" + strings.Join(columns, ", ") + ") VALUES\n" + values.String()
		values.Reset()
		count = 0
		return conn.Exec(ctx, statement)
	}
	err := rows(func(row Row) error {
		cells := make([]string, len(row))
		for i, v := range row {
			cells[i] = "NULL"
			if v.Valid {
				cells[i] = literal(v.String)
			}
		}
		if count > 0 {
			values.WriteString(",\n")
		}
		values.WriteString("(" + strings.Join(cells, ", ") + ")")
		if count++; count >= maxRows || values.Len() >= maxBytes {
			return flush()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}
