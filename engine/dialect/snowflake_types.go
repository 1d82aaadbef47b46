package dialect

import (
	"fmt"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

func snowflakeReadType(native string) plans.Type {
	switch family(native) {
	case "variant", "object", "array", "map":
		return plans.Type{Kind: plans.JSON}
	}
	t := plans.ParseType(native, map[string]plans.Type{
		"timestamp_ntz": {Kind: plans.Timestamp, Size: 9},
		"timestamp_ltz": {Kind: plans.TimestampTZ, Size: 9}, "timestamp_tz": {Kind: plans.TimestampTZ, Size: 9},
	})
	if t.Size >= 8<<20 { // the length that a column gets when it names none
		t.Size = 0
	}
	return t
}

func snowflakeType(t plans.Type) string {
	switch t.Kind {
	case plans.Int:
		return fmt.Sprintf("NUMBER(%d,0)", min(38, t.Digits()))
	case plans.Decimal:
		if t.Size == 0 || t.Size > 38 {
			return "NUMBER(38,12)"
		}
		return fmt.Sprintf("NUMBER(%d,%d)", t.Size, t.Scale)
	case plans.Float:
		return "FLOAT"
	case plans.Time, plans.Timestamp, plans.TimestampTZ:
		name := map[plans.Kind]string{plans.Time: "TIME", plans.Timestamp: "TIMESTAMP_NTZ", plans.TimestampTZ: "TIMESTAMP_TZ"}[t.Kind]
		return fmt.Sprintf("%s(%d)", name, max(t.Size, 6)) // the digits cannot be raised later
	case plans.UUID:
		return "VARCHAR(36)"
	case plans.Text, plans.JSON, plans.Other: // VARIANT would reorder keys and round numbers
		if t.Size == 0 {
			return "VARCHAR"
		}
	}
	return strings.ToUpper(t.String())
}

func snowflakeText(t plans.Type, x string) string {
	clock := "HH24:MI:SS.FF6"
	if t.Size > 6 {
		clock = "HH24:MI:SS.FF9"
	}
	format := "TO_VARCHAR({x})"
	switch name := family(t.Native); {
	case t.Kind == plans.Text, t.Kind == plans.JSON && name == "":
		format = "COLLATE({x}, '')"
	case t.Kind == plans.Bool:
		format = "TO_VARCHAR(CAST({x} AS INTEGER))"
	case t.Kind == plans.Float: // the default form stops at ten digits
		format = "CASE {x} WHEN 'NaN'::FLOAT THEN 'NaN' WHEN 'inf'::FLOAT THEN 'Infinity' WHEN '-inf'::FLOAT THEN '-Infinity' " +
			"WHEN TRY_TO_DOUBLE(TO_VARCHAR({x})) THEN TO_VARCHAR({x}) ELSE TRIM(TO_VARCHAR({x}, '0.0000000000000000EE')) END"
	case t.Kind == plans.Binary:
		format = "LOWER(HEX_ENCODE({x}))"
	case t.Kind == plans.Date:
		format = "TO_VARCHAR({x}, 'YYYY-MM-DD')"
	case t.Kind == plans.Time:
		format = "TO_VARCHAR({x}, '" + clock + "')"
	case t.Kind == plans.Timestamp:
		format = "TO_VARCHAR({x}, 'YYYY-MM-DD " + clock + "')"
	case t.Kind == plans.TimestampTZ:
		format = "TO_VARCHAR(CONVERT_TIMEZONE('UTC', {x}), 'YYYY-MM-DD " + clock + "')"
	case t.Kind == plans.JSON:
		format = "TO_JSON(CAST({x} AS VARIANT))"
	case name == "vector":
		format = "TO_JSON(CAST({x} AS ARRAY))"
	case name == "geography", name == "geometry":
		format = "ST_ASEWKT({x})"
	}
	return strings.ReplaceAll(format, "{x}", x)
}
