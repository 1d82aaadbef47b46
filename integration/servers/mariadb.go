package servers

import (
	"bufio"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/testcontainers/testcontainers-go/wait"
)

const (
	mariaDBURL = "mysql://root:%s@%s/mysql"
	// The server logs this once it has run its init file and listens.
	mariaDBReady = "ready for connections"
)

var mariaDB = &server{name: "MariaDB", variable: "DDRUN_TEST_MARIADB_URL",
	start: func(ctx context.Context) (string, func(), error) {
		address, stop, err := image{
			name: "mariadb:10.11", port: "3306/tcp", passwordVariable: "MARIADB_ROOT_PASSWORD", url: mariaDBURL,
			// The first time is the server that initialises the data.
			ready: wait.ForLog(mariaDBReady).WithOccurrence(2),
		}.start(ctx)
		if errors.Is(err, errAbsent) {
			return startMariaDB()
		}
		return address, stop, err
	},
}

// MariaDB returns an administrator's mysql:// URL of a new, empty database, which is dropped after the
// test. The server is the one at DDRUN_TEST_MARIADB_URL, else a container, else a throwaway one.
// With none the test is skipped, or fails if CI=true.
func MariaDB(t testing.TB) string {
	t.Helper()
	address, err := url.Parse(mariaDB.find(t, os.Getenv("CI") == "true"))
	if err != nil || address.Host == "" {
		t.Fatalf("%s is not a mysql:// URL", mariaDB.variable)
	}
	admin := OpenMariaDB(t, address.String())
	run := func(statement string) {
		if _, err := admin.Exec(statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	name := "ddrun_test_" + strings.ToLower(rand.Text()[:12])
	run("CREATE DATABASE " + name + " CHARACTER SET utf8mb4")
	t.Cleanup(func() { run("DROP DATABASE IF EXISTS " + name) })
	address.Path = "/" + name
	return address.String()
}

// OpenMariaDB opens a URL that MariaDB gave, until the test ends. One call may hold several statements.
func OpenMariaDB(t testing.TB, database string) *sql.DB {
	t.Helper()
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal("the MariaDB URL cannot be parsed")
	}
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", address.Host, strings.TrimPrefix(address.Path, "/")
	config.User, config.MultiStatements = address.User.Username(), true
	config.Passwd, _ = address.User.Password()
	connector, err := mysql.NewConnector(config)
	if err != nil {
		t.Fatalf("open MariaDB: %v", err)
	}
	db := sql.OpenDB(connector)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// mariaDBKeeper owns a server until its standard input closes, as keeper does a cluster. The
// installation leaves accounts without a password, which go before the server listens.
const mariaDBKeeper = `
program=$1 port=$2 password=$3
dir=$(mktemp -d /tmp/ddrun-mariadb.XXXXXX) && cd "$dir" || exit 1
trap 'kill -KILL $server $reader 2>/dev/null; rm -rf "$dir"' EXIT
trap 'exit 1' HUP INT TERM PIPE
set -- --no-defaults --datadir="$dir/data" --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 --skip-name-resolve
mariadb-install-db "$@" --skip-test-db --auth-root-authentication-method=normal >log 2>&1 || { cat log >&2; exit 1; }
cat >init.sql <<END
DELETE FROM mysql.global_priv WHERE User IN ('', 'root') AND Host <> '127.0.0.1';
FLUSH PRIVILEGES;
ALTER USER root@'127.0.0.1' IDENTIFIED BY '$password';
END
"$program" "$@" --bind-address=127.0.0.1 --port="$port" --socket="$dir/socket" --init-file="$dir/init.sql" &
server=$!
exec 3<&0
{ read -r _ <&3; kill -KILL $server; } >/dev/null 2>&1 &
reader=$!
wait $server
`

// startMariaDB starts a throwaway server on loopback from the installed binaries.
func startMariaDB() (address string, stop func(), err error) {
	program, err := exec.LookPath("mariadbd")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/mariadbd"); err != nil {
			return "", nil, fmt.Errorf("%w: no mariadbd program on PATH or in /usr/sbin", errAbsent)
		}
	}
	port, err := freePort()
	if err != nil {
		return "", nil, err
	}
	password := freshPassword()
	cmd := exec.Command("sh", "-c", mariaDBKeeper, "ddrun-mariadb", program, strconv.Itoa(port), password)
	// The server keeps its temporary files in TMPDIR, and root's own may be closed to others.
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", append(os.Environ(), "TMPDIR=/tmp"), &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	stdin, inErr := cmd.StdinPipe()
	stderr, outErr := cmd.StderrPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return "", nil, fmt.Errorf("start MariaDB: %w", err)
	}
	var draining sync.WaitGroup
	stop = sync.OnceFunc(func() {
		_ = stdin.Close()
		draining.Wait()
		_ = cmd.Wait()
	})
	var log strings.Builder
	for lines := bufio.NewScanner(stderr); !strings.Contains(log.String(), mariaDBReady); log.WriteString(lines.Text() + "\n") {
		if !lines.Scan() {
			stop()
			return "", nil, fmt.Errorf("start %s: %s", program, &log)
		}
	}
	draining.Go(func() { _, _ = io.Copy(io.Discard, stderr) })
	return fmt.Sprintf(mariaDBURL, password, fmt.Sprint("127.0.0.1:", port)), stop, nil
}
