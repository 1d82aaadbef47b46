package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ddrun/ddrun/plans"
)

func (b *builder) database(n *node) {
	switch p := b.project; {
	case n == nil:
		p.Database = b.resolveURL("duckdb:ddrun.duckdb")
	case n.unset != nil:
		p.DatabaseErr = n.unset
	case strings.TrimSpace(n.text) == "":
		p.DatabaseErr = fmt.Errorf("%s: database is empty; give it a URL, or remove the line to use the embedded DuckDB", n.position)
	default:
		p.Database = b.resolveURL(n.text)
	}
}

// resolveURL anchors a relative DuckDB path at the project's folder.
func (b *builder) resolveURL(url string) string {
	url = strings.TrimSpace(url)
	scheme, rest, _ := strings.Cut(url, ":")
	path, options, hasOptions := strings.Cut(strings.TrimPrefix(rest, "//"), "?")
	if !strings.EqualFold(scheme, "duckdb") || path == "" || strings.HasPrefix(path, ":memory:") || filepath.IsAbs(path) {
		return url
	}
	url = "duckdb:" + filepath.Join(b.project.Dir, path)
	if hasOptions {
		url += "?" + options
	}
	return url
}

// ident reads the name of a schema or table.
func (b *builder) ident(n *node, fallback Ident) Ident {
	if !n.known() {
		return fallback
	}
	id := unquote(n.text)
	if !id.Quoted && strings.Contains(id.Text, ".") {
		b.fail(n.position, `%s %s has several parts; give schema and table separately and the database in the URL, or write '"a.b"' for a name with a dot`,
			n.key, show(n.typed))
	}
	return id
}

type addedColumn struct {
	key  string
	name *string
}

func (n *Naming) columns() []addedColumn {
	return []addedColumn{
		{"isdeleted", &n.IsDeleted}, {"validfromtimestamp", &n.ValidFrom}, {"validtotimestamp", &n.ValidTo},
		{"loadtimestamp", &n.LoadTime}, {"rowhash", &n.RowHash}, {"appearance", &n.Appearance}, {"sourcesystem", &n.SourceSystem},
	}
}

func (b *builder) naming(n *node) {
	type owner struct {
		key string
		set *node
	}
	owners := map[string]owner{}
	for _, c := range b.project.Naming.columns() {
		long, short := n.get("bg_"+c.key), n.get(c.key)
		if long != nil && short != nil {
			b.fail(short.position, "naming sets bg_%s twice (also on line %d); remove one", c.key, long.line)
		}
		set := cmp.Or(long, short)
		*c.name = unquote(set.or("bg_" + c.key)).Text
		if other, taken := owners[fold(*c.name)]; taken {
			b.fail(cmp.Or(set, other.set).position, "naming gives bg_%s and bg_%s the same name; choose another for one", other.key, c.key)
		}
		owners[fold(*c.name)] = owner{c.key, set}
	}
}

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
