// Package state plans the reading and writing of what ddrun keeps about entities: the audit table, the
// registry and the leases. It also names each entity's objects.
package state

import (
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine/dialect"
	"github.com/ddrun/ddrun/engine/internal/sql"
	"github.com/ddrun/ddrun/engine/model"
)

// Target is a project on one platform.
type Target struct {
	sql.Speller
	Project *model.Project
}

// NewTarget puts a project on a platform.
func NewTarget(d *dialect.Dialect, project *model.Project) Target {
	return Target{sql.Speller{Dialect: d}, project}
}

func (t Target) ident(i model.Ident) string {
	if i.Quoted {
		return i.Text
	}
	return t.Fold(i.Text)
}

// Schema is the project's own.
func (t Target) Schema() string { return t.ident(t.Project.Schema) }

// Resolve reads a user's name of one to three parts.
func (t Target) Resolve(parts []model.Ident) (n dialect.Name) {
	targets := []*string{&n.Database, &n.Schema, &n.Table}[3-len(parts):]
	for i, part := range parts {
		*targets[i] = t.ident(part)
	}
	return n
}

// Object names the entity's table or, with a suffix, an object beside it.
func (t Target) Object(e *model.Entity, suffix string) dialect.Name {
	name := t.ident(e.Table) + t.Fold(suffix)
	if suffix == model.DetectionTable && len(t.ident(e.Table)) < t.MaxName && len(name) > t.MaxName {
		// This is the longest suffix by far. Postgres cuts a name in a query in the same way.
		name = strings.ToValidUTF8(name[:t.MaxName], "")
	}
	return dialect.Name{Schema: t.ident(e.Schema), Table: name}
}

// Objects names all that the entity may own.
func (t Target) Objects(e *model.Entity) (names []dialect.Name) {
	for _, suffix := range slices.Concat([]string{""}, model.Views, model.SideTables) {
		names = append(names, t.Object(e, suffix))
	}
	return names
}

// RegisteredName is one spelling for all that mean the entity's table.
func (t Target) RegisteredName(e *model.Entity) string {
	if name := t.Object(e, "").String(); !t.CaseBlind {
		return name
	}
	return strings.ToLower(t.Object(e, "").String())
}

// lockName also starts the names of the entity's scratch tables, since its lock guards them.
func (t Target) lockName(e *model.Entity) string { return "ddrun_" + sql.Digest(t.RegisteredName(e)) }

// ScratchPrefix starts the name of each of the entity's scratch tables, where those outlast a session.
func (t Target) ScratchPrefix(e *model.Entity) string { return t.lockName(e) + "_" }

// Script starts the plan of a command on an entity.
func (t Target) Script(command string, e *model.Entity) *sql.Script {
	return sql.NewScript(t.Speller, command+" "+e.Name, t.Schema(), t.ScratchPrefix(e))
}

// UnlockedScript is Script for a run that may hold no lock, and so must share no scratch table.
func (t Target) UnlockedScript(command string, e *model.Entity, attempt string) *sql.Script {
	return sql.NewScript(t.Speller, command+" "+e.Name, t.Schema(), t.ScratchPrefix(e)+sql.Digest(attempt)+"_")
}
