package peers

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"
)

// Threads is how many tables dbt and ddrun load at once; it is also SQLMesh's default on Postgres.
const Threads = 4

// Ddrun is the binary with its default configuration and FullSet.
type Ddrun struct {
	// Binary is an absolute path.
	Binary string
	// Settings override those of each table's entity.
	Settings Map
	// Entities, if set, are used instead of an entity for each table.
	Entities Map
}

// Schemas implements Tool.
func (Ddrun) Schemas() []string { return []string{"store"} }

// Setup implements Tool.
func (d Ddrun) Setup(_ context.Context, p Project) error {
	entities := d.Entities
	if entities == nil {
		entities = Map{}
		for _, t := range p.Tables {
			entity := Map{"source": "stage." + t.Name, "key": Names(t.Key), "delete_detection": Map{"method": "FullSet"}}
			maps.Copy(entity, d.Settings)
			entities[t.Name] = entity
		}
	}
	return p.write(Map{"ddrun.yaml": Map{"entities": entities}})
}

// Load implements Tool.
func (d Ddrun) Load(ctx context.Context, p Project, day int) (Run, error) {
	return d.Run(ctx, p, LoadArgs(day, "--all", "--parallel", fmt.Sprint(min(Threads, len(p.Tables))))...)
}

// LoadArgs is the command that loads a day and prints counts for Total.
func LoadArgs(day int, flags ...string) []string {
	return append([]string{"load", "--json", "--load-time", Day(day).Format(time.RFC3339)}, flags...)
}

// Run runs any command.
func (d Ddrun) Run(ctx context.Context, p Project, args ...string) (Run, error) {
	return p.run(ctx, d.Binary, args...)
}

// Versions implements Tool.
func (Ddrun) Versions(t Table) string {
	return fmt.Sprintf(`SELECT %s, bg_validfromtimestamp AS valid_from, NULLIF(bg_validtotimestamp, '9999-12-31') AS valid_to
		FROM store.%s WHERE bg_isdeleted = 0`, t.list(), t.Name)
}

// Counts are the keys that a load changed.
type Counts struct{ Inserted, Updated, Deleted, Restored int }

// Total adds up the counts that `ddrun load --json` printed.
func Total(run Run) (total Counts, err error) {
	for line := range strings.Lines(run.Stdout) {
		var c Counts
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			return total, fmt.Errorf("read %q: %w", line, err)
		}
		total = Counts{total.Inserted + c.Inserted, total.Updated + c.Updated, total.Deleted + c.Deleted, total.Restored + c.Restored}
	}
	return total, nil
}
