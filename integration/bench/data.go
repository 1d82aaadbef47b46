package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/integration/peers"
)

// dataset is a query that generates the same rows on Postgres and DuckDB.
type dataset string

// column is computed from n, the row's number, and v, which is 1 once the row has changed.
type column struct{ name, sqlType, value string }

var (
	integerKey   = []column{{"id", "bigint", "n"}}
	textKey      = []column{{"id", "varchar(32)", "md5(CAST(n AS text))"}}
	compositeKey = []column{{"tenant", "integer", "n % 100"}, {"code", "varchar(20)", "'K-' || (n - n % 100)"}}
	linkKey      = []column{{"id", "bigint", "n"}, {"product", "integer", "n % 1000"}}

	fillers = []column{
		{"name", "varchar(60)", "'Customer ' || n * 7919"},
		{"email", "varchar(80)", "'user' || n * 31 || '@example.com'"},
		{"born", "date", "DATE '1950-01-01' + CAST(n % 20000 AS integer)"},
		{"city", "varchar(40)", "'City ' || n % 5000"},
		{"active", "boolean", "n % 7 > 0"},
		{"street", "varchar(80)", "n % 997 || ' Station Road ' || n % 4001"},
		{"score", "integer", "n % 1013"},
		{"phone", "varchar(24)", "CASE WHEN n % 10 > 0 THEN '+1 555 ' || n END"},
	}
)

// source is a table that churns. Its rows have a position p, a permutation of n that scatters
// changes over all pages. After k changes of each kind, the first k positions are deleted, the last
// k updated, and k rows are new.
type source struct {
	key, attributes []column
	rows            int
}

// newSource has width columns, and slices of a given size in the column "period".
func newSource(key []column, width, rows, slice int) source {
	attributes := []column{
		{"amount", "numeric(12,2)", "(n % 100000 + v) / 100.0"},
		{"changed_at", "timestamp", "TIMESTAMP '2020-01-01' + (n + v * 86400) * INTERVAL '1 second'"},
		{"period", "integer", fmt.Sprintf("(n - n %% %d) / %[1]d", slice)},
	}
	for i := range width {
		c := fillers[i%len(fillers)]
		if i >= len(fillers) {
			c.name += fmt.Sprint(i)
		}
		attributes = append(attributes, c)
	}
	return source{key, attributes[:width-len(key)], rows}
}

func (s source) table(name string) peers.Table {
	convert := func(columns []column) (converted []peers.Column) {
		for _, c := range columns {
			converted = append(converted, peers.Column{Name: c.name, Type: c.sqlType})
		}
		return converted
	}
	return peers.Table{Name: name, Key: convert(s.key), Attributes: convert(s.attributes)}
}

func (s source) keys() source { return source{key: s.key, rows: s.rows} }

// generate selects the columns for each i in [from, to), given an expression for v and a filter.
func (s source) generate(from, to int, n, v, filter string, extra ...column) dataset {
	var list []string
	for _, c := range slices.Concat(s.key, s.attributes, extra) {
		list = append(list, fmt.Sprintf("CAST(%s AS %s) AS %s", c.value, c.sqlType, c.name))
	}
	return dataset(fmt.Sprintf(`SELECT %s FROM (
		SELECT *, %s AS v FROM (
			SELECT i, %s AS n, CASE WHEN i < %d THEN i * 2654435761 %% %[4]d ELSE i END AS p
			FROM generate_series(CAST(%d AS bigint), %d) g (i)) placed) versioned
		WHERE %s`, strings.Join(list, ", "), v, n, s.rows, from, to-1, filter))
}

func (s source) after(k int, filter string) dataset {
	return s.generate(0, s.rows+k, "i", "CASE WHEN "+within(s.rows-k, s.rows)+" THEN 1 ELSE 0 END", filter)
}

// full is the whole table after k changes of each kind.
func (s source) full(k int) dataset { return s.after(k, fmt.Sprint("p >= ", k)) }

// changed is the rows inserted or updated between two values of k.
func (s source) changed(from, to int) dataset {
	return s.after(to, within(s.rows-to, s.rows-from)+" OR "+within(s.rows+from, s.rows+to))
}

// deleted is the keys deleted between two values of k.
func (s source) deleted(from, to int) dataset { return s.keys().after(to, within(from, to)) }

// slice is one period, of which 1% is deleted and 1% updated.
func (s source) slice(period, size int) dataset {
	return s.generate(period*size, (period+1)*size, "i", "CASE WHEN n % 100 = 1 THEN 1 ELSE 0 END", "n % 100 > 0")
}

// snapshot is a history in dbt's form, with depth versions of each key, that ends in full(0).
func (s source) snapshot(depth int) dataset {
	const start = "TIMESTAMP '2023-06-01' + v * INTERVAL '1 day'"
	return s.generate(0, s.rows*depth, fmt.Sprint("i % ", s.rows), fmt.Sprintf("(i - n) / %d - %d", s.rows, depth-1), "true",
		column{"dbt_scd_id", "text", "i"},
		column{"dbt_updated_at", "timestamp", start},
		column{"dbt_valid_from", "timestamp", start},
		column{"dbt_valid_to", "timestamp", "CASE WHEN v < 0 THEN " + start + " + INTERVAL '1 day' END"})
}

func within(from, to int) string { return fmt.Sprintf("p BETWEEN %d AND %d", from, to-1) }
