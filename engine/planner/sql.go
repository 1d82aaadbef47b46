package planner

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// nl is a line break of our own. Marking it lets indent leave the line breaks in users' SQL and
// literals alone; finish removes the marks.
const nl = "\x00\n"

const lineWidth = 96

func finish(sql string) string { return strings.ReplaceAll(sql, nl, "\n") }

func indent(sql string) string { return strings.ReplaceAll(sql, nl, nl+"  ") }

// sub makes a query usable after FROM.
func sub(query string) string { return "(" + indent(nl+query) + nl + ")" }

// join puts short lists on one line and long ones on a line each.
func join(parts []string, short, long string) string {
	if line := strings.Join(parts, short); len(line) <= lineWidth && !strings.Contains(line, nl) {
		return line
	}
	return strings.Join(parts, long)
}

// list fills lines with short items, and gives each long one its own.
func list(parts []string) string {
	var out strings.Builder
	used := 0
	for i, part := range parts {
		size := len(part)
		if size > lineWidth/3 {
			size = lineWidth
		}
		if used += size + 2; i > 0 && used > lineWidth {
			out.WriteString("," + nl)
			used = size + 2
		} else if i > 0 {
			out.WriteString(", ")
		}
		out.WriteString(part)
	}
	return indent(out.String())
}

func selectFrom(columns []string, from string, where ...string) string {
	query := "SELECT " + list(columns) + nl + "FROM " + from
	if condition := and(where...); condition != "" {
		query += nl + "WHERE " + condition
	}
	return query
}

func distinct(query string) string { return "SELECT DISTINCT " + strings.TrimPrefix(query, "SELECT ") }

func groupBy(query string, columns []string) string { return query + nl + "GROUP BY " + list(columns) }

// given drops the empty parts, so that optional ones need no branch.
func given(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

// when is part if the condition holds, and else empty.
func when(condition bool, part string) string {
	if condition {
		return part
	}
	return ""
}

func and(conditions ...string) string { return indent(join(given(conditions...), " AND ", nl+"AND ")) }

// never is the condition that no row meets.
const never = "1 = 0"

func or(conditions ...string) string {
	conditions = slices.DeleteFunc(given(conditions...), func(c string) bool { return c == never })
	switch len(conditions) {
	case 0:
		return never
	case 1:
		return conditions[0]
	}
	return "(" + indent(join(conditions, " OR ", nl+"OR ")) + ")"
}

func unionAll(queries ...string) string { return strings.Join(given(queries...), nl+"UNION ALL"+nl) }

func innerJoin(relation, alias, on string) string {
	return nl + "JOIN " + relation + " " + alias + " ON " + on
}

func leftJoin(relation, alias, on string) string {
	return nl + "LEFT JOIN " + relation + " " + alias + " ON " + on
}

// choose is a CASE of condition and value pairs, with an odd last value as its ELSE.
func choose(arms ...string) string {
	var parts []string
	for ; len(arms) > 1; arms = arms[2:] {
		if arms[0] != never {
			parts = append(parts, "WHEN "+arms[0]+" THEN "+arms[1])
		}
	}
	if len(arms) == 1 {
		if len(parts) == 0 {
			return arms[0]
		}
		parts = append(parts, "ELSE "+arms[0])
	}
	return "CASE " + indent(join(parts, " ", nl)) + " END"
}

func oneIf(condition string) string { return choose(condition, "1", "0") }

func over(function string, partition []string, order string) string {
	return function + " OVER (PARTITION BY " + strings.Join(partition, ", ") + when(order != "", " ORDER BY "+order) + ")"
}

// userSQL ends on a new line, so that a closing comment cannot swallow what follows.
func userSQL(sql string) string {
	sql = strings.TrimRight(strings.TrimSpace(sql), "; \t\r\n")
	return sql + when(strings.Contains(sql, "--"), nl)
}

// digest is a short, stable name for some texts.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
