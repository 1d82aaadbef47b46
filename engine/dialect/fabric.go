package dialect

import (
	"strings"
	"time"

	"github.com/ddrun/ddrun/plans"
)

func init() { platforms["fabric"] = fabric }

// fabric is Fabric Warehouse, whose text is always UTF-8 and whose ALTER TABLE cannot join a
// transaction.
func fabric() *Dialect {
	text := tsqlText{name: "varchar", longest: 8000, perCharacter: 4}
	d := tsql(text)
	d.LastingScratch, d.PersistValidity, d.Lease = true, true, 2*time.Minute
	// An N would make the literal an nvarchar, which no table can store.
	d.String = func(s string) string { return strings.TrimPrefix(plans.TSQLLiteral(s), "N") }
	d.TypeName = func(t plans.Type) string {
		if t.Kind == plans.TimestampTZ {
			t.Kind = plans.Timestamp
		}
		return tsqlType(t, text, 6)
	}
	d.Scratch = func(d *Dialect, schema, name string) string { return schema + "." + d.Quote(name) }
	d.CreateScratch = format2("CREATE TABLE %s AS\n%s")
	return d
}
