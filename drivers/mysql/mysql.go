// Package mysql reads from MySQL and MariaDB through go-sql-driver/mysql.
package mysql

import (
	"context"
	"crypto/x509"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
)

// Open reads mysql://user:password@host:3306/database with any of the client's options, and sslrootcert.
// Unless it sets tls, a remote server must present a valid certificate.
func Open(raw string) (drivers.Database, error) {
	u, options, err := address.Parse(raw)
	if err != nil {
		return nil, err
	}
	issuer := address.Take(options, "sslrootcert")
	if !address.Loopback(u.Hostname()) || issuer != "" {
		address.Default(options, "tls", "true")
	}
	address.Force(options, "charset", "utf8mb4")
	address.Force(options, "parseTime", "false")
	config, err := mysql.ParseDSN("tcp(" + u.Host + ")/?" + options.Encode())
	if err != nil {
		return nil, err
	}
	config.User, config.DBName, config.Logger = u.User.Username(), strings.TrimPrefix(u.Path, "/"), &mysql.NopLogger{}
	config.Passwd, _ = u.User.Password()
	if config.Timeout == 0 {
		config.Timeout = 30 * time.Second
	}
	if issuer != "" && config.TLS != nil {
		if config.TLS.RootCAs, err = readIssuer(issuer); err != nil {
			return nil, err
		}
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return database{drivers.Pool{DB: sql.OpenDB(connector), Complete: func(c *drivers.SQLConn) drivers.Conn { return conn{c} }}}, nil
}

func readIssuer(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	pool := x509.NewCertPool()
	if err == nil && !pool.AppendCertsFromPEM(pem) {
		err = errors.New("sslrootcert holds no certificate")
	}
	return pool, err
}

type database struct{ drivers.Pool }

var classes = map[uint16]drivers.Class{
	1040: drivers.Passing, // too many connections
	1205: drivers.Passing, // waited too long for a lock
	1213: drivers.Passing, // a deadlock
	1412: drivers.Passing, // the table was rebuilt under the snapshot
	1053: drivers.Lost,    // the server is shutting down
	1927: drivers.Lost,    // the connection was killed
}

func (database) Classify(err error) drivers.Fault {
	if failed, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return drivers.Fault{Class: classes[failed.Number], Code: strconv.Itoa(int(failed.Number))}
	} else if errors.Is(err, mysql.ErrInvalidConn) || drivers.Disconnected(err) {
		return drivers.Fault{Class: drivers.Lost}
	}
	return drivers.Fault{}
}

type conn struct{ *drivers.SQLConn }

func (conn) Ingest(context.Context, string, []string, drivers.Rows) error {
	return errors.ErrUnsupported
}

// Query also answers DESCRIBE QUERY, with a row for each column's name and type.
func (c conn) Query(ctx context.Context, statement string, each func(drivers.Row) error) error {
	query, describes := strings.CutPrefix(statement, "DESCRIBE QUERY ")
	if !describes {
		return c.SQLConn.Query(ctx, statement, each)
	}
	rows, err := c.Conn.QueryContext(ctx, query+" LIMIT 0")
	if err != nil {
		return err
	}
	columns, err := rows.ColumnTypes()
	err = errors.Join(err, rows.Err(), rows.Close())
	for _, column := range columns {
		if err == nil {
			err = each(drivers.Row{{String: column.Name(), Valid: true}, {String: typeName(column), Valid: true}})
		}
	}
	return err
}

// typeName spells a result's type as the catalog would.
func typeName(column *sql.ColumnType) string {
	name, unsigned := strings.CutPrefix(strings.ToLower(column.DatabaseTypeName()), "unsigned ")
	switch precision, scale, _ := column.DecimalSize(); {
	case unsigned:
		return name + " unsigned"
	case name == "decimal":
		// The client takes a place off the length for a sign, which an unsigned decimal does not have.
		return fmt.Sprintf("decimal(%d,%d)", precision+1, scale)
	case name == "bit":
		return "bit(64)"
	}
	return name
}
