//go:build peers

package peers

import (
	"bufio"
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAirflow(t *testing.T) {
	home, db := t.TempDir(), Database("duckdb:"+filepath.Join(t.TempDir(), "warehouse.duckdb"))
	dags, err := filepath.Abs("../../examples/airflow")
	check(t, err)
	check(t, db.Exec(t.Context(), createCustomer...))

	// airflow calls busy for each line that reports exit status 75.
	airflow := func(busy func(), args ...string) (log string, err error) {
		cmd := exec.CommandContext(t.Context(), Program("airflow", "airflow"), args...)
		cmd.Env = append(append(os.Environ(), quiet...),
			"PATH="+filepath.Dir(binary(t))+":"+os.Getenv("PATH"),
			"WAREHOUSE_URL="+string(db), "DDRUN_DATABASE="+string(db), "DDRUN_CONFIG=ddrun.yaml",
			"AIRFLOW_HOME="+home, "AIRFLOW__CORE__DAGS_FOLDER="+dags, "AIRFLOW__CORE__LOAD_EXAMPLES=false",
			"AIRFLOW__CORE__HOSTNAME_CALLABLE=socket.gethostname", "PYTHONUNBUFFERED=1")
		output, err := cmd.StdoutPipe()
		check(t, err)
		cmd.Stderr = cmd.Stdout
		check(t, cmd.Start())
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if log += lines.Text() + "\n"; busy != nil && strings.Contains(lines.Text(), "return code 75") {
				busy()
			}
		}
		return log, cmd.Wait()
	}
	if log, err := airflow(nil, "db", "migrate"); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	// night runs the DAG and checks the exit status of each attempt.
	night := func(date string, busy func(), want ...string) {
		t.Helper()
		log, err := airflow(busy, "dags", "test", "ddrun", date+"T02:00:00+00:00")
		var got []string
		for _, after := range strings.Split(log, "Command exited with return code ")[1:] {
			got = append(got, strings.Fields(after)[0])
		}
		if !cmp.Equal(got, want) || (err == nil) != (want[len(want)-1] == "0") {
			t.Fatalf("%s: ddrun exited with %v, want %v; Airflow: %v\n%s", date, got, want, err, log)
		}
	}

	deliver(t, db, "(1,'Ann',1), (2,'Bob',2)")
	night("2024-03-01", nil, "0")

	// Another process has the database until the first attempt has given up.
	deliver(t, db, "(1,'Ann',10)")
	holder, err := sql.Open("duckdb", db.path())
	check(t, err)
	check(t, holder.PingContext(t.Context()))
	night("2024-03-02", func() { check(t, holder.Close()) }, "75", "0")

	check(t, db.Exec(t.Context(), "DELETE FROM stage.customer"))
	night("2024-03-03", nil, "3")

	for statement, want := range map[string]string{
		`SELECT id, name, bg_isdeleted, CAST(bg_validfromtimestamp AS text), CAST(CAST(bg_validtotimestamp AS date) AS text)
		FROM store.customer ORDER BY 1, 4`: `1 Ann 0 2024-03-01 02:00:00 2024-03-02
1 Ann 0 2024-03-02 02:00:00 9999-12-31
2 Bob 0 2024-03-01 02:00:00 2024-03-02
2 Unknown 1 2024-03-02 02:00:00 9999-12-31`,
		"SELECT status, count(DISTINCT run_id) FROM store.ddrun_loads WHERE run_id LIKE 'manual__%' GROUP BY 1 ORDER BY 1": "loaded 2\nrefused 1",
	} {
		if diff := cmp.Diff(want, query(t, db, statement)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", statement, diff)
		}
	}
}
