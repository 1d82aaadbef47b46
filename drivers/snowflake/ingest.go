package snowflake

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	sf "github.com/snowflakedb/gosnowflake"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/plans"
)

// partBytes bounds memory: the client holds a part several times over to compress and encrypt it.
const partBytes = 16 << 20

// Ingest uploads CSV parts to a temporary stage beside the table and copies them in at once. Every
// value is quoted, so that only a bare empty field is NULL, and every line starts with a spare
// field, so that none is blank.
func (c conn) Ingest(ctx context.Context, table string, columns []string, rows drivers.Rows) error {
	stage := table + "_FILES"
	if name, quoted := strings.CutSuffix(table, `"`); quoted {
		stage = name + `_FILES"`
	}
	if err := c.Exec(ctx, "CREATE OR REPLACE TEMPORARY STAGE "+stage); err != nil {
		return err
	}
	location := plans.BackslashLiteral("@" + stage)
	var part bytes.Buffer
	parts := 0
	upload := func() error {
		if part.Len() == 0 {
			return nil
		}
		defer part.Reset()
		parts++
		return c.Exec(sf.WithFileStream(ctx, bytes.NewReader(part.Bytes())), fmt.Sprintf("PUT 'file:///ddrun/part%d.csv' %s", parts, location))
	}
	err := rows(func(row drivers.Row) error {
		part.WriteByte('0')
		for _, v := range row {
			part.WriteByte(',')
			if v.Valid {
				part.WriteString(`"` + strings.ReplaceAll(v.String, `"`, `""`) + `"`)
			}
		}
		if part.WriteByte('\n'); part.Len() >= partBytes {
			return upload()
		}
		return nil
	})
	if err == nil {
		err = upload()
	}
	if err != nil || parts == 0 {
		return err
	}
	fields := make([]string, len(columns))
	for i := range fields {
		fields[i] = fmt.Sprintf("$%d", i+2)
	}
	return c.Exec(ctx, fmt.Sprintf(`COPY INTO %s (%s) FROM (SELECT %s FROM %s)
FILE_FORMAT = (TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '"' ESCAPE_UNENCLOSED_FIELD = NONE EMPTY_FIELD_AS_NULL = TRUE NULL_IF = ())
ON_ERROR = ABORT_STATEMENT PURGE = TRUE`, table, strings.Join(columns, ", "), strings.Join(fields, ", "), location))
}
