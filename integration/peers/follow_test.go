//go:build peers

package peers

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/ddrun/ddrun/integration/servers"
)

// The model in the docs equals the history after loads, after an undo with a reload, and after an erase.
func TestFollowingAHistoryWithDBT(t *testing.T) {
	ctx, db := t.Context(), Database(servers.Postgres(t))
	must := func(_ Run, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	page, err := os.ReadFile("../../docs/downstream.md")
	must(Run{}, err)
	binary, err := filepath.Abs("../../bin/ddrun")
	must(Run{}, err)
	ddrun := Ddrun{Binary: binary, Settings: Map{"columns": Map{"amount": "scd1"}}}
	ours, theirs := Project{t.TempDir(), db, []Table{customer}}, Project{t.TempDir(), db, []Table{customer}}
	must(Run{}, db.Exec(ctx, createCustomer...))
	must(Run{}, ddrun.Setup(ctx, ours))
	must(Run{}, DBT{}.Setup(ctx, theirs))
	must(Run{}, theirs.write(Map{"models/followed.sql": regexp.MustCompile("(?s)```sql\n(.*?)```").FindStringSubmatch(string(page))[1]}))

	load := func(day int, rows string) {
		must(Run{}, db.Exec(ctx, "TRUNCATE stage.customer", "INSERT INTO stage.customer (id, name, amount) VALUES "+rows))
		must(ddrun.Run(ctx, ours, LoadArgs(day, "--all", "--allow-deletes")...))
	}
	follow := func(after string) {
		t.Helper()
		must(theirs.run(ctx, dbtProgram(db), "run", "--profiles-dir", "."))
		const rows = "SELECT id, name, amount, bg_isdeleted, bg_validfromtimestamp, bg_validtotimestamp FROM "
		differences, err := db.Query(ctx, "SELECT count(*) FROM (("+rows+"store.customer EXCEPT ALL "+rows+"dbt.followed) UNION ALL ("+
			rows+"dbt.followed EXCEPT ALL "+rows+"store.customer)) d")
		if err != nil || differences != "0" {
			t.Fatalf("after %s, %s rows differ: %v", after, differences, err)
		}
	}
	load(0, days[0])
	follow("the first load")
	load(1, days[1])
	load(2, days[2])
	follow("two more loads")
	must(ddrun.Run(ctx, ours, "undo", "--entity", "customer"))
	load(2, days[3])
	follow("an undo and a reload")
	must(ddrun.Run(ctx, ours, "erase", "--entity", "customer", "--key", "2"))
	follow("an erase")
	ddrun.Settings["first_valid_from"] = "1900-01-01"
	must(Run{}, ddrun.Setup(ctx, ours))
	load(3, days[3])
	follow("switching first_valid_from on")
}
