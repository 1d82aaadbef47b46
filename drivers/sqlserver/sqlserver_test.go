package sqlserver

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/microsoft/go-mssqldb/msdsn"

	"github.com/ddrun/ddrun/drivers"
)

func TestRemoteServersAreEncryptedAndVerified(t *testing.T) {
	for url, want := range map[string]struct{ encrypted, verified bool }{
		"sqlserver://u:p@db.example?database=d":                      {true, true},
		"sqlserver://u:p@db.example/":                                {true, true},
		"sqlserver://u:p@localhost?failoverpartner=db.example":       {true, true},
		"fabric://w.example?database=d&fedauth=ActiveDirectoryAzCli": {true, true},
		"sqlserver://u:p@db.example?TrustServerCertificate=true":     {true, false},
		"sqlserver://u:p@db.example?Encrypt=false":                   {false, true},
		"sqlserver://u:p@127.0.0.1:1433":                             {false, false},
	} {
		dsn, _, err := clientURL(url)
		if err != nil {
			t.Fatalf("%s: %v", url, err)
		}
		config, err := msdsn.Parse(dsn)
		if err != nil {
			t.Fatalf("%s: %v", url, err)
		}
		encrypted, verified := config.Encryption == msdsn.EncryptionRequired, !config.TLSConfig.InsecureSkipVerify
		if encrypted != want.encrypted || verified != want.verified {
			t.Errorf("%s: encrypted %t, verified %t", url, encrypted, verified)
		}
	}
}

func TestBadURLsNameTheCauseAndNotThePassword(t *testing.T) {
	for url, want := range map[string]string{
		"sqlserver://u:s3cret%zz@h":                              "malformed",
		"sqlserver://u:12/s3cret@h":                              "malformed",
		"sqlserver://u:12#s3cret@h":                              "malformed",
		"sqlserver://u:12?s3cret@h":                              "malformed",
		"sqlserver://h?password=s3cret;encrypt=true":             "malformed",
		"sqlserver://u:s3cret@":                                  "malformed",
		"sqlserver://u:s3cret@h:1433/sales":                      "?database=",
		"sqlserver://u:s3cret@h?encrypt=maybe":                   "encrypt",
		"sqlserver://u:s3cret@h?onelake=x":                       "fabric://",
		"fabric://u:s3cret@h?database=d":                         "Entra ID",
		"fabric://u:s3cret@h?fedauth=ActiveDirectoryAzCli":       "?database=",
		"fabric://u:s3cret@h?database=d&fedauth=ActiveDirectory": "authentication type",
	} {
		if _, err := Open(url); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}

type sender = func(last bool, tokens ...[]byte)

func connect(t *testing.T, answer func(kind byte, body []byte, send sender) bool) (drivers.Database, drivers.Conn) {
	db, err := Open("sqlserver://u:p@" + mock(t, answer) + "?encrypt=disable")
	if err != nil {
		t.Fatal(err)
	}
	session, err := db.Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = session.Close(), db.Close() })
	return db, session
}

func TestServerErrorsAreClassified(t *testing.T) {
	for want, reply := range map[drivers.Fault][][]byte{
		{Class: drivers.Permanent, Code: "208"}: {failure(208, 16), failure(3621, 10)},
		{Class: drivers.Passing, Code: "1205"}:  {failure(1205, 13), failure(3621, 10)},
		{Class: drivers.Passing, Code: "24556"}: {failure(24556, 16)},
		{Class: drivers.Lost, Code: "40613"}:    {failure(40613, 17)},
		{Class: drivers.Lost, Code: "9001"}:     {failure(9001, 21)},
	} {
		db, session := connect(t, func(_ byte, _ []byte, send sender) bool {
			send(true, append(reply, done(2))...)
			return true
		})
		if got := db.Classify(session.Exec(t.Context(), "SELECT 1")); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestFailedLoginsAreClassified(t *testing.T) {
	for want, reply := range map[drivers.Fault][][]byte{
		{Class: drivers.Permanent, Code: "18456"}: {failure(18456, 14)},
		{Class: drivers.Lost, Code: "4060"}:       {failure(4060, 11), failure(18456, 14)},
		{Class: drivers.Lost, Code: "926"}:        {failure(926, 14), failure(18456, 14)},
	} {
		got := failToConnect(t, "encrypt=disable", func(kind byte, _ []byte, send sender) bool {
			if kind == preloginMessage {
				send(true, prelogin(noEncryption))
			} else {
				send(true, append(reply, done(2))...)
			}
			return true
		})
		if got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestConnectingWaitsForADatabaseThatResumes(t *testing.T) {
	refusals := [][][]byte{{failure(40613, 17), done(2)}, {failure(4060, 11), failure(922, 14), failure(18456, 14), done(2)}}
	var logins atomic.Int32
	db, err := Open("sqlserver://u:p@" + serve(t, func(kind byte, _ []byte, send sender) bool {
		if kind == preloginMessage {
			send(true, prelogin(noEncryption))
		} else if n := int(logins.Add(1)); n <= len(refusals) {
			send(true, refusals[n-1]...)
			return false
		} else {
			send(true, loginAccepted, done(0))
		}
		return true
	}) + "?encrypt=disable")
	if err != nil {
		t.Fatal(err)
	}
	session, err := db.Connect(t.Context())
	if err != nil || logins.Load() != 3 || errors.Join(session.Close(), db.Close()) != nil {
		t.Errorf("got %v after %d logins", err, logins.Load())
	}
}

func TestAHandshakeIsLostOnlyIfItIsCut(t *testing.T) {
	for _, cut := range []bool{true, false} {
		greeted := false
		got := failToConnect(t, "encrypt=true", func(_ byte, _ []byte, send sender) bool {
			if !greeted {
				greeted = true
				send(true, prelogin(encryption))
				return true
			}
			if !cut {
				send(true, []byte("no TLS here"))
			}
			return !cut
		})
		if (got.Class == drivers.Lost) != cut {
			t.Errorf("cut %t: got %v", cut, got)
		}
	}
}

func failToConnect(t *testing.T, options string, answer func(kind byte, body []byte, send sender) bool) drivers.Fault {
	db, err := Open("sqlserver://u:p@" + serve(t, answer) + "?" + options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err = db.Connect(t.Context()); err == nil {
		t.Fatal("it connected")
	}
	return db.Classify(err)
}

// A result that ends quietly would look like a source whose other rows were deleted.
func TestAConnectionLostAmidRowsIsAnError(t *testing.T) {
	db, session := connect(t, func(_ byte, _ []byte, send sender) bool {
		send(false, textColumn("a"), textRow("first"))
		return false
	})
	err := session.Query(t.Context(), "SELECT a FROM t", func(drivers.Row) error { return nil })
	if err == nil || db.Classify(err).Class != drivers.Lost {
		t.Errorf("got %v", err)
	}
}

func TestCancellingReachesTheServerAndKeepsTheSession(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	attentions := make(chan bool, 1)
	_, session := connect(t, func(kind byte, body []byte, send sender) bool {
		switch {
		case kind == attentionMessage:
			attentions <- true
			send(true, done(0x20))
		case bytes.Contains(body, wide("WAITFOR")):
			cancel()
		default:
			send(true, done(0))
		}
		return true
	})
	if err := session.Exec(ctx, "WAITFOR DELAY '01:00'"); !errors.Is(err, context.Canceled) || len(attentions) != 1 {
		t.Errorf("got %v after %d attentions", err, len(attentions))
	}
	if err := session.Exec(t.Context(), "SELECT 1"); err != nil {
		t.Error(err)
	}
}

func TestIngestKeepsNullApartFromEmptyAndEndsItsMessageOnFailure(t *testing.T) {
	bulk := make(chan []byte, 1)
	_, session := connect(t, func(kind byte, body []byte, send sender) bool {
		if kind == attentionMessage { // the client may cancel the rest of the column query's reply
			send(true, done(0x20))
			return true
		}
		if kind == bulkMessage {
			bulk <- body
		}
		if kind == batchMessage && bytes.Contains(body, wide("select * from [#in]")) {
			send(false, textColumn("a]b"))
		}
		send(true, done(0))
		return true
	})
	broken := errors.New("broken source")
	err := session.Ingest(t.Context(), "[#in]", []string{"[a]]b]"}, func(emit func(drivers.Row) error) error {
		return errors.Join(emit(drivers.Row{{String: "é😀", Valid: true}}), emit(drivers.Row{{Valid: true}}), emit(drivers.Row{{}}), broken)
	})
	if err == nil || err.Error() != broken.Error() {
		t.Fatalf("got %v", err)
	}
	want := bytes.Join([][]byte{textRow("é😀"), textRow(""), {0xD1, 0xFF, 0xFF}, done(0)}, nil)
	if got := <-bulk; !bytes.HasSuffix(got, want) {
		t.Errorf("sent % x, want it to end in % x", got, want)
	}
}
