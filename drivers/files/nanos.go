package files

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"time"

	arrow "github.com/apache/arrow-go/v18/parquet"
	arrowfile "github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/ddrun/ddrun/drivers"
)

// nanoColumn reads a zoned or INT96 timestamp with Arrow, in step with the rows from DuckDB, which has
// no type for their nanoseconds.
type nanoColumn struct {
	path, name string
	// place is the column's index in a row.
	place int

	reader *arrowfile.Reader
	// groups counts the row groups that have been started, and chunk is the column in the latest.
	groups int
	chunk  arrowfile.ColumnChunkReader
	// times are the next values that are not NULL.
	times []time.Time
}

// complete adds the digits that the row's value has lost, if any.
func (c *nanoColumn) complete(row drivers.Row) error {
	v := &row[c.place]
	if !v.Valid {
		return nil
	}
	for len(c.times) == 0 {
		if err := c.fill(); err != nil {
			return err
		}
	}
	t := c.times[0]
	if c.times = c.times[1:]; t.Nanosecond()%1000 != 0 && !strings.HasSuffix(v.String, "infinity") {
		v.String = t.UTC().Format("2006-01-02 15:04:05.999999999") + v.String[len(strings.TrimSuffix(v.String, "+00")):]
	}
	return nil
}

// julianEpoch is 1970-01-01 in the Julian days that INT96 counts.
const julianEpoch = 2_440_588

func (c *nanoColumn) fill() (err error) {
	// Arrow panics on some pages that it cannot decode.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if c.reader == nil {
		if c.reader, err = arrowfile.OpenParquetFile(c.path, false); err != nil {
			return err
		}
	}
	if c.chunk == nil || !c.chunk.HasNext() {
		if c.chunk != nil && c.chunk.Err() != nil {
			return c.chunk.Err()
		} else if c.groups == c.reader.NumRowGroups() {
			return io.ErrUnexpectedEOF
		}
		c.chunk, err = c.reader.RowGroup(c.groups).Column(c.reader.MetaData().Schema.ColumnIndexByName(c.name))
		c.groups++
		return err
	}
	const batch = 2048
	levels, n := make([]int16, batch), 0
	c.times = make([]time.Time, batch)
	switch chunk := c.chunk.(type) {
	case *arrowfile.Int64ColumnChunkReader:
		values := make([]int64, batch)
		_, n, err = chunk.ReadBatch(batch, values, levels, nil)
		// The nanoseconds may belong to a nested field of the same name.
		if t, ok := chunk.Descriptor().LogicalType().(schema.TimestampLogicalType); ok && t.TimeUnit() == schema.TimeUnitNanos {
			for i, v := range values[:n] {
				c.times[i] = time.Unix(0, v)
			}
		}
	case *arrowfile.Int96ColumnChunkReader:
		values := make([]arrow.Int96, batch)
		_, n, err = chunk.ReadBatch(batch, values, levels, nil)
		for i, v := range values[:n] {
			day := int64(binary.LittleEndian.Uint32(v[8:])) - julianEpoch
			c.times[i] = time.Unix(day*86400, int64(binary.LittleEndian.Uint64(v[:8])))
		}
	default:
		return fmt.Errorf("column %s is no timestamp", c.name)
	}
	c.times = c.times[:n]
	return err
}

func (c *nanoColumn) close() {
	if c.reader != nil {
		_ = c.reader.Close()
	}
}
