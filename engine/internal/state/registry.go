package state

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Definition is what the registry keeps of an entity: the settings that its stored rows depend on,
// and the objects that are ddrun's.
type Definition struct {
	// Fixed holds the settings that cannot change once the table exists.
	Fixed map[string]string `json:"fixed"`
	// Key names the key columns as stored.
	Key []string `json:"key"`
	// Nullable stays set once NULL keys may have been stored.
	Nullable bool `json:"nullable,omitempty"`
	// Objects holds the suffixes of the side tables and views.
	Objects []string `json:"objects,omitempty"`
	// Lengths holds the declared lengths of the attributes whose text is stored without one.
	Lengths map[string]int `json:"lengths,omitempty"`
	// WereReal names the columns that were widened from single-precision floats.
	WereReal []string `json:"were_real,omitempty"`
	// Carried names the columns of ddrun's that a delivered row brings along.
	Carried []string `json:"carried,omitempty"`
	// VersionKey names that column, once there is one. FirstValidFrom is the setting, as canonical text.
	VersionKey     string `json:"version_key,omitempty"`
	FirstValidFrom string `json:"first_valid_from,omitempty"`
	// Shallow marks a table of format 1 that lacks the index of its current rows.
	Shallow bool `json:"shallow,omitempty"`
	// Built fingerprints the columns, views and indexes, once all of them are in place.
	Built string `json:"built,omitempty"`
}

// Registration is the registry's latest entry for an entity's table.
type Registration struct {
	// TableID ties audit rows to one life of the table, so that dropping it starts afresh.
	TableID string
	// Definition is nil for a table that has never been ddrun's.
	Definition *Definition
	revision   int64
}

const registrationQuery = `
SELECT n.clock, r.format_version, r.revision, r.table_id, r.definition
FROM ({clock}) n
LEFT JOIN {registry} r ON r.table_name = {name} OR r.format_version > {format}`

// RegistrationQuery asks for the clock and for the entity's entries, and for any of a later format.
func (t Target) RegistrationQuery(catalog dialect.Catalog, e *model.Entity) string {
	return sql.Finish(sql.Fill(registrationQuery, sql.Args{
		"clock": t.OneRow(t.Text(sql.Timestamp, t.Now) + " AS clock"), "registry": t.readable(catalog, model.RegistryTable),
		"name": t.String(t.RegisteredName(e)), "format": strconv.Itoa(FormatVersion),
	}))
}

// RegisteredQuery asks for the name of each table that has been ddrun's.
func (t Target) RegisteredQuery(catalog dialect.Catalog) string {
	return sql.Finish(sql.SelectDistinct([]string{"r.table_name"}, t.readable(catalog, model.RegistryTable).As("r"), "r.table_id IS NOT NULL"))
}

// ParseRegistration reads the rows of that query. A table that does not exist gets a new id, made from
// that of the attempt.
func (t Target) ParseRegistration(rows [][]string, catalog dialect.Catalog, e *model.Entity, attempt string) (r Registration, now time.Time, err error) {
	for _, row := range rows {
		if now, err = plans.ParseTime(row[0]); err != nil {
			return r, now, err
		}
		if integer(row[1]) > FormatVersion {
			return r, now, fmt.Errorf("this warehouse holds format version %s, and this ddrun reads up to %d: upgrade ddrun", row[1], FormatVersion)
		}
		if revision := integer(row[2]); revision > r.revision {
			r = Registration{row[3], &Definition{}, revision}
			if err := json.Unmarshal([]byte(row[4]), r.Definition); err != nil {
				return r, now, fmt.Errorf("read %s: %w", model.RegistryTable, err)
			}
		}
	}
	if r.Definition == nil || catalog.Find(t.Dialect, t.Object(e, "")) == nil {
		r.TableID = sql.Digest(attempt, t.RegisteredName(e)) + sql.Digest(attempt)
	}
	return r, now, nil
}

// integer reads NULL as 0.
func integer(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// Register adds the next revision of an entity's definition.
func (t Target) Register(b *sql.Script, purpose string, e *model.Entity, r Registration, d Definition) Registration {
	next := Registration{r.TableID, &d, r.revision + 1}
	text, _ := json.Marshal(d) // strings and maps of strings always encode
	b.Exec(purpose, t.insertRow(model.RegistryTable, map[string]string{
		"table_name": t.String(t.RegisteredName(e)), "table_id": t.String(r.TableID), "revision": strconv.FormatInt(next.revision, 10),
		"format_version": strconv.Itoa(FormatVersion), "definition": t.String(string(text)), "created_at": t.Now,
	}))
	return next
}
