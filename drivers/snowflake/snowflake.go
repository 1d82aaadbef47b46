// Package snowflake reaches Snowflake through gosnowflake.
package snowflake

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"

	sf "github.com/snowflakedb/gosnowflake"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/startup"
)

// Open reads snowflake://user:password@account/database?warehouse=W&role=R with any of gosnowflake's
// options, and privateKeyFile.
func Open(raw string) (drivers.Database, error) {
	config, err := configure(raw)
	if err != nil {
		return nil, err
	}
	patience := &startup.Patience{Timeout: startup.Usual, Starting: isUnavailable}
	db := &database{tempDir: config.TmpDirPath}
	db.Pool = drivers.Pool{DB: sql.OpenDB(connector{config, patience}), Complete: func(c *drivers.SQLConn) drivers.Conn { return conn{c, db} }}
	return db, nil
}

type connector struct {
	config   *sf.Config
	patience *startup.Patience
}

// Before its first login the client probes the metadata addresses of three clouds, unless this
// variable is true. It has no option for that, and workload identity logins do not need the probe.
const noPlatformDetection = "SNOWFLAKE_DISABLE_PLATFORM_DETECTION"

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	if os.Getenv(noPlatformDetection) == "" {
		if err := os.Setenv(noPlatformDetection, "true"); err != nil {
			return nil, err
		}
	}
	return startup.Await(ctx, c.patience, func() (driver.Conn, error) {
		// A session writes the server's parameters into the map that it is given, so it gets a copy.
		config := *c.config
		config.Params = maps.Clone(config.Params)
		return sf.NewConnector(sf.SnowflakeDriver{}, config).Connect(ctx)
	})
}

// isUnavailable knows a login that got HTTP 503 for as long as the client tried. A suspended warehouse
// gives no error: statements wait for it.
func isUnavailable(err error) bool {
	return gaveUp.MatchString(err.Error()) && strings.Contains(err.Error(), "HTTP Status: 503")
}

func (connector) Driver() driver.Driver { return sf.SnowflakeDriver{} }

type database struct {
	drivers.Pool
	// tempDir is the URL's tmpDirPath, or "" for the system's.
	tempDir string
}

type conn struct {
	*drivers.SQLConn
	db *database
}

// Exec keeps the session in its schema, where its temporary tables and the user's unqualified names
// are found. CREATE SCHEMA would move it to the new one.
func (c conn) Exec(ctx context.Context, statement string) error {
	var schema sql.NullString
	if strings.HasPrefix(statement, "CREATE SCHEMA") {
		if err := c.Conn.QueryRowContext(ctx, "SELECT CURRENT_SCHEMA()").Scan(&schema); err != nil {
			return err
		}
	}
	if err := c.SQLConn.Exec(ctx, statement); err != nil || !schema.Valid {
		return err
	}
	return c.SQLConn.Exec(ctx, `USE SCHEMA "`+strings.ReplaceAll(schema.String, `"`, `""`)+`"`)
}

// CatchUp makes conn a drivers.Lagging, which a session is unless its account asks for global read
// consistency.
func (c conn) CatchUp(ctx context.Context) (drivers.Conn, error) {
	other, err := drivers.Pin(ctx, c.db.DB)
	if err != nil {
		return nil, err
	}
	*c.SQLConn, *other = *other, *c.SQLConn
	return conn{other, c.db}, nil
}

var classes = map[int]drivers.Class{
	625:                          drivers.Passing, // too many statements wait for a table lock
	627:                          drivers.Passing, // waited too long for one
	sf.ErrFailedToUploadToStage:  drivers.Passing,
	390111:                       drivers.Lost, // the session no longer exists
	390112:                       drivers.Lost, // the session has expired
	390114:                       drivers.Lost, // its token has expired
	sf.ErrCodeServiceUnavailable: drivers.Lost,
	sf.ErrFailedToPostQuery:      drivers.Lost,
	sf.ErrFailedToRenewSession:   drivers.Lost,
	sf.ErrFailedToGetChunk:       drivers.Lost,
}

// gaveUp matches the client's message after its last retry. Retries are safe: the server runs a
// request id only once.
var gaveUp = regexp.MustCompile(`timeout after \S+ and \d+ attempts`)

func (*database) Classify(err error) drivers.Fault {
	var failed *sf.SnowflakeError
	switch {
	case errors.As(err, &failed):
		fault := drivers.Fault{Class: classes[failed.Number], Code: fmt.Sprintf("%06d", failed.Number)}
		if failed.SQLState == "40001" { // a deadlock or another serialization failure
			fault.Class = drivers.Passing
		}
		return fault
	case errors.Is(err, errIncomplete):
		return drivers.Fault{Class: drivers.Passing}
	case drivers.Disconnected(err), gaveUp.MatchString(err.Error()):
		return drivers.Fault{Class: drivers.Lost}
	}
	return drivers.Fault{}
}
