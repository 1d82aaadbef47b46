package sqlserver

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/drivers/internal/bulk"
	"github.com/ddrun/ddrun/drivers/internal/entra"
	"github.com/ddrun/ddrun/drivers/internal/onelake"
	"github.com/ddrun/ddrun/plans"
)

// takeFolder removes the options that name a OneLake folder, which is reached as the identity that logs in.
func takeFolder(u *url.URL, options url.Values) (*onelake.Folder, error) {
	if u.Scheme != "fabric" && address.Has(options, "onelake") {
		return nil, errors.New("the option onelake is for a Fabric Warehouse, whose URL starts with fabric://")
	}
	secret, _ := u.User.Password()
	return onelake.Take(options, entra.Login{
		Method: address.Get(options, "fedauth"), User: u.User.Username(), Secret: secret,
		Certificate: address.Get(options, "clientcertpath"), Resource: address.Get(options, "resource id"),
	})
}

// ingestIntoFabric uses one COPY INTO if there is a folder, and else INSERTs of T-SQL's most rows in a
// VALUES list.
func (c *conn) ingestIntoFabric(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	if c.folder == nil {
		return drivers.InsertBatches(ctx, c, table, columns, rows, plans.TSQLLiteral, 1000, 4<<20)
	}
	// COPY fills a column with NULL unless the file has one of exactly that name.
	return bulk.Ingest(ctx, c.folder, unquoted(columns), rows, func(names []string) error {
		files := make([]string, len(names))
		for i, name := range names {
			files[i] = plans.StandardLiteral(c.folder.URL(name))
		}
		return c.Exec(ctx, "COPY INTO "+table+" ("+strings.Join(columns, ", ")+")\nFROM "+strings.Join(files, ",\n  ")+
			"\nWITH (FILE_TYPE = 'PARQUET')")
	})
}
