// Package servers finds or starts real database servers for tests and benchmarks.
package servers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
)

// errAbsent marks a server that this machine has no way to start, as opposed to one that broke.
var errAbsent = errors.New("no server")

// server is started by the first test that asks for it and shared by the whole process.
type server struct {
	name, variable string
	start          func(ctx context.Context) (url string, stop func(), err error)

	once sync.Once
	url  string
	stop func()
	err  error
}

// find returns the server's URL. A required server that is absent fails the test instead of
// skipping it.
func (s *server) find(t testing.TB, required bool) string {
	t.Helper()
	s.once.Do(func() {
		if s.url = os.Getenv(s.variable); s.url == "" {
			s.url, s.stop, s.err = s.start(context.Background())
		}
	})
	switch {
	case errors.Is(s.err, errAbsent) && !required:
		t.Skipf("skipped %s: %s is not set, and there is %v", s.name, s.variable, s.err)
	case s.err != nil:
		t.Fatalf("%s is needed: %s is not set, and starting one gave: %v", s.name, s.variable, s.err)
	}
	return s.url
}

// Main runs a package's tests, stops the servers they started and exits. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	Stop()
	os.Exit(code)
}

// Stop is the clean-up of Main, for a TestMain that runs the tests another way. Without it the
// servers still go away, a moment after the process does.
func Stop() {
	for _, s := range []*server{postgres, mariaDB, sqlServer, oracle} {
		if s.stop != nil {
			s.stop()
		}
		if errors.Is(s.err, errAbsent) {
			fmt.Fprintf(os.Stderr, "skipped the tests on %s: %s is not set, and there is %v\n", s.name, s.variable, s.err)
		}
	}
}
