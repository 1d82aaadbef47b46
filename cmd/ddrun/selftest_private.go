package main

import (
	"net"
	"net/url"
	"os"
	"os/user"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// privateNames keeps out of a bug report what tells whose warehouse it is. Secrets are gone by then.
type privateNames struct{ names []string }

const hidden = "<hidden>"

var (
	// namingOption matches the options of any client whose values name a host, a login, a place or a file.
	namingOption = regexp.MustCompile(`(?i)(host|server|partner|user|uid|account|database|dbname|catalog|schema|warehouse|role|service|realm|spn|` +
		`\bid|clientid|name|volume|onelake|wallet|file|path|dir|directory|cert|certificate)$`)
	// descriptorName finds the names in an Oracle connect descriptor.
	descriptorName = regexp.MustCompile(`(?i)\(\s*(?:HOST|SERVICE_NAME|SID)\s*=\s*([^()\s]+)`)
	// address matches a URL, a mail address, an IPv6 address and a host that could not be resolved.
	address = regexp.MustCompile(`\b[a-z][a-z0-9+-]*://[^\s"'` + "`" + `]+|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\[[[:xdigit:]]*:[[:xdigit:]]*:[[:xdigit:]:.]*\]|\blookup [\w.-]+(?: on|:)`)
	// dotted matches what may be an IPv4 address or a host that a server redirected to, but also a qualified name.
	dotted   = regexp.MustCompile(`[\w-]+(?:\.[\w-]+)+(?::\d+)?`)
	hostLike = regexp.MustCompile(`(?i)\.(com|net|org|io|cloud|local|internal|example)$|:\d+$`)
)

// privateNamesOf collects the names in a database URL, and those of this machine and its user.
func privateNamesOf(databaseURL string) *privateNames {
	p := &privateNames{}
	location, query, _ := strings.Cut(strings.TrimSpace(databaseURL), "?")
	scheme, location, _ := strings.Cut(location, ":")
	if strings.EqualFold(scheme, "duckdb") {
		p.add(strings.TrimPrefix(location, "//"))
	} else {
		p.addLocation(strings.TrimPrefix(location, "//"))
	}
	options, _ := url.ParseQuery(query) // the driver has accepted it
	for name, values := range options {
		for _, value := range values {
			if namingOption.MatchString(name) {
				p.add(value)
			}
			for _, m := range descriptorName.FindAllStringSubmatch(value, -1) {
				p.add(m[1])
			}
		}
	}
	host, _ := os.Hostname()
	home, _ := os.UserHomeDir()
	dir, _ := os.Getwd()
	p.add(host, home, dir, os.Getenv("PGHOST"), os.Getenv("PGUSER"), os.Getenv("PGDATABASE"))
	if current, err := user.Current(); err == nil {
		p.add(current.Username[strings.LastIndex(current.Username, `\`)+1:])
	}
	return p
}

// addLocation reads USER:PASSWORD@HOSTS/PATH. net/url would refuse some of Postgres' lists of hosts.
func (p *privateNames) addLocation(location string) {
	authority, path, _ := strings.Cut(location, "/")
	at := strings.LastIndex(authority, "@")
	login, _, _ := strings.Cut(authority[:max(at, 0)], ":")
	names := []string{login, path}
	if strings.Count(path, "/") == 1 { // a database and its schema; a longer path is an API's
		names = append(names, strings.Split(path, "/")...)
	}
	for host := range strings.SplitSeq(authority[at+1:], ",") {
		names = append(names, (&url.URL{Host: host}).Hostname())
	}
	for _, name := range names {
		if name, _ = url.PathUnescape(name); name != "token" { // that is no user, but says what the password is
			p.add(name)
			p.add(strings.FieldsFunc(name, func(r rune) bool { return r == '@' || r == '\\' })...)
		}
	}
}

func (p *privateNames) add(names ...string) {
	for _, name := range names {
		if strings.ContainsFunc(name, isWordRune) {
			p.names = append(p.names, strings.ToValidUTF8(name, "\ufffd"))
		}
	}
	slices.SortFunc(p.names, func(a, b string) int { return len(b) - len(a) })
}

// hide masks the known names as whole words in any letter case, and whatever looks like an address.
func (p *privateNames) hide(text string) string {
	text = address.ReplaceAllString(text, hidden)
	text = dotted.ReplaceAllStringFunc(text, func(name string) string {
		if net.ParseIP(name) != nil || hostLike.MatchString(name) {
			return hidden
		}
		return name
	})
	for _, name := range p.names {
		text = hideWord(text, name)
	}
	return text
}

// hideWord finds a word's ends by itself, since those of regexp know only ASCII.
func hideWord(text, word string) string {
	for _, at := range slices.Backward(regexp.MustCompile("(?i)"+regexp.QuoteMeta(word)).FindAllStringIndex(text, -1)) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		after, _ := utf8.DecodeRuneInString(text[at[1]:])
		if !isWordRune(before) && !isWordRune(after) {
			text = text[:at[0]] + hidden + text[at[1]:]
		}
	}
	return text
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
