package model

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ddrun/ddrun/plans"
)

const typeNames = "text, varchar(n), integer, bigint, decimal(p,s), double, boolean, date, time, timestamp, timestamptz, uuid, json or binary"

func (b *builder) placeholders(n *node) {
	b.project.Placeholders = map[plans.Kind]*string{}
	for _, entry := range n.all() {
		kind := plans.ParseType(entry.key, nil).Kind
		_, twice := b.project.Placeholders[kind]
		switch {
		case kind == plans.Other:
			b.fail(entry.position, "unknown type %s in placeholders; use %s", show(entry.key), typeNames)
		case twice:
			b.fail(entry.position, "placeholders has a second value for %s types, which share one; remove it", kind)
		case entry.form == scalar:
			value, example := canonical(kind, entry.text)
			if example != "" {
				b.fail(entry.position, "the placeholder %s is no %s value; write one such as %s, or null", show(entry.typed), kind, example)
			}
			b.project.Placeholders[kind] = &value
		default:
			b.project.Placeholders[kind] = nil
		}
	}
}

var (
	decimalText = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	hexText     = regexp.MustCompile(`^([0-9a-f]{2})*$`)
	uuidText    = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// canonical puts a value in its kind's canonical text. If it cannot, it returns an example instead.
func canonical(kind plans.Kind, text string) (value, example string) {
	ok, lower := true, strings.ToLower(text)
	switch kind {
	case plans.Bool:
		value, ok = map[string]string{"true": "1", "false": "0", "1": "1", "0": "0"}[cmp.Or(truth[lower], text)]
		example = "false"
	case plans.Int:
		i, err := strconv.ParseInt(text, 10, 64)
		value, ok, example = strconv.FormatInt(i, 10), err == nil, "-1"
	case plans.Decimal:
		value, ok, example = text, decimalText.MatchString(text), "-1.5"
	case plans.Float:
		f, err := strconv.ParseFloat(text, 64)
		value = strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(strconv.FormatFloat(f, 'g', -1, 64))
		ok, example = err == nil, "-1.5"
	case plans.Binary:
		value, ok, example = lower, hexText.MatchString(lower), "00ff"
	case plans.UUID:
		value, ok, example = lower, uuidText.MatchString(lower), "00000000-0000-0000-0000-000000000000"
	case plans.JSON:
		value, ok, example = text, json.Valid([]byte(text)), `"{}"`
	case plans.Date:
		value, ok = reformat(text, time.DateOnly, time.DateOnly)
		example = "1900-01-01"
	case plans.Time:
		value, ok = reformat(text, "15:04:05.000000", time.TimeOnly, "15:04")
		example = "00:00:00"
	case plans.Timestamp, plans.TimestampTZ:
		layouts := []string{time.DateTime, time.DateOnly}
		if kind == plans.TimestampTZ {
			layouts = append(layouts, time.DateTime+"Z07:00")
		}
		value, ok = reformat(strings.Replace(text, "T", " ", 1), plans.TimeLayout, layouts...)
		example = "1900-01-01 00:00:00"
	default:
		value = text
	}
	if ok {
		example = ""
	}
	return value, example
}

func reformat(text, to string, layouts ...string) (string, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, text); err == nil {
			year := t.UTC().Year()
			inRange := !strings.HasPrefix(to, time.DateOnly) || 1 <= year && year <= 9999
			return t.UTC().Format(to), inRange && t.Nanosecond()%1000 == 0
		}
	}
	return "", false
}
