package engine

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/maintain"
	"github.com/ddrun/ddrun/engine/internal/state"
	"github.com/ddrun/ddrun/engine/model"
)

// sourceTables names the tables of this warehouse that an entity reads.
func sourceTables(t state.Target, e *model.Entity) (names []dialect.Name) {
	for _, source := range e.Inputs() {
		if source.Database == "" && len(source.Table) > 0 {
			names = append(names, t.Resolve(source.Table))
		}
	}
	return names
}

// touchedNames names all that a job on the entity may touch.
func touchedNames(t state.Target, e *model.Entity) []dialect.Name {
	names := slices.Concat(t.SharedNames(), t.Objects(e), sourceTables(t, e))
	if e.Parent != nil {
		names = append(names, t.Object(e.Parent, ""))
	}
	if e.Tracking.Embryo {
		names = append(names, t.Objects(e.Parent)...)
	}
	for _, satellite := range slices.Concat(maintain.Satellites(t.Project, e), maintain.Satellites(t.Project, e.Parent)) {
		names = append(names, t.Object(satellite, ""))
	}
	for _, source := range e.Sources {
		if source.Entity != nil {
			names = slices.Concat(names, t.Objects(source.Entity), sourceTables(t, source.Entity))
		}
	}
	return names
}

func readCatalog(t state.Target, ask dialect.Ask, names []dialect.Name) (dialect.Catalog, error) {
	catalog, err := t.Catalog(t.Dialect, ask, names)
	if err != nil {
		err = fmt.Errorf("read the catalog: %w", err)
	}
	return catalog, err
}

func (s *session) readCatalog(e *model.Entity) (dialect.Catalog, error) {
	names := touchedNames(s.target, e)
	if len(s.also) > 0 {
		names = append(names, s.target.Resolve(s.also))
		for _, role := range e.Roles {
			names = append(names, s.target.Object(role.Hub, "")) // an adopted link gets its natural keys from there
		}
	}
	if s.catalog != nil {
		if catalog, current, err := s.catalog.part(s.target, s.ask, names); current || err != nil {
			return catalog, err
		}
	}
	return readCatalog(s.target, s.ask, names)
}

// sharedCatalog is one reading of the catalog for all the entities of a load. An embedded database goes
// through all of its objects to find any, and nobody else can alter them meanwhile.
type sharedCatalog struct {
	entities []*model.Entity

	mutex   sync.Mutex
	schemas []string
	// tables, which is nil until it is read, and altered go by the table's name in lower case.
	tables  map[string][]*dialect.Table
	altered map[string]bool
}

// catalogFor is nil unless a command on these entities can share one reading.
func (e *Engine) catalogFor(entities []*model.Entity) *sharedCatalog {
	if !e.Warehouse.Dialect.Embedded() || len(entities) < 2 {
		return nil
	}
	return &sharedCatalog{entities: entities}
}

// part gives the entries for an entity's names, and says whether they are still current.
func (c *sharedCatalog) part(t state.Target, ask dialect.Ask, names []dialect.Name) (_ dialect.Catalog, current bool, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.tables == nil {
		if err := c.read(t, ask); err != nil {
			return dialect.Catalog{}, false, err
		}
	}
	part := dialect.Catalog{Schemas: c.schemas}
	for _, name := range names {
		if c.altered[strings.ToLower(name.Table)] {
			return part, false, nil
		}
		for _, table := range c.tables[strings.ToLower(name.Table)] {
			if !slices.Contains(part.Tables, table) {
				part.Tables = append(part.Tables, table)
			}
		}
	}
	return part, true, nil
}

func (c *sharedCatalog) read(t state.Target, ask dialect.Ask) error {
	var names []dialect.Name
	for _, e := range c.entities {
		if e.Err == nil {
			names = append(names, touchedNames(t, e)...)
		}
	}
	whole, err := readCatalog(t, ask, names)
	if err != nil {
		return err
	}
	c.schemas, c.tables, c.altered = whole.Schemas, map[string][]*dialect.Table{}, map[string]bool{}
	for _, table := range whole.Tables {
		name := strings.ToLower(table.Name.Table)
		c.tables[name] = append(c.tables[name], table)
	}
	return nil
}

// forget precedes a load that creates or alters the objects of an entity, or of its parent.
func (c *sharedCatalog) forget(t state.Target, e *model.Entity) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for ; e != nil; e = e.Parent {
		for _, name := range t.Objects(e) {
			c.altered[strings.ToLower(name.Table)] = true
		}
	}
}
