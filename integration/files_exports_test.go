package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/drivers/files"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/integration/servers"
)

// awkwardNames are what real writers export in these tests, each with its index as the id.
var awkwardNames = []any{"Zoë", nil, "", "NULL", `\N`, `"Big`, `5" disk, or; more|`, "tab\there", "two\nlines", "windows\r\nlines", `\\host\new`, " padded "}

func awkwardJSON(t *testing.T) string {
	text, err := json.Marshal(awkwardNames)
	must(t, err)
	return string(text)
}

func runWriter(t *testing.T, dir, program string, args ...string) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// habits are the ways in which a writer loses something.
type habits int

const (
	noEmptyString habits = 1 << iota // an empty string is spelled as NULL is
	bareMarkers                      // the texts NULL and \N have no quotes or escapes, so they may pass for NULL
)

// expectExport loads files into a new DuckDB with the given options, and reads them with those that init
// proposes.
func expectExport(t *testing.T, pattern, options string, how habits) story {
	t.Helper()
	want, unsure := map[string]string{}, map[string]bool{}
	for id, name := range awkwardNames {
		if (name == "NULL" || name == `\N`) && how&bareMarkers != 0 {
			unsure[strconv.Itoa(id)] = true
		} else if want[strconv.Itoa(id)] = "~"; name != nil && (name != "" || how&noEmptyString == 0) {
			want[strconv.Itoa(id)] = name.(string)
		}
	}
	collect := func(into map[string]string) func(drivers.Row) error {
		return func(row drivers.Row) error {
			if unsure[row[0].String] {
				return nil
			}
			if into[row[0].String] = "~"; row[1].Valid {
				into[row[0].String] = row[1].String
			}
			return nil
		}
	}
	entities := fmt.Sprintf("item: {key: id, source: {file: %q, %s}}", pattern, options)
	s, loaded := begin(t, warehouse(t, "duckdb"), fmt.Sprintf("{entities: %q, load: item}", entities)), map[string]string{}
	must(t, s.Conn.Query(t.Context(), s.expand("SELECT CAST(id AS text), name FROM stage.item"), collect(loaded)))
	assert.Equal(t, want, loaded, pattern)

	proposal, err := files.Propose(t.Context(), files.Spec{Pattern: pattern, OpenDuckDB: duckdb.Open})
	must(t, err)
	proposal.EndlessTime = true
	source, err := files.Open(t.Context(), proposal.Spec)
	must(t, err)
	proposed := map[string]string{}
	must(t, source.Rows(t.Context())(collect(proposed)))
	assert.Equal(t, want, proposed, "%s with the proposed options", pattern)
	return s
}

func TestFilesThatPsqlWrites(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("psql"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	dir := t.TempDir()
	runWriter(t, dir, "psql", servers.Postgres(t), "-Xq", "-v", "ON_ERROR_STOP=1",
		"-c", "CREATE TABLE item AS SELECT n - 1 AS id, name, timestamptz 'infinity' AS until "+
			"FROM json_array_elements_text($$"+awkwardJSON(t)+"$$) WITH ORDINALITY e (name, n)",
		"-c", `\copy item TO plain.csv CSV HEADER`,
		"-c", `\copy item TO marked.csv CSV HEADER NULL 'NULL' FORCE QUOTE name`,
		"-c", `\copy item TO text.txt`,
		"-At", "-o", "rows.json", "-c", "SELECT json_agg(item) FROM item")
	s := expectExport(t, filepath.Join(dir, "plain.csv"), "quoted_empty: text, types: {until: timestamptz}", bareMarkers)
	s.expect("SELECT count(*) FROM stage.item WHERE until = 'infinity'", strconv.Itoa(len(awkwardNames)))
	expectExport(t, filepath.Join(dir, "marked.csv"), "quoted_empty: text, null_values: [NULL]", 0)
	expectExport(t, filepath.Join(dir, "text.txt"), `header: [id, name, until], quote: none, escape: '\'`, 0)
	expectExport(t, filepath.Join(dir, "rows.json"), "", 0)
}

func TestFilesThatMariaDBWrites(t *testing.T) {
	t.Parallel()
	url := servers.MariaDB(t)
	db := servers.OpenMariaDB(t, url)
	_, err := db.Exec("CREATE TABLE item (id int PRIMARY KEY, name text)")
	must(t, err)
	for id, name := range awkwardNames {
		_, err := db.Exec("INSERT INTO item VALUES (?, ?)", id, name)
		must(t, err)
	}
	for name, c := range map[string]struct{ fields, options string }{
		"plain.txt":  {"", "quote: none"},
		"quoted.csv": {`FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"'`, ""},
		"tabs.txt":   {`FIELDS ENCLOSED BY '"'`, ""},
	} {
		// The server writes into its own data folder, which this process may not see.
		remote := filepath.Base(url) + "_" + name
		_, err := db.Exec("SELECT * INTO OUTFILE './" + remote + "' CHARACTER SET utf8mb4 " + c.fields + " FROM item ORDER BY id")
		must(t, err)
		var content []byte
		must(t, db.QueryRow("SELECT LOAD_FILE(CONCAT(@@datadir, ?))", remote).Scan(&content))
		path := filepath.Join(t.TempDir(), name)
		must(t, os.WriteFile(path, content, 0o600))
		expectExport(t, path, `header: [id, name], escape: '\', quoted_empty: text, `+c.options, 0)
	}
}

// DuckDB reads Parquet by itself where it may, and else gets the rows as any warehouse does.
func TestFilesGiveTheSameParquetRowsOnBothPaths(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "it's {a} [1] :run_id.parquet")
	writer := begin(t, warehouse(t, "duckdb"), "{}")
	writer.sql(`COPY (SELECT range AS id, '' AS "Odd ""name""", 18446744073709551615::UBIGINT AS big, 0.1::FLOAT AS ratio, 0.5::DECIMAL(2,2) AS share,
		'\x00'::BLOB AS bytes, TIMESTAMPTZ '2025-01-31 10:00:00.5+01' AS seen, DATE 'infinity' AS until, NULL::BOOLEAN AS flag FROM range(3))
		TO '` + strings.ReplaceAll(path, "'", "''") + "'")
	var results []string
	for _, settings := range []string{"", "?enable_external_access=false"} {
		w := open(t, duckdbURL(t)+settings)
		s := begin(t, w, fmt.Sprintf("{entities: %q}", fmt.Sprintf("item: {key: id, source: {file: %q}}", path)))
		var steps []string
		s.Engine.Progress = func(_, step string) { steps = append(steps, step) }
		entity, err := s.Entity("item")
		must(t, err)
		must(t, s.Engine.LoadOne(t.Context(), entity, engine.LoadOptions{Time: january(1)}).Err)
		assert.Equal(t, settings != "", strings.Contains(strings.Join(steps, ";"), "make room for the source"))
		results = append(results, s.ask("SELECT column_name, column_type FROM (DESCRIBE stage.item)")+s.ask("SELECT CAST(i AS text) FROM stage.item i ORDER BY id"))
	}
	assert.Contains(t, results[0], "18446744073709551615")
	assert.Equal(t, results[0], results[1])
}
