//go:build platforms

package standins

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Statements that differ only in these parse alike.
var incidental = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"]|"")*"|\b\d+\b`)

// unparsed returns sqlfluff's complaints, and how many shapes of statement it was given.
func unparsed(t *testing.T, statements []string) (complaints []string, shapes int) {
	t.Helper()
	var input bytes.Buffer
	seen := map[string]bool{}
	for _, statement := range statements {
		shape := incidental.ReplaceAllStringFunc(statement, func(token string) string { return strings.Trim(token[:1], "0123456789") + "?" })
		if !seen[shape] {
			seen[shape] = true
			_ = json.NewEncoder(&input).Encode(statement)
		}
	}
	cmd := exec.Command(tool("standins/bin/python"), here("parse.py"))
	cmd.Stdin, cmd.Stderr = &input, os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return jsonLines(t, output), len(seen)
}

func jsonLines(t *testing.T, text []byte) (lines []string) {
	t.Helper()
	for line := range bytes.Lines(text) {
		var s string
		if err := json.Unmarshal(line, &s); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, s)
	}
	return lines
}

// fakesnow accepts more than Snowflake does, so all that it has been sent goes through a parser too.
func parseSnowflakeLog(t *testing.T) {
	text, err := os.ReadFile(snowflakeLog())
	if err != nil || len(text) == 0 {
		t.Fatalf("no statements were logged: %v", err)
	}
	statements := jsonLines(t, text)
	complaints, shapes := unparsed(t, statements)
	for _, complaint := range complaints {
		t.Error(complaint)
	}
	t.Logf("parsed %d statements, of %d shapes", len(statements), shapes)
}

func TestTheParserRejectsBrokenSQL(t *testing.T) {
	broken := []string{
		"SELECT a FROM (SELECT a FROM t q",
		"SELECT a FROM t WHERE a = 1 AND",
		"SELECT CASE WHEN a THEN 1 FROM t",
		"SELECT `a` FROM t WHERE a <=> b",
		"SELECT CAST(a) AS NUMBER(5,0) FROM t",
		"MERGE INTO t t USING s c WHEN MATCHED THEN DELETE",
		"MERGE INTO t t USING s c ON t.a = c.a WHEN MATCHED THEN INSERT INTO t VALUES (1)",
		"INSERT OVERWRITE TABLE t SELECT 1",
		"SELECT a FROM t WHERE a = 1 OR EXISTS (SELECT 1 FROM s WHERE s.a = t.a)",
		"CREATE TABLE t (a NUMBER(5,0),, b VARCHAR)",
		"ALTER TABLE t ALTER COLUMN a SET TYPE OF VARCHAR",
	}
	complaints, _ := unparsed(t, append(broken, "SELECT a FROM t WHERE a = 1 AND NOT EXISTS (SELECT 1 FROM s WHERE s.a = t.a)"))
	if len(complaints) != len(broken) {
		t.Errorf("got %d complaints about %d broken statements:\n%s", len(complaints), len(broken), strings.Join(complaints, "\n"))
	}
}
