// Package spark holds what the two ways to reach Spark share: Databricks' Thrift API and Livy.
package spark

import (
	"regexp"

	"github.com/ddrun/ddrun/drivers"
)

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
