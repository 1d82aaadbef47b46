// Package bulk takes rows to a warehouse as files, for the platforms whose bulk path reads those.
package bulk

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/ddrun/ddrun/drivers"
)

// Store is a folder of the user's that the warehouse can read.
type Store interface {
	// Put uploads a local file under a name.
	Put(ctx context.Context, local, name string) error
	// Remove succeeds for a file that is not there, too.
	Remove(ctx context.Context, name string) error
}

// partBytes is large since a part can cost two statements, and small enough for one HTTP request.
const partBytes = 128 << 20

// Ingest uploads the rows as Parquet files with these text columns, calls load once with the files'
// names unless there are no rows, and removes the files however that went. Unlike CSV, Parquet leaves
// a reader nothing to interpret: not NULL, quotes or line breaks.
func Ingest(ctx context.Context, store Store, columns []string, rows drivers.Rows, load func(names []string) error) error {
	// The files share no folder of their own, which not every store could remove.
	spool := Spool{
		Name: "ddrun-" + strings.ToLower(rand.Text()) + "-%d.parquet", PartBytes: partBytes,
		Encode: func(out io.Writer) Encoder { return newParquet(out, columns) },
	}
	var names []string
	err := spool.Send(ctx, rows, func(path string) error {
		name := filepath.Base(path)
		names = append(names, name) // an upload that fails may have arrived all the same
		if err := store.Put(ctx, path, name); err != nil {
			return fmt.Errorf("upload %s: %w", name, err)
		}
		return nil
	})
	if err == nil && len(names) > 0 {
		err = load(names)
	}
	return errors.Join(err, remove(ctx, store, names))
}

// remove stops at the first failure, so that a store that is away costs one wait.
func remove(ctx context.Context, store Store, names []string) error {
	for i, name := range names {
		tidy, cancel := drivers.Graceful(ctx)
		err := store.Remove(tidy, name)
		if cancel(); err != nil {
			return fmt.Errorf("could not remove %s: %w", strings.Join(names[i:], ", "), err)
		}
	}
	return nil
}
