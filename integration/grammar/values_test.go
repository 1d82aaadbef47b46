//go:build platforms

package grammar

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/plans"
)

func TestValuesKeepTheirTextAndCompareExactly(t *testing.T) {
	eachPlatform(t, func(t *testing.T, w *engine.Warehouse) {
		d := w.Dialect
		conn, err := w.Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		expect := func(expression, want string) {
			rows, err := drivers.Collect(t.Context(), conn, "SELECT "+expression+" AS v"+d.Dual)
			if err != nil || !slices.Equal(rows[0], []string{want}) {
				t.Errorf("%s: got %q, %v; want %q", expression, rows, err, want)
			}
		}
		holds := func(condition string) string { return "CASE WHEN " + condition + " THEN 'true' ELSE 'false' END" }
		for spelling, texts := range map[string][]string{
			"boolean":       {"0", "1"},
			"bigint":        {"0", "-9223372036854775807"},
			"decimal(12,2)": {"0.00", "-0.50"},
			"varchar(4)":    {"0", "a", "A", "a ", "é'😀"},
			"text":          {"a", "A", "a "},
			"binary":        {"00", "01", "0100"},
			"timestamp":     {"2000-01-01 00:00:00.000000", "9999-12-31 00:00:00.000001"},
			"timestamptz":   {"2025-01-31 23:59:59.120000"},
			"time":          {"23:59:59.000001"},
			"uuid":          {"0e984725-c51c-4bf4-9960-e1c80e27aba0"},
		} {
			kind := d.Local(plans.ParseType(spelling, nil))
			values := []string{d.TypedNull(kind)}
			for _, text := range texts {
				values = append(values, d.Literal(kind, text))
				expect(d.Text(kind, d.Literal(kind, text)), text)
			}
			for i, a := range values {
				expect(holds(d.NullSafe(kind, a, values[0])), fmt.Sprint(i == 0))
				for j, b := range values {
					expect(holds(d.Differ(kind, a, b)), fmt.Sprint(i != j))
				}
			}
		}
		text := d.Concat(d.String("é€"), d.Replace(d.Trim(d.String(" x ")), d.String("x"), d.String("😀")))
		expect(d.Hash("sha256", text), "df9226927fd572c1ee66eec85de1bb139497614899f36e4e90474cb71f6ef9d0")
		expect(d.Hash("md5", d.String("abc")), "900150983cd24fb0d6963f7d28e17f72")
		expect(holds(d.Hash("md5", d.TypedNull(plans.Type{Kind: plans.Text}))+" IS NULL"), "true")
		expect(holds(d.SecondsAgo(60)+" < "+d.Now), "true")
	})
}
