// Package connect picks the driver for a URL.
package connect

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/databricks"
	"github.com/ddrun/ddrun/drivers/duckdb"
	"github.com/ddrun/ddrun/drivers/livy"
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
	"oracle":           oracle.Open,
	"snowflake":        snowflake.Open,
	"databricks":       databricks.Open,
}

// A password with a bare / or # would be read as host and path, and quoted as such in errors.
var splitPassword = regexp.MustCompile(`^//[^/@?#]*:[^/@?#]*(?:[/#][^?]*|\?[^=]*)@`)

// Open returns the URL's platform and its database, without connecting.
func Open(raw string) (platform string, db drivers.Database, err error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(raw), ":")
	platform = strings.Replace(strings.ToLower(scheme), "postgresql", "postgres", 1)
	open, ok := schemes[platform]
	if !ok {
		return "", nil, fmt.Errorf("the database URL must start with one of %s and a colon",
			strings.Join(slices.Sorted(maps.Keys(schemes)), ", "))
	}
	if platform != "duckdb" && splitPassword.MatchString(rest) {
		return "", nil, errors.New("the database URL is malformed: percent-encode special characters in the password")
	}
	db, err = open(platform + ":" + rest)
	return platform, db, err
}

var secret = regexp.MustCompile(`(?i)^[a-z-]+://[^:/@]*:([^/?]+)@|[?&;][^=&]*(?:password|pwd|secret|token|key|passcode|passphrase|assertion)=([^&]+)`)

// Secrets lists what a URL holds that must not be shown, as written and decoded.
func Secrets(raw string) (secrets []string) {
	for _, match := range secret.FindAllStringSubmatch(raw, -1) {
		written := match[1] + match[2]
		secrets = append(secrets, written)
		if decoded, err := url.PathUnescape(written); err == nil && decoded != written {
			secrets = append(secrets, decoded)
		}
	}
	return secrets
}
