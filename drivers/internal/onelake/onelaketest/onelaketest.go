// Package onelaketest is a mock of a OneLake folder on loopback.
package onelaketest

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// The mock's folder, and the only token that it takes.
const (
	Workspace = "11111111-1111-1111-1111-111111111111"
	Path      = "/22222222-2222-2222-2222-222222222222/Files/ddrun"
	Token     = "storage-token"
)

// Lake answers Put Blob and Delete Blob.
type Lake struct {
	Host string
	mu   sync.Mutex
	// refusals are the statuses of the next requests.
	refusals []int
	files    map[string][]byte
}

// New starts a mock that first answers with the given statuses.
func New(t testing.TB, refusals ...int) *Lake {
	l := &Lake{refusals: refusals, files: map[string][]byte{}}
	server := httptest.NewServer(l)
	t.Cleanup(server.Close)
	l.Host = server.Listener.Addr().String()
	return l
}

// Folder is the folder's URL.
func (l *Lake) Folder() string { return "http://" + l.Host + "/" + Workspace + Path }

// Options names the folder in a database URL.
func (l *Lake) Options() string { return "onelake=" + l.Folder() + "&onelakeToken=" + Token }

// Files is what the folder holds now.
func (l *Lake) Files() map[string][]byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.files)
}

func (l *Lake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content, err := io.ReadAll(r.Body)
	l.mu.Lock()
	defer l.mu.Unlock()
	answer := func(status int, code string) {
		w.Header().Set("X-Ms-Error-Code", code)
		w.Header().Set("Retry-After-Ms", "1")
		w.WriteHeader(status)
	}
	name, inFolder := strings.CutPrefix(r.URL.EscapedPath(), "/"+Workspace+Path+"/")
	_, exists := l.files[name]
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Token:
		answer(http.StatusUnauthorized, "InvalidAuthenticationInfo")
	case len(l.refusals) > 0:
		answer(l.refusals[0], "Refused")
		l.refusals = l.refusals[1:]
	case err != nil || !inFolder || r.Header.Get("X-Ms-Version") == "":
		answer(http.StatusBadRequest, "InvalidInput")
	case r.Method == http.MethodPut && r.Header.Get("X-Ms-Blob-Type") == "BlockBlob" && r.ContentLength >= 0:
		l.files[name] = content
		w.WriteHeader(http.StatusCreated)
	case r.Method == http.MethodDelete && exists:
		delete(l.files, name)
		w.WriteHeader(http.StatusAccepted)
	default:
		answer(http.StatusNotFound, "BlobNotFound")
	}
}
