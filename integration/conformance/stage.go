package conformance

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/drivers"
	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

// Stage is the scratch space of one scenario: its tables, files and model.
type Stage struct {
	// Engine runs the commands.
	Engine *engine.Engine
	// Config is the path of ddrun.yaml.
	Config string
	// Conn is the stage's own session.
	Conn drivers.Conn

	d *dialect.Dialect
	// prefix starts every name in a schema that the stage did not create, and is otherwise empty.
	schema, prefix string
	// before is what the warehouse held of the schema and its shared tables at the start.
	before   dialect.Catalog
	settings string
	sources  map[string][]plans.Column
	// tables are those of all entities so far, parents first.
	tables []string
}

var (
	// owners are the columns that tell whose a row of a shared table is.
	owners    = map[string]string{model.AuditTable: "entity", model.RegistryTable: "table_name", model.PendingTable: "entity"}
	stageName = regexp.MustCompile(`\bstage\.(\w+)`)
	sqlTime   = regexp.MustCompile(`\{(d\d+|open)\}`)
)

// NewStage creates the schema. If it exists already, names get a unique prefix instead, so that
// nothing in it is touched.
func NewStage(ctx context.Context, w *engine.Warehouse, schema string) (*Stage, error) {
	conn, err := w.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &Stage{Engine: &engine.Engine{Warehouse: w}, d: w.Dialect, Conn: conn, schema: schema, sources: map[string][]plans.Column{}}
	if s.before, err = s.catalog(ctx, model.SharedTables); err == nil {
		create := s.d.CreateSchema(s.quote(schema))
		if create == "" || s.before.HasSchema(s.d, s.d.Fold(schema)) {
			s.prefix = "ddt" + strings.ToLower(rand.Text()[:8]) + "_"
		} else {
			err = s.Exec(ctx, create)
		}
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	dir, err := os.MkdirTemp("", "ddrun-scenario-")
	if err != nil {
		return nil, errors.Join(err, s.Close(ctx))
	}
	s.Config = filepath.Join(dir, "ddrun.yaml")
	return s, nil
}

func (s *Stage) quote(name string) string { return s.d.Quote(s.d.Fold(name)) }

func (s *Stage) name(object string) dialect.Name {
	if !slices.Contains(model.SharedTables, object) {
		object = s.prefix + object
	}
	return dialect.Name{Schema: s.d.Fold(s.schema), Table: s.d.Fold(object)}
}

func (s *Stage) qualify(object string) string { return s.d.Qualify(s.name(object)) }

func (s *Stage) catalog(ctx context.Context, objects []string) (dialect.Catalog, error) {
	names := make([]dialect.Name, len(objects))
	for i, object := range objects {
		names[i] = s.name(object)
	}
	return s.d.Catalog(s.d, engine.Ask(ctx, s.Conn), names)
}

// expand points stage.NAME at the scenario's own table.
func (s *Stage) expand(text string) string {
	return stageName.ReplaceAllString(text, s.schema+"."+s.prefix+"$1")
}

// Exec runs statements on the stage's own session.
func (s *Stage) Exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := s.Conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%.200s: %w", statement, err)
		}
	}
	return nil
}

// Arrange applies a setup.
func (s *Stage) Arrange(ctx context.Context, setup Setup) error {
	for name, content := range setup.Files {
		if err := os.WriteFile(filepath.Join(filepath.Dir(s.Config), name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	if setup.Settings != "" {
		s.settings = setup.Settings
	}
	if setup.Entities != "" {
		if err := s.configure(setup.Entities); err != nil {
			return err
		}
	}
	var statements []string
	for _, name := range slices.Sorted(maps.Keys(setup.Tables)) {
		statements = append(statements, s.create(name, parseColumns(setup.Tables[name]))...)
	}
	for _, name := range slices.Sorted(maps.Keys(setup.Set)) {
		fill, err := s.fill(name, setup.Set[name])
		if err != nil {
			return err
		}
		statements = append(statements, fill...)
	}
	for _, statement := range setup.SQL {
		statements = append(statements, sqlTime.ReplaceAllStringFunc(s.expand(statement), func(at string) string {
			return s.d.Literal(plans.ParseType("timestamp", nil), canonical(strings.Trim(at, "{}"), plans.Timestamp))
		}))
	}
	return s.Exec(ctx, statements...)
}

func (s *Stage) configure(entities string) error {
	text := "schema: " + s.schema + "\n" + s.settings + "\nentities:\n  " + strings.ReplaceAll(s.expand(entities), "\n", "\n  ")
	if err := os.WriteFile(s.Config, []byte(text), 0o600); err != nil {
		return err
	}
	project, err := model.Load(s.Config, os.LookupEnv)
	if err != nil {
		return err
	}
	for _, e := range project.Entities {
		if !slices.Contains(s.tables, e.Table.Text) {
			s.tables = append(s.tables, e.Table.Text)
		}
		e.Name, e.Table.Text = s.prefix+e.Name, s.prefix+e.Table.Text
	}
	s.Engine.Project = project
	return nil
}

// Entity finds an entity of the current model.
func (s *Stage) Entity(name string) (*model.Entity, error) {
	for _, e := range s.Engine.Project.Entities {
		if e.Name == s.prefix+name {
			return e, nil
		}
	}
	return nil, fmt.Errorf("the scenario has no entity %s", name)
}

func (s *Stage) create(name string, columns []plans.Column) (statements []string) {
	if s.sources[name] != nil {
		statements = append(statements, s.d.DropTable(s.qualify(name)))
	}
	s.sources[name] = columns
	definitions := make([]string, len(columns))
	for i, c := range columns {
		definitions[i] = s.quote(c.Name) + " " + s.d.ColumnType(c.Type)
	}
	return append(statements, s.d.CreateTable(s.qualify(name), strings.Join(definitions, ", "), ""))
}

func (s *Stage) fill(name, text string) ([]string, error) {
	rows, err := parseRows(text)
	if err != nil || len(rows) == 0 {
		return []string{"DELETE FROM " + s.qualify(name) + " WHERE 1 = 1"}, err
	}
	columns, selects := s.sources[name], make([]string, len(rows))
	for i, row := range rows {
		if len(row) != len(columns) {
			return nil, fmt.Errorf("row %d of %s has %d cells for %d columns", i+1, name, len(row), len(columns))
		}
		cells := make([]string, len(row))
		for j, c := range columns {
			t := s.d.Local(c.Type)
			if cells[j] = s.d.TypedNull(t); row[j].Valid {
				cells[j] = s.d.Literal(t, canonical(row[j].String, t.Kind))
			}
			cells[j] += " AS " + s.quote(c.Name)
		}
		selects[i] = strings.TrimSpace("SELECT " + strings.Join(cells, ", ") + " " + s.d.Dual)
	}
	return s.d.Rebuild(s.qualify(name), strings.Join(selects, "\nUNION ALL ")), nil
}

// objects lists all that the entities may have created, each before what it depends on.
func (s *Stage) objects() (names []string) {
	for _, table := range slices.Backward(s.tables) {
		for _, suffix := range slices.Concat(model.Views, model.SideTables, []string{""}) {
			names = append(names, table+suffix)
		}
	}
	return names
}

// Close removes all that the scenario made, even after ctx has ended.
func (s *Stage) Close(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	objects := slices.Concat(s.objects(), model.SharedTables)
	for _, source := range slices.Sorted(maps.Keys(s.sources)) {
		if !slices.Contains(objects, source) {
			objects = append(objects, source)
		}
	}
	catalog, err := s.catalog(ctx, objects)
	for _, object := range objects {
		drop := s.d.DropTable(s.qualify(object))
		switch {
		case catalog.Find(s.d, s.name(object)) == nil:
			continue
		case s.before.Find(s.d, s.name(object)) != nil:
			if owners[object] == "" {
				continue
			}
			drop = fmt.Sprintf("DELETE FROM %s WHERE LOWER(%s) LIKE %s", s.qualify(object), s.quote(owners[object]), s.d.String("%"+s.prefix+"%"))
		case slices.ContainsFunc(model.Views, func(suffix string) bool { return strings.HasSuffix(object, suffix) }):
			drop = "DROP VIEW " + s.qualify(object)
		}
		err = errors.Join(err, s.Exec(ctx, drop))
	}
	if s.prefix == "" {
		err = errors.Join(err, s.Exec(ctx, s.d.DropSchema(s.quote(s.schema))))
	}
	if s.Config != "" {
		err = errors.Join(err, os.RemoveAll(filepath.Dir(s.Config)))
	}
	if err = errors.Join(err, s.Conn.Close()); err != nil {
		return fmt.Errorf("clean up: %w", err)
	}
	return nil
}
