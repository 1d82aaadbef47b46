// Package spark holds what the two ways to reach Spark share: Databricks' Thrift API and Livy.
package spark

import (
	"context"
	"regexp"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// Ingest loads through multi-row INSERTs, since a client has no other way in without a storage
// location of its own. Each is a Delta commit, so they are as large as Spark parses with ease.
func Ingest(ctx context.Context, conn drivers.Conn, table string, columns []string, rows drivers.Rows) error {
	return drivers.InsertBatches(ctx, conn, table, columns, rows, plans.BackslashLiteral, 20_000, 2<<20)
}

var (
	condition = regexp.MustCompile(`\[([A-Z][A-Z0-9_]{3,}(?:\.[A-Z0-9_]+)?)\]`)
	// Older runtimes name only the exception.
	exception = regexp.MustCompile(`\b(Concurrent[A-Za-z]+|MetadataChanged|ProtocolChanged)Exception\b`)
	conflict  = regexp.MustCompile(`^DELTA_(CONCURRENT_|METADATA_CHANGED|PROTOCOL_CHANGED)`)
)

// Classify sorts the message of a statement that Spark ran and failed. Only its first error
// condition counts, because later text may quote data.
func Classify(message string) drivers.Fault {
	if m := condition.FindStringSubmatch(message); m != nil {
		if conflict.MatchString(m[1]) {
			return drivers.Fault{Class: drivers.Passing, Code: m[1]}
		}
		return drivers.Fault{Code: m[1]}
	}
	if name := exception.FindString(message); name != "" {
		return drivers.Fault{Class: drivers.Passing, Code: name}
	}
	return drivers.Fault{}
}
