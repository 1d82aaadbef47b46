package servers

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
)

// keeper owns a cluster until its standard input closes, which also happens when the process that
// started it panics or is killed.
const keeper = `
bin=$1 locale=$2 password=$3 settings=$4
dir=$(mktemp -d "${5}/ddrun-postgres.XXXXXX") || exit 1
trap '"$bin/pg_ctl" stop -D "$dir/data" -m immediate >/dev/null 2>&1; rm -rf "$dir"' EXIT
trap 'exit 1' HUP INT TERM PIPE
printf '%s\n' "$password" >"$dir/password"
"$bin/initdb" -D "$dir/data" -U postgres -A scram-sha-256 --pwfile "$dir/password" \
	-E UTF8 --locale "$locale" --no-sync >&2 || exit 1
printf '%s\n' "$settings" >>"$dir/data/postgresql.conf"
"$bin/pg_ctl" start -D "$dir/data" -l "$dir/log" -w >/dev/null || { cat "$dir/log" >&2; exit 1; }
echo ready
read -r _
`

// nobody runs the cluster for root, which Postgres refuses.
const nobody = 65534

// StartPostgres starts a throwaway cluster on loopback from the installed binaries and returns a
// superuser's URL. Settings are "name=value"; all others keep their durable defaults. The cluster
// is removed by stop, or else when this process ends.
func StartPostgres(ctx context.Context, settings ...string) (url string, stop func(), err error) {
	bin, err := postgresBinaries()
	if err != nil {
		return "", nil, err
	}
	port, err := freePort()
	if err != nil {
		return "", nil, err
	}
	config := fmt.Sprintf("port=%d\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\n", port)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		config += fmt.Sprintf("%s='%s'\n", name, value)
	}
	locale, parent, password := "C.UTF-8", os.TempDir(), rand.Text()
	if runtime.GOOS == "darwin" {
		locale = "en_US.UTF-8"
	}
	process := &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		// Root's own temporary folder may be closed to others.
		parent, process.Credential = "/tmp", &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	var log bytes.Buffer
	cmd := exec.Command("sh", "-c", keeper, "ddrun-postgres", bin, locale, password, config, parent)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = "/", &log, process
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return "", nil, fmt.Errorf("start Postgres: %w", err)
	}
	stop = sync.OnceFunc(func() { _, _ = stdin.Close(), cmd.Wait() })
	if !bufio.NewScanner(stdout).Scan() || ctx.Err() != nil {
		stop()
		return "", nil, errors.Join(ctx.Err(), fmt.Errorf("start Postgres from %s: %s", bin, &log))
	}
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%d/postgres?sslmode=disable", password, port), stop, nil
}

func postgresBinaries() (string, error) {
	path, err := exec.LookPath("postgres")
	if err != nil {
		found, _ := filepath.Glob("/usr/lib/postgresql/[1-9][0-9]/bin/postgres")
		if len(found) == 0 {
			return "", fmt.Errorf("%w: no postgres program on PATH or in /usr/lib/postgresql/*/bin", errAbsent)
		}
		path = found[len(found)-1]
	}
	path, err = filepath.EvalSymlinks(path)
	return filepath.Dir(path), err
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
