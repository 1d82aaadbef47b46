package main

import (
	"bytes"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/integration/servers"
)

func TestAReportOnPostgresExplainsFailuresAndNamesNobody(t *testing.T) {
	address, err := url.Parse(servers.Postgres(t))
	require.NoError(t, err)
	selftest := func(status int, args ...string) string {
		var out bytes.Buffer
		file := filepath.Join(t.TempDir(), "report.md")
		args = append([]string{"selftest", "--scenario", "full_history", "--report", file, "--database", address.String()}, args...)
		require.Equal(t, status, run(args, &out, &out), &out)
		report, err := os.ReadFile(file)
		require.NoError(t, err)
		return string(report)
	}
	report := selftest(0)
	require.Regexp(t, `\| version \| PostgreSQL \d+\.`, report)
	require.Contains(t, report, "| TimeZone | UTC |")
	require.Regexp(t, `\| full_history \| pass \| [1-9]\d+ \|`, report)
	require.NotRegexp(t, "could not be read|no answer|Failure", report)

	// This login may neither ask for the version nor create a table in the schema of its name.
	login := "alice_" + strings.ToLower(rand.Text()[:8])
	admin, err := pgx.Connect(t.Context(), address.String())
	require.NoError(t, err)
	_, err = admin.Exec(t.Context(), "CREATE ROLE "+login+" LOGIN PASSWORD 'hunter2'; CREATE SCHEMA "+login+"; REVOKE EXECUTE ON FUNCTION version() FROM PUBLIC")
	require.NoError(t, err)
	defer func() {
		_, err := admin.Exec(t.Context(), "DROP ROLE "+login)
		require.NoError(t, err)
		require.NoError(t, admin.Close(t.Context()))
	}()
	address.User = url.UserPassword(login, "hunter2")
	report = selftest(1, "--schema", login)
	require.Regexp(t, `\| version \| could not be read: .*permission denied for function version`, report)
	require.Contains(t, report, "| TimeZone | UTC |")
	require.Regexp(t, `\| full_history \| FAIL \| [1-9]`, report)
	require.Regexp(t, `This failed:\s+CREATE TABLE "<hidden>"\.(?s:.*)The error was:\s+.*permission denied for schema <hidden>`, report)

	address.User = url.UserPassword(login+"_unknown", "hunter2")
	refused := selftest(1)
	require.Regexp(t, `The run ended with this error:\s+connect: .*"<hidden>"`, refused)
	for _, private := range []string{"alice", "hunter2", address.Hostname(), address.Path[1:]} {
		if private != "" {
			require.NotContains(t, report+refused, private)
		}
	}
}

func TestEveryPlatformReportsItsVersion(t *testing.T) {
	for _, platform := range dialect.Names() {
		if d, _ := dialect.Get(platform); d.CreateTable == nil {
			continue // it is only a source
		}
		require.NotEmpty(t, dialect.About(platform), platform)
		require.Equal(t, "version", dialect.About(platform)[0].Name, platform)
	}
}

func TestPrivateNamesAreHidden(t *testing.T) {
	for _, c := range []struct{ url, text, want string }{
		{"sqlserver://CORP%5Cjos%C3%A9:p@db1/INST?database=Sales", `Login failed for 'corp\JOSÉ' on DB1\inst, sales; not presales`,
			`Login failed for '<hidden>' on <hidden>\<hidden>, <hidden>; not presales`},
		{"fabric://app%40tenant1:p@w", "client app of tenant1 was sent to 'n7.pbidedicated.windows.net:1433' from 10.1.2.3 and [fd00::1]",
			"client <hidden> of <hidden> was sent to '<hidden>' from <hidden> and <hidden>"},
		{"postgres://h1:5,[::1]:6/dw?user=bob", "user=bob database=dw on h1", "user=<hidden> database=<hidden> on <hidden>"},
		{"oracle://u1:p@:0/?connStr=(ADDRESS=(HOST=ora1))(SERVICE_NAME=fin)", "ora1 has no FIN", "<hidden> has no <hidden>"},
		{"snowflake://bob@org-acme/DW/STAGE1?role=loader", `LOADER lacks DW.STAGE1: Post "https://x.example/q?id=1"`,
			`<hidden> lacks <hidden>.<hidden>: Post "<hidden>"`},
		{"databricks://token:t@h/sql/1.0/warehouses/w?volume=/Volumes/a/b/c", "the token of eve@corp.example is bad at /Volumes/a/b/c/f: java.net.SocketException in s.t.c",
			"the token of <hidden> is bad at <hidden>/f: java.net.SocketException in s.t.c"},
	} {
		require.Equal(t, c.want, privateNamesOf(c.url).hide(c.text))
	}
}
