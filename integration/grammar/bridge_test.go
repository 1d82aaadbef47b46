//go:build platforms

package grammar

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ddrun/ddrun/drivers"
)

// bridge talks to a tool in another language, a line at a time. A request is a session's name and a
// statement. The reply is any number of "row CELL,CELL", then "done" or "error MESSAGE". All text
// is in base64, and NULL is "-".
type bridge struct {
	mu       sync.Mutex
	requests io.Writer
	replies  *bufio.Reader
	stop     func()
}

func tool(path ...string) string {
	return filepath.Join(os.Getenv("DDRUN_TEST_TOOLS"), filepath.Join(path...))
}

func start(program string, args ...string) (*bridge, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+tool("grammar", "node_modules"), "PYTHONDONTWRITEBYTECODE=1")
	cmd.Stderr = os.Stderr
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	stop := func() { _, _ = requests.Close(), cmd.Wait() }
	return &bridge{requests: requests, replies: bufio.NewReader(replies), stop: stop}, errors.Join(inErr, outErr, cmd.Start())
}

func (b *bridge) ask(session, statement string) (rows []drivers.Row, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, err = fmt.Fprintln(b.requests, session, base64.StdEncoding.EncodeToString([]byte(statement)))
	for err == nil {
		var line string
		line, err = b.replies.ReadString('\n')
		word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		var row drivers.Row
		for cell := range strings.SplitSeq(rest, ",") {
			text, _ := base64.StdEncoding.DecodeString(cell)
			row = append(row, sql.NullString{String: string(text), Valid: cell != "-"})
		}
		switch word {
		case "row":
			rows = append(rows, row)
		case "done":
			return rows, nil
		case "error":
			return nil, fmt.Errorf("%s\nin: %s", row[0].String, statement)
		}
	}
	return nil, fmt.Errorf("the tool has gone: %w", err)
}

// standIn is a drivers.Database behind a bridge. It shows each statement to seen.
type standIn struct {
	*bridge
	literal              func(string) string
	seen                 func(statement string)
	sessions, statements int
}

func (s *standIn) Connect(context.Context) (drivers.Conn, error) {
	s.sessions++
	return &session{db: s, name: fmt.Sprint(s.sessions)}, nil
}

func (s *standIn) Classify(error) drivers.Fault { return drivers.Fault{} }
func (s *standIn) Close() error                 { return nil }

type session struct {
	db   *standIn
	name string
	open bool
}

func (s *session) Query(_ context.Context, statement string, each func(drivers.Row) error) error {
	s.db.statements++
	s.db.seen(statement)
	rows, err := s.db.ask(s.name, statement)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = each(rows[i])
	}
	return err
}

func (s *session) Exec(ctx context.Context, statement string) error {
	return s.Query(ctx, statement, func(drivers.Row) error { return nil })
}

func (s *session) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	return drivers.InsertBatches(ctx, s, table, columns, rows, s.db.literal, 1, 1<<20) // Oracle takes a row at a time
}

func (s *session) command(word string) error {
	s.open = word == "BEGIN"
	_, err := s.db.ask(s.name, word)
	return err
}

func (s *session) Begin(context.Context) error  { return s.command("BEGIN") }
func (s *session) Commit(context.Context) error { return s.command("COMMIT") }
func (s *session) Close() error                 { return s.command("CLOSE") }

func (s *session) Rollback(context.Context) error {
	if !s.open {
		return nil
	}
	return s.command("ROLLBACK")
}
