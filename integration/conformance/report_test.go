package conformance

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
)

// lagging is a database and its sessions at once, with an optional method that only As finds.
type lagging struct{ drivers.Conn }

func (l lagging) Connect(context.Context) (drivers.Conn, error) { return l, nil }
func (l lagging) CatchUp(context.Context) (drivers.Conn, error) { return l, nil }
func (lagging) Classify(error) drivers.Fault                    { return drivers.Fault{} }
func (lagging) Exec(context.Context, string) error              { return nil }
func (lagging) Optional()                                       {}

func TestRecordingKeepsOptionalMethods(t *testing.T) {
	db := &recorder{Database: lagging{}}
	conn, err := db.Connect(t.Context())
	require.NoError(t, err)
	require.Implements(t, (*drivers.Lagging)(nil), conn)
	old, err := conn.(drivers.Lagging).CatchUp(t.Context())
	require.NoError(t, err)
	for _, wrapper := range []any{db, conn, old} {
		_, found := drivers.As[interface{ Optional() }](wrapper)
		require.True(t, found, "%T", wrapper)
	}
	require.NoError(t, errors.Join(conn.Exec(t.Context(), "new"), old.Exec(t.Context(), "old")))
	require.Equal(t, []Statement{{SQL: "new"}, {SQL: "old"}}, db.sent)
}

func TestAFailureIsExplainedByItsOwnStatementOrElseByAll(t *testing.T) {
	sent := []Statement{{SQL: "a"}, {"b", errors.New("by design")}, {"c", errors.New("denied")}}
	require.Equal(t, sent[2:], Behind(fmt.Errorf("step 1: %w", sent[2].Err), sent))
	require.Equal(t, sent, Behind(errors.New("rows differ"), sent))
}
