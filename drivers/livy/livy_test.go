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
)

// script answers requests in order with "STATUS BODY", and returns a function that lists them.
func script(t *testing.T, replies ...string) (drivers.Database, func() string) {
	var mu sync.Mutex
	var calls []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		status, body := 200, "{}"
		if len(calls) < len(replies) {
			_, _ = fmt.Sscan(replies[len(calls)], &status)
			body = replies[len(calls)][3:]
		}
		calls = append(calls, r.Method+" "+strings.TrimPrefix(r.URL.Path, "/sessions"))
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	db, err := Open("fabric-lakehouse://token:t@" + server.Listener.Addr().String() + "/sessions?protocol=http")
	if err != nil {
		t.Fatal(err)
	}
	return db, func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(calls, ", ")
	}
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

// The logins are only built: asking one for a token would leave this machine.
func TestOnlyTheNamedLoginIsUsed(t *testing.T) {
	for _, c := range []struct {
		user          *url.Userinfo
		fedauth, want string
	}{
		{url.UserPassword("token", "t"), "", "livy.givenToken"},
		{url.UserPassword("app@tenant", "s"), "", "*azidentity.ClientSecretCredential"},
		{url.UserPassword("app@tenant", "s"), "ActiveDirectoryServicePrincipal", "*azidentity.ClientSecretCredential"},
		{nil, "ActiveDirectoryAzCli", "*azidentity.AzureCLICredential"},
		{nil, "", "<nil>"},
		{nil, "ActiveDirectoryInteractive", "<nil>"},
	} {
		if got, err := credential(c.user, c.fedauth); fmt.Sprintf("%T", got) != c.want || (err != nil) != (got == nil) {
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
		"token:hunter2@host/batches":                 "ends in /sessions",
		"app:hunter2@host/sessions":                  "CLIENT%40TENANT",
		"token:hunter2@host/sessions?secret=hunter2": `unknown option "secret"`,
	} {
		if _, err := Open("fabric-lakehouse://" + url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}
