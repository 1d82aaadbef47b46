// Package duckdb embeds DuckDB.
package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/ddrun/ddrun/drivers"
)

// Database is one DuckDB file, which is opened, and so locked, by the first Connect.
type Database struct {
	path    string
	options url.Values
	mutex   sync.Mutex
	pool    *sql.DB
	// borrowed is set by Use, and readOnly by OnlyLook.
	borrowed, readOnly bool
}

// Open reads duckdb:PATH, with DuckDB's settings after a "?".
func Open(raw string) (drivers.Database, error) {
	_, rest, _ := strings.Cut(raw, ":")
	path, query, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "?")
	options, err := url.ParseQuery(query)
	if err != nil || path == "" {
		return nil, errors.New("a DuckDB URL looks like duckdb:warehouse.duckdb?memory_limit=4GB")
	}
	if !options.Has("autoinstall_known_extensions") {
		options.Set("autoinstall_known_extensions", "false")
	}
	return &Database{path: path, options: options}, nil
}

// Use runs on a DuckDB pool that the caller opened and will close. Each session takes a connection
// from the pool and ends it afterwards, so the caller never meets ddrun's settings or temporary
// tables. That may be an idle connection of the caller's: hold a sql.Conn for state that must last.
func Use(pool *sql.DB) drivers.Database { return &Database{pool: pool, borrowed: true} }

// OnlyLook promises that nothing lasting will be written. A missing file then stays missing, and an
// existing one can be shared with other readers.
func (db *Database) OnlyLook() { db.readOnly = true }

// Connect starts a session.
func (db *Database) Connect(ctx context.Context) (drivers.Conn, error) {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if db.pool == nil {
		path := db.path
		if _, err := os.Stat(path); db.readOnly && errors.Is(err, os.ErrNotExist) {
			path = ""
		} else if db.readOnly && !db.options.Has("access_mode") {
			db.options.Set("access_mode", "read_only")
		}
		connector, err := duckdb.NewConnector(path+"?"+db.options.Encode(), nil)
		if err != nil {
			return nil, err
		}
		db.pool = sql.OpenDB(connector)
	}
	pinned, err := drivers.Pin(ctx, db.pool)
	if err != nil {
		return nil, err
	}
	return conn{pinned}, nil
}

// Flush writes the log into the file, which frees the megabytes that each changed table holds. No load may
// be running, since it can renumber rows. A caller's own pool is left alone.
func (db *Database) Flush(ctx context.Context) error {
	if db.pool == nil || db.borrowed || db.readOnly {
		return nil
	}
	_, err := db.pool.ExecContext(ctx, "CHECKPOINT")
	return err
}

// Close writes the file out and unlocks it, unless the pool is the caller's.
func (db *Database) Close() error {
	if db.pool == nil || db.borrowed {
		return nil
	}
	return db.pool.Close()
}

// errorKind starts each of DuckDB's messages.
var errorKind = regexp.MustCompile(`^[\w ]*?Error`)

// Classify sorts an error.
func (*Database) Classify(err error) drivers.Fault {
	var own *duckdb.Error
	switch {
	case strings.Contains(err.Error(), "Could not set lock on file"), strings.Contains(err.Error(), "File is already open in"):
		return drivers.Fault{Class: drivers.Busy}
	case errors.As(err, &own) && own.Type == duckdb.ErrorTypeTransaction:
		return drivers.Fault{Class: drivers.Passing}
	case own != nil:
		return drivers.Fault{Code: strings.TrimSuffix(errorKind.FindString(own.Msg), " Error")}
	}
	return drivers.Fault{}
}

type conn struct{ *drivers.SQLConn }

// ReadsFiles reports whether this database's own SQL may read local files.
func (c conn) ReadsFiles(ctx context.Context) bool {
	const allowed = "SELECT 1 WHERE current_setting('enable_external_access') AND current_setting('disabled_filesystems') = ''"
	rows, err := drivers.Collect(ctx, c, allowed)
	return err == nil && len(rows) == 1
}
