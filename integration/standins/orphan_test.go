//go:build platforms

package standins

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ddrun/ddrun/integration/conformance"
	"github.com/ddrun/ddrun/plans"
)

// The real binary is killed while its MERGE on history is running, which Spark then goes on with. The
// rerun has to stop that MERGE, turn away a copy of it that arrives late, and survive its own being sent twice.
func TestAStaleOrResentMergeNeverLandsTwice(t *testing.T) {
	s, binary := newStory(t, onDatabricks.warehouse(t)), filepath.Join(t.TempDir(), "ddrun")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/ddrun").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	defer intercept.Store(nil)
	onHistory := func(statement string) bool { return strings.HasPrefix(statement, "MERGE INTO `"+s.schema+"`.`item` ") }
	send := func(statement string) error {
		conn, err := s.Engine.Warehouse.Connect(t.Context())
		if err != nil {
			return err
		}
		return errors.Join(conn.Exec(t.Context(), statement+" -- sent by the test"), conn.Close())
	}
	ours := func(statement string) bool { return strings.HasSuffix(statement, "sent by the test") }

	ctx, kill := context.WithCancel(t.Context())
	defer kill()
	var orphan atomic.Pointer[string]
	running := make(chan error, 1)
	intercept.Store(new(func(statement string) error {
		if !onHistory(statement) || ours(statement) {
			return nil
		}
		// The one row that is new takes a while to read, long after the fence has let the MERGE start.
		slow := strings.Replace(statement, "WHERE assert_true(",
			"WHERE java_method('java.lang.Thread', 'sleep', IF(f.id = 3, 45000L, 0L)) IS NOT NULL AND assert_true(", 1)
		orphan.Store(&statement)
		go func() { running <- send(slow) }()
		kill()
		return errors.New("the client is gone")
	}))
	_ = exec.CommandContext(ctx, binary, "load", "--all", "--config", s.Config, "--database", onDatabricks.url(t), "--load-time", "2025-01-02").Run()
	if orphan.Load() == nil {
		t.Fatal("the load sent no MERGE")
	}

	s.do(conformance.Step{Setup: conformance.Setup{SQL: []string{"UPDATE stage.ddrun_locks SET seen_at = seen_at - INTERVAL 3 MINUTES"}}})
	outcomes := make(chan [3]error, 1)
	intercept.Store(new(func(statement string) error { //nolint:unparam // the hook has this signature
		if onHistory(statement) && !ours(statement) {
			intercept.Store(nil)
			outcomes <- [3]error{<-running, send(*orphan.Load()), send(statement)}
		}
		return nil
	}))
	s.expect(conformance.Command{Load: "item", At: "d2"}, secondLoad, secondHistory)
	got := <-outcomes
	for i, want := range []string{"DELTA_METADATA_CHANGED", plans.Overtaken} {
		if got[i] == nil || !strings.Contains(got[i].Error(), want) {
			t.Errorf("a MERGE of the killed run ended with %.300v, want %s", got[i], want)
		}
	}
	if got[2] != nil {
		t.Errorf("the first sending of the rerun's MERGE: %v", got[2])
	}
	s.expect(conformance.Command{Undo: "item"}, "undone", firstHistory)
}
