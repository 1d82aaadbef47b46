// Package dialect holds each platform's spellings and capabilities, and no load logic.
package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ddrun/ddrun/plans"
)

// Dialect describes one platform. Functions take and return SQL, so names arrive quoted unless a
// comment says otherwise. A statement has no closing semicolon unless the platform needs one.
type Dialect struct {
	// Name is the URL scheme.
	Name string
	// OnlySource marks a platform that can be read from and keeps no history, and so has no Warehouse.
	OnlySource bool
	Source
	Warehouse
	Tuning
}

// platforms gets an entry from each platform's file.
var platforms = map[string]func() *Dialect{}

// Names lists the platforms that can keep history.
func Names() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(platforms)), func(name string) bool { return platforms[name]().OnlySource })
}

// Get returns a fresh copy of a platform's dialect.
func Get(name string) (*Dialect, error) {
	build, ok := platforms[strings.ToLower(name)]
	if !ok {
		return nil, fmt.Errorf("unknown platform %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	d := build()
	d.Name = strings.ToLower(name)
	return d, nil
}

// Embedded reports whether one process owns the database, so that nobody else can alter its tables.
func (d *Dialect) Embedded() bool { return d.TryLock == nil && d.Lease == 0 }

// Top is some n rows of a query.
func (d *Dialect) Top(query string, n int) string { return d.Limit(query, strconv.Itoa(n)) }

// SecondsAgo is a time before the clock.
func (d *Dialect) SecondsAgo(seconds int) string { return d.AddSeconds(d.Now, -seconds) }

// Cast is the type's name in a CAST.
func (d *Dialect) Cast(t plans.Type) string {
	if t.Native != "" {
		return t.Native
	}
	return d.TypeName(t)
}

// ColumnType is the type's name in a column definition.
func (d *Dialect) ColumnType(t plans.Type) string {
	if t.Collation == "" {
		return d.Cast(t)
	}
	return d.Cast(t) + " " + d.Collate(t.Collation)
}

// Type reads a type from the catalog.
func (d *Dialect) Type(native, collation string) plans.Type {
	t := d.ReadType(native)
	t.Native, t.Collation = native, collation
	return t
}

// Local is the type that this platform stores t as.
func (d *Dialect) Local(t plans.Type) plans.Type { return d.Type(d.Cast(t), t.Collation) }

// Literal is a value of the type from its canonical text.
func (d *Dialect) Literal(t plans.Type, text string) string { return d.Parse(t, d.String(text)) }

// TypedNull is a NULL of the type.
func (d *Dialect) TypedNull(t plans.Type) string {
	if d.Null != nil {
		return d.Null(t)
	}
	return "CAST(NULL AS " + d.Cast(t) + ")"
}

// Qualify quotes a name and those of its qualifiers that are set.
func (d *Dialect) Qualify(n Name) string {
	var parts []string
	for _, part := range []string{n.Database, n.Schema, n.Table} {
		if part != "" {
			parts = append(parts, d.Quote(part))
		}
	}
	return strings.Join(parts, ".")
}
