//go:build platforms

package grammar

import (
	"log"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
)

var (
	// varying is what differs between statements of one shape: literals, quoted names and numbers.
	varying = regexp.MustCompile(`--.*|'(?:[^']|'')*'|\[[^]]*]|"[^"]*"|\d+`)
	dynamic = regexp.MustCompile(`(?:EXECUTE IMMEDIATE |EXEC\(N?)'((?:[^']|'')*)'( \|\| home)?`)
)

// gaps rewrites what the vendors document but the grammars lack. So these few words go unchecked.
var gaps = map[string][][2]string{
	"sqlserver": {{`CREATE OR ALTER VIEW`, "CREATE VIEW"}, {` NOCHECK `, " CHECK "}},
	"fabric":    {{`CREATE OR ALTER VIEW`, "CREATE VIEW"}, {`^CREATE TABLE \S+ AS\n`, ""}, {` NOT ENFORCED$`, ""}},
	"oracle": {
		{`^(ALTER SESSION SET \w+ = )'[^']*'( \w+ = \S+)+$`, "${1}x"},
		{` CASCADE CONSTRAINTS`, ""},
		{` NO AUTHENTICATION`, " IDENTIFIED BY x"},
		{`^DROP USER`, "DROP VIEW"},
		{`(?s)^WITH (FUNCTION.*END;)`, "CREATE $1"},
		{`\bseq\b`, "sequel"}, // a scenario's column, and a keyword only to the grammar
	},
}

var (
	// parsers get faster as they go, so all tests share them.
	parsers = map[string]*bridge{}
	shapes  sync.Map
)

func TestMain(m *testing.M) {
	if os.Getenv("DDRUN_TEST_TOOLS") == "" {
		log.Fatal("DDRUN_TEST_TOOLS is not set: run these tests with `make test-grammar`")
	}
	tsql, plsql := must(start("node", "parser/parse.js")), must(start("node", "parser/parse.js"))
	parsers["sqlserver"], parsers["fabric"], parsers["oracle"] = tsql, tsql, plsql
	m.Run()
	tsql.stop()
	plsql.stop()
}

// check parses each shape of statement once, and also the statements that are run from a string.
func check(platform, statement string) error {
	for _, m := range dynamic.FindAllStringSubmatch(statement, -1) {
		inner := strings.ReplaceAll(m[1], "''", "'")
		if m[2] != "" {
			inner += `USERS"`
		}
		if err := check(platform, inner); err != nil {
			return err
		}
	}
	if _, seen := shapes.LoadOrStore(platform+varying.ReplaceAllString(statement, "?"), true); seen || statement == "" {
		return nil
	}
	grammar := map[bool]string{true: "PLSQL", false: "TSQL"}[platform == "oracle"]
	for _, gap := range gaps[platform] {
		statement = regexp.MustCompile(gap[0]).ReplaceAllString(statement, gap[1])
	}
	// The grammar reads scripts, but Oracle takes a semicolon only at the end of a block.
	if grammar == "PLSQL" && !strings.HasSuffix(statement, "END;") {
		statement += "\n;"
	}
	_, err := parsers[platform].ask(grammar, statement)
	return err
}

func TestBrokenSQLIsRejected(t *testing.T) {
	for platform, cases := range map[string][][2]string{
		"sqlserver": {
			{"SELECT TOP (1) a FROM t ORDER BY a", "SELECT a FROM t ORDER BY a LIMIT 1"},
			{"SELECT CASE WHEN a = b THEN 1 END AS c FROM t", "SELECT (a > b) AS c FROM t"},
			{"SELECT a FROM t WHERE a = 1 AND b = 2", "SELECT a FROM t WHERE (a, b) IN (SELECT a, b FROM u)"},
			{"SELECT a FROM t WHERE a <> b", "SELECT a FROM t WHERE a IS DISTINCT FROM b"},
			{"SELECT a FROM t WHERE a = 1", "SELECT a FROM t WHERE a"},
			{"SELECT a INTO #s FROM t", "CREATE TEMPORARY TABLE s AS SELECT a FROM t"},
			{"UPDATE t SET a = 1 FROM u t", "UPDATE u t SET a = 1"},
			{"DELETE t FROM u t JOIN c ON t.a = c.a", "DELETE FROM u t USING c WHERE t.a = c.a"},
			{"ALTER TABLE t ADD a int", "ALTER TABLE t ADD COLUMN a int"},
			{"SELECT a, b FROM t", "SELECT a, FROM t"},
			{"EXEC(N'CREATE SCHEMA s')", "EXEC(N'CREATE SCHEMA IF NOT EXISTS s')"},
		},
		"oracle": {
			{"SELECT 1 FROM DUAL", "SELECT 1"},
			{"SELECT a FROM t", "SELECT a FROM t;"},
			{"SELECT a FROM t x", "SELECT a FROM t AS x"},
			{"SELECT a FROM t FETCH FIRST 1 ROWS ONLY", "SELECT a FROM t q LIMIT 1"},
			{"UPDATE t SET a = 1", "UPDATE t SET a = c.a FROM c"},
			{"DROP TABLE t", "DROP TABLE IF EXISTS t"},
			{"MERGE INTO t USING c ON (t.a = c.a) WHEN MATCHED THEN UPDATE SET b = 1", "MERGE INTO t USING c ON t.a = c.a WHEN MATCHED THEN UPDATE SET b = 1"},
			{"SELECT a, b FROM t", "SELECT a, FROM t"},
			{"BEGIN EXECUTE IMMEDIATE 'DROP TABLE u'; END;", "BEGIN EXECUTE IMMEDIATE 'DROP u'; END;"},
		},
	} {
		for _, pair := range cases {
			if err := check(platform, pair[0]); err != nil {
				t.Errorf("%s: %v", platform, err)
			}
			if check(platform, pair[1]) == nil {
				t.Errorf("%s accepted: %s", platform, pair[1])
			}
		}
	}
}
