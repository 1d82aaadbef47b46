//go:build platforms

package standins

import (
	"bytes"
	"context"
	"io"

	"github.com/apache/thrift/lib/go/thrift"
)

// record is a Thrift struct read without its schema, which the Databricks client keeps internal.
type record map[int16]field

// field holds a nested record, or the encoded bytes of any other value.
type field struct {
	kind   thrift.TType
	record record
	raw    []byte
}

func nested(r record) field { return field{kind: thrift.STRUCT, record: r} }

func (f field) number() (n int64) {
	for _, b := range f.raw {
		n = n<<8 | int64(b)
	}
	return n
}

// message is one call or reply.
type message struct {
	name     string
	kind     thrift.TMessageType
	sequence int32
	body     record
}

func protocol(buffer *bytes.Buffer) thrift.TProtocol {
	return thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: buffer}, nil)
}

func decode(ctx context.Context, from io.Reader) (m message, err error) {
	var buffer bytes.Buffer
	if _, err = buffer.ReadFrom(from); err != nil {
		return m, err
	}
	if m.name, m.kind, m.sequence, err = protocol(&buffer).ReadMessageBegin(ctx); err == nil {
		m.body, err = decodeRecord(ctx, &buffer)
	}
	return m, err
}

func decodeRecord(ctx context.Context, buffer *bytes.Buffer) (record, error) {
	r, in := record{}, protocol(buffer)
	for {
		_, kind, id, err := in.ReadFieldBegin(ctx)
		if err != nil || kind == thrift.STOP {
			return r, err
		}
		f, rest := field{kind: kind}, buffer.Bytes()
		if kind == thrift.STRUCT {
			f.record, err = decodeRecord(ctx, buffer)
		} else {
			err = in.Skip(ctx, kind)
			f.raw = rest[:len(rest)-buffer.Len()]
		}
		if r[id] = f; err != nil {
			return r, err
		}
	}
}

func (m message) encode(ctx context.Context) *bytes.Buffer {
	var buffer bytes.Buffer
	_ = protocol(&buffer).WriteMessageBegin(ctx, m.name, m.kind, m.sequence) // memory takes any write
	m.body.encode(&buffer)
	return &buffer
}

func (r record) encode(buffer *bytes.Buffer) {
	for id, f := range r {
		buffer.Write([]byte{byte(f.kind), byte(id >> 8), byte(id)})
		if buffer.Write(f.raw); f.kind == thrift.STRUCT {
			f.record.encode(buffer)
		}
	}
	buffer.WriteByte(thrift.STOP)
}
