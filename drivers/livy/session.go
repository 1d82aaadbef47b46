package livy

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/spark"
)

// Livy returns a result in one reply and silently drops the rows past a limit: maxRows if it heeds
// the session's setting, else defaultRows.
const (
	defaultRows = 1000
	maxRows     = 100_000
)

var errLost = errors.New("lost the Spark session")

// statementError is Spark's message for a statement that failed.
type statementError string

func (e statementError) Error() string { return string(e) }

type session struct {
	database *database
	created  time.Time
	// path is the session's own, and statements that of its statements.
	path, statements string
	// mayBeRunning is set while a statement may be running.
	mayBeRunning bool
}

type statement struct {
	ID     id
	State  string
	Output struct {
		Status, Ename, Evalue string
		Data                  struct {
			Result json.RawMessage `json:"application/json"`
		}
	}
}

// cell keeps a number's digits as they came.
type cell sql.NullString

func (c *cell) UnmarshalJSON(text []byte) error {
	*c = cell{String: string(text), Valid: true}
	switch text[0] {
	case 'n':
		*c = cell{}
	case '"':
		return json.Unmarshal(text, &c.String)
	}
	return nil
}

// poll asks ever less often, since most statements are short and Fabric throttles its callers.
func poll(ctx context.Context, done func() (bool, error)) error {
	for wait := 100 * time.Millisecond; ; wait = min(wait*3/2, 3*time.Second) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (s *session) awaitIdle(ctx context.Context, deadline time.Time) error {
	return poll(ctx, func() (bool, error) {
		var reply struct {
			State                  string
			SessionID, ReplID      id
			LivyInfo               struct{ CurrentState string }
			ErrorInfo              []struct{ Message string }
			FabricSessionStateInfo struct{ ErrorMessage string }
		}
		err := s.database.api.call(ctx, http.MethodGet, s.path, nil, &reply)
		if notFound(err) && s.statements == "" && time.Since(s.created) < s.database.showTimeout {
			return false, nil
		} else if err != nil {
			return false, err
		}
		for _, state := range []string{reply.State, reply.LivyInfo.CurrentState} {
			switch strings.ToLower(state) {
			case "dead", "error", "failed", "killed", "shutting_down", "success":
				return false, fmt.Errorf("%w: its state is %s %v %s", errLost, state, reply.ErrorInfo, reply.FabricSessionStateInfo.ErrorMessage)
			}
		}
		state := cmp.Or(reply.LivyInfo.CurrentState, reply.State)
		switch idle := strings.EqualFold(state, "idle"); {
		case idle && !s.database.shared:
			s.statements = s.path + "/statements"
			return true, nil
		case idle && reply.SessionID != "" && reply.ReplID != "":
			s.statements = fmt.Sprintf("/%s/repls/%s/statements", reply.SessionID, reply.ReplID)
			return true, nil
		case time.Now().After(deadline):
			return false, fmt.Errorf("%w: its state is still %s after %s", errLost, state, s.database.startTimeout)
		}
		return false, nil
	})
}

func (s *session) run(ctx context.Context, code string) (json.RawMessage, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// The POST outlives a cancellation, since only its reply names the statement to cancel.
	api, path, lasting := s.database.api, s.statements, context.WithoutCancel(ctx)
	var st statement
	s.mayBeRunning = true
	err := api.call(lasting, http.MethodPost, path, map[string]string{"code": code, "kind": "sql"}, &st)
	if notFound(err) {
		err = fmt.Errorf("%w: %w", errLost, err)
	}
	if err != nil {
		return nil, err
	}
	path += "/" + string(st.ID)
	submitted := time.Now()
	err = poll(ctx, func() (bool, error) {
		err := api.call(ctx, http.MethodGet, path, nil, &st)
		if notFound(err) && time.Since(submitted) < s.database.showTimeout {
			return false, nil
		}
		return st.State == "available" || st.State == "error" || st.State == "cancelled", err
	})
	if err != nil {
		brief, cancel := context.WithTimeout(lasting, 10*time.Second)
		defer cancel()
		_ = api.call(brief, http.MethodPost, path+"/cancel", nil, nil) // failing that, Close ends the session
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%w: %w", errLost, err))
	}
	if st.Output.Status == "" {
		return nil, fmt.Errorf("%w: a statement ended as %s", errLost, st.State)
	}
	s.mayBeRunning = false
	if st.Output.Status != "ok" {
		return nil, statementError(st.Output.Ename + ": " + st.Output.Evalue)
	}
	return st.Output.Data.Result, nil
}

// rows runs a query. A result is a table, except that an empty one may come as an empty list.
func (s *session) rows(ctx context.Context, query string) ([][]cell, error) {
	result, err := s.run(ctx, query)
	var list []any
	if err != nil || len(result) == 0 || json.Unmarshal(result, &list) == nil && len(list) == 0 {
		return nil, err
	}
	var table struct{ Data [][]cell }
	if err := json.Unmarshal(result, &table); err != nil {
		return nil, fmt.Errorf("the Livy API's result is not a table: %w", err)
	}
	return table.Data, nil
}

func (s *session) Exec(ctx context.Context, statement string) error {
	statement, err := s.database.qualifySchema(ctx, statement)
	if err == nil {
		_, err = s.run(ctx, statement)
	}
	return err
}

func (s *session) Query(ctx context.Context, statement string, each func(drivers.Row) error) error {
	rows, err := s.rows(ctx, statement)
	if err == nil && len(rows) >= defaultRows {
		err = s.checkWhole(ctx, statement, len(rows))
	}
	if err != nil {
		return err
	}
	var row drivers.Row
	for _, cells := range rows {
		row = row[:0]
		for _, c := range cells {
			row = append(row, sql.NullString(c))
		}
		if err := each(row); err != nil {
			return err
		}
	}
	return nil
}

// checkWhole counts a result that may have been cut: missing rows would pass for deletes.
func (s *session) checkWhole(ctx context.Context, statement string, got int) error {
	count, err := s.rows(ctx, "SELECT count(*) FROM (\n"+statement+"\n) q")
	if err == nil && (len(count) != 1 || count[0][0].String != fmt.Sprint(got)) {
		return fmt.Errorf("the Livy API cut a result off at %d rows: read it through the lakehouse's SQL endpoint, with a fabric:// URL", got)
	}
	return err
}

func (s *session) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	folder := s.database.folder
	if folder == nil {
		return spark.Insert(ctx, s, table, columns, rows)
	}
	return spark.Files{Store: folder, Path: folder.ABFS}.Ingest(ctx, s, table, columns, rows)
}

func (*session) Begin(context.Context) error    { return errors.ErrUnsupported }
func (*session) Commit(context.Context) error   { return errors.ErrUnsupported }
func (*session) Rollback(context.Context) error { return nil }

func (s *session) Close() error {
	if s.path == "" {
		return nil
	}
	kept := *s
	if s.path, s.statements = "", ""; kept.mayBeRunning {
		return kept.delete()
	}
	s.database.mu.Lock()
	defer s.database.mu.Unlock()
	s.database.idle = append(s.database.idle, &kept)
	return nil
}

func (s *session) delete() error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	err := s.database.api.call(ctx, http.MethodDelete, s.path, nil, nil)
	if notFound(err) {
		return nil
	}
	return err
}
