package databricks

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/startup"
)

// startTimeout is ample for a classic warehouse or a cluster, which take about five minutes.
const startTimeout = 10 * time.Minute

// A warehouse that is starting turns requests away, or opens a session and then rejects its statements.
var starting = regexp.MustCompile(httpStatus + `(429|503)|Session handle.* has not been initialized|Couldn't create directory /local_disk0`)

func isStarting(err error) bool { return starting.MatchString(err.Error()) }

// note records what a request says of the warehouse, and passes its error on.
func (d *database) note(err error) error {
	if err == nil || isStarting(err) {
		d.up.Store(err == nil)
	}
	return err
}

// Connect waits for a warehouse that is starting.
func (d *database) Connect(ctx context.Context) (drivers.Conn, error) {
	return startup.Await(ctx, &d.patience, func() (drivers.Conn, error) {
		conn, err := d.Pool.Connect(ctx)
		if err != nil {
			return nil, d.note(err)
		}
		if !d.up.Load() {
			if err := conn.Exec(ctx, "SELECT 1"); err != nil {
				return nil, errors.Join(err, conn.Close())
			}
		}
		return conn, nil
	})
}
