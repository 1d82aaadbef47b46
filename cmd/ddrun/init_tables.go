package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ddrun/ddrun/engine"
	"github.com/ddrun/ddrun/engine/model"
	"github.com/ddrun/ddrun/plans"
)

var (
	secretName = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|token|(api|private|access)_?key|(^|_)(salt|pass)(_|$)`)
	cursorName = regexp.MustCompile(`(?i)update|modif|change|edited`)
)

func (a *app) survey(ctx context.Context, connection string, name []model.Ident, wanted func(url string, table []model.Ident) bool) ([]engine.SourceTable, error) {
	var other model.Connection
	if connection != "" {
		var err error
		if other, err = a.project.Connection(connection); cmp.Or(err, other.Err) != nil {
			return nil, usage("%s", cmp.Or(err, other.Err))
		}
	}
	e, err := a.engine(reads)
	if err != nil {
		return nil, err
	}
	return e.Survey(ctx, other.URL, name, func(table []model.Ident) bool { return wanted(other.URL, table) })
}

func (a *app) proposeTable(ctx context.Context, connection string, name []model.Ident) (proposal, error) {
	tables, err := a.survey(ctx, connection, name, func(string, []model.Ident) bool { return true })
	if err != nil {
		return proposal{}, err
	}
	return proposalFor(tables[0], connection), tables[0].Err
}

// proposeTables writes an entity for each table that has a key, and that the project does not read or own yet.
func (a *app) proposeTables(ctx context.Context, text, connection string, pattern []model.Ident) (entities string, err error) {
	tables, err := a.survey(ctx, connection, pattern, func(url string, table []model.Ident) bool { return !a.project.Knows(url, table) })
	for _, table := range tables {
		p, name := proposalFor(table, connection), spellName(table.Name)
		entity := p.text("")
		if table.Err == nil && p.key != nil && a.fits(text, entities+entity) != nil {
			entity = p.text(entityName(table.Name[0].Text + " " + p.base))
			table.Err = a.fits(text, entities+entity)
		}
		switch {
		case table.Err != nil:
			a.say(a.stdout, "left out %s: %s", name, a.message(table.Err))
		case p.key == nil:
			a.say(a.stdout, "left out %s, which has no primary key and no column that looks like one; add it with --from and --key", name)
		default:
			entities += entity
		}
	}
	if err == nil && entities == "" {
		a.say(a.stdout, "there is no new table to add, so %s is unchanged", a.config)
	}
	return entities, err
}

func proposalFor(table engine.SourceTable, connection string) proposal {
	p := proposal{source: " " + scalar(spellName(table.Name)), base: table.Name[len(table.Name)-1].Text, key: table.Key, guessed: table.Guessed}
	if connection != "" {
		p.source = fmt.Sprintf(" {connection: %s, table:%s}", scalar(connection), p.source)
	}
	var secrets []string
	for _, c := range table.Columns {
		if secretName.MatchString(c.Name) && !slices.Contains(table.Key, c.Name) && !isTime(c) {
			secrets = append(secrets, scalar(c.Name)+": ignore")
		}
	}
	if secrets != nil {
		p.more = append(p.more, "columns: {"+strings.Join(secrets, ", ")+"}  # named like secrets, which history would keep for good")
	}
	if i := slices.IndexFunc(table.Columns, func(c plans.Column) bool {
		return isTime(c) && cursorName.MatchString(c.Name) && !secretName.MatchString(c.Name)
	}); i >= 0 {
		p.more = append(p.more, "# cursor: "+scalar(table.Columns[i].Name)+"  # reads only changed rows, if every write sets this column")
	}
	return p
}

func isTime(c plans.Column) bool {
	return c.Type.Kind == plans.Timestamp || c.Type.Kind == plans.TimestampTZ || c.Type.Kind == plans.Date
}

func spellName(name []model.Ident) string {
	parts := make([]string, len(name))
	for i, part := range name {
		if parts[i] = part.Text; part.Quoted {
			parts[i] = `"` + strings.ReplaceAll(part.Text, `"`, `""`) + `"`
		}
	}
	return strings.Join(parts, ".")
}
