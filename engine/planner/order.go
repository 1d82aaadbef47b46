package planner

import (
	"regexp"
	"strings"
)

var (
	orderTerm = regexp.MustCompile(`(?is)^(.*?)(\s+(?:asc|desc))?(\s+nulls\s+(?:first|last))?$`)
	sqlToken  = regexp.MustCompile(`'[^']*'|"[^"]*"|[(),]|[^'"(),]+|.`)
)

// nullsLast makes NULL lose under a user's ORDER BY, which platforms disagree about.
func nullsLast(order string) string {
	terms, depth := []string{""}, 0
	for _, token := range sqlToken.FindAllString(order, -1) {
		if depth += map[string]int{"(": 1, ")": -1}[token]; token == "," && depth == 0 {
			terms = append(terms, "")
		} else {
			terms[len(terms)-1] += token
		}
	}
	for i, term := range terms {
		m := orderTerm.FindStringSubmatch(strings.TrimSpace(term))
		direction := when(strings.HasSuffix(strings.ToLower(m[3]), "first"), " DESC")
		terms[i] = oneIf("("+userSQL(m[1])+") IS NULL") + direction + ", " + userSQL(m[1]) + m[2]
	}
	return strings.Join(terms, ", ")
}
