package drivers

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ddrun/ddrun/plans"
)

// ErrIncomplete says that a bulk load reported success, although not all of its rows arrived.
var ErrIncomplete = errors.New("the bulk load was incomplete")

// ingest does not take the bulk path's word, since a lost row would pass for a delete.
func (x Executor) ingest(ctx context.Context, step plans.Step, values plans.Values) error {
	feed, err := x.feed(ctx, step, values)
	if err != nil {
		return err
	}
	var sent int64
	err = x.Conn.Ingest(ctx, step.Table, step.Columns, func(emit func(Row) error) error {
		return feed(func(row Row) error {
			sent++
			return emit(row)
		})
	})
	counted := plans.Values{}
	if err == nil {
		err = measure(ctx, x.Conn, step.SQL, counted, []string{"arrived"})
	}
	if arrived := counted.Sum(plans.Sum{"arrived"}); err == nil && arrived != sent {
		return fmt.Errorf("%w: %d rows were sent, and %d arrived", ErrIncomplete, sent, arrived)
	}
	return err
}

func (x Executor) feed(ctx context.Context, step plans.Step, values plans.Values) (Rows, error) {
	if step.Keys == "" {
		return x.Feeds[step.Feed], nil
	}
	var keys []Row
	err := x.Conn.Query(ctx, values.Bind(step.Keys, x.Spell), func(key Row) error {
		keys = append(keys, slices.Clone(key))
		return nil
	})
	return x.Fetch(keys), err
}
