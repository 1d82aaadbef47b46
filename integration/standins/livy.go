//go:build platforms

package standins

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	_ "github.com/databricks/databricks-sql-go" // the way to Spark
)

const (
	livyToken     = "secret"
	lakehousePath = "/v1/workspaces/W/lakehouses/L"
	livyRoot      = lakehousePath + "/livyapi/versions/2023-12-01"
	livyPath      = livyRoot + "/sessions"
	// Livy's default, kept whatever a session asks for: the worst that a client can meet.
	livyRows = 1000
)

type object = map[string]any

// livyServer speaks the part of Fabric's Livy API that ddrun uses.
type livyServer struct {
	spark *sql.DB
	next  atomic.Int64
	// Sessions are by their ids, and statements by URL path.
	sessions, statements sync.Map
}

type livyStatement struct {
	cancel context.CancelFunc
	done   chan struct{}
	reply  object
}

func newLivy(spark *sql.DB) http.Handler {
	spark.SetMaxIdleConns(0)
	l, mux := &livyServer{spark: spark}, http.NewServeMux()
	route := func(method, path string, handle func(*http.Request) any) {
		mux.HandleFunc(method+" "+livyRoot+path, func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer "+livyToken {
				http.Error(w, "Unauthorized", http.StatusUnauthorized)
			} else if reply := handle(r); reply == nil {
				http.NotFound(w, r)
			} else {
				_ = json.NewEncoder(w).Encode(reply)
			}
		})
	}
	for sessions, statements := range map[string]string{
		"/sessions": "/{session}/statements", "/highConcurrencySessions": "/spark/repls/{session}/statements",
	} {
		route("POST", sessions, l.create)
		route("GET", sessions+"/{session}", l.state)
		route("DELETE", sessions+"/{session}", l.delete)
		route("POST", sessions+statements, l.submit)
		route("GET", sessions+statements+"/{id}", l.result)
		route("POST", sessions+statements+"/{id}/cancel", l.cancel)
	}
	mux.HandleFunc("GET "+lakehousePath, func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(object{"displayName": "L"}) // Spark's own catalog has no level above schemas
	})
	return mux
}

func (l *livyServer) create(r *http.Request) any {
	// These are Spark 3's defaults, which Fabric's Runtime 1.3 has. The request overrides them.
	request := struct{ Conf map[string]string }{map[string]string{
		"spark.sql.parquet.datetimeRebaseModeInWrite": "EXCEPTION", "spark.sql.parquet.int96RebaseModeInWrite": "EXCEPTION",
	}}
	if json.NewDecoder(r.Body).Decode(&request) != nil {
		return nil
	}
	conn, err := l.spark.Conn(r.Context())
	if err != nil {
		return nil
	}
	for name, value := range request.Conf {
		if !strings.HasPrefix(name, "spark.sql.") {
			continue
		}
		if _, err := conn.ExecContext(r.Context(), "SET "+name+"="+value); err != nil {
			_ = conn.Close()
			return nil
		}
	}
	id := "session-" + strconv.FormatInt(l.next.Add(1), 10)
	l.sessions.Store(id, conn)
	return object{"id": id, "state": "not_started"}
}

func (l *livyServer) state(r *http.Request) any {
	if _, ok := l.sessions.Load(r.PathValue("session")); !ok {
		return nil
	}
	if strings.Contains(r.URL.Path, "/highConcurrencySessions/") {
		return object{"state": "Idle", "sessionId": "spark", "replId": r.PathValue("session")}
	}
	return object{"state": "idle", "livyInfo": object{"currentState": "idle"}}
}

func (l *livyServer) delete(r *http.Request) any {
	conn, ok := l.sessions.LoadAndDelete(r.PathValue("session"))
	if !ok {
		return nil
	}
	_ = conn.(*sql.Conn).Close()
	return object{"msg": "deleted"}
}

func (l *livyServer) submit(r *http.Request) any {
	var request struct{ Code, Kind string }
	conn, ok := l.sessions.Load(r.PathValue("session"))
	if !ok || json.NewDecoder(r.Body).Decode(&request) != nil || request.Kind != "sql" {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	id, s := l.next.Add(1), &livyStatement{cancel: cancel, done: make(chan struct{})}
	l.statements.Store(r.URL.Path+"/"+strconv.FormatInt(id, 10), s)
	go func() {
		defer close(s.done)
		rows, err := firstRows(ctx, conn.(*sql.Conn), request.Code)
		output := object{"status": "ok", "data": object{"application/json": object{"data": rows}}}
		if err != nil {
			output = object{"status": "error", "ename": "Error", "evalue": err.Error()}
		}
		s.reply = object{"id": id, "state": "available", "output": output}
	}()
	return object{"id": id, "state": "waiting", "output": nil}
}

func (l *livyServer) result(r *http.Request) any {
	s, ok := l.statements.Load(r.URL.Path)
	if !ok {
		return nil
	}
	select { // a short wait spares the tests the client's pauses
	case <-s.(*livyStatement).done:
		return s.(*livyStatement).reply
	case <-time.After(time.Second):
		return object{"state": "running", "output": nil}
	}
}

func (l *livyServer) cancel(r *http.Request) any {
	s, ok := l.statements.Load(strings.TrimSuffix(r.URL.Path, "/cancel"))
	if !ok {
		return nil
	}
	s.(*livyStatement).cancel()
	return object{"msg": "canceled"}
}

func firstRows(ctx context.Context, conn *sql.Conn, statement string) ([][]any, error) {
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	data := [][]any{}
	for err == nil && len(data) < livyRows && rows.Next() {
		row := make([]any, len(names))
		for i := range row {
			row[i] = new(any)
		}
		err = rows.Scan(row...)
		data = append(data, row)
	}
	if err != nil {
		return nil, err
	}
	return data, rows.Err()
}
