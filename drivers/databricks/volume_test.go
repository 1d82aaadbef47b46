package databricks

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/bulk/bulktest"
)

const folder = "/Volumes/main/stage/ddrun"

var staging = regexp.MustCompile(`^(PUT|REMOVE) (?:'(.*)' INTO )?'(/Volumes/.*)'( OVERWRITE)?$`)

// bucket is a mock of the cloud storage behind a volume, which takes a signature and no token.
type bucket struct {
	mu    sync.Mutex
	files map[string][]byte
	// refusal is the status of every upload, if it is not 0.
	refusal int
}

func (b *bucket) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch content, _ := io.ReadAll(r.Body); {
	case r.Header.Get("Authorization") != "" || r.URL.RawQuery != "sig=hunter2":
		w.WriteHeader(http.StatusBadRequest)
	case r.Method == http.MethodDelete:
		delete(b.files, r.URL.Path)
	case b.refusal != 0:
		w.WriteHeader(b.refusal)
	default:
		b.files[r.URL.Path] = content
	}
}

func (b *bucket) held() map[string][]byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.files)
}

// stagingResult is the one row of text that tells the client which request to make.
func stagingResult(values ...string) fields {
	var columns, cells list
	for i, value := range values {
		const text = 7
		columns = append(columns, fields{1: "c", 2: fields{1: list{fields{1: fields{1: text}}}}, 3: i})
		cells = append(cells, fields{text: fields{1: list{value}, 2: "\x00"}})
	}
	ok := fields{1: 0}
	return fields{
		1: fields{1: ok, 2: 2}, 2: fields{1: ok, 2: fields{1: columns}, 1287: true},
		3: fields{1: ok, 2: false, 3: fields{1: int64(0), 2: list{}, 3: cells}}, 4: fields{1: ok},
	}
}

// ingest loads the awkward rows through a volume. other gets each statement that is no PUT or REMOVE.
func ingest(ctx context.Context, t *testing.T, b *bucket, other func(m *warehouse, statement string)) (*warehouse, error) {
	b.files = map[string][]byte{}
	storage := httptest.NewServer(b)
	defer storage.Close()
	m, db := newWarehouse(t, "&volume="+folder+"/")
	conn := connect(t, db)
	m.expect(nil)
	m.run = func(statement string, reply fields) {
		if parts := staging.FindStringSubmatch(statement); parts != nil {
			reply[1281] = stagingResult(parts[1], storage.URL+parts[3]+"?sig=hunter2", "{}", parts[2])
		} else {
			other(m, statement)
		}
	}
	err := conn.Ingest(ctx, "`s`.`t`", []string{"`a`", "`b`"}, bulktest.Feed(bulktest.Awkward()))
	require.Empty(t, b.held())
	return m, err
}

func TestRowsArriveThroughAVolumeInOneStatement(t *testing.T) {
	var b bucket
	var uploaded map[string][]byte
	var statements []string
	m, err := ingest(t.Context(), t, &b, func(_ *warehouse, statement string) {
		uploaded, statements = b.held(), append(statements, statement)
	})
	require.NoError(t, err)
	require.Equal(t, 3, m.count("ExecuteStatement"))
	require.Len(t, uploaded, 1)
	for path, content := range uploaded {
		require.True(t, strings.HasPrefix(path, folder+"/ddrun-"), path)
		require.Equal(t, []string{"INSERT INTO `s`.`t` (`a`, `b`)\nSELECT c1, c2 FROM parquet.`" + path + "`"}, statements)
		_, rows := bulktest.Read(t, content)
		require.Equal(t, bulktest.Awkward(), rows)
	}
}

func TestTheUploadIsRemovedAfterACancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := ingest(ctx, t, &bucket{}, func(m *warehouse, _ string) {
		m.faults = map[string][]any{"ExecuteStatement": {"stopped"}}
		cancel()
	})
	require.ErrorIs(t, err, context.Canceled)
}

func TestTheUploadIsRemovedAfterItsSessionIsLost(t *testing.T) {
	m, err := ingest(t.Context(), t, &bucket{}, func(m *warehouse, statement string) {
		if strings.HasPrefix(statement, "INSERT") {
			m.faults = map[string][]any{"ExecuteStatement": {"Invalid SessionHandle", "Invalid SessionHandle"}}
		}
	})
	require.Error(t, err)
	require.Equal(t, drivers.Lost, new(database).Classify(err).Class)
	require.Equal(t, 1, m.count("OpenSession"))
}

func TestARefusedUploadLoadsNothing(t *testing.T) {
	_, err := ingest(t.Context(), t, &bucket{refusal: http.StatusForbidden}, func(_ *warehouse, statement string) { t.Error(statement) })
	require.ErrorContains(t, err, "403")
	require.Equal(t, drivers.Permanent, new(database).Classify(err).Class)
}

func TestAnErrorShowsNoSignature(t *testing.T) {
	err := unsigned(&url.Error{Op: "Put", URL: "https://bucket.example/f?sig=hunter2", Err: io.EOF})
	require.EqualError(t, err, `Put "https://bucket.example/f": EOF`)
	require.True(t, errors.Is(err, io.EOF))
}
