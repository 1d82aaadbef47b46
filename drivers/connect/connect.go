// Package connect picks the driver for a URL.
package connect

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/databricks"
	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/drivers/livy"
	"github.com/ddrun/ddrun/drivers/mysql"
	"github.com/ddrun/ddrun/drivers/oracle"
	"github.com/ddrun/ddrun/drivers/postgres"
	"github.com/ddrun/ddrun/drivers/snowflake"
	"github.com/ddrun/ddrun/drivers/sqlserver"
)

var schemes = map[string]func(string) (drivers.Database, error){
	"postgres":         postgres.Open,
	"duckdb":           duckdb.Open,
	"sqlserver":        sqlserver.Open,
	"fabric":           sqlserver.Open,
	"fabric-lakehouse": livy.Open,
	"mysql":            mysql.Open,
	"oracle":           oracle.Open,
	"snowflake":        snowflake.Open,
	"databricks":       databricks.Open,
}

// Open returns the URL's platform and its database, without connecting. No error of either shows
// the URL's secrets.
func Open(raw string) (platform string, db drivers.Database, err error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(raw), ":")
	platform = strings.NewReplacer("postgresql", "postgres", "mariadb", "mysql").Replace(strings.ToLower(scheme))
	open, ok := schemes[platform]
	if !ok {
		return "", nil, fmt.Errorf("the database URL must start with one of %s and a colon",
			strings.Join(slices.Sorted(maps.Keys(schemes)), ", "))
	}
	if err := checkPassword(platform, rest); err != nil {
		return "", nil, err
	}
	url := platform + ":" + rest
	secrets := secretsOf(url)
	if db, err = open(url); err != nil {
		return "", nil, secrets.wrap(err, true)
	}
	return platform, redactedDatabase{db, secrets}, nil
}
