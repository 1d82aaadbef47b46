//go:build platforms

package standins

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/conformance"
)

// story is an entity after its first load, with the source of its second in place.
type story struct {
	*testing.T
	*conformance.Stage
	schema string
}

const (
	firstHistory  = "id name email deleted from to; 1 Ann a 0 d1 open; 2 Bob b 0 d1 open"
	secondHistory = "id name email deleted from to; 1 Ann z 0 d1 d2; 1 Anna z 0 d2 open; 2 Bob b 0 d1 d2; 2 Unknown Unknown 1 d2 open; 3 Cy c 0 d2 open"
	secondLoad    = "loaded inserted=1 updated=1 deleted=1"
)

func newStory(t *testing.T, w *engine.Warehouse) story {
	s := story{T: t, schema: newSchema()}
	var err error
	if s.Stage, err = conformance.NewStage(t.Context(), w, s.schema); err != nil {
		t.Fatal(err)
	}
	s.do(conformance.Step{
		Setup: conformance.Setup{
			Entities: "item: {source: stage.src, key: id, columns: {email: scd1}, delete_detection: {method: FullSet}}",
			Tables:   map[string]string{"src": "id integer, name varchar(20), email varchar(20)"},
			Set:      map[string]string{"src": "1 Ann a; 2 Bob b"},
		},
		Command: conformance.Command{Load: "item", At: "d1"},
	})
	s.do(conformance.Step{Setup: conformance.Setup{Set: map[string]string{"src": "1 Anna z; 3 Cy c"}}})
	return s
}

func (s story) do(step conformance.Step) {
	s.Helper()
	if err := s.Do(s.Context(), step); err != nil {
		s.Fatal(err)
	}
}

// expect runs a command, if any, and then compares the history.
func (s story) expect(command conformance.Command, want, history string) {
	s.Helper()
	s.do(conformance.Step{Command: command, Expect: conformance.Expect{Want: want, Rows: map[string]string{"item": history}}})
}

// The real binary is killed as a statement of its second load reaches the proxy, which drops it.
func TestAKilledLoadIsRepaired(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "ddrun")
	for _, c := range []struct {
		on                  platform
		before              string
		history, rerunGives string
	}{
		{onDatabricks, "INSERT INTO .*ddrun_loads", secondHistory, "unchanged"},
		{onDatabricks, "MERGE INTO `\\w+`.`item` ", firstHistory, secondLoad},
		{onLakehouse, "INSERT INTO .*ddrun_loads", secondHistory, "unchanged"},
	} {
		t.Run(c.on.name+"/"+strings.ToLower(strings.Fields(c.before)[0]), func(t *testing.T) {
			s := newStory(t, c.on.warehouse(t))
			if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/ddrun").CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			ctx, kill := context.WithCancel(t.Context())
			defer kill()
			load := func(ctx context.Context) (*exec.Cmd, []byte) {
				cmd := exec.CommandContext(ctx, binary, "load", "--all", "--config", s.Config, "--database", c.on.url(t),
					"--load-time", "2025-01-02", "--run-id", "second", "--lock-timeout", "0s")
				output, _ := cmd.CombinedOutput()
				return cmd, output
			}
			fatal, dead := regexp.MustCompile("^"+c.before), make(chan struct{})
			intercept.Store(new(func(statement string) error {
				if !fatal.MatchString(statement) {
					return nil
				}
				kill()
				<-dead
				return errors.New("dropped")
			}))
			cmd, output := load(ctx)
			intercept.Store(nil)
			if close(dead); cmd.ProcessState.Exited() {
				t.Fatalf("the load was not killed: %s", output)
			}
			if cmd, output := load(t.Context()); cmd.ProcessState.ExitCode() != 75 {
				t.Errorf("a rerun within the lease ended with %v: %s", cmd.ProcessState, output)
			}
			s.expect(conformance.Command{}, "", c.history)

			s.do(conformance.Step{Setup: conformance.Setup{SQL: []string{"UPDATE stage.ddrun_locks SET seen_at = seen_at - INTERVAL 3 MINUTES"}}})
			s.expect(conformance.Command{Load: "item", At: "d2", RunID: "second"}, c.rerunGives, secondHistory)
			db := c.on.connect(t)
			db.expect("SELECT inserted, updated, deleted FROM "+s.schema+".ddrun_loads WHERE status = 'loaded' ORDER BY seq", "2|0|0", "1|1|1")
			db.expect("SELECT id FROM "+s.schema+".item_deletedetection", "2")
			s.expect(conformance.Command{Undo: "item"}, "undone", firstHistory)
		})
	}
}

// counted counts a database's statements, but not those that renew a lease.
type counted struct {
	drivers.Database
	n *atomic.Int64
}

func (c counted) Connect(ctx context.Context) (drivers.Conn, error) {
	conn, err := c.Database.Connect(ctx)
	if !c.n.CompareAndSwap(-1, 0) || err != nil {
		return conn, err
	}
	return countedConn{conn, c.n}, nil
}

type countedConn struct {
	drivers.Conn
	n *atomic.Int64
}

func (c countedConn) Exec(ctx context.Context, statement string) error {
	c.n.Add(1)
	return c.Conn.Exec(ctx, statement)
}

func (c countedConn) Query(ctx context.Context, statement string, each func(drivers.Row) error) error {
	c.n.Add(1)
	return c.Conn.Query(ctx, statement, each)
}

func (c countedConn) Begin(ctx context.Context) error {
	c.n.Add(2) // and its COMMIT
	return c.Conn.Begin(ctx)
}

// A statement costs about a second on these platforms. The docs give these figures.
func TestStatementsPerLoad(t *testing.T) {
	for p, counts := range map[*platform][2]int64{&onSnowflake: {20, 14}, &onDatabricks: {33, 27}} {
		t.Run(p.name, func(t *testing.T) {
			w, n := p.warehouse(t), new(atomic.Int64)
			s := newStory(t, w)
			s.Engine.Warehouse = &engine.Warehouse{Dialect: w.Dialect, DB: counted{w.DB, n}}
			for i, want := range []string{secondLoad, "unchanged"} {
				n.Store(-1)
				s.do(conformance.Step{Command: conformance.Command{Load: "item", At: fmt.Sprint("d", i+2)}, Expect: conformance.Expect{Want: want}})
				if n.Load() != counts[i] {
					t.Errorf("a load that is %s took %d statements, not %d", want, n.Load(), counts[i])
				}
			}
		})
	}
}
