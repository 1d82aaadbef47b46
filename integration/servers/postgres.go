package servers

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

var postgres = &server{name: "Postgres", variable: "DDRUN_TEST_POSTGRES_URL",
	start: func(ctx context.Context) (string, func(), error) {
		settings := []string{"fsync=off", "synchronous_commit=off", "full_page_writes=off", "max_connections=200"}
		address, stop, err := postgresContainer(settings).start(ctx)
		if errors.Is(err, errAbsent) {
			return StartPostgres(ctx, settings...)
		}
		return address, stop, err
	},
}

// Postgres returns a superuser's URL of a new, empty database, which is dropped after the test.
// The server is the one at DDRUN_TEST_POSTGRES_URL, else a container, else a throwaway cluster.
// With none the test is skipped, or fails if CI=true.
func Postgres(t testing.TB) string {
	t.Helper()
	admin := postgres.find(t, os.Getenv("CI") == "true")
	address, err := url.Parse(admin)
	if err != nil || address.Scheme == "" {
		t.Fatalf("%s is not a postgres:// URL", postgres.variable)
	}
	name := "ddrun_test_" + strings.ToLower(rand.Text()[:12])
	administer(t, admin, "CREATE DATABASE "+name+" TEMPLATE template0")
	t.Cleanup(func() { administer(t, admin, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

func administer(t testing.TB, address, statement string) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		t.Fatalf("connect to Postgres: %v", err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}
