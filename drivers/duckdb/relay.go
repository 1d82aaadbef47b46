package duckdb

import "context"

// relay runs produce in a goroutine of its own, and passes each row to consume. A batch holds rows of
// one width, laid end to end. The first to fail stops the other.
func relay[T any](ctx context.Context, width int, produce func(ctx context.Context, send func([]T) error) error, consume func([]T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches := make(chan []T, 4)
	var produced, consumed error
	go func() {
		defer close(batches)
		produced = produce(ctx, func(batch []T) error {
			batches <- batch
			return ctx.Err()
		})
	}()
	for batch := range batches {
		for ; consumed == nil && len(batch) > 0; batch = batch[width:] {
			if consumed = consume(batch[:width:width]); consumed != nil {
				cancel()
			}
		}
	}
	if consumed != nil {
		return consumed
	}
	return produced
}
