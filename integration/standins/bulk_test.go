//go:build platforms

package standins

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
)

// with adds options to the platform's URL.
func (p platform) with(options string) platform {
	url := p.url
	p.url = func(t testing.TB) string { return url(t) + "&" + options }
	return p
}

func TestUploadedFilesKeepEveryValueInOneCommit(t *testing.T) {
	const id = "11111111-1111-1111-1111-111111111111"
	uploading := []platform{
		onDatabricks.with("volume=/Volumes/main/stage/ddrun"),
		onLakehouse.with("onelakeToken=t&onelake=" + storage() + "/" + id + "/" + id + "/Files"),
	}
	long := drivers.Row{{String: "long", Valid: true}, {String: strings.Repeat("x", 1<<20), Valid: true}}
	each(t, uploading, func(s session) {
		table := s.d.Qualify(s.newTable("V STRING", "N STRING"))
		feed, want := awkwardRows()
		var load string
		see := func(statement string) error { //nolint:unparam // intercept fixes the signature
			if strings.HasPrefix(statement, "INSERT") {
				load = statement
			}
			return nil
		}
		intercept.Store(&see)
		defer intercept.Store(nil)
		const longRows = 130 // more than one file takes
		require.NoError(s, s.conn.Ingest(s.Context(), table, []string{"N", "V"}, func(emit func(drivers.Row) error) (err error) {
			for range longRows {
				err = errors.Join(err, emit(long))
			}
			return errors.Join(err, feed(emit))
		}))
		require.Equal(s, 2, strings.Count(load, "FROM parquet."), load)
		s.expect("SELECT N, V FROM "+table+" WHERE N IS DISTINCT FROM 'long' ORDER BY N NULLS FIRST", want...)
		s.expect("SELECT count(*), min(length(V)) FROM "+table+" WHERE N = 'long'", fmt.Sprint(longRows, "|", 1<<20))
		require.Len(s, s.rows("DESCRIBE HISTORY "+table), 2, "the table's creation and one write")
		require.NoError(s, filepath.WalkDir(storageDir(), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				s.Errorf("%s is left", path)
			}
			return err
		}))
	})
}

func TestPlainLivySessionsStillServe(t *testing.T) {
	onLakehouse.with("highConcurrency=false").connect(t).expect("SELECT 1", "1")
}
