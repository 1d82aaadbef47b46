//go:build platforms

package standins

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"github.com/apache/thrift/lib/go/thrift"
)

// storageDir stands in for OneLake and for the cloud storage behind a volume.
func storageDir() string { return filepath.Join(os.TempDir(), "storage") }

// storage is the URL of a server that puts files there and deletes them.
var storage = sync.OnceValue(func() string {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path, status := filepath.Join(storageDir(), filepath.Clean(r.URL.Path)), http.StatusCreated
		content, err := io.ReadAll(r.Body)
		if r.Method == http.MethodDelete {
			err, status = os.RemoveAll(path), http.StatusAccepted
		} else if err == nil {
			if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
				err = os.WriteFile(path, content, 0o600)
			}
		}
		if err != nil {
			status = http.StatusInternalServerError
		}
		w.WriteHeader(status)
	})).URL
})

var (
	cloudFile = regexp.MustCompile("parquet\\.`(?:/(Volumes)|abfss://([^@]+)@[^/]+)/")
	staging   = regexp.MustCompile(`^(PUT|REMOVE) (?:'(.*)' INTO )?'(/Volumes/.*)'(?: OVERWRITE)?$`)
)

// withLocalFiles points a statement's cloud paths at storageDir.
func withLocalFiles(statement string) string {
	return cloudFile.ReplaceAllString(statement, "parquet.`"+storageDir()+"/${1}${2}/")
}

// stagingQuery turns Databricks' PUT or REMOVE into a query for the row that Databricks answers it with.
func stagingQuery(statement string) (query string, isStaging bool) {
	m := staging.FindStringSubmatch(statement)
	if m == nil {
		return statement, false
	}
	return fmt.Sprintf("SELECT '%s' AS operation, '%s' AS presignedUrl, '{}' AS headers, '%s' AS localFile", m[1], storage()+m[3], m[2]), true
}

// stagingResults waits for that query, and marks its row as an order to the client.
func (p thriftProxy) stagingResults(ctx context.Context, handle field) (field, error) {
	for {
		direct, err := p.directResults(ctx, handle)
		if _, failed := direct.record[2]; err != nil || failed {
			return direct, err
		}
		if direct.record[1].record[2].number() != finished {
			continue
		}
		reply, err := p.forward(ctx, message{name: "GetResultSetMetadata", kind: thrift.CALL, body: record{1: nested(record{1: handle})}})
		if err == nil {
			direct.record[2] = reply.body[0]
			direct.record[2].record[1287] = field{kind: thrift.BOOL, raw: []byte{1}}
		}
		return direct, err
	}
}
