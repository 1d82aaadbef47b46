package bulk

import (
	"bytes"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/ddrun/ddrun/drivers"
)

const (
	// groupBytes bounds the memory that the rows of a row group take, counting cellBytes for each value.
	groupBytes = 16 << 20
	cellBytes  = 26
)

// parquetEncoder writes columns of nullable text.
type parquetEncoder struct {
	out io.Writer
	// The writer fills encoded and not the file, since it panics if some of its writes fail.
	writer  *file.Writer
	encoded bytes.Buffer
	group   []column
	bytes   int
}

type column struct {
	values []parquet.ByteArray
	// present has a 1 for each row that has a value, and a 0 for each NULL.
	present []int16
}

// newParquet keeps to the format's first version and its plain encoding, which every reader knows.
func newParquet(out io.Writer, columns []string) Encoder {
	fields := make(schema.FieldList, len(columns))
	for i, name := range columns {
		fields[i] = schema.MustPrimitive(schema.NewPrimitiveNodeLogical(
			name, parquet.Repetitions.Optional, schema.StringLogicalType{}, parquet.Types.ByteArray, -1, -1))
	}
	root := schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, -1))
	e := &parquetEncoder{out: out, group: make([]column, len(columns))}
	e.writer = file.NewParquetWriter(&e.encoded, root, file.WithWriterProps(parquet.NewWriterProperties(
		parquet.WithVersion(parquet.V1_0), parquet.WithCompression(compress.Codecs.Snappy),
		parquet.WithDictionaryDefault(false), parquet.WithStats(false))))
	return e
}

func (e *parquetEncoder) Write(row drivers.Row) error {
	for i, v := range row {
		c := &e.group[i]
		if e.bytes += len(v.String) + cellBytes; v.Valid {
			c.values, c.present = append(c.values, parquet.ByteArray(v.String)), append(c.present, 1)
		} else {
			c.present = append(c.present, 0)
		}
	}
	if e.bytes < groupBytes {
		return nil
	}
	return e.writeGroup()
}

func (e *parquetEncoder) writeGroup() error {
	if e.bytes == 0 {
		return nil
	}
	group := e.writer.AppendRowGroup()
	for _, c := range e.group {
		chunk, err := group.NextColumn()
		if err == nil {
			_, err = chunk.(*file.ByteArrayColumnChunkWriter).WriteBatch(c.values, c.present, nil)
		}
		if err != nil {
			return err
		}
	}
	clear(e.group)
	e.bytes = 0
	return errors.Join(group.Close(), e.drain())
}

func (e *parquetEncoder) Finish() error {
	if err := e.writeGroup(); err != nil {
		return err
	}
	return errors.Join(e.writer.Close(), e.drain())
}

func (e *parquetEncoder) drain() error {
	_, err := e.encoded.WriteTo(e.out)
	return err
}
