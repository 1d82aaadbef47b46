package livy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/bulk/bulktest"
	"github.com/ddrun/ddrun/drivers/internal/onelake/onelaketest"
	"github.com/ddrun/ddrun/plans"
)

// fabric is a mock of high concurrency sessions. A session joins the application of an earlier one with
// the same request only if that has started, which takes until its second poll, and has room.
type fabric struct {
	mu           sync.Mutex
	applications []*application
	sessions     []*application
	deleted      int
	statements   []string
	// result gives a statement's rows as JSON, or "" while it is running.
	result func(statement string) string
}

type application struct {
	request      string
	polls, repls int
}

func (f *fabric) acquire(r *http.Request) string {
	text, _ := io.ReadAll(r.Body)
	request := struct{ Conf map[string]json.RawMessage }{map[string]json.RawMessage{"spark.highConcurrency.max": []byte(`"5"`)}}
	_ = json.Unmarshal(text, &request)
	var room int
	_, _ = fmt.Sscanf(string(request.Conf["spark.highConcurrency.max"]), `"%d"`, &room)
	var home *application
	for _, a := range f.applications {
		if a.request == string(text) && a.polls >= 2 && a.repls < room {
			home = a
		}
	}
	if home == nil {
		home = &application{request: string(text)}
		f.applications = append(f.applications, home)
	}
	home.repls++
	f.sessions = append(f.sessions, home)
	return fmt.Sprintf(`{"id": "%d", "state": "NotStarted"}`, len(f.sessions)-1)
}

func (f *fabric) open(t *testing.T, options string) drivers.Database {
	mux := http.NewServeMux()
	route := func(method, path string, answer func(r *http.Request, id int) string) {
		mux.HandleFunc(method+" /highConcurrencySessions"+path, func(w http.ResponseWriter, r *http.Request) {
			f.mu.Lock()
			defer f.mu.Unlock()
			if got := r.Header.Get("Authorization"); got != "Bearer livy-token" {
				t.Errorf("got %s", got)
			}
			var id int
			_, _ = fmt.Sscan(r.PathValue("id"), &id)
			_, _ = io.WriteString(w, answer(r, id))
		})
	}
	route("POST", "", func(r *http.Request, _ int) string { return f.acquire(r) })
	route("GET", "/{id}", func(_ *http.Request, id int) string {
		if f.sessions[id].polls++; f.sessions[id].polls < 2 {
			return `{"state": "AcquiringHighConcurrencySession"}`
		}
		return fmt.Sprintf(`{"state": "Idle", "sessionId": "spark", "replId": "%d"}`, id)
	})
	route("DELETE", "/{id}", func(*http.Request, int) string { f.deleted++; return "" })
	route("POST", "/spark/repls/{repl}/statements", func(r *http.Request, _ int) string {
		var request struct{ Code string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		f.statements = append(f.statements, request.Code)
		return fmt.Sprintf(`{"id": %d, "state": "waiting"}`, len(f.statements)-1)
	})
	route("GET", "/spark/repls/{repl}/statements/{id}", func(_ *http.Request, id int) string {
		if rows := f.result(f.statements[id]); rows != "" {
			return `{"state": "available", "output": {"status": "ok", "data": {"application/json": {"data": ` + rows + `}}}}`
		}
		return `{"state": "running"}`
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	db, err := Open("fabric-lakehouse://token:livy-token@" + server.Listener.Addr().String() + "/sessions?protocol=http&" + options)
	require.NoError(t, err)
	return db
}

// Each load's long statement ends only once leases have been renewed beside it.
func TestParallelLoadsAndTheirLeasesShareOneSparkApplication(t *testing.T) {
	const loads = 4
	f, claims := &fabric{}, 0
	f.result = func(statement string) string {
		if statement == "claim" {
			claims++
		} else if statement == "MERGE" && claims < 3*loads {
			return ""
		}
		return "[[1, 0, 0]]"
	}
	db := f.open(t, "")
	lock := plans.Lock{Lease: &plans.Lease{Claim: "claim", Look: "look", Release: "release", Every: 50 * time.Millisecond}}
	var group errgroup.Group
	for range loads {
		group.Go(func() error {
			conn, err := db.Connect(t.Context())
			if err != nil {
				return err
			}
			hold, err := drivers.Locker{Conn: conn, Connect: db.Connect, Lost: func(err error) { t.Error(err) }}.Acquire(t.Context(), lock, time.Now())
			if err == nil {
				err = conn.Exec(t.Context(), "MERGE")
				hold.Release(false)
			}
			return errors.Join(err, conn.Close())
		})
	}
	require.NoError(t, errors.Join(group.Wait(), db.Close()))
	require.Len(t, f.applications, 1)
	require.Len(t, f.sessions, 2*loads)
	require.Equal(t, 2*loads, f.deleted)
}

func TestRowsArriveThroughOneLakeInOneStatement(t *testing.T) {
	lake := onelaketest.New(t)
	var uploaded map[string][]byte
	f := &fabric{result: func(string) string { uploaded = lake.Files(); return "[]" }}
	conn := connect(t, f.open(t, lake.Options()))
	require.NoError(t, conn.Ingest(t.Context(), "`s`.`t`", []string{"`a`", "`b`"}, bulktest.Feed(bulktest.Awkward())))
	require.Empty(t, lake.Files())
	require.Len(t, uploaded, 1)
	for name, content := range uploaded {
		path := "abfss://" + onelaketest.Workspace + "@" + lake.Host + onelaketest.Path + "/" + name
		require.Equal(t, []string{"INSERT INTO `s`.`t` (`a`, `b`)\nSELECT c1, c2 FROM parquet.`" + path + "`"}, f.statements)
		_, rows := bulktest.Read(t, content)
		require.Equal(t, bulktest.Awkward(), rows)
	}
}

func TestLivysTokenIsNotForOneLake(t *testing.T) {
	_, err := Open("fabric-lakehouse://token:livy-token@localhost/sessions?onelake=" + onelaketest.New(t).Folder())
	require.ErrorContains(t, err, "add onelakeToken=")
}
