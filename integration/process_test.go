//go:build unix

package integration

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ddrun/ddrun/integration/servers"
)

var binary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(workDir, "ddrun")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "../cmd/ddrun").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

type process struct {
	*exec.Cmd
	output bytes.Buffer
}

func start(t *testing.T, config, database string, arguments ...string) *process {
	path, err := binary()
	must(t, err)
	p := &process{Cmd: exec.CommandContext(t.Context(), path, append(arguments, "--config", config, "--database", database)...)}
	p.Stdout, p.Stderr = &p.output, &p.output
	must(t, p.Start())
	return p
}

// exit waits, and gives -1 for a process that a signal killed.
func (p *process) exit() int {
	_ = p.Wait()
	return p.ProcessState.ExitCode()
}

func (s story) await(query, want string) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); s.ask(query) != want && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	s.expect(query, want)
}

const atTheGate = " FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"

// A trigger holds the load at a gate, once it has closed the old rows and inserted the new ones.
func TestProcessStoppedMidWrite(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		signal  syscall.Signal
		timeout string
	}{
		{"SIGKILL", syscall.SIGKILL, "1h"}, {"SIGINT", syscall.SIGINT, "1h"}, {"SIGTERM", syscall.SIGTERM, "1h"},
		{"timeout", 0, "3s"}, {"dropped_connection", 0, "1h"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			database := servers.Postgres(t)
			s := begin(t, open(t, database), fullSet)
			s.play("{load: item, at: d1}", "set: {src: 1 Anna; 2 Bob}")
			s.sql("CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END $$",
				"CREATE TRIGGER gate AFTER INSERT ON stage.item EXECUTE FUNCTION gate()", "SELECT pg_advisory_lock(1)")
			before := s.dump()
			load := []string{"load", "--entity", "item", "--load-time", "2025-01-02"}
			p := start(t, s.Config, database, append(load, "--timeout", c.timeout)...)
			if c.name != "timeout" {
				s.await("SELECT COUNT(*)"+atTheGate, "1")
			}
			if c.name == "dropped_connection" {
				s.sql("SELECT pg_terminate_backend(pid, 60000)" + atTheGate)
			} else {
				if c.signal != 0 {
					must(t, p.Process.Signal(c.signal))
				}
				if p.exit() == 0 {
					t.Fatalf("exit 0: %s", &p.output)
				}
				s.await("SELECT COUNT(*)"+atTheGate, "0")
				if c.signal == syscall.SIGINT || c.signal == syscall.SIGTERM {
					s.play("audit: {item: loaded failed}")
				}
				p = start(t, s.Config, database, load...)
			}
			if diff := cmp.Diff(before, s.dump()); diff != "" {
				t.Fatal(diff)
			}
			s.sql("SELECT pg_advisory_unlock(1)")
			if code := p.exit(); code != 0 {
				t.Fatalf("exit %d: %s", code, &p.output)
			}
			s.play("rows: {item: id name from to; 1 Ann d1 d2; 1 Anna d2 open; 2 Bob d1 open; 3 Cy d1 d2; 3 Unknown d2 open}")
		})
	}
}

// Four processes start on an empty database, two for each of two entities, and then again.
func TestRacingProcesses(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(*testing.T) string{
		"duckdb": duckdbURL, "postgres": func(t *testing.T) string { return servers.Postgres(t) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database, config := database(t), filepath.Join(t.TempDir(), "ddrun.yaml")
			for day := 1; day <= 2; day++ {
				must(t, os.WriteFile(config, fmt.Appendf(nil, `entities:
  e0: &e {source: {query: "SELECT i AS id, %d AS n FROM generate_series(1, 2000) s(i)"}, key: id, delete_detection: {method: FullSet}}
  e1: *e`, day), 0o600))
				var racers []*process
				for i := range 4 {
					racers = append(racers, start(t, config, database, "load", "--json", "--entity", fmt.Sprint("e", i%2)))
				}
				var wrote []int
				for i, p := range racers {
					if code := p.exit(); code != 0 {
						t.Fatalf("exit %d: %s", code, &p.output)
					}
					if strings.Contains(p.output.String(), `"loaded"`) {
						wrote = append(wrote, i%2)
					}
				}
				if slices.Sort(wrote); !slices.Equal(wrote, []int{0, 1}) {
					t.Fatalf("day %d: the entities that were written to are %v", day, wrote)
				}
			}
			s := begin(t, open(t, database), "{}")
			for _, table := range []string{"store.e0", "store.e1"} {
				s.expect("SELECT n, COUNT(*), COUNT(DISTINCT id), COUNT(CASE WHEN bg_validtotimestamp = '9999-12-31' THEN 1 END) FROM "+table+" GROUP BY n ORDER BY n",
					"1 2000 2000 0; 2 2000 2000 2000")
			}
		})
	}
}

func TestPasswordAppearsNowhere(t *testing.T) {
	t.Parallel()
	database := servers.Postgres(t)
	remote, err := url.Parse(database)
	must(t, err)
	remote.User, remote.Path = url.UserPassword("nobody", "s3cr3t-word"), "/nowhere"
	s := begin(t, open(t, database), `entities: "item: {source: {database: '`+remote.String()+`', table: t}, key: id}"`)
	for _, database := range []string{database, remote.String()} {
		p := start(t, s.Config, database, "load", "--all")
		if code := p.exit(); code != 1 || strings.Contains(p.output.String(), "s3cr3t") {
			t.Errorf("exit %d: %s", code, &p.output)
		}
	}
	s.expect("SELECT status, position('s3cr3t' IN l::text) FROM stage.ddrun_loads l", "failed 0")
}
