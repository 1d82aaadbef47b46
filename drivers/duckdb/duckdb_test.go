package duckdb

import (
	"database/sql"
	"errors"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
)

func TestUseLeavesTheCallersPoolAsItWas(t *testing.T) {
	pool, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	require.NoError(t, err)
	defer func() { require.NoError(t, pool.Close()) }()
	pool.SetMaxOpenConns(1)
	ask := func(query string) (answer string) {
		require.NoError(t, pool.QueryRowContext(t.Context(), query).Scan(&answer))
		return answer
	}
	zone := ask("SELECT current_setting('TimeZone')")

	db := Use(pool)
	conn, err := db.Connect(t.Context())
	require.NoError(t, err)
	require.NoError(t, conn.Exec(t.Context(), "SET TimeZone = 'Pacific/Chatham'"))
	require.NoError(t, conn.Exec(t.Context(), "CREATE TEMP TABLE scratch (v VARCHAR)"))
	require.NoError(t, conn.Ingest(t.Context(), "scratch", []string{"v"}, func(emit func(drivers.Row) error) error {
		return emit(drivers.Row{{String: "kept", Valid: true}})
	}))
	require.NoError(t, conn.Exec(t.Context(), "CREATE TABLE lasting AS FROM scratch"))
	require.NoError(t, conn.Begin(t.Context()))
	require.NoError(t, conn.Exec(t.Context(), "DELETE FROM lasting"))
	require.NoError(t, conn.Close())
	require.NoError(t, db.Close())

	require.Equal(t, "kept", ask("FROM lasting"))
	require.Equal(t, zone, ask("SELECT current_setting('TimeZone')"))
	require.Equal(t, "0", ask("SELECT count(*) FROM duckdb_tables() WHERE temporary"))
	require.Equal(t, 1, pool.Stats().Idle, "the pool still keeps idle connections")
}

func TestIngestCastsAndStopsAtEitherSidesError(t *testing.T) {
	db, err := Open("duckdb::memory:")
	require.NoError(t, err)
	defer func() { require.NoError(t, db.Close()) }()
	conn, err := db.Connect(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, conn.Close()) }()
	require.NoError(t, conn.Exec(t.Context(), "CREATE TEMP TABLE scratch (n BIGINT, v VARCHAR)"))
	ingest := func(rows int, suffix string, last error) error {
		return conn.Ingest(t.Context(), "scratch", []string{"n", "v"}, func(emit func(drivers.Row) error) error {
			for n := range rows {
				if err := emit(drivers.Row{{String: strconv.Itoa(n) + suffix, Valid: true}, {Valid: n%2 == 0}}); err != nil {
					return err
				}
			}
			return last
		})
	}
	require.NoError(t, ingest(10_000, "", nil))
	got, err := drivers.Collect(t.Context(), conn, "SELECT count(v), sum(n)::BIGINT FROM scratch")
	require.NoError(t, err)
	require.Equal(t, [][]string{{"5000", "49995000"}}, got)

	require.NoError(t, conn.Exec(t.Context(), "CREATE TEMP TABLE texts (n BIGINT, v VARCHAR)"))
	awkward := drivers.Row{{String: "a", Valid: true}, {String: "\x00", Valid: true}, {}, {String: "\x01", Valid: true}, {String: "é\x00\x01", Valid: true}, {Valid: true}}
	send := func(values drivers.Row) error {
		return conn.Ingest(t.Context(), "texts", []string{"n", "v"}, func(emit func(drivers.Row) error) (err error) {
			for n, value := range values {
				err = errors.Join(err, emit(drivers.Row{{String: strconv.Itoa(n), Valid: n != 1}, value}))
			}
			return err
		})
	}
	require.NoError(t, send(awkward))
	var back drivers.Row
	require.NoError(t, conn.Query(t.Context(), "SELECT v FROM texts ORDER BY coalesce(n, 1)", func(row drivers.Row) error {
		back = append(back, row[0])
		return nil
	}))
	require.Equal(t, awkward, back)
	require.ErrorIs(t, send(drivers.Row{{String: "\xff", Valid: true}}), drivers.ErrBadData)

	stop := errors.New("stop")
	require.ErrorIs(t, ingest(10_000, "", stop), stop)
	require.ErrorContains(t, ingest(1<<30, "x", nil), "convert")
}
