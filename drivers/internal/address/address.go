// Package address reads database URLs without ever quoting them in an error.
package address

import (
	"errors"
	"maps"
	"net"
	"net/url"
	"strings"
)

var errSyntax = errors.New("the database URL is malformed: write special characters of a password or option as %XX")

// Parse splits a URL and its options.
func Parse(raw string) (*url.URL, url.Values, error) {
	u, err := url.Parse(raw)
	// A bare / ? or # in a password moves the rest of it to where later errors would show it.
	if err != nil || u.Host == "" || strings.Contains(raw, "#") || strings.Contains(u.Path, "@") {
		return nil, nil, errSyntax
	}
	options, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, nil, errSyntax
	}
	for name := range options {
		if strings.Contains(name, "@") {
			return nil, nil, errSyntax
		}
	}
	return u, options, nil
}

// Take removes an option and returns its value.
func Take(options url.Values, name string) string {
	defer options.Del(name)
	return options.Get(name)
}

// TakeAnyCase is Take whatever the letter case of the name.
func TakeAnyCase(options url.Values, name string) string {
	defer maps.DeleteFunc(options, func(given string, _ []string) bool { return strings.EqualFold(given, name) })
	return Get(options, name)
}

// Has reports whether an option is given, in any letter case.
func Has(options url.Values, name string) bool {
	for given := range options {
		if strings.EqualFold(given, name) {
			return true
		}
	}
	return false
}

// Default sets an option that the user has not, in any letter case.
func Default(options url.Values, name, value string) {
	if !Has(options, name) {
		options.Set(name, value)
	}
}

// Force sets an option whatever the user gave, in any letter case.
func Force(options url.Values, name, value string) {
	TakeAnyCase(options, name)
	options.Set(name, value)
}

// Protocol takes the option `protocol`, which alone can turn TLS off.
func Protocol(options url.Values) (string, error) {
	switch protocol := Take(options, "protocol"); protocol {
	case "":
		return "https", nil
	case "https", "http":
		return protocol, nil
	}
	return "", errors.New("the URL's protocol must be https or http")
}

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
