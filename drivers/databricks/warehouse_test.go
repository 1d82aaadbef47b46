package databricks

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/ddrun/ddrun/drivers"
)

// fields is a Thrift struct by the field ids of TCLIService.
type fields map[int16]any

func (f fields) write(ctx context.Context, out thrift.TProtocol) {
	for id, value := range f {
		_ = out.WriteFieldBegin(ctx, "", kindOf(value), id)
		writeValue(ctx, out, value)
	}
	_ = out.WriteFieldStop(ctx)
}

func kindOf(value any) thrift.TType {
	return map[string]thrift.TType{
		"string": thrift.STRING, "int": thrift.I32, "int64": thrift.I64, "bool": thrift.BOOL,
		"databricks.fields": thrift.STRUCT, "databricks.list": thrift.LIST,
	}[fmt.Sprintf("%T", value)]
}

// list is a Thrift list, of structs if it is empty.
type list []any

func writeValue(ctx context.Context, out thrift.TProtocol, value any) {
	switch v := value.(type) {
	case fields:
		v.write(ctx, out)
	case list:
		_ = out.WriteListBegin(ctx, kindOf(append(v, fields{})[0]), len(v))
		for _, element := range v {
			writeValue(ctx, out, element)
		}
	case string:
		_ = out.WriteString(ctx, v)
	case int:
		_ = out.WriteI32(ctx, int32(v))
	case int64:
		_ = out.WriteI64(ctx, v)
	case bool:
		_ = out.WriteBool(ctx, v)
	}
}

// readStatement reads the text out of a call of ExecuteStatement.
func readStatement(ctx context.Context, in thrift.TProtocol) string {
	_, _, _, _ = in.ReadFieldBegin(ctx) // the request
	_, _, _, _ = in.ReadFieldBegin(ctx) // its session
	_ = in.Skip(ctx, thrift.STRUCT)
	_, _, _, _ = in.ReadFieldBegin(ctx)
	statement, _ := in.ReadString(ctx)
	return statement
}

// warehouse is a mock of a SQL warehouse, on which every statement succeeds after one poll.
type warehouse struct {
	mu    sync.Mutex
	calls map[string]int
	// faults lists, by call, what comes before a success: an HTTP status or an error's message.
	faults map[string][]any
	// run, if set, sees each statement, and may add to the reply or replace it.
	run func(statement string, reply fields)
}

func (m *warehouse) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	ctx := r.Context()
	wire := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransport(r.Body, w), nil)
	call, _, sequence, _ := wire.ReadMessageBegin(ctx)
	m.calls[call]++
	id := fields{1: "0123456789abcdef", 2: "secret"}
	reply := fields{1: fields{1: 0}}
	switch call {
	case "OpenSession":
		reply[2], reply[3] = 9, fields{1: id}
	case "ExecuteStatement":
		if reply[2] = (fields{1: id, 2: 0, 3: false}); m.run != nil {
			m.run(readStatement(ctx, wire), reply)
		}
	case "GetOperationStatus":
		reply[2] = 2 // finished
	}
	if faults := m.faults[call]; len(faults) > 0 {
		m.faults[call] = faults[1:]
		if status, ok := faults[0].(int); ok {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			return
		}
		reply = fields{1: fields{1: 3, 5: faults[0]}}
	}
	_ = wire.WriteMessageBegin(ctx, call, thrift.REPLY, sequence)
	fields{0: reply}.write(ctx, wire)
	_ = wire.Flush(ctx)
}

// expect starts the count of calls anew.
func (m *warehouse) expect(faults map[string][]any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls, m.faults = map[string]int{}, faults
}

func (m *warehouse) count(call string) int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.calls[call]
}

func newWarehouse(t *testing.T, options ...string) (*warehouse, drivers.Database) {
	m := &warehouse{calls: map[string]int{}}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	db, err := Open("databricks://token:t@" + server.Listener.Addr().String() + "/p?protocol=http" + strings.Join(options, ""))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return m, db
}

func connect(t *testing.T, db drivers.Database) drivers.Conn {
	t.Helper()
	conn, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

const noSession = "requirement failed: Session handle: SessionHandle [1] has not been initialized or had already closed."

func TestAStatementIsNeverSentAgain(t *testing.T) {
	m, db := newWarehouse(t)
	conn := connect(t, db)
	for _, fault := range []any{429, 502, 503, noSession} {
		m.expect(map[string][]any{"ExecuteStatement": {fault}})
		if err := conn.Exec(t.Context(), "INSERT"); err == nil || db.Classify(err).Class != drivers.Lost || m.count("ExecuteStatement") != 1 {
			t.Errorf("%v: sent %d times: %v", fault, m.count("ExecuteStatement"), err)
		}
	}
}

func TestAPollIsSentAgain(t *testing.T) {
	m, db := newWarehouse(t)
	conn := connect(t, db)
	m.expect(map[string][]any{"GetOperationStatus": {429, 503}})
	if err := conn.Exec(t.Context(), "INSERT"); err != nil || m.count("ExecuteStatement") != 1 || m.count("GetOperationStatus") != 3 {
		t.Errorf("called %v: %v", m.calls, err)
	}
}

func TestConnectingWaitsForTheWarehouse(t *testing.T) {
	m, db := newWarehouse(t)
	m.expect(map[string][]any{"OpenSession": {503, 503, 503, 503, 503, 503}, "ExecuteStatement": {noSession}})
	conn := connect(t, db)
	if m.count("ExecuteStatement") != 2 || m.count("CloseSession") != 1 {
		t.Errorf("a cold start took %v", m.calls)
	}
	m.expect(nil)
	if connect(t, db); m.count("ExecuteStatement") != 0 {
		t.Errorf("a second session took %v", m.calls)
	}
	m.expect(map[string][]any{"ExecuteStatement": {noSession, 503}})
	if err := conn.Exec(t.Context(), "INSERT"); err == nil {
		t.Fatal("no error")
	}
	if connect(t, db); m.count("ExecuteStatement") != 3 {
		t.Errorf("a restart took %v", m.calls)
	}
}

func TestConnectingDoesNotWaitOutOtherErrors(t *testing.T) {
	m, db := newWarehouse(t)
	m.expect(map[string][]any{"ExecuteStatement": {"[INSUFFICIENT_PERMISSIONS] no"}})
	if _, err := db.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), "INSUFFICIENT") || db.Classify(err).Class != drivers.Permanent {
		t.Errorf("got %v", err)
	}
}
