package livy

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/entra"
)

// script answers requests in order with "STATUS BODY", and returns a function that lists them.
func script(t *testing.T, replies ...string) (drivers.Database, func() string) {
	db, calls, _ := scriptAt(t, "/sessions", replies...)
	return db, calls
}

// scriptAt also lists the requests' bodies.
func scriptAt(t *testing.T, path string, replies ...string) (_ drivers.Database, listCalls, listBodies func() string) {
	var mu sync.Mutex
	var calls, bodies []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		status, body := 200, "{}"
		if len(calls) < len(replies) {
			_, _ = fmt.Sscan(replies[len(calls)], &status)
			body = replies[len(calls)][3:]
		}
		calls = append(calls, r.Method+" "+strings.TrimPrefix(r.URL.Path, path))
		if sent, _ := io.ReadAll(r.Body); len(sent) > 0 {
			bodies = append(bodies, string(sent))
		}
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	options := "?protocol=http"
	if strings.HasSuffix(path, "/sessions") {
		options += "&highConcurrency=false"
	}
	db, err := Open("fabric-lakehouse://token:t@" + server.Listener.Addr().String() + path + options)
	if err != nil {
		t.Fatal(err)
	}
	list := func(of *[]string) func() string {
		return func() string {
			mu.Lock()
			defer mu.Unlock()
			return strings.Join(*of, ", ")
		}
	}
	return db, list(&calls), list(&bodies)
}

func connect(t *testing.T, db drivers.Database) drivers.Conn {
	t.Helper()
	conn, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

const (
	created  = `202 {"id": "s"}`
	idle     = `200 {"state": "idle"}`
	accepted = `200 {"id": 1, "state": "waiting"}`
	finished = `200 {"id": 1, "state": "available", "output": {"status": "ok"}}`
)

func TestAStatementIsSentAgainOnlyIfItWasTurnedAway(t *testing.T) {
	const post, get = ", POST /s/statements", ", GET /s/statements/1"
	for name, c := range map[string]struct {
		replies []string
		calls   string
		fault   *drivers.Fault
	}{
		"throttled once":   {[]string{"429", accepted, finished}, post + post + get, nil},
		"poll fails once":  {[]string{accepted, "502", finished}, post + get + get, nil},
		"not shown yet":    {[]string{accepted, "404", finished}, post + get + get, nil},
		"no capacity":      {[]string{"430", "430", "430", "430"}, strings.Repeat(post, 4), &drivers.Fault{Class: drivers.Passing, Code: "HTTP 430"}},
		"unknown outcome":  {[]string{"502"}, post, &drivers.Fault{Class: drivers.Lost, Code: "HTTP 502"}},
		"session gone":     {[]string{"404"}, post, &drivers.Fault{Class: drivers.Lost}},
		"token refused":    {[]string{"401"}, post, &drivers.Fault{Code: "HTTP 401"}},
		"throttled poll":   {[]string{accepted, "430"}, post + get + post + "/1/cancel", &drivers.Fault{Class: drivers.Lost}},
		"Spark's conflict": {[]string{accepted, `200 {"state": "available", "output": {"status": "error", "evalue": "[DELTA_CONCURRENT_APPEND] x"}}`}, post + get, &drivers.Fault{Class: drivers.Passing, Code: "DELTA_CONCURRENT_APPEND"}},
	} {
		db, calls := script(t, append([]string{created, idle}, c.replies...)...)
		conn, err := db.Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if err = conn.Exec(t.Context(), "MERGE"); (err == nil) != (c.fault == nil) || err != nil && db.Classify(err) != *c.fault {
			t.Errorf("%s: got %v", name, err)
		}
		if err := errors.Join(conn.Close(), db.Close()); err != nil || calls() != "POST , GET /s"+c.calls+", DELETE /s" {
			t.Errorf("%s: called %s: %v", name, calls(), err)
		}
	}
}

func TestIdleSessionsServeAgainUntilTheyDie(t *testing.T) {
	db, calls := script(t, created, `200 {"state": "starting"}`, idle, idle, `200 {"state": "dead"}`, "200 {}", `201 {"id": 7}`, idle)
	for range 3 {
		conn, err := db.Connect(t.Context())
		if err != nil || conn.Close() != nil {
			t.Fatal(err)
		}
	}
	if err := db.Close(); err != nil || calls() != "POST , GET /s, GET /s, GET /s, GET /s, DELETE /s, POST , GET /7, DELETE /7" {
		t.Errorf("called %s: %v", calls(), err)
	}
}

func TestWaitsEnd(t *testing.T) {
	db, calls := script(t, created, `200 {"state": "not_started"}`, "200 {}", created, idle, accepted, "404")
	db.(*database).startTimeout, db.(*database).showTimeout = 0, 0
	if _, err := db.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), "still not_started") || calls() != "POST , GET /s, DELETE /s" {
		t.Errorf("called %s: %v", calls(), err)
	}
	if err := connect(t, db).Exec(t.Context(), "MERGE"); err == nil || db.Classify(err).Class != drivers.Lost {
		t.Errorf("got %v", err)
	}
}

func TestANewSessionMayBeUnknownAtFirstAndTakesAncientDates(t *testing.T) {
	db, calls, bodies := scriptAt(t, "/sessions", created, "404", idle)
	if connect(t, db); calls() != "POST , GET /s, GET /s" || strings.Count(bodies(), `RebaseModeInWrite":"CORRECTED"`) != 2 {
		t.Errorf("called %s with %s", calls(), bodies())
	}
}

func TestAListPassesForNoRowsOnlyIfItIsEmpty(t *testing.T) {
	for result, want := range map[string]string{`[]`: "[] false", `["done"]`: "[] true", `{"data": [[1, "a"]]}`: "[[1 a]] false"} {
		reply := `200 {"state": "available", "output": {"status": "ok", "data": {"application/json": ` + result + `}}}`
		db, _ := script(t, created, idle, accepted, reply, accepted, reply)
		conn := connect(t, db)
		if err := conn.Exec(t.Context(), "CREATE TABLE"); err != nil {
			t.Errorf("%s: %v", result, err)
		}
		if rows, err := drivers.Collect(t.Context(), conn, "SELECT"); fmt.Sprint(rows, err != nil) != want {
			t.Errorf("%s: got %v: %v", result, rows, err)
		}
	}
}

func TestASchemaIsCreatedUnderItsLakehouse(t *testing.T) {
	for lakehouse, want := range map[string]string{
		`200 {"displayName": "Lake", "properties": {"defaultSchema": "dbo"}}`: "EXISTS `Lake`.`store`",
		`200 {"displayName": "Lake", "properties": {}}`:                       "EXISTS `store`",
		"403": "EXISTS `store`",
	} {
		db, calls, bodies := scriptAt(t, "/lakehouses/L/livyapi/versions/1/sessions", created, idle, lakehouse, accepted, finished)
		err := connect(t, db).Exec(t.Context(), "CREATE SCHEMA IF NOT EXISTS `store`")
		if err != nil || !strings.Contains(calls(), "GET /lakehouses/L, ") || !strings.Contains(bodies(), want) {
			t.Errorf("%s: called %s with %s: %v", lakehouse, calls(), bodies(), err)
		}
	}
}

func TestHighConcurrencySessionsShareATag(t *testing.T) {
	db, calls, bodies := scriptAt(t, "/highConcurrencySessions",
		`202 {"id": "a"}`, `200 {"state": "Idle", "sessionId": null, "replId": null}`, `200 {"state": "Idle", "sessionId": "s", "replId": "r"}`,
		`202 {"id": "b"}`, `200 {"state": "Failed"}`, "200 {}", accepted, finished)
	conn := connect(t, db)
	if _, err := db.Connect(t.Context()); !errors.Is(err, errLost) {
		t.Errorf("got %v", err)
	}
	if first, second, _ := strings.Cut(bodies(), ", "); first != second || !strings.Contains(first, `"sessionTag":"ddrun-`) {
		t.Errorf("asked for %s", bodies())
	}
	err := errors.Join(conn.Exec(t.Context(), "MERGE"), conn.Close(), db.Close())
	if err != nil || calls() != "POST , GET /a, GET /a, POST , GET /b, DELETE /b, POST /s/repls/r/statements, GET /s/repls/r/statements/1, DELETE /a" {
		t.Errorf("called %s: %v", calls(), err)
	}
}

// The logins are only built: asking one for a token would leave this machine.
func TestOnlyTheNamedLoginIsUsed(t *testing.T) {
	for _, c := range []struct {
		user          *url.Userinfo
		fedauth, want string
	}{
		{url.UserPassword("token", "t"), "", "entra.Token"},
		{url.UserPassword("app@tenant", "s"), "", "*azidentity.ClientSecretCredential"},
		{url.UserPassword("app@tenant", "s"), "ActiveDirectoryServicePrincipal", "*azidentity.ClientSecretCredential"},
		{nil, "ActiveDirectoryAzCli", "*azidentity.AzureCLICredential"},
		{nil, "", "<nil>"},
		{nil, "ActiveDirectoryInteractive", "<nil>"},
	} {
		secret, _ := c.user.Password()
		if got, err := credential(entra.Login{Method: c.fedauth, User: c.user.Username(), Secret: secret}); fmt.Sprintf("%T", got) != c.want || (err != nil) != (got == nil) {
			t.Errorf("%v %s: got %T: %v", c.user, c.fedauth, got, err)
		}
	}
}

func TestAnUnknownCertificateIsRefused(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	db, err := Open("fabric-lakehouse://token:hunter2@" + server.Listener.Addr().String() + "/sessions")
	if err != nil {
		t.Fatal(err)
	}
	if _, err = db.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), "certificate") || db.Classify(err).Class != drivers.Permanent {
		t.Errorf("got %v", err)
	}
}

func TestBadURLsNameTheCauseAndNoSecret(t *testing.T) {
	for url, want := range map[string]string{
		"token:hunter2@host/batches":                       "ends in /sessions",
		"token:hunter2@host/sessions?highConcurrency=no":   "true or false",
		"token:hunter2@host/sessions?onelakeToken=hunter2": "names no folder",
		"app:hunter2@host/sessions":                        "CLIENT%40TENANT",
		"token:hunter2@host/sessions?secret=hunter2":       `unknown option "secret"`,
	} {
		if _, err := Open("fabric-lakehouse://" + url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}
