package address

import (
	"net"
	"net/url"
	"strings"
)

// Get returns an option's value whatever the letter case of its name, or else "".
func Get(options url.Values, name string) string {
	for given, values := range options {
		if strings.EqualFold(given, name) {
			return values[0]
		}
	}
	return ""
}

// Loopback reports whether host is this machine.
func Loopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
