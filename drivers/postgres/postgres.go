// Package postgres connects to Postgres through pgx.
package postgres

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/address"
)

type database struct{ config *pgconn.Config }

// Open reads a libpq URL. Unless it or the environment names an sslmode, a remote server must
// present a valid certificate.
func Open(raw string) (drivers.Database, error) {
	config, err := parse(raw)
	if err != nil {
		return nil, err
	}
	_, query, _ := strings.Cut(raw, "?")
	options, _ := url.ParseQuery(query)
	remote := func(host string) bool { return !strings.HasPrefix(host, "/") && !address.Loopback(host) }
	if !options.Has("sslmode") && os.Getenv("PGSSLMODE") == "" && (remote(config.Host) ||
		slices.ContainsFunc(config.Fallbacks, func(f *pgconn.FallbackConfig) bool { return remote(f.Host) })) {
		separator := "?"
		if strings.Contains(raw, "?") {
			separator = "&"
		}
		if config, err = parse(raw + separator + "sslmode=verify-full"); err != nil {
			return nil, err
		}
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "ddrun"
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 30 * time.Second
	}
	// The default handler drops the connection, and with it the lock, while the statement runs on.
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: 10 * time.Second}
	}
	return database{config}, nil
}

// parse leaves the URL out of its error, since pgx cannot find the password in a malformed one.
func parse(raw string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(raw)
	var malformed *pgconn.ParseConfigError
	if errors.As(err, &malformed) {
		malformed.ConnString = "the Postgres URL"
		if strings.Contains(malformed.Error(), "as URL") {
			err = errors.New("the Postgres URL is malformed: percent-encode special characters in the password")
		}
	}
	return config, err
}

func (db database) Connect(ctx context.Context) (drivers.Conn, error) {
	pg, err := pgconn.ConnectConfig(ctx, db.config.Copy())
	if err != nil {
		return nil, err
	}
	return conn{pg}, nil
}

func (database) Close() error { return nil }

func (database) Classify(err error) drivers.Fault {
	var server *pgconn.PgError
	if !errors.As(err, &server) {
		if drivers.Disconnected(err) || errors.Is(err, pgconn.ErrConnClosed) || pgconn.Timeout(err) {
			return drivers.Fault{Class: drivers.Lost}
		}
		return drivers.Fault{}
	}
	fault := drivers.Fault{Code: server.Code}
	switch {
	// Two first loads may race to create their schema.
	case slices.Contains([]string{"40001", "40P01", "55P03", "53300"}, server.Code), server.ConstraintName == "pg_namespace_nspname_index":
		fault.Class = drivers.Passing
	case strings.HasPrefix(server.Code, "08") || slices.Contains([]string{"57P01", "57P02", "57P03", "57P05", "25P03"}, server.Code):
		fault.Class = drivers.Lost
	}
	return fault
}

type conn struct{ pg *pgconn.PgConn }

// Exec uses the extended protocol, which takes one statement at a time.
func (c conn) Exec(ctx context.Context, statement string) error {
	_, err := c.pg.ExecParams(ctx, statement, nil, nil, nil, nil).Close()
	// Only the detail names the view that is in the way.
	if server, ok := errors.AsType[*pgconn.PgError](err); ok && server.Detail != "" && (server.Code == "2BP01" || server.Code == "0A000") {
		return fmt.Errorf("%w: %s", err, server.Detail)
	}
	return err
}

// Query also answers "DESCRIBE query" with each column's name, type oid and modifier, which
// Postgres offers in its protocol and not in SQL.
func (c conn) Query(ctx context.Context, statement string, each func(drivers.Row) error) error {
	if query, ok := strings.CutPrefix(statement, "DESCRIBE "); ok {
		return c.describe(ctx, query, each)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := c.pg.ExecParams(ctx, statement, nil, nil, nil, nil)
	var row drivers.Row
	for result.NextRow() {
		values := result.Values()
		row = slices.Grow(row[:0], len(values))[:len(values)]
		for i, value := range values {
			row[i].String, row[i].Valid = string(value), value != nil
		}
		if err := each(row); err != nil {
			cancel()
			_, _ = result.Close()
			return err
		}
	}
	_, err := result.Close()
	return err
}

func (c conn) describe(ctx context.Context, query string, each func(drivers.Row) error) error {
	described, err := c.pg.Prepare(ctx, "", query, nil)
	if err != nil {
		return err
	}
	for _, f := range described.Fields {
		if err := each(drivers.Row{
			{String: f.Name, Valid: true},
			{String: strconv.Itoa(int(f.DataTypeOID)), Valid: true},
			{String: strconv.Itoa(int(f.TypeModifier)), Valid: true},
		}); err != nil {
			return err
		}
	}
	return nil
}

var copyEscapes = strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func (c conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	reader, writer := io.Pipe()
	produced := make(chan error, 1)
	go func() {
		out := bufio.NewWriterSize(writer, 1<<16)
		err := rows(func(row drivers.Row) error {
			// A bufio.Writer keeps its first error, so the last write reports them all.
			for i, value := range row {
				if i > 0 {
					_ = out.WriteByte('\t')
				}
				if value.Valid {
					_, _ = copyEscapes.WriteString(out, value.String)
				} else {
					_, _ = out.WriteString(`\N`)
				}
			}
			return out.WriteByte('\n')
		})
		if err == nil {
			err = out.Flush()
		}
		produced <- err
		writer.CloseWithError(err)
	}()
	_, err := c.pg.CopyFrom(ctx, reader, fmt.Sprintf("COPY %s (%s) FROM STDIN", table, strings.Join(columns, ", ")))
	_ = reader.Close()
	if cause := <-produced; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return cause
	}
	return err
}

func (c conn) Begin(ctx context.Context) error {
	return c.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ")
}

func (c conn) Commit(ctx context.Context) error {
	tag, err := c.pg.ExecParams(ctx, "COMMIT", nil, nil, nil, nil).Close()
	if err == nil && tag.String() != "COMMIT" {
		return errors.New("the server rolled back instead")
	}
	return err
}

func (c conn) Rollback(ctx context.Context) error { return c.Exec(ctx, "ROLLBACK") }

// Close frees the locks first: the server would only do so after dropping the temporary tables,
// when the next run may already be asking.
func (c conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if c.pg.TxStatus() == 'I' {
		_ = c.Exec(ctx, "SELECT pg_advisory_unlock_all()")
	}
	return c.pg.Close(ctx)
}
