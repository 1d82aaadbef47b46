package duckdb

import (
	"context"
	"database/sql/driver"
	"errors"
	"slices"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/ddrun/ddrun/drivers"
)

// Ingest appends text, which DuckDB casts to the types of the table's columns. The rows are read while
// earlier ones are being appended.
func (c conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	return c.Conn.Raw(func(raw any) error {
		appender, err := duckdb.NewQueryAppender(raw.(driver.Conn), "INSERT INTO temp.main."+table+" FROM appended_data", "",
			slices.Repeat([]duckdb.TypeInfo{varchar()}, len(columns)), nil)
		if err != nil {
			return err
		}
		err = relay(ctx, len(columns), func(_ context.Context, send func([]driver.Value) error) error {
			var batch []driver.Value
			bytes := 0
			err := rows(func(row drivers.Row) error {
				for _, value := range row {
					if batch, bytes = append(batch, nil), bytes+len(value.String); value.Valid {
						batch[len(batch)-1] = value.String
					}
				}
				if bytes < batchBytes && len(batch) < batchValues {
					return nil
				}
				full := batch
				batch, bytes = make([]driver.Value, 0, len(full)), 0
				return send(full)
			})
			if err != nil {
				return err
			}
			return send(batch)
		}, func(row []driver.Value) error { return appender.AppendRow(row...) })
		if err != nil {
			err = errors.Join(err, appender.Clear())
		}
		return errors.Join(err, appender.CloseWithCancel(ctx))
	})
}

// A batch is handed on once it has this many bytes or values.
const batchBytes, batchValues = 256 << 10, 4096

func varchar() duckdb.TypeInfo {
	info, _ := duckdb.NewTypeInfo(duckdb.TYPE_VARCHAR) // it fails only for types with parameters
	return info
}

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
