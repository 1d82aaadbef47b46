package bulk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/bulk/bulktest"
)

// folder is a Store in memory, whose uploads arrive even when they report an error.
type folder struct {
	files             map[string][]byte
	putErr, removeErr error
}

func newFolder(t *testing.T) *folder {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Empty(t, left, "on disk")
	})
	return &folder{files: map[string][]byte{}}
}

func (f *folder) Put(_ context.Context, local, name string) (err error) {
	if spooled, _ := os.ReadDir(filepath.Dir(local)); len(spooled) != 1 {
		return fmt.Errorf("%d files are on disk", len(spooled))
	}
	f.files[name], err = os.ReadFile(local)
	return errors.Join(err, f.putErr)
}

func (f *folder) Remove(ctx context.Context, name string) error {
	if err := errors.Join(ctx.Err(), f.removeErr); err != nil {
		return err
	}
	delete(f.files, name)
	return nil
}

var columns = []string{"c1", "c2"}

func TestEveryValueArrivesUnderANewName(t *testing.T) {
	f, seen := newFolder(t), map[string]bool{}
	for range 2 {
		require.NoError(t, Ingest(t.Context(), f, columns, bulktest.Feed(bulktest.Awkward()), func(names []string) error {
			require.Len(t, names, 1)
			header, rows := bulktest.Read(t, f.files[names[0]])
			require.Equal(t, columns, header)
			require.Equal(t, bulktest.Awkward(), rows)
			seen[names[0]] = true
			return nil
		}))
	}
	require.Len(t, seen, 2)
	require.Empty(t, f.files)
}

func TestNoRowsLoadNothing(t *testing.T) {
	require.NoError(t, Ingest(t.Context(), newFolder(t), columns, bulktest.Feed(nil), func([]string) error { return errors.New("loaded") }))
}

func TestALargeFeedIsLoadedAtOnceFromPartsInBoundedMemory(t *testing.T) {
	const count, width = 15_000, 10_000
	f, filler, loads := newFolder(t), strings.Repeat("x", width), 0
	var held runtime.MemStats
	feed := func(emit func(drivers.Row) error) (err error) {
		for i := 0; i < count && err == nil; i++ {
			if err = emit(drivers.Row{{String: fmt.Sprint(i, filler), Valid: true}, {}}); i == partBytes/width-100 {
				runtime.GC()
				runtime.ReadMemStats(&held)
			}
		}
		return err
	}
	require.NoError(t, Ingest(t.Context(), f, columns, feed, func(names []string) error {
		loads++
		require.Len(t, names, 2)
		next := 0
		for _, name := range names {
			_, rows := bulktest.Read(t, f.files[name])
			for _, row := range rows {
				require.True(t, row[0].String == fmt.Sprint(next, filler) && !row[1].Valid, "row %d", next)
				next++
			}
		}
		require.Equal(t, count, next)
		return nil
	}))
	require.Equal(t, 1, loads)
	require.Less(t, held.HeapAlloc, uint64(partBytes/2))
	require.Empty(t, f.files)
}

func TestAFailureLeavesNoFile(t *testing.T) {
	broken := errors.New("broken")
	for _, failing := range []string{"source", "upload", "load", "cancelled source", "cancelled load"} {
		t.Run(failing, func(t *testing.T) {
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			at := func(place string) error {
				switch failing {
				case "cancelled " + place:
					cancel(broken)
				case place:
					return broken
				}
				return nil
			}
			f, row, loaded := newFolder(t), bulktest.Awkward()[1], false
			f.putErr = at("upload")
			err := Ingest(ctx, f, columns, func(emit func(drivers.Row) error) error {
				return errors.Join(emit(row), at("source"), emit(row))
			}, func([]string) error {
				loaded = true
				return errors.Join(at("load"), context.Cause(ctx))
			})
			require.ErrorIs(t, err, broken)
			require.Equal(t, strings.TrimPrefix(failing, "cancelled ") == "load", loaded)
			require.Empty(t, f.files)
		})
	}
}

func TestAFileThatStaysIsNamed(t *testing.T) {
	f := newFolder(t)
	f.removeErr = errors.New("denied")
	err := Ingest(t.Context(), f, columns, bulktest.Feed(bulktest.Awkward()), func([]string) error { return nil })
	require.Len(t, f.files, 1)
	for name := range f.files {
		require.EqualError(t, err, "could not remove "+name+": denied")
	}
}
