package spark

import (
	"context"
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/bulk"
	"github.com/ddrun/ddrun/plans"
)

// Insert ingests through multi-row INSERTs, since a client has no other way in without a storage
// location of its own. Each is a Delta commit, so they are as large as Spark parses with ease.
func Insert(ctx context.Context, conn drivers.Conn, table string, columns []string, rows drivers.Rows) error {
	return drivers.InsertBatches(ctx, conn, table, columns, rows, plans.BackslashLiteral, 20_000, 2<<20)
}

// Files is a storage location that Spark can read.
type Files struct {
	Store bulk.Store
	// Path is how Spark names a file there. It must hold no backtick and no pattern.
	Path func(name string) string
}

// Ingest uploads the rows and reads them in one Delta commit. The statement names each file, since
// a pattern would pass over one that is missing.
func (f Files) Ingest(ctx context.Context, conn drivers.Conn, table string, columns []string, rows drivers.Rows) error {
	fields := make([]string, len(columns))
	for i := range fields {
		fields[i] = fmt.Sprint("c", i+1)
	}
	return bulk.Ingest(ctx, f.Store, fields, rows, func(names []string) error {
		selects := make([]string, len(names))
		for i, name := range names {
			selects[i] = "SELECT " + strings.Join(fields, ", ") + " FROM parquet.`" + f.Path(name) + "`"
		}
		return conn.Exec(ctx, "INSERT INTO "+table+" ("+strings.Join(columns, ", ")+")\n"+strings.Join(selects, "\nUNION ALL "))
	})
}
