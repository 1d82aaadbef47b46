package peers

import (
	"context"
	"strings"
)

// Reladiff only finds the rows in which two tables differ, by checksums over ranges of keys. It prints a line for
// each side of each difference. changedAt is the one column that it compares beside the key.
func Reladiff(ctx context.Context, p Project, other Database, theirs, ours string, key Column, changedAt string) (Run, error) {
	url := func(db Database) string { return strings.Replace(string(db), "postgres://", "postgresql://", 1) }
	return p.run(ctx, Program("reladiff", "reladiff"), url(other), theirs, url(p.Database), ours,
		"--key-columns", key.Name, "--update-column", changedAt, "--algorithm", "hashdiff", "--threads", "2")
}
