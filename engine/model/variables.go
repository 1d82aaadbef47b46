package model

import (
	"errors"
	"regexp"
	"strings"
)

var reference = regexp.MustCompile(`\$\$\{|\$\{(?:([A-Za-z_]\w*)(:-(?:[^{}]|\{load_\w+\})*)?\})?`)

// expand replaces ${VAR} and ${VAR:-default}, and names the variables that are not set. What a
// variable holds is never expanded again.
func expand(text string, getenv func(string) (string, bool)) (expanded string, unset []string, err error) {
	if !strings.Contains(text, "${") {
		return text, nil, nil
	}
	expanded = reference.ReplaceAllStringFunc(text, func(ref string) string {
		if ref == "$${" {
			return "${"
		}
		m := reference.FindStringSubmatch(ref)
		if m[1] == "" {
			err = errors.New("a ${ starts no variable; write ${VAR} or ${VAR:-default}, or $${ for the two characters")
			return ref
		}
		value, ok := getenv(m[1])
		if fallback, has := strings.CutPrefix(m[2], ":-"); has && value == "" {
			return fallback
		}
		if !ok {
			unset = append(unset, m[1])
			return ref
		}
		return value
	})
	return expanded, unset, err
}
