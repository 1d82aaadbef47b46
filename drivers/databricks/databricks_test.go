package databricks

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ddrun/ddrun/drivers"
)

func TestDefaultsAreSafe(t *testing.T) {
	got, _, err := dataSource("databricks://token:t@host/sql/1.0/warehouses/w?catalog=main&TimeZone=CET")
	want := "https://token:t@host:443/sql/1.0/warehouses/w?ansi_mode=true&catalog=main&enableTelemetry=false&timezone=UTC&useCloudFetch=false&userAgentEntry=ddrun"
	if err != nil || got != want {
		t.Errorf("got %s: %v", got, err)
	}
}

func TestAClusterGetsSparksSettings(t *testing.T) {
	got, _, err := dataSource("databricks://token:t@host/sql/protocolv1/o/1/c?spark.sql.ansi.enabled=false")
	if err != nil || !strings.Contains(got, "&spark.sql.ansi.enabled=true&spark.sql.session.timeZone=UTC&") || strings.Contains(got, "ansi_mode") {
		t.Errorf("got %s: %v", got, err)
	}
}

func TestBadURLsNameTheCauseAndNoSecret(t *testing.T) {
	for url, want := range map[string]string{
		"token:hunter2@host":                             "HTTP path",
		"me:hunter2@host/p":                              "token:TOKEN@",
		"host/p":                                         "token:TOKEN@",
		"host/p?clientSecret=hunter2":                    "clientId",
		"token:hunter2@host/p?volume=":                   "/Volumes/CATALOG",
		"token:hunter2@host/p?volume=c.s.v":              "/Volumes/CATALOG",
		"token:hunter2@host/p?volume=/Volumes/c/s/v/a`b": "only letters",
		"token:hunter2@host/p?volume=/Volumes/c/s/v/..":  "only letters",
		"token:hunter2@host:port/p":                      "malformed",
		"token:hunter2@host/p?protocol=ftp":              "https or http",
	} {
		if _, err := Open("databricks://" + url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func failToConnect(ctx context.Context, t *testing.T, url string) (drivers.Fault, string) {
	t.Helper()
	db, err := Open(url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	db.(*database).patience.Timeout = 0
	if _, err = db.Connect(ctx); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got %v", err)
	}
	return db.Classify(err), err.Error()
}

func TestHTTPErrorsAreClassified(t *testing.T) {
	for status, want := range map[int]drivers.Class{401: drivers.Permanent, 429: drivers.Lost, 503: drivers.Lost} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "Bearer hunter2" || r.URL.Path != "/p" {
				t.Errorf("got %s with %v", r.URL, r.Header)
			}
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
		}))
		if got, text := failToConnect(t.Context(), t, "databricks://token:hunter2@"+server.Listener.Addr().String()+"/p?protocol=http"); got.Class != want {
			t.Errorf("%s is classified as %+v", text, got)
		}
		server.Close()
	}
}

func TestAnUnknownCertificateGetsNoToken(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var reached atomic.Bool
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			cancel() // spares the client's retries
		}
	}
	server.StartTLS()
	defer server.Close()
	if failToConnect(ctx, t, "databricks://token:hunter2@"+server.Listener.Addr().String()+"/p"); reached.Load() {
		t.Error("the request was sent")
	}
}

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// The client asks for its token through the default transport, which here refuses from memory, so
// nothing is dialled.
func TestOAuthAsksTheWorkspaceForAToken(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer func(own http.RoundTripper) { http.DefaultTransport = own }(http.DefaultTransport)
	var asked []string
	http.DefaultTransport = roundTrip(func(r *http.Request) (*http.Response, error) {
		defer cancel()
		client, secret, _ := r.BasicAuth()
		asked = append(asked, strings.Join([]string{r.URL.Path, client, secret, r.FormValue("grant_type")}, " "))
		return nil, io.EOF
	})
	failToConnect(ctx, t, "databricks://adb.azuredatabricks.net.localhost/p?clientID=app&clientSecret=hunter2")
	if len(asked) == 0 || asked[0] != "/oidc/oauth2/v2.0/token app hunter2 client_credentials" {
		t.Errorf("asked %q", asked)
	}
}
