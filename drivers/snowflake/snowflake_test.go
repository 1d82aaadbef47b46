package snowflake

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/youmark/pkcs8"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// No test may probe a metadata address, even if the driver should fail to prevent it.
func TestMain(m *testing.M) {
	if err := os.Setenv(noPlatformDetection, "true"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// service accepts any login, whose number is its token, and hands statements to query.
type service struct {
	url    string
	mu     sync.Mutex
	paths  []string
	logins []map[string]any
}

func serve(t *testing.T, query http.HandlerFunc) *service {
	s := &service{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Data map[string]any }
		text, _ := io.ReadAll(r.Body)
		_ = json.Unmarshal(text, &body)
		s.mu.Lock()
		if s.paths = append(s.paths, r.URL.Path); body.Data != nil {
			s.logins = append(s.logins, body.Data)
		}
		session := len(s.logins)
		s.mu.Unlock()
		if r.URL.Path == "/queries/v1/query-request" {
			r.Body = io.NopCloser(bytes.NewReader(text))
			query(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `{"success": true, "data": {"token": "%d", "parameters": [{"name": "SERVERS_OWN", "value": "x"}]}}`, session)
	}))
	t.Cleanup(server.Close)
	s.url = "snowflake://loader:p%40ss@" + server.Listener.Addr().String() + "/DB?account=acme&protocol=http"
	return s
}

func connect(t *testing.T, url string) (drivers.Database, drivers.Conn) {
	t.Helper()
	db, err := Open(url)
	if err != nil {
		t.Fatal(err)
	}
	conn, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = conn.Close(), db.Close() })
	return db, conn
}

func TestConnectingTurnsPlatformDetectionOff(t *testing.T) {
	// The client decides once per process, so after this login it is safe to clear the variable.
	s := serve(t, nil)
	connect(t, s.url)
	t.Setenv(noPlatformDetection, "")
	connect(t, s.url)
	if got := os.Getenv(noPlatformDetection); got != "true" {
		t.Errorf("%s is %q", noPlatformDetection, got)
	}
	if got := fmt.Sprint(s.logins[0]["CLIENT_ENVIRONMENT"]); !strings.Contains(got, "PLATFORM:[disabled]") {
		t.Errorf("logged in from %s", got)
	}
}

func TestSessionsStartAlikeAndSendNoTelemetry(t *testing.T) {
	s := serve(t, nil)
	db, first := connect(t, s.url+"&timezone=Europe/Berlin&lock_timeout=5")
	second, err := db.Connect(t.Context())
	if err != nil || errors.Join(first.Close(), second.Close()) != nil {
		t.Fatal(err)
	}
	want := "map[ABORT_DETACHED_QUERY:true AUTOCOMMIT:true CLIENT_VALIDATE_DEFAULT_PARAMETERS:true LOCK_TIMEOUT:5 QUERY_TAG:ddrun TIMEZONE:UTC]"
	for _, login := range s.logins {
		if got := fmt.Sprint(login["SESSION_PARAMETERS"]); got != want || login["PASSWORD"] != "p@ss" {
			t.Errorf("logged in with %v", login)
		}
	}
	if got := strings.Join(s.paths, " "); got != "/session/v1/login-request /session/v1/login-request /session /session" {
		t.Errorf("called %s", got)
	}
}

func TestKeyFilesSignTheLogin(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	for passphrase, kind := range map[string]string{"": "PRIVATE KEY", "sesame": "ENCRYPTED PRIVATE KEY"} {
		der, err := pkcs8.MarshalPrivateKey(key, []byte(passphrase), nil)
		path := filepath.Join(t.TempDir(), "key.p8")
		if err = errors.Join(err, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)); err != nil {
			t.Fatal(err)
		}
		s := serve(t, nil)
		connect(t, strings.Replace(s.url, ":p%40ss", "", 1)+"&privateKeyFile="+path+"&privateKeyPassphrase="+passphrase)
		_, err = jwt.Parse(fmt.Sprint(s.logins[0]["TOKEN"]), func(*jwt.Token) (any, error) { return &key.PublicKey, nil }, jwt.WithSubject("ACME.LOADER"))
		if err != nil || strings.Contains(fmt.Sprint(s.logins), "sesame") {
			t.Errorf("%s: %v in %v", kind, err, s.logins)
		}
	}
}

func TestOAuthLogins(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(path, []byte("granted"), 0o600); err != nil {
		t.Fatal(err)
	}
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token": "granted", "token_type": "Bearer"}`)
	}))
	defer provider.Close()
	for _, options := range []string{
		"OAUTH&token=granted", "OAUTH&tokenFilePath=" + path,
		"OAUTH_CLIENT_CREDENTIALS&oauthClientId=a&oauthClientSecret=b&oauthTokenRequestUrl=" + provider.URL,
	} {
		s := serve(t, nil)
		if connect(t, s.url+"&authenticator="+options); s.logins[0]["TOKEN"] != "granted" {
			t.Errorf("%s: logged in with %v", options, s.logins[0])
		}
	}
}

func TestEachLoginReadsTheTokenFileAnew(t *testing.T) {
	path, s := filepath.Join(t.TempDir(), "token"), serve(t, nil)
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	db, _ := connect(t, s.url+"&authenticator=OAUTH&tokenFilePath="+path)
	if err := os.WriteFile(path, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	second, err := db.Connect(t.Context())
	if err != nil || second.Close() != nil || s.logins[1]["TOKEN"] != "new" {
		t.Errorf("logged in with %v: %v", s.logins, err)
	}
}

func TestBadURLsNameTheCauseAndNoSecret(t *testing.T) {
	for url, want := range map[string]string{
		"u:hunter2@acme/DB?connectionDiagnosticsEnabled=true": "remove connectionDiagnosticsEnabled",
		"u:hunter2@acme":   "needs a database",
		"u@acme/DB":        "password is empty",
		"u:1/hunter2@a/DB": "%XX", "u:1?hunter2@a/DB": "%XX", "u:1#hunter2@a/DB": "%XX", "u:hunter2%zz@a/DB": "%XX",
		"u@acme/DB?privateKeyFile=hunter2":      "no such file",
		"u@acme/DB?privateKey=hunter2":          "Base64",
		"u@acme/DB?authenticator=SNOWFLAKE_JWT": "needs privateKeyFile",
	} {
		if _, err := Open("snowflake://" + url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

func TestTLSIsTheDefault(t *testing.T) {
	c, err := configure("snowflake://u:p@org-acme/DB")
	if err != nil || c.Protocol != "https" || c.Host != "org-acme.snowflakecomputing.com" || c.DisableOCSPChecks {
		t.Errorf("got %+v: %v", c, err)
	}
}

func TestCancellingAbortsTheStatement(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	_, conn := connect(t, s.url)
	if err := conn.Exec(ctx, "MERGE"); !errors.Is(err, context.Canceled) || s.paths[len(s.paths)-1] != "/queries/v1/abort-request" {
		t.Errorf("got %v after %v", err, s.paths)
	}
}

// In this mock a rival has claimed the lease since the first login, and only later sessions see that.
func TestALeaseIsJudgedInASessionThatBeganAfterTheClaim(t *testing.T) {
	var calls []string
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ SQLText string }
		_ = json.NewDecoder(r.Body).Decode(&request)
		session, rivals := strings.Split(r.Header.Get("Authorization"), `"`)[1], 1
		if calls = append(calls, request.SQLText+" in "+session); session == "1" {
			rivals = 0
		}
		_, _ = fmt.Fprintf(w, `{"success": true, "data": {"queryResultFormat": "json", "total": 1,
			"rowtype": [{"type": "text"}, {"type": "text"}, {"type": "text"}], "rowset": [["1", "%d", "0"]]}}`, rivals)
	})
	db, conn := connect(t, s.url)
	lease := &plans.Lease{Claim: "claim", Look: "look", Release: "release", Every: time.Hour}
	_, err := drivers.Locker{Conn: conn, Connect: db.Connect}.Acquire(t.Context(), plans.Lock{Lease: lease}, time.Now())
	if got := strings.Join(calls, ", "); !errors.Is(err, drivers.ErrBusy) || got != "claim in 1, look in 2, release in 2" || len(s.logins) != 2 {
		t.Errorf("got %v after %d logins and %s", err, len(s.logins), got)
	}
}

func TestConnectingOutlastsTheClientsOwnTriesOnlyOnHTTP503(t *testing.T) {
	for status, connects := range map[int]bool{http.StatusServiceUnavailable: true, http.StatusInternalServerError: false} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) <= 2 { // all that the client tries by itself
				w.WriteHeader(status)
			}
			_, _ = io.WriteString(w, `{"success": true, "data": {"token": "1"}}`)
		}))
		db, err := Open("snowflake://u:p@" + server.Listener.Addr().String() + "/DB?account=acme&protocol=http&maxRetryCount=1&loginTimeout=1")
		if err != nil {
			t.Fatal(err)
		}
		conn, err := db.Connect(t.Context())
		if (err == nil) != connects || err == nil && conn.Close() != nil || db.Close() != nil {
			t.Errorf("HTTP %d: got %v after %d requests", status, err, requests.Load())
		}
		server.Close()
	}
}

func TestErrorClasses(t *testing.T) {
	for code, want := range map[string]drivers.Class{"000625": drivers.Passing, "000627": drivers.Passing, "390111": drivers.Lost, "002003": drivers.Permanent} {
		db, conn := connect(t, serve(t, func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `{"success": false, "code": %q, "message": "failed"}`, code)
		}).url)
		if got := db.Classify(conn.Exec(t.Context(), "MERGE")); got != (drivers.Fault{Class: want, Code: code}) {
			t.Errorf("%s is classified as %+v", code, got)
		}
	}
}
