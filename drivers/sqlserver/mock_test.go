package sqlserver

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"testing"
	"unicode/utf16"
)

// The TDS message types that the mock tells apart.
const (
	batchMessage     = 1
	attentionMessage = 6
	bulkMessage      = 7
	loginMessage     = 16
	preloginMessage  = 18
)

// mock speaks just enough TDS, without TLS, for the real client to log in. It shows how the client
// behaves on the wire and runs no SQL: answer gets each later message and replies through send.
func mock(t *testing.T, answer func(kind byte, body []byte, send func(last bool, tokens ...[]byte)) (stay bool)) string {
	return serve(t, func(kind byte, body []byte, send sender) bool {
		switch kind {
		case preloginMessage:
			send(true, prelogin(noEncryption))
		case loginMessage:
			send(true, loginAccepted, done(0))
		default:
			return answer(kind, body, send)
		}
		return true
	})
}

var loginAccepted = sized(0xAD, []byte{1, 0x74, 0, 0, 4, 0, 15, 0, 0, 0})

// What a server says of encryption before the login.
const (
	encryption   = 1
	noEncryption = 2
)

func prelogin(encryption byte) []byte { return []byte{1, 0, 6, 0, 1, 0xFF, encryption} }

// serve hands answer every message of one session after another, those of the login too.
func serve(t *testing.T, answer func(kind byte, body []byte, send sender) (stay bool)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	session := func(socket net.Conn) {
		defer func() { _ = socket.Close() }()
		send := func(last bool, tokens ...[]byte) {
			body := bytes.Join(tokens, nil)
			header := []byte{4, 0, byte((len(body) + 8) >> 8), byte(len(body) + 8), 0, 0, 1, 0}
			if last {
				header[1] = 1
			}
			_, _ = socket.Write(append(header, body...))
		}
		for stay := true; stay; {
			kind, body := receive(socket)
			stay = kind != 0 && answer(kind, body, send)
		}
	}
	go func() {
		for socket, err := listener.Accept(); err == nil; socket, err = listener.Accept() {
			session(socket)
		}
	}()
	return listener.Addr().String()
}

func receive(socket io.Reader) (kind byte, body []byte) {
	for header := make([]byte, 8); header[1]&1 == 0; kind = header[0] {
		if _, err := io.ReadFull(socket, header); err != nil {
			return 0, nil
		}
		part := make([]byte, binary.BigEndian.Uint16(header[2:])-8)
		if _, err := io.ReadFull(socket, part); err != nil {
			return 0, nil
		}
		body = append(body, part...)
	}
	return kind, body
}

func wide(s string) []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(s)))
	return b
}

func sized(token byte, body []byte) []byte {
	return append(binary.LittleEndian.AppendUint16([]byte{token}, uint16(len(body))), body...)
}

func done(status byte) []byte { return append([]byte{0xFD, status}, make([]byte, 11)...) }

func failure(number uint32, severity byte) []byte {
	body := append(binary.LittleEndian.AppendUint32(nil, number), 1, severity)
	return sized(0xAA, append(body, make([]byte, 8)...))
}

// textColumn describes a result of one nullable nvarchar(100) column.
func textColumn(name string) []byte {
	return append([]byte{0x81, 1, 0, 0, 0, 0, 0, 1, 0, 0xE7, 200, 0, 9, 4, 0xD0, 0, 0x34, byte(len(name))}, wide(name)...)
}

func textRow(value string) []byte { return sized(0xD1, wide(value)) }
