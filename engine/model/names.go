package model

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var closingQuote = map[byte]string{'"': `"`, '`': "`", '[': "]"}

// ParseName splits a name of one to three parts at its dots. A part may be quoted as "a", [a] or
// `a`, with the closing mark doubled inside. Errors do not repeat the text.
func ParseName(text string) ([]Ident, error) {
	var parts []Ident
	for rest, more := text, true; more; {
		part, after, err := cutIdent(strings.TrimSpace(rest))
		if err == nil {
			err = checkName(part.Text)
		}
		if err != nil {
			return nil, err
		}
		if parts = append(parts, part); len(parts) > 3 {
			return nil, errors.New("the name has more than three parts; write [database.][schema.]table")
		}
		if rest, more = strings.CutPrefix(strings.TrimSpace(after), "."); !more && rest != "" {
			return nil, errors.New("text follows a quoted name; put a dot between the parts")
		}
	}
	return parts, nil
}

func cutIdent(text string) (id Ident, rest string, err error) {
	if text == "" || closingQuote[text[0]] == "" {
		name, _, _ := strings.Cut(text, ".")
		return Ident{Text: strings.TrimSpace(name)}, text[len(name):], nil
	}
	quote := closingQuote[text[0]]
	for i := 1; i < len(text); i++ {
		if text[i] != quote[0] {
			continue
		}
		if i++; !strings.HasPrefix(text[i:], quote) {
			return Ident{strings.ReplaceAll(text[1:i-1], quote+quote, quote), true}, text[i:], nil
		}
	}
	return Ident{}, "", fmt.Errorf("a quote is never closed; add the closing %s", quote)
}

// unquote reads a name of one part. Text that is not quoted as a whole is taken as it stands.
func unquote(text string) Ident {
	if id, rest, err := cutIdent(text); err == nil && id.Quoted && rest == "" {
		return id
	}
	return Ident{Text: text}
}

func checkName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a name is empty; fill it in")
	case strings.Contains(name, "://"):
		// Names are printed in logs and in SQL, where a password must not end up.
		return errors.New("a URL stands where a name belongs; move it to database")
	case hasControl(name):
		return errors.New("a name holds a line break or another control character; remove it")
	case utf8.RuneCountInString(name) > maxNameLength:
		return fmt.Errorf("a name is longer than the limit of %d characters; shorten it", maxNameLength)
	}
	return nil
}

func hasControl(s string) bool { return strings.ContainsFunc(s, unicode.IsControl) }

// fold gives names that differ only in letter case the same spelling.
func fold(s string) string { return strings.ToLower(strings.ToUpper(s)) }

// HasName reports whether a name is among some, in any letter case.
func HasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?") }

// matchGlob knows * and ? alone, since brackets, slashes and backslashes occur in column names.
func matchGlob(pattern, name string) bool {
	// Neither side can hold a NUL, so it stands in for the slash at which path.Match stops.
	ok, _ := path.Match(globLiterals.Replace(fold(pattern)), strings.ReplaceAll(fold(name), "/", "\x00"))
	return ok
}

var globLiterals = strings.NewReplacer(`\`, `\\`, "[", `\[`, "/", "\x00")
