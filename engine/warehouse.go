package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/plans"
)

// Opener checks a URL without connecting, and names its platform. connect.Open is one for all platforms.
type Opener func(url string) (platform string, db drivers.Database, err error)

// Warehouse is a database and the SQL that it speaks.
type Warehouse struct {
	Dialect *dialect.Dialect
	DB      drivers.Database
	// Opener opens the other databases that sources name, and the DuckDB that reads Parquet files.
	// Without it, such a source is an error.
	Opener Opener
	url    string
}

// NewWarehouse uses a database that the caller has opened.
func NewWarehouse(platform string, db drivers.Database) (*Warehouse, error) {
	d, err := dialect.Get(platform)
	return &Warehouse{Dialect: d, DB: db}, err
}

// keepsHistory rejects a platform that can only be a source.
func (w *Warehouse) keepsHistory() error {
	if w.Dialect.OnlySource {
		return plans.Invalid(w.Dialect.Name + " can be a source, but cannot keep history; name it under `connections`, and use one of " +
			strings.Join(dialect.Names(), ", ") + " as the warehouse")
	}
	return nil
}

// Open checks a URL without connecting.
func Open(opener Opener, url string) (*Warehouse, error) {
	w, err := openAny(opener, url)
	if err == nil {
		err = w.keepsHistory()
	}
	return w, err
}

// openAny also opens a database that can only be a source.
func openAny(opener Opener, url string) (*Warehouse, error) {
	switch {
	case opener == nil:
		return nil, plans.Invalid("a source in another database or a Parquet file needs Warehouse.Opener")
	case strings.TrimSpace(url) == "":
		return nil, plans.Invalid("the database URL is empty")
	}
	platform, db, err := opener(url)
	if err != nil {
		return nil, plans.Invalid(err.Error())
	}
	w, err := NewWarehouse(platform, db)
	w.Opener, w.url = opener, url
	return w, err
}

// OnlyLook promises that nothing lasting will be written, which keeps an embedded database from
// being created or locked against other readers.
func (w *Warehouse) OnlyLook() {
	if db, ok := drivers.As[interface{ OnlyLook() }](w.DB); ok {
		db.OnlyLook()
	}
}

// Connect starts a session that is set up for ddrun's SQL.
func (w *Warehouse) Connect(ctx context.Context) (drivers.Conn, error) {
	conn, err := w.DB.Connect(ctx)
	if err != nil && w.DB.Classify(err).Class == drivers.Busy {
		return nil, fmt.Errorf("%w: %w", drivers.ErrBusy, err)
	} else if errors.Is(err, drivers.ErrUnfit) {
		return nil, plans.Invalid(err.Error())
	} else if err != nil {
		return nil, fmt.Errorf("connect: %w", err)
	}
	for _, statement := range w.Dialect.Session {
		if err := conn.Exec(ctx, statement); err != nil {
			return nil, errors.Join(fmt.Errorf("set up the session: %w", err), conn.Close())
		}
	}
	return conn, nil
}

// Ask runs catalog statements on a session.
func Ask(ctx context.Context, conn drivers.Conn) dialect.Ask {
	return func(statement string) ([][]string, error) { return drivers.Collect(ctx, conn, statement) }
}
