//go:build platforms

package standins

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net/http"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
)

// thriftProxy makes the Thrift server at this URL answer as Databricks' does, as far as its client
// can tell. Numbers are field ids of TCLIService: a call's request is field 1, a reply's response 0.
type thriftProxy string

// intercept, if set, sees each statement on its way to Spark, and drops it by returning an error.
var intercept atomic.Pointer[func(statement string) error]

func (p thriftProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx := context.WithoutCancel(r.Context())
	call, err := decode(ctx, r.Body)
	var reply message
	if err == nil {
		reply, err = p.answer(ctx, call)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	_, _ = reply.encode(ctx).WriteTo(w)
}

func (p thriftProxy) answer(ctx context.Context, call message) (message, error) {
	request := call.body[1].record
	if call.name == "OpenSession" {
		request[1] = field{kind: thrift.I32, raw: []byte{0, 0, 0, 9}} // the protocol that sends columns
	}
	if see := intercept.Load(); see != nil && call.name == "ExecuteStatement" {
		if err := (*see)(string(request[2].raw[4:])); err != nil {
			return message{}, err
		}
	}
	isStaging := false
	if call.name == "ExecuteStatement" {
		var statement string
		statement, isStaging = stagingQuery(withLocalFiles(primaryKey.ReplaceAllString(string(request[2].raw[4:]), "")))
		request[2] = field{kind: thrift.STRING, raw: append(binary.BigEndian.AppendUint32(nil, uint32(len(statement))), statement...)}
	}
	reply, err := p.forward(ctx, call)
	response := reply.body[0].record
	if err != nil || response == nil {
		return reply, err
	}
	switch call.name {
	case "GetOperationStatus":
		if text, failed := response[5]; failed {
			response[1281] = text
		}
	case "FetchResults": // Spark never says that there are more rows
		if rowCount(response[3].record) == request[3].number() {
			response[2] = field{kind: thrift.BOOL, raw: []byte{1}}
		}
	case "ExecuteStatement":
		if handle, started := response[2]; started && isStaging {
			response[1281], err = p.stagingResults(ctx, handle)
		} else if started {
			response[1281], err = p.directResults(ctx, handle)
		}
	}
	return reply, err
}

// primaryKey is what Unity Catalog only records, and Spark refuses.
var primaryKey = regexp.MustCompile(`,\s*CONSTRAINT \S+ PRIMARY KEY \([^)]*\)`)

// finished is the state of a statement that succeeded.
const finished = 2

// directResults holds the reply for up to five seconds, so that a short statement needs no poll.
func (p thriftProxy) directResults(ctx context.Context, handle field) (field, error) {
	call := message{name: "GetOperationStatus", kind: thrift.CALL, body: record{1: nested(record{1: handle})}}
	for deadline := time.Now().Add(5 * time.Second); ; {
		reply, err := p.answer(ctx, call) // Spark itself waits a little for the statement
		state := reply.body[0].record[2].number()
		if running := state == 0 || state == 1 || state == 7; err != nil || !running || time.Now().After(deadline) {
			direct := record{1: reply.body[0]}
			if !running && state != finished { // the client would ask a failed statement for its columns
				direct[2] = nested(record{1: reply.body[0].record[1]})
			}
			return nested(direct), err
		}
	}
}

// rowCount is the length of a row set's first column, a list that holds the values in field 1.
func rowCount(rowSet record) int64 {
	// Before it: the header of the columns (5 bytes), two field headers (6) and its element type.
	if columns := rowSet[3].raw; len(columns) >= 16 {
		return int64(binary.BigEndian.Uint32(columns[12:]))
	}
	return 0
}

func (p thriftProxy) forward(ctx context.Context, call message) (message, error) {
	reply, err := p.post(ctx, call.encode(ctx))
	if err != nil {
		return message{}, err
	}
	return decode(ctx, bytes.NewReader(reply))
}

// post sends Spark an encoded call, and returns the encoded reply.
func (p thriftProxy) post(ctx context.Context, call io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(p), call)
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth("ddrun", "unused")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	return io.ReadAll(response.Body)
}
