//go:build platforms

package standins

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/databricks"
	livydriver "github.com/ddrun/ddrun/drivers/livy"
	"github.com/ddrun/ddrun/drivers/snowflake"
	"github.com/ddrun/ddrun/engine/dialect"
)

func TestMain(m *testing.M) { Main(m) }

type platform struct {
	name string
	url  func(testing.TB) string
	open func(string) (drivers.Database, error)
}

var (
	onSnowflake  = platform{"snowflake", Snowflake, snowflake.Open}
	onDatabricks = platform{"databricks", Databricks, databricks.Open}
	onLakehouse  = platform{"fabric-lakehouse", Lakehouse, livydriver.Open}
	platforms    = []platform{onSnowflake, onDatabricks, onLakehouse}
)

type session struct {
	*testing.T
	db   drivers.Database
	conn drivers.Conn
	d    *dialect.Dialect
}

func (p platform) connect(t *testing.T) session {
	t.Helper()
	db, err := p.open(p.url(t))
	if err != nil {
		t.Fatal(err)
	}
	conn, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := errors.Join(conn.Close(), db.Close()); err != nil {
			t.Error(err)
		}
	})
	d, err := dialect.Get(p.name)
	if err != nil {
		t.Fatal(err)
	}
	return session{t, db, conn, d}
}

func (s session) exec(statements ...string) {
	s.Helper()
	for _, statement := range statements {
		if err := s.conn.Exec(s.Context(), statement); err != nil {
			s.Fatalf("%s: %v", statement, err)
		}
	}
}

// rows gives each row as its values between bars.
func (s session) rows(statement string) (rows []string) {
	s.Helper()
	err := s.conn.Query(s.Context(), statement, func(row drivers.Row) error {
		cells := make([]string, len(row))
		for i, v := range row {
			if cells[i] = v.String; !v.Valid {
				cells[i] = "∅"
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
		return nil
	})
	if err != nil {
		s.Fatalf("%s: %v", statement, err)
	}
	return rows
}

func (s session) expect(statement string, want ...string) {
	s.Helper()
	if diff := cmp.Diff(want, s.rows(statement)); diff != "" {
		s.Fatalf("%s (-want +got):\n%s", statement, diff)
	}
}

func each(t *testing.T, on []platform, test func(session)) {
	for _, p := range on {
		t.Run(p.name, func(t *testing.T) { test(p.connect(t)) })
	}
}

func TestValuesArriveAsText(t *testing.T) {
	each(t, platforms, func(s session) {
		s.expect("SELECT CAST(9007199254740993 AS BIGINT), 'é€😀', CAST(NULL AS STRING), ''", "9007199254740993|é€😀|∅|")
		s.expect("SELECT 1 WHERE 1 = 0")
	})
}

// awkwardRows gives numbered values, and how session.rows shows them.
func awkwardRows() (feed drivers.Rows, want []string) {
	values := []string{"", " padded ", "it's", `"a","b"`, `\`, `\N`, `\'`, "NULL", "a\nb", "a\r\nb", "end\r", "${env:HOME}", "$1 ?", "é€😀", "-- ; /*"}
	rows, want := []drivers.Row{{{}, {}}}, []string{"∅|∅"}
	for i, v := range values {
		n := fmt.Sprintf("%02d", i)
		rows, want = append(rows, drivers.Row{{String: n, Valid: true}, {String: v, Valid: true}}), append(want, n+"|"+v)
	}
	return func(emit func(drivers.Row) error) (err error) {
		for _, row := range rows {
			err = errors.Join(err, emit(row))
		}
		return err
	}, want
}

func TestIngestKeepsEveryValue(t *testing.T) {
	each(t, platforms, func(s session) {
		table := s.d.Qualify(s.newTable("V STRING", "N STRING"))
		feed, want := awkwardRows()
		if err := s.conn.Ingest(s.Context(), table, []string{"N", "V"}, feed); err != nil {
			s.Fatal(err)
		}
		s.expect("SELECT N, V FROM "+table+" ORDER BY N NULLS FIRST", want...)
	})
}

func TestALakehouseAnswersForABugReport(t *testing.T) {
	s := onLakehouse.connect(t)
	for _, fact := range dialect.About(s.d.Name) {
		if rows, err := s.ask(fact.Query); err != nil || len(rows) != 1 || rows[0][fact.Column] == "" {
			t.Errorf("%s: got %v: %v", fact.Name, rows, err)
		}
	}
}

func TestSnowflakeIngestsInParts(t *testing.T) {
	s := onSnowflake.connect(t)
	s.exec("CREATE SCHEMA PARTS", `CREATE TABLE "PARTS"."T" (V STRING)`)
	row := drivers.Row{{String: strings.Repeat("x", 1000), Valid: true}}
	err := s.conn.Ingest(t.Context(), `"PARTS"."T"`, []string{"V"}, func(emit func(drivers.Row) error) (err error) {
		for i := 0; i < 40_000 && err == nil; i++ {
			err = emit(row)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	s.expect("SELECT count(*), min(length(V)) FROM PARTS.T", "40000|1000")
}

func TestSnowflakeTransactions(t *testing.T) {
	s := onSnowflake.connect(t)
	s.exec("CREATE SCHEMA TX", "CREATE TABLE TX.T (N INT)")
	for n, end := range []func(context.Context) error{s.conn.Rollback, s.conn.Commit} {
		if err := errors.Join(s.conn.Begin(t.Context()), s.conn.Exec(t.Context(), fmt.Sprintf("INSERT INTO TX.T VALUES (%d)", n)), end(t.Context())); err != nil {
			t.Fatal(err)
		}
	}
	onSnowflake.connect(t).expect("SELECT N FROM TX.T", "1")
}

func TestSnowflakeStaysInItsSchema(t *testing.T) {
	s := onSnowflake.connect(t)
	s.newTable("N INT")
	s.expect("SELECT CURRENT_SCHEMA()", "PUBLIC")
}

func TestFailedStatementsAreClassified(t *testing.T) {
	each(t, platforms, func(s session) {
		err := s.conn.Exec(s.Context(), "SELECT * FROM DEFAULT_.NO_SUCH_TABLE")
		if err == nil {
			s.Fatal("no error")
		}
		if fault := s.db.Classify(err); fault.Class != drivers.Permanent || fault.Code != "002003" && fault.Code != "TABLE_OR_VIEW_NOT_FOUND" {
			s.Errorf("%v is classified as %+v", err, fault)
		}
		s.expect("SELECT 1", "1")
	})
}

func TestDatabricksFetchesEveryPage(t *testing.T) {
	paged := onDatabricks.with("maxRows=1000")
	if rows := paged.connect(t).rows("SELECT id FROM range(2500) ORDER BY id"); len(rows) != 2500 || rows[2499] != "2499" {
		t.Errorf("got %d rows of 2500", len(rows))
	}
}

func TestALakehouseTakesAncientDates(t *testing.T) {
	s := onLakehouse.connect(t)
	table := s.d.Qualify(s.newTable("d date", "ts timestamp"))
	s.exec("INSERT INTO " + table + " VALUES (DATE '0001-01-01', TIMESTAMP '1753-01-01 00:00:00')")
	s.expect("SELECT CAST(d AS string), CAST(ts AS string) FROM "+table, "0001-01-01|1753-01-01 00:00:00")
}

func TestLivyRefusesACutResult(t *testing.T) {
	s := onLakehouse.connect(t)
	if rows := s.rows("SELECT id FROM range(1000)"); len(rows) != 1000 {
		t.Errorf("got %d rows of 1000", len(rows))
	}
	err := s.conn.Query(t.Context(), "SELECT id FROM range(1001)", func(drivers.Row) error { return errors.New("got a row") })
	if err == nil || !strings.Contains(err.Error(), "cut a result off at 1000 rows") {
		t.Errorf("got %v", err)
	}
}

// The statement would hold both of Spark's task slots for days, so the next one ends only if the
// cancellation reached the server. The first session stays open meanwhile.
func TestCancellingStopsSpark(t *testing.T) {
	each(t, []platform{onDatabricks, onLakehouse}, func(s session) {
		ctx, cancel := context.WithTimeout(s.Context(), 8*time.Second)
		if strings.HasSuffix(s.Name(), "databricks") { // before the server has named the statement
			time.AfterFunc(time.Second, cancel)
		}
		defer cancel()
		if err := s.conn.Exec(ctx, "SELECT max(hash(id)) FROM range(0, 1000000000000000, 1, 2)"); !errors.Is(err, ctx.Err()) || err == nil {
			s.Fatalf("got %v", err)
		}
		onDatabricks.connect(s.T).expect("SELECT count(*) FROM range(0, 10, 1, 2) WHERE hash(id) <> 0", "10")
	})
}
