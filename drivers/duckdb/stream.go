package duckdb

import (
	"context"
	"database/sql"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/ddrun/ddrun/drivers"
)

// Stream emits some texts for each row of a relation, once in a session. It has the query call a function
// with the rows, because the client would hold a whole result in memory. The query gets its own goroutine,
// so that emit never runs inside a callback from C.
func (c conn) Stream(ctx context.Context, texts []string, from string, emit func(drivers.Row) error) error {
	return relay(ctx, len(texts), func(ctx context.Context, send func(drivers.Row) error) error {
		if err := duckdb.RegisterScalarUDF(c.Conn, "deliver", &sink{send}); err != nil {
			return err
		}
		return c.Exec(ctx, "SELECT count(deliver("+strings.Join(texts, ", ")+")) FROM "+from)
	}, emit)
}

// sink is the SQL function that sends its arguments on, as batches of rows laid end to end.
type sink struct{ send func(drivers.Row) error }

func (*sink) Config() duckdb.ScalarFuncConfig {
	flag, _ := duckdb.NewTypeInfo(duckdb.TYPE_BOOLEAN)
	return duckdb.ScalarFuncConfig{VariadicTypeInfo: varchar(), ResultTypeInfo: flag, Volatile: true, SpecialNullHandling: true}
}

func (s *sink) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{ChunkContextExecutor: func(_ context.Context, state *duckdb.ChunkIteratorState) error {
		return s.deliver(state.GetInputChunk())
	}}
}

func (s *sink) deliver(chunk *duckdb.DataChunk) error {
	views := make([]duckdb.VectorView[string], chunk.ColumnCount())
	for i := range views {
		vector, err := chunk.GetVector(i)
		if err == nil {
			views[i], err = duckdb.GetVectorView[string](vector)
		}
		if err != nil {
			return err
		}
	}
	for row, rows := 0, chunk.GetSize(); row < rows; {
		// The texts are DuckDB's until they are copied, which takes one allocation for a batch.
		batch, bytes := make(drivers.Row, 0, min((rows-row)*len(views), batchValues+len(views))), 0
		for ; row < rows && bytes < batchBytes && len(batch) < batchValues; row++ {
			for _, view := range views {
				text, valid, err := view.GetValueBorrowed(row)
				if err != nil {
					return err
				}
				batch, bytes = append(batch, sql.NullString{String: text, Valid: valid}), bytes+len(text)
			}
		}
		var copies strings.Builder
		copies.Grow(bytes)
		for i, value := range batch {
			copies.WriteString(value.String)
			batch[i].String = copies.String()[copies.Len()-len(value.String):]
		}
		if err := s.send(batch); err != nil {
			return err
		}
	}
	return nil
}
