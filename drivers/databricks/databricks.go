// Package databricks reaches SQL warehouses and clusters through databricks-sql-go.
package databricks

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	_ "github.com/databricks/databricks-sql-go" // registers the driver
	"github.com/databricks/databricks-sql-go/driverctx"
	dbsqlerr "github.com/databricks/databricks-sql-go/errors"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
	"github.com/ddrun/ddrun/drivers/internal/spark"
	"github.com/ddrun/ddrun/drivers/internal/startup"
)

// Open reads databricks://token:TOKEN@host/sql/1.0/warehouses/ID?catalog=C, or the same with
// clientID and clientSecret in place of the token. The option volume names a folder for uploads.
func Open(raw string) (drivers.Database, error) {
	dsn, volume, err := dataSource(raw)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("databricks", dsn)
	if err != nil {
		return nil, err
	}
	db := &database{volume: volume, patience: startup.Patience{Timeout: startTimeout, Starting: isStarting}}
	db.Pool = drivers.Pool{DB: pool, Complete: func(c *drivers.SQLConn) drivers.Conn { return conn{c, db} }}
	return db, nil
}

func dataSource(raw string) (dsn, volume string, err error) {
	u, options, err := address.Parse(raw)
	if err != nil {
		return "", "", err
	}
	if u.Scheme, err = address.Protocol(options); err != nil {
		return "", "", err
	}
	if volume, err = takeVolume(options); err != nil {
		return "", "", err
	}
	if u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), "443")
	}
	if strings.Trim(u.Path, "/") == "" {
		return "", "", errors.New("the Databricks URL needs the warehouse's HTTP path, such as /sql/1.0/warehouses/ID")
	}
	if strings.EqualFold(options.Get("authType"), "OauthU2M") ||
		u.User.Username() != "token" && !options.Has("accessToken") && !options.Has("clientSecret") {
		return "", "", errors.New("the Databricks URL needs token:TOKEN@ before the host, or the options clientID and clientSecret")
	}
	address.Default(options, "enableTelemetry", "false")
	address.Default(options, "useCloudFetch", "false")
	address.Default(options, "userAgentEntry", "ddrun")
	address.Force(options, "timezone", "UTC")
	// Without ANSI mode, a cast that does not fit gives NULL. A cluster knows only Spark's names for
	// its settings, and a SQL warehouse only its own.
	if strings.HasPrefix(u.Path, "/sql/protocolv1/") {
		address.Force(options, "spark.sql.ansi.enabled", "true")
		address.Force(options, "spark.sql.session.timeZone", "UTC")
	} else {
		address.Force(options, "ansi_mode", "true")
	}
	u.RawQuery = options.Encode()
	return u.String(), volume, nil
}

type database struct {
	drivers.Pool
	// volume is the folder for uploads, or "".
	volume   string
	patience startup.Patience
	// up says that a statement has run, and none has been turned away since.
	up atomic.Bool
}

// httpStatus precedes the status in the errors of the client and of its Thrift library.
const httpStatus = `(?:unexpected HTTP status|HTTP Response code:) `

// The client reports these only as text. An HTTP error may be the reply to a poll, so the statement
// may have run.
var unreachable = regexp.MustCompile(httpStatus + `(408|429|5\d\d)|Invalid (Session|Operation)Handle|thrift: invalid handle`)

// storageBusy matches an upload that cloud storage turned away for longer than the client tries.
var storageBusy = regexp.MustCompile(`staging operation over HTTP was unsuccessful: (408|429|5\d\d)`)

func (*database) Classify(err error) drivers.Fault {
	var failed dbsqlerr.DBExecutionError
	switch message := err.Error(); {
	case errors.As(err, &failed) && strings.Contains(message, "unexpected operation state ERROR_STATE"):
		fault := spark.Classify(message)
		if fault.Code == "" {
			fault.Code = failed.SqlState()
		}
		return fault
	case storageBusy.MatchString(message):
		return drivers.Fault{Class: drivers.Passing}
	case drivers.Disconnected(err), unreachable.MatchString(message), starting.MatchString(message):
		return drivers.Fault{Class: drivers.Lost}
	default:
		return spark.Classify(message)
	}
}

type conn struct {
	*drivers.SQLConn
	db *database
}

func (c conn) Exec(ctx context.Context, statement string) error {
	return c.db.note(cancellable(ctx, func(ctx context.Context) error { return c.SQLConn.Exec(ctx, statement) }))
}

func (c conn) Query(ctx context.Context, statement string, each func(drivers.Row) error) error {
	return c.db.note(cancellable(ctx, func(ctx context.Context) error { return c.SQLConn.Query(ctx, statement, each) }))
}

func (c conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	if c.db.volume == "" {
		return spark.Insert(ctx, c, table, columns, rows)
	}
	store := volume{c}
	return spark.Files{Store: store, Path: store.path}.Ingest(ctx, c, table, columns, rows)
}

// cancellable passes a cancellation on only once the server has named the statement, which takes
// it some seconds. Any sooner, the client would hang up and leave the statement running.
func cancellable(ctx context.Context, run func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	inner, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	named, onName := context.WithCancel(inner)
	defer onName()
	defer context.AfterFunc(ctx, func() {
		select {
		case <-named.Done():
		case <-time.After(15 * time.Second):
		}
		cancel()
	})()
	err := run(driverctx.NewContextWithQueryIdCallback(sendOnce{inner, named}, func(id string) {
		if id != "" {
			onName()
		}
	}))
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ctx.Err(), err)
	}
	return err
}
