package main

import (
	"io"
	"net"
	"net/url"
	"sync/atomic"

	"github.com/ddrun/ddrun/integration/peers"
)

// meter passes connections on to a server, and counts the bytes in both directions.
func meter(server peers.Database) (_ peers.Database, moved *atomic.Int64, stop func(), err error) {
	address, err := url.Parse(string(server))
	if err != nil {
		return "", nil, nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, nil, err
	}
	behind, moved := address.Host, new(atomic.Int64)
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, io.TeeReader(from, counter{moved}))
		_ = to.Close()
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if upstream, err := net.Dial("tcp", behind); err != nil {
				_ = client.Close()
			} else {
				go pass(client, upstream)
				go pass(upstream, client)
			}
		}
	}()
	address.Host = listener.Addr().String()
	return peers.Database(address.String()), moved, func() { _ = listener.Close() }, nil
}

type counter struct{ n *atomic.Int64 }

func (c counter) Write(p []byte) (int, error) {
	c.n.Add(int64(len(p)))
	return len(p), nil
}
