package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
)

// Statement is something that a scenario sent, and how that went.
type Statement struct {
	SQL string
	Err error
}

// Record is Run, and also returns all that the scenario sent on any of its sessions. A bulk load counts as
// one statement.
func (s Scenario) Record(ctx context.Context, w *engine.Warehouse, schema string) ([]Statement, error) {
	recording, db := *w, &recorder{Database: w.DB}
	recording.DB = db
	err := s.Run(ctx, &recording, schema)
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.sent, err
}

// Behind picks the statements that explain a scenario's failure: those whose errors it quotes, since others
// fail by design. A wrong result quotes none, and may stem from any statement.
func Behind(failure error, sent []Statement) []Statement {
	quoted := slices.DeleteFunc(slices.Clone(sent), func(s Statement) bool {
		return s.Err == nil || !strings.Contains(failure.Error(), s.Err.Error())
	})
	if len(quoted) == 0 {
		return sent
	}
	return quoted
}

type recorder struct {
	drivers.Database
	mu   sync.Mutex
	sent []Statement
}

func (r *recorder) Unwrap() any { return r.Database }

func (r *recorder) Connect(ctx context.Context) (drivers.Conn, error) {
	conn, err := r.Database.Connect(ctx)
	if err != nil {
		return nil, err
	}
	if lagging, ok := conn.(drivers.Lagging); ok {
		return recordedLaggingConn{recordedConn{conn, r}, lagging}, nil
	}
	return recordedConn{conn, r}, nil
}

// note passes the error on.
func (r *recorder) note(sql string, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sent = append(r.sent, Statement{sql, err})
	return err
}

type recordedConn struct {
	drivers.Conn
	log *recorder
}

func (c recordedConn) Unwrap() any { return c.Conn }

func (c recordedConn) Exec(ctx context.Context, statement string) error {
	return c.log.note(statement, c.Conn.Exec(ctx, statement))
}

func (c recordedConn) Query(ctx context.Context, statement string, each func(drivers.Row) error) error {
	return c.log.note(statement, c.Conn.Query(ctx, statement, each))
}

func (c recordedConn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	return c.log.note(fmt.Sprintf("-- bulk load into %s (%s)", table, strings.Join(columns, ", ")), c.Conn.Ingest(ctx, table, columns, rows))
}

func (c recordedConn) Begin(ctx context.Context) error { return c.log.note("BEGIN", c.Conn.Begin(ctx)) }
func (c recordedConn) Commit(ctx context.Context) error {
	return c.log.note("COMMIT", c.Conn.Commit(ctx))
}

func (c recordedConn) Rollback(ctx context.Context) error {
	return c.log.note("ROLLBACK", c.Conn.Rollback(ctx))
}

type recordedLaggingConn struct {
	recordedConn
	lagging drivers.Lagging
}

func (c recordedLaggingConn) CatchUp(ctx context.Context) (drivers.Conn, error) {
	old, err := c.lagging.CatchUp(ctx)
	if err != nil {
		return nil, err
	}
	return recordedConn{old, c.log}, nil
}
