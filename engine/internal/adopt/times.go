package adopt

import (
	"cmp"
	"time"

	"github.com/ddrun/ddrun/engine/internal/layout"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/plans"
)

// zonePlaces has the place that each abbreviation in the IANA database stands for. Postgres would
// read the abbreviation itself as a fixed offset, without summer time.
var zonePlaces = map[string]string{
	"CET": "Europe/Brussels", "MET": "Europe/Brussels", "EET": "Europe/Athens", "WET": "Europe/Lisbon",
	"EST": "America/Panama", "MST": "America/Phoenix", "HST": "Pacific/Honolulu",
	"GMT": "UTC", "Etc/UTC": "UTC",
}

// zoneName checks --time-zone, and gives the name that every platform reads alike.
func zoneName(t state.Target, given string) (string, error) {
	zone := cmp.Or(zonePlaces[given], given, "UTC")
	// Go knows this machine's own zone by two names, which mean nothing to the database.
	if _, err := time.LoadLocation(zone); err != nil || zone == "Local" || zone == "localtime" {
		return "", plans.Invalid("unknown time zone " + given + "; --time-zone takes a name such as Europe/Berlin")
	}
	if zone != "UTC" && t.ToUTC == nil {
		return "", plans.Invalid(t.Name + " has no IANA time zones; adopt from a view that gives the times in UTC")
	}
	return zone, nil
}

// inUTC converts a time that comes from a column without a zone.
func inUTC(s sql.Speller, zone string, c sql.Column, local string) string {
	if c.Type.Kind == plans.TimestampTZ || zone == "UTC" {
		return local
	}
	return s.ToUTC(local, s.String(zone))
}

const secondsADay = 24 * 60 * 60

// validity selects the start and the exclusive end in UTC, and a mark where the history's own end was inclusive.
func (a *Adoption) validity(inclusiveEnds bool) []string {
	inclusive, after := sql.Never, ""
	switch date := (plans.Type{Kind: plans.Date}); {
	case inclusiveEnds && a.validTo.Type.Kind == plans.Date:
		inclusive, after = a.end+" IS NOT NULL", a.AddSeconds(a.end, secondsADay)
	case inclusiveEnds:
		// Oracle's dates have a time of day, which only their text leaves out.
		nextDay := a.Parse(date, a.Text(date, "CAST("+a.AddSeconds(a.end, 1)+" AS "+a.Cast(date)+")"))
		inclusive, after = a.endsTheDay(a.end), "CAST("+nextDay+" AS "+a.Cast(sql.Timestamp)+")"
	}
	utc := func(c sql.Column, local string) string { return inUTC(a.Speller, a.zone, c, local) }
	// Tools end open rows with NULL or with a date of the user's choice, far ahead or long ago.
	closed := sql.And(a.end+" < "+a.AddSeconds(state.StartedAt, 365*secondsADay), sql.Or(a.end+" > "+a.Time(time.Unix(0, 0)), a.end+" >= "+a.start))
	return []string{
		from.As(utc(a.validFrom, a.start)),
		to.As(sql.Case(closed, utc(a.validTo, sql.Case(inclusive, after, a.end)), a.OpenEnd())),
		wasInclusive.As(sql.Case(closed, sql.OneIf(inclusive), "0")),
	}
}

// endsTheDay holds for 23:59:59, with or without a fraction such as .997 or .999999.
func (a *Adoption) endsTheDay(x string) string {
	text := a.Text(sql.Timestamp, x)
	// The first pattern spares most rows the other two.
	return sql.And(text+" LIKE '% 23:59:59.%'", sql.Or(text+" LIKE '%.000000'", text+" LIKE '%.99%'"))
}

const successorsQuery = `
SELECT s.ddrun_to, LEAD(s.ddrun_from) OVER (PARTITION BY {key} ORDER BY s.ddrun_from, s.ddrun_to) AS ddrun_next
FROM {rows} s`

// countInclusive is above zero if the history's ends are inclusive. Times are if some end the day and no row
// starts then. Dates are if rows start the day after their predecessors end, and never on the same day.
func (a *Adoption) countInclusive(b *sql.Script) (sql.Number, error) {
	rows := b.Tally(a.history.From + " h")
	evidence, against := a.endsTheDay(a.end), a.endsTheDay(a.start)
	if a.validTo.Type.Kind == plans.Date {
		source := a.found.Entity.Sources[0]
		key, err := layout.InputColumns(a.Target, &a.found, "the source", a.found.Sources[0], source.Key)
		if err != nil {
			return sql.Number{}, err
		}
		in := a.found.Sources[0]
		in.Marks = sql.Columns{from, to}
		dated := sql.Select(append([]string{from.As(a.start), to.As(a.end)}, a.shaped...), a.history.From+" h")
		rows = b.Tally(sql.Sub(sql.Fill(successorsQuery, sql.Args{
			"key": key.Of("s"), "rows": sql.Subquery(sql.Columns{from, to}, in.Derive(a.Speller, sql.Sub(dated), source.Derived)),
		})) + " s")
		// The day after the open end is beyond some platforms' calendars.
		evidence, against = "s.ddrun_next = "+sql.Case("s.ddrun_to < "+a.OpenEnd(), a.AddSeconds("s.ddrun_to", secondsADay)), "s.ddrun_next = s.ddrun_to"
	}
	count := func(condition string) string { return "COUNT(" + sql.Case(condition, "1") + ")" }
	return rows.Aggregate("inclusive", sql.Case(count(against)+" = 0", count(evidence), "0")), nil
}

// changeTime is the latest time that a row s names, the open end aside.
func (a *Adoption) changeTime() string {
	return sql.Case(sql.And("s.ddrun_to < "+a.OpenEnd(), sql.Or("s.ddrun_from IS NULL", "s.ddrun_from < s.ddrun_to")), "s.ddrun_to", "s.ddrun_from")
}
