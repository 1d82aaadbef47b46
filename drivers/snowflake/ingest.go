package snowflake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/drivers/internal/bulk"
	"github.com/ddrun/ddrun/plans"
)

// partBytes bounds the disk that an upload takes.
const partBytes = 16 << 20

// errIncomplete keeps rows that were lost on the way from passing for deletes.
var errIncomplete = errors.New("the upload is incomplete")

// Ingest uploads CSV parts to a temporary stage beside the table and copies them in at once.
func (c conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	stage := table + "_FILES"
	if name, quoted := strings.CutSuffix(table, `"`); quoted {
		stage = name + `_FILES"`
	}
	if err := c.Exec(ctx, "CREATE OR REPLACE TEMPORARY STAGE "+stage); err != nil {
		return err
	}
	location := plans.BackslashLiteral("@" + stage)
	sent := 0
	counted := func(emit func(drivers.Row) error) error {
		return rows(func(row drivers.Row) error {
			sent++
			return emit(row)
		})
	}
	spool := bulk.Spool{TempDir: c.db.tempDir, Name: "part%d.csv", PartBytes: partBytes, Encode: newCSV}
	// The parts are files, and not streams. When the client repeats the upload of a stream to Azure or GCP,
	// it sends what is left of the stream, which is nothing, and reports success.
	err := spool.Send(ctx, counted, func(path string) error {
		return c.Exec(ctx, "PUT "+plans.BackslashLiteral("file://"+filepath.ToSlash(path))+" "+location)
	})
	if err != nil || sent == 0 {
		return err
	}
	loaded, err := c.copyInto(ctx, table, columns, location)
	if err == nil && loaded != sent {
		return fmt.Errorf("%w: %d rows were sent, and Snowflake loaded %d", errIncomplete, sent, loaded)
	}
	return err
}

// csvEncoder quotes every value, so that only a bare empty field is NULL, which encoding/csv cannot do.
// Every line starts with a spare field, so that none is blank.
type csvEncoder struct {
	out  io.Writer
	line bytes.Buffer
}

func newCSV(out io.Writer) bulk.Encoder { return &csvEncoder{out: out} }

func (e *csvEncoder) Write(row drivers.Row) error {
	e.line.WriteByte('0')
	for _, v := range row {
		e.line.WriteByte(',')
		if v.Valid {
			e.line.WriteString(`"` + strings.ReplaceAll(v.String, `"`, `""`) + `"`)
		}
	}
	e.line.WriteByte('\n')
	_, err := e.line.WriteTo(e.out)
	return err
}

func (*csvEncoder) Finish() error { return nil }

// copyInto returns the number of rows that it loaded.
func (c conn) copyInto(ctx context.Context, table string, columns []string, location string) (loaded int, err error) {
	fields := make([]string, len(columns))
	for i := range fields {
		fields[i] = fmt.Sprintf("$%d", i+2)
	}
	files, err := drivers.Collect(ctx, c, fmt.Sprintf(`COPY INTO %s (%s) FROM (SELECT %s FROM %s)
FILE_FORMAT = (TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '"' ESCAPE_UNENCLOSED_FIELD = NONE EMPTY_FIELD_AS_NULL = TRUE NULL_IF = ())
ON_ERROR = ABORT_STATEMENT PURGE = TRUE`, table, strings.Join(columns, ", "), strings.Join(fields, ", "), location))
	// A file's row has its name, status, rows parsed and rows loaded. With no file there is only a status.
	const rowsLoaded = 3
	for _, file := range files {
		if len(file) > rowsLoaded {
			n, _ := strconv.Atoi(file[rowsLoaded]) // anything else counts as none
			loaded += n
		}
	}
	return loaded, err
}
