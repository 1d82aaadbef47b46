// Package sql writes SQL for any dialect: text and templates, columns and relations, and the script
// that collects a plan's steps. It knows nothing of entities.
package sql

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Break is a line break of our own. Marking it lets indentation leave the line breaks in users' SQL and
// literals alone; Finish removes the marks.
const Break = "\x00\n"

// Never is the condition that no row meets. Every row meets the empty condition, and Always where one has to be spelled.
const Never, Always = "1 = 0", "1 = 1"

const lineWidth = 96

// Finish makes SQL ready to be sent.
func Finish(sql string) string { return strings.ReplaceAll(sql, Break, "\n") }

func indent(sql string) string { return strings.ReplaceAll(sql, Break, Break+"  ") }

// Sub puts a query in parentheses.
func Sub(query string) string { return "(" + indent(Break+query) + Break + ")" }

// Block puts each item on an indented line of its own.
func Block(items []string) string { return indent(Break+strings.Join(items, ","+Break)) + Break }

// join puts short lists on one line and long ones on a line each.
func join(parts []string, short, long string) string {
	if line := strings.Join(parts, short); len(line) <= lineWidth && !strings.Contains(line, Break) {
		return line
	}
	return strings.Join(parts, long)
}

// List fills lines with short items, and gives each long one its own.
func List(items []string) string { return indent(fillLines(items)) }

func fillLines(items []string) string {
	var out strings.Builder
	used := 0
	for i, item := range items {
		size := len(item)
		if size > lineWidth/3 {
			size = lineWidth
		}
		if used += size + 2; i > 0 && used > lineWidth {
			out.WriteString("," + Break)
			used = size + 2
		} else if i > 0 {
			out.WriteString(", ")
		}
		out.WriteString(item)
	}
	return out.String()
}

// Select is a query without joins or grouping; a longer one is better written as a template.
func Select(values []string, from string, where ...string) string {
	query := "SELECT " + List(values) + Break + "FROM " + from
	if condition := And(where...); condition != "" {
		query += Break + "WHERE " + condition
	}
	return query
}

// SelectDistinct is Select without repeated rows.
func SelectDistinct(values []string, from string, where ...string) string {
	return Select(slices.Concat([]string{"DISTINCT " + values[0]}, values[1:]), from, where...)
}

// SelectOne is a query that only says how many rows there are.
func SelectOne(from string, where ...string) string {
	return Select([]string{"1 AS ddrun_one"}, from, where...)
}

// Insert adds a query's rows to a table.
func Insert(table string, columns Columns, query string) string {
	return "INSERT INTO " + table + " (" + List(columns.Quoted()) + ")" + Break + query
}

// Given drops the empty parts, so that optional ones need no branch.
func Given(parts ...string) []string {
	return slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
}

// When is part if the condition holds, and else empty.
func When(condition bool, part string) string {
	if condition {
		return part
	}
	return ""
}

// And holds if all of the conditions do.
func And(conditions ...string) string {
	return indent(join(Given(conditions...), " AND ", Break+"AND "))
}

// Or holds if any of the conditions that are given does.
func Or(conditions ...string) string {
	conditions = slices.DeleteFunc(Given(conditions...), func(c string) bool { return c == Never })
	switch len(conditions) {
	case 0:
		return Never
	case 1:
		return conditions[0]
	}
	return "(" + indent(join(conditions, " OR ", Break+"OR ")) + ")"
}

// UnionAll unites the queries that are given.
func UnionAll(queries ...string) string {
	return strings.Join(Given(queries...), Break+"UNION ALL"+Break)
}

// Join continues a FROM clause.
func Join(relation, on string) string { return Break + "JOIN " + relation + " ON " + on }

// LeftJoin is Join for rows that may have no partner.
func LeftJoin(relation, on string) string { return Break + "LEFT JOIN " + relation + " ON " + on }

// Case takes pairs of a condition and a value, and then the value for ELSE if there is one.
func Case(arms ...string) string {
	var parts []string
	for ; len(arms) > 1; arms = arms[2:] {
		if arms[0] != Never {
			parts = append(parts, "WHEN "+arms[0]+" THEN "+arms[1])
		}
	}
	if len(arms) == 1 {
		if len(parts) == 0 {
			return arms[0]
		}
		parts = append(parts, "ELSE "+arms[0])
	}
	return "CASE " + indent(join(parts, " ", Break)) + " END"
}

// OneIf is 1 where the condition holds, and else 0.
func OneIf(condition string) string { return Case(condition, "1", "0") }

// Over is a window function.
func Over(function string, partition []string, order string) string {
	return function + " OVER (PARTITION BY " + strings.Join(partition, ", ") + When(order != "", " ORDER BY "+order) + ")"
}

// User is a user's own SQL. It ends on a new line, so that a closing comment cannot swallow what follows.
func User(sql string) string {
	sql = strings.TrimRight(strings.TrimSpace(sql), "; \t\r\n")
	return sql + When(strings.Contains(sql, "--"), Break)
}

// Digest is a short, stable name for some texts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:6])
}
