package oracle

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	goora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/network"

	"github.com/ddrun/ddrun/drivers"
)

func TestRemoteServersGetTLS(t *testing.T) {
	descriptor := url.QueryEscape("(DESCRIPTION=(ADDRESS=(PROTOCOL=tcp)(HOST=db.example)(PORT=1))(CONNECT_DATA=(SID=x)))")
	for address, want := range map[string]bool{
		"oracle://u:p@db.example/svc":                       true,
		"oracle://u:p@localhost/svc?server=db.example:1521": true,
		"oracle://u:p@db.example/svc?ENCRYPTION=requested":  true,
		"oracle://u:p@db.example/svc?ENCRYPTION=required":   false,
		"oracle://u:p@db.example/svc?ssl=false":             false,
		"oracle://u:p@:0/?connStr=" + descriptor:            false,
		"oracle://u:p@[::1]/svc":                            false,
	} {
		db, err := Open(address)
		if err != nil {
			t.Fatalf("%s: %v", address, err)
		}
		if config, _ := goora.ParseConfig(db.(*database).url); config.SSL != want || !config.SSLVerify {
			t.Errorf("%s: TLS %t, verified %t", address, config.SSL, config.SSLVerify)
		}
	}
}

func TestBadURLsNameTheCauseAndNotThePassword(t *testing.T) {
	for address, want := range map[string]string{
		"oracle://u:s3cret%@h/svc":                      "malformed",
		"oracle://u:s3cret@h":                           "service name",
		"oracle://u:s3cret@h/svc?SSL=yes":               "true or false",
		"oracle://u:s3cret@h/svc?ssl+verify=1":          "true or false",
		"oracle://u:s3cret@h/svc?colour=red":            "colour",
		"oracle://u:s3cret@h/svc?WALLET=" + t.TempDir(): "cwallet.sso",
	} {
		if _, err := Open(address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestAListenerThatHangsUpIsLost(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	first := make(chan byte, 1)
	go func() {
		if socket, err := listener.Accept(); err == nil {
			hello := make([]byte, 1)
			_, _ = io.ReadFull(socket, hello)
			first <- hello[0]
			_ = socket.Close()
		}
	}()
	db, err := Open("oracle://u:s3cret@" + listener.Addr().String() + "/svc?SSL=true")
	if err != nil {
		t.Fatal(err)
	}
	_, err = db.Connect(t.Context())
	if err == nil || db.Classify(err).Class != drivers.Lost || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
	if got := <-first; got != 22 {
		t.Errorf("the first byte is %d, not a TLS handshake", got)
	}
}

// The mock listener refuses twice as for an instance that is starting, and from then on as for an unknown service.
func TestConnectingWaitsOnlyForAnInstanceThatIsStarting(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer func() { _ = listener.Close() }()
	var calls atomic.Int32
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			reason := "(DESCRIPTION=(ERR=12528))"
			if calls.Add(1) > 2 {
				reason = "(DESCRIPTION=(ERR=12514))"
			}
			const refuse = 4
			_, _ = socket.Write(append([]byte{0, byte(12 + len(reason)), 0, 0, refuse, 0, 0, 0, 0, 0, 0, byte(len(reason))}, reason...))
			_, _ = io.Copy(io.Discard, socket)
			_ = socket.Close()
		}
	}()
	db := must(Open("oracle://u:p@" + listener.Addr().String() + "/svc"))
	if _, err := db.Connect(t.Context()); err == nil || db.Classify(err).Code != "ORA-12514" || calls.Load() != 3 {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func TestServerErrorsAreClassified(t *testing.T) {
	for code, want := range map[int]drivers.Fault{
		942:  {Class: drivers.Permanent, Code: "ORA-00942"},
		1017: {Class: drivers.Permanent, Code: "ORA-01017"},
		60:   {Class: drivers.Passing, Code: "ORA-00060"},
		8103: {Class: drivers.Passing, Code: "ORA-08103"},
		3113: {Class: drivers.Lost, Code: "ORA-03113"},
	} {
		if got := new(database).Classify(fmt.Errorf("step: %w", network.NewOracleError(code))); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAWrappedErrorIsClassifiedByItsCause(t *testing.T) {
	const parallel = "ORA-12801: error signaled in parallel query server P001\n"
	for message, want := range map[string]drivers.Fault{
		parallel + "ORA-01555: snapshot too old\n": {Class: drivers.Passing, Code: "ORA-01555"},
		parallel + "ORA-01722: invalid number\n":   {Class: drivers.Permanent, Code: "ORA-01722"},
		parallel:                                   {Class: drivers.Permanent, Code: "ORA-12801"},
	} {
		if got := new(database).Classify(&network.OracleError{ErrCode: 12801, ErrMsg: message}); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestRowsAreFetchedInBatches(t *testing.T) {
	for options, want := range map[string]int{"": 500, "?prefetch_rows=7": 7} {
		config := must(goora.ParseConfig(must(Open("oracle://u:p@localhost/svc" + options)).(*database).url))
		if config.PrefetchRows != want {
			t.Errorf("%q: got %d, want %d", options, config.PrefetchRows, want)
		}
	}
}

func TestOnlyLeadingCommentsAreDropped(t *testing.T) {
	const query = "SELECT /*+ hint */ '--' FROM DUAL -- end"
	if got := bare("-- the entity's rows\n /* \"a\n*/\n" + query); got != query {
		t.Errorf("got %q", got)
	}
}

func batches(charset int, rows ...drivers.Row) (got [][]any, err error) {
	err = inBatches(func(emit func(drivers.Row) error) error {
		for _, row := range rows {
			if err := emit(row); err != nil {
				return err
			}
		}
		return nil
	}, 2, charset, func(values []any) error {
		got = append(got, values)
		return nil
	})
	return got, err
}

func row(a, b string) drivers.Row {
	return drivers.Row{{String: a, Valid: true}, {String: b, Valid: true}}
}

func TestIngestBindsArraysAndLongTextAlone(t *testing.T) {
	long := strings.Repeat("é", 2001)
	got, err := batches(al32utf8, row("1", "😀"), row("2", long), drivers.Row{{String: "3", Valid: true}, {String: "stale"}})
	want := [][]any{{"2", goora.Clob{String: long, Valid: true}}, {[]string{"1", "3"}, []string{"😀", ""}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestIngestRefusesWhatTheCharacterSetLacks(t *testing.T) {
	const we8mswin1252 = 178
	_, err := batches(we8mswin1252, row("1", "é€"), row("2", "Ł"))
	if !errors.Is(err, drivers.ErrBadData) || !strings.Contains(err.Error(), "row 2, column 2") {
		t.Errorf("got %v", err)
	}
}
