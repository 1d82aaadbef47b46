// Package sqlserver connects to SQL Server and Fabric Warehouse through go-mssqldb.
package sqlserver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	mssql "github.com/microsoft/go-mssqldb"
	"github.com/microsoft/go-mssqldb/azuread"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/drivers/internal/onelake"
	"github.com/ddrun/ddrun/drivers/internal/startup"
)

type database struct {
	*sql.DB
	target
	patience startup.Patience
}

// target is what a URL tells ddrun and not the client.
type target struct {
	fabric bool
	// folder takes a Fabric Warehouse's uploads, and may be nil.
	folder *onelake.Folder
}

// Open accepts sqlserver:// and fabric:// URLs with go-mssqldb's options, and onelake for Fabric.
func Open(url string) (drivers.Database, error) {
	dsn, to, err := clientURL(url)
	if err != nil {
		return nil, err
	}
	connector, err := azuread.NewConnector(dsn)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	return &database{DB: sql.OpenDB(connector), target: to, patience: startup.Patience{Timeout: startup.Usual, Starting: isStarting}}, nil
}

func clientURL(url string) (dsn string, to target, err error) {
	u, options, err := address.Parse(url)
	if err != nil {
		return "", to, err
	}
	to.fabric, u.Path = u.Scheme == "fabric", strings.TrimSuffix(u.Path, "/")
	switch {
	case address.Get(options, "database") == "" && (to.fabric || u.Path != "" && u.Port() != ""):
		// The client takes a path for an instance, and would load into the login's default database.
		return "", to, errors.New("name the database as an option of the URL: ?database=NAME")
	case to.fabric && address.Get(options, "fedauth") == "":
		return "", to, errors.New("a Fabric Warehouse takes only Entra ID logins: add one to the URL, " +
			"such as fedauth=ActiveDirectoryServicePrincipal or fedauth=ActiveDirectoryAzCli")
	}
	if to.folder, err = takeFolder(u, options); err != nil {
		return "", to, err
	}
	address.Default(options, "app name", "ddrun")
	// Left alone, the client encrypts only the login and trusts any certificate.
	if !address.Loopback(u.Hostname()) || address.Get(options, "failoverpartner") != "" {
		address.Default(options, "encrypt", "true")
	}
	u.Scheme, u.RawQuery = "sqlserver", options.Encode()
	return u.String(), to, nil
}

func (d *database) Connect(ctx context.Context) (drivers.Conn, error) {
	pinned, err := startup.Await(ctx, &d.patience, func() (*drivers.SQLConn, error) { return drivers.Pin(ctx, d.DB) })
	if err != nil {
		if strings.Contains(err.Error(), "x509:") {
			err = fmt.Errorf("%w (name the issuer's certificate with certificate=FILE.pem, "+
				"or skip the check with TrustServerCertificate=true)", err)
		}
		return nil, err
	}
	return &conn{SQLConn: pinned, target: d.target}, nil
}

// starting lists the errors of a database that is in recovery, being upgraded, resuming or warming up.
// 4060 is not among them, since a misspelt name gives that too.
var starting = []int32{921, 922, 18401, 40613, 42109}

func isStarting(err error) bool {
	server, ok := errors.AsType[mssql.Error](err)
	return ok && slices.ContainsFunc(allErrors(server), func(e mssql.Error) bool { return slices.Contains(starting, e.Number) })
}

// allErrors lists a batch's errors, since the last is often only a consequence of an earlier one.
func allErrors(last mssql.Error) []mssql.Error { return append(slices.Clip(last.All), last) }

var classes = map[int32]drivers.Class{
	// Deadlock, lock timeout, snapshot conflicts, and a table changed under a snapshot.
	1205: drivers.Passing, 1222: drivers.Passing, 3960: drivers.Passing, 3961: drivers.Passing,
	// Fabric's write conflicts.
	24556: drivers.Passing, 24706: drivers.Passing,
	// Waiting for memory, and Azure's throttling.
	8645: drivers.Passing, 10928: drivers.Passing, 10929: drivers.Passing, 40501: drivers.Passing,
	49918: drivers.Passing, 49919: drivers.Passing, 49920: drivers.Passing,
	// A killed session, shutdown, recovery and failover.
	596: drivers.Lost, 6005: drivers.Lost, 921: drivers.Lost, 922: drivers.Lost, 976: drivers.Lost,
	983: drivers.Lost, 4221: drivers.Lost, 18401: drivers.Lost, 40143: drivers.Lost, 40197: drivers.Lost,
	40613: drivers.Lost, 42109: drivers.Lost,
	// A database that cannot be opened, which is how Azure SQL reports one that is being moved.
	926: drivers.Lost, 4060: drivers.Lost,
}

// cutHandshake matches a connection lost during the TLS handshake, of which the client keeps only the text.
var cutHandshake = regexp.MustCompile(`TLS Handshake failed: cannot (read|send) handshake packet`)

// fatal is the severity from which the server ends the session.
const fatal = 20

func (d *database) Classify(err error) drivers.Fault {
	var server mssql.Error
	if !errors.As(err, &server) {
		if refused, ok := errors.AsType[*onelake.Error](err); ok {
			return refused.Fault()
		}
		if drivers.Disconnected(err) || errors.As(err, &mssql.StreamError{}) || err != nil && cutHandshake.MatchString(err.Error()) {
			return drivers.Fault{Class: drivers.Lost}
		}
		return drivers.Fault{}
	}
	all := allErrors(server)
	for _, e := range all {
		class, known := classes[e.Number]
		if e.Class >= fatal {
			class, known = drivers.Lost, true
		}
		if known {
			return drivers.Fault{Class: class, Code: strconv.Itoa(int(e.Number))}
		}
	}
	return drivers.Fault{Code: strconv.Itoa(int(all[0].Number))}
}

type conn struct {
	*drivers.SQLConn
	target
}

func unquoted(columns []string) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = strings.ReplaceAll(column[1:len(column)-1], "]]", "]")
	}
	return names
}

// Ingest uses the TDS bulk load, whose columns must be nvarchar: the client would send UTF-8 to a
// varchar whatever its code page.
func (c *conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	if c.fabric {
		return c.ingestIntoFabric(ctx, table, columns, rows)
	}
	return c.Conn.Raw(func(session any) error {
		bulk := session.(*mssql.Conn).CreateBulkContext(ctx, table, unquoted(columns))
		bulk.Options = mssql.BulkOptions{KeepNulls: true, Tablock: true}
		values := make([]any, len(columns))
		err := rows(func(row drivers.Row) error {
			if err := ctx.Err(); err != nil {
				return err
			}
			for i, v := range row {
				if values[i] = nil; v.Valid {
					values[i] = v.String
				}
			}
			return bulk.AddRow(values)
		})
		// An unfinished bulk message would swallow the session's next statement.
		if _, doneErr := bulk.Done(); err == nil {
			return doneErr
		}
		return err
	})
}
