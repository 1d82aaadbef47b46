// Package conformance holds the scenarios that every platform must pass, and runs them on any
// warehouse. The tests and `ddrun selftest` share it.
package conformance

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"go.yaml.in/yaml/v3"

	"github.com/ddrun/ddrun/engine"
)

//go:embed scenarios/*.yaml
var files embed.FS

// ErrSkipped is wrapped, with the reason, when a platform lacks something that a scenario needs.
var ErrSkipped = errors.New("skipped")

// Scenario is a story of loads and what must hold after each.
type Scenario struct {
	Name  string `yaml:"name"`
	About string `yaml:"about"`
	// Needs names what not every platform has: empty_string, widening, a type, or "PLATFORM or PLATFORM".
	Needs []string `yaml:"needs"`
	Setup `yaml:",inline"`
	Steps []Step `yaml:"steps"`
}

// Setup arranges the model and the sources. In YAML and SQL, stage.NAME is the scenario's own table.
type Setup struct {
	// Entities replaces the `entities` map of ddrun.yaml, and Settings the rest of that file.
	Entities string `yaml:"entities,omitempty"`
	Settings string `yaml:"settings,omitempty"`
	// Tables creates or replaces tables, each from a list of names and portable types.
	Tables map[string]string `yaml:"tables,omitempty"`
	// Files are written beside ddrun.yaml.
	Files map[string]string `yaml:"files,omitempty"`
	// Set replaces the rows of tables, in the notation of parseRows.
	Set map[string]string `yaml:"set,omitempty"`
	// SQL runs last; {d1} and {open} in it are timestamps.
	SQL []string `yaml:"sql,omitempty"`
}

// Step arranges, runs at most one command and checks the outcome.
type Step struct {
	Setup   `yaml:",inline"`
	Command `yaml:",inline"`
	Expect  `yaml:",inline"`
}

// Command is one of ddrun's commands with its options.
type Command struct {
	// Load lists entities, which are loaded in turn and must each meet Want and Says.
	Load    string `yaml:"load,omitempty"`
	Migrate string `yaml:"migrate,omitempty"`
	Undo    string `yaml:"undo,omitempty"`
	Erase   string `yaml:"erase,omitempty"`
	Verify  string `yaml:"verify,omitempty"`
	Adopt   string `yaml:"adopt,omitempty"`
	// At is --load-time, or undo's --to.
	At           string              `yaml:"at,omitempty"`
	RunID        string              `yaml:"run_id,omitempty"`
	DryRun       bool                `yaml:"dry_run,omitempty"`
	Full         bool                `yaml:"full,omitempty"`
	AllowDeletes engine.Allowance    `yaml:"allow_deletes,omitempty"`
	Slices       []map[string]string `yaml:"slices,omitempty"`
	Source       string              `yaml:"source,omitempty"`
	Key          []string            `yaml:"key,omitempty"`
	// Where is erase's column=value, for all entities, and Blank its --columns.
	Where    string   `yaml:"where,omitempty"`
	Blank    []string `yaml:"blank,omitempty"`
	From     string   `yaml:"from,omitempty"`
	Format   string   `yaml:"format,omitempty"`
	TimeZone string   `yaml:"time_zone,omitempty"`
	// Mapping is adopt's --columns.
	Mapping map[string]string `yaml:"mapping,omitempty"`
}

// Expect is what must hold after a command. A key of Rows or Columns may list several objects,
// and columns may go by the short names deleted, from, to, loaded, appearance and system.
type Expect struct {
	// Want is a status, then counts such as inserted=2. If any count is given, those left out are
	// zero, but for source_rows. An empty Want asks only for success.
	Want string `yaml:"want,omitempty"`
	// Says and NeverSays are looked for in the error and the notes, in any letter case.
	Says      []string `yaml:"says,omitempty"`
	NeverSays []string `yaml:"never_says,omitempty"`
	// Rows gives an object's rows in any order, after a first row that names the columns to compare.
	Rows map[string]string `yaml:"rows,omitempty"`
	// Columns gives all of an object's columns, in any order.
	Columns map[string]string `yaml:"columns,omitempty"`
	Absent  []string          `yaml:"absent,omitempty"`
	// Changes gives all of an entity's changes since d1, each as a key, a change and a time.
	Changes map[string]string `yaml:"changes,omitempty"`
	// Audit gives the statuses of an entity's attempts, oldest first.
	Audit map[string]string `yaml:"audit,omitempty"`
}

// Scenarios returns the whole suite.
func Scenarios() ([]Scenario, error) {
	names, err := fs.Glob(files, "scenarios/*.yaml")
	if err != nil {
		return nil, err
	}
	var all []Scenario
	for _, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		topic, err := Parse[[]Scenario](text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, topic...)
	}
	return all, nil
}

// Parse reads scenarios or a step from YAML, and rejects unknown keys.
func Parse[T []Scenario | Step](text []byte) (parsed T, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err = decoder.Decode(&parsed)
	return parsed, err
}
