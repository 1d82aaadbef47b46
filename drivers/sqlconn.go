package drivers

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
)

// SQLConn is all of Conn but Ingest, for clients that come as a database/sql driver. It is pinned
// to one session, because a pool would repeat a statement after a lost reply.
type SQLConn struct {
	Conn *sql.Conn
	// Tx is the open transaction, if any.
	Tx *sql.Tx
}

// Pin takes a session from the pool that ends when it is closed.
func Pin(ctx context.Context, pool *sql.DB) (*SQLConn, error) {
	pool.SetMaxIdleConns(0)
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &SQLConn{Conn: conn}, nil
}

// Pool is all of Database but Classify, for such a client. Complete adds Ingest to a session.
type Pool struct {
	*sql.DB
	Complete func(*SQLConn) Conn
}

// Connect starts a session.
func (p Pool) Connect(ctx context.Context) (Conn, error) {
	session, err := Pin(ctx, p.DB)
	if err != nil {
		return nil, err
	}
	return p.Complete(session), nil
}

// Exec runs a statement.
func (c *SQLConn) Exec(ctx context.Context, statement string) error {
	_, err := c.Conn.ExecContext(ctx, statement)
	return err
}

// Query streams a result as text.
func (c *SQLConn) Query(ctx context.Context, statement string, each func(Row) error) error {
	rows, err := c.Conn.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	row, targets := make(Row, len(names)), make([]any, len(names))
	for i := range row {
		targets[i] = (*cell)(&row[i])
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := each(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// cell also takes a client's own types, which a user's check may return.
type cell sql.NullString

func (c *cell) Scan(value any) error {
	if (*sql.NullString)(c).Scan(value) != nil {
		c.String, c.Valid = fmt.Sprint(value), true
	}
	return nil
}

// Begin opens a transaction that outlives ctx: database/sql would otherwise roll back on the
// cancelled context, which some clients cannot do.
func (c *SQLConn) Begin(ctx context.Context) (err error) {
	c.Tx, err = c.Conn.BeginTx(context.WithoutCancel(ctx), nil)
	return err
}

// Commit ends the transaction.
func (c *SQLConn) Commit(context.Context) error { return c.end((*sql.Tx).Commit) }

// Rollback abandons the transaction, if there is one.
func (c *SQLConn) Rollback(context.Context) error { return c.end((*sql.Tx).Rollback) }

func (c *SQLConn) end(how func(*sql.Tx) error) error {
	tx := c.Tx
	if tx == nil {
		return nil
	}
	c.Tx = nil
	return how(tx)
}

// Close rolls back first, since a clean log-off commits on Oracle.
func (c *SQLConn) Close() error {
	return errors.Join(c.Rollback(context.Background()), c.Conn.Close())
}

// Disconnected reports whether err is a transport failure of the kind that every client shares.
func Disconnected(err error) bool {
	var network *net.OpError
	var request *url.Error
	return errors.As(err, &network) || errors.As(err, &request) && request.Timeout() ||
		errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed)
}
