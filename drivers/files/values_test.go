package files

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ddrun/ddrun/plans"
)

// Each case is a value and its canonical text, or "!" and a part of the refusal.
func TestValues(t *testing.T) {
	for _, c := range []struct {
		kind  string
		spec  Spec
		cases []string
	}{
		{"int", Spec{}, []string{
			" 007 ", "7", "+5", "5", "-0", "0", "\u22123", "-3", "12.0", "12", "1e3", "1000", "1,234,567", "1234567", "1'234", "1234",
			"1\u00a0234", "1234", "12,34,567", "1234567", "2147483647", "2147483647", "-2147483648", "-2147483648", " ", "~",
			"2147483648", "!out of range for integer", "1.5", "!would be rounded", "1,234", "!ambiguous", "1.000", "!ambiguous",
			"1.200", "!ambiguous", "1 2", "!not a number", "1,2,3", "!not a number", "-", "!not a number", ".", "!not a number",
			"0x10", "!not a number", "1_000", "!not a number", "NULL", "!not a number", "1e99999999", "!not a number", "--1", "!not a number",
		}},
		{"tinyint", Spec{}, []string{"127", "127", "128", "!out of range"}},
		{"bigint", Spec{}, []string{
			"9223372036854775807", "9223372036854775807", "9223372036854775808", "!out of range", "1.23457E+11", "!lost digits",
		}},
		{"decimal(6,2)", Spec{}, []string{
			"-12.50", "-12.50", "1.2300", "1.23", ".5", "0.5", "5.", "5", "12,5", "12.5", "1.234,56", "1234.56", "1,234.56", "1234.56",
			"1 234,5", "1234.5", "1.5e-1", "0.15", "-0.00", "0.00", "0,120", "0.12", "9999.99", "9999.99",
			"1.234", "!would be rounded", "10000", "!out of range for decimal(6,2)", "NaN", "!not a number", "$5", "!not a number",
			"1,23.5", "!not a number", "1.2.3", "!not a number",
		}},
		{"decimal(8,3)", Spec{Decimal: ","}, []string{"1,234", "1.234", "1.234", "1234", "12.5", "!check the decimal option"}},
		{"decimal(8,3)", Spec{Decimal: "."}, []string{"1,234", "1234", "1.234", "1.234", "12,5", "!check the decimal option"}},
		{"decimal", Spec{}, []string{"12345678901234567890.123456789012345678901", "12345678901234567890.123456789012345678901"}},
		{"double", Spec{}, []string{
			"0.1", "0.1", "1.5E+300", "1.5e300", "1,5e-3", "1.5e-3", "nan", "NaN", "-inf", "-Infinity", "1e400", "!out of range", "1e-400", "!out of range",
		}},
		{"real", Spec{}, []string{"1e38", "1e38", "1e39", "!out of range for real"}},
		{"bool", Spec{}, []string{"TRUE", "1", "yes", "1", "N", "0", "0", "0", "2", "!not a boolean"}},
		{"varchar(3)", Spec{}, []string{"äö😀", "äö😀", " a ", " a ", "", "~", "abcd", "!4 characters", "a\x00", "!NUL"}},
		{"text", Spec{Encoding: "shift_jis"}, []string{"\x82\xa0", "あ", "\x82 ", "!check the encoding"}},
		{"date", Spec{}, []string{
			"2024-02-29", "2024-02-29", "2024/1/2", "2024-01-02", "20240131", "2024-01-31", "31 Jan 2024", "2024-01-31",
			"01-FEB-2024", "2024-02-01", "March 4, 2024", "2024-03-04", "2024-01-02 00:00:00", "2024-01-02", "9999-12-31", "9999-12-31",
			"2023-02-29", "!not a valid date", "0000-01-01", "!not a valid date", "45000", "!date_format", "2024-01-02 10:00", "!time of day",
			"01/02/2024", "!date_format: DD/MM/YYYY or MM/DD/YYYY", "31.01.24", "!date_format: DD.MM.YY",
		}},
		{"date", Spec{DateFormat: "DD.MM.YYYY"}, []string{"1.2.2024", "2024-02-01", "2024-03-04", "2024-03-04", "01.13.2024", "!date_format"}},
		{"date", Spec{DateFormat: "YYYY-DD-MM"}, []string{"2024-03-04", "2024-04-03", "2024-03-13", "!date_format"}},
		{"date", Spec{DateFormat: "DDMMYYYY"}, []string{"01022024", "2024-02-01", "20241301", "!date_format"}},
		{"timestamp", Spec{DateFormat: "mm/dd/yy hh:mm"}, []string{
			"1/2/24 12:05 AM", "2024-01-02 00:05:00.000000", "1/2/69 1:05:09pm", "1969-01-02 13:05:09.000000",
		}},
		{"timestamp", Spec{}, []string{
			"2024-01-02T03:04:05.1234560", "2024-01-02 03:04:05.123456", "2024-01-02", "2024-01-02 00:00:00.000000",
			"2024-01-02 03:04:05.1234567", "!timestamp(7)", "2024-01-02 03:04:05Z", "!declare timestamptz", "2024-01-02 24:00", "!time of day",
			"2024-01-02 23:59:60", "!time of day", "2024-01-02 03:0", "!time of day", ":", "!not a valid date",
			"infinity", "!null_values", "2024-01-02 03:04:05.0000000001", "!declare text",
		}},
		{"timestamp", Spec{EndlessTime: true, MaxFraction: map[plans.Kind]int{plans.Timestamp: 6}}, []string{
			"Infinity", "infinity", "-infinity", "-infinity", "2024-01-02 03:04:05.1234567", "!that the warehouse holds, and would be rounded; declare text",
		}},
		{"timestamp", Spec{DateFormat: "DD-MON-YY HH.MI.SSXFF AM"}, []string{
			"31-OCT-25 10.05.07.000000 AM", "2025-10-31 10:05:07.000000", "01-JAN-25 12.05.07.120000000 AM", "2025-01-01 00:05:07.120000",
		}},
		{"timestamptz", Spec{}, []string{
			"31-JAN-2025 10.05.07.000000 PM +01:00", "2025-01-31 21:05:07.000000", "31-JAN-25 10.05.07 AM", "!date_format: DD-MON-YY",
		}},
		{"timestamp(9)", Spec{}, []string{"2024-01-02 03:04:05.123456789", "2024-01-02 03:04:05.123456789"}},
		{"timestamptz", Spec{}, []string{
			"2024-01-01T00:30:00+01:00", "2023-12-31 23:30:00.000000", "2024-01-01 00:00:00.5 -0530", "2024-01-01 05:30:00.500000",
			"2024-01-01 10:00:00 UTC", "2024-01-01 10:00:00.000000", "2024-01-01 10:00", "2024-01-01 10:00:00.000000",
			"2024-01-01 10:00 CET", "!time of day", "0001-01-01 00:00+01", "!years 1 to 9999",
		}},
		{"time(0)", Spec{}, []string{"9:05", "09:05:00.000000", "09:05:00.5", "!would be rounded", "1 2:30:00", "!time of day"}},
		{"uuid", Spec{}, []string{"{A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11}", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "a0ee", "!not a UUID"}},
		{"binary(2)", Spec{}, []string{"0xAB01", "ab01", "abc", "!hex", "ab0102", "!3 bytes"}},
		{"json", Spec{}, []string{`{"b": [1.50, "\u00e9"], "a": 12345678901234567890}`, `{"a":12345678901234567890,"b":[1.50,"é"]}`,
			`{"b": 2, "b": 1}`, `{"b": 2, "b": 1}`, "{a}", "!not valid JSON"}},
	} {
		c.spec.Types = types("v:" + c.kind)
		for i := 0; i < len(c.cases); i += 2 {
			value, want := c.cases[i], c.cases[i+1]
			t.Run(c.kind+" "+value, func(t *testing.T) {
				got, err := readText(t, "a.csv", "k,v\nk,\""+strings.ReplaceAll(value, `"`, `""`)+"\"\n", c.spec)
				if part, bad := strings.CutPrefix(want, "!"); bad {
					refused(t, err, `line 2, column "v"`, part)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, "k|"+want, got[1])
			})
		}
	}
}
