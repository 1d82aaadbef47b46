package servers

import (
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestMain(m *testing.M) { Main(m) }

func TestEachTestGetsAnEmptyDatabase(t *testing.T) {
	for range 2 {
		administer(t, Postgres(t), "CREATE TABLE only_once (n int)")
	}
}

func TestClusterIsDurableTakesSettingsAndStops(t *testing.T) {
	if _, err := postgresBinaries(); err != nil {
		t.Skip(err)
	}
	url, stop, err := StartPostgres(t.Context(), "work_mem=13MB")
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	var got string
	err = conn.QueryRow(t.Context(), "SELECT current_setting('work_mem') || ' ' || current_setting('fsync')").Scan(&got)
	if err != nil || got != "13MB on" {
		t.Errorf("settings = %q, %v", got, err)
	}
	stop()
	if _, err := pgx.Connect(t.Context(), url); err == nil {
		t.Error("the server still answers after stop")
	}
}
